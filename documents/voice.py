"""Putting a document's content into one language and one notation."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from symsvm.derivations.errors import InputError
from symsvm.derivations.model import Model
from symsvm.derivations.notation import Notation
from symsvm.derivations.statements import Implication, Problem, Step
from symsvm.documents.content import Code, Formula, Inline, Paragraph, Series, Text, say
from symsvm.documents.maths.boxes import Boxes, glue
from symsvm.documents.maths.breaking import Row
from symsvm.documents.maths.lettering import Lettering
from symsvm.documents.maths.printing import Printer
from symsvm.documents.maths.rows import formula_row, implication_row, problem_rows
from symsvm.documents.maths.shown import as_expression
from symsvm.documents.prose import LANGUAGES, find_sentence
from symsvm.documents.safety import figure_text, printable

_MARKUP = re.compile(r"(\$[^$]+\$|`[^`]+`|\{\w+\}|\*\*?)")
_STYLES = {"*": "emphasis", "**": "strong"}


@dataclass(frozen=True)
class Words:
    """Literal text. Its style is empty, `emphasis`, `strong` or `code`."""

    text: str
    style: str = ""


Span = Words | Boxes


class Voice:
    """One document's language and notation."""

    def __init__(
        self, lang: str = "en", notation: Notation | None = None, models: Iterable[Model] = ()
    ) -> None:
        if lang not in LANGUAGES:
            raise InputError(
                f"there is no language `{printable(str(lang))}`. Choose {' or '.join(LANGUAGES)}."
            )
        self.lang = lang
        self.lettering = Lettering(notation or Notation(), models)
        self.printer = Printer(self.lettering)
        self._inline = Printer(self.lettering, displayed=False)

    def spans(self, inline: Inline | Paragraph) -> list[Span]:
        """Runs of words, and formulas."""
        merged: list[Span] = []
        for span in self._spans(inline):
            last = merged[-1] if merged else None
            if isinstance(span, Words) and isinstance(last, Words) and span.style == last.style:
                merged[-1] = Words(last.text + span.text, span.style)
            elif span != Words(""):
                merged.append(span)
        return merged

    def _spans(self, inline: Inline | Paragraph) -> Iterator[Span]:
        match inline:
            case str():
                yield Words(printable(inline))
            case Code():
                yield Words(printable(inline.text), "code")
            case Text():
                yield from self._sentence(inline)
            case Paragraph():
                for k, sentence in enumerate(inline.sentences):
                    yield from [Words(" " if k else ""), *self._spans(sentence)]
            case Series():
                yield from self._series(inline)
            case _:
                yield self._inline.boxes(as_expression(inline))

    def _sentence(self, text: Text) -> Iterator[Span]:
        sentence = find_sentence(self.lang, text.key, text.blanks.get("count"))
        if sentence is None:
            raise KeyError(f"no prose for {text.key} in {self.lang}")
        style = ""
        for k, part in enumerate(_MARKUP.split(sentence)):
            if k % 2 == 0:
                yield Words(part, style)
            elif part in _STYLES:
                style = "" if style else _STYLES[part]
            elif part[0] == "$":
                yield from self._spans(Formula(part[1:-1], text.blanks))
            elif part[0] == "`":
                yield Words(part[1:-1], "code")
            else:
                for span in self._spans(text.blanks[part[1:-1]]):
                    yield replace(span, style=span.style or style) if isinstance(span, Words) else span

    def _series(self, series: Series) -> Iterator[Span]:
        for k, item in enumerate(series.items):
            if k and k == len(series.items) - 1 and series.conjunction:
                yield Words(f" {self.plain(say(f'common.{series.conjunction}'))} ")
            elif k:
                yield Words(", ")
            yield from self._spans(item)

    def plain(self, inline: Inline | Paragraph) -> str:
        """Unicode text with no markup."""
        return "".join(
            span.text if isinstance(span, Words) else glue(span).text for span in self.spans(inline)
        )

    def label(self, inline: Inline) -> str:
        return figure_text(self.plain(inline))

    def rows(self, shown: Inline | Problem | Implication) -> list[Row]:
        if isinstance(shown, Problem):
            return problem_rows(shown, self.printer, self.plain(say("common.subject-to")))
        if isinstance(shown, Implication):
            return [implication_row(shown, self.printer)]
        if isinstance(shown, Text):
            return [Row([], self.printer.boxes(as_expression(self.plain(shown))))]
        return [formula_row(as_expression(shown), self.printer)]

    def latex(self, shown: Inline | Problem | Implication) -> str:
        """One statement's LaTeX, with no line broken."""
        rows = self.rows(shown)
        if not isinstance(shown, Problem):
            return glue(rows[0].left + rows[0].right).latex
        lines = r" \\ ".join(f"{glue(row.left).latex} & {glue(row.right).latex}".strip() for row in rows)
        return rf"\begin{{aligned}} {lines} \end{{aligned}}"

    def reason(self, step: Step) -> Inline:
        """The prose that a step's `why` names. Anything else is shown as it is."""
        for key in (step.why, f"reasons.{step.why}"):
            if find_sentence(self.lang, key):
                return Text(key, step.about)
        return step.why
