"""Beamer slides. Each section is one frame, which Beamer cuts into as many slides as it needs."""

from collections.abc import Sequence
from itertools import groupby

from symsvm.documents.content import Block, Document, Figure, Inline, Section, say
from symsvm.documents.formats.article import Article
from symsvm.documents.formats.latex import Sheet
from symsvm.documents.formats.latex_tables import Panel, in_parts


class Slides(Article):
    sheet = Sheet(text=44, reason=11.5, unbroken=17)

    def write(self, document: Document) -> str:
        return self.page(document, self._frames(document.title, document.blocks, 1))

    def _frames(self, title: Inline, blocks: Sequence[Block], depth: int) -> str:
        parts: list[str] = []
        # A figure has a frame of its own, and so has each section.
        for kind, group in groupby(blocks, lambda block: isinstance(block, Section | Figure) and type(block)):
            run = list(group)
            if kind is Section:
                parts += [self._part(section, depth) for section in run if isinstance(section, Section)]
            else:
                opening = rf"\begin{{frame}}[allowframebreaks]\frametitle{{{self.inline(title)}}}\small"
                parts.append(f"{opening}\n{self.blocks(run)}\n\\end{{frame}}")
        return "\n\n".join(parts)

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
        """The picture takes the height that its caption leaves."""
        lines = 1 + len(self.voice.plain(figure.caption)) // 95
        height = max(0.8 - 0.05 * lines, 0.4)
        size = rf"width=\linewidth,height={height:.2f}\textheight,keepaspectratio"
        picture = rf"\includegraphics[{size}]{{{self.beside(figure, 'pdf')}}}"
        caption = rf"\footnotesize {self.inline(figure.caption)}"
        return "\n".join(
            [r"\begin{minipage}{\linewidth}\centering", rf"{picture}\par", caption, r"\end{minipage}"]
        )

    def tabular(self, panel: Panel) -> str:
        return in_parts(panel, self.rules, self.sheet.table_lines)
