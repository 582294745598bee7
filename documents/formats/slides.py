"""Beamer slides. Each section is one frame, which Beamer cuts into as many slides as it needs."""

from collections.abc import Sequence
from itertools import groupby

from symsvm.documents.content import Block, Document, Figure, Inline, Paragraph, Section, Text, say
from symsvm.documents.formats.article import Article
from symsvm.documents.formats.latex import Sheet
from symsvm.documents.formats.latex_tables import Panel, in_parts

MOST_LINES_BESIDE = 3


class Slides(Article):
    sheet = Sheet(text=44, reasons=(19, 15, 11.5), unbroken=17, table_size=1, reason_size=0.93)
    _lines_beside = 0

    def write(self, document: Document) -> str:
        return self.page(document, self._frames(document.title, document.blocks, 1))

    def _frames(self, title: Inline, blocks: Sequence[Block], depth: int) -> str:
        parts = []
        for run in self._runs(blocks):
            if isinstance(run[0], Section):
                parts.append(self._part(run[0], depth))
            else:
                self._lines_beside = sum(self._lines(block) for block in run if not isinstance(block, Figure))
                opening = rf"\begin{{frame}}[allowframebreaks]\frametitle{{{self.inline(title)}}}\small"
                parts.append(f"{opening}\n{self.blocks(run)}\n\\end{{frame}}")
        return "\n\n".join(parts)

    def _runs(self, blocks: Sequence[Block]) -> list[list[Block]]:
        """The blocks of each frame. A figure shares one only with a short paragraph that would be alone."""
        runs: list[list[Block]] = []
        for is_apart, group in groupby(blocks, lambda block: isinstance(block, Section | Figure)):
            for run in [[block] for block in group] if is_apart else [list(group)]:
                pair = [*runs[-1], *run] if runs else []
                others = [block for block in pair if not isinstance(block, Figure)]
                if len(pair) == 2 and len(others) == 1 and 0 < self._lines(others[0]) <= MOST_LINES_BESIDE:
                    runs[-1] = pair
                else:
                    runs.append(run)
        return runs

    def _lines(self, block: Block) -> int:
        """The lines that a paragraph takes, and 0 for any other block."""
        return 1 + len(self.voice.plain(block)) // 90 if isinstance(block, Text | Paragraph) else 0

    def _part(self, section: Section, depth: int) -> str:
        command = {1: r"\section", 2: r"\subsection"}.get(depth)
        heading = f"{command}{{{self.title(section.title)}}}\n" if command else ""
        return heading + self._frames(section.title, section.blocks, depth + 1)

    def page(self, document: Document, body: str) -> str:
        subtitle = self.title(document.subtitle) if document.subtitle else ""
        contents = [
            r"\makeatletter\patchcmd{\beamer@sectionintoc}{\vskip1.5em}{\vskip0.2em}{}{}\makeatother",
            rf"\begin{{frame}}\frametitle{{{self.inline(say('common.contents'))}}}",
            r"\setlength{\parskip}{0pt}\small\tableofcontents[hideallsubsections]",
            r"\end{frame}",
            r"\AtBeginSection{\begin{frame}\vfill\centering\usebeamercolor[fg]{title}\LARGE\insertsectionhead"
            r"\par\vfill\end{frame}}",
        ]
        lines = [
            r"\documentclass[10pt,aspectratio=169,fleqn,t]{beamer}",
            *self.packages(),
            r"\usefonttheme{serif}",
            r"\setbeamersize{text margin left=8mm,text margin right=8mm}",
            r"\setbeamertemplate{navigation symbols}{}",
            r"\setbeamertemplate{footline}[page number]",
            r"\setbeamertemplate{itemize items}[circle]",
            r"\setbeamertemplate{frametitle continuation}[from second]"
            rf"[\small {self.inline(say('common.continued'))}]",
            r"\setlength{\mathindent}{1em}",
            r"\addtobeamertemplate{frametitle}{}{\vspace{0.6em}}",
            r"% With stretch to spare, these penalties choose where a slide ends.",
            r"\setlength{\parskip}{0.6em plus 12em}\setlength{\lineskip}{1pt plus 5em}",
            r"\makeatletter\@beginparpenalty=500 \makeatother",
            r"\interlinepenalty=3000 \predisplaypenalty=1500 \splitmaxdepth=2pt",
            *self.settings(),
            rf"\title{{{self.title(document.title)}}}",
            rf"\subtitle{{{subtitle}}}",
            r"\date{}",
            r"\begin{document}",
            r"\begin{frame}[c,plain]\titlepage\end{frame}",
            *(contents if document.contents else []),
        ]
        return "\n".join([*lines, "", body, "", r"\end{document}", ""])

    def figure(self, figure: Figure) -> str:
        """The picture takes the height that its caption and its paragraph leave."""
        height = max(0.8 - 0.05 * self._lines(figure.caption) - 0.06 * self._lines_beside, 0.4)
        size = rf"width=\linewidth,height={height:.2f}\textheight,keepaspectratio"
        picture = rf"\includegraphics[{size}]{{{self.beside(figure, 'pdf')}}}"
        caption = rf"\footnotesize {self.inline(figure.caption)}"
        return "\n".join(
            [r"\begin{minipage}{\linewidth}\centering", rf"{picture}\par", caption, r"\end{minipage}"]
        )

    def tabular(self, panel: Panel) -> str:
        return in_parts(panel, self.rules, self.sheet.table_lines)
