"""The cost of everything else: start-up, deriving, exact mode, checking notes, documents and memory."""

import json
import sys
from pathlib import Path

import numpy as np
from real_data import load, raw
from timing import SYMSVM, best_time, duration, factor, import_time, print_table, process, process_time

import symsvm
from symsvm.derivations.language.models import builtin_models

DERIVE = """
import sys, time, symsvm.derivations.duality.dualize as engine, symsvm.derivations.language.models as language
start = time.process_time()
engine.derive_model(language.load_model(sys.argv[1]))
print(time.process_time() - start)
"""
MEASURE_FIT = """
import json, resource, sys, numpy, symsvm
data = numpy.load(sys.argv[1])
fit = symsvm.solve("soft-margin", x=data["x"], y=data["y"], kernel=sys.argv[2])
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps([peak, fit.status, len(fit.support)]))
"""
FEW_EQUATIONS = 2
FIVE_POINTS = "x1,x2,y\n0,0,-1\n1,0,-1\n2,2,1\n3,1,1\n0,1,-1\n"


def start_up(folder):
    """The time of `symsvm solve` on five points, as a multiple of importing its two libraries."""
    (folder / "five.csv").write_text(FIVE_POINTS)
    ours, imports = process_time(SYMSVM, "solve", folder / "five.csv", repeats=5), import_time()
    rows = [
        ('`python -c "import sympy, scipy.optimize"`', duration(imports)),
        ("`symsvm solve five.csv`", duration(ours)),
        ("`symsvm --help`", duration(process_time(SYMSVM, "--help"))),
    ]
    print_table("Start-up", ("Whole process", "Time"), rows)
    return ours / imports


def models():
    x, y = load("german")
    givens, imports, rows = {"x": x, "y": y, "t": y + x[:, 0], "s": 1.5 + y}, import_time(), []
    for name in builtin_models():
        declared = symsvm.derive(name).model.declarations
        mine = {key: value for key, value in givens.items() if key in declared}
        deriving = float(process(sys.executable, "-c", DERIVE, name))
        rows.append([f"`{name}`", duration(deriving), f"{deriving / imports:.2f}"])
        for kernel in ("linear", "rbf"):
            seconds, fit = best_time(lambda n=name, k=kernel, g=mine: symsvm.solve(n, kernel=k, **g))
            rows[-1].append(duration(seconds) + ("" if fit.status == "optimal" else f" ({fit.status})"))
    header = ("Model", "Derive and check", "Share of the import time", "Fit, linear", "Fit, Gaussian")
    print_table("Built-in models, fitted to the 1,000 rows of german", header, rows)


def exact(folder):
    rows = []
    for name in ("saheart", "wdbc"):
        path = folder / f"{name}.csv"
        raw(name, 200).select_dtypes("number").add_prefix("x").assign(y=load(name, 200)[1]).to_csv(
            path, index=False
        )
        rounded, exact = (process_time(SYMSVM, "solve", path, *more, repeats=1) for more in ((), ["--exact"]))
        rows.append((name, duration(rounded), duration(exact), factor(exact / rounded)))
    print_table("Exact mode, 200 rows of decimals, whole process", ("Data", "Floats", "Exact", "Ratio"), rows)


def check(folder):
    """Start-up is timed on a few equations and taken off, so equal figures mean linear growth."""
    times = {}
    for count in (FEW_EQUATIONS, 50, 500):
        (path := folder / f"notes{count}.tex").write_text("\n\n".join(map(_equation, range(2, count + 2))))
        times[count] = process_time(SYMSVM, "check", path)
    start = times.pop(FEW_EQUATIONS)
    rows = [(n, duration(t), duration((t - start) / (n - FEW_EQUATIONS))) for n, t in times.items()]
    print_table("`symsvm check`", ("Equations", "Whole process", "Each further equation"), rows)


def commands(folder):
    raw("penbased", 5_000).add_prefix("x").to_csv(folder / "digits.csv", index=False)
    raw("magic", 20_000).add_prefix("x").to_csv(folder / "magic.csv", index=False)
    raw("pima", 1_000).add_prefix("x").to_csv(folder / "pima.csv", index=False)
    lines = (
        "derive soft-margin -o dual.tex",
        "solve penguins --standardize -o report.html",
        "solve penguins --standardize --kernel rbf --plot boundary.png",
        "solve digits.csv --standardize --kernel rbf --save digits.json",
        "predict digits.json digits.csv -o predicted.csv",
        "solve magic.csv --standardize",
        "perceptron nand",
        "perceptron pima.csv",
        "kernel rbf",
        "book -o book.html",
    )
    times = (process_time(SYMSVM, *line.split(), repeats=1, cwd=folder) for line in lines)
    rows = [(f"`symsvm {line}`", duration(seconds)) for line, seconds in zip(lines, times, strict=True)]
    print_table("Commands, whole process", ("Command", "Time"), rows)


def memory(folder):
    random = np.random.default_rng(0)
    points = random.normal(size=(200_000, 20))
    noisy = np.sign(points @ random.normal(size=20) + 2 * random.normal(size=len(points)))
    rows = []
    for name, (x, y), kernel in (
        ("letter", load("letter", 20_000), "rbf"),
        ("random", (points, noisy), "linear"),
    ):
        np.savez(path := Path(folder, "large.npz"), x=x, y=y)
        command = (sys.executable, "-c", MEASURE_FIT, path, kernel)
        seconds, printed = best_time(lambda command=command: process(*command), 0)
        peak, status, support = json.loads(printed)
        size = f"{x.shape[0]:,} × {x.shape[1]}"
        rows.append((name, size, kernel, status, f"{support:,}", duration(seconds), f"{peak / 1e6:.0f} MB"))
    header = ("Data", "Size", "Kernel", "Status", "Support vectors", "Time", "Peak memory")
    print_table("Large problems, C = 1, whole process", header, rows)


def _equation(k):
    return rf"Next, \[ \|{k} w - x\|^2 = {k * k} \langle w, w \rangle - {2 * k} w^T x + \|x\|^2 \]"
