"""Timing a job beside its peer, and printing the results as Markdown."""

import os
import resource
import subprocess
import sys
import time
from math import exp, inf, log
from pathlib import Path

#: Each job is repeated for about this long, and its best time counts.
SECONDS = 0.25
SYMSVM = str(Path(sys.executable).with_name("symsvm"))


def processor_time():
    """The time that this process and its finished children have spent running, summed over threads."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


clock = time.perf_counter


def best_time(job, seconds=SECONDS):
    """The job's least time, and its result."""
    best, began = inf, clock()
    while best == inf or clock() - began < seconds:
        start = clock()
        result = job()
        best = min(best, clock() - start)
    return best, result


def process(*command, cwd=None):
    """Run a command as an installed program would run, with its bytecode cached, and return its output."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    if done.returncode > 1:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout


def process_time(*command, repeats=3, cwd=None):
    return min(best_time(lambda: process(*command, cwd=cwd), 0)[0] for _ in range(repeats))


def import_time():
    return process_time(sys.executable, "-c", "import sympy, scipy.optimize", repeats=4)


def geometric_mean(values):
    logs = [log(value) for value in values]
    return exp(sum(logs) / len(logs))


def duration(seconds):
    if seconds >= 1:
        return f"{seconds:.1f} s"
    return f"{seconds * 1e3:.{0 if seconds >= 0.01 else 1 if seconds >= 1e-3 else 2}f} ms"


def factor(ratio):
    return f"{ratio:.{0 if ratio >= 10 else 1 if ratio >= 2 else 2}f}×"


def print_table(title, header, rows):
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
