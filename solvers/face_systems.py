"""Newton's step on a face, in the most accurate way that the Hessian's structure allows.

With Q = V Vᵀ + a diagonal, factorising V and not Q halves the digits that are lost.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy.linalg import cho_solve, qr, solve_triangular

from symsvm.derivations.numeric.program import Array, Program
from symsvm.solvers.assessment import Judge
from symsvm.solvers.limits import LARGEST_BLOCK
from symsvm.solvers.polish import factorise
from symsvm.solvers.rewrites import FEW_ROWS, low_rank_factor

#: From the reduced gradient and the rows' shortfalls to the changes of the point and of the prices.
Newton = Callable[[Array, Array], tuple[Array, Array]]
#: Ridges, relative to a column's length. The first is for columns that are known to be dependent.
_RIDGE, _LEAST_RIDGE = 3e-7, 1e-14


def newton_on(program: Program, free: Array, tight: Array) -> Newton | None:
    """None if the face is too large to factorise."""
    factor = low_rank_factor(program) if len(tight) <= FEW_ROWS and len(free) else None
    is_small = len(free) + len(tight) <= LARGEST_BLOCK
    if factor is None or not np.isfinite(factor).all():
        return factorise(Judge(program), free, tight) if is_small else None
    rows = program.rows.take_rows(tight).take_columns(free).dense()
    roots = np.zeros(len(free)) if program.diagonal is None else np.sqrt(program.diagonal[free])
    factor = factor[free]
    longest = np.hypot(np.linalg.norm(factor, axis=1), roots).max() or 1
    if factor.shape[1] + len(tight) < min(len(free), LARGEST_BLOCK):
        solve = _by_features(factor, rows, np.where(roots > 0, roots, _RIDGE * longest))
    elif is_small:
        solve = _by_variables(factor, rows, roots, longest)
    else:
        return None

    def newton(reduced: Array, shortfall: Array) -> tuple[Array, Array]:
        step, price_step = np.zeros(program.size), np.zeros(len(shortfall))
        step[free], price_step[tight] = solve(reduced[free], shortfall[tight] * rows.any(axis=1))
        return step, price_step

    return newton


def _by_features(factor: Array, rows: Array, roots: Array) -> Newton:
    """With a positive diagonal, it is a least-squares problem in Vᵀ step and the prices, which are few."""
    rank, columns = factor.shape[1], np.hstack([factor, rows.T]) / roots[:, None]
    lengths = np.linalg.norm(columns[:, rank:], axis=0)
    is_independent = not len(rows) or np.linalg.matrix_rank(rows) == np.count_nonzero(lengths)
    ridge = np.append(np.ones(rank), np.where(lengths > 0, (0 if is_independent else _RIDGE) * lengths, 1))
    basis, triangle = qr(np.vstack([columns, np.diag(ridge)]), mode="economic", check_finite=False)

    def solve(reduced: Array, shortfall: Array) -> tuple[Array, Array]:
        residual = np.append(reduced / roots, np.zeros(len(ridge)))
        weights = wanted = solve_triangular(
            triangle, np.append(np.zeros(rank), shortfall), "T", check_finite=False
        )
        # The second pass removes the first one's rounding, which the largest curvature would magnify.
        for _ in range(2):
            part = residual @ basis
            residual, weights = residual - basis @ part, weights + part
        price_step = solve_triangular(triangle, weights, check_finite=False)[rank:]
        return (basis @ wanted - residual)[: len(roots)] / roots, price_step

    return solve


def _by_variables(factor: Array, rows: Array, roots: Array, longest: float) -> Newton:
    """The rows join V as further features, which makes Q definite and changes no step that meets them."""
    largest = abs(rows).max(axis=1)
    weights = longest / np.where(largest > 0, largest, np.inf)
    for ridge in (_LEAST_RIDGE * longest, _RIDGE * longest):
        stacked = np.vstack([factor.T, rows * weights[:, None], np.diag(np.hypot(roots, ridge))])
        # With the longest rows first, each feature is kept to its own last digit.
        stacked = stacked[np.argsort(-abs(stacked).max(axis=1))]
        triangle = qr(stacked, mode="r", overwrite_a=True, check_finite=False)[0][: len(roots)], False
        if abs(triangle[0].diagonal()).min() > 100 * ridge:
            break
    moves = cho_solve(triangle, rows.T * weights, check_finite=False)
    coupling = np.linalg.pinv(np.nan_to_num(weights[:, None] * rows @ moves))

    def solve(reduced: Array, shortfall: Array) -> tuple[Array, Array]:
        step = cho_solve(triangle, -reduced, check_finite=False)
        forces = coupling @ (weights * (shortfall - rows @ step))
        return step + moves @ forces, weights * (forces - weights * shortfall)

    return solve
