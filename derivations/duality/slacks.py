"""The unknowns and constraints that rewriting a model adds to it."""

from sympy import Expr, Max, S, Symbol

from symsvm.derivations.algebra.nodes import Index
from symsvm.derivations.algebra.written import (
    extremum,
    free_indices,
    substitute,
    times,
)
from symsvm.derivations.derivation import Definition
from symsvm.derivations.duality import naming
from symsvm.derivations.duality.convexity import Judge
from symsvm.derivations.language.declarations import MAX_INDICES
from symsvm.derivations.language.problems import ordered_indices
from symsvm.derivations.statements import Constraint, Declaration, Relation, Sign


class Slacks:
    """Names new unknowns, and keeps their definitions and constraints."""

    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        self.namer = naming.Namer(judge.model)
        #: The model's unknowns and the new ones.
        self.unknowns = {unknown.symbol for unknown in judge.model.problem.unknowns}
        self.definitions: list[Definition] = []
        self.constraints: list[Constraint] = []

    def above(self, term: Expr, groups: list[list[Expr]], scale: Expr) -> list[Expr]:
        """One new unknown for each group, bounded below by 0 and by the group's pieces."""
        if not groups:
            return []
        indices = self._indices(term, scale)
        slacks = self.namer.declare(naming.SLACKS, indices, len(groups))
        bounded = [(slack, piece) for slack, group in zip(slacks, groups, strict=True) for piece in group]
        self._require(naming.MULTIPLIERS, ">=", bounded, scale)
        self._require(naming.BOUND_MULTIPLIERS, ">=", [(slack, S.Zero) for slack in slacks], scale)
        for slack, group in zip(slacks, groups, strict=True):
            self._define(slack, extremum(Max, S.Zero, *group))
        return [slack.entry for slack in slacks]

    def residual(self, term: Expr, value: Expr, scale: Expr) -> Expr:
        """A new unknown that equals `value`."""
        (residual,) = self.namer.declare(naming.RESIDUALS, self._indices(term, scale))
        self._require(naming.MULTIPLIERS, "=", [(residual, value)], scale)
        self._define(residual, value)
        return residual.entry

    def multiplied(self, relation: Relation, symbol: Symbol, order: tuple[Index, ...] = ()) -> Constraint:
        indices = order if set(order) == set(relation.indices) else self._indices(*relation.sides)
        return Constraint(relation, Declaration(symbol, indices), self.judge.line)

    def _indices(self, *terms: Expr) -> tuple[Index, ...]:
        indices = ordered_indices(free_indices(*terms), self.judge.model.indices)
        if len(indices) > MAX_INDICES:
            raise self.judge.refusal(
                terms[0], f"has more than {MAX_INDICES} free indices, which is the limit."
            )
        return indices

    def _require(
        self, pool: tuple[str, ...], sign: Sign, pairs: list[tuple[Declaration, Expr]], scale: Expr
    ) -> None:
        for (slack, value), symbol in zip(pairs, self.namer.family(pool, len(pairs)), strict=True):
            relation = Relation.of(times(scale, slack.entry), sign, times(scale, value))
            self.constraints.append(self.multiplied(relation, symbol))

    def _define(self, slack: Declaration, value: Expr) -> None:
        inner = {each.subject.entry: each.value for each in self.definitions}
        self.definitions.append(Definition(slack, substitute(value, inner)))
        self.unknowns.add(slack.symbol)
