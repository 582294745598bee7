"""The perceptron's inner loop: in integers for a polynomial kernel, in rationals for any rational one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import floor, isqrt, lcm
from typing import TYPE_CHECKING, Any

import numpy as np
from sympy import Poly

from symsvm.derivations.kernels.lambdified import INNER, in_primitives
from symsvm.derivations.numeric.program import Array
from symsvm.solvers.perceptron_rules import Rule

if TYPE_CHECKING:
    from symsvm.derivations.kernels.catalogue import Kernel

#: Beyond this many rows, a linear perceptron keeps its weights rather than every row's sum.
MOST_SUMS = 1500
#: Long sums are followed in floats for this many updates. Rounding then adds up to less than the doubt.
_FOLLOWED, _DOUBT = 4096, 1e-8
_CACHED_ENTRIES = 1 << 22
_BLOCK = 128
_TIE = 1e-12


@dataclass(frozen=True)
class Products:
    """The inner products of the rows, each multiplied by `scale`: rationals, or floats if not exact.

    The linear kernel also has `points`, whole numbers with exactly these products. Under a polynomial in
    ⟨x, z⟩ the products are whole numbers too, and none is larger in size than `largest`.
    """

    row: Callable[[int], Array]
    diagonal: Array
    scale: int
    points: Array | None = None
    largest: int | None = None

    @property
    def exact(self) -> bool:
        return bool(self.diagonal.dtype == object)

    def unscaled(self, value: Any) -> Fraction | float:
        return (
            Fraction(int(value.numerator), int(value.denominator) * self.scale)
            if self.exact
            else float(value)
        )

    @property
    def squared_radius(self) -> Fraction | float:
        return self.unscaled(self.diagonal.max())

    def tie(self, rule: Rule) -> float:
        """In floats, a sum this close to the threshold is on it, so that rounding breaks no tie."""
        return _TIE * float(abs(self.diagonal).max() + rule.lift(self.squared_radius))


def products_of(points: Array, kernel: Kernel | None) -> Products:
    """`points` holds Fractions. No kernel means the linear one."""
    if kernel is None:
        whole, scale = to_integers(points)
        return Products(lambda i: whole @ whole[i], (whole * whole).sum(axis=1), scale * scale, whole)
    form = in_primitives(kernel.expression) if kernel.is_rational else None
    if form is not None and form.free_symbols == {INNER} and form.is_polynomial(INNER):
        return _polynomial_products(points, Poly(form, INNER))
    typed = np.frompyfunc(_fast, 1, 1)(points) if kernel.is_rational else points.astype(float)
    row = _cached(lambda i: kernel.block(typed, typed[i : i + 1])[:, 0], typed)
    return Products(row, kernel.diagonal(typed), 1)


def _polynomial_products(points: Array, kernel: Poly) -> Products:
    whole, unit = to_integers(points)
    in_units = [c / unit ** (2 * power) for power, c in enumerate(reversed(kernel.all_coeffs()))]
    coefficients, scale = to_integers(np.array(in_units[::-1]))
    squares = (whole * whole).sum(axis=1)
    largest = np.polyval(abs(coefficients), np.array([max(squares.max(), 1)], object))[0]
    whole = whole.astype(np.int64 if squares.max() < 2**62 else object)
    words = coefficients.astype(np.int64 if largest < 2**62 else object)
    row = _cached(lambda i: np.polyval(words, (whole @ whole[i]).astype(words.dtype)).astype(object), squares)
    return Products(row, np.polyval(coefficients, squares), scale, largest=largest)


def _fast(number: Fraction) -> Any:
    from flint import fmpq

    return fmpq(number.numerator, number.denominator)


def _cached(row: Callable[[int], Array], like: Array) -> Callable[[int], Array]:
    """Remember as many rows as fit a fixed amount of memory."""
    return lru_cache(max(1, _CACHED_ENTRIES // len(like) // (8 if like.dtype == object else 1)))(row)


def to_integers(numbers: Array) -> tuple[Array, int]:
    """Rational numbers as Python integers over one denominator."""
    flat = numbers.ravel().tolist()
    scale = lcm(*{int(number.denominator) for number in flat})
    whole = [int(number.numerator) * (scale // int(number.denominator)) for number in flat]
    return np.array(whole, dtype=object).reshape(numbers.shape), scale


def passes(products: Products, signs: Array, rule: Rule, updates: int) -> Iterator[list[int]]:
    """The rows mistaken in each pass, without end. `updates` is a limit on their number.

    Sums are in units of rate/scale, and a row is mistaken when y·sum is at most what it `needs`.
    """
    lift = rule.lift(products.diagonal.max(), products.scale)
    level = rule.threshold / rule.rate * products.scale
    if products.points is not None or products.largest is not None:
        return _whole_passes(products, signs, lift, floor(level), rule.forgives_ties, updates)
    forgiven = (signs < 0) & rule.forgives_ties
    if products.exact:
        signs = signs.astype(object)
        return _by_sums(products.row, signs, lift, signs * _fast(level), forgiven)
    needs = signs * float(level) + np.where(forgiven, -1, 1) * products.tie(rule)
    return _by_sums(products.row, signs.astype(float), lift, needs)


def _whole_passes(
    products: Products, signs: Array, lift: int, level: int, forgives: bool, updates: int
) -> Iterator[list[int]]:
    if products.largest is None:
        # Novikoff's second inequality and Cauchy–Schwarz keep every sum below this.
        reach = (products.diagonal.max() + lift + 2 * abs(level) + 2) * (isqrt(updates) + 2)
    else:
        reach = (products.largest + abs(lift)) * (updates + 1) + abs(level) + 1
    dtype: Any = np.int64 if reach < 2**62 else object
    needs = np.array([level if sign > 0 else -level - forgives for sign in signs], dtype)
    signs = signs.astype(dtype)
    if products.points is None:
        return _by_sums(lambda i: products.row(i).astype(dtype), signs, lift, needs)
    points = products.points.astype(dtype)
    if len(signs) > MOST_SUMS:
        return _by_weights(points, signs, lift, needs)
    if dtype is object:
        return _by_rounded_sums(points, signs, lift, needs)
    return _by_sums(lambda i: points @ points[i], signs, lift, needs)


def _by_sums(
    row: Callable[[int], Array], signs: Array, lift: Any, needs: Array, forgiven: Array | None = None
) -> Iterator[list[int]]:
    """Keep y·sum for every row, so that a mistake costs one addition and one comparison of vectors.

    A `forgiven` row is right on a tie.
    """
    change = _cached(lambda i: (row(i) + lift) * signs * signs[i], signs)

    def forgiving(margins: Array, needs: Array, mistaken: Array) -> None:
        np.less_equal(margins, needs, mistaken)
        np.less(margins, needs, mistaken, where=forgiven)

    margins = np.zeros_like(needs)
    marks = bytearray(len(signs))
    mistaken, find, add = np.frombuffer(marks, bool), marks.find, np.add
    compare: Callable[..., Any] = np.less_equal if forgiven is None else forgiving
    compare(margins, needs, mistaken)
    while True:
        rows = []
        i = find(1)
        while i >= 0:
            rows.append(i)
            compare(add(margins, change(i), margins), needs, mistaken)
            i = find(1, i + 1)
        yield rows


def _lifted(points: Array, signs: Array, lift: int) -> tuple[Array, Array]:
    """The rows whose products with the weights are y·sum, and what each row's mistake adds to the weights."""
    tests = np.column_stack([points, np.ones_like(signs)]) * signs[:, None]
    return tests, tests * np.array([*[1] * points.shape[1], lift], signs.dtype)


def _by_rounded_sums(points: Array, signs: Array, lift: int, needs: Array) -> Iterator[list[int]]:
    """Follow every row's surplus in floats, and go back to whole numbers wherever its sign is in doubt.

    In its unit, an update moves a surplus by at most 1, so a clipped one stays far from 0.
    """
    tests, changes = _lifted(points, signs, lift)
    unit = max((tests * changes).sum(axis=1).max(), 1)
    change = _cached(lambda i: (tests @ changes[i] / unit).astype(float), np.zeros(len(signs)))
    weights, surplus = np.zeros_like(tests[0]), np.zeros(len(signs))
    marks = bytearray(len(signs))
    suspects, find = np.frombuffer(marks, bool), marks.find
    waiting: list[int] = []

    def exact_weights() -> Array:
        rows, times = np.unique(np.array(waiting, int), return_counts=True)
        waiting.clear()
        weights[:] += times.astype(object) @ changes[rows]
        return np.asarray(weights)

    def refresh() -> int:
        far = 2 * _FOLLOWED * unit
        surplus[:] = np.clip(tests @ exact_weights() - needs, -far, far) / unit
        return _FOLLOWED

    left = refresh()
    np.less_equal(surplus, _DOUBT, suspects)
    while True:
        rows = []
        i = find(1)
        while i >= 0:
            if surplus[i] < -_DOUBT or tests[i] @ (exact_weights() if waiting else weights) <= needs[i]:
                rows.append(i)
                waiting.append(i)
                np.add(surplus, change(i), surplus)
                left = left - 1 or refresh()
                np.less_equal(surplus, _DOUBT, suspects)
            i = find(1, i + 1)
        yield rows


def _by_weights(points: Array, signs: Array, lift: int, needs: Array) -> Iterator[list[int]]:
    """Keep the weights, and score a block of rows at a time."""
    tests, changes = _lifted(points, signs, lift)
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
