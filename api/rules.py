"""What it takes to predict: the machines' decision functions, the scaling, the columns and the classes."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from symsvm.data.arrays import column_names, numbers
from symsvm.data.cells import counted
from symsvm.data.labels import labels_json
from symsvm.data.layouts import Layout
from symsvm.data.tables import Table
from symsvm.derivations.errors import InputError, Place
from symsvm.derivations.model import Model
from symsvm.derivations.numeric.supports import Combination
from symsvm.solvers.multiclass import Scheme, classify
from symsvm.solvers.panels import Panel
from symsvm.solvers.predictor import Predictor
from symsvm.solvers.solution import Solution, Status
from symsvm.ties import settled, tie_width

Array = NDArray[Any]
Task = Literal["classification", "regression", "novelty"]


def task_of(model: Model) -> Task:
    if model.target is None:
        return "novelty"
    return "classification" if model.target.kind == "label" else "regression"


def new_vectors(model: Model) -> tuple[str, ...]:
    """The givens that stand for the new point in the decision function."""
    symbols = () if model.decision is None else model.decision.free_symbols
    return tuple(g.name for g in model.givens if g.kind == "vector" and g.indices and g.symbol in symbols)


@dataclass(frozen=True, eq=False)
class Scaling:
    """Each feature's mean and standard deviation on the training rows."""

    mean: Array
    scale: Array

    @classmethod
    def of(cls, points: Array) -> Scaling:
        """A constant feature is only centred."""
        is_constant = (points == points[0]).all(axis=0)
        mean = np.where(is_constant, points[0], points.sum(axis=0) / len(points))
        variance = np.where(is_constant, 1, ((points - mean) ** 2).sum(axis=0) / len(points))
        if points.dtype != object:
            return cls(mean, np.sqrt(variance))
        roots = [Fraction(math.isqrt(each.numerator), math.isqrt(each.denominator)) for each in variance]
        if any(root**2 != each for root, each in zip(roots, variance, strict=True)):
            raise InputError(
                "a standard deviation is irrational, so exact mode does not apply. Drop one option."
            )
        return cls(mean, np.array(roots, dtype=object))

    def apply(self, points: Array) -> Array:
        return np.asarray((points - self.mean) / self.scale)


@dataclass(frozen=True, eq=False)
class Machine:
    """One decision function. A value within `zero` of 0 may be only a rounding."""

    predictor: Predictor
    zero: float = 0.0

    @classmethod
    def of(cls, solution: Solution, task: Task) -> Machine:
        assert solution.predictor is not None
        return cls(solution.predictor, tie_width(solution, task))

    def settle(self, decisions: Array, points: Mapping[str, Array]) -> Array:
        """Its `decisions` at the points, with 0 for each that is only a rounding."""
        predictor = self.predictor
        if not self.zero or all(kernel.is_linear for kernel in predictor.kernels):
            return settled(decisions, self.zero)
        unknowns = predictor.rule.model.problem.unknowns
        scalars = {each.name for each in unknowns if not each.indices and each.kind != "vector"}
        offset = sum(abs(float(v)) for name, v in predictor.values.items() if name in scalars)
        return settled(
            decisions,
            self.zero,
            offset,
            lambda rows: predictor.term_sizes({name: each[rows] for name, each in points.items()}),
        )

    def among(self, rows: Array, total: int) -> Machine:
        """A machine trained on some `rows` of a precomputed kernel, made to take all `total` columns."""
        values = {
            name: replace(value, points=rows[value.points.astype(int)].astype(float))
            for name, value in self.predictor.values.items()
            if isinstance(value, Combination)
        }
        return self._with(values, dimensions=dict.fromkeys(self.predictor.dimensions, total))

    def widened(self, given: str, count: int) -> Machine:
        """The same function of `count` more features of a given, all 0 in training."""
        predictor = self.predictor
        spaces = ([v.name for v in (*s.givens, *s.unknowns)] for s in predictor.rule.model.spaces)
        names = next(names for names in spaces if given in names)

        def padded(value: Any) -> Any:
            if isinstance(value, Combination):
                return replace(value, points=padded(value.points))
            zeros = (predictor.arithmetic.full if value.dtype == object else np.zeros)(
                (*value.shape[:-1], count)
            )
            return np.concatenate([value, zeros], axis=-1)

        return self._with(
            {name: padded(value) for name, value in predictor.values.items() if name in names},
            dimensions={name: size + count * (name in names) for name, size in predictor.dimensions.items()},
            origins={name: padded(at) if name in names else at for name, at in predictor.origins.items()},
        )

    def _with(self, values: Mapping[str, Any], **changes: Any) -> Machine:
        predictor = replace(self.predictor, values={**self.predictor.values, **values}, **changes)
        return replace(self, predictor=predictor)


@dataclass(frozen=True, eq=False, repr=False)
class DecisionRule:
    """A fit without its training data. It is what a saved fit holds, and what `symsvm.load` returns."""

    model_name: str
    #: Each given that is one number.
    parameters: Mapping[str, Any]
    status: Status
    task: Task
    exact: bool
    #: The names of the new point: the one that takes the features first, and then those bound to columns.
    inputs: tuple[str, ...]
    layout: Layout
    machines: tuple[Machine, ...]
    classes: Array | None = None
    scheme: Scheme = "ovo"
    scaling: Scaling | None = None

    def __repr__(self) -> str:
        return f"<DecisionRule {self.model_name}, {counted(len(self.layout.features), 'feature')}>"

    def decision(self, points: Any) -> Array:
        """The decision at each point; with more than two classes, one column for each machine.

        `points` is a list, an array, a sparse matrix, a data frame, a file or a table. Where the decision
        has several new vectors, it may be a mapping from their names.
        """
        if hasattr(points, "to_frame") and set(self.layout.feature_names) <= set(
            getattr(points, "index", ())
        ):
            points = points.to_frame().T  # One row of a data frame.
        if isinstance(points, Table | str | os.PathLike) or (self.layout.names and column_names(points)):
            return self.decide_table(self.table(points))
        return self.decide(points if isinstance(points, Mapping) else {self.inputs[0]: points})

    def decide(self, inputs: Mapping[str, Any]) -> Array:
        first, *others = self.inputs
        if absent := [name for name in self.inputs if name not in inputs]:
            wanted = ", ".join(f"{name!r}: …" for name in self.inputs)
            raise InputError(f"the decision needs `{absent[0]}` too. Pass {{{wanted}}}.")
        features = self._features(inputs[first])
        features = features if self.scaling is None else self.scaling.apply(features)
        points = {first: features, **{name: numbers(inputs[name], name, 2, self.exact) for name in others}}
        pairs = zip(self.machines, self._panel.decisions(points), strict=True)
        columns = [machine.settle(decisions, points) for machine, decisions in pairs]
        return columns[0] if len(columns) == 1 else np.column_stack(columns)

    @cached_property
    def _panel(self) -> Panel:
        return Panel(tuple(machine.predictor for machine in self.machines))

    def predict(self, points: Any) -> Array:
        """Each point's class or fitted value. In novelty detection, 1 for an inlier and -1 for an outlier."""
        return self.outcomes(self.decision(points))

    def outcomes(self, decisions: Array) -> Array:
        if self.classes is not None:
            return self.classes[self.codes(decisions)]
        return decisions if self.task == "regression" else np.where(decisions >= 0, 1, -1)

    def outcomes_json(self, decisions: Array) -> Any:
        return (
            self.outcomes(decisions)
            if self.classes is None
            else labels_json(self.classes, self.codes(decisions))
        )

    def codes(self, decisions: Array) -> NDArray[np.intp]:
        """The position of each predicted class among `classes`."""
        assert self.classes is not None
        if decisions.ndim == 1:
            return (decisions > 0).astype(np.intp)
        return classify(decisions, len(self.classes), self.scheme)

    def table(self, data: Any, **options: Any) -> Table:
        """`data`, with its columns matched to the fit's."""
        from symsvm.datasets import read_data

        if not isinstance(data, Table):
            return read_data(data, like=self.layout, **options)
        is_named = data.sheet.names is not None and self.layout.names is not None
        return replace(read_data(data.sheet, like=self.layout), dropped=data.dropped) if is_named else data

    def decide_table(self, table: Table) -> Array:
        """The decisions on a table whose columns already match the fit's."""
        later = len(table.roles.features) - len(self.layout.features)
        rule = (
            self._widened(later)
            if later > 0 and table.sheet.omits_zeros and self.layout.omits_zeros
            else self
        )
        columns = {self.inputs[0]: table.roles.features, **table.roles.bound}
        return rule.decide({name: table.numbers(each, self.exact) for name, each in columns.items()})

    def _widened(self, count: int) -> DecisionRule:
        scaling = self.scaling and Scaling(
            np.append(self.scaling.mean, [0] * count), np.append(self.scaling.scale, [1] * count)
        )
        return replace(
            self,
            layout=replace(self.layout, features=tuple(range(len(self.layout.features) + count))),
            machines=tuple(machine.widened(self.inputs[0], count) for machine in self.machines),
            scaling=scaling,
        )

    def _features(self, points: Any) -> Array:
        width = len(self.layout.features)
        array = numbers(points, self.inputs[0], exact=self.exact)
        if array.ndim < 2 and width in (1, array.size):  # Points on a line, or one point.
            array = array.reshape(-1, width)
        if array.ndim != 2 or array.shape[1] != width:
            cause = f"the fit takes rows of {counted(width, 'feature')}, but the shape here is {array.shape}."
            raise InputError(cause, Place(self.inputs[0]))
        return array
