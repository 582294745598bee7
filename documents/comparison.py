"""The report that compares hyperplanes by each kind of margin."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symsvm.documents.content import (
    Block,
    Document,
    Inline,
    Paragraph,
    Section,
    Series,
    Table,
    Text,
    formula,
    say,
    signed,
)
from symsvm.documents.figures.hyperplanes import comparison_figure, plane_name
from symsvm.documents.figures.scene import Names
from symsvm.solvers.hyperplanes import Hyperplane, widest

#: A longer table shows only this many rows, those of least margin.
LISTED_ROWS = 20
#: Longer vectors do not fit in a table's cell.
LISTED_FEATURES = 4


def comparison_document(points: NDArray[Any], planes: Sequence[Hyperplane], names: Names) -> Document:
    details = [
        Section(say("comparison.plane", plane=plane_name(number)), _details(points, plane))
        for number, plane in enumerate(planes)
    ]
    blocks: list[Block] = [
        summary_table(planes),
        _verdict(planes),
        say("comparison.key"),
        comparison_figure(points, planes, names),
    ]
    return Document(say("comparison.title"), [*blocks, *details], numbered=False)


def summary_table(planes: Sequence[Hyperplane], caption: Text | None = None, first: int = 0) -> Table:
    """One row for each hyperplane, numbered from `first`."""
    short = len(planes[0].w) <= LISTED_FEATURES
    header: list[Inline] = ["", *([formula("w")] if short else []), formula("b")]
    header += [formula("min(i, beta[i])"), formula("B"), formula("F"), formula("M"), say("comparison.errors")]
    rows = [
        [
            plane_name(number),
            *([tuple(plane.w)] if short else []),
            plane.b,
            plane.least_score,
            plane.least_absolute_score,
            plane.functional_margin,
            plane.geometric_margin,
            len(plane.misclassified),
        ]
        for number, plane in enumerate(planes, first)
    ]
    return Table(header, rows, caption)


def _verdict(planes: Sequence[Hyperplane]) -> Paragraph:
    best = widest(planes)
    plane, names = planes[best[0]], Series([plane_name(number) for number in best])
    if not plane.separates:
        return Paragraph([say("comparison.none", count=len(planes))])
    blanks = {"planes": names, "margin": plane.geometric_margin, "width": plane.width}
    sentences = [say("comparison.only" if len(planes) == 1 else "comparison.best", count=len(best), **blanks)]
    if failing := [plane_name(number) for number, each in enumerate(planes) if not each.separates]:
        sentences.append(say("comparison.failing", count=len(failing), planes=Series(failing)))
    return Paragraph(sentences)


def _details(points: NDArray[Any], plane: Hyperplane) -> list[Block]:
    shown = np.sort(np.argsort(plane.functional_margins, kind="stable")[:LISTED_ROWS])
    short = points.shape[1] <= LISTED_FEATURES
    columns = plane.scores, plane.functional_margins, plane.distances, plane.geometric_margins
    header = ["i", *(["x[i]"] if short else []), "y[i]", "beta[i]", "f[i]", "d[i]", "gamma[i]"]
    rows = [
        [
            row + 1,
            *([tuple(points[row])] if short else []),
            signed(plane.labels[row]),
            *(c[row] for c in columns),
        ]
        for row in shown
    ]
    caption = (
        say("comparison.some-rows", count=len(shown), rows=len(points)) if len(shown) < len(points) else None
    )
    return [Table([formula(name) for name in header], rows, caption, align="r" * len(header))]
