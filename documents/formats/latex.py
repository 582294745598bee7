"""The body of a LaTeX document, which is also a fragment for somebody's own."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, repeat

from symsvm.derivations.statements import Step
from symsvm.documents.content import Block, Document, Figure, Inline, Items, Section, Steps, Table
from symsvm.documents.formats.directives import case_directives, directives
from symsvm.documents.formats.latex_inline import latex_formula, latex_spans, latex_words
from symsvm.documents.formats.latex_tables import Panel, in_parts, panels
from symsvm.documents.formats.writer import Writer
from symsvm.documents.maths import boxes
from symsvm.documents.maths.boxes import Boxes
from symsvm.documents.maths.breaking import Line, Row, align, ems
from symsvm.documents.maths.metrics import TYPEWRITER
from symsvm.documents.safety import latex_text, typesettable
from symsvm.documents.voice import Words

_HEADINGS = ("section", "subsection", "subsubsection")
#: In em: the place of a step's number, and the least gap before its reason.
NUMBER, GUTTER = 2.6, 1.2
#: How many lines of text a line of a display takes, by its height.
_LINES = {boxes.PLAIN: 1.5, boxes.BRACKETED: 1.6, boxes.FRACTION: 2.4, boxes.LIMITS: 3.2}


@dataclass(frozen=True)
class Sheet:
    """The widths of the text and of the reasons, in em, and the most lines that are kept on one page.

    The reasons take the widest of their widths that costs the formulas no line.
    """

    text: float
    reasons: tuple[float, ...]
    unbroken: int
    #: The em of a table and of a reason, in that of the text.
    table_size: float = 0.93
    reason_size: float = 0.86

    @property
    def table_lines(self) -> int:
        """The lines of a table's body are taller, and its caption and header come on top."""
        return round(0.7 * self.unbroken)


class Fragment(Writer):
    """Needs only amsmath and graphicx, and fits the narrowest of the standard classes."""

    sheet = Sheet(text=32.5, reasons=(13, 8.5), unbroken=30)
    rules = (r"\hline\noalign{\smallskip}", r"\noalign{\smallskip}\hline\noalign{\smallskip}", r"\hline")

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
            r"  \parbox{\stepwidth}{\footnotesize\raggedright\strut #1 \textit{[#2]}\strut}%",
            rf"  \stepcounter{{equation}}\makebox[{NUMBER}em][r]{{\small(\theequation)}}}}",
        ]

    def heading(self, section: Section, depth: int, number: str) -> str:
        command = _HEADINGS[min(depth, len(_HEADINGS)) - 1] + ("" if number else "*")
        heading = rf"\{command}{{{self.title(section.title)}}}"
        return f"\\clearpage\n{heading}" if section.new_page else heading

    def title(self, title: Inline) -> str:
        return self.inline(title)

    def words(self, words: Words) -> str:
        return latex_words(words)

    def formula(self, formula: Boxes) -> str:
        return latex_formula(formula, 0.85 * self.sheet.text)

    def theorem(self, body: str, kind: str) -> str:
        square = r"\leavevmode\nobreak\hspace*{\fill}\rule{1.1ex}{1.1ex}" if kind == "proof" else ""
        return f"\\smallskip\n{body}\n{square}\\par\\smallskip"

    def blocks(self, blocks: Sequence[Block]) -> str:
        # A blank line before a display would leave an empty line of text, and let the page break there.
        return super().blocks(blocks).replace("\n\n% symsvm:", "\n% symsvm:")

    def steps(self, steps: Steps) -> str:
        room = self.sheet.text - NUMBER - GUTTER - 1
        layouts = {width: self.step_lines(steps.steps, ems(room - width)) for width in self.sheet.reasons}
        width = max(width for width, lines in layouts.items() if lines == layouts[min(layouts)])
        own = [directives(step, steps.model, self.voice) for step in steps.steps]
        changes = ["", *("" if new == old else _comments(new) for old, new in pairwise(own))]
        written = map(self._step, steps.steps, layouts[width], repeat(width))
        rows = [change + row for change, row in zip(changes, written, strict=True)]
        opening = f"{_comments(own[0])}\\def\\stepwidth{{{width}em}}%\n"
        return opening + _aligned(rows) + "\n" + _comments(["reset"]).strip()

    def _step(self, step: Step, lines: list[Line], width: float) -> str:
        reason = latex_spans(self.voice.spans(self.voice.reason(step)), width / self.sheet.reason_size)
        first, *others = map(_row, lines)
        first += f"\n    \\tag*{{\\stepnote{{{reason}}}{{{self.check(step)}}}}}"
        return self._break(lines).join([first, *others])

    def _break(self, lines: list[Line]) -> str:
        """What ends a line inside one statement. Only a tall statement may be split between pages."""
        height = sum(_LINES[max(line.left.height, line.right.height)] for line in lines)
        return " \\\\*\n" if height <= self.sheet.unbroken else " \\\\\n"

    def display(self, rows: list[Row]) -> str:
        lines = [line for own in align(rows, ems(self.sheet.text - 2)) for line in own]
        # After an ampersand, TeX would space a minus sign as a subtraction.
        body = self._break(lines).join(map(_row, lines)).replace("& - ", "& {-} ")
        return _comments(["skip"]) + _aligned([body])

    def listing(self, text: str) -> str:
        width = int((self.sheet.text - 3) / TYPEWRITER)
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
        """Not a float: the prose speaks of a figure by its place."""
        share = min(figure.size[0] / 6.8, 1)
        picture = rf"\includegraphics[width={share:.2f}\linewidth]{{{self.beside(figure, 'pdf')}}}"
        lines = [
            r"\par\medskip\noindent\begin{minipage}{\linewidth}\centering",
            r"\expandafter\def\csname @captype\endcsname{figure}",
            picture,
            rf"\caption[]{{{self.inline(figure.caption)}}}",
            r"\end{minipage}\par\medskip",
        ]
        return "\n".join(lines)

    def table(self, table: Table) -> str:
        body = "\n\n".join(
            map(self.tabular, panels(table, self.voice, self.sheet.text / self.sheet.table_size))
        )
        if not (table.cases and table.cases.model):
            return body
        opening = _comments(case_directives(table.cases.steps, table.cases.model, self.voice))
        return f"{opening}\n{body}\n{_comments(['reset'])}".strip()

    def tabular(self, panel: Panel) -> str:
        return in_parts(panel, self.rules, self.sheet.table_lines)


def _row(line: Line) -> str:
    return f"  {line.left.latex} & {line.right.latex}" if line.left.latex else f"  & {line.right.latex}"


def _comments(directives: Sequence[str]) -> str:
    return "".join(f"% symsvm: {directive}\n" for directive in directives)


def _aligned(rows: Sequence[str]) -> str:
    """No page ends after a first step of one line, or before such a last one."""
    body = rows[0]
    for k, (above, below) in enumerate(pairwise(rows), 2):
        is_kept = k in (2, len(rows)) and r"\\" not in above + below
        body += f" \\\\{'*' * is_kept}\n{below}"
    return "\n".join([r"\begin{align*}", body, r"\end{align*}"])
