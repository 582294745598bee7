"""A second try in floats, where the active set is right and rounding alone stands in the way.

Two things spoil such a point when C is large. The sum that gives w cancels, so Newton's steps are added to w
itself. And a constraint that misses by one rounding costs C, so they aim just inside each one.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from symsvm.derivations.numeric.program import Array, Program
from symsvm.solvers.assessment import Judge
from symsvm.solvers.intervals import active_set
from symsvm.solvers.limits import LARGEST_BLOCK
from symsvm.solvers.polish import factorise
from symsvm.solvers.recovery import Candidate, explicit
from symsvm.solvers.rewrites import low_rank_factor
from symsvm.solvers.verdicts import Verdict, examine

#: From the reduced gradient and the rows' shortfalls to the changes of the point and of the prices.
Newton = Callable[[Array, Array], tuple[Array, Array]]
#: How far inside each step aims, in units of the rounding error.
_AIMS = (1, 2, 0, 0.25)


def sharpen(verdict: Verdict) -> Verdict:
    """The best verdict met in a few steps."""
    dual, program = verdict.dual, verdict.dual.program
    active = active_set(program, verdict.recovered.candidate.point, dual.instance.arithmetic)
    free, tight = np.flatnonzero(active.is_free), np.flatnonzero(active.is_tight)
    newton = _low_rank_newton(program, free, tight)
    if newton is None and len(free) + len(tight) > LARGEST_BLOCK:
        return verdict
    newton = newton or factorise(Judge(program), free, tight)
    best = latest = verdict
    for aim in _AIMS:
        recovered, values = latest.recovered, latest.recovered.frame.values
        point, prices = recovered.candidate.point, recovered.candidate.prices
        inside = (program.lower == 0) * aim * latest.assessment.noise[free].max(initial=0)
        step, price_step = newton(recovered.reduced - inside, program.targets - program.rows @ point)
        if not np.isfinite(step).all():
            break
        sharpened = {
            name: values[name] + explicit(dual, lift, (lift.matrix @ step).reshape(lift.shape))
            for name, lift in dual.lifts.items()
            if name not in recovered.frame.geometries
        }
        moved = (point + step).clip(program.lower, program.upper)
        latest = examine(dual, Candidate(moved, prices + price_step, None, sharpened), is_thorough=True)
        best = min(best, latest, key=lambda each: each.assessment.worst)
        if best.holds:
            break
    return best


def _low_rank_newton(program: Program, free: Array, tight: Array) -> Newton | None:
    """With Q = V Vᵀ + a positive diagonal, solve for Vᵀ step and the prices: there are far fewer of those."""
    if program.diagonal is None or not (program.diagonal[free] > 0).all():
        return None
    factor = low_rank_factor(program)
    if factor is None or not factor.shape[1] + len(tight) < min(len(free), LARGEST_BLOCK):
        return None
    rank, give = factor.shape[1], program.diagonal[free]
    columns = np.hstack([factor[free], program.rows.take_rows(tight).take_columns(free).dense().T])
    system = columns.T @ (columns / give[:, None])
    system[np.diag_indices(rank)] += 1
    scale = 1 / np.sqrt(np.maximum(system.diagonal(), np.finfo(float).tiny))
    if not np.isfinite(system).all():
        return None
    inverse = scale[:, None] * np.linalg.pinv(system * scale * scale[:, None], hermitian=True) * scale

    def newton(reduced: Array, shortfall: Array) -> tuple[Array, Array]:
        solution = inverse @ (-(reduced[free] / give) @ columns - np.append(np.zeros(rank), shortfall[tight]))
        step, price_step = np.zeros(program.size), np.zeros(len(shortfall))
        step[free], price_step[tight] = -(reduced[free] + columns @ solution) / give, -solution[rank:]
        return step, price_step

    return newton
