"""Painters of one solved machine. Each fills one pair of axes from a scene."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from sympy import Symbol

from symsvm.documents.content import Labeller, formula, say
from symsvm.documents.figures.plane import (
    CURVE_STEPS,
    frame,
    legend_name,
    ring,
    scatter_classes,
    shade_decision,
)
from symsvm.documents.figures.scene import Floats, Scene, is_to_scale
from symsvm.documents.figures.style import ACCENT, INK, LINES, MUTED, class_colour, class_style, class_tint

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: Decisions this close to 0, relative to the largest, are on the boundary of a novelty region.
ON_BOUNDARY = 1e-9


def draw_plane(scene: Scene, axes: Axes, label: Labeller) -> None:
    """Two features: the two regions, the boundary, the band and the support vectors."""
    assert scene.points is not None and scene.decide is not None
    padding = 0.12 if scene.signs is not None else 0.25
    frame(axes, scene.points, scene.names.axes(2, label), is_to_scale(scene.points), padding)
    _draw_rows(scene, scene.points, axes, label)
    shade_decision(
        axes, scene.decide, scene.levels, [label(say(f"figures.{key}")) for key in ("boundary", "band")]
    )


def draw_line_data(scene: Scene, axes: Axes, label: Labeller) -> None:
    """One feature: the decision function, with each point at its own height."""
    assert scene.points is not None and scene.decisions is not None
    places = np.column_stack([scene.points, scene.decisions])
    across, heights = _curve(scene, places, [0, *scene.levels], axes, label(formula("f(x)")), label)
    _draw_rows(scene, places, axes, label)
    for side, inside in enumerate((heights <= 0, heights >= 0)):
        axes.fill_between(
            across, *axes.get_ylim(), where=inside, color=class_tint(side), linewidth=0, zorder=0
        )
    axes.axhline(0, color=MUTED, linewidth=0.7)
    for level in scene.levels:
        axes.axhline(level, color=MUTED, linestyle=LINES[1], linewidth=0.9, label=label(say("figures.band")))


def draw_curve(scene: Scene, axes: Axes, label: Labeller) -> None:
    """Regression on one feature: the fitted curve in its tube."""
    assert scene.points is not None and scene.targets is not None and scene.decisions is not None
    places = np.column_stack([scene.points, scene.targets])
    reach = [
        end + level for end in (scene.decisions.min(), scene.decisions.max()) for level in (0, *scene.levels)
    ]
    across, heights = _curve(scene, places, reach, axes, _target_name(scene, label), label)
    _draw_tube(scene, across, heights, axes, label)
    _draw_rows(scene, places, axes, label)


def draw_fitted(scene: Scene, axes: Axes, label: Labeller) -> None:
    """Regression on several features: each target against its fitted value."""
    assert scene.targets is not None and scene.decisions is not None
    places = np.column_stack([scene.decisions, scene.targets])
    ends = np.array([places.min(), places.max()])
    frame(
        axes, np.column_stack([ends, ends]), [label(say("figures.fitted-value")), _target_name(scene, label)]
    )
    diagonal = np.array(axes.get_xlim())
    axes.plot(diagonal, diagonal, color=INK, label=label(say("figures.exact-fit")))
    _draw_tube(scene, diagonal, diagonal, axes, label)
    _draw_rows(scene, places, axes, label)


def draw_spread(scene: Scene, axes: Axes, label: Labeller) -> None:
    """Any number of features: how the functional margins, or the decisions, are distributed."""
    from matplotlib.ticker import MaxNLocator

    assert scene.decisions is not None
    margins = scene.decisions if scene.signs is None else scene.signs * scene.decisions
    classes, names = _classes(scene, label)
    # Support vectors share one value, which rounding would otherwise spread over two bins.
    margins = np.round(margins, 9 - int(np.log10(np.abs(margins).max() or 1)))
    # One edge is at 0, so that no bin mixes the two sides of the boundary.
    bins = int(np.clip(2 * len(margins) ** 0.5, 10, 40))
    edges = MaxNLocator(bins).tick_values(min(margins.min(), 0), max(margins.max(), 0))
    for number in np.unique(classes):
        colour, hatch = class_colour(number), ("////", None)[number]
        counts, _ = np.histogram(margins[classes == number], edges)
        fill = class_tint(number) if number else "none"
        style = {"facecolor": fill, "edgecolor": colour, "hatch": hatch, "linewidth": 1, "zorder": 2 - number}
        axes.stairs(counts, edges, fill=True, label=legend_name(names[number]), **style)
    axes.axvline(0, color=INK, label=label(say("figures.boundary")))
    if scene.levels:
        axes.axvline(
            scene.levels[-1], color=INK, linestyle=LINES[1], linewidth=0.9, label=label(say("figures.band"))
        )
    axes.set_xlabel(label(say("figures.decision" if scene.signs is None else "figures.functional-margin")))
    axes.set_ylabel(label(say("figures.rows")))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))


def draw_data(scene: Scene, axes: Axes, label: Labeller) -> None:
    """No solution: the data, and the point that lies in both convex hulls."""
    assert scene.points is not None
    count = scene.points.shape[1]
    columns = (scene.targets, scene.signs, np.zeros(len(scene.points)))
    heights = next(column for column in columns if column is not None)
    places = scene.points if count == 2 else np.column_stack([scene.points, heights])
    frame(axes, places, [*scene.names.axes(count, label), ""], equal=count == 2 and is_to_scale(places))
    if count == 1 and scene.targets is None:
        axes.set(yticks=[], ylim=(-4, 4))
    _draw_rows(scene, places, axes, label, "figures.witness")
    witness = scene.solution.witness
    if witness and witness.point is not None and scene.signs is not None:
        for number, sign in enumerate((-1, 1)):
            corners = places[scene.marked][scene.signs[scene.marked] == sign]
            axes.fill(
                *corners.T,
                facecolor=class_tint(number),
                edgecolor=class_colour(number),
                linestyle=LINES[number],
            )
        across, up, *_ = *np.asarray(witness.point, dtype=float), 0
        axes.scatter(
            across, up, marker="x", color=ACCENT, s=60, zorder=5, label=label(say("figures.in-both-hulls"))
        )


def draw_weights(scene: Scene, axes: Axes, label: Labeller) -> None:
    """Nothing to draw in the space of the data: the multipliers, entry by entry."""
    from matplotlib.ticker import MaxNLocator

    if not scene.weights:
        axes.set_axis_off()
        axes.text(0.5, 0.5, label(say("figures.nothing")), ha="center", transform=axes.transAxes)
        return
    for number, (name, weights) in enumerate(scene.weights.items()):
        used = np.flatnonzero(weights)
        axes.vlines(used, 0, weights[used], color=class_colour(number + 1), linewidth=0.7)
        axes.scatter(used, weights[used], label=label(Symbol(name)), **class_style(number + 1))
    axes.axhline(0, color=MUTED, linewidth=0.7)
    axes.set_xlabel(label(say("figures.entry")))
    axes.set_ylabel(label(say("figures.multiplier")))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))


def _classes(scene: Scene, label: Labeller) -> tuple[Floats, list[str]]:
    """The class of each row, from 0, and the name of each class."""
    assert scene.points is not None or scene.decisions is not None
    if scene.signs is not None:
        return (scene.signs > 0).astype(int), scene.names.legend(2, label)
    if scene.targets is None and scene.decisions is not None:
        inside = scene.decisions >= -ON_BOUNDARY * np.abs(scene.decisions).max()
        return inside.astype(int), [label(say("figures.outside")), label(say("figures.inside"))]
    return np.ones(scene.solution.rows, dtype=int), ["", label(say("figures.data"))]


def _draw_rows(
    scene: Scene, places: Floats, axes: Axes, label: Labeller, marked: str = "figures.support"
) -> None:
    scatter_classes(axes, places, *_classes(scene, label))
    ring(axes, places[scene.marked], label(say(marked)), among=len(places))


def _curve(
    scene: Scene, places: Floats, heights: list[float], axes: Axes, name: str, label: Labeller
) -> tuple[Floats, Floats]:
    """Frame the points and the given heights, and draw the decision function of one feature."""
    assert scene.decide is not None
    corners = np.vstack([places, [(places[0, 0], height) for height in heights]])
    frame(axes, corners, [*scene.names.axes(1, label), name], equal=False, padding=0.08)
    across = np.linspace(*axes.get_xlim(), CURVE_STEPS)
    curve = scene.decide(across[:, None])
    axes.plot(across, curve, color=INK, label=label(formula("f(x)")))
    return across, curve


def _draw_tube(scene: Scene, across: Floats, heights: Floats, axes: Axes, label: Labeller) -> None:
    if scene.levels:
        low, high = min(0, *scene.levels), max(0, *scene.levels)
        axes.fill_between(across, heights + low, heights + high, color=class_tint(1), linewidth=0, zorder=0)
    for level in scene.levels:
        name = label(say("figures.tube-edge"))
        axes.plot(across, heights + level, color=MUTED, linestyle=LINES[1], linewidth=0.9, label=name)


def _target_name(scene: Scene, label: Labeller) -> str:
    return label(scene.names.target or say("figures.target"))
