"""Proving an inequality by showing that its opposite and the facts add up to 0 > 0, case by case."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement

from sympy import Abs, Expr, Max

from symsvm.derivations.algebra.atoms import is_positive_atom
from symsvm.derivations.algebra.nodes import Index, is_vector
from symsvm.derivations.algebra.normal import Monomial, Normal, normal_form
from symsvm.derivations.algebra.normal import _summand as summand
from symsvm.derivations.algebra.written import free_indices, negative, walk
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
from symsvm.derivations.checking.multiples import Span, multiples, origins_of

ROUNDS = 4
MOST_MULTIPLES = 500
MOST_FACTORS = 9
DEEPEST = 10
#: The origin of a fact that a case assumes. It is no premise.
CASE: Origins = frozenset({-1})

#: A term that stands for the weight on strict facts. No formula has a term like it.
_STRICTNESS = Monomial((Index("strict", Index("", 1)),), ())


def by_contradiction(goal: Goal, budget: Budget) -> Origins | None:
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
    found = _in_every(cases, budget, DEEPEST)
    return None if found is None else found - CASE


def termwise(goal: Goal) -> Goal | None:
    """The goal for one symmetric summand, which implies it for the sums."""
    binders = [index for monomial in goal.wanted.form.terms for index in monomial.bound]
    if not binders or goal.wanted.test == "!=" or not all(is_positive_atom(index.size) for index in binders):
        return None
    return replace(goal, wanted=goal.wanted._replace(form=summand(goal.wanted.form)))


def _in_every(cases: Sequence[Goal], budget: Budget, depth: int) -> Origins | None:
    origins = NOTHING
    for case in cases:
        if (found := _impossible(case, budget, depth)) is None:
            return None
        origins |= found
    return origins


def _impossible(goal: Goal, budget: Budget, depth: int) -> Origins | None:
    subscripts = subscripts_in(*atoms_of(goal.wanted.form, *(f.form for f in goal.facts if not f.general)))
    ground = [goal.wanted, *(each for fact in reversed(goal.facts) for each in fact.instances(subscripts))]
    budget.spend(len(ground))
    general = [fact for fact in goal.facts if fact.general]
    for rounds in (0, 1):
        if (found := _contradiction(ground, general, rounds, budget)) is not None:
            return found
    stated = [fact for fact in ground if fact is goal.wanted or fact.origins]
    if depth and (cases := _kink_cases(goal, stated) or _denominator_cases(goal, stated)):
        return _in_every(cases, budget, depth - 1)
    ground += squares(-goal.wanted.form)
    for extra in ([], list(_products(ground))):
        if (
            found := _contradiction([*ground, *extra], general, ROUNDS // (1 + bool(extra)), budget)
        ) is not None:
            return found
    if depth and goal.splits:
        rest = replace(goal, splits=goal.splits[1:])
        return _in_every([_assuming(rest, *case) for case in goal.splits[0]], budget, depth - 1)
    return None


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
        case = goal.map(lambda fact, value=chosen: fact._replace(form=replaced(fact.form, kink, value)))  # type: ignore[misc]
        yield replace(_assuming(case, *greatest), settled=(*goal.settled, kink))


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


def _products(ground: Sequence[Fact]) -> Iterator[Fact]:
    """Products of two inequalities, which compare squares and multiply bounds together."""
    ordered = [f for f in dict.fromkeys(ground) if f.test in (">", ">=") and 1 < len(f.form.terms) < 12]
    for left, right in combinations_with_replacement(ordered[:MOST_FACTORS], 2):
        if all(len(monomial.bound) < 3 for monomial in (*left.form.terms, *right.form.terms)):
            strict = left.test == right.test == ">"
            yield Fact(left.form * right.form, ">" if strict else ">=", left.origins | right.origins)


def _contradiction(
    ground: Sequence[Fact], general: Sequence[Fact], rounds: int, budget: Budget
) -> Origins | None:
    signs = Signs([*ground, *general])
    usable = [_usable(fact) for fact in ground]
    # A fact with one term is a sign, and the signs of whole terms are added below.
    sources = [
        f for f in dict.fromkeys((*usable, *map(_usable, general))) if len(f.form.terms) > 1 or f.test == "="
    ]
    found = dict.fromkeys(fact for fact in usable if not any(map(is_vector, atoms_of(fact.form))))
    seen: set[Monomial] = set()
    for number in range(rounds):
        # The claim's own terms come first: most proofs cancel them directly.
        frontier = list(dict.fromkeys(m for fact in found for m in fact.form.terms if m not in seen))
        for monomial in frontier if number else usable[0].form.terms:
            seen.add(monomial)
            for source in sources if len(found) < MOST_MULTIPLES else ():
                found.update(dict.fromkeys(multiples(source, monomial, signs, budget)))
    terms = dict.fromkeys([Monomial((), ()), *(monomial for fact in found for monomial in fact.form.terms)])
    return _cancelling([*found, *(fact for each in terms for fact in _sign_of(each, signs))], budget)


def _usable(fact: Fact) -> Fact:
    return Fact(fact.form * fact.form, ">", fact.origins) if fact.test == "!=" else fact


def _sign_of(monomial: Monomial, signs: Signs) -> Iterator[Fact]:
    known = signs.of(monomial.factors)
    if known.direction:
        strict = known.nonzero and all(is_positive_atom(index.size) for index in monomial.bound)
        yield Fact(Normal([(monomial, Fraction(known.direction))]), ">" if strict else ">=", known.origins)


def _cancelling(facts: Sequence[Fact], budget: Budget) -> Origins | None:
    """Find nonnegative weights, not all zero on the strict facts, under which the facts add up to nothing."""
    facts = _without_uncancellable([*facts, *(f._replace(form=-f.form) for f in facts if f.test == "=")])
    if not any(fact.test == ">" for fact in facts):
        return None
    strictness = Normal([(_STRICTNESS, Fraction(1))])
    columns = [fact.form + strictness if fact.test == ">" else fact.form for fact in facts]
    budget.spend(len(columns) + len(columns) ** 2 // 200)
    support = _support(columns)
    # Floating point only chooses the facts. The weights are found again, exactly.
    span = Span(budget)
    for position in support:
        span.add(columns[position])
    weights = span.weights(strictness)
    if weights is None or any(weight < 0 for weight in weights.values()):
        return None
    return origins_of(facts, [support[position] for position in weights])


def _without_uncancellable(facts: list[Fact]) -> list[Fact]:
    while True:
        present = {(monomial, c > 0) for fact in facts for monomial, c in fact.form.terms.items()}
        kept = [fact for fact in facts if all((m, c < 0) in present for m, c in fact.form.terms.items())]
        if len(kept) == len(facts):
            return kept
        facts = kept


def _support(columns: Sequence[Normal]) -> list[int]:
    import numpy as np
    from scipy.optimize import nnls

    terms = dict.fromkeys([_STRICTNESS, *(monomial for column in columns for monomial in column.terms)])
    rows = {monomial: row for row, monomial in enumerate(terms)}
    matrix = np.zeros((len(rows), len(columns)))
    for position, column in enumerate(columns):
        largest = max(map(abs, column.terms.values()), default=1)
        for monomial, coefficient in column.terms.items():
            matrix[rows[monomial], position] = coefficient / largest
    try:
        weights, residual = nnls(matrix, np.eye(1, len(rows))[0], maxiter=20 * len(columns))
    except RuntimeError:
        return []
    return [int(position) for position in np.flatnonzero(weights)] if residual < 1e-7 else []
