"""The chapter that turns the widest margin into a quadratic program."""

from __future__ import annotations

from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from symsvm.derivations.statements import Problem
from symsvm.derivations.topics.margin import geometric_margin
from symsvm.derivations.topics.max_margin import reformulation
from symsvm.documents.content import Block, Labeller, Rounded, Section, Series, Steps, Table, formula, say
from symsvm.documents.figures.hyperplanes import draw_lines
from symsvm.documents.figures.plane import draw_line, frame, ring, scatter_classes
from symsvm.documents.figures.scene import Names
from symsvm.documents.figures.style import LINES, MUTED
from symsvm.documents.topics.experiments import LABELS, POINTS, agreement, confirm, machine, panels, solved
from symsvm.solvers.hyperplanes import Hyperplane, measure
from symsvm.solvers.nonlinear import local_solution
from symsvm.solvers.perceptron import train
from symsvm.solvers.perceptron_rules import Rule
from symsvm.solvers.solution import Solution

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ORDERS = 12
#: How closely SLSQP must find the certified hyperplane, at unit length.
TOLERANCE = 1e-6
LINKS = ("start", "change", "multiply", "scale", "reciprocal", "square", "left")


def chapter() -> Section:
    best = solved("hard-margin", exact=True, x=POINTS, y=LABELS)
    wrong, narrow, widest = (
        measure(w, b, POINTS, LABELS)
        for w, b in (((0, 2), Fraction(-7)), ((4, -1), Fraction(-13)), (best.values["w"], best.values["b"]))
    )
    confirm(not wrong.separates and 0 < narrow.geometric_margin < widest.geometric_margin, "the three lines")
    opening = say(
        "max-margin.opening",
        count=len(wrong.misclassified),
        narrow=Rounded(float(narrow.geometric_margin), 3),
        widest=Rounded(float(widest.geometric_margin), 3),
    )
    lines = panels(
        "three-lines", say("max-margin.lines-caption"), [("", partial(_draw_three, [wrong, narrow, widest]))]
    )
    sections = [_links(), _solved_links(narrow, widest), _perceptrons(best, widest)]
    return Section(say("max-margin.title"), [opening, lines, *sections])


def _draw_three(planes: list[Hyperplane], axes: Axes, label: Labeller) -> None:
    points, best = np.array(POINTS, dtype=float), planes[-1]
    draw_lines(points, planes, Names(), axes, label)
    for level in (-1, 1):
        draw_line(
            axes,
            best.w,
            best.b,
            level,
            color=MUTED,
            linestyle=LINES[0],
            linewidth=0.6,
            label=label(say("figures.band")),
        )
    ring(axes, points[list(best.worst)], label(say("figures.support")))


def _links() -> Section:
    blocks: list[Block] = [say("max-margin.assumptions")]
    for number, (name, step) in enumerate(zip(LINKS, reformulation().steps, strict=True), 1):
        blocks += [say(f"max-margin.link-{name}", name=formula(f"P_{number}")), Steps([step])]
    return Section(say("max-margin.links-title"), [*blocks, say("max-margin.quadratic")])


def solve_links(start: Hyperplane) -> list[dict[str, Any]]:
    """Where SLSQP stops on each problem, from one separating hyperplane."""
    givens = {"x": np.array(POINTS, dtype=float), "y": np.array(LABELS, dtype=float)}
    values = {"w": start.w, "b": start.b, "M": start.geometric_margin, "F": start.functional_margin}
    floats = {name: np.asarray(value, dtype=float) for name, value in values.items()}
    problems = [step.statement for step in reformulation().steps if isinstance(step.statement, Problem)]
    return [local_solution(problem, givens, floats) for problem in problems]


def _at_unit_length(w: Any, b: Any) -> Any:
    coefficients = np.array([*w, b], dtype=float)
    return coefficients / np.linalg.norm(coefficients[:-1])


def _solved_links(start: Hyperplane, best: Hyperplane) -> Section:
    found = solve_links(start)
    units = [_at_unit_length(each["w"], each["b"]) for each in found]
    agreement(units, _at_unit_length(best.w, best.b), TOLERANCE, "the links' hyperplanes")
    rows = [
        [
            formula(f"P_{number}"),
            Rounded(float(np.linalg.norm(each["w"])), 4),
            tuple(unit[:-1]),
            unit[-1],
            geometric_margin(w=each["w"], b=each["b"], x=POINTS, y=LABELS).min(),
        ]
        for number, (each, unit) in enumerate(zip(found, units, strict=True), 1)
    ]
    header = ["", *map(formula, ("norm(w)", "w/norm(w)", "b/norm(w)", "M"))]
    result = {"w": tuple(best.w), "b": best.b, "margin": best.geometric_margin, "tolerance": TOLERANCE}
    support = Series([POINTS[row] for row in best.worst])
    return Section(
        say("max-margin.solved-title"),
        [
            say("max-margin.solved"),
            Table(header, rows),
            say("max-margin.one-plane", support=support, **result),
        ],
    )


def perceptron_planes() -> list[Hyperplane]:
    """The hyperplane that the perceptron ends on, for each of several orders of the points."""
    shuffler = np.random.RandomState(0)
    orders = [shuffler.permutation(len(POINTS)) for _ in range(ORDERS)]
    runs = [train(np.array(POINTS)[order], np.array(LABELS)[order], Rule("radius")) for order in orders]
    return [measure(run.w, run.b, POINTS, LABELS) for run in runs]


def _perceptrons(solution: Solution, best: Hyperplane) -> Section:
    planes = perceptron_planes()
    margins = sorted(float(plane.geometric_margin) for plane in planes)
    confirm(margins[0] > 0 and margins[-1] < best.geometric_margin, "the perceptrons' margins")

    def draw(axes: Axes, label: Labeller) -> None:
        frame(axes, POINTS, Names().axes(2, label))
        scatter_classes(axes, POINTS, np.array(LABELS) > 0, Names().legend(2, label))
        for plane in planes:
            draw_line(axes, plane.w, plane.b, linewidth=0.6)

    text = say(
        "max-margin.perceptrons",
        orders=ORDERS,
        lines=len({tuple(_at_unit_length(plane.w, plane.b).round(9)) for plane in planes}),
        least=Rounded(margins[0], 2),
        most=Rounded(margins[-1], 2),
        best=Rounded(float(best.geometric_margin), 3),
    )
    painters = [(say("max-margin.many"), draw), (say("max-margin.single"), machine(solution))]
    figure = panels("many-lines", say("max-margin.many-caption"), painters, size=(5.8, 2.9))
    return Section(say("max-margin.perceptrons-title"), [text, figure])
