"""Proving an inequality by showing that its opposite and the facts add up to 0 > 0, case by case."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations_with_replacement

from symsvm.derivations.algebra.atoms import is_positive_atom
from symsvm.derivations.algebra.nodes import Index, is_vector
from symsvm.derivations.algebra.normal import Monomial, Normal, renamed, summand
from symsvm.derivations.checking.cancelling import cancelling
from symsvm.derivations.checking.cases import CASE, first_cases
from symsvm.derivations.checking.facts import (
    NOTHING,
    Budget,
    Fact,
    Origins,
    Signs,
    atoms_of,
    indices_of,
    subscripts_in,
)
from symsvm.derivations.checking.goals import Goal
from symsvm.derivations.checking.lemmas import squares
from symsvm.derivations.checking.multiples import Source

MOST_MULTIPLES = 300
MOST_FACTORS = 9
DEEPEST = 10


@dataclass(frozen=True)
class Effort:
    """How many rounds of multiples are taken, and whether facts are also multiplied by each other."""

    rounds: int
    products: bool


#: Adding up the premises as they stand, with no lemmas and no cases.
PLAIN = Effort(0, False)
EFFORTS = (Effort(1, False), Effort(3, False), Effort(2, True), Effort(5, False))


def by_contradiction(goal: Goal, effort: Effort, budget: Budget) -> Origins | None:
    """The premises under which every way for `goal.wanted` to fail is impossible."""
    form, test, origins = goal.wanted
    opposites = {
        "=": [Fact(form, ">"), Fact(-form, ">")],
        ">=": [Fact(-form, ">")],
        ">": [Fact(-form, ">=")],
        "!=": [Fact(form, "=")],
    }
    # From here on, `wanted` is assumed, and a contradiction is sought.
    cases = [replace(goal, wanted=opposite._replace(origins=origins)) for opposite in opposites[test]]
    found = _in_every(cases, effort, budget, DEEPEST)
    return None if found is None else found - CASE


def termwise(goal: Goal) -> Goal | None:
    """The goal for one symmetric summand, which implies it for the sums."""
    binders = [index for monomial in goal.wanted.form.terms for index in monomial.bound]
    if not binders or goal.wanted.test == "!=" or not all(is_positive_atom(index.size) for index in binders):
        return None
    return replace(goal, wanted=goal.wanted._replace(form=summand(goal.wanted.form)))


def _in_every(cases: Sequence[Goal], effort: Effort, budget: Budget, depth: int) -> Origins | None:
    origins = NOTHING
    for case in cases:
        if (found := _impossible(case, effort, budget, depth)) is None:
            return None
        origins |= found
    return origins


def _impossible(goal: Goal, effort: Effort, budget: Budget, depth: int) -> Origins | None:
    subscripts = subscripts_in(*atoms_of(goal.wanted.form, *(f.form for f in goal.facts if not f.general)))
    ground = [goal.wanted, *(each for fact in reversed(goal.facts) for each in fact.instances(subscripts))]
    budget.spend(sum(1 + len(monomial.factors) for fact in ground for monomial in fact.form.terms))
    general = [fact for fact in goal.facts if fact.general]
    if (found := _contradiction(ground, general, 0, budget)) is not None or effort is PLAIN:
        return found
    stated = [fact for fact in ground if fact is goal.wanted or fact.origins]
    more = [*squares(-goal.wanted.form), *(_products(ground, budget) if effort.products else ())]
    if (found := _contradiction([*ground, *more], general, effort.rounds, budget)) is not None:
        return found
    if depth and (cases := first_cases(goal, stated)):
        return _in_every(cases, effort, budget, depth - 1)
    return None


def _products(ground: Sequence[Fact], budget: Budget) -> Iterator[Fact]:
    """Products of two inequalities, which compare squares and multiply bounds together."""
    ordered = [f for f in dict.fromkeys(ground) if f.test in (">", ">=") and 1 < len(f.form.terms) < 12]
    for left, right in combinations_with_replacement(ordered[:MOST_FACTORS], 2):
        if all(len(monomial.bound) < 3 for monomial in (*left.form.terms, *right.form.terms)):
            budget.spend(3 * len(left.form.terms) * len(right.form.terms))
            strict = left.test == right.test == ">"
            yield Fact(left.form * right.form, ">" if strict else ">=", left.origins | right.origins)


def _contradiction(
    ground: Sequence[Fact], general: Sequence[Fact], rounds: int, budget: Budget
) -> Origins | None:
    signs = Signs([*ground, *general])
    usable = [_usable(fact) for fact in ground]
    # A fact with one term is a sign, and the signs of whole terms are added below.
    plural = [f for f in (*usable, *map(_usable, general)) if len(f.form.terms) > 1 or f.test == "="]
    sources = [Source(fact, signs, budget) for fact in plural] if rounds else []
    found = [fact for fact in usable if not any(map(is_vector, atoms_of(fact.form)))]
    seen: set[tuple[Monomial, bool]] = set()
    # The search starts from the claim's own terms, and follows what cancelling them leaves behind.
    latest = [usable[0], *(fact for fact in found if fact.origins >= CASE)]
    for number in range(rounds):
        frontier = dict.fromkeys(each for fact in latest for each in _to_cancel(fact) if each not in seen)
        seen.update(frontier)
        latest = [fact for fact in ground if fact.origins and fact in found] if number == 0 else []
        for monomial, positive in frontier:
            for source in sources if len(found) < MOST_MULTIPLES else ():
                made = list(source.multiples(monomial, dividing=number == 0, positive=positive))
                found += made
                latest += made
    terms = dict.fromkeys([Monomial((), ()), *(monomial for fact in found for monomial in fact.form.terms)])
    own = [index for index in indices_of(usable[0].form) if rounds]
    return cancelling([*found, *(fact for each in terms for fact in _sign_of(each, signs, own))], budget)


def _to_cancel(fact: Fact) -> Iterator[tuple[Monomial, bool]]:
    """Each term, with whether it takes a positive one to cancel it."""
    for monomial, coefficient in fact.form.terms.items():
        yield from (
            (monomial, each) for each in (True, False) if fact.test == "=" or each == (coefficient < 0)
        )


def _usable(fact: Fact) -> Fact:
    return Fact(fact.form * fact.form, ">", fact.origins) if fact.test == "!=" else fact


def _sign_of(monomial: Monomial, signs: Signs, indices: Sequence[Index]) -> Iterator[Fact]:
    """The term's sign and, for a sum of terms of one sign, that it outweighs the one at each of `indices`."""
    known = signs.of(monomial.factors)
    if known.direction:
        strict = known.nonzero and all(is_positive_atom(index.size) for index in monomial.bound)
        form = Normal([(monomial, Fraction(known.direction))])
        yield Fact(form, ">" if strict else ">=", known.origins)
        for index in (each for each in indices if [each.size] == [bound.size for bound in monomial.bound]):
            one = renamed(monomial.factors, {monomial.bound[0]: index}).scaled(known.direction)
            yield Fact(form - one, ">=", known.origins)
