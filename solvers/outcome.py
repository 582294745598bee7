"""What a back end returns. It is a candidate: only the certificate can call it optimal."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from symsvm.derivations.numeric.program import Array

Solver = Literal["auto", "slsqp", "interior-point", "active-set"]
Status = Literal["converged", "infeasible", "unbounded", "failed"]


@dataclass(frozen=True, eq=False)
class Outcome:
    """A back end's best point for a program, in the program's own units.

    `infeasible` and `unbounded` are suspicions about the program. For `unbounded`, `point` is far along a
    direction of descent.
    """

    status: Status
    solver: str
    #: Variables at a bound equal it exactly.
    point: Array
    #: One multiplier per row: gradient - rowsᵀ prices is 0 at each free variable.
    prices: Array
    gradient: Array
    #: K B v for each kernel term, computed in double precision at `point`.
    products: tuple[Array, ...]
    at_lower: Array
    at_upper: Array
    #: The equalities, and the inequalities that were held tight.
    active_rows: Array
    #: The largest violation of the optimality conditions, relative to the terms that make it up.
    residual: float
    iterations: int


@dataclass(frozen=True)
class Progress:
    """The state of a long solve after one more round."""

    solver: str
    iteration: int
    residual: float


Report = Callable[[Progress], None]


def first_success(outcomes: Iterable[Outcome]) -> Outcome:
    """The first outcome that is not a failure, or else the best. Later ones are never computed."""
    failures = []
    for outcome in outcomes:
        if outcome.status != "failed":
            return outcome
        failures.append(outcome)
    return min(failures, key=lambda outcome: outcome.residual)
