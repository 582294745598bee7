"""Three honest verdicts on a relation under premises.

A premise holds for every value of its free indices, and one in `here` only at the claim's own. A claim is
read wherever both of its sides have a value.
"""

from collections.abc import Iterable, Sequence

from sympy import Symbol

from symsvm.derivations.algebra.nodes import is_vector
from symsvm.derivations.algebra.normal import normal_form
from symsvm.derivations.checking.components import Unsupported
from symsvm.derivations.checking.describing import described, differing_terms
from symsvm.derivations.checking.examples import TRUE
from symsvm.derivations.checking.facts import Budget
from symsvm.derivations.checking.partial_sums import with_whole_sums
from symsvm.derivations.checking.proofs import ALLOWANCE, GLANCE, TOTAL_ALLOWANCE, Way, proofs
from symsvm.derivations.checking.settings import Premise, Setting, binding, connected, hold_together, question
from symsvm.derivations.checking.verdicts import Verdict, undecided
from symsvm.derivations.errors import InputError
from symsvm.derivations.language.writing import relation_text
from symsvm.derivations.statements import Relation

#: A proof draws on at most this many premises: the latest of those that share symbols with the claim.
MOST_PREMISES = 64
FEWER_PREMISES = 24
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
    thorough: bool = True,
) -> Verdict:
    """Proved by algebra for every size, from premises that can hold together; or undecided.

    Unless `thorough`, premises are only substituted and added up, with no lemmas and no cases.
    """
    general, local, varied = tuple(premises), tuple(here), tuple(variables)
    sources: set[int] = set()
    labels = False
    for link in claim.links:
        try:
            setting = Setting.of(link, general, local, varied)
            way, used = _proof(setting, fewest=True, thorough=thorough)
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
            setting = Setting.of(link, general, local, varied)
            relevant = binding(setting.claim, setting.premises)
            near = connected(setting.claim, relevant, by_size=True)
            asked = question(setting.claim, near)
            example = asked.counterexample() if setting.is_understood(near) else None
            if example and not hold_together(tuple(each for each in relevant if each not in near)):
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
            _proof(Setting.of(link, premises, here, variables), fewest=False)
    except (_NoProof, Unsupported, RecursionError):
        return False
    return True


def satisfiable(premises: Iterable[Relation], here: Iterable[Relation] = ()) -> bool:
    """Whether a point was found at which every premise holds."""
    try:
        return hold_together(
            tuple(binding(TRUE, Setting.of(TRUE, tuple(premises), tuple(here), ()).premises))
        )
    except (Unsupported, RecursionError):
        return False


class _NoProof(Exception):
    """Says why no proof was found."""


def _reason(error: Exception) -> str:
    return "it is nested too deeply" if isinstance(error, RecursionError) else str(error)


def _proof(setting: Setting, fewest: bool, thorough: bool = True) -> tuple[Way, list[Premise]]:
    claim = setting.claim
    if claim.sign not in ("=", "!=") and any(map(is_vector, claim.sides)):
        raise _NoProof("vectors have no order")
    try:
        normal_form(with_whole_sums(claim.surplus))
    except InputError as error:
        raise _NoProof(error.cause.rstrip(".")) from None
    near = connected(
        claim,
        binding(claim, setting.premises),
        by_size=False,
        most=MOST_PREMISES if thorough else FEWER_PREMISES,
    )
    reason, waiting, total = "no proof was found", [near], Budget(TOTAL_ALLOWANCE if thorough else ALLOWANCE)
    for premises in waiting:
        for way, used in proofs(claim, premises, total, thorough):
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
