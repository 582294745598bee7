"""The Gram matrix of a kernel on a set of points, evaluated only where it is asked for."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from symsvm.derivations.errors import InputError
from symsvm.derivations.kernels.catalogue import Kernel
from symsvm.derivations.kernels.pairings import Expanded, Pairing
from symsvm.derivations.numeric.program import Array


@dataclass(frozen=True, eq=False)
class Gram:
    """`weight` times the kernel's matrix, in the number type of `points`."""

    kernel: Kernel
    points: Array
    weight: Any = 1

    def __reduce__(self) -> tuple[Any, ...]:
        return Gram, (self.kernel, self.points, self.weight)

    @property
    def size(self) -> int:
        return len(self.points)

    @cached_property
    def features(self) -> Array | None:
        """A matrix F with K = F Fᵀ, for a linear kernel."""
        if not self.kernel.is_linear:
            return None
        if self.weight == 1:
            return self.points
        return self.points * self.weight**0.5 if self.points.dtype != object and self.weight >= 0 else None

    def block(self, rows: Array | None = None, columns: Array | None = None, dtype: Any = None) -> Array:
        left, right = self._sides(dtype)
        left, right = left if rows is None else left[rows], right if columns is None else right[columns]
        return self._weighted(self._pairing.matrix(left, right))

    def write_rows(self, rows: Array, out: Array) -> None:
        """Fill `out` with the given rows, computed in its precision."""
        left, right = self._sides(out.dtype)
        self._weighted(self._pairing.matrix(left[rows], right, out))

    @property
    def suits_single_precision(self) -> bool:
        """Whether single precision gives the entries to about five digits."""
        return isinstance(self._pairing, Expanded)

    def diagonal(self) -> Array:
        return self._weighted(self._pairing.diagonal(self.points))

    def times(self, coefficients: Array, rows: Array | None = None) -> Array:
        """K @ coefficients, or the given rows of it."""
        left, right = self._sides(coefficients.dtype)
        return self._times(left if rows is None else left[rows], right, coefficients)

    def predict(self, new: Array, coefficients: Array) -> Array:
        """K(new, points) @ coefficients."""
        if new.shape[1] != self.points.shape[1]:
            raise InputError(f"the fit takes {self.points.shape[1]} columns, but the data has {new.shape[1]}")
        return self._times(self._pairing.left(new), self._right, coefficients)

    def _times(self, left: Array, right: Array, coefficients: Array) -> Array:
        if self.kernel.is_linear:
            return self._weighted(left @ (self.points.T @ coefficients))
        is_used = coefficients != 0
        used = np.flatnonzero(is_used if is_used.ndim == 1 else is_used.any(axis=1))
        return self._weighted(self._pairing.times(left, right[used], coefficients[used]))

    def _sides(self, dtype: Any) -> tuple[Array, Array]:
        return self._single if dtype == np.float32 else (self._left, self._right)

    def _weighted(self, values: Array) -> Array:
        if self.weight != 1:
            values *= self.weight
        return values

    @cached_property
    def _pairing(self) -> Pairing:
        return self.kernel.pairing(self.points)

    @cached_property
    def _left(self) -> Array:
        return self._pairing.left(self.points)

    @cached_property
    def _right(self) -> Array:
        return self._pairing.right(self.points)

    @cached_property
    def _single(self) -> tuple[Array, Array]:
        return self._left.astype(np.float32), self._right.astype(np.float32)
