"""A derivation line by line, from the primal to the decision function."""

from collections.abc import Iterator
from dataclasses import replace

from sympy import Add, Expr, Function, Max, S

from symsvm.derivations.algebra.nodes import Gradient, summed, symbol_of
from symsvm.derivations.algebra.normal import Normal, atom, normal_form
from symsvm.derivations.algebra.signs import is_positive
from symsvm.derivations.algebra.tidy import write
from symsvm.derivations.algebra.written import (
    leading_positive,
    minus,
    plus,
    substitute,
    symbols_in,
    times,
    walk,
)
from symsvm.derivations.checking.steps import check_steps
from symsvm.derivations.derivation import Derivation
from symsvm.derivations.duality.convexity import Judge
from symsvm.derivations.duality.dualize import dualize, eliminations, written_minimum
from symsvm.derivations.duality.multipliers import signs_of
from symsvm.derivations.duality.naming import Namer
from symsvm.derivations.duality.optimality import Conditions, complementary
from symsvm.derivations.duality.paper_form import kernel_form, row_relation
from symsvm.derivations.duality.reductions import is_multiple, require_equal, require_multiple
from symsvm.derivations.duality.squares import without
from symsvm.derivations.duality.stand_ins import stand_ins
from symsvm.derivations.duality.stationarity import minimise, style_of
from symsvm.derivations.statements import Constraint, Implication, Relation, Step


def checked_steps(derivation: Derivation) -> tuple[Step, ...]:
    weights = stand_ins(derivation.model)
    writer = _Steps(dualize(weights.plain, weights.conditions) if weights.weights else derivation)
    stages = {
        "primal": writer.primal,
        "slacks": writer.slacks,
        "lagrangian": writer.lagrangian,
        "stationarity": writer.stationarity,
        "substitution": writer.substitution,
        "dual": writer.dual,
        "kernel": writer.kernel,
        "kkt": writer.kkt,
        "recovery": writer.recovery,
        "decision": writer.decision,
    }
    steps = [replace(step, stage=stage) for stage, lines in stages.items() for step in lines()]
    return check_steps(derivation, weights.restore(steps))


def _equal(left: Expr, right: Expr) -> Relation:
    return Relation.of(left, "=", right)


class _Steps:
    def __init__(self, derivation: Derivation) -> None:
        self.derivation = derivation
        model, primal = derivation.model, derivation.primal
        self.style = style_of(primal, model.givens, model.indices)
        self.minimum = minimise(primal, Judge(model, derivation.conditions))
        self.eliminated = eliminations(self.minimum, (), self.style)
        namer = Namer(model)
        namer.taken |= {symbol.name for symbol in self.style.order}
        self.L, self.D, self.f = (
            namer.family(pool, 1)[0] for pool in (("L", "Lambda"), ("D", "W", "G"), ("f", "g", "h"))
        )
        self.definition = _equal(self.L, derivation.lagrangian)
        self.equalities = {
            each.unknown: row_relation(each.gradient, "=", each.unknown, self.style)
            for each in self.minimum.equalities
        }
        self.values = [_equal(each.unknown.entry, each.value) for each in self.eliminated]
        self.staying = [
            Conditions(derivation, constraint, constraint.multiplier, self.style)
            for constraint in primal.constraints
            if constraint.multiplier in derivation.dual.unknowns and constraint.multiplier
        ]

    def primal(self) -> Iterator[Step]:
        yield Step(self.derivation.model.problem, "primal", "given")
        for condition in self.derivation.conditions:
            yield Step(condition, "condition", "given")

    def slacks(self) -> Iterator[Step]:
        derivation = self.derivation
        for slack in derivation.slacks:
            why = "slack-max" if isinstance(slack.value, Max) else "slack-square"
            yield Step(_equal(slack.subject.entry, slack.value), why, "given", {"slack": slack.subject.entry})
        if derivation.primal != derivation.model.problem:
            yield Step(derivation.primal, "standard-form", "numeric")

    def lagrangian(self) -> Iterator[Step]:
        yield Step(self.definition, "lagrangian", "given")
        yield from _chain(self.derivation.lagrangian, [(self._grouped(), "group-unknowns", ())])

    def _grouped(self, equalities: bool = True) -> Expr:
        """The Lagrangian with one term for each unknown that has no curvature, or without those terms."""
        linear = plus(
            *(
                summed(
                    self._product(
                        each.unknown.entry, write(each.gradient, self.style, around=each.unknown.indices)
                    ),
                    *each.unknown.indices,
                )
                for each in self.minimum.equalities
            )
        )
        rest = normal_form(minus(self.derivation.lagrangian, linear))
        if not equalities:
            for each in self.minimum.equalities:
                rest = rest - (each.offset * each.gradient).summed(*each.unknown.indices)
        constant = without(rest, [unknown.symbol for unknown in self.derivation.primal.unknowns])
        varying = write(rest - constant, self.style)
        return leading_positive(plus(varying, linear if equalities else S.Zero, write(constant, self.style)))

    @staticmethod
    def _product(unknown: Expr, gradient: Expr) -> Expr:
        gradient = leading_positive(gradient)
        return times(gradient, unknown) if unknown.args else times(unknown, gradient)

    def stationarity(self) -> Iterator[Step]:
        lagrangian, unknowns = self.derivation.lagrangian, self.derivation.primal.unknowns
        slopes = [
            leading_positive(write(normal_form(Gradient(lagrangian, u.entry)), self.style)) for u in unknowns
        ]
        vanishing = tuple(_equal(slope, S.Zero) for slope in slopes)
        solved = {**self.equalities, **{e.unknown: _equal(e.unknown.entry, e.value) for e in self.eliminated}}
        # Where a weight is 0 its unknown is free, and takes the same value as elsewhere by choice.
        conditions = self.derivation.conditions
        flat = {e.unknown: e.curvature for e in self.eliminated if not is_positive(e.curvature, conditions)}
        together: list[Step] = []
        for unknown, slope, condition in zip(unknowns, slopes, vanishing, strict=True):
            about = {"unknown": unknown.entry}
            why = "gradient" if unknown.kind == "vector" else "partial-derivative"
            yield _proved(_equal(Gradient(self.L, unknown.entry), slope), why, (self.definition,), about)
            why = "stationary-equality" if unknown in self.equalities else "stationary-value"
            alone = is_multiple(solved[unknown].surplus, slope)
            uses = (*conditions, *((condition,) if alone else vanishing))
            step = Step(solved[unknown], why if alone else "stationary-together", "proved", about, uses)
            if unknown in flat:
                curved = Relation.of(flat[unknown], ">", S.Zero)
                step = replace(
                    step, statement=Implication((curved,), (solved[unknown],)), why="stationary-choice"
                )
            if alone:
                yield step
            else:
                together.append(step)
        yield from together

    def substitution(self) -> Iterator[Step]:
        reduced = self._grouped(equalities=False)
        multiples = (
            ((atom(each.unknown.entry) + each.offset) * each.gradient).summed(*each.unknown.indices)
            for each in self.minimum.equalities
        )
        require_equal(_equal(self.L, reduced), (self.definition,), Normal.total(multiples).expression())
        why = "drop-linear" if self.equalities else "group-unknowns"
        yield Step(_equal(self.L, reduced), why, "proved", uses=(self.definition, *self.equalities.values()))
        substituted = substitute(reduced, {value.lhs: value.rhs for value in self.values})
        termwise = plus(*(write(normal_form(term), self.style) for term in Add.make_args(substituted)))
        lines = [
            (substituted, "substitute", tuple(self.values)),
            (termwise, "bilinearity", ()),
            (written_minimum(self.minimum, self.derivation.primal, (), self.style), "collect", ()),
        ]
        yield from _chain(reduced, lines)

    def dual(self) -> Iterator[Step]:
        derivation = self.derivation
        signs = signs_of(derivation.primal)
        function = written_minimum(self.minimum, derivation.primal, (), self.style)
        for removed in derivation.removed:
            multiplier = removed.subject.entry
            row = next((each for each in derivation.rows if each.absorbed == removed.subject), None)
            if row is None:
                slope = write(normal_form(Gradient(function, multiplier)), self.style)
                falling = Relation((Gradient(self.D, multiplier), slope, S.Zero), ("=", "<="))
                premises = (*derivation.conditions, _equal(self.D, function), *signs)
                require_equal(falling.links[0], (_equal(self.D, function),))
                yield Step(falling, "redundant", "proved", {"multiplier": multiplier}, premises)
            else:
                about = {"multiplier": multiplier, "equality": self.equalities[row.unknown]}
                bound = row_relation(normal_form(row.expression), ">=", row.unknown, self.style)
                uses = (self.equalities[row.unknown], Relation.of(multiplier, ">=", S.Zero))
                require_multiple(bound, Relation.of(row.expression, ">=", S.Zero))
                yield Step(bound, "absorb", "proved", about, uses)
        yield Step(derivation.dual, "dual", "proved")

    def kernel(self) -> Iterator[Step]:
        dual, model = self.derivation.dual, self.derivation.model
        constraints = (c.relation.map(lambda side: kernel_form(side, model)) for c in dual.constraints)
        objective = kernel_form(dual.objective, model)
        kernelised = replace(dual, objective=objective, constraints=tuple(map(Constraint, constraints)))
        if kernelised != dual:
            yield Step(kernelised, "kernel-form", "proved")

    def kkt(self) -> Iterator[Step]:
        derivation = self.derivation
        always_zero = {each.subject for each in derivation.removed if each.value == 0}
        for constraint in derivation.primal.constraints:
            if constraint.relation.sign != "=" and constraint.multiplier not in always_zero:
                about = {"constraint": constraint.relation}
                yield Step(complementary(constraint, derivation), "complementary", "cited", about)
        for conditions in self.staying:
            yield from conditions.cases()

    def recovery(self) -> Iterator[Step]:
        removed = tuple(_equal(each.subject.entry, each.value) for each in self.derivation.removed)
        for each, stationary in zip(self.derivation.eliminated, self.values, strict=True):
            used = (value for value in removed if symbol_of(value.lhs) in symbols_in(stationary.rhs))
            about = {"unknown": each.unknown.entry}
            yield _proved(_equal(each.unknown.entry, each.value), "recover-value", (stationary, *used), about)
        for conditions in self.staying:
            yield from conditions.recovery()

    def decision(self) -> Iterator[Step]:
        derivation, stated = self.derivation, self.derivation.model.decision
        if stated is None or derivation.decision is None:
            return
        families = {given.symbol for given in derivation.model.givens if given.indices}
        points = dict.fromkeys(part for part in walk(stated) if part in families)
        name = Function(self.f.name)(*points) if points else self.f
        definition = _equal(name, stated)
        yield Step(definition, "decision", "given")
        values = [
            _equal(e.unknown.entry, e.value)
            for e in derivation.eliminated
            if e.unknown.symbol in symbols_in(stated)
        ]
        yield from _chain(stated, [(derivation.decision, "decision-dual", tuple(values))])
        kernelised = kernel_form(derivation.decision, derivation.model)
        if kernelised != derivation.decision:
            yield Step(_equal(name, kernelised), "decision-kernel", "given")


def _proved(claim: Relation, why: str, definitions: tuple[Relation, ...], about: dict[str, Expr]) -> Step:
    """A step that the normal form proves once the definitions are written in, one after another."""
    require_equal(claim, definitions)
    return Step(claim, why, "proved", about, definitions)


def _chain(start: Expr, lines: list[tuple[Expr, str, tuple[Relation, ...]]]) -> Iterator[Step]:
    """Each line equals the one before, by its definitions. A line that changes nothing is left out."""
    for line, why, definitions in lines:
        if line != start:
            yield replace(_proved(_equal(start, line), why, definitions, {}), continues=True)
            start = line
