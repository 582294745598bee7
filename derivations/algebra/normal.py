"""The size-free normal form: a sum of monomials, each under its own summation signs.

Two expressions with one normal form are equal for every size and dimension, wherever both are defined.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import count, permutations
from math import ceil, comb, floor
from typing import NamedTuple

from sympy import Abs, Add, Expr, Indexed, KroneckerDelta, Mul, Rational, Sum, Symbol

from symsvm.derivations.algebra.atoms import delta_atom, dot_atom, is_group, is_label, sort_key
from symsvm.derivations.algebra.nodes import (
    Dot,
    Feature,
    Index,
    KernelValue,
    Label,
    entry,
    is_vector,
    real,
    summed,
    symbol_of,
)
from symsvm.derivations.algebra.written import free_indices, plus, power, substitute, symbols_in, times
from symsvm.derivations.errors import InputError

MAX_PRODUCTS = 20_000
MAX_BINDERS = 6
# Ordering the binders of a term tries each of their permutations.
_ORDERINGS = (1, 1, 1, 3, 8, 60, 400)
_UNROLLED_SIZE = 16
_TOO_MANY_PRODUCTS = f"multiplying this out takes more than {MAX_PRODUCTS:,} products, which is the limit."

Exponent = Fraction | int
Factors = tuple[tuple[Expr, Exponent], ...]


class TooLarge(InputError):
    """The expression is past a stated limit of the algebra."""


class Monomial(NamedTuple):
    """The sum over `bound` of a product of powers of atoms. At most one atom is a vector."""

    bound: tuple[Index, ...]
    factors: Factors

    @property
    def free(self) -> tuple[Index, ...]:
        return tuple(i for i in free_indices(*(atom for atom, _ in self.factors)) if i not in self.bound)

    def body(self) -> Expr:
        return times(*(power(atom, rational(exponent)) for atom, exponent in self.factors))

    def expression(self) -> Expr:
        return summed(self.body(), *self.bound)


def rational(number: Exponent) -> Expr:
    return Rational(number.numerator, number.denominator)


def fraction(number: Expr) -> Fraction:
    return Fraction(int(number.p), int(number.q))


class Normal:
    """An expression in normal form. Terms keep the order in which they first appeared."""

    __slots__ = ("terms",)

    def __init__(self, terms: Iterable[tuple[Monomial, Fraction]] = ()) -> None:
        merged: dict[Monomial, Fraction] = {}
        for monomial, coefficient in terms:
            merged[monomial] = merged[monomial] + coefficient if monomial in merged else coefficient
        self.terms = {monomial: coefficient for monomial, coefficient in merged.items() if coefficient}

    @classmethod
    def number(cls, value: Exponent) -> Normal:
        return cls([(Monomial((), ()), Fraction(value))])

    @classmethod
    def total(cls, parts: Iterable[Normal]) -> Normal:
        return cls(term for part in parts for term in part.terms.items())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Normal) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms))

    def __repr__(self) -> str:
        return f"Normal({self.expression()})"

    def __add__(self, other: Normal) -> Normal:
        return Normal.total((self, other))

    def __neg__(self) -> Normal:
        return self.scaled(-1)

    def __sub__(self, other: Normal) -> Normal:
        return self + -other

    def __mul__(self, other: Normal) -> Normal:
        return self._times(other, inner=False)

    def __pow__(self, exponent: Exponent) -> Normal:
        if exponent < 0 or exponent.denominator != 1 or (len(self.terms) == 1 and not self._binders()):
            from symsvm.derivations.algebra.functions import raised

            return raised(self, Fraction(exponent))
        if (
            comb(len(self.terms) + int(exponent), int(exponent)) * len(self.terms) > 2 * MAX_PRODUCTS
            and exponent > 2
        ):
            raise TooLarge(_TOO_MANY_PRODUCTS)
        result = ONE
        for _ in range(int(exponent)):
            result = result * self
        return result

    def scaled(self, factor: Exponent) -> Normal:
        return Normal((monomial, coefficient * factor) for monomial, coefficient in self.terms.items())

    def dot(self, other: Normal) -> Normal:
        """The inner product of two vectors."""
        return self._times(other, inner=True)

    def summed(self, *indices: Index) -> Normal:
        return Normal.total(
            term((*indices, *each.bound), each.factors).scaled(coefficient)
            for each, coefficient in ((apart(m, set(indices)), c) for m, c in self.terms.items())
        )

    def only(self, keep: Callable[[Monomial], bool]) -> Normal:
        return Normal(
            (monomial, coefficient) for monomial, coefficient in self.terms.items() if keep(monomial)
        )

    @property
    def constant(self) -> Fraction | None:
        """The value, if this is a rational number."""
        value = self.terms.get(Monomial((), ()), Fraction(0))
        return value if len(self.terms) == bool(value) else None

    @property
    def is_zero(self) -> bool:
        """Whether this is identically zero. False only means that no proof was found."""
        cleared = _without_denominators(self)
        if any(_denominators(monomial, closed=False) for monomial in cleared.terms):
            cleared = _without_denominators(summand(cleared))
        return not cleared.terms

    def expression(self) -> Expr:
        """A canonical expression, for comparing rather than reading: `tidy` gives one for reading."""
        ordered = sorted(self.terms.items(), key=lambda item: monomial_key(item[0]))
        return plus(*(times(rational(coefficient), each.expression()) for each, coefficient in ordered))

    def _binders(self) -> int:
        return max((len(monomial.bound) for monomial in self.terms), default=0)

    def _times(self, other: Normal, inner: bool) -> Normal:
        binders = self._binders() + other._binders()
        if binders > MAX_BINDERS:
            raise TooLarge(
                f"a term would sum over more than {MAX_BINDERS} indices at once, which is the limit."
            )
        if len(self.terms) * len(other.terms) * _ORDERINGS[binders] > MAX_PRODUCTS:
            raise TooLarge(_TOO_MANY_PRODUCTS)
        return Normal(
            (monomial, a * b * c)
            for left, a in self.terms.items()
            for right, b in other.terms.items()
            for monomial, c in _product(left, right, inner).terms.items()
        )


ZERO = Normal()
ONE = Normal.number(1)


def monomial_key(monomial: Monomial) -> list[tuple[str, Exponent]]:
    return [(sort_key(atom), exponent) for atom, exponent in monomial.factors]


def atom(expression: Expr, exponent: Exponent = 1) -> Normal:
    """A power of something that is already an atom."""
    return term((), ((expression, exponent),))


@lru_cache(maxsize=1 << 15)
def term(bound: tuple[Index, ...], factors: Factors) -> Normal:
    """The normal form of one sum of one product of atoms, which may repeat and come in any order."""
    exponents: dict[Expr, Exponent] = {}
    for base, exponent in factors:
        exponents[base] = exponents.get(base, 0) + exponent
    kept, released = [], []
    for base, exponent in exponents.items():
        staying, leaving = _reduce_power(base, exponent)
        if staying:
            kept.append((base, int(staying) if staying.denominator == 1 else staying))
        if leaving is not None:
            released.append(leaving)
    product = tuple(sorted(kept, key=lambda factor: sort_key(factor[0])))
    if released:
        result = term((), product)
        for leaving in released:
            result = result * leaving
        return result.summed(*bound)
    return _bind(bound, product) if bound else Normal([(Monomial((), product), Fraction(1))])


def _reduce_power(base: Expr, exponent: Exponent) -> tuple[Exponent, Normal | None]:
    """Split a power into the exponent that stays on the atom and a factor that multiplies out."""
    if base.is_Integer and floor(exponent):
        return exponent - floor(exponent), Normal.number(fraction(base) ** floor(exponent))
    if is_group(base) and exponent >= 1:
        return exponent - floor(exponent), normal_form(base) ** floor(exponent)
    if exponent.denominator != 1:
        return exponent, None
    if is_label(base):
        return exponent % 2, None
    if isinstance(base, KroneckerDelta) and exponent > 0:
        return 1, None
    if isinstance(base, Abs) and exponent not in (0, 1):
        return exponent % 2, normal_form(base.args[0]) ** (exponent - exponent % 2)
    return exponent, None


def _bind(bound: tuple[Index, ...], factors: Factors) -> Normal:
    """Collapse deltas, count the indices that go unused, and give the rest their canonical names."""
    if len(bound) > MAX_BINDERS:
        raise TooLarge(f"a term sums over more than {MAX_BINDERS} indices at once, which is the limit.")
    for base, exponent in factors:
        if isinstance(base, KroneckerDelta) and exponent == 1:
            for gone, stays in (base.args, base.args[::-1]):
                if gone in bound and isinstance(stays, Index) and stays.size == gone.size:
                    return renamed(factors, {gone: stays}).summed(*(i for i in bound if i != gone))
    used = free_indices(*(base for base, _ in factors))
    sizes = free_indices(*(index.size for index in bound))
    if any(index in bound for index in sizes):
        raise TooLarge("a sum whose limit is the index of another sum is outside what the algebra handles.")
    for index in bound:
        if index not in used:
            return term(tuple(i for i in bound if i != index), factors) * normal_form(index.size)
    taken = {index.name for index in (*used, *sizes) if index not in bound}
    by_set = sorted(bound, key=lambda index: sort_key(index.size))
    binders = _binders_like(by_set, taken)
    candidates = (
        renamed(factors, dict(zip(order, binders, strict=True)))
        for order in permutations(by_set)
        if all(old.size == new.size for old, new in zip(order, binders, strict=True))
    )
    least = min(candidates, key=lambda candidate: [monomial_key(each) for each in candidate.terms])
    return Normal((Monomial((*binders, *each.bound), each.factors), c) for each, c in least.terms.items())


def _binders_like(indices: Iterable[Index], taken: set[str]) -> tuple[Index, ...]:
    # No user can type these names, so they never meet a free index of the user's.
    names = (name for name in (f"#{number}" for number in count()) if name not in taken)
    return tuple(Index(next(names), index.size) for index in indices)


def renamed(factors: Factors, names: Mapping[Index, Expr]) -> Normal:
    """A product of atoms with other free indices."""
    plain, result = [], ONE
    for base, exponent in factors:
        relevant = tuple((index, names[index]) for index in free_indices(base) if index in names)
        if not relevant:
            plain.append((base, exponent))
        elif (simple := _renamed_atom(base, relevant)) is not None:
            plain.append((simple, exponent))
        else:
            result = result * normal_form(power(substitute(base, dict(relevant)), rational(exponent)))
    product = term((), tuple(plain))
    return product if result is ONE else product * result


@lru_cache(maxsize=1 << 15)
def _renamed_atom(base: Expr, names: tuple[tuple[Index, Expr], ...]) -> Expr | None:
    """The atom under new indices, or None where it has to be normalised again."""
    mapping = dict(names)
    if isinstance(base, Symbol):
        return mapping.get(base, base)
    if not isinstance(base, Indexed | Dot | Feature):
        return None
    parts = [
        _renamed_atom(part, names) for part in (base.indices if isinstance(base, Indexed) else base.args)
    ]
    if any(part is None for part in parts):
        return None
    if isinstance(base, Indexed):
        return entry(symbol_of(base), *parts)
    return dot_atom(*parts) if isinstance(base, Dot) else Feature(*parts)


def apart(monomial: Monomial, avoid: set[Index]) -> Monomial:
    """The same term, with binders whose names are not those of `avoid`."""
    taken = {index.name for index in avoid}
    if not any(index.name in taken for index in monomial.bound):
        return monomial
    binders = _binders_like(monomial.bound, taken | {index.name for index in monomial.free})
    names = dict(zip(monomial.bound, binders, strict=True))
    # Renaming in place keeps the coefficient; `term` puts these atoms back in normal form.
    factors = tuple((_moved(base, names), exponent) for base, exponent in monomial.factors)
    return Monomial(binders, factors)


def _moved(base: Expr, names: Mapping[Index, Index]) -> Expr:
    relevant = tuple((index, names[index]) for index in free_indices(base) if index in names)
    if not relevant:
        return base
    simple = _renamed_atom(base, relevant)
    return substitute(base, dict(relevant)) if simple is None else simple


@lru_cache(maxsize=1 << 15)
def _product(left: Monomial, right: Monomial, inner: bool) -> Normal:
    left = apart(left, set(right.free))
    right = apart(right, {*left.bound, *left.free})
    factors = left.factors + right.factors
    if inner:
        vectors = [base for base, _ in (*left.factors, *right.factors) if is_vector(base)]
        if len(vectors) != 2:
            raise InputError("an inner product or a norm is taken of a number, where a vector is needed.")
        factors = (*(factor for factor in factors if not is_vector(factor[0])), (dot_atom(*vectors), 1))
    return term(left.bound + right.bound, factors)


def _denominators(monomial: Monomial, closed: bool) -> list[tuple[Expr, Exponent]]:
    """The groups that divide a term: those that stand outside its sums if `closed`, else the others."""
    return [
        (base, exponent)
        for base, exponent in monomial.factors
        if exponent < 0 and is_group(base) and closed == set(monomial.bound).isdisjoint(free_indices(base))
    ]


def _without_denominators(form: Normal) -> Normal:
    while found := [factor for monomial in form.terms for factor in _denominators(monomial, closed=True)]:
        base = found[0][0]
        clearing = Monomial((), ((base, max(ceil(-exponent) for each, exponent in found if each == base)),))
        form = form * Normal([(clearing, Fraction(1))])
    return form


def summand(form: Normal) -> Normal:
    """One symmetric summand for all the terms: where it vanishes, so does `form`."""
    needed: dict[Expr, int] = {}
    for monomial in form.terms:
        for size in {index.size for index in monomial.bound}:
            needed[size] = max(needed.get(size, 0), sum(index.size == size for index in monomial.bound))
    shared = [Index(f"#{sort_key(size)}{k}", size) for size, number in needed.items() for k in range(number)]
    parts = []
    for monomial, coefficient in form.terms.items():
        choices = [
            choice
            for choice in permutations(shared, len(monomial.bound))
            if all(old.size == new.size for old, new in zip(monomial.bound, choice, strict=True))
        ]
        weight = normal_form(times(*(index.size for index in monomial.bound))).scaled(
            coefficient / len(choices)
        )
        parts += [
            renamed(monomial.factors, dict(zip(monomial.bound, c, strict=True))) * weight for c in choices
        ]
    return Normal.total(parts)


@lru_cache(maxsize=1 << 14)
def normal_form(expression: Expr) -> Normal:
    """Multiply out an expression, number or vector, with every sum moved to the front."""
    if expression.is_Rational or expression.is_Float:
        return Normal.number(fraction(expression) if expression.is_Rational else Fraction(str(expression)))
    if isinstance(expression, Symbol):
        return atom(expression)
    if isinstance(expression, Indexed):
        return atom(entry(symbol_of(expression), *map(_subscript, expression.indices)))
    if isinstance(expression, Add):
        return Normal.total(map(normal_form, expression.args))
    if isinstance(expression, Mul):
        result = normal_form(expression.args[0])
        for factor in expression.args[1:]:
            result = result * normal_form(factor)
        return result
    if isinstance(expression, Sum):
        return _sum(expression)
    if isinstance(expression, Dot):
        return normal_form(expression.args[0]).dot(normal_form(expression.args[1]))
    if isinstance(expression, KernelValue):
        kernel, left, right = expression.args
        return normal_form(Dot(Feature(kernel, left), Feature(kernel, right)))
    if isinstance(expression, KroneckerDelta):
        left, right = (normal_form(index) for index in expression.args)
        gap = (left - right).constant
        return (
            atom(delta_atom(left.expression(), right.expression()))
            if gap is None
            else Normal.number(gap == 0)
        )
    from symsvm.derivations.algebra.functions import function_form

    return function_form(expression)


def _subscript(index: Expr) -> Expr:
    """A canonical subscript that reads as usual: k - 1 rather than -1 + k."""
    return plus(*reversed(Add.make_args(normal_form(index).expression())))


def _sum(total: Expr) -> Normal:
    body = total.function
    form = normal_form(body)
    for variable, first, last in total.limits:
        size = (normal_form(last) - normal_form(first) + ONE).expression()
        if size.is_Integer and 0 <= size <= _UNROLLED_SIZE:
            values = (plus(first, Rational(step)) for step in range(size))
            form = Normal.total(normal_form(substitute(form.expression(), {variable: v})) for v in values)
        elif isinstance(variable, Index) and first == 1 and variable.size == size:
            form = form.summed(variable)
        else:
            (index,) = _binders_like([Index("", size)], {i.name for i in free_indices(form.expression())})
            shifted = substitute(form.expression(), {variable: plus(index, first, Rational(-1))})
            form = normal_form(shifted).summed(index)
    return form


def is_identically_zero(expression: Expr, labels: bool = True) -> bool:
    """Whether the normal form proves `expression` = 0. With `labels` false, y² = 1 is not used."""
    if not labels:
        plain = {s: real(f"#{s.name}") for s in symbols_in(expression) if isinstance(s, Label)}
        expression = substitute(expression, plain)
    return normal_form(expression).is_zero


def mentions(monomial: Monomial, symbols: Iterable[Symbol]) -> bool:
    return not set(symbols).isdisjoint(symbols_in(*(base for base, _ in monomial.factors)))
