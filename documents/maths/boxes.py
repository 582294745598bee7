"""The pieces of a printed formula. Each knows its LaTeX, its MathML, its plain text and its width."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from html import escape

from symsvm.documents.maths.metrics import SCRIPT, italic_width, text_width
from symsvm.documents.maths.spelling import ACCENTS, Spelling
from symsvm.documents.safety import GREEK_COMMANDS, columns, latex_text, printable

# How tall a box is, which decides the size of the brackets around it.
PLAIN, BRACKETED, FRACTION, LIMITS = range(4)
# What it costs to break a line before a sign, and how much more inside each pair of brackets.
RELATION_COST, TERM_COST, COMMA_COST, FACTOR_COST, NESTING_COST = 0, 10, 20, 110, 80


@dataclass(frozen=True)
class Box:
    """`width` is in em. A line may break before a box that has a `cost`, and then shows its `sign`."""

    latex: str
    mathml: str
    text: str
    width: float
    height: int = PLAIN
    cost: int | None = None
    sign: str = ""


Boxes = list[Box]

_RELATIONS = {
    "=": ("=", "="), "<": ("<", "<"), ">": (">", ">"), "<=": (r"\le", "≤"), ">=": (r"\ge", "≥"),
    "!=": (r"\ne", "≠"), "~": (r"\approx", "≈"), "<-": (r"\leftarrow", "←"), "=>": (r"\Rightarrow", "⇒"),
}  # fmt: skip
_SIGNS = {"+": "+", "−": "-", "±": r"\pm", "·": r"\cdot", "×": r"\times"}
_CONSTANTS = {"∞": r"\infty", "…": r"\dots", "∇": r"\nabla", "∂": r"\partial", "⊤": r"\top", "′": r"\prime"}
_FENCES = {
    "(": ("(", ")", ")", 0.39),
    "⟨": (r"\langle", r"\rangle", "⟩", 0.39),
    "‖": (r"\lVert", r"\rVert", "‖", 0.5),
    "|": (r"\lvert", r"\rvert", "|", 0.28),
    "⌊": (r"\lfloor", r"\rfloor", "⌋", 0.45),
}
# LaTeX's command, the height in a browser (0 for that of the text), and the width that the size adds.
_SIZES = {BRACKETED: ("big", 0.0, 0.08), FRACTION: ("Big", 1.8, 0.23), LIMITS: ("bigg", 2.4, 0.37)}
_BELOW = dict(
    zip("0123456789+−=()aehijklmnoprstuvxβγρφχ,", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦᵧᵨᵩᵪ,", strict=True)
)
_ABOVE = dict(zip("0123456789+−()dijklmnpt⊤*′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵈⁱʲᵏˡᵐⁿᵖᵗᵀ*′", strict=True))
_OVER = {"hat": "ˆ", "tilde": "˜", "bar": "¯", "vec": "\u20d7", "check": "ˇ"}


def glue(boxes: Iterable[Box]) -> Box:
    """One box that no line breaks."""
    parts = list(boxes)
    if len(parts) == 1:
        return replace(parts[0], cost=None)
    return Box(
        " ".join(part.latex for part in parts if part.latex),
        f"<mrow>{''.join(part.mathml for part in parts)}</mrow>",
        "".join(part.text for part in parts),
        sum(part.width for part in parts),
        max((part.height for part in parts), default=PLAIN),
    )


def _operator(sign: str, space: float, attributes: str = "") -> str:
    return f'<mo lspace="{space}em" rspace="{space}em"{attributes}>{escape(sign)}</mo>'


def relation(sign: str) -> Box:
    latex, text = _RELATIONS[sign]
    width = 1.34 if sign not in ("<-", "=>") else 1.56
    return Box(latex, _operator(text, 0.28, ' stretchy="false"'), f" {text} ", width, cost=RELATION_COST)


def infix(sign: str, cost: int | None = TERM_COST) -> Box:
    text = sign if sign in "·×" else f" {sign} "
    return Box(_SIGNS[sign], _operator(sign, 0.22), text, 0.73 if sign == "·" else 1.23, cost=cost)


def mark(sign: str) -> Box:
    """A sign with no space around it."""
    latex = _SIGNS.get(sign) or _CONSTANTS.get(sign, sign)
    width = {"∞": 1.0, "…": 1.34, "∇": 0.84, "/": 0.5, "!": 0.28, ",": 0.28, "′": 0.3, "*": 0.5}.get(
        sign, 0.78
    )
    glyph = "\N{ASTERISK OPERATOR}" if sign == "*" else sign
    return Box(latex, _operator(glyph, 0, ' stretchy="false"'), sign, width)


def space(latex: str, width: float, text: str = " ", cost: int | None = None) -> Box:
    return Box(latex, f'<mspace width="{width}em"></mspace>', text, width, cost=cost)


COMMA = Box(",", '<mo lspace="0em" rspace="0.17em">,</mo>', ",", 0.45)
AFTER_COMMA = Box("", "", " ", 0, cost=COMMA_COST)
QUAD = space(r"\quad", 1, "  ", COMMA_COST)
JUXTAPOSED = Box("", "", "", 0, cost=FACTOR_COST, sign="×")


def digits(text: str) -> Box:
    return Box(text, f"<mn>{text}</mn>", text, text_width(text))


def words(text: str) -> Box:
    shown = printable(text)
    return Box(rf"\text{{{latex_text(text)}}}", f"<mtext>{escape(shown)}</mtext>", shown, text_width(text))


def function_name(name: str) -> Box:
    known = name in ("max", "min", "exp", "log", "tanh", "sin", "cos", "cosh", "sinh")
    latex = "\\" + name if known else rf"\operatorname{'*' * name.startswith('arg')}{{{name}}}"
    return Box(latex, f"<mi>{name}</mi>", name, text_width(name) + 0.17)


def letter(spelling: Spelling) -> Box:
    """A spelling's stem, in its font and under its accents."""
    box = _stem(spelling.stem, spelling.font)
    for accent in spelling.accents:
        mathml = f'<mover accent="true">{box.mathml}<mo stretchy="false">{_OVER[accent]}</mo></mover>'
        box = Box(rf"\{accent}{{{box.latex}}}", mathml, box.text + ACCENTS[accent], box.width + 0.05)
    return box


def _stem(stem: str, font: str) -> Box:
    if stem.isascii() and stem.isdigit():
        return digits(stem)
    if stem in ("+", "−", "*"):
        return mark(stem)
    is_greek = stem in GREEK_COMMANDS
    if not is_greek and not (stem.isascii() and stem.isalnum()):
        return words(stem)
    latex = GREEK_COMMANDS.get(stem, stem)
    if font == "bold":
        latex = rf"\boldsymbol{{{latex}}}" if is_greek else rf"\mathbf{{{latex}}}"
        width = 1.2 * sum(map(italic_width, stem))
        upright = "" if is_greek else ' mathvariant="normal"'
        return Box(latex, f'<mi{upright} style="font-weight:bold">{stem}</mi>', stem, width)
    if font == "script":
        # Unicode had some script capitals before it had the whole alphabet.
        name = ("" if stem in "BEFHILMR" else "MATHEMATICAL ") + f"SCRIPT CAPITAL {stem}"
        return Box(
            rf"\mathcal{{{stem}}}", f"<mi>{unicodedata.lookup(name)}</mi>", unicodedata.lookup(name), 1.2
        )
    if is_greek or (len(stem) == 1 and font != "upright"):
        upright = ' mathvariant="normal"' if is_greek and stem.isupper() else ""
        return Box(latex, f"<mi{upright}>{stem}</mi>", stem, italic_width(stem))
    return Box(rf"\mathrm{{{stem}}}", f'<mi mathvariant="normal">{stem}</mi>', stem, text_width(stem))


def scripted(base: Box, below: Box | None = None, above: Box | None = None) -> Box:
    if not below and not above:
        return base
    tag = "msubsup" if below and above else "msub" if below else "msup"
    scripts = [script for script in (below, above) if script]
    latex = base.latex + (f"_{{{below.latex}}}" if below else "") + (f"^{{{above.latex}}}" if above else "")
    mathml = f"<{tag}>{base.mathml}{''.join(script.mathml for script in scripts)}</{tag}>"
    if above and above.text == "′":
        # A prime's glyph is raised already, and as a script a browser would shrink it to a speck.
        mathml = f"<mrow>{scripted(base, below).mathml}{above.mathml}</mrow>"
    text = base.text + _script_text(below, _BELOW, "_") + _script_text(above, _ABOVE, "^")
    width = base.width + SCRIPT * max(script.width for script in scripts) + 0.06
    return Box(latex, mathml, text, width, base.height, base.cost)


def _script_text(script: Box | None, small: dict[str, str], sign: str) -> str:
    text = script.text.replace(" ", "") if script else ""
    if all(character in small for character in text):
        return "".join(small[character] for character in text)
    return f"{sign}{text}" if columns(text) == 1 or text.isalpha() else f"{sign}({text})"


def with_limits(base: Box, below: Box, above: Box | None = None) -> Box:
    """An operator with its limits under and over it, as in a display."""
    beside = scripted(base, below, above)
    tag, limits = ("munderover", [below, above]) if above else ("munder", [below])
    mathml = f"<{tag}>{base.mathml}{''.join(limit.mathml for limit in limits)}</{tag}>"
    width = max(base.width, *(SCRIPT * limit.width + 0.17 for limit in limits))
    return replace(beside, mathml=mathml, width=width, height=LIMITS if above else FRACTION)


def sigma(displayed: bool) -> Box:
    return Box(r"\sum", '<mo lspace="0.17em" rspace="0.17em">∑</mo>', "Σ", 1.62 if displayed else 1.23)


def fraction(above: Box, below: Box, text: str, displayed: bool) -> Box:
    width = max(above.width, below.width) * (1 if displayed else SCRIPT) + 0.24
    latex, mathml = (
        rf"\frac{{{above.latex}}}{{{below.latex}}}",
        f"<mfrac>{above.mathml}{below.mathml}</mfrac>",
    )
    return Box(latex, mathml, text, width, max(FRACTION, above.height, below.height))


def root(inside: Box) -> Box:
    text = f"√{inside.text}" if re.fullmatch(r"[0-9]+|\w", inside.text) else f"√({inside.text})"
    latex, mathml = rf"\sqrt{{{inside.latex}}}", f"<msqrt>{inside.mathml}</msqrt>"
    return Box(latex, mathml, text, inside.width + 1.0, inside.height)


def fenced(inside: Boxes, opening: str, grow: bool) -> Boxes:
    """`inside` between brackets. They are sized here, since a line cannot break after a `\\left`."""
    left, right, closing, width = _FENCES[opening]
    height = max((box.height for box in inside), default=PLAIN)
    least = 0.0
    if grow and height in _SIZES:
        command, least, wider = _SIZES[height]
        left, right, width = rf"\{command}l{left}", rf"\{command}r{right}", width + wider
    height = max(height, BRACKETED if opening == "(" else PLAIN)
    return [
        Box(left, _bracket(opening, least), opening, width, height),
        *(box if box.cost is None else replace(box, cost=box.cost + NESTING_COST) for box in inside),
        Box(right, _bracket(closing, least), closing, width, height),
    ]


def _bracket(sign: str, size: float) -> str:
    if not size:
        return _operator(sign, 0, ' stretchy="false"')
    # Under an exponent, Chromium stretches a bracket only if its own row holds something else.
    stretched = _operator(sign, 0, f' stretchy="true" symmetric="true" minsize="{size}em" maxsize="{size}em"')
    return f"<mrow>{stretched}<mi></mi></mrow>"


def listed(items: Iterable[Boxes], gap: Box = AFTER_COMMA) -> Boxes:
    return [box for k, item in enumerate(items) for box in ([COMMA, gap, *item] if k else item)]


def matrix(rows: Sequence[Sequence[Box]]) -> Box:
    """A matrix in brackets. Its text has a line for each row."""
    by_column = list(zip(*rows, strict=True))
    cells = r" \\ ".join(" & ".join(cell.latex for cell in row) for row in rows)
    latex = rf"\left(\begin{{array}}{{{'r' * len(by_column)}}} {cells} \end{{array}}\right)"
    cell = '<mtd style="text-align:right;text-align:-webkit-right">{}</mtd>'.format
    table = "".join(f"<mtr>{''.join(cell(entry.mathml) for entry in row)}</mtr>" for row in rows)
    mathml = f"<mrow><mo>(</mo><mtable>{table}</mtable><mo>)</mo></mrow>"
    widths = [max(columns(entry.text) for entry in column) for column in by_column]
    lines = ["  ".join(e.text.rjust(width) for e, width in zip(row, widths, strict=True)) for row in rows]
    width = sum(max(entry.width for entry in column) + 1 for column in by_column) + 1.9
    return Box(latex, mathml, "\n".join(f"[ {line} ]" for line in lines), width, LIMITS)


def shrunk(box: Box, width: float, displayed: bool) -> Box:
    """`box` scaled down to `width`: the last resort for something that no line break can shorten."""
    style = r"\displaystyle " if displayed else ""
    return replace(box, latex=rf"\resizebox{{{width:.1f}em}}{{!}}{{${style}{box.latex}$}}", width=width)
