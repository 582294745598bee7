"""A kernel's matrix on rational points: exact where its values are rational, and else to many bits."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import RLock
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat
from sympy import Expr, Rational

from symsvm.derivations.errors import InputError
from symsvm.derivations.kernels.catalogue import Kernel
from symsvm.derivations.kernels.gram import Gram
from symsvm.derivations.kernels.lambdified import DISTANCE, INNER, LEFT, PRIMITIVES, RIGHT, lambdify_kernel
from symsvm.derivations.kernels.pairings import squared_lengths
from symsvm.derivations.numeric.arithmetic import Arithmetic, rational
from symsvm.derivations.numeric.program import Array

_GUARD_BITS = 64
#: Columns are computed, and kept, so many at a time. An entry takes about 100 bytes.
_COLUMNS, _KEPT_ENTRIES = 64, 3_000_000
_NEGLIGIBLE = arb(2) ** -8_000
_PRECISION_LOCK = RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """FLINT has one working precision for all threads."""
    with _PRECISION_LOCK, ctx.workprec(bits):
        yield


def gram_of(kernel: Kernel, points: Array, arithmetic: Arithmetic) -> Gram | PreciseGram:
    if arithmetic.is_float or kernel.formula is None:
        return Gram(kernel, points)
    return PreciseGram(kernel, points, arithmetic.bits)


@dataclass(frozen=True, eq=False)
class PreciseGram:
    """`weight` times the matrix. With `bits`, its products are right to that many, and no longer exact."""

    kernel: Kernel
    points: Array
    bits: int
    weight: Any = 1
    _kept: list[tuple[Array, Any]] = field(default_factory=list)

    def __reduce__(self) -> tuple[Any, ...]:
        return PreciseGram, (self.kernel, self.points, self.bits, self.weight)

    @property
    def size(self) -> int:
        return len(self.points)

    @property
    def features(self) -> Array | None:
        return self.points if self.kernel.is_linear and self.weight == 1 else None

    def block(self, rows: Array | None = None, columns: Array | None = None) -> Array:
        return self.between(*(self.points if part is None else self.points[part] for part in (rows, columns)))

    def between(self, left: Array, right: Array) -> Array:
        with precision(self.bits + _GUARD_BITS):
            return self._fractions(self._values(left, right, self.kernel.is_rational))

    def diagonal(self) -> Array:
        squares = squared_lengths(self.points)
        with precision(self.bits + _GUARD_BITS):
            primitives = {INNER: squares, LEFT: squares, RIGHT: squares, DISTANCE: squares * 0}
            return self._fractions(self._applied(primitives, squares.shape, self.kernel.is_rational))

    def times(self, coefficients: Array) -> Array:
        if self.kernel.is_linear:
            points, transposed, unit = self._whole_points
            whole, divisor = fmpq_mat(self.size, 1, coefficients.tolist()).numer_denom()
            products = np.fromiter((points * (transposed * whole)).entries(), object)
            return np.asarray(products * (fmpq(1, divisor * unit * unit) * self.weight))
        distinct, copies = self._distinct
        if distinct is not None:
            merged = np.zeros(distinct.size, object)
            np.add.at(merged, copies, coefficients)
            return np.asarray(distinct.times(merged)[copies])
        matrix = arb_mat if self.bits else fmpq_mat
        total = matrix(self.size, 1)
        # The sums keep more bits than the entries, so that all products are with one and the same matrix.
        with precision(self.bits + 3 * _GUARD_BITS):
            for columns, values in self._parts(np.flatnonzero(coefficients)):
                total += values * matrix(len(columns), 1, coefficients[columns].tolist())
            return self._fractions(np.fromiter(total.entries(), object))

    @cached_property
    def _distinct(self) -> tuple[PreciseGram | None, Array]:
        """The matrix without repeated points, if there are any, and each point's place in it."""
        texts = [str(point) for point in self.points.tolist()]
        _, firsts, copies = np.unique(texts, return_index=True, return_inverse=True)
        return replace(self, points=self.points[firsts], _kept=[]) if len(
            firsts
        ) < self.size else None, copies

    @cached_property
    def _whole_points(self) -> tuple[Any, Any, Any]:
        """The points in whole numbers, both ways round, and their common denominator."""
        points, unit = fmpq_mat(*self.points.shape, self.points.ravel().tolist()).numer_denom()
        return points, points.transpose(), unit

    def _parts(self, wanted: Array) -> Iterator[tuple[Array, Any]]:
        """Groups of columns that hold all those wanted, each with its matrix."""
        is_missing = np.zeros(self.size, bool)
        is_missing[wanted] = True
        for columns, values in self._kept:
            if is_missing[columns].any():
                is_missing[columns] = False
                yield columns, values
        missing = np.flatnonzero(is_missing)
        for first in range(0, len(missing), _COLUMNS):
            columns = missing[first : first + _COLUMNS]
            with precision(self.bits + _GUARD_BITS):
                block = self._values(self.points, self.points[columns], not self.bits)
                entries = (*block.shape, block.ravel().tolist())
                values = arb_mat(*entries).mid() if self.bits else fmpq_mat(*entries)
            if self.size * sum(len(each) for each, _ in self._kept) < _KEPT_ENTRIES:
                self._kept.append((columns, values))
            yield columns, values

    def _values(self, left: Array, right: Array, is_exact: bool) -> Array:
        """Inner products and distances are exact, so copies of a point get the very same values."""
        uses, lefts, rights = (
            lambdify_kernel(self.kernel.formula).uses,
            squared_lengths(left),
            squared_lengths(right),
        )
        primitives = {LEFT: lefts[:, None], RIGHT: rights}
        if INNER in uses:
            primitives[INNER] = _inner_products(left, right)
        if DISTANCE in uses:
            primitives[DISTANCE] = _inner_products(
                np.column_stack([-2 * left, lefts, lefts**0]), np.column_stack([right, rights**0, rights])
            )
        return self._applied(primitives, (len(left), len(right)), is_exact)

    def _applied(self, primitives: Mapping[Expr, Array], shape: tuple[int, ...], is_exact: bool) -> Array:
        code = lambdify_kernel(self.kernel.formula)
        number = rational if is_exact else arb
        stretch, *constants = (
            rational(each) if is_exact else arb(rational(Rational(each.evalf(self.bits))))
            for each in (each.xreplace(self.kernel.parameters) for each in (code.stretch, *code.constants))
        )
        converted = {name: np.frompyfunc(number, 1, 1)(primitives[name]) for name in code.uses}
        if DISTANCE in converted:
            converted[DISTANCE] *= stretch
        with suppress(ZeroDivisionError):
            values = np.broadcast_to(code.function(*map(converted.get, PRIMITIVES), *constants), shape)
            if is_exact or all(map(arb.is_finite, values.flat)):
                return values
        raise InputError(f"the kernel {self.kernel.text} is undefined at some pair of these points")

    def _fractions(self, values: Array) -> Array:
        if values.size and isinstance(values.flat[0], arb):
            # Entries far below the largest one's last bit are dropped: their denominators would be huge.
            values = np.frompyfunc(arb.mid, 1, 1)(values)
            least = max(abs(values).max() / 4**self.bits, _NEGLIGIBLE)
            values = np.frompyfunc(arb.fmpq, 1, 1)(np.where(abs(values) > least, values, arb(0)))
        return values.copy() if self.weight == 1 else values * self.weight


def _inner_products(left: Array, right: Array) -> Array:
    first, second = (fmpq_mat(*each.shape, each.ravel().tolist()) for each in (left, right.T))
    return np.fromiter((first * second).entries(), object).reshape(len(left), len(right))
