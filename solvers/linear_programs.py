"""The small linear programs that explanations pose, in either number type."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Any, cast

import numpy as np

from symsvm.derivations.kernels.gram import Gram
from symsvm.derivations.numeric.program import Array, KernelTerm, Program, Sparse
from symsvm.solvers.exact import Start, independent_columns, pivot

#: Pivots of a Gram matrix with unit diagonal below this are rounding.
_RANK_TOLERANCE = 1e-12
_LARGEST_FACTORED = 6_000
#: So many variables are pivoted in rationals without a hint from floats.
_FEW = 16


def lowest_vertex(program: Program) -> Array | None:
    """A minimiser of a program with no Hessian, or None if it has none."""
    if program.linear.dtype == object:
        pivoted = pivot(program, _rough_start(program) if program.size > _FEW else None)
        return pivoted.point if pivoted.status == "converged" else None
    from scipy.optimize import linprog
    from scipy.sparse import csr_array

    rows, equal = program.rows, program.is_equality
    matrix = csr_array((rows.values, (rows.rows, rows.columns)), shape=rows.shape)
    result = linprog(
        program.linear,
        -matrix[~equal],
        -program.targets[~equal],
        matrix[equal],
        program.targets[equal],
        np.column_stack([program.lower, program.upper]),
        method="highs-ds",
        options={"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10},
    )
    return np.asarray(result.x) if result.status == 0 else None


def _rough_start(program: Program) -> Start | None:
    """The face of the vertex that floats find."""
    rough = in_floats(program)
    rows, lower, upper, targets = rough.rows, rough.lower, rough.upper, rough.targets
    vertex = lowest_vertex(rough)
    if vertex is None:
        return None
    is_tight = rows @ vertex - targets <= _RANK_TOLERANCE * (abs(rows) @ abs(vertex) + abs(targets))
    return Start((lower < vertex) & (vertex < upper), vertex >= upper, is_tight | program.is_equality)


def in_floats(program: Program) -> Program:
    """A program of rationals, rounded."""

    def rounded(part: Any) -> Any:
        if isinstance(part, Sparse):
            return replace(part, values=rounded(part.values))
        return part.astype(float) if isinstance(part, np.ndarray) and part.dtype == object else part

    grams = (cast(Gram, term.gram) for term in program.kernels)
    kernels = tuple(
        KernelTerm(Gram(gram.kernel, rounded(gram.points), float(gram.weight)), rounded(term.spread))
        for gram, term in zip(grams, program.kernels, strict=True)
    )
    parts = {each.name: rounded(getattr(program, each.name)) for each in fields(program)}
    return replace(Program(**parts), kernels=kernels, constant=float(program.constant))


def rank(matrix: Array) -> int:
    if matrix.dtype == object:
        return len(independent_columns(matrix))
    return int(np.linalg.matrix_rank(matrix)) if matrix.size else 0


def uncurved(program: Program, chosen: Array) -> Array:
    """The chosen variables that have no curvature of their own. Only they can move along a flat direction."""
    return chosen if program.diagonal is None else chosen[program.diagonal[chosen] == 0]


def flatness(program: Program, chosen: Array) -> Sparse:
    """Rows that vanish at a direction in the chosen, `uncurved` variables exactly when the Hessian does."""
    rows = Sparse.stack([Sparse.empty(0, len(chosen), program.linear.dtype), *_flat_parts(program, chosen)])
    if program.linear.dtype == object:
        matrix = rows.dense()
        return Sparse.of(matrix[independent_columns(matrix.T)])
    largest = np.zeros(rows.shape[0])
    np.maximum.at(largest, rows.rows, abs(rows.values))
    return Sparse(rows.rows, rows.columns, rows.values / largest[rows.rows], rows.shape)


def _flat_parts(program: Program, chosen: Array) -> Iterator[Sparse]:
    for term in program.kernels:
        yield _flat_kernel(term, chosen)
    if program.factors is not None:
        yield Sparse.of(program.factors[:, chosen])
    if program.coupling is not None:
        yield program.coupling.take_rows(chosen).take_columns(chosen)


def _flat_kernel(term: KernelTerm, chosen: Array) -> Sparse:
    """The components of the vector that a direction builds."""
    spread = term.spread.take_columns(chosen)
    used = np.unique(spread.rows)
    spread, gram = spread.take_rows(used), cast(Gram, term.gram)
    if gram.kernel.is_linear:
        return Sparse.of((spread.T @ gram.points[used]).T)
    if gram.points.dtype == object and gram.kernel.is_rational:
        block = gram.block(used, used)
        return Sparse.of((spread.T @ block[:, independent_columns(block)]).T)
    if len(used) and gram.kernel.is_rational and len(used) <= _LARGEST_FACTORED:
        from scipy.linalg.lapack import dpstrf

        block = gram.block(used, used)
        lengths = np.sqrt(np.maximum(abs(block.diagonal()), np.finfo(float).tiny))
        factor, order, found, _ = dpstrf(block / lengths / lengths[:, None], tol=_RANK_TOLERANCE, lower=True)
        if found < len(used):
            features = np.tril(factor[:, :found])[np.argsort(order)] * lengths[:, None]
            return Sparse.of((spread.T @ features).T)
    # With independent features, only copies of one point can cancel.
    firsts: dict[tuple[Any, ...], int] = {}
    copies = np.array(
        [firsts.setdefault(tuple(each), k) for k, each in enumerate(gram.points[used].tolist())], int
    )
    return Sparse(copies[spread.rows], spread.columns, spread.values, spread.shape)
