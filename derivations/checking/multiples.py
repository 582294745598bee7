"""Multiples of facts that could cancel a given term, and the linear algebra that combines them.

Matching only proposes a cofactor. The multiple is computed, so a poor match is useless but never wrong.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import permutations, product
from math import factorial

from sympy import Expr, Symbol

from symsvm.derivations.algebra.atoms import is_label, is_positive_atom
from symsvm.derivations.algebra.nodes import Dot, Index, is_vector
from symsvm.derivations.algebra.normal import Factors, Monomial, Normal, renamed, term
from symsvm.derivations.algebra.written import free_indices, symbols_in
from symsvm.derivations.checking.elimination import Test
from symsvm.derivations.checking.facts import (
    NOTHING,
    Budget,
    Fact,
    Signed,
    Signs,
    admissible,
    is_recurrence,
    subscripts_in,
)

#: Naming the binders of a term takes time in the factorial of their number.
MOST_BINDERS = 4


class Source:
    """A fact that multiples are taken of."""

    def __init__(self, fact: Fact, signs: Signs, budget: Budget) -> None:
        self.fact, self.signs, self.budget = fact, signs, budget
        self._general, self._recurrent = fact.general, is_recurrence(fact.form)
        self._terms = [(each, c > 0, _symbols(each)) for each, c in fact.form.terms.items() if each.factors]
        self._binders = max((len(each.bound) for each in fact.form.terms), default=0)
        self._made: set[tuple[object, ...]] = set()

    def multiples(self, target: Monomial, dividing: bool, positive: bool | None = None) -> Iterator[Fact]:
        """New consequences that have the term `target`: an instance, times a cofactor, summed.

        Only when `dividing` may a cofactor bring in a denominator. `positive` asks for the term's sign.
        """
        opened, factors = _opened(target)
        for monomial, is_positive, symbols in self._terms:
            if (
                not symbols <= _symbols(target)
                or len(opened) - len(monomial.bound) + self._binders > MOST_BINDERS
            ):
                continue
            for matched, values in self._placements(monomial, opened, factors):
                self.budget.spend(1)
                names = dict(zip((*monomial.bound, *self._general), (*matched, *values), strict=True))
                part = _single(renamed(monomial.factors, names)) if names else monomial.factors
                outer = tuple(index for index in opened if index not in matched)
                for cofactor in _quotients(factors, part):
                    divisors = [base for base, e in cofactor if e < 0 and dict(factors).get(base, 0) >= 0]
                    known = self._justified(cofactor, divisors, dividing)
                    key = (frozenset(cofactor), values, outer)
                    if known is None or key in self._made:
                        continue
                    if self.fact.test != "=" and positive == (is_positive != (known.direction > 0)):
                        continue
                    if set(matched).isdisjoint(free_indices(*(base for base, _ in cofactor))):
                        self._made.add(key)
                        yield self._multiple(values, cofactor, outer, known)

    def _placements(
        self, monomial: Monomial, opened: tuple[Index, ...], factors: Factors
    ) -> Iterator[tuple[tuple[Index, ...], tuple[Expr, ...]]]:
        """Where the term's own binders, and the fact's general indices, may stand among the target's."""
        subscripts = subscripts_in(*(base for base, _ in factors)) if self._general else ()
        for matched in permutations(opened, len(monomial.bound)):
            if all(old.size == new.size for old, new in zip(monomial.bound, matched, strict=True)):
                choices = [each for each in admissible(subscripts, self._recurrent) if each not in matched]
                yield from ((matched, values) for values in product(choices, repeat=len(self._general)))

    def _justified(self, cofactor: Factors, divisors: list[Expr], dividing: bool) -> Signed | None:
        """Why the fact may be multiplied by the cofactor, if it may."""
        if not all(is_label(base) or (dividing and self.signs.of_atom(base).nonzero) for base in divisors):
            return None
        if self.fact.test == "=":
            return Signed(1, False, NOTHING.union(*(self.signs.of_atom(base).origins for base in divisors)))
        known = self.signs.of(cofactor)
        return known if known.direction else None

    def _multiple(
        self, values: tuple[Expr, ...], cofactor: Factors, outer: tuple[Index, ...], known: Signed
    ) -> Fact:
        self.budget.spend(len(self._terms) * (2 + 2 * factorial(len(outer) + self._binders)))
        form, test, origins = self.fact.at(values) if values else self.fact
        factor = term((), cofactor).scaled(known.direction)
        form = form.dot(factor) if any(is_vector(base) for base, _ in cofactor) else form * factor
        strict = known.nonzero and all(is_positive_atom(index.size) for index in outer)
        weakened: Test = ">=" if test == ">" and not strict else test
        return Fact(form.summed(*outer) if outer else form, weakened, origins | known.origins)


@lru_cache(maxsize=1 << 12)
def _opened(monomial: Monomial) -> tuple[tuple[Index, ...], Factors]:
    """A term's summand, under indices that no other sum uses."""
    indices = tuple(Index(f"&{k}", index.size) for k, index in enumerate(monomial.bound))
    return indices, _single(renamed(monomial.factors, dict(zip(monomial.bound, indices, strict=True))))


def _single(form: Normal) -> Factors:
    return next(iter(form.terms)).factors if len(form.terms) == 1 else ()


@lru_cache(maxsize=1 << 12)
def _symbols(monomial: Monomial) -> frozenset[Symbol]:
    return frozenset(s for s in symbols_in(*(base for base, _ in monomial.factors)) if not is_label(s))


def _quotients(target: Factors, part: Factors) -> Iterator[Factors]:
    """`target / part`. Where `part` is a vector, the quotient holds the other side of an inner product."""
    vector = next((base for base, _ in part if is_vector(base)), None)
    splits: list[Factors] = [()]
    if vector is not None:
        dots = (base for base, _ in target if isinstance(base, Dot) and vector in base.args)
        splits = [((dot, -1), (dot.args[0], 1), (dot.args[1], 1)) for dot in dots]
    for split in splits if part else ():
        exponents = dict(target)
        for base, exponent in (*split, *((base, -exponent) for base, exponent in part)):
            exponents[base] = exponents.get(base, 0) + exponent
        yield tuple((base, exponent) for base, exponent in exponents.items() if exponent)


class Span:
    """The linear combinations of some normal forms, kept in echelon form."""

    def __init__(self, budget: Budget) -> None:
        self._rows: list[tuple[Monomial, Normal, dict[int, Fraction]]] = []
        self._count, self._budget = 0, budget

    def add(self, form: Normal) -> None:
        rest, weights = self._reduced(form)
        if rest.terms:
            self._rows.append((next(iter(rest.terms)), rest, {self._count: Fraction(1), **_negated(weights)}))
        self._count += 1

    def weights(self, form: Normal) -> dict[int, Fraction] | None:
        """How to make `form` from the forms added, by their order of adding."""
        rest, weights = self._reduced(form)
        return None if rest.terms else {position: weight for position, weight in weights.items() if weight}

    def _reduced(self, form: Normal) -> tuple[Normal, dict[int, Fraction]]:
        weights: dict[int, Fraction] = {}
        for pivot, row, recipe in self._rows:
            if pivot in form.terms:
                self._budget.spend(1 + len(form.terms) // 8)
                ratio = form.terms[pivot] / row.terms[pivot]
                form -= row.scaled(ratio)
                for position, weight in recipe.items():
                    weights[position] = weights.get(position, 0) + ratio * weight
        return form, weights


def _negated(weights: dict[int, Fraction]) -> dict[int, Fraction]:
    return {position: -weight for position, weight in weights.items()}


def origins_of(facts: Sequence[Fact], positions: Sequence[int]) -> frozenset[int]:
    return NOTHING.union(*(facts[position].origins for position in positions))
