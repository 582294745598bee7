"""The chapter on scores, margins and the distance to a hyperplane."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from symsvm.derivations.topics import margin as theory
from symsvm.documents.comparison import summary_table
from symsvm.documents.content import (
    Block,
    Display,
    Labeller,
    Section,
    Steps,
    Table,
    Theorem,
    formula,
    say,
    signed,
)
from symsvm.documents.figures.plane import draw_line, frame, shade_decision
from symsvm.documents.figures.scene import Names
from symsvm.documents.figures.style import ACCENT, INK, LINES
from symsvm.documents.topics.experiments import confirm, panels
from symsvm.solvers.hyperplanes import Hyperplane, measure

if TYPE_CHECKING:
    from matplotlib.axes import Axes

W, B = np.array([Fraction("-0.6"), Fraction(-1)]), Fraction(7)
SCORED = np.array([[5, 4], [3, 2], [Fraction("1.5"), Fraction("0.5")], [7, 6]])
#: Four labelled points on which the rival measures of a hyperplane are tried.
POINTS, LABELS = ((-4, -2), (-2, -2), (1, 1), (-1, 0)), (-1, -1, 1, 1)


def chapter() -> Section:
    sections = [_score(), _false_starts(), _functional(), _geometric(), _distance(), _band()]
    return Section(say("margin.title"), [say("margin.opening"), *sections])


def _plane(w: tuple[int, int], b: int) -> Hyperplane:
    return measure([Fraction(weight) for weight in w], Fraction(b), POINTS, LABELS)


def _decimals(values: Any) -> tuple[float, float]:
    across, up = map(float, values)
    return across, up


def _score() -> Section:
    scores = theory.score(w=W, b=B, x=SCORED)
    sides = [say("margin.on-plane") if score == 0 else signed(score) for score in scores]
    rows = [[_decimals(x), float(score), side] for x, score, side in zip(SCORED, scores, sides, strict=True)]
    return Section(
        say("margin.score-title"),
        [
            say("margin.score"),
            Display([formula("beta = {score}", score=theory.score.expression)]),
            say("margin.sign-rule", w=_decimals(W), b=B),
            Table([formula("x"), formula("beta"), say("margin.side")], rows, align="crc"),
            panels("scores", say("margin.scores-caption"), [("", _draw_scores)], size=(4.2, 3.2)),
        ],
    )


def _draw_scores(axes: Axes, label: Labeller) -> None:
    frame(axes, SCORED, Names().axes(2, label), padding=0.3)
    shade_decision(axes, lambda points: theory.score(w=W, b=B, x=points))
    axes.plot(*SCORED.astype(float).T, "o", color=INK, markersize=4)
    for point, score in zip(SCORED, theory.score(w=W, b=B, x=SCORED), strict=True):
        text = label(formula("beta = {score}", score=float(score)))
        axes.annotate(text, _decimals(point), (4, 4), textcoords="offset points")
    for corner, side in (((0.03, 0.04), "beta > 0"), ((0.97, 0.93), "beta < 0")):
        axes.text(
            *corner, label(formula(side)), transform=axes.transAxes, ha="right" if corner[0] > 0.5 else "left"
        )


def _false_starts() -> Section:
    first, right, wrong = _plane((2, 1), 5), _plane((0, 2), 2), _plane((0, -2), -2)
    far, near = first.scores[:2]
    confirm(first.least_score == far < near < 0, "the least score is not the farthest point's")
    confirm(right.least_absolute_score == wrong.least_absolute_score, "the two hyperplanes differ in B")
    confirm(
        right.separates and len(wrong.misclassified) == len(POINTS), "the hyperplanes are not right and wrong"
    )
    rows = [
        [point, signed(label), *(plane.scores[row] for plane in (first, right, wrong))]
        for row, (point, label) in enumerate(zip(POINTS, LABELS, strict=True))
    ]
    header = [
        formula("x[i]"),
        formula("y[i]"),
        *(say("margin.under", plane=formula(f"H_{k}")) for k in (1, 2, 3)),
    ]
    named = {
        f"{name}{k}": v
        for k, p in enumerate((first, right, wrong), 1)
        for name, v in (("w", tuple(p.w)), ("b", p.b))
    }
    return Section(
        say("margin.false-title"),
        [
            say("margin.training", **named),
            Table(header, rows, align="crrrr"),
            say("margin.least-score", far=far, near=near),
            say("margin.least-size", size=right.least_absolute_score, count=len(wrong.misclassified)),
        ],
    )


def _functional() -> Section:
    right, wrong, small, large = (
        _plane((0, 2), 2),
        _plane((0, -2), -2),
        _plane((2, 1), 5),
        _plane((20, 10), 50),
    )
    return Section(
        say("margin.functional-title"),
        [
            Theorem("definition", [say("margin.functional")]),
            say("margin.functional-sign", right=right.functional_margin, wrong=wrong.functional_margin),
            Steps(theory.functional_scaling().steps),
            say(
                "margin.functional-grows",
                small=(tuple(small.w), small.b),
                large=(tuple(large.w), large.b),
                before=small.functional_margin,
                after=large.functional_margin,
            ),
        ],
    )


def _geometric() -> Section:
    planes = [_plane((2, 1), 5), _plane((0, 2), 2), _plane((0, -2), -2), _plane((20, 10), 50)]
    confirm(
        planes[0].geometric_margin == planes[3].geometric_margin < planes[1].geometric_margin, "the margins"
    )
    return Section(
        say("margin.geometric-title"),
        [
            Theorem("definition", [say("margin.geometric")]),
            Theorem("theorem", [say("margin.invariance")]),
            Theorem("proof", [Steps(theory.geometric_scaling().steps), say("margin.invariance-end")]),
            say("margin.all-measures", same=planes[0].geometric_margin, best=planes[1].geometric_margin),
            summary_table(planes),
        ],
    )


def _distance() -> Section:
    point = SCORED[-1]
    distance = theory.distance(w=W, b=B, x=point)
    confirm(distance < 0, "the distance is not negative")
    example = {"x": _decimals(point), "d": float(distance), "size": float(-distance)}
    foot = _decimals(theory.projection(w=W, b=B, x=point))
    return Section(
        say("margin.distance-title"),
        [
            say("margin.projection", step=theory.STEP_BACK),
            Steps(theory.distance_chain().steps),
            panels("projection", say("margin.projection-caption"), [("", _draw_projection)], size=(4.2, 3.2)),
            Theorem(
                "careful",
                [
                    say("margin.signed", foot=foot, **example),
                    Steps(theory.margin_from_distance().steps),
                    say("margin.signed-end"),
                ],
            ),
        ],
    )


def _draw_projection(axes: Axes, label: Labeller) -> None:
    points, normal = SCORED[[1, 3]].astype(float), W.astype(float)
    feet = theory.projection(w=normal, b=B, x=points)
    base = theory.projection(w=normal, b=B, x=[1.5, 6])
    frame(axes, [*points, *feet, base], Names().axes(2, label), padding=0.14)
    draw_line(axes, W, B, label=label(formula("{score} = 0", score=theory.score.expression)))
    axes.annotate("", base + normal, base, arrowprops={"arrowstyle": "-|>", "color": INK, "shrinkA": 0})
    axes.annotate(label(formula("w")), base + normal / 2, (5, -6), textcoords="offset points")
    for point, foot, distance in zip(points, feet, theory.distance(w=normal, b=B, x=points), strict=True):
        axes.plot(*np.transpose([point, foot]), color=ACCENT, linestyle=LINES[1], linewidth=1)
        text = label(formula("d ~ {d}", d=round(float(distance), 2)))
        axes.annotate(text, (point + foot) / 2, (6, -5), textcoords="offset points", color=ACCENT)
    for places, name, fill in ((points, "x", INK), (feet, "x_prime", "white")):
        axes.plot(*places.T, "o", color=INK, markerfacecolor=fill, markersize=4.5, zorder=3)
        for place in places:
            axes.annotate(label(formula(name)), place, (7, -1), textcoords="offset points")


def _band() -> Section:
    careful: list[Block] = [say("margin.width"), Steps(theory.band_chain().steps), say("margin.width-end")]
    return Section(
        say("margin.band-title"), [say("margin.band"), Theorem("careful", careful), say("margin.command")]
    )
