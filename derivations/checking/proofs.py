"""The search for a proof of one two-sided claim, and for the fewest premises that it needs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from typing import TypeVar

from symsvm.derivations.algebra.nodes import Dot, Label, Vector, is_vector, real
from symsvm.derivations.algebra.normal import normal_form
from symsvm.derivations.algebra.written import substitute, symbols_in
from symsvm.derivations.checking.equations import combination
from symsvm.derivations.checking.facts import Budget, Origins, OutOfWork, facts_of
from symsvm.derivations.checking.goals import Goal, substituted
from symsvm.derivations.checking.inequalities import by_contradiction, termwise
from symsvm.derivations.checking.lemmas import lemmas, monotone_splits
from symsvm.derivations.errors import InputError
from symsvm.derivations.statements import Relation

#: The work that one way of proving may do: about a second.
ALLOWANCE = 40_000

_PROBE = Vector("#probe")

Given = TypeVar("Given")
Made = TypeVar("Made")


@dataclass(frozen=True)
class Premise:
    """A two-sided premise. One that is not `general` holds only at the claim's own indices."""

    link: Relation
    general: bool
    #: The caller's premises that it comes from, by position.
    sources: frozenset[int]


@dataclass(frozen=True)
class Way:
    """A way of proving: what is done to the goal first, and how it is then closed."""

    substitutes: bool
    termwise: bool
    ordered: bool

    def attempt(self, claim: Relation, premises: Sequence[Premise]) -> list[Premise] | None:
        """The premises used, or None if this way finds no proof."""
        try:
            origins = self._origins(_goal(claim, premises), claim, premises, Budget(ALLOWANCE))
        except (OutOfWork, InputError):
            return None
        return None if origins is None else [premises[position] for position in sorted(origins)]

    def _origins(
        self, goal: Goal, claim: Relation, premises: Sequence[Premise], budget: Budget
    ) -> Origins | None:
        if self.ordered:
            written = [*claim.sides, *(side for premise in premises for side in premise.link.sides)]
            local = [
                *claim.sides,
                *(s for p in premises if not p.general or not p.link.indices for s in p.link.sides),
            ]
            goal = Goal(
                goal.wanted, (*_optional(lemmas, written), *goal.facts), (*_optional(monotone_splits, local),)
            )
        if self.substitutes:
            goal = substituted(goal, budget)
        if self.termwise:
            if (summand := termwise(goal)) is None:
                return None
            added = _optional(monotone_splits, [summand.wanted.form.expression()]) if self.ordered else []
            goal = replace(summand, splits=(*added, *goal.splits))
        return (by_contradiction if self.ordered else combination)(goal, budget)

    def fewest(self, claim: Relation, used: Sequence[Premise]) -> list[Premise]:
        """`used` without the premises that this way can do without."""
        kept = list(used)
        for premise in used if len(used) > 1 or self.ordered else ():
            if premise in kept:
                fewer = self.attempt(claim, [each for each in kept if each is not premise])
                kept = kept if fewer is None else fewer
        return kept

    def needs_labels(self, claim: Relation, used: Sequence[Premise]) -> bool:
        """Whether the proof fails once labels are any real numbers."""
        symbols = symbols_in(*claim.sides, *(side for premise in used for side in premise.link.sides))
        plain = {symbol: real(f"#{symbol.name}") for symbol in symbols if isinstance(symbol, Label)}

        def unlabelled(link: Relation) -> Relation:
            return link.map(lambda side: substitute(side, plain))

        return bool(plain) and (
            self.attempt(unlabelled(claim), [replace(each, link=unlabelled(each.link)) for each in used])
            is None
        )


def algebraic_ways(claim: Relation, premises: Sequence[Premise]) -> Iterator[Way]:
    """The quick ways, which know only equations."""
    if claim.sign == "=":
        yield Way(substitutes=False, termwise=False, ordered=False)
        if any(premise.link.sign == "=" for premise in premises):
            yield Way(substitutes=True, termwise=False, ordered=False)


def ordered_ways(claim: Relation, premises: Sequence[Premise]) -> Iterator[Way]:
    """The ways that reason about signs and cases."""
    solvable = any(premise.link.sign == "=" for premise in premises)
    for substitutes in (True, False) if solvable else (False,):
        for by_terms in (True, False):
            yield Way(substitutes, by_terms, ordered=True)


def _goal(claim: Relation, premises: Sequence[Premise]) -> Goal:
    wanted, *domain = facts_of(claim, frozenset(), general=False)
    if claim.sign != "!=" and is_vector(claim.surplus):
        # A vector is zero when its inner product with an arbitrary one is.
        wanted = wanted._replace(form=normal_form(Dot(claim.surplus, _PROBE)))
    facts = [
        fact
        for position, premise in enumerate(premises)
        for fact in _optional(lambda each: facts_of(each.link, frozenset({position}), each.general), premise)  # noqa: B023
    ]
    return Goal(wanted, (*domain, *facts))


def _optional(make: Callable[[Given], list[Made]], given: Given) -> list[Made]:
    """What is too large for the algebra is left out of a proof."""
    try:
        return make(given)
    except InputError:
        return []
