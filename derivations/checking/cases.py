"""Splitting a goal into cases that cover everything. In each, `wanted` is to be contradicted."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sympy import Abs, Expr, Max, S

from symsvm.derivations.algebra.atoms import is_label
from symsvm.derivations.algebra.normal import normal_form
from symsvm.derivations.algebra.written import free_indices, negative, walk
from symsvm.derivations.checking.facts import Fact, Origins, Signs, atoms_of, cleared, denominators, replaced
from symsvm.derivations.checking.goals import Goal

#: The origin of a fact that a case assumes. It is no premise.
CASE: Origins = frozenset({-1})


def first_cases(goal: Goal, stated: Sequence[Fact]) -> list[Goal]:
    """The most promising split that the `stated` facts, which are no lemmas, give rise to."""
    finders = (_kink_cases, _denominator_cases, _label_cases, _unequal_cases, _listed_cases)
    return next(filter(None, (find(goal, stated) for find in finders)), [])


def _listed_cases(goal: Goal, stated: Sequence[Fact]) -> list[Goal]:
    rest = replace(goal, splits=goal.splits[1:])
    return [_assuming(rest, *case) for split in goal.splits[:1] for case in split]


def _unequal_cases(goal: Goal, stated: Sequence[Fact]) -> list[Goal]:
    for fact in stated:
        if fact.test == "!=" and len(fact.form.terms) > 1 and fact.form.expression() not in goal.settled:
            rest = replace(goal, settled=(*goal.settled, fact.form.expression()))
            return [
                _assuming(rest, Fact(fact.form.scaled(sign), ">", fact.origins | CASE)) for sign in (1, -1)
            ]
    return []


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
