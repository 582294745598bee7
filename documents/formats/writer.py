"""What the writers of all formats share: the walk over a document, its numbering and its figures' files."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from symsvm.derivations.statements import Step
from symsvm.documents.content import (
    Block,
    Display,
    Document,
    Figure,
    Inline,
    Items,
    Listing,
    Paragraph,
    Section,
    Steps,
    Table,
    Text,
    Theorem,
    say,
)
from symsvm.documents.drawing import draw
from symsvm.documents.figure_files import FigureFiles
from symsvm.documents.maths.boxes import Boxes
from symsvm.documents.maths.breaking import Line, Measure, Row, align
from symsvm.documents.voice import Voice, Words


class Writer(ABC):
    """Writes one document. Its `figures` go beside the file `path`."""

    def __init__(self, voice: Voice, path: Path | None = None) -> None:
        self.voice = voice
        self.figures = FigureFiles(path)
        self.step_numbers = count(1)
        self.figure_numbers = count(1)
        self._numbered = True
        self._sections = [0]

    def write(self, document: Document) -> str:
        self._numbered = document.numbered
        return self.page(document, self.blocks(document.blocks))

    def blocks(self, blocks: Sequence[Block]) -> str:
        return "\n\n".join(filter(None, map(self.block, blocks)))

    def block(self, block: Block) -> str:
        match block:
            case Text() | Paragraph():
                return self.paragraph(block)
            case Steps():
                return self.steps(block) if block.steps else ""
            case Display():
                return self.display([row for line in block.lines for row in self.voice.rows(line)])
            case Listing():
                return self.listing(block.text)
            case Table():
                return self.table(block)
            case Items():
                return self.items(block) if block.items else ""
            case Theorem():
                return self._theorem(block)
            case Figure():
                return self.figure(block)
            case Section():
                return self._section(block)

    def _section(self, section: Section) -> str:
        self._sections[-1] += 1
        path = tuple(self._sections)
        heading = self.heading(section, len(path), ".".join(map(str, path)) if self._numbered else "")
        self._sections.append(0)
        body = self.blocks(section.blocks)
        self._sections.pop()
        return f"{heading}\n\n{body}".strip("\n")

    def _theorem(self, theorem: Theorem) -> str:
        kind = say(f"common.kind.{theorem.kind}")
        heading = (
            say("common.heading", kind=kind)
            if theorem.title is None
            else say("common.titled-heading", kind=kind, title=theorem.title)
        )
        first, *others = theorem.blocks
        runs_in = isinstance(first, Text | Paragraph)
        opening = first.sentences if isinstance(first, Paragraph) else [first] if runs_in else []
        blocks = [Paragraph([heading, *opening]), *(others if runs_in else theorem.blocks)]
        return self.theorem(self.blocks(blocks), theorem.kind)

    def inline(self, inline: Inline | Paragraph) -> str:
        spans = self.voice.spans(inline)
        return "".join(self.words(span) if isinstance(span, Words) else self.formula(span) for span in spans)

    def check(self, step: Step) -> str:
        return self.inline(say(f"common.check.{step.check}"))

    def step_lines(self, steps: Sequence[Step], measure: Measure) -> list[list[Line]]:
        """The lines of each step. The first is always written in full."""
        rows = [self.voice.rows(step.statement) for step in steps]
        for k, step in enumerate(steps):
            if step.continues and k:
                rows[k] = [Row([], rows[k][0].right)]
        lines = iter(align([row for own in rows for row in own], measure))
        return [[line for _ in own for line in next(lines)] for own in rows]

    def beside(self, figure: Figure, kind: str) -> str:
        """Draw a figure for a file beside the document, and give that file's name."""
        return self.figures.add(figure.name, f".{kind}", draw(figure, self.voice, kind))

    def caption(self, figure: Figure) -> str:
        return self.inline(say("common.caption", number=str(next(self.figure_numbers)), text=figure.caption))

    def paragraph(self, paragraph: Text | Paragraph) -> str:
        return self.inline(paragraph)

    def theorem(self, body: str, kind: str) -> str:
        return body if kind != "proof" else f"{body}\n\n∎"

    @abstractmethod
    def page(self, document: Document, body: str) -> str: ...

    @abstractmethod
    def heading(self, section: Section, depth: int, number: str) -> str: ...

    @abstractmethod
    def words(self, words: Words) -> str: ...

    @abstractmethod
    def formula(self, formula: Boxes) -> str: ...

    @abstractmethod
    def steps(self, steps: Steps) -> str: ...

    @abstractmethod
    def display(self, rows: list[Row]) -> str: ...

    @abstractmethod
    def listing(self, text: str) -> str: ...

    @abstractmethod
    def table(self, table: Table) -> str: ...

    @abstractmethod
    def items(self, items: Items) -> str: ...

    @abstractmethod
    def figure(self, figure: Figure) -> str: ...
