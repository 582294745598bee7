"""LaTeX tables that keep within the margins and the page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil, floor

from symsvm.documents.content import Table
from symsvm.documents.formats.latex_inline import latex_spans
from symsvm.documents.formats.tables import Extent, alignments, fit_columns
from symsvm.documents.maths.breaking import pieces
from symsvm.documents.maths.metrics import text_width
from symsvm.documents.safety import typesettable, word_pieces
from symsvm.documents.voice import Span, Voice, Words

#: In em. Many columns are set closer before they are wrapped or split.
COLUMN_GAP, TIGHT_GAP = 1.3, 0.6
_WRAPPED = {"l": r"\raggedright", "c": r"\centering", "r": r"\raggedleft"}

Rules = tuple[str, str, str]


@dataclass(frozen=True)
class Panel:
    """Columns that fit side by side, as LaTeX. `heights` has the number of lines of each row."""

    columns: str
    caption: str
    header: str
    rows: Sequence[str]
    heights: Sequence[int]


def panels(table: Table, voice: Voice, room: float) -> Iterator[Panel]:
    cells = [[voice.spans(cell) for cell in row] for row in (table.header, *table.rows)]
    extents = [[_extent(cell) for cell in row] for row in cells]
    columns = [
        Extent(max(cell.natural for cell in column), max(cell.least for cell in column))
        for column in zip(*extents, strict=True)
    ]
    spare = (room - sum(column.natural for column in columns)) / max(len(columns) - 1, 1)
    gap = min(max(floor(10 * spare) / 10, TIGHT_GAP), COLUMN_GAP) if len(columns) > 5 else COLUMN_GAP
    between = "" if gap == COLUMN_GAP else rf"@{{\hspace{{{gap}em}}}}"
    sides = alignments(table)
    for number, widths in enumerate(fit_columns(columns, room, gap)):
        wrapped = {k: width for k, width in widths.items() if width < columns[k].natural}
        kinds = (f"p{{{wrapped[k]:.1f}em}}" if k in wrapped else sides[k] for k in widths)
        header, *rows = (
            " & ".join(_cell(row[k], sides[k], wrapped.get(k), room) for k in widths)
            + (r" \tabularnewline" if wrapped else r" \\")
            for row in cells
        )
        caption = latex_spans(voice.spans(table.caption), room) if table.caption and not number else ""
        heights = [max([1, *(_lines(row[k], width) for k, width in wrapped.items())]) for row in extents[1:]]
        yield Panel(f"@{{}}{between.join(kinds)}@{{}}", caption, header, rows, heights)


def natural_width(table: Table, voice: Voice) -> float:
    columns = zip(table.header, *table.rows, strict=True)
    return sum(max(_extent(voice.spans(cell)).natural for cell in column) + COLUMN_GAP for column in columns)


def _extent(cell: list[Span]) -> Extent:
    natural, least = 0.0, 0.0
    for span in cell:
        if isinstance(span, Words):
            scale = 1.2 if span.style else 1
            parts = (part for word in typesettable(span.text).split(" ") for part in word_pieces(word))
            natural += scale * text_width(span.text)
            least = max(least, scale * max(map(text_width, parts)))
        else:
            natural += sum(box.width for box in span)
            least = max([least, *(part.width + 1.4 for part in pieces(span))])
    # Wrapping a short cell saves little and reads badly.
    return Extent(natural, min(natural, max(least + 0.5, 7)))


def _cell(cell: list[Span], side: str, width: float | None, room: float) -> str:
    return latex_spans(cell, room) if width is None else f"{_WRAPPED[side]} {latex_spans(cell, width - 0.5)}"


def _lines(cell: Extent, width: float) -> int:
    """A wrapped line is seldom full."""
    return 1 if cell.natural <= width else ceil(cell.natural / (0.8 * width))


def in_parts(panel: Panel, rules: Rules, most: int) -> str:
    """Plain tables of about equal length, each of at most `most` lines."""
    total = sum(panel.heights)
    share = total / max(ceil(total / most), 1)
    parts: list[list[str]] = [[]]
    used = 0
    for row, height in zip(panel.rows, panel.heights, strict=True):
        if used >= share or (used and used + height > most):
            parts, used = [*parts, []], 0
        parts[-1].append(row)
        used += height
    top, middle, bottom = rules
    tables = (
        [
            r"\begin{center}\small\smallskip",
            *([rf"{panel.caption}\par\nopagebreak\smallskip"] if panel.caption and not number else []),
            *(rf"\begin{{tabular}}[b]{{{panel.columns}}}", top, panel.header, middle, *part, bottom),
            r"\end{tabular}\smallskip",
            r"\end{center}",
        ]
        for number, part in enumerate(parts)
    )
    return "\n".join(line for table in tables for line in table)


def over_pages(panel: Panel, rules: Rules) -> str:
    """One table that runs over pages, repeating its header."""
    top, middle, bottom = rules
    head = [top, panel.header, middle]
    first = [rf"\caption*{{{panel.caption}}} \\", *head, r"\endfirsthead"] if panel.caption else []
    frame = [*first, *head, r"\endhead", bottom, r"\endfoot"]
    return "\n".join(
        [rf"{{\small\begin{{longtable}}{{{panel.columns}}}", *frame, *panel.rows, r"\end{longtable}}"]
    )
