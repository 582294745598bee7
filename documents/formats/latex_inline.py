"""Words and formulas inside a line of LaTeX."""

from collections.abc import Iterable

from symsvm.documents.maths.boxes import Boxes, glue, shrunk
from symsvm.documents.maths.breaking import pieces
from symsvm.documents.safety import latex_text
from symsvm.documents.voice import Span, Words

_FONTS = {"emphasis": "emph", "strong": "textbf", "code": "texttt"}
#: TeX breaks a formula at its signs. One wider than this many em may also break at its commas.
WIDEST_UNAIDED = 8


def latex_words(words: Words) -> str:
    text = latex_text(words.text)
    return rf"\{_FONTS[words.style]}{{{text}}}" if words.style else text


def latex_formula(formula: Boxes, room: float, unaided: float = WIDEST_UNAIDED) -> str:
    """A formula for lines of `room` em."""
    whole = glue(formula)
    if whole.width <= min(room, unaided):
        return f"${whole.latex}$" if formula else ""
    parts = [part if part.width <= room else shrunk(part, room, displayed=False) for part in pieces(formula)]
    return "$" + r" \allowbreak ".join(part.latex for part in parts) + "$"


def latex_spans(spans: Iterable[Span], room: float) -> str:
    """For ragged lines, where a formula that fits a line can wait for the next."""
    return "".join(latex_words(s) if isinstance(s, Words) else latex_formula(s, room, room) for s in spans)
