"""Proving an equation as a combination of other equations, with monomials for cofactors."""

from symsvm.derivations.algebra.normal import Monomial, Normal
from symsvm.derivations.checking.facts import Budget, Fact, Origins, Signs, cleared, denominators
from symsvm.derivations.checking.goals import Goal
from symsvm.derivations.checking.multiples import Source, Span, origins_of

ROUNDS = 4


def combination(goal: Goal, budget: Budget) -> Origins | None:
    """The premises from which `goal.wanted`, an equation, follows by adding multiples, if found."""
    wanted = goal.wanted
    target, signs = _without_denominators(wanted.form, budget), Signs(goal.facts)
    if target.is_zero:
        return wanted.origins
    # An equation that says a number is zero only shows that the premises conflict.
    equations = [
        Source(fact._replace(form=_without_denominators(fact.form, budget)), signs, budget)
        for fact in reversed(goal.facts)
        if fact.test == "=" and fact.form.constant is None
    ]
    span, found = Span(budget), list[Fact]()
    seen: set[Monomial] = set()
    frontier = list(target.terms)
    for number in range(ROUNDS):
        seen.update(frontier)
        for equation in equations:
            before = len(found)
            for monomial in frontier:
                for multiple in equation.multiples(monomial, dividing=number == 0):
                    found.append(multiple)
                    span.add(multiple.form)
            if len(found) > before and (weights := span.weights(target)) is not None:
                return wanted.origins | origins_of(found, list(weights))
        frontier = list(dict.fromkeys(each for fact in found for each in fact.form.terms if each not in seen))
    return None


def _without_denominators(form: Normal, budget: Budget) -> Normal:
    while dividing := denominators(form):
        budget.spend(8 * len(form.terms))
        form, _ = cleared(form, dividing[0])
    return form
