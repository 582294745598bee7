"""A model as a smooth convex minimisation: slacks for max and abs, residuals for squares."""

from dataclasses import dataclass

from sympy import Expr, S

from symsvm.derivations.algebra.nodes import symbol_of
from symsvm.derivations.algebra.normal import normal_form
from symsvm.derivations.algebra.written import (
    flipped,
    minus,
    negative,
)
from symsvm.derivations.derivation import Definition
from symsvm.derivations.duality import naming
from symsvm.derivations.duality.convexity import Judge, degree
from symsvm.derivations.duality.slacks import Slacks
from symsvm.derivations.duality.smoothing import Smoother
from symsvm.derivations.duality.squares import involves
from symsvm.derivations.errors import InputError
from symsvm.derivations.statements import Constraint, Problem, Relation

MAX_CONSTRAINTS = 60


@dataclass(frozen=True)
class StandardForm:
    problem: Problem
    slacks: tuple[Definition, ...]


def standard_form(judge: Judge) -> StandardForm:
    """Rewrite the judge's model, refusing whatever is not convex or not in the supported class."""
    stated = judge.model.problem
    rewriter = _Rewriter(judge)
    objective = rewriter.objective(
        stated.objective if stated.sense == "minimize" else flipped(stated.objective)
    )
    own = [each for constraint in stated.constraints for each in rewriter.constraint(constraint)]
    constraints = (*own, *rewriter.slacks.constraints)
    if len(constraints) > MAX_CONSTRAINTS:
        cause = f"with its slacks the model has more than {MAX_CONSTRAINTS} constraints, which is the limit."
        raise InputError(cause, stated.place)
    unknowns = (*stated.unknowns, *(slack.subject for slack in rewriter.slacks.definitions))
    return StandardForm(
        Problem("minimize", objective, unknowns, constraints, stated.place),
        tuple(rewriter.slacks.definitions),
    )


class _Rewriter:
    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        self.slacks = Slacks(judge)
        self.unknowns = self.slacks.unknowns
        bounds = [each.relation for each in judge.model.problem.constraints if self._is_sign(each.relation)]
        self.smoother = Smoother(judge, self.slacks, bounds)

    def objective(self, expression: Expr) -> Expr:
        smooth = self.smoother.smooth(expression, S.One)
        self.smoother.require_convex(smooth)
        return smooth

    def constraint(self, constraint: Constraint) -> list[Constraint]:
        self.judge.line, relation = constraint.place, constraint.relation
        if not involves(normal_form(relation.surplus), self.unknowns):
            raise InputError("this constraint does not depend on any unknown. Remove it.", constraint.place)
        if relation.sign == "=":
            for side in relation.sides:
                if degree(side, self.unknowns) > 1:
                    cause = "is not affine, so an equality with it is non-convex. Relax `=` to `<=` or `>=`."
                    raise self.judge.refusal(side, cause)
        relations = [relation] if relation.sign == "=" else self._inequalities(relation)
        first = constraint.multiplier
        pool = naming.BOUND_MULTIPLIERS if self._is_sign(relation) else naming.MULTIPLIERS
        if first is None:
            symbols = self.slacks.namer.family(pool, len(relations))
        else:
            others = (self.slacks.namer.family((f"{first.name}_star", *pool), 1)[0] for _ in relations[1:])
            symbols = [first.symbol, *others]
        return [
            self.slacks.multiplied(each, symbol, first.indices if first else ())
            for each, symbol in zip(relations, symbols, strict=True)
        ]

    def _inequalities(self, relation: Relation) -> list[Relation]:
        lesser, greater = relation.sides if relation.sign == "<=" else relation.sides[::-1]
        if degree(greater, self.unknowns) <= 1:
            pairs = [(piece, greater) for piece in self.smoother.pieces(lesser)]
        elif degree(lesser, self.unknowns) <= 1:
            pairs = [(lesser, flipped(piece)) for piece in self.smoother.pieces(negative(greater))]
        else:
            pairs = [(self.smoother.smooth(lesser, S.One), self.smoother.smooth(greater, S.NegativeOne))]
        self.smoother.require_convex(*(minus(*pair) for pair in pairs))
        return [Relation(pair if relation.sign == "<=" else pair[::-1], relation.signs) for pair in pairs]

    def _is_sign(self, relation: Relation) -> bool:
        """Whether the relation compares one unknown with a plain number."""
        bare = [side for side in relation.sides if symbol_of(side) in self.unknowns]
        return relation.sign != "=" and len(bare) == 1 and any(side.is_Rational for side in relation.sides)
