"""Proof that no point is feasible: a direction along which the dual improves for ever."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from symsvm.derivations.numeric.arithmetic import RATIONAL, is_finite
from symsvm.derivations.numeric.dual import Dual
from symsvm.derivations.numeric.program import Array, Program, Sparse
from symsvm.solvers.linear_programs import flatness, lowest_vertex
from symsvm.solvers.exact import pivot
from symsvm.solvers.tasks import Task

#: So many variables are searched in rationals without a hint from floats.
_FEW = 40


@dataclass(frozen=True, eq=False)
class Ray:
    """A verified direction, in rationals."""

    dual: Dual
    direction: Array


def find_ray(task: Task, rough: Program, runaway: Array, deadline: float) -> Ray | None:
    """Let floats, in the `rough` program, say which variables to look among, and look exactly."""
    chosen = np.flatnonzero(~(is_finite(rough.lower) & is_finite(rough.upper)))
    if len(chosen) > _FEW:
        vertex = _rough_ray(rough, chosen)
        if vertex is None:
            return None
        far = np.argsort(-abs(runaway[chosen]))[: _FEW // 2]
        subsets = [chosen[vertex != 0], chosen[np.union1d(np.flatnonzero(vertex), far).astype(int)]]
    else:
        subsets = [chosen] * bool(len(chosen))
    for subset in subsets:
        for dual in task.precise_duals():
            pivoted = pivot(_cone(dual.program, subset), deadline=deadline)
            if pivoted.status != "unbounded":
                break
            direction = RATIONAL.full(rough.size)
            direction[subset] = pivoted.point
            if ray := verified(dual, direction):
                return ray
    return None


def verified(dual: Dual, direction: Array) -> Ray | None:
    """The ray, if it keeps every bound and row, has no curvature, and improves the dual."""
    program, used = dual.program, np.flatnonzero(direction)
    moves, change = direction[used], program.rows @ direction
    is_open = ~is_finite(np.where(moves > 0, program.upper[used], program.lower[used]))
    keeps_rows = np.where(program.is_equality, change == 0, change >= 0)
    is_flat = moves @ program.block(used, used) @ moves == 0
    holds = is_open.all() and keeps_rows.all() and is_flat and program.linear[used] @ moves < 0
    return Ray(dual, direction) if holds else None


def _directions(program: Program, chosen: Array) -> tuple[Array, Array, Sparse, Array]:
    """The bounds and rows that a direction in the chosen variables must keep."""
    zero = program.linear[0] * 0
    lower, upper = (
        np.where(is_finite(ends[chosen]), zero, ends[chosen]) for ends in (program.lower, program.upper)
    )
    rows = program.rows.take_columns(chosen)
    used = np.unique(rows.rows)
    return lower, upper, rows.take_rows(used), program.is_equality[used]


def _cone(program: Program, chosen: Array) -> Program:
    lower, upper, rows, is_equality = _directions(program, chosen)
    hessian = Sparse.of(program.block(chosen, chosen))
    targets = RATIONAL.full(len(is_equality))
    return Program(program.linear[chosen], lower, upper, rows, targets, is_equality, coupling=hessian)


def _rough_ray(program: Program, chosen: Array) -> Array | None:
    lower, upper, rows, is_equality = _directions(program, chosen)
    linear = program.linear[chosen]
    if not linear.any():
        return None
    everything = Sparse.stack([rows, flatness(program, chosen), Sparse.of(linear[None] / abs(linear).max())])
    targets = np.zeros(everything.shape[0])
    targets[-1] = -1
    is_equality = np.concatenate([is_equality, np.ones(len(targets) - len(is_equality), bool)])
    return lowest_vertex(Program(np.zeros(len(chosen)), lower, upper, everything, targets, is_equality))
