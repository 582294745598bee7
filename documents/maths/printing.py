"""Laying out a written form as a paper would, in the order in which it was written."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from sympy import Abs, Add, Expr, Function, Indexed, KroneckerDelta, Max, Min, Mul, Pow, S, Sum, Symbol

from symsvm.derivations.algebra.nodes import (
    Dot,
    Feature,
    Gradient,
    KernelValue,
    Label,
    Norm,
    Vector,
    is_vector,
    symbol_of,
)
from symsvm.documents.maths import boxes
from symsvm.documents.maths.boxes import Box, Boxes, glue, listed, mark, scripted
from symsvm.documents.maths.glyphs import OPERATORS, THIN, decimal, joined, joint, spelled, tight
from symsvm.documents.maths.lettering import Lettering
from symsvm.documents.maths.products import Quotient, as_quotient, split_sign
from symsvm.documents.maths.shown import Shown
from symsvm.documents.maths.spelling import Spelling

#: A fraction or a root cannot break, so one wider than this many em is written with a slash or a power.
WIDEST_STACK = 17
_CONSTANTS = {S.Exp1: "e", S.Pi: "π", S.ImaginaryUnit: "i", S.NaN: "NaN"}
_VULGAR = {"1/2": "½", "1/4": "¼"}


@dataclass(frozen=True)
class Printer:
    """Turns expressions into boxes, for a display or for a line of text."""

    lettering: Lettering
    displayed: bool = True

    def boxes(self, expression: Expr) -> Boxes:
        is_negative, size = split_sign(expression)
        if is_negative:
            return [mark("−"), *self._term(size)]
        match expression:
            case Add():
                return self._terms(expression)
            case Mul():
                return self._quotient(as_quotient(expression))
            case Pow():
                return self._power(expression)
            case Symbol() | Indexed():
                return [self.name(expression)]
            case Sum():
                return self._sum(expression)
            case Dot():
                return self._inner_product(*expression.args)
            case Norm() | Abs():
                return self._fenced(self.boxes(expression.args[0]), "‖" if expression.func is Norm else "|")
            case Gradient():
                return self._gradient(*expression.args)
            case Shown():
                return self._shown(expression.kind, expression.args[1:])
            case KernelValue() | Feature() | Function() | Max() | Min():
                return self._call(expression)
        return self._number(expression)

    def name(self, expression: Expr, exponent: Box | None = None) -> Box:
        """A symbol or an entry. An exponent shares the place of its star."""
        symbol = symbol_of(expression)
        spell = self.lettering.spell_vector if isinstance(symbol, Vector) else self.lettering.spell
        indices = [self._small(index) for index in getattr(expression, "indices", ())]
        if self._is_numbered_above(expression):
            return spelled(spell(symbol.name), above=glue(boxes.fenced([joined(indices)], "(", False)))
        return spelled(spell(symbol.name), joined(indices) if indices else None, exponent)

    def _is_numbered_above(self, expression: Expr) -> bool:
        if not isinstance(expression, Indexed):
            return False
        symbol = symbol_of(expression)
        if self.lettering.notation.index != "super":
            return isinstance(symbol, Vector) and self.lettering.lends_a_subscript(symbol.name)
        return isinstance(symbol, Vector | Label) or self.lettering.is_data(symbol.name)

    def _small(self, expression: Expr) -> Box:
        return glue(replace(self, displayed=False).boxes(expression))

    def _fenced(self, inside: Boxes, opening: str = "(") -> Boxes:
        return boxes.fenced(inside, opening, self.displayed)

    def _bracketed(self, expression: Expr, needed: bool) -> Boxes:
        return self._fenced(self.boxes(expression)) if needed else self.boxes(expression)

    def _term(self, expression: Expr) -> Boxes:
        return self._bracketed(expression, isinstance(expression, Add) or split_sign(expression)[0])

    def _terms(self, total: Add) -> Boxes:
        printed = self.boxes(total.args[0])
        for term in total.args[1:]:
            is_negative, size = split_sign(term)
            printed += [boxes.infix("−" if is_negative else "+"), *self._term(size)]
        return printed

    def _factors(self, factors: tuple[Expr, ...]) -> Boxes:
        printed: Boxes = []
        for k, factor in enumerate(factors):
            is_last = k == len(factors) - 1
            needed = self._needs_brackets(factor, is_last) and len(factors) > 1
            own = self._bracketed(factor, needed or (k > 0 and split_sign(factor)[0]))
            printed += [joint(printed[-1], own[0], factor.is_Number), *own] if printed else own
        return printed or [boxes.digits("1")]

    def _needs_brackets(self, factor: Expr, is_last: bool) -> bool:
        if isinstance(factor, Dot):
            return {"angle": False, "cdot": True, "transpose": not is_last}[self.lettering.notation.dot]
        reaches_right = isinstance(factor, Sum | Gradient) or getattr(factor, "kind", "") == "extremum"
        is_slashed = factor.is_Rational and factor.q != 1 and not self.displayed
        return isinstance(factor, Add) or is_slashed or (reaches_right and not is_last)

    def _quotient(self, quotient: Quotient) -> Boxes:
        if not quotient.below:
            return self._factors(quotient.above + quotient.after)
        printed = self._fraction(quotient)
        for k, factor in enumerate(quotient.after):
            own = self._bracketed(factor, self._needs_brackets(factor, k == len(quotient.after) - 1))
            printed += [joint(printed[-1], own[0], factor.is_Number), *own]
        return printed

    def _fraction(self, quotient: Quotient) -> Boxes:
        above, below = self._factors(quotient.above), self._factors(quotient.below)
        slashed = [
            *(self._fenced(above) if _is_loose(quotient.above) else above),
            replace(mark("/"), cost=None),
            *(
                below
                if len(quotient.below) == 1 and self._is_tight(quotient.below[0])
                else self._fenced(below)
            ),
        ]
        slashed = self._fenced(slashed) if quotient.after else slashed
        width = max(glue(above).width, glue(below).width)
        if width > WIDEST_STACK or not (self.displayed or (quotient.after and width < 2)):
            return slashed
        text = glue(slashed).text
        text = _VULGAR.get(text[1:-1], text) if quotient.after else text
        return [boxes.fraction(glue(above), glue(below), text, self.displayed)]

    def _is_tight(self, expression: Expr) -> bool:
        """Whether the expression can take an exponent, or follow a slash, with no brackets."""
        if isinstance(expression, Dot):
            return self.lettering.notation.dot == "angle"
        if expression.is_Number:
            return bool(re.fullmatch(r"[\d.]+", glue(self.boxes(expression)).text))
        if isinstance(expression, Pow):
            return not split_sign(expression.exp)[0]
        return not isinstance(expression, Add | Mul | Sum | Gradient)

    def _power(self, power: Pow) -> Boxes:
        base, exponent = power.args
        if exponent.is_Rational and exponent.p < 0:
            return self._quotient(as_quotient(power))
        if exponent is S.Half and glue(self.boxes(base)).width <= WIDEST_STACK:
            return [boxes.root(glue(self.boxes(base)))]
        return self._raised(base, self._small(exponent))

    def _raised(self, base: Expr, exponent: Box) -> Boxes:
        is_name = isinstance(base, Symbol | Indexed)
        if is_name and not (
            self._is_numbered_above(base) or self.lettering.spell(symbol_of(base).name).marks
        ):
            return [self.name(base, exponent)]
        needed = is_name or isinstance(base, Pow | KroneckerDelta) or not self._is_tight(base)
        *start, end = self._bracketed(base, needed)
        return [*start, scripted(end, above=exponent)]

    def _sum(self, total: Sum) -> Boxes:
        signs = []
        for index, start, end in reversed(total.limits):
            below = glue([self._small(index), tight(boxes.relation("=")), self._small(start)])
            place = boxes.with_limits if self.displayed else scripted
            sign = place(boxes.sigma(self.displayed), below, self._small(end))
            is_whole = start == 1 and end == getattr(index, "size", None)
            text = scripted(boxes.sigma(False), self._small(index)).text if is_whole else sign.text
            signs.append(replace(sign, text=f"{text} "))
        body = total.function
        is_dotted = isinstance(body, Dot) and self.lettering.notation.dot == "cdot"
        return [*signs, *(self._fenced(self.boxes(body)) if is_dotted else self._term(body))]

    def _inner_product(self, left: Expr, right: Expr) -> Boxes:
        style = self.lettering.notation.dot
        if style == "angle":
            return self._fenced(listed([self.boxes(left), self.boxes(right)]), "⟨")
        second = self._bracketed(right, not self._is_tight(right))
        if style == "transpose":
            return [*self._raised(left, mark("⊤")), *second]
        first = self._bracketed(left, not self._is_tight(left))
        return [*first, boxes.infix("·", boxes.FACTOR_COST), *second]

    def _gradient(self, function: Expr, variable: Expr) -> Boxes:
        is_name = isinstance(function, Symbol | Indexed | Function | KernelValue)
        operand = self._bracketed(function, not is_name and not isinstance(function, Norm))
        if is_vector(variable):
            nabla = scripted(mark("∇"), self._small(variable))
            return [replace(nabla, text=f"{nabla.text} "), *operand]
        above = glue([mark("∂"), *(operand if is_name else [])])
        below = glue([mark("∂"), *self.boxes(variable)])
        partial = boxes.fraction(above, below, f"{above.text}/{below.text}", self.displayed)
        return [partial] if is_name else [partial, replace(THIN, cost=None), *operand]

    def _call(self, call: Expr) -> Boxes:
        name, arguments = call.func.__name__, call.args
        if isinstance(call, KroneckerDelta):
            return [spelled(Spelling("δ"), joined([self._small(index) for index in arguments]))]
        if name == "factorial":
            return [*self._bracketed(arguments[0], not self._is_tight(arguments[0])), mark("!")]
        if name == "floor":
            return self._fenced(self.boxes(arguments[0]), "⌊")
        if isinstance(call, KernelValue):
            head, arguments = self.name(arguments[0]), arguments[1:]
        elif isinstance(call, Feature):
            # The map of the kernel K_z is φ_z.
            head, arguments = self.name(Symbol("phi" + arguments[0].name[1:])), arguments[1:]
        else:
            is_operator = name.lower() in OPERATORS
            head = boxes.function_name(name.lower()) if is_operator else self.name(Symbol(name))
        return [head, *self._fenced(listed(map(self.boxes, arguments)))]

    def _shown(self, kind: str, parts: tuple[Expr, ...]) -> Boxes:
        match kind:
            case "run":
                pieces = ([boxes.relation(p.name)] if k % 2 else self.boxes(p) for k, p in enumerate(parts))
                return [box for piece in pieces for box in piece]
            case "point":
                return self._fenced(listed(map(self.boxes, parts)))
            case "list":
                return listed(map(self.boxes, parts))
            case "call":
                return [*self.boxes(parts[0]), *self._fenced(listed(map(self.boxes, parts[1:])))]
            case "matrix":
                return [boxes.matrix([[self._small(cell) for cell in row.args[1:]] for row in parts])]
            case "signed":
                return [mark(parts[0].name), *self._term(parts[1])]
            case "extremum":
                gap = [replace(THIN, cost=None, text="")] * (getattr(parts[2], "kind", "") == kind)
                return [self.extremum(parts[0].name, self._small(parts[1])), *gap, *self._term(parts[2])]
        if not parts[0].name:
            return []
        return [mark(parts[0].name) if kind == "mark" else boxes.words(parts[0].name)]

    def extremum(self, name: str, variables: Box) -> Box:
        """`max` or `min` over some variables."""
        box = (boxes.with_limits if self.displayed else scripted)(boxes.function_name(name), variables)
        mathml = f"<mrow>{box.mathml}{THIN.mathml}</mrow>"
        return replace(box, mathml=mathml, text=f"{box.text} ", width=box.width + 0.17)

    def _number(self, number: Expr) -> Boxes:
        if number.is_Integer:
            # Python refuses to print a very long int, but not a Decimal.
            return [boxes.digits(str(Decimal(number.p)))]
        if number.is_Rational:
            return self._fraction(Quotient((S(number.p),), (S(number.q),), ()))
        if number.is_Float:
            return decimal(number)
        return [mark("∞") if number is S.Infinity else spelled(Spelling(_CONSTANTS[number]))]


def _is_loose(factors: tuple[Expr, ...]) -> bool:
    """Whether a numerator needs brackets before a slash."""
    return len(factors) == 1 and isinstance(factors[0], Add | Sum)
