"""What the chapters' experiments share. An experiment that contradicts the text stops the book."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from symsvm.derivations.duality.dualize import derive_model
from symsvm.derivations.errors import CheckFailed
from symsvm.derivations.language.models import load_model
from symsvm.derivations.model import Model
from symsvm.documents.content import Figure, Inline, Labeller, Text
from symsvm.documents.figures.plane import legend_below
from symsvm.documents.figures.scene import Floats, Names, scene_of
from symsvm.documents.figures.solutions import choose_painter
from symsvm.solvers.solution import Solution
from symsvm.solvers.solve import solve

if TYPE_CHECKING:
    import matplotlib.figure
    from matplotlib.axes import Axes

Painter = Callable[["Axes", Labeller], None]

#: Ten points that a line separates: the running example of the hard margin.
POINTS = ((1, 2), (2, 1), (2, 4), (3, 2), (1, 4), (5, 5), (7, 3), (7, 5), (6, 6), (8, 3))
LABELS = (-1,) * 5 + (1,) * 5
#: The running example of the soft margin adds a point inside the band and one among the other class.
OVERLAPPING: dict[str, Any] = {"x": (*POINTS, (4, 3), (2, 3)), "y": (*LABELS, -1, 1)}


def solved(model: str | Model, kernel: str | None = None, exact: bool = False, **givens: Any) -> Solution:
    """A certified solution."""
    solution = solve(derive_model(load_model(model)), givens, kernel, exact=exact)
    confirm(solution.status in ("optimal", "stationary"), f"an example came out {solution.status}")
    return solution


def confirm_inseparable(x: Any, y: Any) -> None:
    solution = solve(derive_model(load_model("hard-margin")), {"x": x, "y": y})
    confirm(solution.status == "infeasible", "a line separates the classes")


def decisions(solution: Solution, points: ArrayLike) -> Floats:
    assert solution.predictor is not None
    return np.asarray(solution.predictor.decision(np.asarray(points)), dtype=float)


def confirm(holds: Any, fault: str) -> None:
    if not holds:
        raise CheckFailed(f"The book's text does not match its experiment: {fault}.")


def agreement(first: ArrayLike, second: ArrayLike, tolerance: float, what: str) -> float:
    """The largest difference between two computations of the same thing, which must be within `tolerance`."""
    difference = float(np.abs(np.asarray(first, dtype=float) - np.asarray(second, dtype=float)).max())
    confirm(difference <= tolerance, f"{what} differ by {difference:.2g}")
    return difference


def clouds(centres: Sequence[Sequence[float]], each: int, spread: float, seed: int) -> tuple[Floats, Any]:
    """Gaussian clouds of `each` points, to two decimals, and the number of each point's cloud."""
    numbers = np.repeat(np.arange(len(centres)), each)
    # Unlike the newer generators, RandomState promises the same numbers in every NumPy.
    noise = np.random.RandomState(seed).normal(0, spread, (len(numbers), len(centres[0])))
    return np.round(np.asarray(centres)[numbers] + noise, 2), numbers


def machine(solution: Solution) -> Painter:
    """The painter that `--plot` would use."""
    scene = scene_of(solution, Names())
    _, paint = choose_painter(scene)
    return lambda axes, label: paint(scene, axes, label)


def panels(
    name: str,
    caption: Text,
    painters: Sequence[tuple[Inline, Painter]],
    size: tuple[float, float] = (5.0, 3.4),
    shared: bool = True,
    rows: int = 1,
) -> Figure:
    """Titled panels side by side, over one legend."""

    def draw(figure: matplotlib.figure.Figure, label: Labeller) -> None:
        from matplotlib.collections import PathCollection

        grid = figure.subplots(rows, len(painters) // rows, squeeze=False, sharey=shared)
        for axes, (title, paint) in zip(grid.flat, painters, strict=True):
            paint(axes, label)
            axes.set_title(label(title))
            if shared:
                axes.label_outer()
            # Markers keep their size in points, so in a narrow panel they would hide the regions.
            for marks in (each for each in axes.collections if isinstance(each, PathCollection)):
                marks.set_sizes(marks.get_sizes() * min(1, 1.3 * rows / len(painters)))
        legend_below(figure)

    return Figure(name, caption, draw, size)
