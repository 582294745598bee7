"""`symsvm.perceptron`: exact training, its trace, and Novikoff's bound on the user's data."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symsvm.data.arrays import numbers
from symsvm.data.cells import fraction
from symsvm.data.tables import Table
from symsvm.datasets import as_table
from symsvm.derivations.errors import InputError
from symsvm.derivations.kernels.catalogue import Kernel, parse_kernel
from symsvm.documents.content import Document, Figure
from symsvm.documents.figures.perceptrons import study_figure
from symsvm.documents.figures.scene import Names
from symsvm.documents.perceptron_run import outcome, study_document
from symsvm.documents.voice import Voice
from symsvm.json_values import plain
from symsvm.solvers.perceptron import Number, Sample
from symsvm.solvers.perceptron_rules import Rule
from symsvm.solvers.perceptron_study import Study, study
from symsvm.writing import Documented

#: Unless told otherwise, a trace stops at this many samples, or at this many weights in all. Under a
#: kernel, each row counts as a weight.
MOST_TRACED, MOST_TRACED_WEIGHTS = 100_000, 1_000_000


@dataclass(frozen=True, repr=False)
class Perceptron(Documented):
    """A trained perceptron. Numbers are Fractions, or floats under a kernel with irrational values."""

    study: Study
    table: Table
    trace_limit: int | None = None

    @property
    def status(self) -> str:
        """`converged`, `not separable`, or `stopped` at the limit on passes."""
        return self.study.status

    @property
    def converged(self) -> bool:
        return self.study.run.converged

    @property
    def mistakes(self) -> int:
        return self.study.run.mistakes

    @property
    def passes(self) -> int:
        return self.study.run.passes

    @property
    def bound(self) -> Number | None:
        return self.study.guarantee.bound if self.study.guarantee else None

    @property
    def w(self) -> tuple[Fraction, ...] | None:
        return self.study.run.w

    @property
    def b(self) -> Number:
        return self.study.run.b

    @property
    def witness(self) -> tuple[Number, ...] | None:
        """On data that is not separable: a weight for each row, which gives a point in both convex hulls."""
        return tuple(self.study.overlap.weights) if self.study.overlap else None

    @cached_property
    def trace(self) -> tuple[Sample, ...]:
        """Each sample shown, with the weights after it. A long run gives only its beginning."""
        limit = self.trace_limit or min(
            MOST_TRACED, MOST_TRACED_WEIGHTS // len(self.w or self.study.run.signs)
        )
        return tuple(self.study.run.trace(limit))

    def decision(self, points: Any) -> NDArray[Any]:
        """The sum minus the threshold, for each row. Above 0 means the later class."""
        run = self.study.run
        rows = numbers(points, "points", exact=True)
        rows = rows[:, None] if rows.ndim == 1 and run.points.shape[1] == 1 else np.atleast_2d(rows)
        if rows.ndim != 2 or rows.shape[1] != run.points.shape[1]:
            raise InputError(f"each point needs {run.points.shape[1]} coordinates, as in the training data.")
        sums = run.sums(rows)
        return np.asarray(sums - run.rule.threshold, sums.dtype)

    def predict(self, points: Any) -> NDArray[Any]:
        return self.table.labels.decode((self.decision(points) > 0).astype(int))

    def summary(self, lang: str = "en") -> str:
        return Voice(lang).plain(outcome(self.study))

    def __repr__(self) -> str:
        return f"<Perceptron {self.status}: {self.mistakes:,} mistakes in {self.passes:,} passes>"

    @property
    def _names(self) -> Names:
        return Names(self.table.feature_names, self.table.labels.names)

    def document(self) -> Document:
        return study_document(self.study, Path(self.table.source).name, self._names, self.trace_limit)

    def figure(self) -> Figure:
        return study_figure(self.study, self._names)

    def to_json(self) -> dict[str, Any]:
        run, guarantee, overlap = self.study.run, self.study.guarantee, self.study.overlap
        answer = {
            "status": self.status,
            "converged": self.converged,
            "rule": run.rule.name,
            "exact": run.products.exact,
            "mistakes": self.mistakes,
            "passes": self.passes,
            "bound": self.bound,
            "squared_radius": guarantee and guarantee.squared_radius,
            "squared_margin": guarantee and guarantee.squared_margin,
            "w": self.w,
            "b": self.b,
            "counts": run.counts,
            "trace_complete": len(self.trace) == run.samples,
        }
        if overlap:
            answer |= {
                "witness": self.witness,
                "point": overlap.point,
                "cycle": run.cycle and vars(run.cycle),
            }
        return {**plain(answer), "trace": self._trace_json()}

    def _trace_json(self) -> list[dict[str, Any]]:
        entries: list[dict[str, Any]] = []
        for sample in self.trace:
            if sample.error or not entries:
                weights = plain({"w": sample.w, "b": sample.b})
            entries.append({"row": sample.row, "sum": plain(sample.sum), "error": sample.error, **weights})
        return entries


def perceptron(
    data: Any = None,
    y: Any = None,
    *,
    x: Any = None,
    rule: str = "rate",
    rate: Any = None,
    threshold: Any = None,
    kernel: str | Kernel | None = None,
    max_passes: int | None = None,
    trace: int | None = None,
    announce: Callable[[str], object] | None = warnings.warn,
    **reading: Any,
) -> Perceptron:
    """Train on a file, a built-in data set or a data frame, or on points `x` with two classes `y`.

    `rate` and `threshold` belong to the rule "rate". `trace` limits the samples shown. `announce` is told,
    before training, when the bound allows a very long run. Other keywords go to `read_data`.
    """
    if (data is None) == (x is None):
        raise InputError(
            'give the data once: a name or path such as "nand", or the points x with their classes y.'
        )
    if x is not None and y is None:
        raise InputError("the points x need their classes: give y too.")
    chosen = Rule.named(rule, _number(rate, "rate"), _number(threshold, "threshold"))
    limits = _count(max_passes, "max_passes"), _count(trace, "trace")
    parsed = None if kernel is None else parse_kernel(kernel)
    table = as_table(x if data is None else data, y, **reading)
    return Perceptron(
        study(table.exact_features, table.signs, chosen, parsed, limits[0], announce), table, limits[1]
    )


def _number(value: Any, name: str) -> Fraction | None:
    number = None if value is None else fraction(str(value))
    if number is None and value is not None:
        raise InputError(f"the {name} must be a number such as 0.1 or 1/3, not `{value}`.")
    return number


def _count(value: Any, name: str) -> int | None:
    if value is not None and (isinstance(value, bool) or not isinstance(value, Integral) or value < 1):
        raise InputError(f"{name} must be a whole number of at least 1, not {value!r}.")
    return None if value is None else int(value)
