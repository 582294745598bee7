"""Three ways to invert a symmetric matrix plus a positive diagonal, the ridge."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy.linalg import blas, lapack

from symsvm.derivations.numeric.program import Array

#: Takes vectors as the rows of a matrix, and returns their images in the same way.
Operator = Callable[[Array], Array]

MOST_CG_STEPS = 200
_DOUBLE, _SINGLE = (lapack.dpotrf, lapack.dpotrs, blas.dtrsv), (lapack.spotrf, lapack.spotrs, blas.strsv)


class NotConvex(ArithmeticError):
    """A block of Q is indefinite, or so near singular that rounding makes it so."""


def cholesky(matrix: Array, ridge: Array | float) -> Operator:
    """For a dense matrix, in its own precision. It overwrites the matrix."""
    if not len(matrix):
        return lambda right: right
    factorise, solve, substitute = _DOUBLE if matrix.dtype == float else _SINGLE
    matrix.reshape(-1)[:: len(matrix) + 1] += ridge
    factor, failure = factorise(matrix.T, lower=True, clean=False, overwrite_a=True)
    if failure:
        raise NotConvex

    def invert(right: Array) -> Array:
        # The routine for matrices first copies the factor, which a few vectors do not repay.
        if len(factor) < 100 * len(right):
            return np.asarray(solve(factor, right.T, lower=True)[0].T, float)
        forward = (substitute(factor, vector, lower=True) for vector in right)
        return np.array([substitute(factor, vector, lower=True, trans=1) for vector in forward], float)

    return invert


def woodbury(factor: Array, ridge: Array) -> Operator:
    """For V Vᵀ, through a system of the size of its rank. It overwrites V."""
    roots = ridge**-0.5
    factor *= roots[:, None]
    core = cholesky(factor.T @ factor, 1.0)

    def solve(right: Array) -> Array:
        scaled = right * roots
        return np.asarray((scaled - core(scaled @ factor) @ factor.T) * roots)

    return solve


def conjugate_gradients(times: Operator, ridge: Array, precondition: Operator, tolerance: float) -> Operator:
    """For a matrix too large to hold. Unlike SciPy's, it shares each product among the right-hand sides."""

    def solve(right: Array) -> Array:
        solution, residual, direction = np.zeros_like(right), right.copy(), precondition(right)
        energy = _dots(residual, direction)
        goal = tolerance**2 * energy
        for _ in range(MOST_CG_STEPS):
            if (energy <= goal).all():
                break
            image = times(direction) + ridge * direction
            curvature = _dots(direction, image)
            if (curvature < 0).any():
                raise NotConvex
            length = _ratios(energy, curvature)
            solution += length * direction
            residual -= length * image
            preferred = precondition(residual)
            previous, energy = energy, _dots(residual, preferred)
            direction = preferred + _ratios(energy, previous) * direction
        return solution

    return solve


def _dots(first: Array, second: Array) -> Array:
    return np.asarray((first * second).sum(axis=1, keepdims=True))


def _ratios(above: Array, below: Array) -> Array:
    return np.asarray(above / np.where(below > 0, below, 1))
