"""What solving a model gives. A number is a float or, in exact mode, a SymPy number."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from sympy import Expr

from symsvm.derivations.derivation import Derivation
from symsvm.derivations.numeric.program import Array

if TYPE_CHECKING:
    from symsvm.derivations.kernels.catalogue import Kernel
    from symsvm.solvers.predictor import Predictor
    from symsvm.solvers.verdicts import Verdict

Status = Literal["optimal", "stationary", "infeasible", "unbounded", "uncertified"]
Number: TypeAlias = "float | Expr"


@dataclass(frozen=True)
class Interval:
    """The numbers from `low` to `high`, ends included. None is an infinite end."""

    low: Number | None
    high: Number | None


@dataclass(frozen=True)
class Certificate:
    """How far a point is from optimal. Each figure is relative, and exactly 0 in exact arithmetic."""

    primal_objective: Number
    dual_objective: Number
    gap: Number
    #: Under "primal feasibility", "dual feasibility", "stationarity" and "complementary slackness".
    residuals: Mapping[str, Number]
    #: How much of the objective rounding could account for.
    rounding: Number
    arithmetic: Literal["floating", "extended", "rational"]
    holds: bool


@dataclass(frozen=True)
class Witness:
    """Why no point is feasible: the constraints, weighted by `multipliers`, add up to a contradiction.

    For two classes that overlap, `weights` has one entry a row and sums to 1 in each class, and the two
    weighted means are equal. That mean is `point`, which only the linear kernel can write down.
    """

    multipliers: Mapping[str, Any]
    rows: tuple[int, ...]
    weights: Array | None = None
    point: Array | None = None


@dataclass(frozen=True)
class ValidRange:
    """The values of one parameter that give the primal a minimum, the other givens staying as they are.

    An end that only the parameter's kind limits, such as 0 for a positive one, is None.
    """

    parameter: str
    value: Number
    interval: Interval


@dataclass(frozen=True)
class Note:
    """Something about the answer that a reader could miss. `name` is an unknown's or a multiplier's."""

    kind: Literal[
        "interval",
        "multipliers-not-unique",
        "on-margin-without-multiplier",
        "zero-vector",
        "indefinite-kernel",
    ]
    name: str = ""
    rows: tuple[int, ...] = ()


@dataclass(frozen=True)
class Solution:
    """A model solved on data, or the reason that it has no solution."""

    derivation: Derivation
    #: Every given, defaults included, and the size of each index set.
    givens: Mapping[str, Any]
    #: One kernel for each of the model's spaces.
    kernels: tuple[Kernel, ...]
    status: Status
    solver: str
    form: Literal["dual", "primal"]
    exact: bool
    #: The floating-point back end's.
    iterations: int = 0
    certificate: Certificate | None = None
    #: Each unknown and multiplier. A vector unknown is here only if its kernel is linear.
    values: Mapping[str, Any] = field(default_factory=dict)
    #: The squared length of each vector unknown, under any kernel.
    squared_norms: Mapping[str, Number] = field(default_factory=dict)
    #: The decision function at each row.
    decisions: Array | None = None
    #: From the boundary to the edge of the band. None if the model has no band, or if w = 0.
    margin: Number | None = None
    support: tuple[int, ...] = ()
    intervals: Mapping[str, Interval] = field(default_factory=dict)
    witness: Witness | None = None
    valid_ranges: tuple[ValidRange, ...] = ()
    #: Whether a kernel is not known to be valid on these points, so that nothing can be called optimal.
    is_indefinite: bool = False
    predictor: Predictor | None = None
    #: The working, from which explanations are computed on demand.
    verdict: Verdict | None = field(default=None, repr=False, compare=False)

    @property
    def primal_objective(self) -> Number | None:
        return self.certificate.primal_objective if self.certificate else None

    @property
    def dual_objective(self) -> Number | None:
        return self.certificate.dual_objective if self.certificate else None

    @property
    def gap(self) -> Number | None:
        return self.certificate.gap if self.certificate else None

    @property
    def width(self) -> Number | None:
        return None if self.margin is None else 2 * self.margin

    @property
    def rows(self) -> int:
        """The size of the features' index set."""
        model = self.derivation.model
        indices = model.features.indices if model.features else model.indices
        return int(self.givens[indices[0].size.name]) if indices else 0

    @property
    def features(self) -> int:
        features = self.derivation.model.features
        return int(self.givens[features.name].shape[-1]) if features else 0
