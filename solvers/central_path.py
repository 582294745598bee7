"""Mehrotra's interior-point method for Q = V Vᵀ + a diagonal, followed until it shows the optimum's face.

Each step solves a system of the size of the rank. Through PIQP, which is not told of that structure, a whole
fit of 300 to 1,500 rows takes two to five times as long.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from scipy.linalg import lapack

from symsvm.derivations.numeric.program import Array
from symsvm.solvers.faces import Face, Faces, Iterate, Step

MOST_STEPS = 100
#: The share of the way to the nearest bound that a step goes.
REACH = 0.98
#: Relative gaps: faces are watched below the first, and rounding takes over below the last.
WATCHED_GAP, FIRST_GAP, LAST_GAP = 3e-3, 1e-4, 1e-13
#: An infinite bound stands this far away, with no force.
_FAR = 1e100


class _Path:
    """A point strictly within the bounds.

    `slacks` and `forces` have a row for the lower bounds and one, negative, for the upper.
    """

    def __init__(self, faces: Faces, factor: Array) -> None:
        program, self.rank = faces.program, factor.shape[1]
        self.faces, self.columns = faces, np.empty((self.rank + len(faces.rows), program.size))
        self.columns[: self.rank], self.columns[self.rank :] = factor.T, faces.rows
        self.targets = np.concatenate([np.zeros(self.rank), program.targets])
        self.identity = np.diag(1.0 * (np.arange(len(self.columns)) < self.rank))

        bounds, widths = np.array([program.lower, program.upper]), program.upper - program.lower
        self.is_fixed = widths == 0
        self.is_bounded = np.isfinite(bounds) > self.is_fixed
        self.is_open, self.count = ~self.is_bounded, np.count_nonzero(self.is_bounded)
        self.ridge = np.where(self.is_fixed, np.inf, faces.diagonal + 1e-13 * faces.stiffness)
        is_boxed = widths < np.inf
        typical = widths.sum(where=is_boxed) / np.count_nonzero(is_boxed) / 2
        half, sides = np.where(is_boxed, widths / 2, typical), np.array([[1], [-1]])
        self.point = np.minimum(np.maximum(0, program.lower + half), program.upper - half)
        self.slacks = np.where(self.is_bounded, self.point - bounds, _FAR * sides)
        slope = abs(program.linear).sum() / program.size
        self.forces = self.is_bounded * (3 * slope * half / self.slacks)
        self.prices, self.gap = faces.origin.prices, np.vdot(self.slacks, self.forces)

    def advance(self) -> tuple[float, Array]:
        """Take a step. Return the relative gap, and the bounds whose slack fell faster than their force."""
        program, slacks, forces = self.faces.program, self.slacks, self.forces
        ratios = forces / slacks
        give = 1 / (ratios[0] + ratios[1] + self.ridge)
        scaled = self.columns * np.sqrt(give)
        root, failure = lapack.dpotrf(scaled.dot(scaled.T) + self.identity, lower=True, clean=False)

        def direction(pull: Array) -> tuple[Array, Array]:
            step = pull * give
            weights = lapack.dpotrs(root, self.columns.dot(self.point + step) - self.targets, lower=True)[0]
            return step - weights.dot(self.columns) * give, weights

        # Changes are relative to the slacks and to the forces. The first direction aims at a gap of 0.
        pull = (
            -program.linear if program.diagonal is None else -program.linear - program.diagonal * self.point
        )
        change = direction(pull)[0] / slacks
        length = 1 / max(1, -change.min(), 1 + change.max())
        aims = forces * change * (1 + change)
        share_left = max(1 - length - length**2 * np.vdot(slacks, aims) / self.gap, 0)
        aims += self.is_bounded * (share_left**4 * self.gap / self.count) / slacks
        step, weights = direction(pull + aims[0] + aims[1])
        change = step / slacks
        growth = aims / (forces + self.is_open) - change - 1
        length = REACH / max(REACH, -change.min(), -growth.min())
        step *= length
        slacks += step
        forces *= 1 + length * growth
        self.point, self.prices, self.gap = self.point + step, -weights[self.rank :], np.vdot(slacks, forces)
        size = abs(pull.dot(self.point)) + weights[: self.rank].dot(weights[: self.rank])
        return np.inf if failure else self.gap / size, self.is_bounded & (change < growth)

    def face(self, is_held: Array) -> Face:
        program = self.faces.program
        values = np.where(is_held[0], program.lower, np.where(is_held[1], program.upper, self.point))
        return Face(~(is_held[0] | is_held[1] | self.is_fixed), values)


def central_path(faces: Faces, factor: Array) -> Iterator[Step]:
    """A step for each face that the path settles on. It needs a linear term, and some variable boxed in."""
    path, wanted, was_held = _Path(faces, factor), FIRST_GAP, None
    for _ in range(MOST_STEPS):
        gap, is_held = path.advance()
        if not gap < np.inf:
            return
        has_settled = was_held is not None and np.count_nonzero(is_held != was_held) <= 1
        if (gap < wanted and has_settled) or gap < LAST_GAP:
            gradient = faces.program.linear + factor.dot(path.point.dot(factor))
            here = Iterate(path.point, gradient, path.prices)
            yield Step(here, path.face(is_held), 1e-3 * gap * faces.stiffness, gap * faces.scale(here), 1)
            wanted = gap / 100
        if gap < LAST_GAP:
            return
        was_held = is_held if gap < WATCHED_GAP else None
