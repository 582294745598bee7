"""Writing a normal form as a paper would: customary indices, like terms collected, sums factored."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations

from sympy import Add, Dummy, Expr, Indexed, Mul, Pow, Sum, Symbol, factor

from symsvm.derivations.algebra.atoms import is_group, sort_key
from symsvm.derivations.algebra.functions import content
from symsvm.derivations.algebra.nodes import (
    Dot,
    Feature,
    Index,
    KernelValue,
    Norm,
    is_vector,
    summed,
    symbol_of,
)
from symsvm.derivations.algebra.normal import (
    ONE,
    Exponent,
    Factors,
    Monomial,
    Normal,
    normal_form,
    rational,
    renamed,
    term,
)
from symsvm.derivations.algebra.written import (
    free_indices,
    fresh_index,
    plus,
    power,
    rebuild,
    symbols_in,
    times,
    walk,
)


@dataclass(frozen=True)
class Style:
    """The order of symbols within a product, and the letter that each index set is summed with.

    Terms are collected around `variables`: the multipliers of a dual, say.
    """

    order: tuple[Symbol, ...]
    letters: tuple[Index, ...]
    variables: frozenset[Symbol] = frozenset()

    @classmethod
    def of(cls, *expressions: Expr, variables: Sequence[Symbol] = ()) -> Style:
        """The order and letters in which `expressions` are written."""
        sums = (part for expression in expressions for part in walk(expression) if isinstance(part, Sum))
        indices = (*(i for total in sums for i in reversed(total.variables)), *free_indices(*expressions))
        letters = tuple(dict.fromkeys(i for i in indices if isinstance(i, Index) and "#" not in i.name))
        return cls(
            tuple(dict.fromkeys((*variables, *symbols_in(*expressions)))), letters, frozenset(variables)
        )

    def rank(self, expression: Expr) -> tuple[int, bool, int, str]:
        """Numbers, constants, then indexed factors, brackets, and last of all inner products and vectors."""
        if isinstance(expression, Pow):
            return self.rank(expression.base)
        symbols = symbols_in(expression)
        position = min((self.order.index(s) for s in symbols if s in self.order), default=len(self.order))
        if not symbols:
            band = 0
        elif is_vector(expression):
            band = 5
        elif any(isinstance(part, Dot | Norm | KernelValue) for part in walk(expression)):
            band = 4
        else:
            band = 3 if expression.args and not isinstance(expression, Indexed) else 1
        indices = " ".join(index.name for index in free_indices(expression))
        return band, bool(indices), position, indices

    def product(self, *factors: Expr) -> Expr:
        return times(*sorted((part for each in factors for part in Mul.make_args(each)), key=self.rank))

    def binders(self, like: Iterable[Index], taken: Iterable[Index]) -> tuple[Index, ...]:
        """Readable indices over the same sets as `like`."""
        used = {index.name for index in taken} | {symbol.name for symbol in self.order}
        chosen = []
        for index in like:
            own = [letter for letter in self.letters if letter.size == index.size]
            others = {letter.name for letter in self.letters if letter.size != index.size}
            available = [letter for letter in own if letter.name not in used]
            start = own[0] if own else Index("i", index.size)
            chosen.append(available[0] if available else fresh_index(start, used | others))
            used.add(chosen[-1].name)
        return tuple(chosen)


def tidy(expression: Expr, variables: Sequence[Symbol] = ()) -> Expr:
    """`expression` multiplied out, with like terms collected and common factors taken out of sums."""
    return write(normal_form(expression), Style.of(expression, variables=variables))


def expand(expression: Expr) -> Expr:
    """`expression` multiplied out, one monomial a term."""
    return write(normal_form(expression), Style.of(expression), collect=False)


def write(form: Normal, style: Style, collect: bool = True, around: tuple[Index, ...] = ()) -> Expr:
    """A normal form in a given style. `around` holds the indices that its sums must not reuse."""
    taken = (*around, *(index for monomial in form.terms for index in monomial.free))
    groups: dict[object, tuple[tuple[Index, ...], list[Normal]]] = {}
    for monomial, coefficient in form.terms.items():
        bound, body = _opened(monomial, style, taken)
        key = (
            (bound, _anchor(body) is None)
            if collect and bound
            else (_anchor(body) if collect else None) or monomial
        )
        groups.setdefault(key, (bound, []))[1].append(body.scaled(coefficient))
    return plus(
        *(
            part
            for bound, bodies in groups.values()
            for part in _Writer(style, bound, (*taken, *bound)).terms(Normal.total(bodies))
        )
    )


def _opened(monomial: Monomial, style: Style, taken: tuple[Index, ...]) -> tuple[tuple[Index, ...], Normal]:
    """A term's summand under readable indices, in the order that reads best."""
    sets = [letter.size for letter in style.letters]
    by_set = sorted(
        monomial.bound, key=lambda index: sets.index(index.size) if index.size in sets else len(sets)
    )
    bound = style.binders(by_set, taken)
    choices = (
        renamed(monomial.factors, dict(zip(order, bound, strict=True)))
        for order in permutations(by_set)
        if all(old.size == new.size for old, new in zip(order, bound, strict=True))
    )
    return bound, min(
        choices, key=lambda body: sorted(style.rank(b) for m in body.terms for b, _ in m.factors)
    )


def _anchor(body: Normal) -> Expr | None:
    """The vector, or else the inner product, that a one-term summand multiplies."""
    factors = [base for monomial in body.terms for base, exponent in monomial.factors if exponent == 1]
    return next(filter(is_vector, factors), None) or next((b for b in factors if isinstance(b, Dot)), None)


@dataclass(frozen=True)
class _Writer:
    style: Style
    bound: tuple[Index, ...]
    around: tuple[Index, ...]

    def terms(self, summand: Normal) -> list[Expr]:
        """Group the summand into products of two brackets: a coefficient, and what it multiplies."""
        columns: dict[Factors, list[Normal]] = {}
        for monomial, coefficient in summand.terms.items():
            anchor = _anchor(Normal([(monomial, coefficient)]))
            column = tuple(f for f in monomial.factors if self._is_column(f[0], anchor))
            rest = tuple(f for f in monomial.factors if f not in column)
            columns.setdefault(column, []).append(term((), rest).scaled(coefficient))
        products: dict[object, tuple[Normal, list[Normal]]] = {}
        for column, parts in columns.items():
            number, common, bracket = self._factored(Normal.total(parts))
            outside = tuple(f for f in (*common, *column) if not free_indices(f[0]) and not is_vector(f[0]))
            key = (bracket, frozenset(common) if _anchor(term((), column)) else None, frozenset(outside))
            products.setdefault(key, (bracket, []))[1].append(term((), (*common, *column)).scaled(number))
        return [self._summed(bracket, Normal.total(parts)) for bracket, parts in products.values()]

    def _is_column(self, base: Expr, anchor: Expr | None) -> bool:
        if anchor is not None:
            return bool(base == anchor)
        return not self.style.variables or self.style.variables.isdisjoint(symbols_in(base))

    def _factored(self, form: Normal) -> tuple[Fraction, Factors, Normal]:
        """Like `content`, with the bracket's variables first and its first term positive."""
        number, common, rest = content(form)
        ordered = sorted(rest.terms.items(), key=lambda item: self._lead(item[0]))
        sign = 1 if ordered[0][1] > 0 else -1
        return sign * number, common, Normal(ordered).scaled(sign)

    def _lead(self, monomial: Monomial) -> int:
        symbols = self.style.variables.intersection(symbols_in(monomial.body()))
        return min(map(self.style.order.index, symbols), default=len(self.style.order))

    def _summed(self, bracket: Normal, multiplied: Normal) -> Expr:
        number, common, rest = self._factored(multiplied)
        factors = [*(self._power(*each) for each in common), *self._brackets(bracket), *self._brackets(rest)]
        parts = [part for each in factors for part in Mul.make_args(each)]
        inside = [
            part for part in parts if is_vector(part) or not set(free_indices(part)).isdisjoint(self.bound)
        ]
        if not self.bound:
            return self.style.product(rational(number), *parts)
        outside = self.style.product(rational(number), *(part for part in parts if part not in inside))
        return times(outside, summed(self.style.product(*inside), *self.bound))

    def _brackets(self, form: Normal) -> list[Expr]:
        if form == ONE:
            return []
        degree = max(sum(e for b, e in m.factors if isinstance(b, Indexed)) for m in form.terms)
        if len(form.terms) < 3 or degree < 2 or any(is_vector(b) for m in form.terms for b, _ in m.factors):
            return [self._bracket(form)]
        # Only a product of brackets needs polynomial factoring, which is slow.
        standing = {base: Dummy() for monomial in form.terms for base, _ in monomial.factors}
        polynomial = Add(
            *(Mul(rational(c), *(standing[b] ** e for b, e in m.factors)) for m, c in form.terms.items())
        )
        back = {dummy: base for base, dummy in standing.items()}
        written = []
        for part in Mul.make_args(factor(polynomial)):
            base, exponent = part.as_base_exp()
            number, common, rest = self._factored(normal_form(base.xreplace(back)))
            pieces = (rational(number), *(self._power(*each) for each in common), self._bracket(rest))
            written += [power(piece, exponent) for piece in pieces if piece != 1]
        return written

    def _bracket(self, form: Normal) -> Expr:
        return plus(
            *(
                self.style.product(rational(coefficient), *(self._power(*each) for each in monomial.factors))
                for monomial, coefficient in form.terms.items()
            )
        )

    def _power(self, base: Expr, exponent: Exponent) -> Expr:
        if isinstance(base, Dot):
            # Indexed vectors come before a new point, and unknowns before both.
            left, right = sorted(
                base.args, key=lambda side: (self.style.rank(side)[2], not side.args, sort_key(side))
            )
            left, right = (self._operand(side) for side in (left, right))
            if isinstance(left, Feature) and isinstance(right, Feature) and left.args[0] == right.args[0]:
                return power(KernelValue(*left.args, right.args[1]), rational(exponent))
            if left == right and (exponent != 1 or not isinstance(left, Indexed)):
                return power(Norm(left), rational(2 * exponent))
            return power(Dot(left, right), rational(exponent))
        return power(self._nested(base) if is_group(base) else self._operand(base), rational(exponent))

    def _operand(self, base: Expr) -> Expr:
        return base if isinstance(symbol_of(base), Symbol) else rebuild(base, self._nested)

    def _nested(self, expression: Expr) -> Expr:
        return write(normal_form(expression), self.style, around=self.around)
