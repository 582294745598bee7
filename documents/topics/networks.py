"""The chapter that builds networks from solved machines."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from symsvm.derivations.topics import networks as theory
from symsvm.derivations.topics.formula import Formula
from symsvm.documents.content import (
    Block,
    Display,
    Labeller,
    Rounded,
    Section,
    Steps,
    Table,
    Theorem,
    formula,
    say,
)
from symsvm.documents.figures.scene import Floats
from symsvm.documents.figures.style import INK, MUTED, class_tint
from symsvm.documents.topics.experiments import (
    agreement,
    confirm_inseparable,
    decisions,
    machine,
    panels,
    solved,
)
from symsvm.solvers.solution import Solution

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: A class with the other on both sides of it, so that no line will do.
POINTS = np.array(
    [(-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1), (2, 1), (0, 0), (0, 2), (-1, 2), (1, 2), (0, 1)]
)
LABELS = np.array([-1] * 6 + [1] * 5)
COST = 10
KERNELS = {
    "sigmoid": "sigmoid(gamma=1/2, theta=1)",
    "gaussian": "rbf(sigma=2)",
    "polynomial": "polynomial(degree=2, coef0=1)",
}
GRID = np.stack(np.meshgrid(*[np.linspace(-3, 3, 25)] * 2), axis=-1).reshape(-1, 2)
TOLERANCE = 1e-10


@dataclass(frozen=True)
class Built:
    """A solved machine, and the outputs on the grid of the network that was built from it."""

    solution: Solution
    outputs: Floats

    @property
    def difference(self) -> float:
        return agreement(self.outputs, decisions(self.solution, GRID), TOLERANCE, "a network and its machine")


def _solve(name: str, exact: bool = False) -> Solution:
    return solved("soft-margin", KERNELS[name], exact, x=POINTS, y=LABELS, C=COST)


def _parameters(solution: Solution) -> dict[str, Any]:
    return {symbol.name: value for symbol, value in solution.kernels[0].parameters.items()}


def _layers(solution: Solution, scale: float) -> dict[str, Any]:
    """The hidden units' vectors, and the output unit's weights and offset."""
    support = list(solution.support)
    return {
        "u": scale * POINTS[support],
        "v": (solution.values["alpha"] * LABELS)[support],
        "b": solution.values["b"],
    }


def build_perceptron() -> Built:
    solution = _solve("sigmoid")
    kernel = _parameters(solution)
    layers = _layers(solution, float(kernel["gamma"]))
    return Built(solution, theory.two_layer_perceptron(x=GRID, theta=kernel["theta"], **layers))


def build_radial() -> Built:
    solution = _solve("gaussian")
    return Built(
        solution, theory.radial_basis_network(x=GRID, **_parameters(solution), **_layers(solution, 1))
    )


def build_polynomial() -> Built:
    solution = _solve("polynomial", exact=True)
    return Built(solution, _polynomial(solution)(x1=GRID[:, 0], x2=GRID[:, 1]))


def _polynomial(solution: Solution) -> Formula:
    assert solution.predictor is not None
    return Formula("polynomial", solution.predictor.formula())


def chapter() -> Section:
    confirm_inseparable(POINTS, LABELS)
    built = {"sigmoid": build_perceptron(), "gaussian": build_radial(), "polynomial": build_polynomial()}
    diagram = panels("network", say("networks.diagram-caption"), [("", _draw_network)], size=(4.6, 2.7))
    sections = [_perceptron(built["sigmoid"]), _radial(built["gaussian"]), _explicit(built["polynomial"])]
    opening: list[Block] = [
        say("networks.opening"),
        diagram,
        say("networks.data", rows=len(POINTS), cost=COST),
    ]
    return Section(say("networks.title"), [*opening, *sections, _comparison(built)])


def _draw_network(axes: Axes, label: Labeller) -> None:
    inputs = {(0, 0.55): "x1", (0, -0.55): "x2"}
    hidden = {(2, 1.1): "K(x[1], x)", (2, 0.25): "K(x[2], x)", (2, -1.1): "K(x[m], x)"}
    box = {"boxstyle": "round,pad=0.45", "edgecolor": INK, "linewidth": 0.8}
    for (place, name), weight in zip(hidden.items(), ("v[1]", "v[2]", "v[m]"), strict=True):
        for other in (*inputs, (4, 0)):
            axes.plot(*zip(place, other, strict=True), color=MUTED, linewidth=0.7, zorder=1)
        axes.text(
            *place, label(formula(name)), ha="center", va="center", bbox={**box, "facecolor": class_tint(1)}
        )
        axes.text(3.1, place[1] * 0.45 + 0.1, label(formula(weight)))
    for number, place in enumerate(inputs, 1):
        name = label(say("networks.input", number=number))
        axes.text(*place, name, ha="center", va="center", bbox={**box, "facecolor": "white"})
    axes.scatter([2] * 3, [-0.3, -0.42, -0.54], color=INK, s=2)
    axes.text(4, 0, label(formula("f(x)")), ha="center", va="center", bbox={**box, "facecolor": "white"})
    axes.annotate(
        label(formula("b")),
        (4, -0.2),
        (4, -0.9),
        ha="center",
        arrowprops={"arrowstyle": "-|>", "color": MUTED},
    )
    axes.set(xlim=(-0.6, 4.5), ylim=(-1.45, 1.45))
    axes.set_axis_off()


def _weights_table(built: Built, scale: float) -> Table:
    layers = _layers(built.solution, scale)
    rows = [
        [row + 1, tuple(map(float, u)), Rounded(v, 4)]
        for row, u, v in zip(built.solution.support, layers["u"], layers["v"], strict=True)
    ]
    return Table([formula("i"), formula("vec(u)[i]"), formula("v[i]")], rows, align="rcr")


def _perceptron(built: Built) -> Section:
    kernel, solution = _parameters(built.solution), built.solution
    return Section(
        say("networks.sigmoid-title"),
        [
            Steps(theory.sigmoid_chain().steps),
            say(
                "networks.sigmoid", count=len(solution.support), b=Rounded(solution.values["b"], 4), **kernel
            ),
            _weights_table(built, float(kernel["gamma"])),
            Theorem("careful", [say("networks.indefinite")]),
        ],
    )


def _radial(built: Built) -> Section:
    solution = built.solution
    text = say(
        "networks.gaussian",
        count=len(solution.support),
        b=Rounded(solution.values["b"], 4),
        **_parameters(solution),
    )
    return Section(
        say("networks.gaussian-title"), [Steps(theory.gaussian_chain().steps), text, _weights_table(built, 1)]
    )


def _explicit(built: Built) -> Section:
    solution = built.solution
    text = say("networks.polynomial", kernel=solution.kernels[0].expression, count=len(solution.support))
    expanded = Display([formula("f(x) = {value}", value=_polynomial(solution).expression)])
    return Section(say("networks.polynomial-title"), [text, expanded, say("networks.monomials")])


def _comparison(built: dict[str, Built]) -> Section:
    rows = [
        [say(f"networks.{name}-name"), len(each.solution.support), Rounded(each.difference, 1)]
        for name, each in built.items()
    ]
    header = [say("networks.network"), say("networks.units"), say("networks.difference")]
    painters = [(say(f"networks.{name}-name"), machine(each.solution)) for name, each in built.items()]
    figure = panels("networks", say("networks.regions-caption"), painters, size=(6.0, 2.5))
    return Section(
        say("networks.check-title"), [say("networks.check", points=len(GRID)), Table(header, rows), figure]
    )
