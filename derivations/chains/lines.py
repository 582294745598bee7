"""The lines of a chain: how it starts, and how a checked line joins it."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from typing import Any, Self, Unpack

from sympy import Expr
from sympy.core.relational import Relational

from symsvm.derivations.algebra.nodes import is_vector
from symsvm.derivations.chains import deductions
from symsvm.derivations.chains.facts import (
    RISE,
    SIGN_OF_RISE,
    Claim,
    Facts,
    Term,
    Uses,
    joined,
    try_on_numbers,
)
from symsvm.derivations.chains.reasons import Reason, step_of
from symsvm.derivations.errors import InputError
from symsvm.derivations.language.writing import relation_text
from symsvm.derivations.statements import Check, Relation, Step


class Lines:
    """A run such as A = B <= C, or a list of relations, with what is known about their symbols."""

    def __init__(
        self,
        start: Term | Claim | Lines,
        given: str = "",
        assume: Iterable[Claim | Lines] | Claim | Lines = (),
        **reason: Unpack[Reason],
    ) -> None:
        facts = (start.facts if isinstance(start, Lines) else Facts()).declaring(given)
        self.line: Expr | Relation = _read_start(start, facts)
        facts = facts.meeting(*(self.line.sides if isinstance(self.line, Relation) else [self.line]))
        self.facts: Facts = facts.assuming(read_premises(assume, facts))
        self.steps: tuple[Step, ...] = ()
        self._first, self._rise = self.line, 0
        if isinstance(self.line, Relation) and not isinstance(start, Lines):
            self.steps = (step_of(self.line, "given", (), "given", reason),)

    @property
    def result(self) -> Relation:
        """What the chain shows. For a run, how its first side compares with its last."""
        if isinstance(self.line, Relation):
            return self.line
        return Relation.of(self._first, SIGN_OF_RISE[self._rise], self.line)

    @property
    def expression(self) -> Expr:
        """The right side of the result."""
        return self.result.rhs

    def __repr__(self) -> str:
        return f"<Chain: {relation_text(self.result)}>"

    def _then(
        self,
        result: Expr,
        rise: int,
        uses: Uses,
        default: str,
        reason: Reason,
        check: Check = "proved",
        **about: Any,
    ) -> Self:
        """The run, one side longer."""
        if result == self.line:
            return self
        link = Relation.of(self.line, SIGN_OF_RISE[rise], result)
        if rise * self._rise < 0:
            raise InputError(
                f"{relation_text(link)} points against the run so far, which would show nothing."
            )
        if uses or rise:
            try_on_numbers(link, uses)
        step = step_of(link, check, uses, default, reason, **about)
        continues = bool(self.steps) and self.line is not self._first
        longer = self._longer(result, replace(step, continues=continues))
        longer._rise = self._rise or rise
        return longer

    def _deduced(
        self, deduced: deductions.Deduced, default: str, reason: Reason, check: Check = "proved", **about: Any
    ) -> Self:
        """The chain, one relation longer."""
        relation, uses = deduced[0], joined([self.result], deduced[1])
        if relation == self.line:
            return self
        try_on_numbers(relation, uses)
        return self._longer(relation, step_of(relation, check, uses, default, reason, **about))

    def _longer(self, line: Expr | Relation, step: Step) -> Self:
        longer = copy(self)
        longer.line, longer.steps = line, (*self.steps, step)
        longer.facts = self.facts.meeting(*longer.result.sides)
        return longer


def read_premises(sources: Any, facts: Facts) -> list[Relation]:
    several = sources if isinstance(sources, Iterable) and not isinstance(sources, str) else [sources]
    return [each.result if isinstance(each, Lines) else facts.relation(each) for each in several]


def _read_start(start: Any, facts: Facts) -> Expr | Relation:
    if isinstance(start, Lines):
        return start.result
    if isinstance(start, Relation | Relational) or (isinstance(start, str) and set(start) & set("=<>≤≥")):
        return one_link(facts.relation(start))
    return facts.term(start)


def one_link(relation: Relation) -> Relation:
    if len(relation.signs) > 1 or relation.sign not in RISE:
        raise InputError(
            f"A move needs one equation or one inequality, and {relation_text(relation)} is neither."
        )
    if relation.sign != "=" and any(map(is_vector, relation.sides)):
        raise InputError(f"{relation_text(relation)} compares vectors, which have no order.")
    return relation
