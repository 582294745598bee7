"""The chapter that reads the soft margin as regularised hinge loss."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from symsvm.derivations.topics import tikhonov as theory
from symsvm.documents.content import Labeller, Section, Steps, Table, Theorem, formula, say
from symsvm.documents.figures.style import ACCENT, INK, LINES
from symsvm.documents.topics.experiments import OVERLAPPING, confirm, panels, solved

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COSTS = (Fraction(1, 100), Fraction(1, 10), Fraction(2))


def chapter() -> Section:
    return Section(say("tikhonov.title"), [say("tikhonov.opening"), _elimination(), _loss(), _experiment()])


def _elimination() -> Section:
    start, bound, eliminated, scaled, named = theory.regularised().steps
    return Section(
        say("tikhonov.elimination-title"),
        [
            say("tikhonov.bounds"),
            Steps([start, bound]),
            say("tikhonov.least"),
            Steps([eliminated, scaled]),
            say("tikhonov.name"),
            Steps([*theory.strength_chain().steps, named]),
            Theorem("theorem", [say("tikhonov.theorem", value=theory.regularisation.expression)]),
        ],
    )


def _loss() -> Section:
    figure = panels("hinge", say("tikhonov.hinge-caption"), [("", _draw_losses)], size=(4.2, 2.6))
    return Section(say("tikhonov.loss-title"), [say("tikhonov.loss"), figure, say("tikhonov.penalty")])


def _draw_losses(axes: Axes, label: Labeller) -> None:
    margins = np.linspace(-2, 3, 501)
    # One point of the class +1 at x = 1, so that w is its functional margin.
    losses = theory.hinge_loss(w=margins[:, None], b=0, x=[[1]], y=[1])[:, 0]
    axes.plot(margins, losses, color=INK, label=label(say("tikhonov.hinge")))
    axes.step(
        margins,
        margins < 0,
        where="post",
        color=ACCENT,
        linestyle=LINES[1],
        label=label(say("tikhonov.mistake")),
    )
    axes.set(
        xlabel=label(say("figures.functional-margin")), ylabel=label(say("tikhonov.cost")), yticks=range(4)
    )


def _experiment() -> Section:
    rows = []
    for cost in COSTS:
        strength = theory.regularisation(C=cost)
        soft = solved("soft-margin", exact=True, C=cost, **OVERLAPPING)
        free = solved(theory.regularised_model(), exact=True, **{"lambda": strength}, **OVERLAPPING)
        risk = theory.regularised_risk(
            w=soft.values["w"], b=soft.values["b"], **{"lambda": strength}, **OVERLAPPING
        )
        confirm(list(soft.values["w"]) == list(free.values["w"]), "the two forms give different weights")
        confirm(
            risk == free.primal_objective and cost * risk == soft.primal_objective,
            "the two forms' objectives",
        )
        rows.append([cost, strength, tuple(soft.values["w"]), soft.primal_objective, free.primal_objective])
    header = [formula("C"), formula("lambda"), formula("w"), say("tikhonov.soft"), say("tikhonov.free")]
    text = say("tikhonov.experiment", rows=len(OVERLAPPING["y"]))
    return Section(say("tikhonov.experiment-title"), [text, Table(header, rows)])
