"""Three honest verdicts on a relation under premises.

A premise holds for every value of its free indices, and one in `here` only at the claim's own. A claim is read
wherever both of its sides have a value.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from sympy import Symbol

from symsvm.derivations.algebra.nodes import is_vector, symbol_of
from symsvm.derivations.algebra.normal import normal_form
from symsvm.derivations.algebra.written import symbols_in
from symsvm.derivations.checking.components import Unsupported
from symsvm.derivations.checking.definitions import Definitions, application, applications, defines_name
from symsvm.derivations.checking.describing import described, differing_terms
from symsvm.derivations.checking.examples import TRUE, sizes_in
from symsvm.derivations.checking.facts import Budget
from symsvm.derivations.checking.points import is_free
from symsvm.derivations.checking.proofs import GLANCE, TOTAL_ALLOWANCE, Premise, Way, proofs, question
from symsvm.derivations.checking.verdicts import Verdict, undecided
from symsvm.derivations.errors import InputError
from symsvm.derivations.language.writing import relation_text
from symsvm.derivations.statements import Relation

#: A proof draws on at most this many premises: the latest of those that share symbols with the claim.
MOST_PREMISES = 24
MOST_RETRIES = 8


def judge(
    claim: Relation,
    premises: Iterable[Relation] = (),
    *,
    here: Iterable[Relation] = (),
    variables: Iterable[Symbol] = (),
) -> Verdict:
    """Prove the claim, or else refute it."""
    premises, here, variables = tuple(premises), tuple(here), tuple(variables)
    proof = prove(claim, premises, here=here, variables=variables)
    if proof.proved:
        return proof
    refutation = refute(claim, premises, here=here, variables=variables)
    return refutation if refutation.refuted else undecided(*proof.findings, *refutation.findings)


def prove(
    claim: Relation,
    premises: Iterable[Relation] = (),
    *,
    here: Iterable[Relation] = (),
    variables: Iterable[Symbol] = (),
) -> Verdict:
    """Proved by algebra for every size, from premises that can hold together; or undecided."""
    general, local, varied = tuple(premises), tuple(here), tuple(variables)
    sources: set[int] = set()
    labels = False
    for link in claim.links:
        try:
            setting = _Setting.of(link, general, local, varied)
            way, used = _proof(setting, fewest=True)
        except (_NoProof, Unsupported, RecursionError) as reason:
            return undecided(_reason(reason))
        sources.update(setting.sources, *(premise.sources for premise in used))
        labels = labels or way.needs_labels(setting.claim, used)
    given = (*general, *local)
    return Verdict("proved", tuple(dict.fromkeys(given[source] for source in sorted(sources))), labels)


def refute(
    claim: Relation,
    premises: Iterable[Relation] = (),
    *,
    here: Iterable[Relation] = (),
    variables: Iterable[Symbol] = (),
) -> Verdict:
    """Refuted at a point that satisfies every premise; or undecided."""
    general, local, varied = tuple(premises), tuple(here), tuple(variables)
    reason = "no counterexample was found"
    for link in claim.links:
        try:
            setting = _Setting.of(link, general, local, varied)
            binding = _binding(setting.claim, setting.premises)
            near = _connected(setting.claim, binding, by_size=True)
            asked = question(setting.claim, near)
            example = asked.counterexample() if setting.is_understood(near) else None
            if example and not _hold_together(tuple(each for each in binding if each not in near)):
                reason = "no values were found that satisfy all the premises"
            elif example:
                where = [f"in {relation_text(link)}"] if len(claim.links) > 1 else []
                findings = (
                    *where,
                    *differing_terms(setting.claim, [e for e in setting.premises if e.general]),
                )
                return Verdict("refuted", counterexample=described(asked, example), findings=findings)
        except (Unsupported, RecursionError) as error:
            reason = _reason(error)
    return undecided(reason)


def follows(
    claim: Relation,
    premises: Sequence[Relation],
    here: Sequence[Relation] = (),
    variables: Sequence[Symbol] = (),
) -> bool:
    """Whether `prove` would prove the claim, without the work of finding out what the proof needs."""
    try:
        for link in claim.links:
            _proof(_Setting.of(link, premises, here, variables), fewest=False)
    except (_NoProof, Unsupported, RecursionError):
        return False
    return True


def satisfiable(premises: Iterable[Relation], here: Iterable[Relation] = ()) -> bool:
    """Whether a point was found at which every premise holds."""
    try:
        return _hold_together(
            tuple(_binding(TRUE, _Setting.of(TRUE, tuple(premises), tuple(here), ()).premises))
        )
    except (Unsupported, RecursionError):
        return False


class _NoProof(Exception):
    """Says why no proof was found."""


def _reason(error: Exception) -> str:
    return "it is nested too deeply" if isinstance(error, RecursionError) else str(error)


@dataclass(frozen=True)
class _Setting:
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
    ) -> "_Setting":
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
        """False if a premise about f(x) may be meant for every x, and the claim asks about another argument."""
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
        return not self.opaque and not any(head[0] in heads for head, _ in asked - stated)


def _proof(setting: _Setting, fewest: bool) -> tuple[Way, list[Premise]]:
    claim = setting.claim
    if claim.sign not in ("=", "!=") and any(map(is_vector, claim.sides)):
        raise _NoProof("vectors have no order")
    try:
        normal_form(claim.surplus)
    except InputError as error:
        raise _NoProof(error.cause.rstrip(".")) from None
    near = _connected(claim, _binding(claim, setting.premises), by_size=False, most=MOST_PREMISES)
    reason, waiting, total = "no proof was found", [near], Budget(TOTAL_ALLOWANCE)
    for premises in waiting:
        for way, used in proofs(claim, premises, total):
            used = way.fewest(claim, used) if fewest else used
            asked = question(claim, used)
            witness = asked.witness()
            if witness is None:
                reason = "no values were found at which the premises hold and both sides have a value"
                fewer = ([each for each in premises if each is not dropped] for dropped in used)
                waiting += [each for each in fewer if each not in waiting][: MOST_RETRIES - len(waiting)]
                break
            if not witness.point.truth(claim, witness.at) or asked.counterexample(GLANCE):
                raise _NoProof("the algebra and the component checker disagree")
            return way, used
    raise _NoProof(reason)


def _hold_together(premises: tuple[Premise, ...]) -> bool:
    while premises:
        group = _connected(premises[0].link, premises, by_size=True) or premises[:1]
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


def _binding(claim: Relation, premises: Sequence[Premise]) -> list[Premise]:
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


def _connected(
    claim: Relation, premises: Sequence[Premise], by_size: bool, most: int | None = None
) -> list[Premise]:
    """The premises that share names with the claim, directly or through each other: nearest and latest first."""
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
