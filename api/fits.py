"""The results of `symsvm.solve`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from symsvm.data.labels import Labels
from symsvm.json_values import plain
from symsvm.rules import Array, Machine, task_of
from symsvm.solvers.multiclass import Multiclass, Scheme, Split
from symsvm.solvers.solution import Solution
from symsvm.ties import settled
from symsvm.trained import Trained
from symsvm.training import Training

if TYPE_CHECKING:
    from symsvm.documents.content import Document, Figure
    from symsvm.documents.worked.source import Source


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Trained):
    """A solved model. It also has the fields of its `solution`: `values`, `gap`, `margin`, `support`…"""

    solution: Solution
    training: Training

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "solution":
            raise AttributeError(name)
        return getattr(self.solution, name)

    def __dir__(self) -> list[str]:
        return sorted(
            {*super().__dir__(), *(name for name in dir(self.solution) if not name.startswith("_"))}
        )

    @property
    def solutions(self) -> tuple[Solution, ...]:
        return (self.solution,)

    def _machines(self) -> tuple[Machine, ...]:
        return (Machine.of(self.solution, task_of(self.training.model)),)

    @cached_property
    def decisions(self) -> Array | None:
        decisions = self.solution.decisions
        return (
            decisions
            if decisions is None or not self.can_predict
            else settled(decisions, self.rule.machines[0].zero)
        )

    def _document(self, source: Source) -> Document:
        from symsvm.documents.solution import solution_document

        return solution_document(self.solution, source)

    def figure(self) -> Figure:
        from symsvm.documents.figures.solutions import solution_figure

        return solution_figure(self.solution, self._names)

    def to_json(self) -> dict[str, Any]:
        solution = self.solution
        keys = ("status", "solver", "rows", "features", "primal_objective", "dual_objective", "gap", "values")
        found = {key: getattr(solution, key) for key in (*keys, "margin", "width", "support")}
        found |= {"decision": self.decisions, "predicted": None}
        found["intervals"] = {name: [each.low, each.high] for name, each in solution.intervals.items()}
        if solution.witness is not None:
            witness = solution.witness
            found |= {
                "witness": witness.weights,
                "witness_rows": witness.rows,
                "witness_point": witness.point,
            }
        if solution.valid_ranges:
            ranges = solution.valid_ranges
            found["valid_ranges"] = {
                each.parameter: [each.interval.low, each.interval.high] for each in ranges
            }
        found["kernels"] = ["callable" if kernel.function else kernel.text for kernel in solution.kernels]
        return dict(plain(found | self._data_json()))


@dataclass(frozen=True, eq=False, repr=False)
class MulticlassFit(Trained):
    """One binary fit for each pair of classes, or for each class against the rest."""

    multiclass: Multiclass[Solution]
    training: Training

    @property
    def solutions(self) -> tuple[Solution, ...]:
        return self.multiclass.machines

    @property
    def support(self) -> tuple[int, ...]:
        """The rows that are support vectors of some machine."""
        pairs = zip(self.multiclass.splits, self.solutions, strict=True)
        return tuple(sorted({int(split.rows[row]) for split, solution in pairs for row in solution.support}))

    @cached_property
    def machines(self) -> tuple[Fit, ...]:
        """Each binary fit. Its rows count from 0 among `multiclass.splits[k].rows`."""
        return tuple(map(self._binary, self.multiclass.splits, self.solutions))

    def _binary(self, split: Split, solution: Solution) -> Fit:
        classes, table = self._labels.classes, self.training.table
        positive = classes[split.positive]
        pair = [f"not {positive}" if split.negative is None else classes[split.negative], positive]
        labels = Labels(
            np.array(pair, object if split.negative is None else classes.dtype), (split.signs + 1) // 2
        )
        part = table and replace(table, sheet=table.sheet.take(split.rows.tolist()), dropped=())
        return Fit(solution, replace(self.training, givens=solution.givens, labels=labels, table=part))

    @property
    def _scheme(self) -> Scheme:
        return self.multiclass.scheme

    @property
    def _labels(self) -> Labels:
        assert self.training.labels is not None
        return self.training.labels

    def _machines(self) -> tuple[Machine, ...]:
        machines = tuple(Machine.of(solution, "classification") for solution in self.solutions)
        if all(kernel.name != "precomputed" for kernel in self.solutions[0].kernels):
            return machines
        pairs = zip(machines, self.multiclass.splits, strict=True)
        return tuple(machine.among(split.rows, self.rows) for machine, split in pairs)

    @cached_property
    def decisions(self) -> Array | None:
        """One column for each machine."""
        if not self.can_predict:
            return None
        points: Mapping[str, Any] = {name: self.training.givens[name] for name in self.rule.inputs}
        return replace(self.rule, scaling=None).decision(points)

    def _document(self, source: Source) -> Document:
        from symsvm.documents.solution import multiclass_document

        return multiclass_document(self.multiclass, self.figure(), source)

    def figure(self) -> Figure:
        from symsvm.documents.figures.solutions import multiclass_figure

        if not self.can_predict:
            return next(machine for machine in self.machines if not machine.can_predict).figure()
        rule = replace(self.rule, scaling=None)
        points = np.reshape(self.training.givens[rule.inputs[0]], (self.rows, -1))
        return multiclass_figure(
            points, self._labels.codes, lambda new: rule.codes(rule.decision(new)), self._names
        )

    def to_json(self) -> dict[str, Any]:
        found: dict[str, Any] = {
            "status": self.status,
            "rows": self.rows,
            "features": self.features,
            "predicted": None,
        }
        found |= {"multiclass": self.multiclass.scheme, "support": self.support} | self._data_json()
        machines = [machine.to_json() for machine in self.machines]
        for machine, split in zip(machines, self.multiclass.splits, strict=True):
            machine["data_rows"] = split.rows.tolist()
            machine |= {
                key: split.rows[machine[key]].tolist()
                for key in ("support", "witness_rows")
                if key in machine
            }
        return {**plain(found), "machines": machines}
