"""The smallest parts of a formula: a name with its scripts, a decimal, and the joint of two factors."""

from dataclasses import replace
from decimal import Decimal

from sympy import Expr

from symsvm.documents.maths import boxes
from symsvm.documents.maths.boxes import Box, Boxes, glue, mark, scripted
from symsvm.documents.maths.spelling import Spelling

THIN = replace(boxes.space(r"\,", 0.17, cost=boxes.FACTOR_COST), sign="×")
OPERATORS = ("max", "min", "exp", "log", "tanh", "sign", "sin", "cos", "cosh", "sinh")
FLOAT_DIGITS = 6


def spelled(spelling: Spelling, index: Box | None = None, above: Box | None = None) -> Box:
    below = [boxes.letter(Spelling(part)) for part in spelling.subscripts] + ([index] if index else [])
    marks = [mark(sign) for sign in spelling.marks] + ([above] if above else [])
    return scripted(
        boxes.letter(spelling), joined(below, True) if below else None, glue(marks) if marks else None
    )


def joined(indices: list[Box], apart: bool = False) -> Box:
    """Indices run together when each is one letter, as in p_ij."""
    if not apart and all(len(index.text) == 1 and index.text.isalpha() for index in indices):
        return glue(indices)
    return glue(box for k, index in enumerate(indices) for box in ([mark(","), index] if k else [index]))


def tight(sign: Box) -> Box:
    """A sign as it is set in a script, with no space around it."""
    return replace(mark(sign.text.strip()), latex=sign.latex)


def joint(before: Box, after: Box, is_number: bool) -> Box:
    """What stands between two factors, so that they cannot be read as one number or one word."""
    if is_number or after.text[:1].isdigit() or after.latex.startswith(r"\frac"):
        return boxes.infix("·", boxes.FACTOR_COST)
    is_word = any(box.latex.startswith((r"\mathrm", r"\text", r"\sqrt")) for box in (before, after))
    if is_word and not (before.text.isdigit() and after.text.startswith("√")):
        return THIN
    if after.text.startswith(("Σ", *OPERATORS)):
        return replace(THIN, latex="", mathml="" if after.text[0] == "Σ" else THIN.mathml, width=0)
    if before.text == ")" and after.text == "(":
        return replace(boxes.JUXTAPOSED, cost=boxes.NESTING_COST)
    return replace(boxes.JUXTAPOSED, text=" " if "_" in before.text or "^" in before.text else "")


def decimal(number: Expr) -> Boxes:
    """A float with the digits that it was rounded to, or six if it has all of a double's."""
    digits = len(Decimal(str(number)).as_tuple().digits) if number._prec < 53 else FLOAT_DIGITS
    mantissa, _, exponent = f"{float(number):.{digits}g}".partition("e")
    if not exponent:
        return [boxes.digits(mantissa)]
    size = [boxes.digits(str(abs(int(exponent))))]
    ten = scripted(boxes.digits("10"), above=glue([mark("−"), *size] if int(exponent) < 0 else size))
    return [ten] if mantissa == "1" else [boxes.digits(mantissa), boxes.infix("×", None), ten]
