"""Painters of a classifier with any number of classes."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from symsvm.documents.content import Labeller, say
from symsvm.documents.figures.plane import CURVE_STEPS, Field, frame, scatter_classes, shade_classes
from symsvm.documents.figures.scene import Floats, Names, is_to_scale
from symsvm.documents.figures.style import MUTED

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Codes = NDArray[np.intp]
#: With more classes than this, the cells of a table are too small for their counts.
LEGIBLE_CLASSES = 15


def draw_regions(
    points: Floats, classes: Codes, classify: Field, names: Names, axes: Axes, label: Labeller
) -> None:
    count = int(classes.max()) + 1
    frame(axes, points, names.axes(2, label), is_to_scale(points))
    shade_classes(axes, classify, count)
    scatter_classes(axes, points, classes, names.legend(count, label))


def draw_intervals(
    points: Floats, classes: Codes, classify: Field, names: Names, axes: Axes, label: Labeller
) -> None:
    """One feature: each class on a line of its own, and the predicted class as a staircase."""
    count, places = int(classes.max()) + 1, np.column_stack([points, classes])
    frame(axes, places, [*names.axes(1, label), ""], equal=False)
    axes.set_yticks(range(count), names.legend(count, label))
    across = np.linspace(*axes.get_xlim(), CURVE_STEPS)
    predicted = np.asarray(classify(across[:, None]), dtype=float)
    axes.step(across, predicted, where="mid", color=MUTED, label=label(say("figures.predicted")))
    scatter_classes(axes, places, classes, None)


def draw_confusion(
    points: Floats, classes: Codes, classify: Field, names: Names, axes: Axes, label: Labeller
) -> None:
    count = int(classes.max()) + 1
    table = np.zeros((count, count), dtype=int)
    np.add.at(table, (classes, np.asarray(classify(points), dtype=int)), 1)
    axes.pcolormesh(np.arange(count), np.arange(count), table, cmap="Blues", vmin=0, edgecolors="white")
    axes.set(aspect="equal", xlabel=label(say("figures.predicted")), ylabel=label(say("figures.true")))
    axes.invert_yaxis()
    if count <= LEGIBLE_CLASSES:
        words = names.legend(count, label)
        axes.set_xticks(range(count), words, rotation=30, ha="right", rotation_mode="anchor")
        axes.set_yticks(range(count), words)
        for (row, column), rows in np.ndenumerate(table):
            axes.text(
                column,
                row,
                str(rows),
                ha="center",
                va="center",
                color="white" if rows > table.max() / 2 else "black",
            )
