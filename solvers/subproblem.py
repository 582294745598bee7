"""The step of some variables, with the rest held, as a scaled problem for a library's solver."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from symsvm.derivations.numeric.program import Array, Sparse
from symsvm.solvers.assessment import TINY, Judge
from symsvm.solvers.outcome import Outcome


@dataclass(frozen=True, eq=False)
class Subproblem:
    """Minimise ½ dᵀ hessian d + linearᵀd. The step d = 0 is feasible, or nearly, and 1 is a typical size.

    `hessian` and `rows` are both NumPy arrays, or both SciPy's sparse matrices.
    """

    hessian: Any
    linear: Array
    lower: Array
    upper: Array
    rows: Any
    targets: Array
    is_equality: Array


#: A subproblem's step and prices, however inaccurate: no library's verdict on its own answer is used.
InnerSolver = Callable[[Subproblem], tuple[Array, Array]]


def improve(
    judge: Judge, current: Outcome, chosen: Array, inner: InnerSolver, *, sparse: bool
) -> tuple[Array, Array]:
    """The point and the prices after `inner` has optimised the `chosen` variables."""
    program, point = judge.program, current.point
    lower, upper = (program.lower - point)[chosen], (program.upper - point)[chosen]
    units, gradient = judge.units[chosen], current.gradient[chosen]
    slope = (abs(gradient) * units).max(initial=TINY)
    natural = min(slope / judge.stiffness, ((upper - lower) / units).max(initial=0))
    size = max(natural, (abs(point) / judge.units).max(initial=TINY))
    scale, height = size * units, size * max(slope, 1e-4 * size * judge.stiffness)

    part = program.rows.take_columns(chosen)
    touched = np.unique(part.rows[part.values != 0])
    part = part.take_rows(touched)
    values, norms = part.values * scale[part.columns], np.zeros(len(touched))
    np.maximum.at(norms, part.rows, abs(values))
    rows = Sparse(part.rows, part.columns, values / norms[part.rows], part.shape)
    if sparse:
        hessian = (
            program.sparse_hessian()[chosen][:, chosen].multiply(scale).multiply(scale[:, None] / height)
        )
    else:
        hessian = program.block(chosen, chosen)
        hessian *= scale
        hessian *= scale[:, None] / height
    problem = Subproblem(
        hessian.tocsc() if sparse else hessian,
        gradient * scale / height,
        lower / scale,
        upper / scale,
        rows.compressed() if sparse else rows.dense(),
        (program.targets - program.rows @ point)[touched] / norms,
        program.is_equality[touched],
    )
    step, step_prices = (np.where(np.isfinite(each), each, 0) for each in inner(problem))

    moved, prices = point.copy(), np.zeros(len(program.targets))
    moved[chosen] += scale * step
    prices[touched] = step_prices * height / norms
    # Scaling rounds, and an interior point never arrives: settle on the bounds what is as good as there.
    reduced = problem.hessian @ step + problem.linear - problem.rows.T @ step_prices
    reach = reduced.clip(-1e-7, 1e-7)
    for bound, is_near in (
        (program.lower, step - problem.lower <= np.maximum(reach, 1e-13)),
        (program.upper, problem.upper - step <= np.maximum(-reach, 1e-13)),
    ):
        moved[chosen[is_near]] = bound[chosen[is_near]]
    return moved, prices
