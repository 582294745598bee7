"""The figure that suits a solved model, whatever its kind, kernel and number of features."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from symsvm.documents.content import Figure, Labeller, Text, say
from symsvm.documents.figures import machines, regions
from symsvm.documents.figures.plane import legend_below
from symsvm.documents.figures.scene import Names as Names
from symsvm.documents.figures.scene import Scene, is_to_scale, scene_of
from symsvm.solvers.solution import Solution

if TYPE_CHECKING:
    import matplotlib.figure
    from matplotlib.axes import Axes

Painter = Callable[["Axes", Labeller], None]
UNNAMED = Names()


def solution_figure(solution: Solution, names: Names = UNNAMED) -> Figure:
    """The boundary, tube or region where the data can be drawn, and the decision values where it cannot."""
    scene = scene_of(solution, names)
    kind, paint = choose_painter(scene)
    return _figure("solution", _caption(kind, scene.points, names), partial(paint, scene))


def choose_painter(scene: Scene) -> tuple[str, Callable[[Scene, Axes, Labeller], None]]:
    """The key of the caption, and the function that draws."""
    width = scene.points.shape[1] if scene.points is not None else 0
    if scene.decisions is None:
        if scene.solution.certificate is None and width in (1, 2):
            return ("overlap" if len(scene.marked) else "unsolved"), machines.draw_data
        return ("weights" if scene.weights else "nothing"), machines.draw_weights
    if scene.targets is not None:
        if scene.decide and width == 1:
            return ("tube" if scene.levels else "curve"), machines.draw_curve
        return "fitted", machines.draw_fitted
    kind = "classes" if scene.signs is not None else "novelty"
    if scene.decide and width == 2:
        return f"{kind}-plane", machines.draw_plane
    if scene.decide and width == 1:
        return f"{kind}-line", machines.draw_line_data
    return f"{kind}-spread", machines.draw_spread


def multiclass_figure(
    points: ArrayLike, classes: ArrayLike, classify: Callable[[Any], ArrayLike], names: Names = UNNAMED
) -> Figure:
    """The region of each class or, above two features, the table of true and predicted classes."""
    places, numbers = np.asarray(points, dtype=float), np.asarray(classes, dtype=int)
    kind, paint = {1: ("regions", regions.draw_intervals), 2: ("regions-plane", regions.draw_regions)}.get(
        places.shape[1], ("confusion", regions.draw_confusion)
    )
    return _figure("classes", _caption(kind, places, names), partial(paint, places, numbers, classify, names))


def _caption(kind: str, points: Any, names: Names) -> Text:
    caption = say(f"figures.{kind}")
    if kind.endswith("-plane") and not is_to_scale(points):
        caption = say("figures.not-to-scale", caption=caption)
    return say("figures.standardised", caption=caption) if names.standardised else caption


def _figure(name: str, caption: Text, paint: Painter) -> Figure:
    def draw(figure: matplotlib.figure.Figure, label: Labeller) -> None:
        paint(figure.add_subplot(), label)
        legend_below(figure)

    return Figure(name, caption, draw)
