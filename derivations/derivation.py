"""The result of dualising a model.

With P the objective of `primal` and D the `dual_function`, one identity ties the parts together:

    P - Σ multiplier * surplus = D + Σ price * expression + Σ curvature/2 * ‖unknown - minimiser‖²

The first sum runs over the primal's constraints whose multipliers stay in the dual, the second over `rows`
and the third over `eliminated`. Each also runs over its free indices.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from sympy import Expr

from symsvm.derivations.model import Model
from symsvm.derivations.statements import Declaration, Problem, Relation, Step


@dataclass(frozen=True)
class Definition:
    """The value that an introduced slack or a removed multiplier takes at the optimum."""

    subject: Declaration
    value: Expr


@dataclass(frozen=True)
class Elimination:
    """An unknown that stationarity determines.

    `minimiser` may mention unknowns eliminated later; `value` mentions only givens and the dual's unknowns.
    """

    unknown: Declaration
    curvature: Expr
    minimiser: Expr
    value: Expr


@dataclass(frozen=True)
class DualRow:
    """The dual constraint `expression = 0` or `expression >= 0` that an unknown with no curvature leaves.

    The row's own Lagrange multiplier is its price, `slope * unknown + offset`, which recovers the unknown.
    Only eliminated unknowns appear in `offset`. An inequality is the sign of the `absorbed` multiplier.
    """

    unknown: Declaration
    expression: Expr
    sign: Literal["=", ">="]
    slope: Expr
    offset: Expr
    absorbed: Declaration | None = None


@dataclass(frozen=True)
class Derivation:
    """A model's dual, with everything needed to check it, print it and solve it."""

    model: Model
    #: What the derivation assumes of the givens beyond their kinds. A solver must test it on the data.
    conditions: tuple[Relation, ...]
    #: The model as a smooth minimisation: slacks in place of max and abs, a multiplier on each constraint.
    primal: Problem
    #: The unknowns that `primal` adds, in terms of the model's own.
    slacks: tuple[Definition, ...]
    lagrangian: Expr
    eliminated: tuple[Elimination, ...]
    rows: tuple[DualRow, ...]
    #: Multipliers that were absorbed into a row, or shown to be zero, in terms of the others.
    removed: tuple[Definition, ...]
    #: Concave in `dual.unknowns`. Its maximum, over `rows` and their signs, is the minimum of `primal`.
    dual_function: Expr
    #: The dual as a paper prints it. Its optimum is the model's, so a `maximize` model gets a minimum.
    dual: Problem
    #: The decision function with the eliminated unknowns replaced.
    decision: Expr | None

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """The derivation line by line. A solver needs none of it, so it is written and checked on demand."""
        from symsvm.derivations.duality.steps import checked_steps

        return checked_steps(self)

    def __reduce__(self) -> tuple[Callable[[Model], "Derivation"], tuple[Model]]:
        from symsvm.derivations.duality.dualize import derive_model

        return derive_model, (self.model,)

    def is_signed(self, multiplier: Declaration) -> bool:
        """Whether the multiplier belongs to an inequality, and so is at least 0."""
        return any(c.multiplier == multiplier and c.relation.sign != "=" for c in self.primal.constraints)
