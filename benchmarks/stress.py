"""Solve many small, degenerate, badly scaled problems, and check each against the textbook in fractions.

python benchmarks/stress.py [--count 10000] [--first 0]
"""

import argparse
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

from small_problems import check, draw


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    options = parser.parse_args()
    endings, slowest, began = Counter(), (0.0, 0), time.process_time()
    for seed in range(options.first, options.first + options.count):
        start = time.process_time()
        try:
            _, rounded = check(seed)
        except Exception as error:
            endings["FAILED"] += 1
            place, problem = traceback.extract_tb(error.__traceback__)[-1], draw(seed)
            print(f"seed {seed}, {problem.model}, {problem.kernel}: {error!r} in {place.name}:{place.lineno}")
        else:
            arithmetic = f" in {rounded.certificate.arithmetic} arithmetic" if rounded.certificate else ""
            endings[rounded.status + arithmetic] += 1
        slowest = max(slowest, (time.process_time() - start, seed))
    for ending, count in endings.most_common():
        print(f"{count:6} {ending}")
    print(f"{time.process_time() - began:.0f} s of processor time; seed {slowest[1]} took {slowest[0]:.2f} s")
    return 1 if endings["FAILED"] else 0


if __name__ == "__main__":
    sys.exit(main())
