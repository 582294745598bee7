"""Time symsvm beside its peers, and print the tables of docs/performance.md.

python benchmarks/run.py [PART ...] [--tuning] [--processor-time]
"""

import argparse
import os
import platform
import tempfile
from importlib.metadata import version
from pathlib import Path

import against_general_solvers as general
import against_libsvm as libsvm
import features
import timing
from real_data import TUNING, UNSEEN, load
from timing import factor, print_table

PARTS = (
    *("linear", "rbf", "predict", "multiclass", "hard", "own", "slsqp"),
    *("start", "models", "exact", "check", "commands", "memory"),
)
LIBRARIES = ("numpy", "scipy", "sympy", "scikit-learn", "cvxpy", "clarabel")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; by default, all"
    )
    parser.add_argument(
        "--tuning", action="store_true", help="use the data sets that the solver was tuned on"
    )
    parser.add_argument(
        "--processor-time", action="store_true", help="on a busy machine, in place of wall time"
    )
    options = parser.parse_args()
    if options.processor_time:
        timing.clock = timing.processor_time
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part named {unknown.pop()}")
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, {libraries}")
    # The first fit derives the model and loads the solvers. The part `models` times deriving.
    libsvm.certified(*load(TUNING[0]), 1, "rbf")
    with tempfile.TemporaryDirectory() as folder:
        parts = options.parts or PARTS
        summary = [row for part in parts for row in measure(part, options.tuning, Path(folder))]
    if summary:
        print_table("Summary", ("Job", "Peer", "Geometric mean"), summary)


def measure(part, is_tuning, folder):
    """Print the part's table, and yield its lines of the summary."""
    names = TUNING if is_tuning else UNSEEN
    if part in ("linear", "rbf"):
        yield f"Fit, {part} kernel", "`SVC`", speed(libsvm.fitting(names, part))
    elif part == "predict":
        for kernel, ratio in libsvm.predicting(names).items():
            yield f"Predict, {kernel} kernel", "`SVC`", speed(ratio)
    elif part == "multiclass":
        for job, ratio in zip(("Fit", "Predict"), libsvm.multiclass(names), strict=True):
            yield f"{job}, more than two classes", "`SVC`", speed(ratio)
    elif part == "hard":
        libsvm.hard_cases(names)
    elif part == "own":
        ratio = general.own_models("german" if is_tuning else "marketing")
        yield "A user's own model, 800 rows", "CVXPY with Clarabel", speed(ratio)
    elif part == "slsqp":
        ratio = general.plain_slsqp(("wdbc", "pima") if is_tuning else ("crx", "marketing", "ring"))
        yield "Fit at 400 rows", "SLSQP on the dense dual", speed(ratio)
    elif part == "start":
        ratio = features.start_up(folder)
        yield "`symsvm solve` on five points", "importing SymPy and SciPy", f"{factor(ratio)} its time"
    elif part == "models":
        features.models()
    else:
        getattr(features, part)(folder)


def speed(ratio):
    return f"{factor(ratio)} its speed"


if __name__ == "__main__":
    main()
