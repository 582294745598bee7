"""Fitting a table's columns into a line."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from numbers import Number

from sympy import Expr

from symsvm.documents.content import Formula, Inline, Rounded, Table, signed


@dataclass(frozen=True)
class Extent:
    """The width of a column on one line, and the least that it can be wrapped to."""

    natural: float
    least: float


def alignments(table: Table) -> str:
    """The table's own alignment, or else right for columns of numbers and left for the others."""
    return table.align or "".join(
        "r" if all(_is_number(row[k]) for row in table.rows if row[k] != "") else "l"
        for k in range(len(table.header))
    )


def _is_number(cell: Inline) -> bool:
    is_label = cell in (signed(1), signed(-1)) if isinstance(cell, Formula) else False
    return is_label or isinstance(cell, Number | Rounded) or (isinstance(cell, Expr) and bool(cell.is_number))


def fit_columns(extents: Sequence[Extent], room: float, gap: float) -> list[dict[int, float]]:
    """The width of each column, in as few panels as hold them all. Every panel repeats the first column."""
    least = [min(extent.least, 0.45 * room) for extent in extents]
    panels = _panels(least, room, gap, len(extents))
    even = _panels(least, room, gap, 1 + ceil((len(extents) - 1) / len(panels)))
    panels = even if len(even) == len(panels) else panels
    return [_share({k: Extent(extents[k].natural, least[k]) for k in panel}, room, gap) for panel in panels]


def _panels(least: Sequence[float], room: float, gap: float, most: int) -> list[list[int]]:
    panels = [[0]]
    for k in range(1, len(least)):
        if len(panels[-1]) == most or sum(least[column] + gap for column in panels[-1]) + least[k] > room:
            panels.append([0])
        panels[-1].append(k)
    return panels


def _share(extents: dict[int, Extent], room: float, gap: float) -> dict[int, float]:
    """Wrap the widest columns first: every column gets its natural width, up to one common limit."""
    room -= gap * (len(extents) - 1)
    limit = room
    while True:
        widths = {k: max(extent.least, min(extent.natural, limit)) for k, extent in extents.items()}
        if sum(widths.values()) <= room or limit <= 0:
            return widths
        limit -= 0.25
