"""What a fit can do, whether it has one machine or several."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from symsvm.data.builtin import CREDITS
from symsvm.derivations.errors import InputError
from symsvm.files import PathLike, write_file
from symsvm.rules import Array, DecisionRule, Machine, new_vectors, task_of
from symsvm.scores import accuracy, errors
from symsvm.solvers.multiclass import Scheme
from symsvm.solvers.solution import Solution, Status
from symsvm.training import Training
from symsvm.writing import Documented

if TYPE_CHECKING:
    from symsvm.documents.content import Document, Figure
    from symsvm.documents.figures.solutions import Names
    from symsvm.documents.worked.source import Source
    from symsvm.predicting import Prediction

#: From the worst to the best. Several machines have the status of the worst.
STATUSES: tuple[Status, ...] = ("infeasible", "unbounded", "uncertified", "stationary", "optimal")


def worst_status(solutions: Iterable[Solution]) -> Status:
    return min((solution.status for solution in solutions), key=STATUSES.index)


class Trained(Documented):
    """The base of `Fit` and `MulticlassFit`."""

    training: Training

    @property
    @abstractmethod
    def solutions(self) -> tuple[Solution, ...]: ...

    @property
    def rows(self) -> int:
        return self.solutions[0].rows if self.training.labels is None else len(self.training.labels.codes)

    @property
    def features(self) -> int:
        return self.solutions[0].features

    @property
    @abstractmethod
    def decisions(self) -> Array | None:
        """The decision at each training row."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """What `symsvm solve --json` prints."""

    @abstractmethod
    def figure(self) -> Figure: ...

    @property
    def status(self) -> Status:
        return worst_status(self.solutions)

    @property
    def classes(self) -> Array | None:
        """The labels in sort order. Of two, the later is +1."""
        return None if self.training.labels is None else self.training.labels.classes

    @property
    def can_predict(self) -> bool:
        return all(solution.predictor and solution.predictor.dimensions for solution in self.solutions)

    @cached_property
    def rule(self) -> DecisionRule:
        """The part of the fit that predicts."""
        model, first = self.training.model, self.solutions[0]
        if not self.can_predict:
            cause = (
                f"its status is {self.status}"
                if new_vectors(model)
                else "its model has no `decision` at a new point"
            )
            raise InputError(f"this fit cannot predict, because {cause}.")
        inputs = new_vectors(model)
        scalars = (given.name for given in model.givens if not given.indices and given.kind != "vector")
        return DecisionRule(
            model_name=model.name,
            parameters={name: first.givens[name] for name in scalars},
            status=self.status,
            task=task_of(model),
            exact=first.exact,
            inputs=inputs,
            layout=self.training.layout.keeping(inputs),
            machines=self._machines(),
            classes=self.classes,
            scheme=self._scheme,
            scaling=self.training.scaling,
        )

    @property
    def _scheme(self) -> Scheme:
        return "ovo"

    @abstractmethod
    def _machines(self) -> tuple[Machine, ...]: ...

    def decision(self, points: Any) -> Array:
        """The decision function at new points, given in the units of the training data."""
        return self.rule.decision(points)

    def predict(self, points: Any) -> Array:
        """The class or fitted value of new points."""
        return self.rule.predict(points)

    @property
    def predicted(self) -> Array | None:
        """The class or fitted value of each training row."""
        return None if self.decisions is None or not self.can_predict else self.rule.outcomes(self.decisions)

    @cached_property
    def scores(self) -> dict[str, Any]:
        """The `accuracy` and `correct`, or the `rmse` and `mae`, on the training rows."""
        target, labels, decisions = self.training.model.target, self.training.labels, self.decisions
        if target is None or decisions is None or not self.can_predict or len(decisions) != self.rows:
            return {}
        if labels is None:
            return errors(decisions, self.solutions[0].givens[target.name])
        return accuracy(self.rule.codes(decisions), labels.codes)

    def document(self, test: Prediction | None = None) -> Document:
        """The worked solution, with the score on other data if there is a `test`."""
        from symsvm.documents.worked.source import Score, Source

        table = self.training.table
        scored = [("", self.rows, self.scores)]
        if test is not None and test.table is not None:
            scored.append((test.table.source, test.scored, test.scores))
        source = Source(
            name=table.source if table else "",
            names=self._names,
            credit=CREDITS.get(table.source, "") if table and table.sheet.lines is None else "",
            dropped=len(table.dropped) if table else 0,
            scores=tuple(Score(rows, s.get("correct"), s.get("rmse"), name) for name, rows, s in scored if s),
        )
        return self._document(source)

    @abstractmethod
    def _document(self, source: Source) -> Document: ...

    def save(self, path: PathLike, **style: Any) -> Path:
        """Write the fit for `symsvm.load` (.json), or the worked solution (.tex, .pdf, .html, .md)."""
        if Path(path).suffix.lower() != ".json":
            return super().save(path, **style)
        from symsvm.saved_fits import saved_text

        write_file(path, saved_text(self))
        return Path(path)

    def summary(self) -> str:
        """What `symsvm solve` prints."""
        from symsvm.summaries import summary

        return summary(self)

    def __str__(self) -> str:
        return self.summary()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.training.model.name}: {self.status}>"

    @property
    def _names(self) -> Names:
        from symsvm.documents.figures.solutions import Names

        training = self.training
        return Names(
            features=training.feature_names,
            classes=training.labels.names if training.labels else (),
            target=(training.table and training.table.target_name) or "",
            standardised=training.scaling is not None,
        )

    def _data_json(self) -> dict[str, Any]:
        labels, table, scaling = self.training.labels, self.training.table, self.training.scaling
        found: dict[str, Any] = {"model": self.training.model.name}
        if labels is not None:
            found["classes"] = labels.to_json(np.arange(len(labels.classes)))
        if self.decisions is not None and self.can_predict:
            found["predicted"] = self.rule.outcomes_json(self.decisions)
        found |= self.scores
        if scaling is not None:
            found["scaling"] = {"mean": scaling.mean, "scale": scaling.scale}
        if table is not None:
            found |= {
                "feature_names": table.feature_names,
                "target": table.target_name,
                "dropped": table.dropped,
                "notes": table.notes,
            }
        return found
