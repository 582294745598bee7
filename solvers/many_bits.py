"""An active-set method in many bits, for programs that floats cannot resolve and rationals pivot too slowly.

The rows are enforced by an augmented Lagrangian, which leaves only bounds, so any start will do. Each round
takes the free variables and the worst violators, and pivots among those alone. It then computes the gradient
again from the data, so that no rounding accumulates.
"""

from __future__ import annotations

from time import thread_time
from typing import Any

import numpy as np
from flint import arb, arb_mat

from symsvm.derivations.numeric.arithmetic import RATIONAL, is_finite
from symsvm.derivations.numeric.precise import precision
from symsvm.derivations.numeric.program import Array, Program
from symsvm.derivations.progress import report
from symsvm.solvers.exact import Pivoted
from symsvm.solvers.outcome import Status
from symsvm.solvers.rewrites import with_slacks

#: Each update of the prices gains about this many bits.
_PENALTY_BITS = 32
_ENTERING, _PIVOTS, _MOST_ROUNDS = 48, 96, 300
#: Stands for an infinite bound, with which FLINT cannot calculate.
_FAR = arb(2) ** 1_000_000

#: FLINT's numbers carry an error radius, which would soon swamp every comparison.
_midpoints = np.frompyfunc(lambda value: arb(value).mid(), 1, 1)
_fractions = np.frompyfunc(arb.fmpq, 1, 1)


def descend_in_bits(program: Program, start: Array, stiffness: float, bits: int, deadline: float) -> Pivoted:
    """Solve a program of rationals to about `bits` bits. `stiffness` is its largest curvature, roughly.

    Whatever the status, the point is the last one reached, and each variable on a bound is exactly there.
    """
    # An inverse can lose as many bits as the data has, and the penalty's twice.
    with precision(2 * (bits + _PENALTY_BITS)):
        rounds = _Rounds(with_slacks(program), start, arb(stiffness), bits)
        status = rounds.run(deadline)
        return Pivoted(status, rounds.point()[: program.size], rounds.prices)


def _matrix(array: Array) -> Any:
    return arb_mat(*array.shape, array.ravel().tolist())


def _array(matrix: Any) -> Array:
    return np.fromiter(matrix.mid().entries(), object).reshape(matrix.nrows(), matrix.ncols())


class _Rounds:
    def __init__(self, program: Program, start: Array, stiffness: Any, bits: int) -> None:
        self.program, self.stiffness, self.roundoff = program, stiffness, arb(2) ** -bits
        self.lower, self.upper = (
            _midpoints(np.where(is_finite(ends), ends, far))
            for ends, far in ((program.lower, -_FAR), (program.upper, _FAR))
        )
        padded = np.append(start, RATIONAL.full(program.size - len(start)))
        self.values = np.minimum(np.maximum(_midpoints(padded), self.lower), self.upper)
        self.slope = _midpoints(abs(program.linear)).max()
        self.norms = RATIONAL.full(len(program.targets))
        np.maximum.at(self.norms, program.rows.rows, abs(program.rows.values))
        self.norms[self.norms == 0] += 1
        self.penalties = stiffness.fmpq() * 2**_PENALTY_BITS / self.norms**2
        self.prices = RATIONAL.full(len(program.targets))
        self.free, self.inverse = np.zeros(0, np.intp), np.zeros((0, 0), object)

    def point(self) -> Array:
        point = np.where(self.values == self.lower, self.program.lower, _fractions(self.values))
        return np.where(self.values == self.upper, self.program.upper, point)

    def run(self, deadline: float) -> Status:
        program = self.program
        last, gradient = RATIONAL.full(program.size), _midpoints(program.linear)
        for count in range(_MOST_ROUNDS + program.size):
            if thread_time() > deadline:
                break
            report("rounds in many bits", count)
            point = self.point()
            last, gradient = point, _midpoints(gradient + program.times(point - last))
            errors = program.rows @ point - program.targets
            prices = self.prices - self.penalties * errors
            reduced = _midpoints(gradient - program.rows.T @ prices)
            reach = (abs(self.values).sum() + self.slope / self.stiffness).mid()
            noise = (self.roundoff * self.stiffness * reach).mid()
            if self.slope > 0 and noise > self.slope / 2**16:
                return "unbounded"
            pulls = _pulls(reduced, self.values, self.lower, self.upper)
            pulls[self.free] = arb(0)
            violators = np.flatnonzero(pulls > noise)
            if not len(violators):
                is_still = (abs(reduced[self.free]) <= noise).all()
                self.prices = _fractions(_midpoints(prices))
                if is_still and (_midpoints(abs(errors) / self.norms) <= self.roundoff * reach).all():
                    for ends in (self.lower, self.upper):
                        is_near = _midpoints(abs(self.values - ends)) <= self.roundoff * reach
                        self.values[is_near] = ends[is_near]
                    return "converged"
                reduced = _midpoints(gradient - program.rows.T @ (prices - self.penalties * errors))
            entering = violators[np.argsort(-pulls[violators].astype(float))[:_ENTERING]]
            if not self._round(entering, reduced, noise):
                return "unbounded"
        return "failed"

    def _round(self, entering: Array, reduced: Array, noise: Any) -> bool:
        chosen, count = np.concatenate([self.free, entering]), len(self.free)
        rows = self.program.rows.take_columns(chosen)
        weighted = rows.take_columns(np.arange(count, len(chosen))).dense() * self.penalties[:, None]
        columns = self.program.block(chosen, entering) + rows.T @ weighted
        border, inverse = _matrix(columns[:count]), _matrix(self.inverse)
        solved = (inverse * border).mid()
        schur, across = _array(_matrix(columns[count:]) - border.transpose() * solved), _array(solved)
        residual = _matrix(reduced[self.free, None])
        tableau = _Tableau(
            np.block([[-self.inverse, across], [across.T, schur]]),
            np.arange(len(chosen)) < count,
            _midpoints(self.values[chosen] - np.append(_array(inverse * residual), [0] * len(entering))),
            _midpoints(
                reduced[chosen] - np.append(reduced[self.free], _array(solved.transpose() * residual))
            ),
            self.lower[chosen],
            self.upper[chosen],
        )
        is_bounded = tableau.minimise(noise)
        self.values[chosen] = tableau.values
        self.free, self.inverse = chosen[tableau.is_free], tableau.inverse()
        return is_bounded


def _pulls(gradient: Array, values: Array, lower: Array, upper: Array) -> Array:
    """The size of each gradient that its variable has room to follow."""
    return np.where(np.where(gradient > 0, values > lower, values < upper), abs(gradient), arb(0))


class _Tableau:
    """The Hessian of a few variables, swept on the free ones, whose gradients are zero.

    Column j says how the free values fall, and the other gradients rise, as variable j rises. A sweep is an
    update of rank one, and is applied only to the columns that are asked for.
    """

    def __init__(
        self, start: Array, is_free: Array, values: Array, gradient: Array, lower: Array, upper: Array
    ) -> None:
        self.start, self.is_free, self.values, self.gradient = start, is_free, values, gradient
        self.lower, self.upper = lower, upper
        self.updates = arb_mat(len(values), _PIVOTS)
        self.pivots: list[Any] = []

    def minimise(self, noise: Any) -> bool:
        """Pivot until no gradient is above `noise` or the updates are full. False if a descent has no end."""
        while len(self.pivots) < _PIVOTS and (outside := np.flatnonzero(self._clipped() != self.values)).size:
            self._sweep(outside[0], self._column(outside[0]))
            self._move(outside[0], self._column(outside[0]), self._clipped()[outside[0]])
        self.values, moving = self._clipped(), None
        while len(self.pivots) < _PIVOTS:
            held = np.flatnonzero(~self.is_free) if moving is None else np.array([moving])
            pulls = _pulls(self.gradient[held], self.values[held], self.lower[held], self.upper[held])
            if pulls.max(initial=noise) > noise:
                moving = int(held[pulls.argmax()])
            elif moving is None:
                break
            else:
                moving = None
                continue
            column = self._column(moving)
            length, blocker, end = self._ratio_test(moving, column)
            if column[moving] > 0 and (least := abs(self.gradient[moving]) / column[moving]).mid() < length:
                self._move(moving, column, self.values[moving] - self.gradient[moving].sgn() * least)
                self._sweep(moving, column)
                moving = None
            elif length > _FAR.sqrt():
                return False
            elif blocker == moving:
                self._move(moving, column, end)
            else:
                # The moving variable goes on, so that a block with no curvature is never swept.
                self._move(moving, column, self.values[moving] - self.gradient[moving].sgn() * length)
                self._sweep(blocker, self._column(blocker))
                self.values[blocker] = end
        return True

    def inverse(self) -> Array:
        """The inverse of the free variables' block."""
        free = np.flatnonzero(self.is_free)
        if not self.pivots:
            return np.asarray(-self.start[np.ix_(free, free)])
        updates = _array(self.updates)[free, : len(self.pivots)]
        change = _matrix(updates) * _matrix(_midpoints(updates / self.pivots).T)
        return _array(change - _matrix(self.start[np.ix_(free, free)]))

    def _clipped(self) -> Array:
        return np.asarray(np.minimum(np.maximum(self.values, self.lower), self.upper))

    def _column(self, index: int) -> Array:
        weights = arb_mat(_PIVOTS, 1)
        for place, pivot in enumerate(self.pivots):
            weights[place, 0] = (self.updates[index, place] / pivot).mid()
        return _array(_matrix(self.start[index, :, None]) - self.updates * weights).ravel()

    def _ratio_test(self, moving: int, column: Array) -> tuple[Any, int, Any]:
        """How far the variable can follow its gradient, the variable that stops it, and that one's bound."""
        changing = np.append(moving, np.flatnonzero(self.is_free & (column != 0)))
        speeds = np.append(arb(-1), column[changing[1:]]) * self.gradient[moving].sgn()
        ends = np.where(speeds > 0, self.upper[changing], self.lower[changing])
        lengths = _midpoints((ends - self.values[changing]) / speeds)
        first = lengths.argmin()
        return lengths[first], int(changing[first]), ends[first]

    def _move(self, index: int, column: Array, value: Any) -> None:
        change, free = column * (value.mid() - self.values[index]), self.is_free
        self.values[free] = _midpoints(self.values[free] - change[free])
        self.gradient[~free] = _midpoints(self.gradient[~free] + change[~free])
        self.values[index] = value.mid()

    def _sweep(self, index: int, column: Array) -> None:
        """Free a variable, or hold it. Its own row is written out, because the update would cancel there."""
        pivot, place = column[index], len(self.pivots)
        self.pivots.append(pivot)
        for row, value in enumerate(column):
            self.updates[row, place] = value
        for earlier in range(place + 1):
            self.updates[index, earlier] = 0
        self.start[index] = self.start[:, index] = _midpoints(
            column / (-pivot if self.is_free[index] else pivot)
        )
        self.start[index, index], self.gradient[index] = (-1 / pivot).mid(), arb(0)
        self.is_free[index] = not self.is_free[index]
