"""Training a perceptron: rows in order, from zero weights, until one whole pass makes no mistake."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice
from time import monotonic
from typing import TYPE_CHECKING, Any

import numpy as np

from symsvm.derivations.numeric.program import Array
from symsvm.derivations.progress import report
from symsvm.derivations.topics.margin import score
from symsvm.solvers.perceptron_loop import Products, passes, products_of
from symsvm.solvers.perceptron_rules import Rule

if TYPE_CHECKING:
    from symsvm.derivations.kernels.catalogue import Kernel

#: A run remembers this many of its mistakes, the first ones.
MOST_REMEMBERED = 100_000
_TALLY = 20_000
_SECONDS_BETWEEN_REPORTS = 0.5

Number = Fraction | float


@dataclass(frozen=True)
class Sample:
    """One row shown to the perceptron: its sum, its error (0 or ±1), and the weights after it."""

    row: int
    sum: Number
    error: int
    w: tuple[Fraction, ...] | None
    b: Number


@dataclass(frozen=True)
class Cycle:
    """After `start` passes, the weights come back every `length` passes."""

    start: int
    length: int


@dataclass(frozen=True, eq=False)
class Run:
    """What training did. `history` has the first mistakes, each as pass·rows + row."""

    points: Array
    signs: Array
    rule: Rule
    kernel: Kernel | None
    products: Products
    #: How many times each row was mistaken.
    counts: Array
    passes: int
    converged: bool
    history: tuple[int, ...]
    #: Pairs of a pass and the mistakes made by its end, ever further apart, for a run too long to remember.
    milestones: tuple[tuple[int, int], ...] = ()
    cycle: Cycle | None = None

    @property
    def mistakes(self) -> int:
        return int(self.counts.sum())

    @property
    def samples(self) -> int:
        return self.passes * len(self.signs)

    @property
    def remembered(self) -> int:
        """How many samples `trace` can give."""
        return self.samples if len(self.history) == self.mistakes else self.history[-1] + 1

    @cached_property
    def coefficients(self) -> Array:
        """The numbers cᵢ in w = Σ cᵢφ(xᵢ)."""
        return np.asarray((self.counts * self.signs).astype(object) * self.rule.rate)

    @cached_property
    def w(self) -> tuple[Fraction, ...] | None:
        """The weights, which only the linear kernel can write down."""
        used = self.counts > 0
        zero = np.full(self.points.shape[1], Fraction(0))
        return None if self.kernel else tuple(sum(self.coefficients[used, None] * self.points[used], zero))

    @cached_property
    def b(self) -> Number:
        return self._offset_step * int(self.counts @ self.signs)

    @cached_property
    def _offset_step(self) -> Number:
        step: Number = self.rule.rate * self.rule.lift(self.products.squared_radius)
        return step if self.products.exact else float(step)

    def sums(self, points: Array) -> Array:
        """⟨w, φ(x)⟩ + b at each point: exactly if they are Fractions and the run was exact."""
        dtype: Any = object if points.dtype == object and self.products.exact else float
        if self.kernel is None:
            sums = score(w=np.array(self.w, dtype), b=self.b, x=points)
            return np.asarray(np.frompyfunc(Fraction, 1, 1)(sums) if dtype is object else sums)
        used = self.counts > 0
        parts = (points, self.points[used], self.coefficients[used])
        inner = self.kernel.times(*(part.astype(dtype) for part in parts)) if used.any() else 0 * points[:, 0]
        return np.asarray(self._settled(inner + np.array(self.b, dtype)), dtype)

    def _settled(self, sums: Any) -> Any:
        if self.products.exact:
            return sums
        threshold, tie = float(self.rule.threshold), float(self.rule.rate) * self._tie
        return np.where(abs(sums - threshold) <= tie, threshold, sums)[()]

    @cached_property
    def _tie(self) -> float:
        return self.products.tie(self.rule)

    def trace(self, limit: int | None = None) -> Iterator[Sample]:
        """The first samples, replayed from the history."""
        mistaken, rate, rows = set(self.history), self.rule.rate, len(self.signs)
        state = Replay(self.products, self.signs)
        w = None if self.kernel else (Fraction(0),) * self.points.shape[1]
        b = self._offset_step * 0
        for position in islice(range(self.remembered), limit):
            row = position % rows
            total = self._settled(rate * self.products.unscaled(state.inner(row)) + b)
            error = int(self.signs[row]) if position in mistaken else 0
            if error:
                state.update(row)
                b += error * self._offset_step
                w = w and tuple(a + error * rate * c for a, c in zip(w, self.points[row], strict=True))
            yield Sample(row, total, error, w, b)


class Replay:
    """The sum of y·φ(x) over the mistakes so far, in the units of `products`, and the sum of y."""

    def __init__(self, products: Products, signs: Array) -> None:
        self.products, self.signs, self.total = products, signs.tolist(), 0
        self.state = np.zeros_like(products.diagonal if products.points is None else products.points[0])

    def update(self, row: int, times: int = 1) -> None:
        points = self.products.points
        self.state += (self.products.row(row) if points is None else points[row]) * (times * self.signs[row])
        self.total += times * self.signs[row]

    def inner(self, row: int) -> Any:
        """Its inner product with one row."""
        points = self.products.points
        return self.state[row] if points is None else points[row] @ self.state


class _Watcher:
    """Finds the first pass that ends where an earlier one did. The future depends on nothing else."""

    def __init__(self, products: Products, signs: Array) -> None:
        self.replay = Replay(products, signs)
        self.seen = {(0, *self.replay.state): 0}

    def after(self, mistaken: list[int]) -> Cycle | None:
        for row in mistaken:
            self.replay.update(row)
        done = len(self.seen)
        start = self.seen.setdefault((self.replay.total, *self.replay.state), done)
        return None if start == done else Cycle(start, done - start)


def as_fractions(points: Any) -> Array:
    """Rows of numbers as Fractions. A float means its shortest decimal."""
    exact = np.frompyfunc(lambda value: value if isinstance(value, Fraction) else Fraction(str(value)), 1, 1)
    rows = np.array(points, dtype=object)
    return np.asarray(exact(rows.reshape(len(rows), -1)))


def train(
    points: Any,
    labels: Any,
    rule: Rule,
    kernel: Kernel | None = None,
    *,
    max_passes: int = 1000,
    watch: bool = False,
    products: Products | None = None,
) -> Run:
    """Train on labels of ±1. With `watch`, stop as soon as a pass ends on weights that were seen before."""
    points, signs = as_fractions(points), np.asarray(labels, np.int64)
    kernel = None if kernel is None or kernel.is_linear else kernel
    products, rows = products or products_of(points, kernel), len(signs)
    loop = passes(products, signs, rule, max_passes * rows)
    counts = np.zeros(rows, np.int64)
    history: list[int] = []
    waiting: list[int] = []
    milestones, due = [(0, 0)], monotonic() + _SECONDS_BETWEEN_REPORTS
    watcher = _Watcher(products, signs) if watch and products.exact else None
    done, cycle, mistaken = 0, None, [0]
    while mistaken and cycle is None and done < max_passes:
        mistaken = next(loop)
        if len(history) < MOST_REMEMBERED:
            history += [done * rows + row for row in mistaken[: MOST_REMEMBERED - len(history)]]
        done += 1
        waiting += mistaken
        if len(waiting) > _TALLY or monotonic() > due:
            due = monotonic() + _SECONDS_BETWEEN_REPORTS
            counts += np.bincount(np.array(waiting, np.int64), minlength=rows)
            waiting.clear()
            milestones += [(done, int(counts.sum()))] if done > 1.05 * milestones[-1][0] else []
            report(
                f"pass {done:,}: {counts.sum():,} mistakes, {len(mistaken):,} in this pass",
                done=done,
                total=max_passes,
            )
        cycle = watcher.after(mistaken) if watcher and mistaken else None
    counts += np.bincount(np.array(waiting, np.int64), minlength=rows)
    return Run(
        points,
        signs,
        rule,
        kernel,
        products,
        counts,
        done,
        not mistaken,
        tuple(history),
        tuple(milestones),
        cycle,
    )
