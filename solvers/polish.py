"""From an approximate optimum to one near machine precision, by solving the active set's linear system."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack

from symsvm.derivations.numeric.program import Array, Program
from symsvm.solvers.assessment import ROUNDING, TINY, Judge
from symsvm.solvers.limits import LARGEST_BLOCK
from symsvm.solvers.outcome import Outcome

#: Duplicate rows make the system singular; the ridge picks the step of least norm.
RIDGE = 1e-13
REFINEMENTS = 3
DENSE_SIZE = 300


def polish(judge: Judge, start: Outcome, changes: int) -> Outcome:
    """The best point met while correcting the active set of `start` at most `changes` times."""
    program, best = judge.program, start
    point, is_free, is_tight = _active_set(judge, start)
    prices = np.where(is_tight, start.prices, 0)
    gradient = start.gradient + program.times(point - start.point)
    for _ in range(changes + 1):
        free, tight = np.flatnonzero(is_free), np.flatnonzero(is_tight)
        if program.kernels and len(free) + len(tight) > LARGEST_BLOCK:
            break
        solve = factorise(judge, free, tight)
        for _ in range(REFINEMENTS):
            reduced, shortfall = gradient - program.rows.T @ prices, program.targets - program.rows @ point
            step, price_step = solve(reduced, shortfall)
            if not np.isfinite(step).all():
                return best
            fraction, blocker = _ratio_test(program, point, step, shortfall, is_tight)
            moved = (point + fraction * step).clip(program.lower, program.upper)
            if blocker is not None and blocker < program.size:
                moved[blocker] = (program.upper if step[blocker] > 0 else program.lower)[blocker]
            gradient = gradient + program.times(moved - point)
            point, prices = moved, prices + fraction * price_step
            if blocker is not None:
                break
        if blocker is None:
            reached = judge.outcome(start.solver, point, prices, start.iterations)
            if reached.status == "unbounded":
                return reached
            best, gradient = min(reached, best, key=lambda each: each.residual), reached.gradient
            if reached.residual <= ROUNDING or not _release(judge, reached, prices, is_free, is_tight):
                break
        elif blocker < program.size:
            is_free[blocker] = False
        else:
            is_tight[blocker - program.size] = True
    return best


def _active_set(judge: Judge, start: Outcome) -> tuple[Array, Array, Array]:
    """Put a variable on a bound when it is pressed there harder than it is far from it."""
    program = judge.program
    size = (abs(start.point) / judge.units).max(initial=TINY)
    reduced = (start.gradient - program.rows.T @ start.prices) * judge.units
    pressure = (reduced / judge.pull(start.point, start.prices, start.gradient)).clip(-1e-4, 1e-4)
    target = (start.point - size * judge.units * pressure).clip(program.lower, program.upper)
    is_free = (program.lower < target) & (target < program.upper)
    return np.where(is_free, start.point, target), is_free, start.active_rows.copy()


def factorise(judge: Judge, free: Array, tight: Array) -> Callable[[Array, Array], tuple[Array, Array]]:
    """The solver for the step that zeroes the free variables' gradients and the tight rows' shortfalls."""
    program, count = judge.program, len(free)
    rows = program.rows.take_rows(tight).take_columns(free)
    floor = judge.stiffness / judge.units[free] ** 2
    curvatures = np.where(judge.curvatures[free] > 0, np.maximum(judge.curvatures[free], 1e-8 * floor), floor)
    weights = np.bincount(rows.rows, rows.values**2 / curvatures[rows.columns], len(tight))
    scale = 1 / np.sqrt(np.concatenate([curvatures, np.where(weights > 0, weights, 1 / judge.stiffness)]))
    # A row with no free variable cannot be met, so its price stays.
    ridge = np.concatenate([np.full(count, RIDGE), np.where(weights > 0, -RIDGE, -1.0)])
    if program.kernels or program.factors is not None or len(scale) <= DENSE_SIZE:
        matrix = np.zeros((len(scale), len(scale)), order="F")
        matrix[:count, :count] = program.block(free, free)
        matrix[count:, :count] = rows.dense()
        matrix[:count, count:] = matrix[count:, :count].T
        matrix *= scale
        matrix *= scale[:, None]
        matrix[np.diag_indices(len(scale))] += ridge
        factors = lapack.dgetrf(matrix, overwrite_a=True)[:2] if len(scale) else None

        def invert(right: Array) -> Array:
            return np.asarray(lapack.dgetrs(*factors, right)[0]) if factors else right
    else:
        from scipy.sparse import block_array, diags_array
        from scipy.sparse.linalg import splu

        border, scaling = rows.compressed(), diags_array(scale)
        system = block_array([[program.sparse_hessian()[free][:, free], border.T], [border, None]])
        invert = splu((scaling @ system @ scaling + diags_array(ridge)).tocsc()).solve

    def solve(reduced: Array, shortfall: Array) -> tuple[Array, Array]:
        solution = scale * invert(scale * np.concatenate([-reduced[free], shortfall[tight] * (weights > 0)]))
        step, price_step = np.zeros(program.size), np.zeros(len(shortfall))
        step[free], price_step[tight] = solution[:count], -solution[count:]
        return step, price_step

    return solve


def _ratio_test(
    program: Program, point: Array, step: Array, shortfall: Array, is_tight: Array
) -> tuple[float, int | None]:
    """How much of the step is feasible, and the variable or (after them) the row that stops it."""
    room = np.where(step > 0, program.upper - point, point - program.lower)
    approach = np.where(is_tight, 0, -(program.rows @ step))
    rooms, speeds = np.concatenate([room, np.maximum(-shortfall, 0)]), np.concatenate([abs(step), approach])
    blockers = np.flatnonzero(speeds > rooms)
    if not len(blockers):
        return 1.0, None
    fractions = rooms[blockers] / speeds[blockers]
    return float(fractions.min()), int(blockers[fractions.argmin()])


def _release(judge: Judge, reached: Outcome, prices: Array, is_free: Array, is_tight: Array) -> bool:
    """Let go of the bound or row that holds back most. False when none does, and nothing is left to gain."""
    program = judge.program
    violations = judge.violations(reached.point, prices, reached.gradient)
    noise = violations[is_free].max(initial=0)
    held = np.concatenate([np.where(is_free, 0, violations), np.where(program.is_equality, 0, -prices), [0]])
    worst = int(held.argmax())
    if held[worst] <= max(noise, ROUNDING * judge.pull(reached.point, prices, reached.gradient)):
        return _restore(judge, reached, is_free, is_tight) or reached.status != "converged"
    if worst < program.size:
        is_free[worst] = True
    else:
        is_tight[worst - program.size], prices[worst - program.size] = False, 0
    return True


def _restore(judge: Judge, reached: Outcome, is_free: Array, is_tight: Array) -> bool:
    """Where the free variables cannot meet a row, free the one that can at least cost."""
    program = judge.program
    surpluses = judge.surpluses(reached.point)
    errors = np.where(is_tight, surpluses, np.minimum(surpluses, 0))
    if abs(errors).max(initial=0) <= 100 * ROUNDING:
        return False
    if not is_tight[errors != 0].all():
        is_tight |= errors != 0
        return True
    wanted = -(program.rows.T @ np.where(abs(errors) > 100 * ROUNDING, errors, 0))
    can_help = ~is_free & np.where(wanted > 0, ~reached.at_upper, ~reached.at_lower & (wanted < 0))
    helpers = np.flatnonzero(can_help)
    if len(helpers):
        reduced = reached.gradient - program.rows.T @ reached.prices
        is_free[helpers[abs(reduced[helpers] / wanted[helpers]).argmin()]] = True
    return bool(len(helpers))
