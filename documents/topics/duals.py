"""The chapters on the three classic duals: each model's derivation, and then the model at work."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from symsvm.derivations.duality.dualize import derive_model
from symsvm.derivations.language.models import load_model
from symsvm.derivations.topics.margin import functional_margin
from symsvm.documents.content import Block, Inline, Labeller, Rounded, Section, Table, formula, say, signed
from symsvm.documents.derivation import derivation_section
from symsvm.documents.figures.style import ACCENT, INK, LINES
from symsvm.documents.topics.experiments import (
    LABELS,
    OVERLAPPING,
    POINTS,
    clouds,
    confirm,
    confirm_inseparable,
    decisions,
    machine,
    panels,
    solved,
)
from symsvm.solvers.solution import Solution

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: Two clouds for each class, interleaved, so that the best boundary bends and the classes overlap.
CENTRES, SPREAD = ((-2, 0), (0, 0), (2, 0), (0, 2)), 0.7
KERNEL = "rbf(sigma=2)"
COSTS = tuple(Fraction(10) ** exponent for exponent in range(-1, 5))
TUBES = (Fraction(1, 10), Fraction(2, 5))


def chapter(model: str) -> Section:
    """A model's derivation. The three classic models also get their experiments."""
    return _classic(model) if model in EXPERIMENTS else _derivation(model)


def _derivation(model: str) -> Section:
    return derivation_section(derive_model(load_model(model)))


@cache
def _classic(model: str) -> Section:
    section = _derivation(model)
    blocks = [say(f"duals.{model}-opening"), *section.blocks, *(write() for write in EXPERIMENTS[model])]
    return replace(section, title=say(f"duals.{model}-title"), blocks=blocks)


def _multipliers_table(solution: Solution, *extra: str) -> Table:
    points, labels = solution.givens["x"], solution.givens["y"]
    margins = functional_margin(w=solution.values["w"], b=solution.values["b"], x=points, y=labels)
    columns = [margins, *(solution.values[name] for name in (*extra, "alpha"))]
    rows = [
        [k + 1, tuple(points[k]), signed(labels[k]), *(c[k] for c in columns)] for k in range(len(points))
    ]
    header = ["i", "x[i]", "y[i]", "y[i]*f(x[i])", *(f"{name}[i]" for name in (*extra, "alpha"))]
    return Table([formula(name) for name in header], rows, align="rc" + "r" * (len(header) - 2))


def _answer(solution: Solution) -> dict[str, Inline]:
    values = solution.values
    return {"w": tuple(values["w"]), "b": values["b"], "count": len(solution.support), "rows": solution.rows}


def _support_vectors() -> Section:
    solution = solved("hard-margin", exact=True, x=POINTS, y=LABELS)
    kept = list(solution.support)
    alone = solved("hard-margin", exact=True, x=np.array(POINTS)[kept], y=np.array(LABELS)[kept])
    confirm(
        _answer(alone)["w"] == _answer(solution)["w"] and alone.values["b"] == solution.values["b"],
        "the support",
    )
    blocks: list[Block] = [
        say("duals.hard", **_answer(solution)),
        _multipliers_table(solution),
        say("duals.hard-alone"),
    ]
    return Section(say("duals.example-title"), blocks)


def _three_cases() -> Section:
    cost = 1
    confirm_inseparable(**OVERLAPPING)
    solution = solved("soft-margin", exact=True, C=cost, **OVERLAPPING)
    alpha = solution.values["alpha"]
    counts = {"zero": sum(a == 0 for a in alpha), "bound": sum(a == cost for a in alpha)}
    counts["free"] = len(alpha) - sum(counts.values())
    confirm(all(counts.values()), "one of the three cases does not occur")
    return Section(
        say("duals.cases-title"),
        [
            say("duals.soft", cost=cost, **_answer(solution), **counts),
            _multipliers_table(solution, "xi"),
            panels("three-cases", say("duals.cases-caption"), [("", machine(solution))]),
        ],
    )


@dataclass(frozen=True)
class Trial:
    """The soft margin at one value of C, with its errors in percent."""

    cost: Fraction
    solution: Solution
    training_error: float
    test_error: float


def trials() -> list[Trial]:
    samples = [clouds(CENTRES, each, SPREAD, seed) for each, seed in ((15, 2), (1000, 99))]
    (x, y), _ = labelled = [(points, np.where(cloud % 2, 1, -1)) for points, cloud in samples]
    solutions = [solved("soft-margin", KERNEL, x=x, y=y, C=cost) for cost in COSTS]
    return [
        Trial(cost, solution, *(100 * np.mean((decisions(solution, p) > 0) != (s > 0)) for p, s in labelled))
        for cost, solution in zip(COSTS, solutions, strict=True)
    ]


def _trade_off() -> Section:
    tried = trials()
    first, best, last = tried[0], min(tried, key=lambda trial: trial.test_error), tried[-1]
    confirm(last.training_error < best.training_error and last.test_error > best.test_error, "no overfitting")
    rows: list[list[Inline]] = [
        [
            trial.cost,
            Rounded(float(trial.solution.margin or 0), 3),
            len(trial.solution.support),
            round(trial.training_error, 1),
            round(trial.test_error, 1),
        ]
        for trial in tried
    ]
    header = [formula("C"), *(say(f"duals.{key}") for key in ("margin", "support", "training", "test"))]

    def draw_errors(axes: Axes, label: Labeller) -> None:
        costs = [float(trial.cost) for trial in tried]
        axes.semilogx(
            costs, [t.training_error for t in tried], "o-", color=INK, label=label(say("duals.training"))
        )
        tests = [trial.test_error for trial in tried]
        axes.plot(costs, tests, marker="^", color=ACCENT, linestyle=LINES[1], label=label(say("duals.test")))
        axes.set(xlabel=label(formula("C")), ylabel=label(say("duals.error")), ylim=(0, None))

    shown = [(formula("C = {cost}", cost=t.cost), machine(t.solution)) for t in (first, tried[2], last)]
    figures = {
        "best": best.cost,
        "low": round(best.test_error, 1),
        "last": last.cost,
        "high": round(last.test_error, 1),
    }
    return Section(
        say("duals.trade-title"),
        [
            say("duals.trade", rows=first.solution.rows, kernel=first.solution.kernels[0].expression),
            Table(header, rows),
            panels("trade-off", say("duals.trade-caption"), shown, size=(6.0, 2.4)),
            say("duals.overfitting", training=round(last.training_error, 1), **figures),
            panels("errors", say("duals.errors-caption"), [("", draw_errors)], size=(4.2, 2.5)),
        ],
    )


def tubes() -> list[Solution]:
    x = np.linspace(0, 6, 31)
    t = np.round(np.sin(x) + np.random.RandomState(0).normal(0, 0.18, len(x)), 2)
    return [solved("svr", "rbf(sigma=1)", x=x, t=t, C=10, epsilon=epsilon) for epsilon in TUBES]


def _tube() -> Section:
    narrow, wide = solutions = tubes()
    confirm(len(wide.support) < len(narrow.support), "a wider tube has more support vectors")
    shown = [(formula("epsilon = {e}", e=e), machine(s)) for e, s in zip(TUBES, solutions, strict=True)]
    text = say(
        "duals.tube",
        rows=narrow.rows,
        cost=narrow.givens["C"],
        narrow=TUBES[0],
        wide=TUBES[1],
        many=len(narrow.support),
        few=len(wide.support),
    )
    return Section(
        say("duals.tube-title"), [text, panels("tube", say("duals.tube-caption"), shown, size=(5.8, 2.5))]
    )


EXPERIMENTS: dict[str, tuple[Callable[[], Section], ...]] = {
    "hard-margin": (_support_vectors,),
    "soft-margin": (_three_cases, _trade_off),
    "svr": (_tube,),
}
