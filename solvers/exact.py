"""An active-set method in rational arithmetic, for programs that may be singular and degenerate.

Each row gets one more variable, its surplus, and is `tight` while that variable is held still. The `free`
variables and the tight rows always make a nonsingular system, in which the free variables are optimal.
Floats only suggest where to start: every number here is computed from the data.
"""

from __future__ import annotations

from dataclasses import dataclass
from time import thread_time
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat, nmod_mat

from symsvm.derivations.numeric.arithmetic import RATIONAL, is_finite, product
from symsvm.derivations.numeric.program import Array, Program
from symsvm.derivations.progress import report
from symsvm.solvers.outcome import Status

_ZERO, _ONE = fmpq(0), fmpq(1)
_MOST_PIVOTS_PER_VARIABLE = 200
_PRIME = 4_611_686_018_427_387_847


@dataclass(frozen=True, eq=False)
class Start:
    """A guess at the active set, as masks. `is_high` puts a variable that is not free on its upper bound."""

    is_free: Array
    is_high: Array
    is_tight: Array
    #: Where to hold free variables that the others make redundant. By default, on a bound.
    point: Array | None = None


@dataclass(frozen=True, eq=False)
class Pivoted:
    """If `unbounded`, `point` is a feasible direction of descent with no positive curvature.

    If `infeasible`, `prices` weigh the rows so that no point within the bounds meets their sum.
    """

    status: Status
    point: Array
    prices: Array


def pivot(program: Program, start: Start | None = None, deadline: float = np.inf) -> Pivoted:
    """Solve a program of rationals. It fails only at the `deadline`, a reading of `time.thread_time`."""
    return _Pivots(program, deadline).run(start)


def independent_columns(matrix: Array) -> list[int]:
    """The first columns that span all of them.

    Elimination modulo a prime is far quicker than in fractions. What it finds independent is so, and it
    misses a column only if the prime divides a determinant.
    """
    if not matrix.size:
        return []
    echelon, rank = nmod_mat(fmpq_mat(matrix.tolist()).numer_denom()[0], _PRIME).rref()
    pivots: list[int] = []
    for column in range(matrix.shape[1]):
        if len(pivots) < rank and echelon[len(pivots), column] != 0:
            pivots.append(column)
    return pivots


def _solve(matrix: Array, right: Array) -> Array:
    """Raises ZeroDivisionError if the matrix is singular."""
    if not len(right):
        return right
    solution = fmpq_mat(matrix.tolist()).solve(fmpq_mat(len(right), 1, right.tolist()))
    return np.array(solution.entries(), object)


class _Pivots:
    def __init__(self, program: Program, deadline: float) -> None:
        self.program, self.deadline = program, deadline
        self.size, self.height = program.size, len(program.targets)
        lower = np.concatenate([program.lower, RATIONAL.full(self.height)])
        upper = np.concatenate([program.upper, np.where(program.is_equality, _ZERO, np.inf)])
        self.has_lower, self.has_upper = is_finite(lower), is_finite(upper)
        self.lower, self.upper = (
            np.where(self.has_lower, lower, _ZERO),
            np.where(self.has_upper, upper, _ZERO),
        )
        self.rows = program.rows.dense() + _ZERO
        self.values = RATIONAL.full(self.size + self.height)
        self.free: list[int] = []
        self.tight: list[int] = []
        self.columns: dict[int, Array] = {}

    def run(self, start: Start | None) -> Pivoted:
        if (self.has_lower & self.has_upper & (self.lower > self.upper)).any():
            return Pivoted("infeasible", self.values[: self.size], RATIONAL.full(self.height))
        if start is None or not self._jump(start):
            self._rest(np.zeros(self.size, bool) if start is None else start.is_high)
            self.free, self.tight = [], []
            stuck = self._descend(feasible=False)
            if stuck.status != "converged":
                return stuck
        return self._descend(feasible=True)

    def _rest(self, is_high: Array) -> None:
        """Put each variable on a bound, or at 0 if it has none."""
        is_high = self.has_upper[: self.size] & (is_high | ~self.has_lower[: self.size])
        self._place(np.where(is_high, self.upper[: self.size], self.lower[: self.size]))

    def _place(self, point: Array) -> None:
        self.values = np.concatenate([point, self.program.rows @ point - self.program.targets])

    def _violations(self) -> Array:
        """-1 below the lower bound, 1 above the upper, 0 between."""
        above, below = (
            self.has_upper & (self.values > self.upper),
            self.has_lower & (self.values < self.lower),
        )
        return np.asarray(above.astype(int) - below)

    def _jump(self, start: Start) -> bool:
        """Solve the guessed system, fixing variables that leave their bounds. True if that ends feasible."""
        is_high, guessed = start.is_high.copy(), np.flatnonzero(start.is_free)
        hessian = self.program.block(guessed, guessed) + _ZERO
        kept, is_redundant = np.arange(len(guessed)), np.zeros(self.size, bool)
        while thread_time() < self.deadline:
            self._rest(is_high)
            if start.point is not None:
                self._place(np.where(is_redundant, start.point, self.values[: self.size]))
            rows = np.flatnonzero(start.is_tight)
            rows = rows[independent_columns(self.rows[np.ix_(rows, guessed[kept])].T)]
            self.free, self.tight = guessed[kept].tolist(), rows.tolist()
            point = self.values[: self.size].copy()
            gradient = self._gradient(point)
            matrix = self._system(hessian[np.ix_(kept, kept)])
            try:
                step = _solve(matrix, -np.concatenate([gradient[self.free], self.values[self.size + rows]]))
            except ZeroDivisionError:
                # The rows are independent, so with them first the dependent columns are all variables.
                order = np.roll(np.arange(len(matrix)), len(rows))
                kept = kept[[k for k in order[independent_columns(matrix[:, order])] if k < len(kept)]]
                is_redundant[np.setdiff1d(self.free, guessed[kept])] = True
                continue
            point[self.free] += step[: len(kept)]
            self._place(point)
            violations = self._violations()
            outside = violations[self.free]
            if not outside.any():
                return not violations.any()
            is_high[self.free] = np.where(outside == 0, is_high[self.free], outside > 0)
            kept = kept[outside == 0]
        return False

    def _gradient(self, point: Array) -> Array:
        """A kernel of low rank multiplies faster than its columns do."""
        if self.program.kernels and all(term.gram.features is not None for term in self.program.kernels):
            return np.asarray(self.program.gradient(point) + _ZERO)
        used = np.flatnonzero(point).tolist()
        return np.asarray(
            self.program.linear + (product(self._hessian_columns(used), point[used]) if used else _ZERO)
        )

    def _system(self, hessian: Array) -> Array:
        border = self.rows[np.ix_(self.tight, self.free)]
        corner = RATIONAL.full((len(self.tight), len(self.tight)))
        return np.vstack([np.hstack([hessian, border.T]), np.hstack([border, corner])])

    def _hessian_columns(self, chosen: list[int]) -> Array:
        missing = [column for column in chosen if column not in self.columns]
        if missing:
            block = self.program.block(None, np.array(missing)) + _ZERO
            self.columns.update(zip(missing, block.T, strict=True))
        return np.array([self.columns[column] for column in chosen], object).reshape(-1, self.size).T

    def _matrix(self, feasible: bool) -> Array:
        if not feasible or not self.free:
            return self._system(RATIONAL.full((len(self.free), len(self.free))))
        return self._system(self._hessian_columns(self.free)[self.free])

    def _descend(self, feasible: bool) -> Pivoted:
        """Minimise the objective or, until the point is feasible, the sum of the rows' violations."""
        size, is_stalled, moving = self.size, False, None
        gradient = self._gradient(self.values[:size]) if feasible else RATIONAL.full(size)
        for count in range(_MOST_PIVOTS_PER_VARIABLE * (len(self.values) + 1)):
            if thread_time() > self.deadline:
                break
            report("exact pivots", count)
            violations = self._violations()
            if not feasible:
                if not violations.any():
                    return Pivoted("converged", self.values[:size], RATIONAL.full(self.height))
                gradient = violations[size:].astype(object) @ self.rows
            prices = self._prices(gradient, feasible, moving)
            reduced = np.concatenate([gradient - self.program.rows.T @ prices, prices])
            moving = self._entering(reduced, moving, is_stalled)
            if moving is None:
                weights = prices - violations[size:].astype(object)
                return Pivoted("converged" if feasible else "infeasible", self.values[:size], weights)
            direction, bend = self._direction(moving, -_ONE if reduced[moving] > 0 else _ONE, feasible)
            curvature = direction[:size] @ bend
            length, blocker = self._ratio_test(direction, violations)
            if curvature > 0 and (length is None or abs(reduced[moving]) < length * curvature):
                length, blocker = abs(reduced[moving]) / curvature, None
            if length is None:
                return Pivoted("unbounded", direction[:size], prices)
            self.values, gradient = self.values + length * direction, gradient + length * bend
            is_stalled = not length
            if blocker is None:
                self._release(moving)
            elif blocker != moving:
                self._hold(blocker)
                if not feasible:
                    self._release(moving)
        return Pivoted("failed", self.values[:size], RATIONAL.full(self.height))

    def _prices(self, gradient: Array, feasible: bool, moving: int | None) -> Array:
        """The rows' prices. If the last blocker left the system singular, the moving variable replaces it."""
        right = np.concatenate([gradient[self.free], RATIONAL.full(len(self.tight))])
        try:
            solution = _solve(self._matrix(feasible), right)
        except ZeroDivisionError:
            if moving is None:
                raise
            self._release(moving)
            return self._prices(gradient, feasible, None)
        prices = RATIONAL.full(self.height)
        prices[self.tight] = solution[len(self.free) :]
        return prices

    def _entering(self, reduced: Array, moving: int | None, is_stalled: bool) -> int | None:
        can_rise, can_fall = (
            ~self.has_upper | (self.values < self.upper),
            ~self.has_lower | (self.values > self.lower),
        )
        gains = (can_rise & (reduced < 0)) | (can_fall & (reduced > 0))
        if moving is not None and gains[moving]:
            return moving
        candidates = np.flatnonzero(gains)
        if not len(candidates):
            return None
        # Bland's rule, the least index, cannot cycle through steps of length zero.
        return int(candidates[0 if is_stalled else abs(reduced[candidates]).argmax()])

    def _direction(self, moving: int, sign: Any, feasible: bool) -> tuple[Array, Array]:
        """The change of every variable that keeps the free ones optimal, and the change of the gradient."""
        step, right = RATIONAL.full(self.size), RATIONAL.full(len(self.free) + len(self.tight))
        if moving < self.size:
            step[moving] = sign
            right[len(self.free) :] = -sign * self.rows[self.tight, moving]
            if feasible:
                right[: len(self.free)] = -sign * self._hessian_columns([moving])[self.free, 0]
        else:
            right[len(self.free) + self.tight.index(moving - self.size)] = sign
        step[self.free] = _solve(self._matrix(feasible), right)[: len(self.free)]
        used = np.flatnonzero(step).tolist()
        bend = product(self._hessian_columns(used), step[used]) if feasible and used else step * 0
        return np.concatenate([step, self.program.rows @ step + _ZERO]), bend

    def _ratio_test(self, direction: Array, violations: Array) -> tuple[Any, int | None]:
        """The longest feasible step and the variable that ends it. A violated bound ends it when met."""
        length, blocker = None, None
        for index in np.flatnonzero(direction).tolist():
            is_rising = direction[index] > 0
            if violations[index] == (1 if is_rising else -1):
                continue
            is_upper = is_rising != bool(violations[index])
            if (self.has_upper if is_upper else self.has_lower)[index]:
                room = ((self.upper if is_upper else self.lower)[index] - self.values[index]) / direction[
                    index
                ]
                if length is None or room < length:
                    length, blocker = room, index
        return length, blocker

    def _release(self, index: int) -> None:
        if index < self.size:
            self.free.append(index)
        else:
            self.tight.remove(index - self.size)

    def _hold(self, index: int) -> None:
        if index < self.size:
            self.free.remove(index)
        else:
            self.tight.append(index - self.size)
