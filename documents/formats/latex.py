"""LaTeX: an article, or a fragment for somebody's own document."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from symsvm.derivations.statements import Step
from symsvm.documents.content import Block, Document, Figure, Inline, Items, Section, Steps, Table
from symsvm.documents.formats.directives import directives
from symsvm.documents.formats.tables import Extent, alignments, fit_columns
from symsvm.documents.formats.writer import Writer
from symsvm.documents.maths import boxes
from symsvm.documents.maths.boxes import Boxes, glue
from symsvm.documents.maths.breaking import Line, Row, align, ems
from symsvm.documents.maths.metrics import TYPEWRITER, text_width
from symsvm.documents.safety import latex_text, typesettable, word_pieces
from symsvm.documents.voice import Words

_FONTS = {"emphasis": "emph", "strong": "textbf", "code": "texttt"}
_HEADINGS = ("section", "subsection", "subsubsection")
_WRAPPED = {"l": r"\raggedright", "c": r"\centering", "r": r"\raggedleft"}
#: In em: the place of a step's number, the least gap before its reason, and the gaps between columns.
NUMBER, GUTTER, COLUMN_GAP, TIGHT_GAP = 2.6, 1.2, 1.3, 0.6
#: How many lines of text a line of a display takes, by its height.
_LINES = {boxes.PLAIN: 1.5, boxes.BRACKETED: 1.6, boxes.FRACTION: 2.4, boxes.LIMITS: 3.2}


@dataclass(frozen=True)
class Sheet:
    """The widths of the text and of the reasons, in em, and the most lines that are kept on one page."""

    text: float
    reason: float
    unbroken: int

    @property
    def table_lines(self) -> int:
        """The lines of a table's body are taller, and its caption and header come on top."""
        return round(0.7 * self.unbroken)


class Fragment(Writer):
    """Needs only amsmath and graphicx, and fits the narrowest of the standard classes."""

    sheet = Sheet(text=32.5, reason=8.5, unbroken=30)
    rules = (r"\hline\noalign{\smallskip}", r"\noalign{\smallskip}\hline\noalign{\smallskip}", r"\hline")
    _room = sheet.reason

    def page(self, document: Document, body: str) -> str:
        needs = r"% \input this after \usepackage[T1]{fontenc} and \usepackage{amsmath,graphicx}."
        return "\n".join([needs, r"\begingroup", *self.settings(), "", body, "", r"\par\endgroup", ""])

    def settings(self) -> list[str]:
        return [
            r"\allowdisplaybreaks",
            r"\sloppy",
            r"\setlength{\jot}{5pt}",
            r"\renewcommand{\arraystretch}{1.15}",
            r"\providecommand{\stepnote}[2]{%",
            rf"  \parbox{{{self.sheet.reason}em}}"
            r"{\footnotesize\raggedright\strut #1 \textit{[#2]}\strut}%",
            rf"  \stepcounter{{equation}}\makebox[{NUMBER}em][r]{{\small(\arabic{{equation}})}}}}",
        ]

    def heading(self, section: Section, depth: int, number: str) -> str:
        command = _HEADINGS[min(depth, len(_HEADINGS)) - 1] + ("" if number else "*")
        return (
            r"\clearpage" + "\n" if section.new_page else ""
        ) + rf"\{command}{{{self.title(section.title)}}}"

    def title(self, title: Inline) -> str:
        return self.inline(title)

    def words(self, words: Words) -> str:
        text = latex_text(words.text)
        return rf"\{_FONTS[words.style]}{{{text}}}" if words.style else text

    def formula(self, formula: Boxes) -> str:
        """TeX breaks at signs by itself. A formula too long for a column can also break at commas."""
        if sum(box.width for box in formula) <= self._room:
            return f"${glue(formula).latex}$" if formula else ""
        room = max(self._room, self._widest)
        pieces = (p if p.width <= room else boxes.shrunk(p, room, displayed=False) for p in _pieces(formula))
        return "$" + r" \allowbreak ".join(piece.latex for piece in pieces) + "$"

    @property
    def _widest(self) -> float:
        return 0.0 if self._is_narrow else 0.85 * self.sheet.text

    _is_narrow = False

    def narrow(self, inline: Inline, room: float) -> str:
        """An inline for a column of `room` em."""
        self._room, self._is_narrow = room, True
        text = self.inline(inline)
        del self._room, self._is_narrow
        return text

    def theorem(self, body: str, kind: str) -> str:
        square = r"\nolinebreak\hspace*{\fill}\rule{1.1ex}{1.1ex}" if kind == "proof" else ""
        return f"\\smallskip\n{body}\n{square}\\par\\smallskip"

    def blocks(self, blocks: Sequence[Block]) -> str:
        # A blank line before a display would leave an empty line of text, and let the page break there.
        return re.sub(r"\n\n(?=% symsvm: skip|\\begin\{align)", "\n", super().blocks(blocks))

    def steps(self, steps: Steps) -> str:
        measure = ems(self.sheet.text - self.sheet.reason - NUMBER - GUTTER - 1)
        rows = []
        before: tuple[str, ...] = ()
        for step, lines in zip(steps.steps, self.step_lines(steps.steps, measure), strict=True):
            own = directives(step, steps.model, self.voice)
            rows.append(("" if own == before else _comments(own)) + self._step(step, lines))
            before = own
        return _aligned(rows) + "\n" + _comments(["reset"]).strip()

    def _step(self, step: Step, lines: list[Line]) -> str:
        reason = self.narrow(self.voice.reason(step), self.sheet.reason)
        first, *others = map(_row, lines)
        first += f"\n    \\tag*{{\\stepnote{{{reason}}}{{{self.check(step)}}}}}"
        return self._break(lines).join([first, *others])

    def _break(self, lines: list[Line]) -> str:
        """What ends a line inside one statement. Only a tall statement may be split between pages."""
        height = sum(_LINES[max(line.left.height, line.right.height)] for line in lines)
        return " \\\\*\n" if height <= self.sheet.unbroken else " \\\\\n"

    def display(self, rows: list[Row]) -> str:
        lines = align(rows, ems(self.sheet.text - 2))
        return _comments(["skip"]) + _aligned([self._break(own).join(map(_row, own)) for own in lines])

    def listing(self, text: str) -> str:
        width = int((self.sheet.text - 3) / (0.92 * TYPEWRITER))
        lines = [typesettable(line) for line in text.strip("\n").splitlines()]
        pieces = (line[k : k + width] for line in lines for k in range(0, len(line) or 1, width))
        escaped = (r"\mbox{" + latex_text(piece).replace(" ", "~") + "}" for piece in pieces)
        body = "\\\\\n".join(escaped)
        return f"\\begin{{flushleft}}\\small\\ttfamily\\leftskip=1.5em\n{body}\n\\end{{flushleft}}"

    def items(self, items: Items) -> str:
        kind = "enumerate" if items.numbered else "itemize"
        entries = (rf"\item {self.inline(item)}" for item in items.items)
        return "\n".join([rf"\begin{{{kind}}}", *entries, rf"\end{{{kind}}}"])

    def figure(self, figure: Figure) -> str:
        share = min(figure.size[0] / 6.5, 1)
        picture = rf"\includegraphics[width={share:.2f}\linewidth]{{{self.beside(figure, 'pdf')}}}"
        caption = rf"\caption[]{{{self.inline(figure.caption)}}}"
        return "\n".join([r"\begin{figure}[!htbp]", r"\centering", picture, caption, r"\end{figure}"])

    def table(self, table: Table) -> str:
        extents = [[self._extent(cell) for cell in row] for row in (table.header, *table.rows)]
        columns = [
            Extent(max(cell.natural for cell in column), max(cell.least for cell in column))
            for column in zip(*extents, strict=True)
        ]
        # Tables are set a size smaller, which leaves the estimates some slack.
        is_wide = sum(column.natural + COLUMN_GAP for column in columns) > self.sheet.text + COLUMN_GAP
        gap = TIGHT_GAP if is_wide and len(columns) > 5 else COLUMN_GAP
        panels = fit_columns(columns, self.sheet.text, gap)
        return "\n\n".join(
            self._panel(replace(table, caption=None) if k else table, widths, gap, extents)
            for k, widths in enumerate(panels)
        )

    def _extent(self, cell: Inline) -> Extent:
        natural, least = 0.0, 0.0
        for span in self.voice.spans(cell):
            if isinstance(span, Words):
                scale = 1.2 if span.style else 1
                natural += scale * text_width(span.text)
                pieces = (piece for word in typesettable(span.text).split(" ") for piece in word_pieces(word))
                least = max(least, scale * max(map(text_width, pieces)))
            else:
                natural += sum(box.width for box in span)
                least = max([least, *(piece.width + 1.4 for piece in _pieces(span))])
        # Wrapping a short cell saves little and reads badly.
        return Extent(natural, min(natural, max(least + 0.5, 7)))

    def _panel(self, table: Table, widths: dict[int, float], gap: float, extents: list[list[Extent]]) -> str:
        sides = alignments(table)
        wrapped = {k for k, width in widths.items() if any(width < row[k].natural for row in extents)}
        spec = ("" if gap == COLUMN_GAP else rf"@{{\hspace{{{gap}em}}}}").join(
            f"p{{{widths[k]:.1f}em}}" if k in wrapped else sides[k] for k in widths
        )

        def cell(content: Inline, k: int) -> str:
            if k not in wrapped:
                return self.narrow(content, self.sheet.text)
            return f"{_WRAPPED[sides[k]]} {self.narrow(content, widths[k] - 0.5)}"

        end = r" \tabularnewline" if wrapped else r" \\"
        header, *rows = (
            " & ".join(cell(row[k], k) for k in widths) + end for row in (table.header, *table.rows)
        )
        heights = [
            max(-(-row[k].natural // (0.8 * widths[k])) if k in wrapped else 1 for k in widths)
            for row in extents
        ]
        caption = self.inline(table.caption) if table.caption else ""
        return self.tabular(f"@{{}}{spec}@{{}}", caption, header, list(zip(rows, heights[1:], strict=True)))

    def tabular(self, spec: str, caption: str, header: str, rows: list[tuple[str, float]]) -> str:
        """A table in parts that each fit a page. A row comes with the number of lines that it takes."""
        total = sum(lines for _, lines in rows)
        share = total / max(-(-total // self.sheet.table_lines), 1)
        parts: list[list[str]] = [[]]
        used = 0.0
        for row, lines in rows:
            if used >= share or (used and used + lines > self.sheet.table_lines):
                parts, used = [*parts, []], 0
            parts[-1].append(row)
            used += lines
        top, middle, bottom = self.rules
        tables = (
            [
                r"\begin{center}\small\smallskip",
                *([rf"{caption}\par\nopagebreak\smallskip"] if caption and not k else []),
                *(rf"\begin{{tabular}}[b]{{{spec}}}", top, header, middle, *part, bottom, r"\end{tabular}"),
                r"\smallskip\end{center}",
            ]
            for k, part in enumerate(parts)
        )
        return "\n".join(line for table in tables for line in table)


class Article(Fragment):
    sheet = Sheet(text=43, reason=10.5, unbroken=18)
    rules = (r"\toprule", r"\midrule", r"\bottomrule")

    def page(self, document: Document, body: str) -> str:
        subtitle = rf"\\[1ex]\large {self.inline(document.subtitle)}" if document.subtitle else ""
        lines = [
            r"\documentclass[11pt,a4paper,fleqn]{article}",
            *self.packages(),
            r"\usepackage[margin=22mm,bottom=26mm]{geometry}",
            r"\usepackage{longtable,parskip}",
            r"\usepackage[font=small]{caption}",
            r"\usepackage[hidelinks,bookmarksnumbered]{hyperref}",
            r"\setlength{\mathindent}{1em}",
            r"\renewcommand{\topfraction}{0.9}\renewcommand{\bottomfraction}{0.9}",
            r"\renewcommand{\textfraction}{0.05}\renewcommand{\floatpagefraction}{0.8}",
            r"\makeatletter\setlength{\@fptop}{0pt}\setlength{\@fpsep}{2em}\makeatother",
            r"\makeatletter\@beginparpenalty=1500 \makeatother",
            r"\clubpenalty=9000 \widowpenalty=9000 \raggedbottom",
            *self.settings(),
            r"\begin{document}",
            rf"\begin{{center}}\LARGE {self.inline(document.title)}{subtitle}\end{{center}}\medskip",
            *([r"\setcounter{tocdepth}{2}", r"\tableofcontents"] if document.contents else []),
        ]
        return "\n".join([*lines, "", body, "", r"\end{document}", ""])

    def packages(self) -> list[str]:
        spanish = [
            r"\IfFileExists{spanish.ldf}{\usepackage[spanish,es-minimal,es-nodecimaldot]{babel}\unaccentedoperators}{%",
            r"  \renewcommand{\contentsname}{Índice}\renewcommand{\figurename}{Figura}\hyphenpenalty=10000}",
        ]
        return [
            r"\usepackage[T1]{fontenc}",
            r"\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}",
            r"\usepackage{amsmath,graphicx,booktabs}",
            *(spanish if self.voice.lang == "es" else []),
        ]

    def title(self, title: Inline) -> str:
        """A bookmark can show neither mathematics nor line breaks."""
        full, plain = self.inline(title), self.voice.plain(title)
        if full == plain:
            return full
        bookmark = "".join(c for c in plain if c.isalnum() or c in " .,:;()-")
        return rf"\texorpdfstring{{{full}}}{{{bookmark}}}"

    def tabular(self, spec: str, caption: str, header: str, rows: list[tuple[str, float]]) -> str:
        if sum(lines for _, lines in rows) <= self.sheet.table_lines:
            return super().tabular(spec, caption, header, rows)
        top, middle, bottom = self.rules
        title = [rf"\caption*{{{caption}}} \\", top, header, middle, r"\endfirsthead"] if caption else []
        frame = [*title, top, header, middle, r"\endhead", bottom, r"\endfoot"]
        body = (row for row, _ in rows)
        return "\n".join([rf"{{\small\begin{{longtable}}{{{spec}}}", *frame, *body, r"\end{longtable}}"])


def _pieces(formula: Boxes) -> Boxes:
    """The parts of a formula between the places where a line can break."""
    cuts = [k for k, box in enumerate(formula) if k == 0 or (formula[k - 1].cost is not None)]
    return [glue(formula[start:end]) for start, end in pairwise([*cuts, len(formula)])]


def _row(line: Line) -> str:
    return f"  {line.left.latex} & {line.right.latex}" if line.left.latex else f"  & {line.right.latex}"


def _comments(directives: Sequence[str]) -> str:
    return "".join(f"% symsvm: {directive}\n" for directive in directives)


def _aligned(rows: Sequence[str]) -> str:
    return "\n".join([r"\begin{align*}", " \\\\\n".join(rows), r"\end{align*}"])
