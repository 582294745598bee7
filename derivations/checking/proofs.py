"""The search for a proof of one two-sided claim, and for the fewest premises that it needs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import TypeVar

from symsvm.derivations.algebra.nodes import Dot, Label, Vector, is_vector, real
from symsvm.derivations.algebra.normal import normal_form
from symsvm.derivations.algebra.written import substitute, symbols_in
from symsvm.derivations.checking.equations import combination
from symsvm.derivations.checking.examples import LADDER
from symsvm.derivations.checking.facts import Budget, Fact, Origins, OutOfWork, domain_of, facts_of
from symsvm.derivations.checking.goals import Goal, cancelled, substituted, unsigned, without_square_roots
from symsvm.derivations.checking.inequalities import EFFORTS, PLAIN, Effort, by_contradiction, termwise
from symsvm.derivations.checking.lemmas import lemmas, monotone_splits
from symsvm.derivations.checking.partial_sums import added_up, with_whole_sums
from symsvm.derivations.checking.settings import Premise, question
from symsvm.derivations.errors import InputError
from symsvm.derivations.statements import Relation

#: The work that one way of proving may do, and that all of them may do for one claim.
ALLOWANCE = 12_000
TOTAL_ALLOWANCE = 80_000
#: With more premises than this, a glance for a counterexample costs less than a proof that fails.
FEW = 4
GLANCE = ((1, 1, 4), (2, 2, 4))

_PROBE = Vector("#probe")

Given = TypeVar("Given")
Made = TypeVar("Made")


@dataclass(frozen=True)
class Way:
    """A way of proving: what is done to the goal first, and how hard signs and cases are tried."""

    substitutes: bool
    termwise: bool = False
    effort: Effort | None = None

    def attempt(self, claim: Relation, premises: Sequence[Premise], total: Budget) -> list[Premise] | None:
        """The premises used, or None if this way finds no proof."""
        allowance = min(ALLOWANCE, total.left)
        budget = Budget(allowance)
        try:
            origins = self._origins(claim, premises, budget) if allowance > 0 else None
        except (OutOfWork, InputError):
            origins = None
        total.left -= allowance - budget.left
        return None if origins is None else [premises[position] for position in sorted(origins)]

    def _origins(self, claim: Relation, premises: Sequence[Premise], budget: Budget) -> Origins | None:
        goal = _goal(claim, premises, by_length=self.effort in EFFORTS)
        budget.spend(5 * len(goal.facts))
        if self.termwise and not self.substitutes and not any(each.bound for each in goal.wanted.form.terms):
            return None
        if self.effort in EFFORTS:
            written = [*claim.sides, *(side for premise in premises for side in premise.link.sides)]
            local = [
                *claim.sides,
                *(s for p in premises if not (p.general and p.link.indices) for s in p.link.sides),
            ]
            goal = Goal(
                goal.wanted, (*_optional(lemmas, written), *goal.facts), (*_optional(monotone_splits, local),)
            )
        if self.substitutes:
            goal = substituted(goal, budget)
        goal = unsigned(goal.map(without_square_roots))
        if self.termwise:
            if (summand := termwise(goal)) is None:
                return None
            added = _optional(monotone_splits, [summand.wanted.form.expression()])
            goal = replace(summand, splits=(*added, *goal.splits))
        return by_contradiction(goal, self.effort, budget) if self.effort else combination(goal, budget)

    def fewest(self, claim: Relation, used: Sequence[Premise]) -> list[Premise]:
        """`used` without the premises that this way can do without."""
        kept, total = list(used), Budget(TOTAL_ALLOWANCE // 2)
        for premise in used:
            if premise in kept:
                fewer = self._again(claim, [each for each in kept if each is not premise], total)
                kept = kept if fewer is None else fewer
        return kept

    def needs_labels(self, claim: Relation, used: Sequence[Premise]) -> bool:
        """Whether the proof fails once labels are any real numbers."""
        symbols = symbols_in(*claim.sides, *(side for premise in used for side in premise.link.sides))
        plain = {symbol: real(f"#{symbol.name}") for symbol in symbols if isinstance(symbol, Label)}

        def unlabelled(link: Relation) -> Relation:
            return link.map(lambda side: substitute(side, plain))

        premises = [replace(each, link=unlabelled(each.link)) for each in used]
        return bool(plain) and self._again(unlabelled(claim), premises, Budget(ALLOWANCE)) is None

    def _again(self, claim: Relation, premises: Sequence[Premise], total: Budget) -> list[Premise] | None:
        slow = self.effort in EFFORTS or len(premises) > FEW
        if slow and question(claim, premises).counterexample(GLANCE):
            return None
        return self.attempt(claim, premises, total)


def proofs(
    claim: Relation, premises: Sequence[Premise], total: Budget, thorough: bool
) -> Iterator[tuple[Way, list[Premise]]]:
    """Proofs, quickest first. A counterexample along the way ends the search for what cannot exist."""
    solvable = any(premise.link.sign == "=" for premise in premises)
    if claim.sign == "=" and Way(False).attempt(claim, [], total) is not None:
        yield Way(False), []
    many = len(premises) > FEW
    if many and question(claim, premises).counterexample(GLANCE):
        return
    # Where premises conflict, the order of solving them decides which survive.
    for way, order in ((Way(True), premises), (Way(False), premises), (Way(True), premises[::-1])):
        if claim.sign == "=" and solvable and (used := way.attempt(claim, order, total)) is not None:
            yield way, used
    for way in (Way(False, effort=PLAIN), Way(True, effort=PLAIN))[: 1 + solvable]:
        if (used := way.attempt(claim, premises, total)) is not None:
            yield way, used
    if not thorough or (not many and question(claim, premises).counterexample(GLANCE)):
        return
    for effort in EFFORTS:
        if effort is EFFORTS[claim.sign != "="] and question(claim, premises).counterexample(LADDER[:3]):
            return
        for substitutes, by_terms in product((True, False) if solvable else (False,), (True, False)):
            way = Way(substitutes, by_terms, effort)
            if (used := way.attempt(claim, premises, total)) is not None:
                yield way, used


def _goal(claim: Relation, premises: Sequence[Premise], by_length: bool) -> Goal:
    claim = claim.map(with_whole_sums)
    wanted, domain = facts_of(claim, frozenset(), general=False)[0], domain_of(claim.surplus)
    if claim.sign != "!=" and is_vector(claim.surplus):
        # A vector is zero when its inner product with itself is, or with an arbitrary one.
        wanted = wanted._replace(form=normal_form(Dot(claim.surplus, claim.surplus if by_length else _PROBE)))
    facts = [
        fact
        for position, premise in enumerate(premises)
        for fact in _optional(partial(_facts, origins=frozenset({position})), premise)
    ]
    return cancelled(Goal(wanted, (*domain, *facts)))


def _facts(premise: Premise, origins: Origins) -> list[Fact]:
    link = premise.link.map(with_whole_sums)
    links = filter(None, (link, added_up(link) if premise.general else None))
    return [fact for each in links for fact in facts_of(each, origins, premise.general)]


def _optional(make: Callable[[Given], list[Made]], given: Given) -> list[Made]:
    """What is too large for the algebra is left out of a proof."""
    try:
        return make(given)
    except InputError:
        return []
