"""`symsvm.predict`: apply a fit to new data, and score it where the truth is there."""

from __future__ import annotations

import csv
import io
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from symsvm.data.arrays import column_names
from symsvm.data.cells import counted, is_number, listed, quoted
from symsvm.data.labels import identity, labels_of
from symsvm.data.tables import Table
from symsvm.derivations.errors import InputError, Place
from symsvm.files import PathLike, require_writable, write_file
from symsvm.json_values import plain
from symsvm.rules import Array, DecisionRule
from symsvm.saved_fits import load
from symsvm.scores import accuracy, errors
from symsvm.solvers.multiclass import pairs

if TYPE_CHECKING:
    from symsvm.trained import Trained


@dataclass(frozen=True, eq=False, repr=False)
class Prediction:
    """Predictions for some rows. `scores` are on the `scored` rows that have a target."""

    rule: DecisionRule
    decision: Array
    scores: dict[str, Any]
    table: Table | None = None
    notes: tuple[str, ...] = ()
    scored: int = 0

    def __repr__(self) -> str:
        return f"<Prediction of {counted(len(self.decision), 'row')}>"

    @property
    def predicted(self) -> Array:
        return self.rule.outcomes(self.decision)

    def to_json(self) -> dict[str, Any]:
        found = {"rows": len(self.decision), "predicted": self.rule.outcomes_json(self.decision)}
        found |= {"decision": self.decision} | self.scores | ({"scored": self.scored} if self.scores else {})
        if self.table is not None:
            found |= {"dropped": self.table.dropped, "notes": (*self.table.notes, *self.notes)}
        return dict(plain(found))

    def cells(self, spell: Callable[[Any], str]) -> list[Sequence[str]]:
        """A header, then for each row its number in the data, its prediction and its decisions."""
        names = [str(each) for each in (() if self.rule.classes is None else self.rule.classes)]
        header = [] if self.rule.task == "regression" else ["decision"]
        if self.decision.ndim == 2:
            machines = pairs(len(names), self.rule.scheme)
            header = [
                f"{names[later]} vs {'rest' if other is None else names[other]}" for other, later in machines
            ]
        dropped = self.table.dropped if self.table else ()
        numbers = np.delete(np.arange(len(self.decision) + len(dropped)), dropped)
        decisions = [map(spell, column) for column in self.decision.reshape(len(numbers), -1).T.tolist()]
        outcomes = [] if self.rule.task == "regression" else [map(str, self.predicted.tolist())]
        return [
            ["row", "predicted", *header],
            *zip(map(str, numbers.tolist()), *outcomes, *decisions, strict=True),
        ]

    def spreadsheet(self, path: PathLike) -> str:
        """The text of a .csv or .tsv file. It has decimals, since a spreadsheet takes 1/2 for a date."""
        header, *rows = self.cells(lambda value: repr(float(value)))
        labels = {
            str(label): _inert(str(label))
            for label in (() if self.rule.classes is None else self.rule.classes.tolist())
        }
        text = io.StringIO()
        writer = csv.writer(text, delimiter=_delimiter(path), lineterminator="\n")
        writer.writerow(map(_inert, header))
        writer.writerows((row[0], labels.get(row[1], row[1]), *row[2:]) for row in rows)
        return text.getvalue()

    def save(self, path: PathLike) -> Path:
        write_file(path, self.spreadsheet(path))
        return Path(path)


def _inert(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) and not is_number(text) else text


def _delimiter(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in (".csv", ".tsv"):
        raise InputError("predictions go in a .csv or .tsv file. Change the suffix.", Place(os.fspath(path)))
    return "," if suffix == ".csv" else "\t"


def require_spreadsheet_path(path: PathLike) -> None:
    _delimiter(path)
    require_writable(path)


def predict(fit: Trained | DecisionRule | PathLike, data: Any, **options: Any) -> Prediction:
    """Apply a fit, or the file that one was saved in, to `data`.

    The columns of a file or a data frame are matched by name, and `options` are those of `read_data`.
    An array or a list holds the features alone, in order.
    """
    rule = load(fit) if isinstance(fit, str | os.PathLike) else getattr(fit, "rule", fit)
    if not isinstance(rule, DecisionRule):
        raise InputError(f"a fit is the result of solve or load, or a path, not {type(fit).__name__}.")
    if not (isinstance(data, Table | str | os.PathLike) or column_names(data) or options):
        return Prediction(rule, rule.decision(data), {})
    return predict_table(rule, rule.table(data, **options))


def predict_table(rule: DecisionRule, table: Table) -> Prediction:
    """Predict a table whose columns already match the fit's."""
    decision = rule.decide_table(table)
    notes = ["The fit was not certified as optimal."] * (rule.status == "uncertified")
    if table.roles.target is None or rule.task == "novelty":
        return Prediction(rule, decision, {}, table, tuple(notes))
    known = table.with_target()
    found = np.delete(decision, known.dropped, axis=0)
    if known.dropped:
        notes.append(
            f"The score leaves out {counted(len(known.dropped), 'row')} with no {table.target_name}."
        )
    if rule.classes is None:
        scores = errors(found, known.targets)
    else:
        codes, unseen = true_codes(rule.classes, known)
        notes += [f"The fit has no class {listed(unseen)}, so those rows count as wrong."] * bool(unseen)
        scores = accuracy(rule.codes(found), codes)
    return Prediction(rule, decision, scores, table, tuple(notes), known.rows)


def true_codes(classes: Array, table: Table) -> tuple[Array, list[str]]:
    """The position of each row's label among `classes`, or -1, and the labels that are not among them."""
    assert table.roles.target is not None
    positions = {identity(label): code for code, label in enumerate(classes)}
    labels = labels_of(table.sheet.column(table.roles.target))
    if any(identity(label) not in positions for label in labels.classes):
        labels = table.labels  # These are checked for slips, which a class of the fit cannot be.
    codes = np.array([positions.get(identity(label), -1) for label in labels.classes])
    return codes[labels.codes], [quoted(label) for label in labels.classes[codes < 0]]
