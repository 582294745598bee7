"""Inner products after a fit, when only the support vectors are kept."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from symsvm.derivations.errors import InputError
from symsvm.derivations.kernels.catalogue import Kernel
from symsvm.derivations.kernels.gram import Gram
from symsvm.derivations.numeric.arithmetic import Arithmetic, product
from symsvm.derivations.numeric.frames import Frame
from symsvm.derivations.numeric.precise import PreciseGram, gram_of
from symsvm.derivations.numeric.program import Array
from symsvm.derivations.numeric.spaces import Expansion

_BLOCK_ENTRIES = 1 << 18


@dataclass(frozen=True, eq=False)
class Combination:
    """Σ cᵢ φ(xᵢ). Under a precomputed kernel a point is its row number, in a column of its own."""

    points: Array
    coefficients: Array

    @classmethod
    def of(cls, expansion: Expansion, gram: Gram | PreciseGram) -> Combination:
        used = expansion.coefficients.nonzero()[0]
        points = used[:, None].astype(float) if gram.kernel.name == "precomputed" else gram.points[used]
        return cls(points, expansion.coefficients[used])


def united(vectors: Sequence[Combination]) -> tuple[Array, Array]:
    """The distinct points of some combinations of floats, and each one's coefficients on them."""
    points = np.ascontiguousarray(np.concatenate([each.points for each in vectors]))
    rows = points.view(np.dtype((np.void, points.itemsize * points.shape[1]))).ravel()
    _, firsts, places = np.unique(rows, return_index=True, return_inverse=True)
    machines = np.repeat(np.arange(len(vectors)), [len(each.points) for each in vectors])
    coefficients = np.zeros((len(firsts), len(vectors)))
    np.add.at(coefficients, (places, machines), np.concatenate([each.coefficients for each in vectors]))
    return points[firsts], coefficients


@dataclass(frozen=True, eq=False)
class Supports:
    """The geometry of a kernel's space, in which a vector is an array of points or a `Combination`."""

    kernel: Kernel
    #: The squared lengths of the combinations, which no new point changes.
    _squares: dict[str, Any] = field(default_factory=dict)
    #: Each combination of floats on its distinct points, ready to be evaluated.
    _prepared: dict[Combination, tuple[Gram, Array]] = field(default_factory=dict)

    def inner(self, frame: Frame, left: str, right: str) -> Any:
        return self._paired(frame.values[left], frame.values[right], frame.arithmetic, False)

    def inner_size(self, frame: Frame, left: str, right: str) -> Any:
        return self._paired(frame.values[left], frame.values[right], frame.arithmetic, True)

    def square(self, frame: Frame, name: str) -> Any:
        vector = frame.values[name]
        if self.kernel.name == "precomputed":
            raise InputError("this decision function needs k(x, x), which a precomputed kernel does not give")
        if not isinstance(vector, Combination):
            diagonal = gram_of(self.kernel, vector.reshape(-1, vector.shape[-1]), frame.arithmetic).diagonal()
            return diagonal.reshape(vector.shape[:-1])[()]
        if name not in self._squares:
            self._squares[name] = self._paired(vector, vector, frame.arithmetic, False)
        return self._squares[name]

    def _paired(self, left: Any, right: Any, arithmetic: Arithmetic, size: bool) -> Any:
        if isinstance(left, Combination):
            if not isinstance(right, Combination):
                return self._paired(right, left, arithmetic, size)
            weights = abs(left.coefficients) if size else left.coefficients
            return weights @ self._paired(left.points, right, arithmetic, size)
        rows, shape = left.reshape(-1, left.shape[-1]), left.shape[:-1]
        if not isinstance(right, Combination):
            block = self._block(rows, right.reshape(-1, right.shape[-1]), arithmetic)
            return (abs(block) if size else block).reshape(shape + right.shape[:-1])[()]
        if not (len(right.points) and len(rows)):
            return arithmetic.full(shape)[()]
        if arithmetic.is_float and not size and self.kernel.name != "precomputed":
            if right not in self._prepared:
                points, weights = united([right])
                self._prepared[right] = Gram(self.kernel, points), weights[:, 0]
            gram, weights = self._prepared[right]
            return gram.at(rows, weights).reshape(shape)[()]
        pieces = np.array_split(rows, min(len(rows), 1 + len(rows) * len(right.points) // _BLOCK_ENTRIES))
        blocks = (self._block(piece, right.points, arithmetic) for piece in pieces)
        weights = abs(right.coefficients) if size else right.coefficients
        return np.concatenate([product(abs(each) if size else each, weights) for each in blocks]).reshape(
            shape
        )[()]

    def _block(self, left: Array, right: Array, arithmetic: Arithmetic) -> Array:
        if self.kernel.name == "precomputed":
            return left[:, right[:, 0].astype(int)]
        gram = gram_of(self.kernel, right, arithmetic)
        return gram.between(left, right) if isinstance(gram, PreciseGram) else self.kernel.block(left, right)
