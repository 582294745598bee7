"""Painters that compare hyperplanes on one set of points."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from symsvm.derivations.topics.margin import projection
from symsvm.documents.content import Figure, Inline, Labeller, Rounded, formula, say
from symsvm.documents.figures.plane import draw_line, frame, legend_below, scatter_classes
from symsvm.documents.figures.scene import Floats, Names, is_to_scale
from symsvm.documents.figures.style import ACCENT, INK, LINES, class_colour
from symsvm.solvers.hyperplanes import Hyperplane

if TYPE_CHECKING:
    import matplotlib.figure
    from matplotlib.axes import Axes

#: At most this many of the rows that tie for a margin get a perpendicular.
PERPENDICULARS = 6
#: A line this many times the data's range away would shrink the points to a dot.
FARTHEST = 4


def plane_name(number: int) -> Inline:
    return formula(f"H_{number + 1}")


def comparison_figure(points: ArrayLike, planes: Sequence[Hyperplane], names: Names) -> Figure:
    """The lines among the points or, where a plane cannot show them, every geometric margin."""
    places = np.asarray(points, dtype=float)
    reach = FARTHEST * np.ptp(places, axis=0).max()
    is_near = all(abs(float(plane.geometric_margin)) <= reach for plane in planes)
    is_flat = places.shape[1] == 2 and is_to_scale(places) and is_near

    def draw(figure: matplotlib.figure.Figure, label: Labeller) -> None:
        if is_flat:
            draw_lines(places, planes, names, figure.add_subplot(), label)
        else:
            draw_margins(planes, names, figure.add_subplot(), label)
        legend_below(figure)

    return Figure("hyperplanes", say("comparison.lines" if is_flat else "comparison.strips"), draw)


def draw_lines(
    points: Floats, planes: Sequence[Hyperplane], names: Names, axes: Axes, label: Labeller
) -> None:
    """Each line, with a perpendicular from each point that sets its margin."""
    worst = [points[list(plane.worst[:PERPENDICULARS])] for plane in planes]
    feet = [
        projection(w=p.w.astype(float), b=float(p.b), x=rows) for p, rows in zip(planes, worst, strict=True)
    ]
    frame(axes, np.vstack([points, *feet]), names.axes(2, label))
    scatter_classes(axes, points, planes[0].labels > 0, names.legend(2, label))
    for number, plane in enumerate(planes):
        margin = Rounded(float(plane.geometric_margin), 3)
        name = label(say("comparison.legend", plane=plane_name(number), margin=margin))
        style = line_style(number, len(planes))
        draw_line(axes, plane.w, plane.b, label=name, **style)
        for ends in zip(worst[number], feet[number], strict=True):
            axes.plot(*np.transpose(ends), color=style["color"], linewidth=0.6, zorder=1)


def line_style(number: int, count: int) -> dict[str, Any]:
    """The last of `count` lines is solid and black."""
    from_last = count - 1 - number
    colour = (INK, ACCENT)[from_last] if from_last < 2 else class_colour(from_last)
    return {"linestyle": LINES[from_last % len(LINES)], "color": colour}


def draw_margins(planes: Sequence[Hyperplane], names: Names, axes: Axes, label: Labeller) -> None:
    """One strip for each hyperplane, with each row at its geometric margin."""
    classes = planes[0].labels > 0
    for number, plane in enumerate(planes):
        strip = np.column_stack(
            [plane.geometric_margins.astype(float), number + np.where(classes, 0.12, -0.12)]
        )
        scatter_classes(axes, strip, classes, names.legend(2, label))
        least = [float(plane.geometric_margin)] * 2
        axes.plot(least, [number - 0.3, number + 0.3], color=ACCENT, label=label(say("comparison.least")))
    axes.axvline(0, color=INK, linestyle=LINES[1], linewidth=0.8, label=label(say("figures.boundary")))
    axes.set_yticks(range(len(planes)), [label(plane_name(number)) for number in range(len(planes))])
    axes.set(ylim=(len(planes) - 0.5, -0.5), xlabel=label(say("comparison.geometric")))
