"""Turning one short row per sample into bounds, which is what the fast back end needs."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from symsvm.derivations.numeric.program import Array, KernelTerm, Program, Sparse
from symsvm.solvers.outcome import Outcome
from symsvm.solvers.rewrites import FEW_ROWS, Rewrite

LONGEST_SHORT_ROW = 8


@dataclass(frozen=True, eq=False)
class _Groups:
    """Short rows of one length that share no variable. `members` and `weights` have a line for each."""

    program: Program
    is_short: Array
    members: Array
    weights: Array

    @property
    def lines(self) -> Array:
        return np.arange(len(self.members))

    @property
    def long_rows(self) -> Sparse:
        return self.program.rows.take_rows(np.flatnonzero(~self.is_short))

    @property
    def others(self) -> Array:
        return np.setdiff1d(self.program.everything, self.members)

    def signature(self, seed: int) -> Array:
        """A random mixture of each member's column in every other part of the program but the diagonal."""
        random, program = np.random.default_rng(seed), self.program
        parts = [term.spread for term in program.kernels] + [self.long_rows]
        parts += [] if program.factors is None else [Sparse.of(program.factors)]
        mixed = sum(0.01**k * (part.T @ (1 + random.random(part.shape[0]))) for k, part in enumerate(parts))
        return np.asarray(mixed)[self.members]

    def rebuilt(self, leads: Array, linear: Array, lower: Array, upper: Array) -> Program:
        """The program with copies of each group's lead in place of the group: one for each column given."""
        program, others = self.program, self.others
        sources = [others, *[leads] * linear.shape[1]]

        def columns(matrix: Sparse) -> Sparse:
            return Sparse.stack([matrix.take_columns(source).T for source in sources]).T

        return replace(
            program,
            linear=np.append(program.linear[others], linear.T),
            lower=np.append(program.lower[others], lower.T),
            upper=np.append(program.upper[others], upper.T),
            rows=columns(self.long_rows),
            targets=program.targets[~self.is_short],
            is_equality=program.is_equality[~self.is_short],
            kernels=tuple(KernelTerm(term.gram, columns(term.spread)) for term in program.kernels),
            diagonal=None if program.diagonal is None else program.diagonal[np.concatenate(sources)],
            factors=None if program.factors is None else program.factors[:, np.concatenate(sources)],
        )

    def assembled(self, outcome: Outcome, values: Array) -> tuple[Array, Array, Array]:
        """The original's point, its prices but for the short rows', and the members' reduced gradients."""
        program, others = self.program, self.others
        point, prices = np.zeros(program.size), np.zeros(len(program.targets))
        point[others], point[self.members] = outcome.point[: len(others)], values
        prices[~self.is_short] = outcome.prices
        reduced = program.gradient(point, outcome.products) - program.rows.T @ prices
        return point, prices, reduced[self.members]


def boxed(program: Program) -> Rewrite | None:
    """An equivalent program with few rows, where the short rows allow one."""
    rows = program.rows
    if rows.shape[0] <= FEW_ROWS or not program.kernels or program.coupling is not None:
        return None
    lengths = np.bincount(rows.rows, minlength=rows.shape[0])
    length = int(np.bincount(lengths).argmax())
    is_short = lengths == length
    entries = np.flatnonzero(is_short[rows.rows])
    entries = entries[rows.rows[entries].argsort(kind="stable")]
    members, weights = rows.columns[entries], rows.values[entries]
    if not 2 <= length <= LONGEST_SHORT_ROW or np.bincount(members).max() > 1 or not weights.all():
        return None
    groups = _Groups(program, is_short, members.reshape(-1, length), weights.reshape(-1, length))
    return _as_bounds(groups) or _as_segments(groups)


def _as_bounds(groups: _Groups) -> Rewrite | None:
    """Where all members but one appear nowhere else, the row only limits that one's range."""
    program, members, lines = groups.program, groups.members, groups.lines
    is_live = (groups.signature(0) != 0) | (program.linear[members] != 0)
    is_live |= program.diagonal is not None and program.diagonal[members] != 0
    if (is_live.sum(axis=1) != 1).any():
        return None
    place = is_live.argmax(axis=1)
    leads, slope = members[lines, place], groups.weights[lines, place]
    targets, is_equality = program.targets[groups.is_short], program.is_equality[groups.is_short]
    ends = np.sort([groups.weights * bound[members] for bound in (program.lower, program.upper)], axis=0)
    least, most = np.where(is_live, 0, ends).sum(axis=2)
    low, high = np.sort(np.array([targets - most, np.where(is_equality, targets - least, np.inf)]) / slope, 0)
    lower, upper = np.maximum(low, program.lower[leads]), np.minimum(high, program.upper[leads])

    def restore(outcome: Outcome) -> tuple[Array, Array, tuple[Array, ...]]:
        found = outcome.point[-len(leads) :]
        values = np.where(is_live, found[:, None], 0).clip(program.lower[members], program.upper[members])
        for k in range(members.shape[1]):
            shortfall = targets - (groups.weights * values).sum(axis=1)
            step = np.where(is_equality, shortfall, np.maximum(shortfall, 0)) / groups.weights[:, k]
            moved = _snapped(values[:, k] + step, program.lower[members[:, k]], program.upper[members[:, k]])
            values[:, k] = np.where(is_live[:, k], values[:, k], moved)
        point, prices, reduced = groups.assembled(outcome, values)
        force = reduced[lines, place]
        prices[groups.is_short] = np.where(found == np.where(force > 0, low, high), force / slope, 0)
        return point, prices, outcome.products

    return Rewrite(
        groups.rebuilt(leads, *(v[:, None] for v in (program.linear[leads], lower, upper))), restore
    )


def _as_segments(groups: _Groups) -> Rewrite | None:
    """Members that share a budget and act along one direction, as the pieces of a `max` do.

    Together they add some amount c of the lead's column, at a least cost that is convex and piecewise linear
    in c. Each piece becomes a variable between bounds, and convexity makes them fill in order.
    """
    program, members, lines = groups.program, groups.members, groups.lines
    is_equality = program.is_equality[groups.is_short][:, None]
    extents, signs = program.targets[groups.is_short][:, None] / groups.weights, np.sign(groups.weights)
    is_simplex = (signs == np.where(is_equality, signs[:, :1], -1)) & (program.lower[members] == 0)
    is_simplex &= (extents >= 0) & (extents <= program.upper[members])
    is_simplex &= program.diagonal is None or program.diagonal[members] == 0
    first, second = groups.signature(0), groups.signature(1)
    place = abs(first).argmax(axis=1)
    ratios = first / np.where(first[lines, place] != 0, first[lines, place], 1)[:, None]
    if not is_simplex.all() or not np.allclose(ratios * second[lines, place, None], second, 1e-12, 0):
        return None
    # The simplex's corners: each member at its extent, and for an inequality the origin.
    corners = np.stack([ratios * extents, program.linear[members] * extents])
    corners = np.concatenate([corners, np.where(is_equality, corners[:, :, :1], 0)], axis=2)
    owners = np.where(is_equality, 0, -1)
    owners = np.concatenate([np.broadcast_to(np.arange(members.shape[1]), members.shape), owners], axis=1)
    path = _lower_hull(*corners)
    positions, costs = (np.take_along_axis(each, path, 1) for each in corners)
    widths = np.diff(positions)
    # Each piece is measured from its end nearer to c = 0, so that unused samples keep zero coefficients.
    anchors = np.clip(0, positions[:, :-1], positions[:, 1:])
    anchors[:, 0] -= np.clip(0, positions[:, 0], positions[:, -1])
    slopes = np.diff(costs) / np.where(widths > 0, widths, 1)

    def restore(outcome: Outcome) -> tuple[Array, Array, tuple[Array, ...]]:
        amounts = outcome.point[-widths.size :].reshape(widths.T.shape).sum(axis=0)
        filled = _snapped((amounts[:, None] - positions[:, :-1]) / np.where(widths > 0, widths, np.inf), 0, 1)
        shares = -np.diff(filled, prepend=1, append=0)
        is_owner = np.take_along_axis(owners, path, 1)[:, :, None] == np.arange(members.shape[1])
        point, prices, reduced = groups.assembled(outcome, (shares[:, :, None] * is_owner).sum(1) * extents)
        prices[groups.is_short] = signs[:, 0] * (reduced / abs(groups.weights)).min(axis=1)
        return point, prices, outcome.products

    leads = members[lines, place]
    return Rewrite(
        groups.rebuilt(leads, slopes, positions[:, :-1] - anchors, positions[:, 1:] - anchors), restore
    )


def _lower_hull(positions: Array, costs: Array) -> Array:
    """For each line of points, those on its lower convex hull from left to right, the last one repeated."""
    lines = np.arange(len(positions))
    path = [np.lexsort((costs, positions))[:, 0]]
    for _ in range(positions.shape[1] - 1):
        run, rise = (each - each[lines, path[-1], None] for each in (positions, costs))
        slopes = np.where(run > 0, rise / np.where(run > 0, run, 1), np.inf)
        path.append(np.where((run > 0).any(axis=1), slopes.argmin(axis=1), path[-1]))
    return np.column_stack(path)


def _snapped(values: Array, lower: Array | float, upper: Array | float) -> Array:
    """Within the bounds, and exactly on one where only rounding keeps it off."""
    near = 1e-14 * abs(values).clip(max=abs(np.subtract(upper, lower))).max()
    return np.where(values - near <= lower, lower, np.where(values + near >= upper, upper, values))
