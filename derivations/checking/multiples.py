"""Multiples of facts that could cancel a given term, and the linear algebra that combines them.

Matching only proposes a cofactor. The multiple itself is computed, so a poor match is useless but never wrong.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import permutations, product

from sympy import Expr, Symbol

from symsvm.derivations.algebra.atoms import is_label, is_positive_atom
from symsvm.derivations.algebra.nodes import Dot, Index, is_vector
from symsvm.derivations.algebra.normal import Factors, Monomial, Normal, renamed, term
from symsvm.derivations.algebra.written import free_indices, symbols_in
from symsvm.derivations.checking.facts import NOTHING, Budget, Fact, Signs, admissible, subscripts_in


def multiples(fact: Fact, target: Monomial, signs: Signs, budget: Budget) -> Iterator[Fact]:
    """Consequences of `fact` that have the term `target`: an instance, times a cofactor, summed."""
    opened, factors = _opened(target)
    for monomial in fact.form.terms:
        needed = _symbols(monomial)
        if not monomial.factors or not needed <= _symbols(target) or len(monomial.bound) > len(opened):
            continue
        for matched in permutations(opened, len(monomial.bound)):
            if any(old.size != new.size for old, new in zip(monomial.bound, matched, strict=True)):
                continue
            subscripts = subscripts_in(*(base for base, _ in factors))
            choices = [each for each in admissible(fact.form, subscripts) if each not in matched]
            outer = tuple(index for index in opened if index not in matched)
            for values in product(choices, repeat=len(fact.general)):
                budget.spend(1)
                names = dict(zip((*monomial.bound, *fact.general), (*matched, *values), strict=True))
                for cofactor in _cofactors(factors, _single(renamed(monomial.factors, names)), signs):
                    if set(matched).isdisjoint(free_indices(*(base for base, _ in cofactor))):
                        budget.spend(3 * len(fact.form.terms))
                        yield from _multiple(fact.at(values), cofactor, outer, factors, signs)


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


def _cofactors(target: Factors, part: Factors, signs: Signs) -> Iterator[Factors]:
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
        cofactor = tuple((base, exponent) for base, exponent in exponents.items() if exponent)
        if all(signs.of_atom(base).nonzero for base in _divisors(cofactor, target)):
            yield cofactor


def _divisors(cofactor: Factors, target: Factors) -> list[Expr]:
    """What the cofactor divides by and the target does not."""
    return [base for base, exponent in cofactor if exponent < 0 and dict(target).get(base, 0) >= 0]


def _multiple(
    fact: Fact, cofactor: Factors, outer: tuple[Index, ...], target: Factors, signs: Signs
) -> Iterator[Fact]:
    factor = term((), cofactor)
    if fact.test == "=":
        origins = fact.origins.union(*(signs.of_atom(base).origins for base in _divisors(cofactor, target)))
        form = fact.form.dot(factor) if any(is_vector(base) for base, _ in cofactor) else fact.form * factor
        yield Fact(form.summed(*outer), "=", origins)
    elif (known := signs.of(cofactor)).direction:
        strict = fact.test == ">" and known.nonzero and all(is_positive_atom(index.size) for index in outer)
        form = (fact.form * factor).summed(*outer).scaled(known.direction)
        yield Fact(form, ">" if strict else ">=", fact.origins | known.origins)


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
