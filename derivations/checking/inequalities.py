"""Proving an inequality by showing that its opposite and the facts add up to 0 > 0, case by case."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations_with_replacement

from sympy import Abs, Expr, Max, S

from symsvm.derivations.algebra.atoms import is_label, is_positive_atom
from symsvm.derivations.algebra.nodes import is_vector
from symsvm.derivations.algebra.normal import Monomial, Normal, normal_form
from symsvm.derivations.algebra.normal import summand as summand
from symsvm.derivations.algebra.written import free_indices, negative, walk
from symsvm.derivations.checking.cancelling import cancelling
from symsvm.derivations.checking.facts import (
    NOTHING,
    Budget,
    Fact,
    Origins,
    Signs,
    atoms_of,
    cleared,
    denominators,
    replaced,
    subscripts_in,
)
from symsvm.derivations.checking.goals import Goal
from symsvm.derivations.checking.lemmas import squares
from symsvm.derivations.checking.multiples import Source

MOST_MULTIPLES = 300
MOST_FACTORS = 9
DEEPEST = 10
#: The origin of a fact that a case assumes. It is no premise.
CASE: Origins = frozenset({-1})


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
    budget.spend(sum(len(fact.form.terms) for fact in ground))
    general = [fact for fact in goal.facts if fact.general]
    if (found := _contradiction(ground, general, 0, budget)) is not None or effort is PLAIN:
        return found
    stated = [fact for fact in ground if fact is goal.wanted or fact.origins]
    more = [*squares(-goal.wanted.form), *(_products(ground, budget) if effort.products else ())]
    if (found := _contradiction([*ground, *more], general, effort.rounds, budget)) is not None:
        return found
    for find in (_kink_cases, _denominator_cases, _label_cases, _listed_cases) if depth else ():
        if cases := find(goal, stated):
            return _in_every(cases, effort, budget, depth - 1)
    return None


def _listed_cases(goal: Goal, stated: Sequence[Fact]) -> list[Goal]:
    rest = replace(goal, splits=goal.splits[1:])
    return [_assuming(rest, *case) for split in goal.splits[:1] for case in split]


def _label_cases(goal: Goal, stated: Sequence[Fact]) -> list[Goal]:
    """A label that stands outside the sums is 1 or -1."""
    for label in filter(is_label, atoms_of(goal.wanted.form.only(lambda monomial: not monomial.bound))):
        for fact in stated:
            goal = _holding(goal, fact) if label in atoms_of(fact.form) else goal
        return [_replacing(goal, label, value) for value in (S.One, S.NegativeOne)]
    return []


def _replacing(goal: Goal, old: Expr, new: Expr) -> Goal:
    case = goal.map(lambda fact: fact._replace(form=replaced(fact.form, old, new)))
    return replace(case, settled=(*goal.settled, old))


def _kink_cases(goal: Goal, stated: Sequence[Fact]) -> list[Goal]:
    """One case for each branch of an innermost max or abs that stands outside the sums."""
    for fact in stated:
        for monomial in fact.form.terms:
            inside = [part for base, _ in monomial.factors for part in walk(base)]
            for kink in reversed([part for part in inside if isinstance(part, Max | Abs)]):
                if kink not in goal.settled and set(free_indices(kink)) <= set(monomial.free):
                    return list(_branches(_holding(goal, fact), kink))
    return []


def _branches(goal: Goal, kink: Expr) -> Iterator[Goal]:
    options = kink.args if isinstance(kink, Max) else (kink.args[0], negative(kink.args[0]))
    for position, chosen in enumerate(options):
        greatest = [
            Fact(normal_form(chosen) - normal_form(other), ">" if rank < position else ">=", CASE)
            for rank, other in enumerate(options)
            if rank != position
        ]
        yield _assuming(_replacing(goal, kink, chosen), *greatest)


def _denominator_cases(goal: Goal, stated: Sequence[Fact]) -> list[Goal]:
    """A denominator is positive or negative, and either way it can be multiplied out."""
    signs = Signs(goal.facts)
    for fact in stated:
        plain = [
            base
            for monomial in fact.form.terms
            for base, exponent in monomial.factors
            if exponent < 0 and not monomial.bound and not signs.of_atom(base).direction
        ]
        for base in (*denominators(fact.form), *plain):
            if base not in goal.settled:
                return [
                    _divided_by(_holding(goal, fact), base, direction, fact.origins) for direction in (1, -1)
                ]
    return []


def _divided_by(goal: Goal, base: Expr, direction: int, origins: Origins) -> Goal:
    def multiplied(fact: Fact) -> Fact:
        form, times = cleared(fact.form, base)
        return fact._replace(form=form.scaled(direction**times))

    case = _assuming(goal.map(multiplied), Fact(normal_form(base).scaled(direction), ">", origins | CASE))
    return replace(case, settled=(*goal.settled, base))


def _assuming(goal: Goal, *facts: Fact) -> Goal:
    return replace(goal, facts=(*goal.facts, *facts))


def _holding(goal: Goal, instance: Fact) -> Goal:
    """The goal with an instance of a general fact spelled out, so that a case can change it."""
    return goal if instance is goal.wanted or instance in goal.facts else _assuming(goal, instance)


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
    return cancelling([*found, *(fact for each in terms for fact in _sign_of(each, signs))], budget)


def _to_cancel(fact: Fact) -> Iterator[tuple[Monomial, bool]]:
    """Each term, with whether it takes a positive one to cancel it."""
    for monomial, coefficient in fact.form.terms.items():
        yield from (
            (monomial, each) for each in (True, False) if fact.test == "=" or each == (coefficient < 0)
        )


def _usable(fact: Fact) -> Fact:
    return Fact(fact.form * fact.form, ">", fact.origins) if fact.test == "!=" else fact


def _sign_of(monomial: Monomial, signs: Signs) -> Iterator[Fact]:
    known = signs.of(monomial.factors)
    if known.direction:
        strict = known.nonzero and all(is_positive_atom(index.size) for index in monomial.bound)
        yield Fact(Normal([(monomial, Fraction(known.direction))]), ">" if strict else ">=", known.origins)
