"""Linear constraints as a program's bounds and rows, and their multipliers on the way back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from symsvm.derivations.numeric.arithmetic import is_finite
from symsvm.derivations.numeric.evaluate import shape_of
from symsvm.derivations.numeric.frames import Frame
from symsvm.derivations.numeric.polynomials import Layout, Polynomial
from symsvm.derivations.numeric.program import Array, Sparse


@dataclass(frozen=True)
class Family:
    """`affine = 0` or `affine >= 0`, for every value of its indices."""

    affine: Polynomial
    is_equality: bool

    @cached_property
    def is_bound(self) -> bool:
        """Whether each member limits one variable, and no two limit the same."""
        if self.is_equality or len(self.affine.linears) != 1 or not self.affine.indices:
            return False
        (term,) = self.affine.linears
        return term.axes == self.affine.indices and sorted(term.variables[0].axes) == [*range(len(term.axes))]


@dataclass(frozen=True, eq=False)
class Bound:
    """A family that became bounds: member k is `slopes[k] * (v[columns[k]] - limits[k]) >= 0`."""

    columns: Array
    slopes: Array
    limits: Array
    is_upper: bool


@dataclass(frozen=True, eq=False)
class Region:
    """A feasible set as a program states it, with where each family went."""

    lower: Array
    upper: Array
    rows: Sparse
    targets: Array
    is_equality: Array
    shapes: Mapping[str, tuple[int, ...]]
    spans: Mapping[str, slice]
    bounds: Mapping[str, Bound]

    def row_prices(self, prices: Array) -> dict[str, Any]:
        return {name: prices[span].reshape(self.shapes[name])[()] for name, span in self.spans.items()}

    def bound_prices(self, reduced: Array, point: Array | None = None) -> dict[str, Array]:
        """The least multipliers that cancel the `reduced` gradient. With `point`, for tight bounds only."""
        prices, left = {}, reduced
        for number, (name, bound) in enumerate(self.bounds.items(), 1):
            price = left[bound.columns] / bound.slopes
            binding = (self.upper if bound.is_upper else self.lower) if point is None else point
            price = np.where((price > 0) & (bound.limits == binding[bound.columns]), price, price - price)
            prices[name] = price.reshape(self.shapes[name])
            if number < len(self.bounds):
                left = left.copy()
                left[bound.columns] -= price * bound.slopes
        return prices


def region(
    families: Mapping[str, Family],
    signed: tuple[str, ...],
    layout: Layout,
    frame: Frame,
    relaxed: Mapping[str, float] | None = None,
) -> Region:
    """The points at which the families hold, and the `signed` variables are at least 0."""
    arithmetic = frame.arithmetic
    lower, upper = arithmetic.full(layout.size), arithmetic.full(layout.size)
    lower.fill(-np.inf)
    upper.fill(np.inf)
    for name in signed:
        lower[layout.span(name)] = arithmetic.number(0)
    shapes, spans, bounds = {}, {}, {}
    matrices, targets, equalities, height = [], [], [], 0
    for name, family in families.items():
        shapes[name] = shape_of(family.affine.indices, frame)
        matrix, target = family.affine.matrix(frame, layout), 0 - family.affine.constant(frame)
        if relaxed and name in relaxed and not family.is_equality:
            target -= relaxed[name]
        if family.is_bound and (bound := _as_bound(matrix, target)):
            bounds[name] = bound
            _tighten(upper if bound.is_upper else lower, bound)
        else:
            spans[name] = slice(height, height + len(target))
            height += len(target)
            matrices.append(matrix)
            targets.append(target)
            equalities.append(np.full(len(target), family.is_equality))
    if len(matrices) == 1:
        return Region(lower, upper, matrices[0], targets[0], equalities[0], shapes, spans, bounds)
    rows = Sparse.stack([Sparse.empty(0, layout.size, lower.dtype), *matrices])
    all_targets = np.concatenate([arithmetic.full(0), *targets])
    is_equality = np.concatenate([np.zeros(0, bool), *equalities])
    return Region(lower, upper, rows, all_targets, is_equality, shapes, spans, bounds)


def _as_bound(matrix: Sparse, target: Array) -> Bound | None:
    negative = np.count_nonzero(matrix.values < 0)
    if len(matrix.values) < len(target) or 0 < negative < len(target):
        return None
    return Bound(matrix.columns, matrix.values, target / matrix.values + 0, bool(negative))


def _tighten(limits: Array, bound: Bound) -> None:
    known = limits[bound.columns]
    if limits.dtype == object:
        # A rational cannot be compared with an infinite float.
        known = np.where(is_finite(known), known, bound.limits)
    limits[bound.columns] = (np.minimum if bound.is_upper else np.maximum)(known, bound.limits)
