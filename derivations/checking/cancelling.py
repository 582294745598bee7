"""Weights under which some facts add up to 0 > 0, found by the simplex method in exact arithmetic."""

from collections.abc import Sequence
from typing import Any

from flint import fmpq

from symsvm.derivations.algebra.normal import Monomial
from symsvm.derivations.checking.facts import NOTHING, Budget, Fact, Origins

#: A linear form in the weights, by the position of each weight's fact.
Row = dict[int, Any]


def cancelling(facts: Sequence[Fact], budget: Budget) -> Origins | None:
    """What a contradiction rests on: inequalities get weights of at least 0, and a strict one gets more."""
    facts = _without_uncancellable(list(facts))
    strictness: Row = {position: fmpq(1) for position, fact in enumerate(facts) if fact.test == ">"}
    if not strictness:
        return None
    free = {position for position, fact in enumerate(facts) if fact.test == "="}
    balances: dict[Monomial, Row] = {}
    for position, fact in enumerate(facts):
        for monomial, coefficient in fact.form.terms.items():
            balances.setdefault(monomial, {})[position] = fmpq(*coefficient.as_integer_ratio())
    waiting = sorted(balances.values(), key=len, reverse=True)
    solved: dict[int, Row] = {}
    while waiting:
        if balance := waiting.pop():
            # Later facts are the plainest, so solving for them keeps the rows short.
            position = max(free.intersection(balance) or balance)
            solved[position] = _pivot(balance, position, [strictness, *waiting, *solved.values()], budget)
    # Bland's rule, the least position each time, cannot cycle.
    while rising := [position for position, gain in strictness.items() if gain > 0]:
        entering = min(rising)
        blocking = [
            position for position, row in solved.items() if row.get(entering, 0) < 0 and position not in free
        ]
        if not blocking:
            used = [entering, *(position for position, row in solved.items() if entering in row)]
            return NOTHING.union(*(facts[position].origins for position in used))
        balance = solved.pop(min(blocking)) | {min(blocking): fmpq(-1)}
        solved[entering] = _pivot(balance, entering, [strictness, *solved.values()], budget)
    return None


def _pivot(balance: Row, position: int, others: Sequence[Row], budget: Budget) -> Row:
    """Solve `balance` = 0 for one weight, and put that into the other rows."""
    scale = -balance.pop(position)
    value = {other: coefficient / scale for other, coefficient in balance.items()}
    changing = [row for row in others if position in row]
    budget.spend(1 + (len(changing) * len(value) + len(others) // 10) // 60)
    for row in changing:
        factor = row.pop(position)
        for other, coefficient in value.items():
            row[other] = row.get(other, 0) + factor * coefficient
            if not row[other]:
                del row[other]
    return value


def _without_uncancellable(facts: list[Fact]) -> list[Fact]:
    while True:
        signs: dict[Monomial, list[int]] = {}
        for fact in facts:
            for monomial, coefficient in fact.form.terms.items():
                signs.setdefault(monomial, []).append(0 if fact.test == "=" else 1 if coefficient > 0 else -1)
        stuck = {
            monomial for monomial, seen in signs.items() if len(seen) == 1 or abs(sum(seen)) == len(seen)
        }
        if not stuck:
            return facts
        facts = [fact for fact in facts if stuck.isdisjoint(fact.form.terms)]
