"""A LaTeX article, which needs only packages that come with every TeX."""

from symsvm.documents.content import Document, Inline
from symsvm.documents.formats.latex import Fragment, Sheet
from symsvm.documents.formats.latex_tables import Panel, over_pages


class Article(Fragment):
    sheet = Sheet(text=43, reasons=(18, 14, 10.5), unbroken=18)
    rules = (r"\toprule", r"\midrule", r"\bottomrule")

    def page(self, document: Document, body: str) -> str:
        subtitle = rf"\\[1ex]\large {self.inline(document.subtitle)}" if document.subtitle else ""
        lines = [
            r"\documentclass[11pt,a4paper,fleqn]{article}",
            *self.packages(),
            r"\usepackage[margin=22mm,bottom=26mm]{geometry}",
            r"\usepackage{longtable,parskip}",
            r"\usepackage[font=small,skip=4pt,hypcap=false]{caption}",
            r"\usepackage[hidelinks,bookmarksnumbered]{hyperref}",
            r"\setlength{\mathindent}{1em}",
            r"\makeatletter\@beginparpenalty=10000 \makeatother",
            r"\clubpenalty=9000 \widowpenalty=9000 \raggedbottom",
            *self.settings(),
            r"\begin{document}",
            rf"\begin{{center}}\LARGE {self.inline(document.title)}{subtitle}\end{{center}}\medskip",
            *([r"\setcounter{tocdepth}{2}", r"\tableofcontents", r"\bigskip"] if document.contents else []),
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

    def tabular(self, panel: Panel) -> str:
        if sum(panel.heights) <= self.sheet.table_lines:
            return super().tabular(panel)
        return over_pages(panel, self.rules)
