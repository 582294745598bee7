"""What it takes to predict: the machines' decision functions, the scaling, the columns and the classes."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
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
from symsvm.solvers.multiclass import Scheme, classify
from symsvm.solvers.predictor import Predictor
from symsvm.solvers.solution import Solution

Array = NDArray[Any]
Task = Literal["classification", "regression", "novelty"]

# A decision this small, against the usual size of one, is 0 but for rounding. Which side it falls on must
# not depend on that rounding, and in novelty detection many points lie on the boundary.
ZERO = {"classification": 1e-12, "regression": 0.0, "novelty": 1e-9}


def settled(decisions: Array, zero: float) -> Array:
    return np.where(np.abs(decisions) <= zero, 0.0, decisions) if zero else decisions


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
    """One decision function. Values within `zero` of 0 are 0."""

    predictor: Predictor
    zero: float = 0.0
    #: Under a precomputed kernel, the training rows that this machine of several was given.
    columns: Array | None = None

    @classmethod
    def of(cls, solution: Solution, task: Task, columns: Array | None = None) -> Machine:
        assert solution.predictor is not None
        if solution.exact or solution.decisions is None or not ZERO[task]:
            return cls(solution.predictor, 0.0, columns)
        sizes = np.sort(np.abs(solution.decisions), axis=None)
        offsets = [abs(v) for v in solution.values.values() if np.ndim(v) == 0] if task == "novelty" else []
        return cls(solution.predictor, ZERO[task] * float(max([sizes[len(sizes) // 2], *offsets])), columns)

    def decision(self, points: Array | Mapping[str, Array]) -> Array:
        if self.columns is not None and not isinstance(points, Mapping):
            points = points[:, self.columns]
        return settled(self.predictor.decision(points, exact=self.predictor.is_exact), self.zero)


@dataclass(frozen=True, eq=False, repr=False)
class DecisionRule:
    """A fit without its training data. It is what a saved fit holds, and what `symsvm.load` returns."""

    model_name: str
    model_text: str
    #: The kernel of each space, and each given that is one number, as text.
    kernels: tuple[str, ...]
    parameters: Mapping[str, str]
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
        if isinstance(points, Table | str | os.PathLike) or (self.layout.names and column_names(points)):
            return self.decide(self.table_inputs(self.table(points)))
        return self.decide(points if isinstance(points, Mapping) else {self.inputs[0]: points})

    def decide(self, inputs: Mapping[str, Any]) -> Array:
        first, *others = self.inputs
        if absent := [name for name in self.inputs if name not in inputs]:
            wanted = ", ".join(f"{name!r}: …" for name in self.inputs)
            raise InputError(f"the decision needs `{absent[0]}` too. Pass {{{wanted}}}.")
        features = self._features(inputs[first])
        features = features if self.scaling is None else self.scaling.apply(features)
        points = {first: features, **{name: numbers(inputs[name], name, 2, self.exact) for name in others}}
        columns = [machine.decision(points if others else features) for machine in self.machines]
        return columns[0] if len(columns) == 1 else np.column_stack(columns)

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
        from symsvm.datasets import read_data, table_from

        if not isinstance(data, Table):
            return read_data(data, like=self.layout, **options)
        is_named = data.sheet.names is not None and self.layout.names is not None
        return replace(table_from(data.sheet, like=self.layout), dropped=data.dropped) if is_named else data

    def table_inputs(self, table: Table) -> dict[str, Array]:
        columns = {self.inputs[0]: table.roles.features, **table.roles.bound}
        return {name: table.numbers(positions, self.exact) for name, positions in columns.items()}

    def _features(self, points: Any) -> Array:
        width = len(self.layout.features)
        array = numbers(points, self.inputs[0], exact=self.exact)
        if array.ndim < 2 and width in (1, array.size):  # Points on a line, or one point.
            array = array.reshape(-1, width)
        if array.ndim != 2 or array.shape[1] != width:
            cause = f"the fit takes rows of {counted(width, 'feature')}, but the shape here is {array.shape}."
            raise InputError(cause, Place(self.inputs[0]))
        return array
