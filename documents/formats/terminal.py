"""Plain Unicode text for a terminal."""

import textwrap
from itertools import zip_longest
from math import floor

from symsvm.documents.content import (
    Document,
    Figure,
    Items,
    Paragraph,
    Section,
    Steps,
    Table,
    Text,
    say,
)
from symsvm.documents.formats.tables import Extent, alignments, fit_columns
from symsvm.documents.formats.writer import Writer
from symsvm.documents.maths.boxes import Boxes, glue
from symsvm.documents.maths.breaking import Line, Row, align, cells
from symsvm.documents.safety import columns, printable
from symsvm.documents.voice import Voice, Words

_TIE = "\N{NO-BREAK SPACE}"
#: A formula up to this long stays on one line of a paragraph.
LONGEST_TIED = 24


class Terminal(Writer):
    def __init__(self, voice: Voice, width: int) -> None:
        super().__init__(voice)
        self.width = width

    def page(self, document: Document, body: str) -> str:
        title = self._underlined(self.inline(document.title), "=")
        subtitle = _wrap(self.inline(document.subtitle), self.width) if document.subtitle else []
        text = "\n".join([title, *subtitle, "", body]).replace(_TIE, " ")
        return "\n".join(line.rstrip() for line in text.split("\n"))

    def _underlined(self, title: str, rule: str) -> str:
        lines = _wrap(title, self.width)
        return "\n".join([*lines, rule * max(map(columns, lines))])

    def heading(self, section: Section, depth: int, number: str) -> str:
        return self._underlined(f"{number} {self.inline(section.title)}".strip(), "-" if depth == 1 else "·")

    def paragraph(self, paragraph: Text | Paragraph) -> str:
        return "\n".join(_wrap(self.inline(paragraph), self.width))

    def words(self, words: Words) -> str:
        return f"`{words.text}`" if words.style == "code" else words.text

    def formula(self, formula: Boxes) -> str:
        text = glue(formula).text.replace("\n", " ")
        return text.replace(" ", _TIE) if len(text) <= LONGEST_TIED else text

    def steps(self, steps: Steps) -> str:
        numbers = [f"({next(self.step_numbers)})" for _ in steps.steps]
        margin = max(5, len(numbers[-1]) + 1)
        formulas = _set(self.step_lines(steps.steps, cells(round(0.64 * self.width) - margin)))
        room = max(round(0.5 * self.width) - margin, *(columns(line) for own in formulas for line in own))
        lines = []
        for step, number, own in zip(steps.steps, numbers, formulas, strict=True):
            note = f"{self.inline(self.voice.reason(step))} [{self.check(step).replace(' ', _TIE)}]"
            reason = _wrap(note, max(self.width - margin - room - 3, 24))
            for start, line, words in zip_longest([number], own, reason, fillvalue=""):
                lines.append(f"{start:<{margin}}{_padded(line, room, 'l')} │ {words}")
        return "\n".join(lines)

    def display(self, rows: list[Row]) -> str:
        return "\n".join(f"     {line}" for own in _set(align(rows, cells(self.width - 5))) for line in own)

    def listing(self, text: str) -> str:
        return "\n".join(f"     {printable(line)}" for line in text.strip("\n").splitlines())

    def table(self, table: Table) -> str:
        texts = [[self.inline(cell) for cell in row] for row in (table.header, *table.rows)]
        extents = [_extent(column) for column in zip(*texts, strict=True)]
        sides = alignments(table)
        panels = [self.paragraph(table.caption)] if table.caption else []
        for panel in fit_columns(extents, self.width - 2, 2):
            widths = {k: max(floor(width), 1) for k, width in panel.items()}
            rule = ["─" * widths.get(k, 0) for k in range(len(sides))]
            lines = (
                "  "
                + "  ".join(_padded(text, widths[k], sides[k]) for k, text in zip(widths, line, strict=True))
                for row in (texts[0], rule, *texts[1:])
                for line in zip_longest(*(_wrap(row[k], width) for k, width in widths.items()), fillvalue="")
            )
            panels.append("\n".join(lines))
        return "\n\n".join(panels)

    def items(self, items: Items) -> str:
        return "\n".join(
            f"{bullet:>3} {line}"
            for k, item in enumerate(items.items, 1)
            for bullet, line in zip_longest(
                [f"{k}." if items.numbered else "•"], _wrap(self.inline(item), self.width - 4), fillvalue=""
            )
        )

    def figure(self, figure: Figure) -> str:
        return self.paragraph(say("common.figure-elsewhere", caption=figure.caption))


def _wrap(text: str, width: int) -> list[str]:
    return [text] if columns(text) <= width else textwrap.wrap(text, width, break_on_hyphens=False)


def _extent(column: tuple[str, ...]) -> Extent:
    natural = max(map(columns, column))
    return Extent(natural, min(natural, max(12, *(len(word) for text in column for word in text.split(" ")))))


def _padded(text: str, width: int, side: str) -> str:
    spare = max(width - columns(text), 0)
    before = {"l": 0, "c": spare // 2, "r": spare}[side]
    return " " * before + text + " " * (spare - before)


def _set(statements: list[list[Line]]) -> list[list[str]]:
    """Each statement's lines, aligned. The rows of a matrix stand under one another."""
    left = max((columns(line.left.text) for lines in statements for line in lines), default=0)
    return [
        [text for line in lines for text in _stacked(_padded(line.left.text, left, "r") + line.right.text)]
        for lines in statements
    ]


def _stacked(text: str) -> list[str]:
    lines = text.split("\n")
    for k in range(1, len(lines)):
        lines[k] = " " * columns(lines[k - 1].rpartition("[")[0]) + lines[k]
    return lines
