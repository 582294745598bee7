"""Components as polynomials in the entries. Whatever is not polynomial becomes one more variable."""

from collections.abc import Hashable
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly_ctx
from sympy import Expr, Indexed, Symbol

from symsvm.derivations.algebra.nodes import Label
from symsvm.derivations.checking.components import (
    At,
    Components,
    Entry,
    Shape,
    Undefined,
    Unsupported,
    Value,
    flattened,
)

MOST_VARIABLES = 256
MOST_TERMS = 40_000
HIGHEST_POWER = 200


class Atom(NamedTuple):
    """`name(arguments)`: a known function, `inverse`, `sqrt`, `power`, or an `arbitrary` function."""

    name: str
    arguments: tuple[Value, ...]
    arbitrary: bool = False
    component: int | None = None


class Polynomials(Components):
    """`meanings[k]` is what the ring's variable k stands for. An atom's arguments use earlier variables."""

    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        self.ring = fmpq_mpoly_ctx.get(("v", MOST_VARIABLES), "lex")
        self.meanings: list[Entry | Atom] = []
        self._variables: dict[Hashable, Value] = {}

    def number(self, numerator: int, denominator: int = 1) -> Value:
        return self.ring.constant(fmpq(numerator, denominator))

    def leaf(self, entry: Entry) -> Value:
        return self._variable(entry, entry)

    def multiply(self, left: Value, right: Value) -> Value:
        return multiplied(left, right)

    def power(self, base: Value, exponent: Value) -> Value:
        value = constant(exponent)
        if value is None or value.q > 2 or abs(value) > HIGHEST_POWER:
            return self._atom(Atom("power", (base, exponent)))
        if value.q == 2:
            base = self._atom(Atom("sqrt", (base,)))
        if value < 0:
            if base.is_zero():
                raise Undefined
            number = constant(base)
            base = self._atom(Atom("inverse", (base,))) if number is None else self.number(1) / number
        result = self.number(1)
        for _ in range(abs(int(value.p))):
            result = multiplied(result, base)
        return result

    def function(self, name: str, arguments: tuple[Value, ...]) -> Value:
        unordered = name in ("Max", "Min")
        return self._atom(Atom(name, tuple(sorted(arguments, key=str)) if unordered else arguments))

    def arbitrary(self, name: str, arguments: tuple[Value, ...], component: int | None) -> Value:
        return self._atom(Atom(name, arguments, arbitrary=True, component=component))

    def gradient(self, function: Expr, variable: Expr, at: At) -> Value:
        """FLINT's derivative, unless the variable hides in an atom."""
        body, point = self.evaluate(function, at), self.evaluate(variable, at)
        inside = (part for each in self.meanings if isinstance(each, Atom) for part in each.arguments)
        hidden = {position for part in inside for position in variables_of(part)}
        own = [k for part in flattened([point]) for k in variables_of(part) if part == self.ring.gen(k)]
        plain = isinstance(variable, Symbol | Indexed) and len(own) == len(flattened([point]))
        if isinstance(body, tuple) or not plain or hidden.intersection(own):
            return super().gradient(function, variable, at)
        slopes = tuple(map(body.derivative, own))
        return slopes if isinstance(point, tuple) else slopes[0]

    def _atom(self, atom: Atom) -> Value:
        return self._variable(atom._replace(arguments=tuple(map(str, atom.arguments))), atom)

    def _variable(self, key: Hashable, meaning: Entry | Atom) -> Value:
        if key not in self._variables:
            if len(self.meanings) == MOST_VARIABLES:
                raise Unsupported("it has too many entries to write out in components")
            self._variables[key] = self.ring.gen(len(self.meanings))
            self.meanings.append(meaning)
        return self._variables[key]

    def numerator(self, polynomial: Value) -> Value:
        """The polynomial with denominators cleared, and with y² and squared roots put in."""
        for position, meaning in reversed(list(enumerate(self.meanings))):
            variable = self.ring.gen(position)
            if isinstance(meaning, Entry):
                if isinstance(meaning.symbol, Label):
                    polynomial %= variable**2 - 1
            elif meaning.name == "inverse" and not meaning.arbitrary:
                polynomial = horner(by_powers(polynomial, position)[::-1], meaning.arguments[0])
            elif meaning.name in ("sqrt", "Abs") and not meaning.arbitrary:
                square = meaning.arguments[0] ** (2 if meaning.name == "Abs" else 1)
                parts = by_powers(polynomial, position)
                polynomial = horner(parts[::2], square) + variable * horner(parts[1::2], square)
        return polynomial

    def vanishes(self, polynomial: Value) -> bool | None:
        """Whether it is zero for all values; None when that depends on what its atoms are."""
        rest = self.numerator(polynomial)
        if rest.is_zero():
            return True
        return False if all(isinstance(self.meanings[k], Entry) for k in variables_of(rest)) else None


def constant(polynomial: Value) -> Value | None:
    """The polynomial's value if it has no variables."""
    if not polynomial.is_constant():
        return None
    return fmpq(0) if polynomial.is_zero() else polynomial.leading_coefficient()


def variables_of(polynomial: Value) -> dict[int, int]:
    """The degree in each variable that occurs."""
    return {position: int(degree) for position, degree in enumerate(polynomial.degrees()) if degree > 0}


def multiplied(left: Value, right: Value) -> Value:
    if len(left) * len(right) > 10 * MOST_TERMS or len(result := left * right) > MOST_TERMS:
        raise Unsupported("it is too large to write out in components")
    return result


def by_powers(polynomial: Value, position: int) -> list[Value]:
    """The coefficients of 1, v, v², ... for the variable v at `position`."""
    variable, parts = polynomial.context().gen(position), []
    while not polynomial.is_zero():
        polynomial, rest = divmod(polynomial, variable)
        parts.append(rest)
    return parts


def horner(coefficients: list[Value], value: Value) -> Value:
    """The sum of `coefficients[k] * value**k`."""
    total = value * 0
    for coefficient in reversed(coefficients):
        total = multiplied(total, value) + coefficient
    return total
