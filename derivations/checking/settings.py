"""A claim among its premises: which of them bear on it, and whether they can hold together."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from sympy import Symbol

from symsvm.derivations.algebra.nodes import symbol_of
from symsvm.derivations.algebra.written import symbols_in
from symsvm.derivations.checking.definitions import (
    Definitions,
    application,
    applications,
    defines_name,
    has_unknown_set,
)
from symsvm.derivations.checking.examples import TRUE, Question, sizes_in
from symsvm.derivations.checking.points import is_free
from symsvm.derivations.statements import Relation


@dataclass(frozen=True)
class Premise:
    """A two-sided premise. One that is not `general` holds only at the claim's own indices."""

    link: Relation
    general: bool
    #: The caller's premises that it comes from, by position.
    sources: frozenset[int]


def question(claim: Relation, premises: Sequence[Premise]) -> Question:
    general = tuple(premise.link for premise in premises if premise.general)
    return Question(claim, general, tuple(premise.link for premise in premises if not premise.general))


@dataclass(frozen=True)
class Setting:
    """A two-sided claim and its premises, with defined functions and gradients unfolded."""

    claim: Relation
    sources: frozenset[int]
    premises: tuple[Premise, ...]
    #: Whether something stands for more than an example could know about it.
    opaque: bool

    @classmethod
    def of(
        cls,
        claim: Relation,
        general: Sequence[Relation],
        here: Sequence[Relation],
        variables: Sequence[Symbol],
    ) -> "Setting":
        owned = [(source, link) for source, premise in enumerate((*general, *here)) for link in premise.links]
        owners = [source for source, _ in owned]
        definitions = Definitions([link for source, link in owned if source < len(general)], claim, variables)
        claim, used = definitions.unfolded(claim)
        premises = []
        for position, (source, link) in enumerate(owned):
            if position not in definitions.functions.values():
                link, inside = definitions.unfolded(link)
                premises.append(
                    Premise(link, source < len(general), frozenset({source, *(owners[k] for k in inside)}))
                )
        kernels = definitions.kernel_values([claim, *(premise.link for premise in premises)])
        premises += [Premise(link, True, frozenset(owners[k] for k in inside)) for link, inside in kernels]
        return cls(
            claim, frozenset(owners[k] for k in used), tuple(premises), definitions.opaque or bool(kernels)
        )

    def is_understood(self, premises: Sequence[Premise]) -> bool:
        """False if a premise about f(x) may be meant for every x, and the claim is about another point."""
        asked = {
            (head, tuple(map(symbol_of, arguments))) for head, arguments in applications(*self.claim.sides)
        }
        stated = {
            (head, tuple(map(symbol_of, arguments)))
            for premise in premises
            for head, arguments in applications(*premise.link.sides)
            if application(premise.link.lhs) or all(isinstance(each, Symbol) for each in arguments)
        }
        heads = {head[0] for head, _ in stated}
        sides = (side for link in (self.claim, *(each.link for each in premises)) for side in link.sides)
        is_opaque = self.opaque or has_unknown_set(*sides)
        return not is_opaque and not any(head[0] in heads for head, _ in asked - stated)


def hold_together(premises: tuple[Premise, ...]) -> bool:
    while premises:
        group = connected(premises[0].link, premises, by_size=True) or premises[:1]
        if not _witnessed(tuple(group)):
            return False
        premises = tuple(each for each in premises if each not in group)
    return True


@lru_cache(maxsize=1024)
def _witnessed(premises: tuple[Premise, ...]) -> bool:
    return question(TRUE, premises).witness() is not None


@lru_cache(maxsize=1 << 12)
def _names(link: Relation, by_size: bool) -> frozenset[object]:
    functions = (head[0] for head, _ in applications(*link.sides))
    return frozenset((*symbols_in(*link.sides), *functions, *(sizes_in(link.sides) if by_size else ())))


def binding(claim: Relation, premises: Sequence[Premise]) -> list[Premise]:
    """The premises without the definitions of names that nothing else mentions, which constrain nothing."""
    mentions: dict[object, int] = {}
    for link in (claim, *(premise.link for premise in premises)):
        for name in _names(link, True):
            mentions[name] = mentions.get(name, 0) + 1
    kept = []
    for premise in reversed(premises):
        name = symbol_of(premise.link.lhs)
        if mentions.get(name) == 1 and defines_name(premise.link) and is_free(name):
            for each in _names(premise.link, True):
                mentions[each] -= 1
        else:
            kept.append(premise)
    return kept[::-1]


def connected(
    claim: Relation, premises: Sequence[Premise], by_size: bool, most: int | None = None
) -> list[Premise]:
    """The premises that share names with the claim, directly or not: nearest and latest first."""
    names, chosen = set(_names(claim, True)), dict[int, None]()
    while most is None or len(chosen) < most:
        near = [
            k
            for k, each in enumerate(premises)
            if k not in chosen and not names.isdisjoint(_names(each.link, by_size))
        ]
        if not near:
            break
        defining = [
            k for k in near if defines_name(premises[k].link) and symbol_of(premises[k].link.lhs) in names
        ]
        for position in (defining or near)[::-1][: None if most is None else most - len(chosen)]:
            chosen[position] = None
            names |= _names(premises[position].link, by_size)
    return [premises[position] for position in sorted(chosen)]
