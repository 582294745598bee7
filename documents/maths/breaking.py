"""Aligning statements and breaking their lines, so that none passes the margin."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from math import inf

from symsvm.documents.maths import boxes
from symsvm.documents.maths.boxes import Box, Boxes, glue
from symsvm.documents.safety import columns

LINE_COST = 30
_INDENT = boxes.space(r"\qquad", 2, "   ")


@dataclass(frozen=True)
class Row:
    """A statement, cut at the place where it aligns with its neighbours."""

    left: Boxes
    right: Boxes


@dataclass(frozen=True)
class Line:
    left: Box
    right: Box


@dataclass(frozen=True)
class Measure:
    """The room that a format has, and the size of a box in its unit."""

    room: float
    size: Callable[[Box], float]


def ems(room: float) -> Measure:
    # The widths are estimates, so a little room is kept in hand.
    return Measure(0.99 * room, lambda box: box.width)


def cells(room: int) -> Measure:
    return Measure(room, lambda box: max(map(columns, box.text.split("\n"))))


def align(rows: Sequence[Row], measure: Measure) -> list[list[Line]]:
    """The lines of each row. The rows align where that takes the fewest lines."""
    lefts = {measure.size(glue(row.left)) for row in rows}
    choices = sorted({0, *(left for left in lefts if left <= 0.8 * measure.room)}, reverse=True)
    layouts = [[_lines(row, left, measure) for row in rows] for left in choices]
    return min(layouts, key=lambda layout: _badness(rows, layout))


def _badness(rows: Sequence[Row], layout: list[list[Line]]) -> float:
    unaligned = sum(
        bool(row.left) and not lines[0].left.text for row, lines in zip(rows, layout, strict=True)
    )
    scaled = sum(r"\resizebox" in line.right.latex for lines in layout for line in lines)
    return sum(map(len, layout)) + 1.5 * unaligned + 3 * scaled


def _lines(row: Row, left: float, measure: Measure) -> list[Line]:
    fits = measure.size(glue(row.left)) <= left
    first, *others = break_lines(
        row.right if fits else row.left + row.right, replace(measure, room=measure.room - left)
    )
    return [Line(glue(row.left if fits else []), first), *(Line(glue([]), other) for other in others)]


def break_lines(formula: Boxes, measure: Measure) -> Boxes:
    """The cheapest lines that fit. A break is cheap at a relation or an outer term, dear in brackets."""
    if sum(map(measure.size, formula)) <= measure.room:
        return [glue(formula)]
    starts = [k for k, box in enumerate(formula) if k == 0 or box.cost is not None] + [len(formula)]
    reach = [0, *accumulate(map(measure.size, formula))]
    best: list[tuple[float, int]] = [(0, 0)] + [(inf, 0)] * (len(starts) - 1)
    for first, start in enumerate(starts[:-1]):
        opening = (
            sum(map(measure.size, _opening(formula[start]))) - measure.size(formula[start]) if first else 0
        )
        for last in range(first + 1, len(starts)):
            spare = 1 - (opening + reach[starts[last]] - reach[start]) / measure.room
            if spare < 0 and last > first + 1:
                break
            ragged = 12 * spare**2 if spare >= 0 else 1000
            cost = best[first][0] + LINE_COST + (formula[start].cost or 0) + ragged
            best[last] = min(best[last], (cost, first))
    cuts = [len(starts) - 1]
    while cuts[0]:
        cuts.insert(0, best[cuts[0]][1])
    pieces = [formula[starts[first] : starts[last]] for first, last in pairwise(cuts)]
    lines = [pieces[0], *([*_opening(piece[0]), *piece[1:]] for piece in pieces[1:])]
    return [_fitted(line, measure) for line in lines]


def pieces(formula: Boxes) -> Boxes:
    """The parts of a formula in a line of text, where a break comes after a sign."""
    cuts = [k for k in range(len(formula)) if k == 0 or formula[k - 1].cost is not None]
    return [glue(formula[start:end]) for start, end in pairwise([*cuts, len(formula)])]


def _opening(box: Box) -> Boxes:
    """What a line starts with when the break is at `box`."""
    if box.cost == boxes.RELATION_COST:
        return [box]
    if box.text.strip():
        # The empty group makes TeX space a leading + or - as a binary sign.
        return [_INDENT, replace(box, latex="{}" + box.latex)]
    return _opening(boxes.infix(box.sign)) if box.sign else [_INDENT]


def _fitted(line: Boxes, measure: Measure) -> Box:
    if sum(map(measure.size, line)) <= measure.room:
        return glue(line)
    lead = line[:1] if line[0].cost == boxes.RELATION_COST else []
    room = measure.room - sum(map(measure.size, lead))
    return glue([*lead, boxes.shrunk(glue(line[len(lead) :]), room, displayed=True)])
