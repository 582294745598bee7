"""One HTML file that works offline: MathML for formulas, inline SVG for figures, and no script."""

from collections.abc import Iterable
from html import escape
from pathlib import Path

from symsvm.documents.content import (
    Document,
    Figure,
    Inline,
    Items,
    Paragraph,
    Section,
    Steps,
    Table,
    Text,
    say,
)
from symsvm.documents.drawing import draw
from symsvm.documents.formats.tables import alignments
from symsvm.documents.formats.writer import Writer
from symsvm.documents.maths.boxes import Box, Boxes, glue
from symsvm.documents.maths.breaking import Line, Row, align, ems, pieces
from symsvm.documents.safety import printable
from symsvm.documents.voice import Voice, Words

_TAGS = {"emphasis": "em", "strong": "strong", "code": "code"}
#: A browser cannot break a formula, so one wider than this many em is handed over in pieces.
WIDEST_INLINE = 12


class HtmlFragment(Writer):
    """An element to put in another page, such as a notebook. Its styles reach nothing outside it."""

    def __init__(self, voice: Voice, path: Path | None = None) -> None:
        super().__init__(voice, path)
        self._contents: list[str] = []

    def page(self, document: Document, body: str) -> str:
        style = Path(__file__).with_name("page.css").read_text("utf-8")
        subtitle = [f'<p class="subtitle">{self.inline(document.subtitle)}</p>'] if document.subtitle else []
        contents = ["<nav>", f"<h2>{self.inline(say('common.contents'))}</h2>", *self._contents, "</nav>"]
        # The last two classes keep a notebook's MathJax away from dollar signs in somebody's text.
        lines = [
            f'<div class="symsvm tex2jax_ignore mathjax_ignore" lang="{self.voice.lang}">',
            f"<style>\n{style}</style>",
            f"<h1>{self.inline(document.title)}</h1>",
            *subtitle,
            *(contents if document.contents else []),
        ]
        return "\n".join([*lines, body, "</div>", ""])

    def heading(self, section: Section, depth: int, number: str) -> str:
        title = " ".join(filter(None, [number, self.inline(section.title)]))
        anchor = f"section-{len(self._contents) + 1}"
        self._contents.append(f'<a class="depth-{depth}" href="#{anchor}">{title}</a>')
        return f'<h{depth + 1} id="{anchor}">{title}</h{depth + 1}>'

    def paragraph(self, paragraph: Text | Paragraph) -> str:
        return f"<p>{self.inline(paragraph)}</p>"

    def theorem(self, body: str, kind: str) -> str:
        return f'<div class="theorem {kind}">\n{body}\n</div>'

    def words(self, words: Words) -> str:
        tag = _TAGS.get(words.style)
        return f"<{tag}>{escape(words.text)}</{tag}>" if tag else escape(words.text)

    def formula(self, formula: Boxes) -> str:
        whole = glue(formula)
        parts = pieces(formula) if whole.width > WIDEST_INLINE else [whole]
        return "<wbr>".join(f"<math>{part.mathml}</math>" for part in parts)

    def steps(self, steps: Steps) -> str:
        rows = []
        for step, lines in zip(steps.steps, self.step_lines(steps.steps, ems(28)), strict=True):
            check = f'<span class="check {step.check}">{self.check(step)}</span>'
            span = f'style="grid-row: span {len(lines)}"'
            reason = f'<div class="reason" {span}>{self.inline(self.voice.reason(step))} {check}</div>'
            number = f'<div class="number" {span}>({next(self.step_numbers)})</div>'
            first, *others = map(_line, lines)
            rows += [first + reason + number, *others]
        return "\n".join(['<div class="display steps">', *rows, "</div>"])

    def display(self, rows: list[Row]) -> str:
        lines = (_line(line) for own in align(rows, ems(42)) for line in own)
        return "\n".join(['<div class="display">', *lines, "</div>"])

    def listing(self, text: str) -> str:
        return "<pre>{}</pre>".format(escape("\n".join(map(printable, text.strip("\n").splitlines()))))

    def table(self, table: Table) -> str:
        sides = alignments(table)

        def line(cells: Iterable[Inline], tag: str = "td") -> str:
            own = (f'<{tag} class="{s}">{self.inline(c)}</{tag}>' for c, s in zip(cells, sides, strict=True))
            return f"<tr>{''.join(own)}</tr>"

        caption = f'<p class="caption">{self.inline(table.caption)}</p>' if table.caption else ""
        head = f'{caption}<div class="table"><table><thead>{line(table.header, "th")}</thead><tbody>'
        return "\n".join([head, *map(line, table.rows), "</tbody></table></div>"])

    def items(self, items: Items) -> str:
        tag = "ol" if items.numbered else "ul"
        return "\n".join(
            [f"<{tag}>", *(f"<li>{self.inline(item)}</li>" for item in items.items), f"</{tag}>"]
        )

    def figure(self, figure: Figure) -> str:
        picture = draw(figure, self.voice, "svg").decode()
        # Matplotlib's style rule is for `*`, which inside a page would reach every element.
        picture = picture[picture.index("<svg") :].replace(">*{", ">.symsvm svg *{")
        return f"<figure>\n{picture}<figcaption>{self.caption(figure)}</figcaption>\n</figure>"


class Html(HtmlFragment):
    def page(self, document: Document, body: str) -> str:
        lines = [
            "<!DOCTYPE html>",
            f'<html lang="{self.voice.lang}">',
            "<head>",
            '<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escape(self.voice.plain(document.title))}</title>",
            "</head>",
            '<body style="margin: 2rem 1rem">',
        ]
        return "\n".join([*lines, super().page(document, body) + "</body>", "</html>", ""])


def _line(line: Line) -> str:
    def side(name: str, box: Box) -> str:
        formula = f'<math displaystyle="true">{box.mathml}</math>' if box.text else ""
        return f'<div class="{name}">{formula}</div>'

    return side("left", line.left) + side("right", line.right)
