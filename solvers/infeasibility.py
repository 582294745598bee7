"""Proof that no point is feasible: a direction along which the dual improves for ever."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from symsvm.derivations.numeric.arithmetic import RATIONAL, is_finite, product
from symsvm.derivations.numeric.dual import Dual
from symsvm.derivations.numeric.program import Array, Program, Sparse
from symsvm.solvers.exact import Start, pivot
from symsvm.solvers.linear_programs import flatness, lowest_vertex, uncurved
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
    chosen = uncurved(rough, np.flatnonzero(~(is_finite(rough.lower) & is_finite(rough.upper))))
    if not rough.linear[chosen].any():
        return None
    subsets = [chosen]
    if len(chosen) > _FEW:
        vertex = _rough_ray(rough, chosen)
        if vertex is None:
            return None
        used, far = np.flatnonzero(vertex), np.argsort(-abs(runaway[chosen]))[: _FEW // 2]
        subsets = [chosen[used], chosen[np.union1d(used, far)]]
    for subset in subsets:
        for dual in task.precise_duals():
            directions = _directions(dual.program, subset)
            hessian = dual.program.block(subset, subset)
            flattest = replace(directions, coupling=Sparse.of(hessian))
            everything = np.ones(len(subset), bool)
            pivoted = pivot(flattest, Start(everything, ~everything, directions.is_equality), deadline)
            direction = RATIONAL.full(rough.size)
            direction[subset] = pivoted.point
            if ray := verified(dual, direction):
                return ray
            # Only a kernel's rounding can make the least curvature negative.
            if pivoted.status != "unbounded" and product(hessian, pivoted.point) @ pivoted.point >= 0:
                break
    return None


def verified(dual: Dual, direction: Array) -> Ray | None:
    """The ray, if it keeps every bound and row, has no curvature, and improves the dual."""
    program, used = dual.program, np.flatnonzero(direction)
    moves, change = direction[used], program.rows @ direction
    is_open = ~is_finite(np.where(moves > 0, program.upper[used], program.lower[used]))
    keeps_rows = np.where(program.is_equality, change == 0, change >= 0)
    is_flat = not product(program.block(used, used), moves) @ moves
    holds = is_open.all() and keeps_rows.all() and is_flat and program.linear[used] @ moves < 0
    return Ray(dual, direction) if holds else None


def _directions(program: Program, chosen: Array) -> Program:
    """The directions in the chosen variables that keep every bound and row, and gain at the rate 1."""
    linear = program.linear[chosen]
    zeros = linear - linear
    lower, upper = (
        np.where(is_finite(ends), zeros, ends) for ends in (program.lower[chosen], program.upper[chosen])
    )
    rows = program.rows.take_columns(chosen)
    used = np.unique(rows.rows)
    rows = Sparse.stack([rows.take_rows(used), Sparse.of(-linear[None] / (abs(linear).max() or 1))])
    targets = np.append(program.targets[used] * 0, zeros[:1] + 1)
    return Program(zeros, lower, upper, rows, targets, np.append(program.is_equality[used], True))


def _rough_ray(program: Program, chosen: Array) -> Array | None:
    directions, flat = _directions(program, chosen), flatness(program, chosen)
    return lowest_vertex(
        replace(
            directions,
            rows=Sparse.stack([directions.rows, flat]),
            targets=np.append(directions.targets, np.zeros(flat.shape[0])),
            is_equality=np.append(directions.is_equality, np.ones(flat.shape[0], bool)),
        )
    )
