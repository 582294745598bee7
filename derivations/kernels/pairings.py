"""The ways to evaluate a kernel on every pair from two sets of points."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import product
from typing import Any

import mpmath
import numpy as np
from sympy import Expr

from symsvm.derivations.errors import InputError
from symsvm.derivations.kernels.lambdified import DISTANCE, INNER, LEFT, RIGHT, Lambdified
from symsvm.derivations.numeric.program import Array
from symsvm.derivations.numeric.threads import share_out

#: Entries evaluated at a time, so that every intermediate array stays in the processor's cache.
TILE = 2**15
#: The relative error in a kernel value that expanding ‖x - z‖² may cause.
EXPANSION_ERROR = 2e-13


class Pairing:
    """`values(left(A), right(B))` is the kernel's matrix. Both forms have one row per point."""

    tile, is_thread_safe = TILE, True

    def left(self, points: Array) -> Array:
        return points

    def right(self, points: Array) -> Array:
        return points

    def values(self, left: Array, right: Array) -> Array:
        raise NotImplementedError

    def diagonal(self, points: Array) -> Array:
        left, right = self.left(points), self.right(points)
        parts = (self.values(left[rows], right[rows]).diagonal() for rows in _slices(len(points), 64))
        return np.concatenate([np.zeros(0, points.dtype), *parts])

    def matrix(self, left: Array, right: Array, out: Array | None = None) -> Array:
        out = np.empty((len(left), len(right)), left.dtype) if out is None else out

        def write(tile: tuple[slice, slice]) -> None:
            out[tile] = self.values(left[tile[0]], right[tile[1]])

        self._each(write, list(product(*self._cuts(left, right))), left)
        return out

    def times(self, left: Array, right: Array, coefficients: Array) -> Array:
        """The matrix times `coefficients`, without ever holding the matrix."""
        out = np.zeros((len(left), *coefficients.shape[1:]), np.result_type(left, coefficients))
        bands, stripes = self._cuts(left, right)

        # A band of rows is one thread's, so the sums come out the same with any number of threads.
        def add(rows: slice) -> None:
            for columns in stripes:
                out[rows] += self.values(left[rows], right[columns]) @ coefficients[columns]

        self._each(add, bands, left)
        return out

    def _cuts(self, left: Array, right: Array) -> tuple[list[slice], list[slice]]:
        """The ranges of rows and of columns that cut the matrix into tiles of even size."""
        tile = self.tile * 8 // left.itemsize
        across = min(max(len(right), 1), tile // min(max(len(left), 1), 64))
        return _slices(len(left), tile // across), _slices(len(right), across)

    def _each(self, work: Callable[[Any], None], tasks: list[Any], left: Array) -> None:
        if len(tasks) > 1 and self.is_thread_safe and left.dtype != object:
            share_out(work, tasks)
        else:
            for task in tasks:
                work(task)


class Precomputed(Pairing):
    """A point is its row of kernel values against the training points."""

    def right(self, points: Array) -> Array:
        if points.shape[0] != points.shape[1]:
            raise InputError(
                f"a precomputed kernel must be a square matrix, but this one has shape {points.shape}"
            )
        return np.arange(len(points))

    def values(self, left: Array, right: Array) -> Array:
        return left[:, right]


class Called(Pairing):
    """A Python function from two arrays of points to their matrix."""

    tile, is_thread_safe = 2**22, False

    def __init__(self, function: Callable[[Array, Array], Any]) -> None:
        self.function = function

    def values(self, left: Array, right: Array) -> Array:
        matrix = np.asarray(self.function(left, right), left.dtype)
        if matrix.shape != (len(left), len(right)):
            raise InputError(
                f"the kernel function returned shape {matrix.shape} for {len(left)} and {len(right)} points. "
                f"It must return their matrix, of shape {(len(left), len(right))}"
            )
        if matrix.dtype != object and not np.isfinite(matrix).all():
            raise InputError("the kernel function returned a value that is not finite")
        return matrix


class Formula(Pairing):
    """A lambdified formula, with distances taken from the differences of coordinates."""

    def __init__(self, text: str, code: Lambdified, parameters: Mapping[Expr, Expr], number: type) -> None:
        self.text, self.code, self.number = text, code, number
        self.stretch, *self.constants = (
            _convert(constant.xreplace(parameters), number) for constant in (code.stretch, *code.constants)
        )

    def values(self, left: Array, right: Array) -> Array:
        uses = self.code.uses
        values = self.apply(
            left @ right.T if INNER in uses else None,
            _squares(left)[:, None] if LEFT in uses else None,
            _squares(right) if RIGHT in uses else None,
            self.stretch * _distances(left, right) if DISTANCE in uses else None,
        )
        return np.broadcast_to(np.asarray(values, left.dtype), (len(left), len(right)))

    def diagonal(self, points: Array) -> Array:
        squares = _squares(points)
        return np.asarray(squares * 0 + self.apply(*np.array([squares, squares, squares, squares * 0])))

    def apply(self, *primitives: Array | None) -> Any:
        try:
            with np.errstate(all="raise", under="ignore"):
                return self.code.function(*primitives, *self.constants)
        except (FloatingPointError, ZeroDivisionError) as error:
            raise InputError(
                f"the kernel {self.text} is undefined or overflows at some pair of these points. "
                "Standardize the features, or change the kernel"
            ) from error


class Expanded(Pairing):
    """A function of distance alone, with ‖x‖² - 2⟨x, z⟩ + ‖z‖² about the centre as one matrix product."""

    def __init__(self, formula: Formula, centre: Array) -> None:
        # Each side takes half the stretch, which keeps data of any scale within single precision's range.
        self.formula, self.centre, self.unit = formula, centre, abs(formula.stretch) ** 0.5

    def left(self, points: Array) -> Array:
        centred = (points - self.centre) * self.unit
        return np.concatenate([centred, _squares(centred)[:, None], np.ones((len(points), 1))], axis=1)

    def right(self, points: Array) -> Array:
        left, sign = self.left(points), np.sign(self.formula.stretch)
        return np.concatenate([left[:, :-2] * (-2 * sign), left[:, :-3:-1] * sign], axis=1)

    def values(self, left: Array, right: Array) -> Array:
        values: Array = self.formula.apply(None, None, None, left @ right.T)
        return values

    def diagonal(self, points: Array) -> Array:
        return self.formula.diagonal(points[:1] * 0).repeat(len(points))


def fastest_accurate(formula: Formula, points: Array) -> Pairing:
    """Expand the distances where the rounding that this adds is lost in the kernel's own."""
    if points.dtype == object or formula.code.uses != {DISTANCE} or not len(points):
        return formula
    centre = points.sum(axis=0) / len(points)
    rounding = 4 * np.finfo(float).eps * _squares(points - centre).max() * formula.stretch
    with np.errstate(all="ignore"):
        near = formula.code.function(None, None, None, rounding * np.array([0, -1, 1]), *formula.constants)
        is_harmless = abs(near - near[0]).max() <= EXPANSION_ERROR * abs(near[0])
    return Expanded(formula, centre) if is_harmless else formula


def number_type(points: Array) -> type:
    """float, mpmath's mpf, or the class of rationals that the points are made of."""
    if points.dtype != object:
        return float
    return next((type(value) for value in points.flat if not isinstance(value, int)), Fraction)


def _convert(constant: Expr, number: type) -> Any:
    if number is float:
        return float(constant)
    if number is mpmath.mpf:
        return mpmath.mpf(constant.evalf(mpmath.mp.dps + 5))
    return number(int(constant.p), int(constant.q))


def _squares(points: Array) -> Array:
    squares: Array = np.einsum("ij,ij->i", points, points)
    return squares


def _distances(left: Array, right: Array) -> Array:
    if left.dtype == object:
        differences = left[:, None] - right
        return np.asarray((differences * differences).sum(axis=2))
    from scipy.spatial.distance import cdist

    return np.asarray(cdist(left, right, "sqeuclidean"))


def _slices(length: int, most: int) -> list[slice]:
    count = -(-length // most)
    return [slice(length * k // count, length * (k + 1) // count) for k in range(count)]
