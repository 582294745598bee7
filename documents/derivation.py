"""The derivation of any model, told as a textbook tells it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from symsvm.derivations.algebra.written import symbols_in
from symsvm.derivations.derivation import Derivation
from symsvm.derivations.duality.convexity import degree
from symsvm.derivations.kernels.catalogue import Kernel
from symsvm.derivations.statements import Implication, Relation, Step
from symsvm.documents.content import (
    Block,
    Document,
    Inline,
    Items,
    Paragraph,
    Section,
    Series,
    Steps,
    Table,
    Text,
    say,
)
from symsvm.documents.models import (
    declared,
    index_ranges,
    kernel_definition,
    kernel_formulas,
    model_summary,
    model_title,
    with_kernels,
)


def derivation_document(derivation: Derivation, kernels: Sequence[Kernel] = ()) -> Document:
    """`kernels` has one kernel for each of the model's spaces, or none."""
    section = derivation_section(derivation, kernels)
    checks = Section(say("derivation.checks.title"), _checks(derivation_steps(derivation, kernels)))
    return Document(section.title, [*section.blocks, checks], say("derivation.subtitle"))


def derivation_section(derivation: Derivation, kernels: Sequence[Kernel] = ()) -> Section:
    story = _Story(derivation, kernels)
    parts = {
        "primal": story.primal(),
        "slacks": story.slacks(),
        "lagrangian": story.lagrangian(),
        "stationarity": story.stationarity(),
        "dual": story.dual(),
        "kernel": story.kernel(),
        "kkt": story.kkt(),
        "recovery": story.recovery(),
    }
    sections = (Section(say(f"derivation.{name}.title"), list(blocks)) for name, blocks in parts.items())
    return Section(model_title(derivation.model), [section for section in sections if section.blocks])


def derivation_steps(derivation: Derivation, kernels: Sequence[Kernel] = ()) -> tuple[Step, ...]:
    """The derivation's steps, and after each in kernel form the same with the chosen kernels written in."""
    if all(kernel.is_linear for kernel in kernels):
        return derivation.steps
    formulas = kernel_formulas(derivation.model, kernels)
    steps = []
    for step in derivation.steps:
        steps.append(step)
        if step.why == "kernel-form":
            definitions = (kernel_definition(name, formula) for name, formula in formulas.items())
            steps += [Step(each, "kernel-chosen", "given", stage="chosen") for each in definitions]
        if step.why in ("kernel-form", "decision-kernel") and formulas:
            assert not isinstance(step.statement, Implication)
            stage = "chosen" if step.stage == "kernel" else step.stage
            steps.append(Step(with_kernels(step.statement, formulas), "kernel-written", "given", stage=stage))
    return tuple(steps)


def _checks(steps: Sequence[Step]) -> list[Block]:
    counts = Counter(step.check for step in steps)
    kinds = [check for check in ("proved", "numeric", "cited", "given") if check in counts]
    meanings = [say(f"derivation.checks.{check}", count=counts[check]) for check in kinds]  # type: ignore[index]
    return [say("derivation.checks.opening"), Items(meanings), say("derivation.checks.again")]


@dataclass(frozen=True)
class _Story:
    """Each method gives one section's blocks, or none where the model has no such part."""

    derivation: Derivation
    kernels: Sequence[Kernel]

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return derivation_steps(self.derivation, self.kernels)

    def _stage(self, stage: str, *whys: str) -> list[Step]:
        return [s for s in self.steps if s.stage == stage and (not whys or s.why.startswith(whys))]

    def _shown(self, steps: Sequence[Step], *opening: Inline) -> Iterator[Block]:
        if steps:
            yield from (Paragraph(opening), Steps(steps, self.derivation.model))

    def primal(self) -> Iterator[Block]:
        model = self.derivation.model
        opening = [
            *model_summary(model),
            *([say("derivation.primal.givens", givens=declared(model.givens))] if model.givens else []),
            *([say("derivation.primal.ranges", ranges=index_ranges(model))] if model.indices else []),
            say("derivation.primal.unknowns", unknowns=declared(model.problem.unknowns)),
        ]
        yield from self._shown(self._stage("primal", "primal"), *opening)
        yield from self._shown(self._stage("primal", "condition"), say("derivation.primal.conditions"))

    def slacks(self) -> Iterator[Block]:
        kinks, squares = self._stage("slacks", "slack-max"), self._stage("slacks", "slack-square")
        yield from self._shown(kinks, say("derivation.slacks.kinks"))
        yield from self._shown(squares, say("derivation.slacks.squares"))
        reasons = [
            *([say("derivation.slacks.bounded")] if kinks else []),
            *(
                [say("derivation.slacks.negated")]
                if self.derivation.model.problem.sense == "maximize"
                else []
            ),
        ]
        yield from self._shown(
            self._stage("slacks", "standard-form"), *reasons, say("derivation.slacks.result")
        )

    def lagrangian(self) -> Iterator[Block]:
        rows: list[list[Inline]] = []
        for constraint in self.derivation.primal.constraints:
            assert constraint.multiplier is not None
            key = "signed" if self.derivation.is_signed(constraint.multiplier) else "free"
            rows.append(
                [constraint.relation, say(f"derivation.lagrangian.{key}", name=constraint.multiplier.entry)]
            )
        if rows:
            yield say("derivation.lagrangian.multipliers")
            yield Table(
                [say("derivation.lagrangian.constraint"), say("derivation.lagrangian.multiplier")], rows
            )
        opening = say(f"derivation.lagrangian.{'formed' if rows else 'unconstrained'}", L=self._lagrangian)
        yield from self._shown(self._stage("lagrangian"), opening)

    @property
    def _lagrangian(self) -> Inline:
        definition = self._stage("lagrangian")[0].statement
        assert isinstance(definition, Relation)
        return definition.lhs

    def stationarity(self) -> Iterator[Block]:
        yield from self._shown(
            self._stage("stationarity"), say("derivation.stationarity.opening", L=self._lagrangian)
        )
        names = {
            "eliminated": [each.unknown.entry for each in self.derivation.eliminated],
            "linear": [each.unknown.entry for each in self.derivation.rows],
        }
        yield Paragraph(
            [
                say(f"derivation.stationarity.{key}", names=Series(own), count=len(own), L=self._lagrangian)
                for key, own in names.items()
                if own
            ]
        )

    def dual(self) -> Iterator[Block]:
        yield from self._shown(
            self._stage("substitution"), say("derivation.dual.substitution", L=self._lagrangian)
        )
        absorbed, redundant = self._stage("dual", "absorb"), self._stage("dual", "redundant")
        yield from self._shown(absorbed, self._about(absorbed, "derivation.dual.absorbed"))
        if redundant:
            slope = redundant[0].statement
            assert isinstance(slope, Relation)
            sentence = self._about(redundant, "derivation.dual.redundant")
            yield from self._shown(
                redundant, replace(sentence, blanks={**sentence.blanks, "D": slope.lhs.args[0]})
            )
        sense = self.derivation.model.problem.sense
        yield from self._shown(self._stage("dual", "dual"), say(f"derivation.dual.{sense}"))
        primal = self.derivation.primal
        unknowns = {each.symbol for each in primal.unknowns}
        is_linear = all(degree(each.relation.surplus, unknowns) <= 1 for each in primal.constraints)
        yield say("derivation.dual.strong" if is_linear else "derivation.dual.slater")

    @staticmethod
    def _about(steps: Sequence[Step], key: str) -> Text:
        return say(key, names=Series([step.about["multiplier"] for step in steps]), count=len(steps))

    def kernel(self) -> Iterator[Block]:
        spaces, steps = self.derivation.model.spaces, self._stage("kernel")
        if not steps:
            return
        own = (
            say(
                "derivation.kernel.space", K=space.kernel, names=Series([each.entry for each in space.givens])
            )
            for space in spaces
            if space.givens
        )
        several = [say("derivation.kernel.spaces", kernels=Series(list(own)))] if len(spaces) > 1 else []
        yield from self._shown(
            steps,
            say("derivation.kernel.opening", K=spaces[0].kernel),
            *several,
            say("derivation.kernel.result"),
        )
        yield from self._shown(self._stage("chosen"), say("derivation.kernel.chosen", count=len(spaces)))
        if validity := list(self._validity()):
            yield Paragraph(validity)

    def _validity(self) -> Iterator[Text]:
        for space, kernel in zip(self.derivation.model.spaces, self.kernels, strict=False):
            if not kernel.is_linear:
                from symsvm.derivations.kernels.validity import guarantee

                yield say(f"derivation.kernel.{guarantee(kernel) or 'unproved'}", K=space.kernel)

    def kkt(self) -> Iterator[Block]:
        yield from self._shown(self._stage("kkt", "complementary"), say("derivation.kkt.opening"))
        steps = [step for step in self._stage("kkt") if isinstance(step.statement, Implication)]
        cases = [step.statement for step in steps if isinstance(step.statement, Implication)]
        rows = [
            [
                Series(case.when),
                Series(case.then),
                say(f"reasons.{step.why}", **step.about),
                say(f"common.check.{step.check}"),
            ]
            for step, case in zip(steps, cases, strict=True)
        ]
        if rows:
            yield say("derivation.kkt.cases")
            header = [say(f"derivation.kkt.{key}") for key in ("when", "then", "meaning", "check")]
            yield Table(header, rows, cases=Steps(steps, self.derivation.model))
            named = symbols_in(*(side for case in cases for when in case.when for side in when.sides))
            multipliers = [each.entry for each in self.derivation.dual.unknowns if each.symbol in named]
            yield say("derivation.kkt.support", names=Series(multipliers, "or"))

    def recovery(self) -> Iterator[Block]:
        yield from self._shown(self._stage("recovery", "recover-value"), say("derivation.recovery.values"))
        offsets = self._stage("recovery", "recover-offset", "recover-jointly")
        names = [
            row.unknown.entry for row in self.derivation.rows if self._mentions(offsets, row.unknown.symbol)
        ]
        yield from self._shown(
            offsets, say("derivation.recovery.offsets", names=Series(names), count=len(names))
        )
        if names and any(isinstance(step.statement, Implication) for step in offsets):
            yield say("derivation.recovery.none-free", names=Series(names))
        yield from self._shown(self._stage("decision"), say("derivation.recovery.decision"))

    @staticmethod
    def _mentions(steps: Sequence[Step], symbol: object) -> bool:
        statements = [step.statement for step in steps]
        relations = [r for s in statements for r in (s.then if isinstance(s, Implication) else [s])]
        return any(symbol in symbols_in(*r.sides) for r in relations if isinstance(r, Relation))
