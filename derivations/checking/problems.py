"""Comparing a claimed problem with the derived dual or an earlier problem, in any equivalent spelling."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product

from sympy import Expr, S, Symbol

from symsvm.derivations.algebra.normal import mentions, normal_form
from symsvm.derivations.algebra.tidy import Style
from symsvm.derivations.algebra.written import flipped, negative, plus, substitute, symbols_in, times
from symsvm.derivations.checking.claims import follows, refute
from symsvm.derivations.checking.describing import term_differences
from symsvm.derivations.checking.facts import generalised
from symsvm.derivations.checking.primals import Minimum, compare_primal
from symsvm.derivations.checking.scales import likely_scales
from symsvm.derivations.checking.steps import linear, linearised
from symsvm.derivations.checking.verdicts import Verdict, undecided
from symsvm.derivations.derivation import Derivation
from symsvm.derivations.errors import InputError
from symsvm.derivations.language.writing import formula_text, relation_text
from symsvm.derivations.statements import Problem, Relation

__all__ = ["compare_dual", "compare_primal", "compare_problems"]

MOST_CONSTRAINTS = 100
_STRENGTH = {"=": "equal", "<=": "weak", ">=": "weak", "<": "strict", ">": "strict", "!=": "unequal"}


def compare_dual(claimed: Problem, derivation: Derivation, premises: Iterable[Relation] = ()) -> Verdict:
    """Whether `claimed` has the dual's feasible set and, up to a positive factor, its objective there.

    `premises` are the author's own definitions. A refutation names each term and constraint at fault.
    """
    claimed = linearised(claimed)
    links = tuple(dict.fromkeys(link for each in claimed.constraints for link in each.relation.links))
    if len(links) > MOST_CONSTRAINTS:
        return undecided(f"it has more than {MOST_CONSTRAINTS} constraints, which is the limit")
    known = (*derivation.conditions, *(premise.map(linear) for premise in premises))
    try:
        claim = _without_idle_multipliers(_Side(claimed.objective, links), derivation)
        dual = _dual_in_the_names_of(claim, derivation)
        opposed = claimed.sense != derivation.dual.sense
        comparison = _Comparison(claim, dual, opposed, known, _variables(derivation))
        verdict = comparison.verdict()
        if not verdict.proved and any(
            replace(comparison, dual=each).verdict().proved for each in _mirrored(dual, derivation)
        ):
            return Verdict(
                "proved", findings=("with the other sign convention for an equality's multiplier",)
            )
    except InputError as error:
        return undecided(error.cause.rstrip("."))
    return verdict


def compare_problems(claimed: Problem, earlier: Problem, premises: Sequence[Relation] = ()) -> Verdict:
    """Whether two problems have the same solutions, once the premises that define a name are put in."""
    known = tuple(premise.map(linear) for premise in premises)
    try:
        ours, theirs = Minimum.of(linearised(claimed)), Minimum.of(linearised(earlier))
        unknowns = frozenset(each.symbol for each in (*claimed.unknowns, *earlier.unknowns))
        theirs = theirs.in_the_names_of(ours, known, {each.symbol for each in earlier.unknowns})
        givens = {*ours.symbols, *theirs.symbols} - unknowns
        if {*ours.symbols} & unknowns != {*theirs.symbols} & unknowns:
            ours, theirs = ours.without_slacks(givens), theirs.without_slacks(givens)
        if ours.is_like(theirs, known, givens):
            return Verdict("proved", uses=tuple(premises))
        has_same_form = len(normal_form(ours.objective).terms) == len(normal_form(theirs.objective).terms)
        if not has_same_form or {*ours.symbols} & unknowns != {*theirs.symbols} & unknowns:
            return undecided("it was not shown to have the same solutions")
        claim, other = (_Side(each.objective, each.constraints) for each in (ours, theirs))
        comparison = _Comparison(claim, other, False, known, unknowns, "other problem")
        return comparison.verdict(ranked_alike=ours.ranks_like(theirs, (*known, *theirs.constraints), givens))
    except InputError as error:
        return undecided(error.cause.rstrip("."))


@dataclass(frozen=True)
class _Side:
    objective: Expr
    constraints: tuple[Relation, ...]

    @property
    def symbols(self) -> tuple[Symbol, ...]:
        return symbols_in(self.objective, *(side for link in self.constraints for side in link.sides))


def _variables(derivation: Derivation) -> frozenset[Symbol]:
    removed = (each.subject for each in derivation.removed)
    return frozenset(
        each.symbol for each in (*derivation.dual.unknowns, *removed, *derivation.primal.unknowns)
    )


def _without_idle_multipliers(claim: _Side, derivation: Derivation) -> _Side:
    """A removed multiplier of which only the sign is stated changes nothing."""
    for removed in derivation.removed:
        own = tuple(link for link in claim.constraints if removed.subject.symbol in symbols_in(*link.sides))
        sign = [Relation.of(removed.subject.entry, ">=", S.Zero)]
        rest = _Side(claim.objective, tuple(link for link in claim.constraints if link not in own))
        if removed.subject.symbol not in rest.symbols and all(follows(link, sign) for link in own):
            claim = rest
    return claim


def _dual_in_the_names_of(claim: _Side, derivation: Derivation) -> _Side:
    """The derived dual, with the multipliers and unknowns that the claim has kept put back in."""
    objective = derivation.dual.objective
    links = [link for each in derivation.dual.constraints for link in each.relation.links]
    kept = [each for each in derivation.removed if each.subject.symbol in claim.symbols]
    unabsorbed = [each for each in kept if each.value == 0]
    for each in kept:
        links += [] if each in unabsorbed else [Relation.of(each.subject.entry, "=", each.value)]
        links.append(Relation.of(each.subject.entry, ">=", S.Zero))
    if unabsorbed:
        last = [step.statement for step in derivation.steps if step.stage == "substitution"][-1]
        assert isinstance(last, Relation)
        function = substitute(
            last.rhs, {e.subject.entry: e.value for e in derivation.removed if e not in unabsorbed}
        )
        objective = function if derivation.dual.sense == "maximize" else flipped(function)
    stationary = (each for each in derivation.eliminated if each.unknown.symbol in claim.symbols)
    return _Side(
        objective, (*links, *(Relation.of(each.unknown.entry, "=", each.value) for each in stationary))
    )


def _mirrored(dual: _Side, derivation: Derivation) -> Iterator[_Side]:
    """An equality may enter the Lagrangian with either sign, which negates its multiplier."""
    free = [each.entry for each in derivation.dual.unknowns if not derivation.is_signed(each)][:3]
    for chosen in (each for count in range(len(free)) for each in combinations(free, count + 1)):
        negated = {entry: negative(entry) for entry in chosen}
        links = tuple(
            Relation(tuple(substitute(s, negated) for s in c.sides), c.signs) for c in dual.constraints
        )
        yield _Side(substitute(dual.objective, negated), links)


@dataclass(frozen=True)
class _Comparison:
    claim: _Side
    dual: _Side
    #: Whether one is a minimum and the other a maximum.
    opposed: bool
    known: tuple[Relation, ...]
    variables: frozenset[Symbol]
    #: What messages call the problem that the claim is compared with.
    name: str = "dual"

    def verdict(self, ranked_alike: bool = False) -> Verdict:
        faults = [*(() if ranked_alike else self._objective_faults()), *self._constraint_faults()]
        refuted = [fault for fault in faults if fault.refuted]
        findings = tuple(finding for fault in refuted or faults for finding in fault.findings)
        if refuted:
            return Verdict("refuted", counterexample=refuted[0].counterexample, findings=findings)
        return undecided(*findings) if faults else Verdict("proved")

    def _constraint_faults(self) -> Iterator[Verdict]:
        stated, derived = self.claim.constraints, self.dual.constraints
        extra = {link: found for link in stated if (found := self._unless_implied(link, derived))}
        missing = {link: found for link in derived if (found := self._unless_implied(link, stated))}
        for ours, theirs in self._counterparts() if extra or missing else ():
            if verdicts := [each for each in (missing.pop(theirs, None), extra.pop(ours, None)) if each]:
                found = max(verdicts, key=lambda verdict: verdict.refuted)
                fault = "is wrong, and should be" if found.refuted else "was not shown to do the work of"
                yield replace(found, findings=(f"the constraint {_quoted(ours)} {fault} {_quoted(theirs)}",))
        for link, found in missing.items():
            fault = "is missing" if found.refuted else "was not shown to follow from those claimed"
            yield replace(found, findings=(f"the constraint {_quoted(link)} {fault}",))
        for link, found in extra.items():
            fault = "is extra" if found.refuted else f"was not shown to hold in the {self.name}"
            yield replace(found, findings=(f"the constraint {_quoted(link)} {fault}",))

    def _unless_implied(self, link: Relation, constraints: Sequence[Relation]) -> Verdict | None:
        premises = (*self.known, *constraints)
        if follows(link, premises) or any(self._is_respelled(link, each) for each in constraints):
            return None
        return refute(link, premises)

    def _counterparts(self) -> Iterator[tuple[Relation, Relation]]:
        """Claimed constraints that match none of the dual's, each with the unmatched one most like it."""
        stated, derived = self.claim.constraints, self.dual.constraints
        same = [pair for pair in product(stated, derived) if self._is_respelled(*pair)]
        taken = {link for pair in same for link in pair}

        def likeness(pair: tuple[Relation, Relation]) -> tuple[bool, int]:
            return len(pair[0].indices) == len(pair[1].indices), len(_symbols(pair[0]) & _symbols(pair[1]))

        for ours, theirs in sorted(product(stated, derived), key=likeness, reverse=True):
            if taken.isdisjoint((ours, theirs)) and _symbols(ours) & _symbols(theirs) & self.variables:
                taken |= {ours, theirs}
                yield ours, theirs

    def _is_respelled(self, first: Relation, second: Relation) -> bool:
        """Whether two constraints say the same, each on its own."""
        if (
            _STRENGTH[first.sign] != _STRENGTH[second.sign]
            or (_symbols(first) ^ _symbols(second)) & self.variables
        ):
            return False
        same = normal_form(generalised(first.surplus)) == normal_form(generalised(second.surplus))
        return same or (follows(first, [second]) and follows(second, [first]))

    def _objective_faults(self) -> Iterator[Verdict]:
        premises = (*self.known, *self.dual.constraints)
        ours, theirs = normal_form(self.claim.objective), normal_form(self.dual.objective)
        direction = -1 if self.opposed else 1
        scales = likely_scales(ours, theirs, direction, self.variables)
        claims = [
            Relation.of(self.claim.objective, "=", times(s.expression(), self.dual.objective)) for s in scales
        ]
        if any(follows(claim, premises) for claim in claims):
            return
        for scale, claim in zip(scales, claims, strict=True):
            offset = (ours - theirs * scale).only(lambda monomial: not mentions(monomial, self.variables))
            if offset.terms and follows(
                Relation.of(claim.lhs, "=", plus(claim.rhs, offset.expression())), premises
            ):
                cause = f"the objective has the extra constant term {formula_text(offset.expression())}"
                yield undecided(f"{cause}, which changes the optimal value, though not where it is reached")
                return
        verdicts = [refute(claim, premises) for claim in claims]
        if not all(verdict.refuted for verdict in verdicts):
            yield undecided(
                f"the objective was neither proved equal to the {self.name}'s, nor shown to differ"
            )
        elif (ours + theirs.scaled(direction)).is_zero:
            yield replace(
                verdicts[0], findings=("the objective has the wrong sign: swap maximize and minimize",)
            )
        else:
            style = Style.of(self.dual.objective, self.claim.objective)
            differences = term_differences(
                ours, theirs * scales[0], style, "the claimed objective", f"the {self.name}'s"
            )
            yield replace(verdicts[0], findings=tuple(differences) or ("the objective is wrong",))


def _symbols(link: Relation) -> frozenset[Symbol]:
    return frozenset(symbols_in(*link.sides))


def _quoted(link: Relation) -> str:
    return f"`{relation_text(link)}`"
