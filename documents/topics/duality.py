"""The chapter on why the dual works."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from sympy import Expr

from symsvm.derivations.algebra.nodes import real
from symsvm.derivations.numeric.evaluate import evaluate
from symsvm.derivations.statements import Relation, Step
from symsvm.derivations.topics.duality import hard_margin, weak_duality
from symsvm.documents.content import (
    Display,
    Figure,
    Labeller,
    Paragraph,
    Section,
    Steps,
    Table,
    Theorem,
    formula,
    say,
)
from symsvm.documents.figures.style import ACCENT, INK, LINES, MUTED
from symsvm.documents.topics.experiments import LABELS, POINTS, confirm, panels, solved

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: The smallest problem there is: one point of each class, on a line.
PAIR = {"x": np.array([[1], [-1]]), "y": np.array([1, -1])}
EXAMPLES: dict[str, dict[str, Any]] = {
    "pair": PAIR,
    "and": {"x": ((0, 0), (0, 1), (1, 0), (1, 1)), "y": (-1, -1, -1, 1)},
    "ten": {"x": POINTS, "y": LABELS},
}


def chapter() -> Section:
    return Section(say("duality.title"), [say("duality.opening"), _min_max(), _weak(), _strong()])


def _min_max() -> Section:
    derivation, signed = hard_margin(), formula("alpha >= 0")
    return Section(
        say("duality.min-max-title"),
        [
            say("duality.primal"),
            Display([derivation.primal]),
            say("duality.lagrangian"),
            Display([formula("L(w, b, alpha) = {value}", value=derivation.lagrangian)]),
            say("duality.adversary"),
            Display([formula("P_star = min_over(w, b, max_over({signed}, L(w, b, alpha)))", signed=signed)]),
            say("duality.exchange"),
            Display([formula("D_star = max_over({signed}, min_over(w, b, L(w, b, alpha)))", signed=signed)]),
            say("duality.finite"),
        ],
    )


def _weak() -> Section:
    chain = weak_duality()
    return Section(
        say("duality.weak-title"),
        [
            Theorem("theorem", [say("duality.weak", dual=chain.expression)], say("duality.weak-name")),
            Theorem("proof", [say("duality.weak-proof"), Steps(chain.steps)]),
            say("duality.certificate"),
        ],
    )


def _strong() -> Section:
    solutions = {name: solved("hard-margin", exact=True, **data) for name, data in EXAMPLES.items()}
    confirm(all(s.primal_objective == s.dual_objective for s in solutions.values()), "a gap is not 0")
    rows = [
        [say(f"duality.example-{name}"), s.rows, s.primal_objective, s.dual_objective, s.gap]
        for name, s in solutions.items()
    ]
    header = [say("duality.data"), formula("m"), formula("P_star"), formula("D_star"), say("duality.gap")]
    cited = Step(Relation.of(real("P_star"), "=", real("D_star")), "duality.why-strong", "cited")
    return Section(
        say("duality.strong-title"),
        [
            Theorem("theorem", [say("duality.strong"), Steps([cited])], say("duality.strong-name")),
            say("duality.verified"),
            Table(header, rows),
            _figure(solutions["pair"].primal_objective),
            Paragraph([say(f"duality.{key}") for key in ("tight", "slackness", "stationarity", "onwards")]),
        ],
    )


def _figure(optimum: Expr) -> Figure:
    derivation = hard_margin()
    weights, shares = np.linspace(0, 1.6, 161), np.linspace(0, 1, 101)
    primal = np.array([evaluate(derivation.primal.objective, {"w": np.array([w])}) for w in weights])
    dual = [evaluate(derivation.dual.objective, {**PAIR, "alpha": np.array([a, a])}) for a in shares]
    surplus = derivation.primal.constraints[0].relation.surplus
    feasible = np.array(
        [evaluate(surplus, {**PAIR, "w": np.array([w]), "b": 0.0}).min() >= -1e-12 for w in weights]
    )

    def level(axes: Axes, label: Labeller, name: str) -> None:
        best = label(formula("P_star = D_star = {value}", value=optimum))
        axes.axhline(float(optimum), color=ACCENT, linestyle=LINES[1], linewidth=0.9, label=best)
        axes.set(ylim=(0, primal.max()), xlabel=label(formula(name)), ylabel=label(say("duality.objective")))

    def draw_primal(axes: Axes, label: Labeller) -> None:
        axes.plot(weights[feasible], primal[feasible], color=INK, label=label(say("duality.feasible")))
        axes.plot(
            weights[~feasible],
            primal[~feasible],
            color=MUTED,
            linestyle=LINES[2],
            label=label(say("duality.infeasible")),
        )
        level(axes, label, "w")

    def draw_dual(axes: Axes, label: Labeller) -> None:
        axes.plot(shares, dual, color=INK)
        level(axes, label, "alpha[1] = alpha[2]")

    painters = [(say("duality.primal-side"), draw_primal), (say("duality.dual-side"), draw_dual)]
    return panels("gap", say("duality.gap-caption"), painters, size=(5.4, 2.1))
