"""Writing a normal form as a paper would: customary indices, like terms collected, sums factored."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations

from sympy import Add, Expr, Indexed, Mul, Pow, S, Sum, Symbol, exp

from symsvm.derivations.algebra.atoms import is_group, sort_key
from symsvm.derivations.algebra.factoring import content, irreducible_factors, lowest_terms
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
    mentions,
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

    Terms are collected around `variables`: the multipliers of a dual, say. `families` are used with indices.
    """

    order: tuple[Symbol, ...]
    letters: tuple[Index, ...]
    variables: frozenset[Symbol] = frozenset()
    families: frozenset[Symbol] = frozenset()

    @classmethod
    def of(cls, *expressions: Expr, variables: Sequence[Symbol] = ()) -> Style:
        """The order and letters in which `expressions` are written."""
        sums = (part for expression in expressions for part in walk(expression) if isinstance(part, Sum))
        indices = (*(i for total in sums for i in reversed(total.variables)), *free_indices(*expressions))
        letters = tuple(dict.fromkeys(i for i in indices if isinstance(i, Index) and "#" not in i.name))
        entries = (
            part for expression in expressions for part in walk(expression) if isinstance(part, Indexed)
        )
        order = tuple(dict.fromkeys((*variables, *symbols_in(*expressions))))
        return cls(order, letters, frozenset(variables), frozenset(map(symbol_of, entries)))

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

    def lead(self, monomial: Monomial) -> int:
        """The position of a term's first variable. Terms with none come last."""
        symbols = self.variables.intersection(symbols_in(monomial.body()))
        return min(map(self.order.index, symbols), default=len(self.order))

    def product(self, *factors: Expr) -> Expr:
        def position(part: Expr) -> tuple[object, ...]:
            # Constant divisors follow the other constants, so that they make one fraction.
            band, indexed, *rest = self.rank(part)
            return band, indexed, not indexed and isinstance(part, Pow) and bool(part.exp.is_negative), *rest

        return times(*sorted((part for each in factors for part in Mul.make_args(each)), key=position))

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
        key = _kind(monomial, bound, style) if collect else monomial
        groups.setdefault(key, (bound, []))[1].append(body.scaled(coefficient))
    written = [
        part
        for bound, bodies in groups.values()
        for part in _Writer(style, bound, (*taken, *bound)).terms(Normal.total(bodies))
    ]
    if collect and len(written) > 1 and (shared := _shared_factors(form)):
        number = content(form)[0] * (-1 if all(coefficient < 0 for coefficient in form.terms.values()) else 1)
        rest = form * Normal([(Monomial((), tuple((base, -each) for base, each in shared)), 1 / number)])
        factors = (*_Writer(style, (), taken).powers(shared), write(rest, style, around=around))
        # The bracket is a numerator, unless it holds sums that would make the fraction tall.
        return times(rational(number), *(factors if any(m.bound for m in form.terms) else factors[::-1]))
    return plus(*written)


def _shared_factors(form: Normal) -> Factors:
    """The denominators and exponentials that every term has."""
    common = content(form)[1]
    return tuple(
        (base, each)
        for base, each in common
        if (each < 0 or isinstance(base, exp)) and all((base, each) in m.factors for m in form.terms)
    )


def _kind(monomial: Monomial, bound: tuple[Index, ...], style: Style) -> object:
    """Terms of one kind are written together, under one sum or over one denominator."""
    anchor = _anchor(monomial)
    divided = [base for base, each in monomial.factors if each < 0 and is_group(base)]
    # Fractions over different sums stay apart: together they would be a wall of products.
    if totals := frozenset(base for base in divided if base.has(Sum)):
        return bound, anchor, totals
    if bound:
        return bound, anchor is None
    if anchor is not None:
        return anchor
    return (
        "fraction" if divided or (style.variables and not mentions(monomial, style.variables)) else monomial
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


def _anchor(monomial: Monomial) -> Expr | None:
    """The vector, or else the inner product, that a term multiplies."""
    factors = [base for base, exponent in monomial.factors if exponent == 1]
    return next(filter(is_vector, factors), None) or next((b for b in factors if isinstance(b, Dot)), None)


@dataclass(frozen=True)
class _Writer:
    style: Style
    bound: tuple[Index, ...]
    around: tuple[Index, ...]

    def terms(self, summand: Normal) -> list[Expr]:
        """Group the summand into products of two brackets: a coefficient, and what it multiplies."""
        columns: dict[tuple[Monomial, Fraction], list[Normal]] = {}
        for monomial, coefficient in summand.terms.items():
            column = tuple(f for f in monomial.factors if self._is_column(f[0], _anchor(monomial)))
            rest = tuple(f for f in monomial.factors if f not in column)
            weight = abs(coefficient) if self.bound and _anchor(monomial) is None else Fraction(1)
            columns.setdefault((Monomial((), column), weight), []).append(term((), rest).scaled(coefficient))
        products: dict[object, tuple[Normal, list[Normal]]] = {}
        for (each, _), parts in columns.items():
            if (total := Normal.total(parts)).is_zero:
                continue
            number, common, bracket = self._factored(self._symmetric(total, each))
            outside = frozenset(f for f in each.factors if not free_indices(f[0]) and not is_vector(f[0]))
            key = (bracket, frozenset(common), outside if self.bound and not _anchor(each) else None)
            products.setdefault(key, (bracket, []))[1].append(
                term((), (*common, *each.factors)).scaled(number)
            )
        return [self._summed(bracket, Normal.total(parts)) for bracket, parts in products.values()]

    def _is_column(self, base: Expr, anchor: Expr | None) -> bool:
        if anchor is not None:
            return bool(base == anchor)
        return self.style.variables.isdisjoint(symbols_in(base))

    def _symmetric(self, coefficient: Normal, column: Monomial) -> Normal:
        """Under a double sum, a_i b_j + a_j b_i was merged into one term. Undo that where it then factors."""
        if len(coefficient.terms) < 3 or len(self.bound) != 2 or self.bound[0].size != self.bound[1].size:
            return coefficient
        swap = dict(zip(self.bound, self.bound[::-1], strict=True))
        if renamed(column.factors, swap) != term((), column.factors):
            return coefficient
        mirror = Normal.total(renamed(m.factors, swap).scaled(c) for m, c in coefficient.terms.items())
        both = (coefficient + mirror).scaled(Fraction(1, 2))
        return both if len(irreducible_factors(content(both)[2])[1]) > 1 else coefficient

    def _factored(self, form: Normal) -> tuple[Fraction, Factors, Normal]:
        """Like `content`, with the bracket's variables first and its first term positive."""
        number, common, rest = lowest_terms(form)
        ordered = sorted(rest.terms.items(), key=lambda item: self.style.lead(item[0]))
        if len(ordered) == 1 or any(is_group(base) for base, _ in common):
            lead = Fraction(1 if ordered[0][1] > 0 else -1)
            return lead * number, common, Normal(ordered).scaled(lead)
        # A denominator that only some terms have stays with them.
        partial = tuple(f for f in common if f[1] < 0 and not all(f in m.factors for m in form.terms))
        lead = ordered[0][1] if number.denominator > 1 else Fraction(1 if ordered[0][1] > 0 else -1)
        kept = tuple(factor for factor in common if factor not in partial)
        return lead * number, kept, Normal(ordered).scaled(1 / lead) * term((), partial)

    def _summed(self, bracket: Normal, multiplied: Normal) -> Expr:
        if multiplied.is_zero:
            return S.Zero
        number, common, rest = self._factored(multiplied)
        factors = [*self.powers(common), *self._brackets(bracket), *self._brackets(rest)]
        parts = [part for each in factors for part in Mul.make_args(each)]
        if not self.bound:
            if number == 1 or len(parts) != 1 or not isinstance(parts[0], Add):
                return self.style.product(rational(number), *parts)
            return self._bracket((bracket * rest).scaled(number))
        inside = [p for p in parts if is_vector(p) or not set(free_indices(p)).isdisjoint(self.bound)]
        outside = self.style.product(rational(number), *(part for part in parts if part not in inside))
        return times(outside, summed(self.style.product(*inside), *self.bound))

    def _brackets(self, form: Normal) -> list[Expr]:
        if form == ONE:
            return []
        degree = max(sum(e for b, e in m.factors if isinstance(b, Indexed) or e > 1) for m in form.terms)
        # Only a product of brackets needs polynomial factoring, which is slow.
        if len(form.terms) < 3 or degree < 2:
            return [self._bracket(form)]
        number, factors = irreducible_factors(form)
        written = []
        for each, multiplicity in factors:
            ordered = sorted(each.terms.items(), key=lambda item: self.style.rank(item[0].body()))
            scale, common, rest = self._factored(Normal(ordered))
            number *= scale**multiplicity
            written += [power(piece, multiplicity) for piece in (*self.powers(common), self._bracket(rest))]
        return [rational(number), *sorted(written, key=self.style.rank)]

    def _bracket(self, form: Normal) -> Expr:
        if any(monomial.bound for monomial in form.terms):
            return write(form, self.style, collect=False, around=self.around)
        return plus(
            *(self.style.product(rational(c), *self.powers(m.factors)) for m, c in form.terms.items())
        )

    def powers(self, factors: Factors) -> list[Expr]:
        """The factors as they are written, with all exponentials joined in one."""
        exponents = [times(rational(each), base.args[0]) for base, each in factors if isinstance(base, exp)]
        written = [self._power(base, each) for base, each in factors if not isinstance(base, exp)]
        return [*written, exp(self._nested(plus(*exponents)), evaluate=False)] if exponents else written

    def _power(self, base: Expr, exponent: Exponent) -> Expr:
        if isinstance(base, Dot):
            left, right = sorted(base.args, key=self._side)
            left, right = (self._operand(side) for side in (left, right))
            if isinstance(left, Feature) and isinstance(right, Feature) and left.args[0] == right.args[0]:
                return power(KernelValue(*left.args, right.args[1]), rational(exponent))
            if left == right and (exponent != 1 or not isinstance(left, Indexed)):
                return power(Norm(left), rational(2 * exponent))
            return power(Dot(left, right), rational(exponent))
        return power(self._nested(base) if is_group(base) else self._operand(base), rational(exponent))

    def _side(self, vector: Expr) -> tuple[bool, int, str]:
        """The new point comes last in an inner product."""
        point = vector.args[1] if isinstance(vector, Feature) else vector
        return point in self.style.families, self.style.rank(point)[2], sort_key(point)

    def _operand(self, base: Expr) -> Expr:
        return base if isinstance(symbol_of(base), Symbol) else rebuild(base, self._nested)

    def _nested(self, expression: Expr) -> Expr:
        return write(normal_form(expression), self.style, around=self.around)
