"""The perceptron's inner loop, in integers wherever the kernel's values are rational."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import floor, isqrt, lcm
from typing import TYPE_CHECKING, Any

import numpy as np

from symsvm.derivations.errors import InputError
from symsvm.derivations.numeric.program import Array
from symsvm.solvers.perceptron_rules import Rule

if TYPE_CHECKING:
    from symsvm.derivations.kernels.catalogue import Kernel

#: Beyond this many rows, a linear perceptron keeps its weights rather than every row's sum.
MOST_SUMS = 1500
MOST_LONG_SUMS = 50
#: Exact kernel values are held as one matrix.
MOST_EXACT_KERNEL_ROWS = 1500
_CACHED_ENTRIES = 1 << 23
_BLOCK = 128


@dataclass(frozen=True)
class Products:
    """The inner products of the rows, each multiplied by `scale`: Python integers, or floats if not exact.

    The linear kernel also has `points`, whole numbers with exactly these products.
    """

    row: Callable[[int], Array]
    diagonal: Array
    scale: int
    points: Array | None = None

    @property
    def exact(self) -> bool:
        return bool(self.diagonal.dtype == object)

    def unscaled(self, value: Any) -> Fraction | float:
        return Fraction(value) / self.scale if self.exact else float(value)

    @property
    def squared_radius(self) -> Fraction | float:
        return self.unscaled(self.diagonal.max())


def products_of(points: Array, kernel: Kernel | None) -> Products:
    """`points` holds Fractions. No kernel means the linear one."""
    if kernel is None:
        whole, scale = to_integers(points)
        return Products(lambda i: whole @ whole[i], (whole * whole).sum(axis=1), scale * scale, whole)
    if not kernel.is_rational:
        floats = points.astype(float)
        return Products(lambda i: kernel.block(floats, floats[i : i + 1])[:, 0], kernel.diagonal(floats), 1)
    if len(points) > MOST_EXACT_KERNEL_ROWS:
        raise InputError(
            f"the exact kernel perceptron takes at most {MOST_EXACT_KERNEL_ROWS:,} rows, and this data has "
            f"{len(points):,}. Use fewer rows, or the linear or rbf kernel."
        )
    gram, scale = to_integers(kernel.block(points, points))
    return Products(gram.__getitem__, gram.diagonal(), scale)


def to_integers(numbers: Array) -> tuple[Array, int]:
    """Rational numbers as Python integers over one denominator."""
    flat = numbers.ravel().tolist()
    scale = lcm(*{int(number.denominator) for number in flat})
    whole = [int(number.numerator) * (scale // int(number.denominator)) for number in flat]
    return np.array(whole, dtype=object).reshape(numbers.shape), scale


def passes(products: Products, signs: Array, rule: Rule, updates: int | None) -> Iterator[list[int]]:
    """The rows mistaken in each pass, without end.

    `updates` is a limit on their number, under a positive kernel. With it, the sums may fit machine words.
    """
    lift = rule.lift(products.diagonal.max(), products.scale)
    level: Any = rule.threshold / rule.rate * products.scale
    # A row is mistaken when y·sum ≤ its entry here. Sums are in units of rate/scale.
    if products.exact:
        upper, lower = floor(level), -floor(level) - rule.forgives_ties
        reach = products.diagonal.max() + lift + 2 * abs(upper) + 2
        # Novikoff's second inequality and Cauchy–Schwarz keep every sum below reach·√updates.
        dtype: Any = np.int64 if updates and reach * (isqrt(updates) + 2) < 2**62 else object
    else:
        upper, dtype = float(level), float
        lower = np.nextafter(-upper, -np.inf) if rule.forgives_ties else -upper
    needs = np.array([upper if sign > 0 else lower for sign in signs], dtype)
    signs = np.array(signs.tolist(), dtype)
    if products.points is not None and len(signs) > (MOST_LONG_SUMS if dtype is object else MOST_SUMS):
        return _by_weights(products.points.astype(dtype), signs, lift, needs)
    if products.points is not None:
        points = products.points.astype(dtype)
        return _by_sums(lambda i: points @ points[i], signs, lift, needs)
    return _by_sums(lambda i: products.row(i).astype(dtype), signs, lift, needs)


def _by_sums(row: Callable[[int], Array], signs: Array, lift: Any, needs: Array) -> Iterator[list[int]]:
    """Keep y·sum for every row, so that a mistake costs one addition and one comparison of vectors."""

    @lru_cache(maxsize=max(1, _CACHED_ENTRIES // len(signs) // (8 if signs.dtype == object else 1)))
    def change(i: int) -> Array:
        return np.asarray((row(i) + lift) * signs * signs[i])

    margins = np.zeros_like(needs)
    marks = bytearray((margins <= needs).tobytes())
    mistaken, find = np.frombuffer(marks, bool), marks.find
    add, compare = np.add, np.less_equal
    while True:
        rows = []
        i = find(1)
        while i >= 0:
            rows.append(i)
            compare(add(margins, change(i), margins), needs, mistaken)
            i = find(1, i + 1)
        yield rows


def _by_weights(points: Array, signs: Array, lift: int, needs: Array) -> Iterator[list[int]]:
    """Keep the weights, and score a block of rows at a time."""
    tests = np.column_stack([points, np.ones_like(signs)]) * signs[:, None]
    changes = tests * np.array([*[1] * points.shape[1], lift], signs.dtype)
    weights = np.zeros_like(tests[0])
    least = 4 if signs.dtype == object else _BLOCK
    while True:
        rows, start, block = [], 0, least
        while start < len(signs):
            found = (tests[start : start + block] @ weights <= needs[start : start + block]).tobytes().find(1)
            if found < 0:
                start, block = start + block, 2 * block
            else:
                rows.append(start + found)
                weights += changes[start + found]
                start, block = start + found + 1, least
        yield rows
