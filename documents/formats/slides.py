"""Beamer slides. Each section is one frame, which Beamer cuts into as many slides as it needs."""

from collections.abc import Sequence
from itertools import groupby

from symsvm.documents.content import (
    Block,
    Document,
    Figure,
    Inline,
    Paragraph,
    Section,
    Table,
    Text,
    Theorem,
    say,
)
from symsvm.documents.formats.article import Article
from symsvm.documents.formats.latex import Sheet
from symsvm.documents.formats.latex_tables import Panel, in_parts, natural_width

#: In lines of the whole slide's width: the most prose above a picture, and beside a picture or a table.
MOST_LINES_ABOVE, MOST_LINES_BESIDE = 4, 7
#: A picture whose width is more than this times its height needs the whole width of the slide.
WIDE = 1.7
#: A table with fewer rows is as well under its text.
TALL = 6
_CHARACTERS_A_LINE = 90


class Slides(Article):
    sheet = Sheet(text=44, reasons=(19, 15, 11.5), unbroken=17, table_size=1, reason_size=0.93)

    def write(self, document: Document) -> str:
        self._has_chapters = document.contents
        return self.page(document, self._frames(document.title, document.blocks, 1))

    def _frames(self, title: Inline, blocks: Sequence[Block], depth: int) -> str:
        parts = []
        for run in self._runs(blocks):
            if isinstance(run[0], Section):
                parts.append(self._part(run[0], depth))
            else:
                opening = rf"\begin{{frame}}[allowframebreaks]\frametitle{{{self.inline(title)}}}\small"
                parts.append(f"{opening}\n{self._body(run)}\n\\end{{frame}}")
        return "\n\n".join(parts)

    def _runs(self, blocks: Sequence[Block]) -> list[list[Block]]:
        """The blocks of each frame. A figure shares one only with prose that would be alone."""
        runs: list[list[Block]] = []
        for is_apart, group in groupby(blocks, lambda block: isinstance(block, Section | Figure)):
            for run in [[block] for block in group] if is_apart else [list(group)]:
                if runs and self._is_illustrated([*runs[-1], *run]):
                    runs[-1] += run
                else:
                    runs.append(run)
        return runs

    def _is_illustrated(self, run: Sequence[Block]) -> bool:
        figures = [block for block in run if isinstance(block, Figure)]
        if len(figures) != 1:
            return False
        lines = self._lines([block for block in run if block is not figures[0]])
        return lines <= (MOST_LINES_ABOVE if _is_wide(figures[0]) else MOST_LINES_BESIDE)

    def _lines(self, blocks: Sequence[Block]) -> float:
        """The lines that prose takes. Anything else counts as endless."""
        total = 0.0
        for block in blocks:
            if isinstance(block, Text | Paragraph):
                total += 1 + len(self.voice.plain(block)) // _CHARACTERS_A_LINE
            else:
                total += self._lines(block.blocks) if isinstance(block, Theorem) else float("inf")
        return total

    def _body(self, run: Sequence[Block]) -> str:
        for k, block in enumerate(run):
            if isinstance(block, Figure):
                return self._illustrated(run[:k], block, run[k + 1 :])
            if isinstance(block, Table) and self._is_tall(block):
                start, end = self._prose_around(run, k)
                if prose := [*run[start:k], *run[k + 1 : end]]:
                    pair = _side_by_side(self.blocks(prose), self.table(block))
                    return "\n\n".join([self.blocks(run[:start]), pair, self._body(run[end:])]).strip()
        return self.blocks(run)

    def _is_tall(self, table: Table) -> bool:
        is_narrow = natural_width(table, self.voice) <= 0.54 * self.sheet.text
        return is_narrow and not table.caption and TALL <= len(table.rows) <= self.sheet.table_lines

    def _prose_around(self, run: Sequence[Block], place: int) -> tuple[int, int]:
        """The slice with the paragraph before a block, and those after it, that fit beside it."""
        start = place - (place > 0 and self._lines(run[place - 1 : place]) <= MOST_LINES_BESIDE)
        after = run[place + 1 :]
        fits = self._lines([*run[start:place], *after]) <= MOST_LINES_BESIDE
        return start, len(run) if fits else place + 1

    def _illustrated(self, before: Sequence[Block], figure: Figure, after: Sequence[Block]) -> str:
        """The picture takes the height that its caption and its prose leave."""
        prose, caption = [*before, *after], self._lines([figure.caption])
        if prose and not _is_wide(figure):
            return _side_by_side(self.blocks(prose), self._picture(figure, 0.76 - 0.08 * caption))
        picture = self._picture(figure, 0.8 - 0.05 * caption - 0.06 * self._lines(prose))
        return "\n\n".join([self.blocks(before), picture, self.blocks(after)]).strip()

    def _part(self, section: Section, depth: int) -> str:
        command = {1: r"\section", 2: r"\subsection"}.get(depth)
        heading = f"{command}{{{self.title(section.title)}}}\n" if command else ""
        if depth > 1 or not self._has_chapters:
            return heading + self._frames(section.title, section.blocks, depth + 1)
        has_picture = any(isinstance(block, Figure) and not _is_wide(block) for block in section.blocks[1:2])
        opening = int(self._lines(section.blocks[:1]) <= MOST_LINES_BESIDE and not has_picture)
        cover = self._cover(section, section.blocks[:opening])
        return heading + cover + self._frames(section.title, section.blocks[opening:], 2)

    def _cover(self, chapter: Section, summary: Sequence[Block]) -> str:
        """A chapter's first slide: its title, its opening words and its sections."""
        titles = (self.inline(block.title) for block in chapter.blocks if isinstance(block, Section))
        outline = "\n".join([r"\color{structure}", *(rf"{title}\par" for title in titles)])
        title = rf"{{\LARGE\color{{structure}}{self.inline(chapter.title)}\par}}\bigskip\small"
        body = _side_by_side(self.blocks(summary), outline, 0.55) if summary else outline
        return f"\\begin{{frame}}[c]\\setlength{{\\parskip}}{{0.4em}}\n{title}\n{body}\n\\end{{frame}}\n\n"

    def page(self, document: Document, body: str) -> str:
        subtitle = self.title(document.subtitle) if document.subtitle else ""
        contents = [
            r"\makeatletter\patchcmd{\beamer@sectionintoc}{\vskip1.5em}{\vskip0.2em}{}{}\makeatother",
            rf"\begin{{frame}}\frametitle{{{self.inline(say('common.contents'))}}}",
            r"\setlength{\parskip}{0pt}\small\tableofcontents[hideallsubsections]",
            r"\end{frame}",
        ]
        lines = [
            r"\documentclass[10pt,aspectratio=169,fleqn,t]{beamer}",
            *self.packages(),
            r"\usefonttheme{serif}",
            r"\setbeamersize{text margin left=8mm,text margin right=8mm}",
            r"\setbeamertemplate{navigation symbols}{}",
            r"\setbeamertemplate{footline}{\color{gray}\hspace{8mm}"
            + (r"\insertsectionhead" if document.contents else "")
            + r"\hfill\insertpagenumber\hspace*{8mm}\vskip1mm}",
            r"\setbeamertemplate{itemize items}[circle]",
            r"\setbeamertemplate{frametitle continuation}[from second]"
            rf"[\small {self.inline(say('common.continued'))}]",
            r"\setlength{\mathindent}{1em}",
            r"\addtobeamertemplate{frametitle}{}{\vspace{0.6em}}",
            r"% With stretch to spare, these penalties choose where a slide ends.",
            r"\setlength{\parskip}{0.6em plus 12em}\setlength{\lineskip}{1pt plus 5em}",
            r"\makeatletter\@beginparpenalty=200 \makeatother",
            r"\interlinepenalty=3000 \predisplaypenalty=1500 \splitmaxdepth=2pt",
            r"% A slide is cut earlier if it would leave the next one nearly empty.",
            r"\makeatletter\pretocmd{\beamer@autobreakframebox}{\def\beamer@autobreakfactor{0.98}%",
            r"  \setbox0=\copy\beamer@framebox\setbox2=\vsplit0 to0.98\textheight",
            r"  \ifdim\ht0>0pt\ifdim\ht0<0.17\textheight\def\beamer@autobreakfactor{0.82}\fi\fi}{}{}",
            r"\makeatother",
            *self.settings(),
            r"\setlength{\jot}{3pt}\renewcommand{\arraystretch}{1.05}",
            r"\appto\small{\abovedisplayskip=4pt\belowdisplayskip=3pt}",
            r"\AtBeginEnvironment{center}{\topsep=0pt\partopsep=0pt}",
            rf"\title{{{self.title(document.title)}}}",
            rf"\subtitle{{{subtitle}}}",
            r"\date{}",
            r"\begin{document}",
            r"\begin{frame}[c,plain]\titlepage\end{frame}",
            *(contents if document.contents else []),
        ]
        return "\n".join([*lines, "", body, "", r"\end{document}", ""])

    def figure(self, figure: Figure) -> str:
        return self._illustrated([], figure, [])

    def _picture(self, figure: Figure, height: float) -> str:
        size = rf"width=\linewidth,height={max(height, 0.4):.2f}\textheight,keepaspectratio"
        picture = rf"\includegraphics[{size}]{{{self.beside(figure, 'pdf')}}}"
        caption = rf"\footnotesize {self.inline(figure.caption)}"
        return "\n".join(
            [r"\begin{minipage}{\linewidth}\centering", rf"{picture}\par", caption, r"\end{minipage}"]
        )

    def tabular(self, panel: Panel) -> str:
        return in_parts(panel, self.rules, self.sheet.table_lines)


def _is_wide(figure: Figure) -> bool:
    return figure.size[0] > WIDE * figure.size[1]


def _side_by_side(left: str, right: str, share: float = 0.42) -> str:
    def column(body: str, width: float) -> str:
        opening = rf"\begin{{minipage}}{{{width:.2f}\linewidth}}\raggedright\setlength{{\parskip}}{{0.5em}}"
        return f"{opening}\n{body}\n\\end{{minipage}}"

    return f"{column(left, share)}\\hfill\n{column(right, 0.96 - share)}"
