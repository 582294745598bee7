"""Figures of a perceptron's run: its boundary as it moves, its mistakes, and Novikoff's inequalities."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from symsvm.derivations.topics.margin import score
from symsvm.documents.content import Figure, Labeller, formula, say
from symsvm.documents.figures.plane import (
    draw_line,
    frame,
    legend_below,
    ring,
    scatter_classes,
    shade_decision,
)
from symsvm.documents.figures.scene import Floats, Names, is_to_scale
from symsvm.documents.figures.style import ACCENT, INK, LINES, MUTED, class_tint
from symsvm.solvers.perceptron import Run, Sample
from symsvm.solvers.perceptron_study import Study

if TYPE_CHECKING:
    import matplotlib.figure
    from matplotlib.axes import Axes

MOST_LINES = 40
_SAMPLES_SEARCHED = 5000
_MANY = 1000


def study_figure(study: Study, names: Names) -> Figure:
    """The boundary in the plane, or else each row's sum, beside the count of mistakes."""
    run = study.run
    is_plane = run.points.shape[1] == 2

    def draw(figure: matplotlib.figure.Figure, label: Labeller) -> None:
        left, right = figure.subplots(1, 2)
        (draw_boundary if is_plane else _draw_sums)(left, study, names, label)
        draw_mistakes(right, study, label)
        legend_below(figure)

    caption = say("training.figure-plane" if is_plane else "training.figure-sums")
    if is_plane and not is_to_scale(run.points.astype(float)):
        caption = say("figures.not-to-scale", caption=caption)
    return Figure("perceptron-run", caption, draw, (6.0, 3.4))


def draw_boundary(axes: Axes, study: Study, names: Names, label: Labeller, earlier: bool = True) -> None:
    run = study.run
    points, threshold = run.points.astype(float), float(run.rule.threshold)
    frame(axes, points, names.axes(2, label), is_to_scale(points), padding=0.3 if len(points) < 10 else 0.12)
    shade_decision(
        axes, lambda grid: run.sums(grid) - threshold, names=(label(say("training.last-boundary")), None)
    )
    if earlier and run.kernel is None:
        name = label(say("training.earlier-boundaries"))
        for sample in updates_of(run)[:-1][:MOST_LINES]:
            draw_line(
                axes, np.array(sample.w, float), sample.b, threshold, color=MUTED, linewidth=0.5, label=name
            )
    scatter_classes(axes, points, run.signs > 0, names.legend(2, label))
    if study.overlap:
        ring(axes, points[study.overlap.rows], label(say("figures.witness")), len(points))
    if study.overlap and study.overlap.point:
        name = label(say("figures.in-both-hulls"))
        axes.scatter(*np.array(study.overlap.point, float), marker="x", color=ACCENT, zorder=5, label=name)


def updates_of(run: Run) -> list[Sample]:
    return [sample for sample in run.trace(_SAMPLES_SEARCHED) if sample.error]


def _draw_sums(axes: Axes, study: Study, names: Names, label: Labeller) -> None:
    """Against the one feature, if there is only one, and otherwise against the row's number."""
    run = study.run
    points = run.points.astype(float)
    is_line = points.shape[1] == 1
    across = points[:, 0] if is_line else np.arange(len(points))
    scatter_classes(axes, np.column_stack([across, run.sums(points)]), run.signs > 0, names.legend(2, label))
    axes.axhline(float(run.rule.threshold), color=INK, linewidth=0.8, label=label(say("training.threshold")))
    axes.set(
        xlabel=names.axes(1, label)[0] if is_line else label(say("training.row")),
        ylabel=label(say("training.last-sum")),
    )


def draw_mistakes(axes: Axes, study: Study, label: Labeller) -> None:
    run = study.run
    steps = [((position + 1) / len(run.signs), count) for count, position in enumerate(run.history, 1)]
    later = [milestone for milestone in run.milestones if milestone[1] > len(steps)]
    passes, counts = np.array([*(steps or [(0, 0)]), *later, (run.passes, run.mistakes)], float).T
    style = "steps-post" if run.mistakes < _MANY else "default"
    axes.plot(passes, counts, drawstyle=style, color=ACCENT, label=label(say("training.mistakes-so-far")))
    if study.guarantee and study.guarantee.bound < 1e100:
        name = label(say("training.the-bound"))
        axes.axhline(float(study.guarantee.bound), color=INK, linestyle=LINES[1], linewidth=0.9, label=name)
        axes.set_yscale("log")
    if run.passes < _MANY:
        axes.set_xlim(left=0)
    else:
        axes.set(xscale="log", yscale="log")
    axes.set(xlabel=label(say("training.pass")), ylabel=label(say("training.mistakes-axis")))


def draw_squeeze(axes: Axes, study: Study, label: Labeller) -> None:
    """The four sides of Novikoff's inequality under the rule `plain`, until the outer two cross."""
    audit, guarantee = study.audit, study.guarantee
    assert audit is not None and guarantee is not None
    length, updates = float(guarantee.squared_length) ** 0.5, np.array(audit.updates)
    every = np.linspace(0, 1.1 * float(guarantee.bound), 300)
    ceiling, floor = np.sqrt(every * float(audit.growth)), every / length
    axes.fill_between(every, floor, ceiling, where=floor <= ceiling, color=class_tint(0), linewidth=0)
    axes.plot(every, ceiling, color=INK, linestyle=LINES[1], label=label(formula("R_tilde*sqrt(k)")))
    lengths = np.sqrt(np.array(audit.squared_lengths, float))
    axes.plot(
        updates,
        lengths,
        color=ACCENT,
        marker="o",
        markersize=3,
        linewidth=0.8,
        label=label(formula("norm(w[k])")),
    )
    alignments = np.array(audit.alignments, float) / length
    name = label(formula("dot(w[k], vec(u))"))
    axes.plot(
        updates,
        alignments,
        color=MUTED,
        marker="s",
        markersize=3,
        markerfacecolor="white",
        linewidth=0.8,
        label=name,
    )
    axes.plot(every, floor, color=INK, linestyle=LINES[2], label=label(formula("k*gamma_tilde")))
    axes.set(xlabel=label(say("novikoff.axis-updates")), xlim=(0, every[-1]), ylim=(0, None))


def _scores(w: Floats, b: float, points: Floats) -> Floats:
    return np.asarray(score(w=w, b=b, x=points))


def updates_figure(run: Run, numbers: Sequence[int]) -> Figure:
    """One panel for each of some updates: the boundary before and after, and the point that moved it."""

    def draw(figure: matplotlib.figure.Figure, label: Labeller) -> None:
        points, threshold, updates = run.points.astype(float), float(run.rule.threshold), updates_of(run)
        panels = figure.subplots(2, len(numbers) // 2, sharex=True, sharey=True).ravel()
        for axes, number in zip(panels, numbers, strict=True):
            before, after = updates[number - 2], updates[number - 1]
            w, b = np.array(after.w, float), float(after.b)
            frame(axes, points, Names().axes(2, label), padding=1.15)
            shade_decision(
                axes, partial(_scores, w, b - threshold), names=(label(say("perceptron.after")), None)
            )
            name = label(say("perceptron.before"))
            draw_line(
                axes,
                np.array(before.w, float),
                before.b,
                threshold,
                color=MUTED,
                linestyle=LINES[1],
                label=name,
            )
            scatter_classes(
                axes, points, run.signs > 0, [label(say("perceptron.target", value=v)) for v in (0, 1)]
            )
            ring(axes, points[after.row], label(say("perceptron.mistaken")))
            axes.set_title(label(say("perceptron.update", number=number)))
            axes.set(xticks=[0, 1], yticks=[0, 1])
            axes.label_outer()
        legend_below(figure)

    return Figure("perceptron-updates", say("perceptron.updates-caption"), draw, (5.6, 4.2))
