"""Drawing points, lines and regions in the plane. Call `frame` first: the others fill the frame."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from symsvm.documents.figures.style import INK, LINES, MUTED, class_style, class_tint

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Field = Callable[[NDArray[np.float64]], ArrayLike]

GRID_STEPS = 160
CURVE_STEPS = 400
#: Above this many points, markers shrink and are drawn as pixels, which keeps vector files small.
CROWD = 400
#: The widest ratio of the two ranges that equal axes show without padding the shorter.
SLENDEREST = 2.5


def frame(
    axes: Axes, points: ArrayLike, names: Sequence[str] = ("", ""), equal: bool = True, padding: float = 0.12
) -> None:
    """Fix the limits around `points` and name the axes."""
    corners = np.asarray(points, dtype=float)
    low, high = corners.min(axis=0), corners.max(axis=0)
    span = high - low
    if equal:
        span = np.maximum(span, span.max() / SLENDEREST)
    span = np.where(span > 0, span, np.maximum(np.abs(high), 1))
    reach = span / 2 + padding * (span.max() if equal else span)
    centre = (low + high) / 2
    axes.set_xlim(centre[0] - reach[0], centre[0] + reach[0])
    axes.set_ylim(centre[1] - reach[1], centre[1] + reach[1])
    axes.set_aspect("equal" if equal else "auto")
    axes.set_xlabel(names[0])
    axes.set_ylabel(names[1])


def scatter_classes(axes: Axes, points: ArrayLike, classes: ArrayLike, names: Sequence[str] | None) -> None:
    """Draw each class, numbered from 0, with its own marker."""
    places, numbers = np.asarray(points, dtype=float), np.asarray(classes, dtype=int)
    for number in np.unique(numbers):
        style = class_style(number) | _crowding(len(places), class_style(number)["s"])
        axes.scatter(
            *places[numbers == number].T, label=legend_name(names[number]) if names else None, **style
        )


def ring(axes: Axes, points: ArrayLike, name: str | None, among: int = 0) -> None:
    """Circle some points out of `among`, such as the support vectors."""
    places = np.asarray(points, dtype=float).reshape(-1, 2)
    if len(places):
        style: dict[str, Any] = {"s": 95, "linewidths": 0.8} | _crowding(among, 95)
        colour = MUTED if among > CROWD else INK
        axes.scatter(*places.T, facecolors="none", edgecolors=colour, zorder=2, label=name, **style)


def _crowding(count: int, area: float) -> dict[str, Any]:
    return {"s": area / 3, "linewidths": 0.4, "rasterized": True} if count > CROWD else {}


def draw_line(axes: Axes, w: ArrayLike, b: Any, level: float = 0, **style: Any) -> None:
    """Draw the line on which the score is `level`. With w = 0 there is none."""
    from symsvm.derivations.topics.margin import projection

    normal = np.asarray(w, dtype=float)
    if not normal.any():
        return
    limits = np.array([axes.get_xlim(), axes.get_ylim()])
    middle = projection(w=normal, b=float(b) - level, x=limits.mean(axis=1))
    along = np.array([-normal[1], normal[0]]) * np.hypot(*np.ptp(limits, axis=1)) / np.hypot(*normal)
    ends = np.array([middle - along, middle + along])
    axes.plot(*ends.T, scalex=False, scaley=False, **{"color": INK, "zorder": 2, **style})


def shade_decision(
    axes: Axes, decide: Field, levels: Sequence[float] = (), names: Sequence[str | None] = (None, None)
) -> None:
    """Tint the two sides of a decision function, draw its zeros, and dash its `levels`.

    `names` are the legend's words for the boundary and for the dashes.
    """
    across, up, values = _sample(axes, decide)
    beyond = np.abs(values).max() + 1
    axes.contourf(across, up, values, [-beyond, 0, beyond], colors=[class_tint(0), class_tint(1)], zorder=0)
    strokes = (([0.0], LINES[0], INK, 1.3), (levels, LINES[1], MUTED, 0.9))
    for (heights, dashes, colour, width), name in zip(strokes, names, strict=True):
        crossed = sorted({height for height in heights if values.min() < height < values.max()})
        if crossed:
            style: dict[str, Any] = {"colors": colour, "linestyles": [dashes], "linewidths": width}
            axes.contour(across, up, values, crossed, zorder=4, **style)
            axes.plot([], [], color=colour, linestyle=dashes, linewidth=width, label=name)


def shade_classes(axes: Axes, classify: Field, count: int) -> None:
    """Tint and outline the region of each of `count` classes."""
    across, up, numbers = _sample(axes, classify, steps=2 * GRID_STEPS)
    for number in range(count):
        inside = (numbers == number).astype(float)
        if inside.any():
            axes.contourf(across, up, inside, [0.5, 2], colors=[class_tint(number)], zorder=0)
        if inside.any() and not inside.all():
            axes.contour(across, up, inside, [0.5], colors=INK, linewidths=0.7)


def _sample(axes: Axes, field: Field, steps: int = GRID_STEPS) -> tuple[NDArray[np.float64], ...]:
    across, up = np.meshgrid(np.linspace(*axes.get_xlim(), steps), np.linspace(*axes.get_ylim(), steps))
    values = np.asarray(field(np.column_stack([across.ravel(), up.ravel()])), dtype=float)
    return across, up, values.reshape(across.shape)


def legend_name(name: str) -> str:
    """Matplotlib leaves a name that starts with an underscore out of the legend."""
    return f" {name}" if name.startswith("_") else name


def legend_below(figure: Figure) -> None:
    """One legend for all the axes, under them, in as few rows as fit."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, names = axes.get_legend_handles_labels()
        entries.update(zip(names, handles, strict=True))
    for rows in range(1, len(entries) + 1):
        count = -(-len(entries) // rows)
        legend = figure.legend(
            list(entries.values()),
            list(entries),
            loc="outside lower center",
            ncols=count,
            columnspacing=1.3,
            handletextpad=0.5,
        )
        if count == 1 or legend.get_window_extent().width <= figure.bbox.width:
            break
        legend.remove()
    # Axes of fixed aspect need more rounds of layout than saving gives them, or labels fall off the edge.
    if (layout := figure.get_layout_engine()) and any(axes.get_aspect() != "auto" for axes in figure.axes):
        layout.execute(figure)
