"""Components as numbers: exact rationals, and intervals where a value is irrational."""

from collections.abc import Callable, Mapping
from functools import reduce
from math import comb, factorial
from random import Random
from typing import Any

from flint import arb, ctx, fmpq
from sympy import Symbol

from symsvm.derivations.algebra.nodes import Label
from symsvm.derivations.checking.components import At, Components, Entry, Shape, Undefined, Value
from symsvm.derivations.statements import Relation, Sign

BITS = 320
#: An interval around zero counts as zero only when it is this narrow.
NARROW = fmpq(1, 10**30)
MOST_BITS = 100_000

#: One value of an arbitrary function: its name, its arguments and the component of a feature map.
Application = tuple[str, tuple[str, ...], int | None]

_ALLOWED: dict[Sign, tuple[int, ...]] = {
    "=": (0,),
    "<=": (-1, 0),
    ">=": (0, 1),
    "<": (-1,),
    ">": (1,),
    "!=": (-1, 1),
}


class Point(Components):
    """One value for every entry. Those not given are drawn when first needed."""

    def __init__(
        self,
        shape: Shape,
        values: Mapping[Entry, Value] | None = None,
        draw: Callable[[Symbol], Value] = lambda symbol: fmpq(1),
    ) -> None:
        super().__init__(shape)
        self.values = dict(values or {})
        self.applications: dict[Application, Value] = {}
        self.read: set[Entry] = set()
        self.draw = draw

    @classmethod
    def seeded(cls, shape: Shape, seed: int) -> "Point":
        """Values with no special relation to each other, each of its symbol's kind."""
        random = Random(seed)

        def draw(symbol: Symbol) -> Value:
            size = fmpq(random.randint(1, 199), 1 if symbol.is_integer else random.randint(53, 97))
            size = fmpq(1) if isinstance(symbol, Label) else size
            return next(value for value in random.sample([size, -size], 2) if is_of_kind(value, symbol))

        return cls(shape, draw=draw)

    def number(self, numerator: int, denominator: int = 1) -> Value:
        return fmpq(numerator, denominator)

    def leaf(self, entry: Entry) -> Value:
        self.read.add(entry)
        if entry not in self.values:
            self.values[entry] = self.draw(entry.symbol)
        return self.values[entry]

    def arbitrary(self, name: str, arguments: tuple[Value, ...], component: int | None) -> Value:
        key = (name, tuple(map(number_text, arguments)), component)
        if key not in self.applications:
            self.applications[key] = self.draw(Symbol(name))
        return self.applications[key]

    def power(self, base: Value, exponent: Value) -> Value:
        return raised(base, exponent)

    def function(self, name: str, arguments: tuple[Value, ...]) -> Value:
        return applied(name, arguments)

    def sides(self, link: Relation, at: At) -> tuple[Value, Value]:
        with ctx.workprec(BITS):
            return self.evaluate(link.lhs, at), self.evaluate(link.rhs, at)

    def truth(self, link: Relation, at: At) -> bool | None:
        """Whether a two-sided relation holds here. False is certain; None means too close to call."""
        with ctx.workprec(BITS):
            gaps = self.difference(*self.sides(link, at))
            signs = [sign_of(gap) for gap in gaps]
        if link.sign == "!=" and any(signs):
            return True
        allowed = _ALLOWED[link.sign]
        if any(sign is not None and sign not in allowed for sign in signs):
            return False
        unsure = [gap for gap, sign in zip(gaps, signs, strict=True) if sign is None]
        return True if not unsure or (0 in allowed and all(gap.rad() < NARROW for gap in unsure)) else None

    def satisfies(self, relation: Relation, at: At | None = None) -> bool:
        """Whether the relation holds for every value of the indices that `at` leaves open."""
        everywhere = self.shape.assignments(relation.indices, at)
        return all(self.truth(link, each) for each in everywhere for link in relation.links)


def is_of_kind(value: Value, symbol: Symbol) -> bool:
    """Whether the symbol's class and assumptions allow the value."""
    if isinstance(symbol, Label):
        return bool(value == 1 or value == -1)
    if symbol.is_integer and not (isinstance(value, fmpq) and value.q == 1):
        return False
    excluded = {1: symbol.is_positive, 0: symbol.is_zero, -1: symbol.is_negative}
    sign = sign_of(value)
    return all(excluded[each] is not False for each in (excluded if sign is None else [sign]))


def is_free(symbol: Symbol) -> bool:
    """Whether the symbol's kind allows every value."""
    return all(is_of_kind(value, symbol) for value in (fmpq(-1, 2), fmpq(0), fmpq(1, 2)))


def sign_of(value: Value) -> int | None:
    """1, 0 or -1; None for an interval that holds zero and more."""
    return 1 if value > 0 else -1 if value < 0 else 0 if value == 0 else None


def raised(base: Value, exponent: Value) -> Value:
    whole = isinstance(exponent, fmpq) and exponent.q == 1
    sign = sign_of(base)
    if (not sign and not exponent >= 0) or (sign == -1 and not whole):
        raise Undefined
    if sign == 0:
        return fmpq(int(exponent == 0))
    if isinstance(base, fmpq) and isinstance(exponent, fmpq):
        if base.height_bits() * abs(exponent) > MOST_BITS or exponent.q > MOST_BITS:
            raise Undefined
        root = base if whole else fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) == base:
            return root ** int(exponent.p)
    if sign is None and whole and exponent < 100:
        # An interval's own power is undefined across zero.
        return reduce(arb.__mul__, [base] * int(exponent.p), arb(1))
    if sign is None:
        return _finite((base.abs_upper() ** exponent).union(arb(0)))
    return _finite(arb(base) ** (int(exponent.p) if whole else exponent))


def applied(name: str, arguments: tuple[Value, ...]) -> Value:
    """One of the known functions at numbers."""
    if name in ("Max", "Min"):
        if all(isinstance(argument, fmpq) for argument in arguments):
            return (max if name == "Max" else min)(arguments)
        return reduce(arb.max if name == "Max" else arb.min, map(arb, arguments))
    if name == "pi":
        return arb.pi()
    if name in ("factorial", "binomial"):
        if not all(isinstance(each, fmpq) and each.q == 1 and 0 <= each < 1000 for each in arguments):
            raise Undefined
        count: Any = factorial if name == "factorial" else comb
        return fmpq(count(*(int(each.p) for each in arguments)))
    if name == "Abs":
        return abs(arguments[0])
    if name in ("sign", "Heaviside"):
        # Authors disagree about the value at zero, and a derivative has none at a kink.
        sign = sign_of(arguments[0])
        if not sign:
            raise Undefined
        return fmpq(sign if name == "sign" else max(sign, 0))
    value = _finite(getattr(arb(arguments[0]), name)())
    return fmpq(value.unique_fmpz()) if value.is_exact() and value.is_integer() else value


def _finite(value: Any) -> Value:
    if not value.is_finite() or not abs(value) < arb(2) ** MOST_BITS:
        raise Undefined
    return value


def number_text(value: Value, digits: int = 10) -> str:
    """A number or vector for people: a fraction while it is short, else so many digits."""
    if isinstance(value, tuple):
        return f"({', '.join(number_text(part, digits) for part in value)})"
    if isinstance(value, fmpq) and value.height_bits() < 6 * digits:
        return str(value)
    return "0" if sign_of(value) is None else str(arb(value).str(digits, radius=False))
