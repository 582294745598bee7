"""Rows and columns, before any column has a role."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symsvm.data import cells
from symsvm.data.cells import quoted
from symsvm.data.labels import Labels, labels_of
from symsvm.derivations.errors import InputError, Place

#: Parts a record's cells. Decoded text never holds it.
SEPARATOR = "\0"
MOST_CELLS = 100_000_000

Columns = Sequence[int]


@dataclass(frozen=True, eq=False, kw_only=True)
class Sheet(ABC):
    """Cells from a file or from Python. `names` is None where there is no header."""

    source: str
    names: tuple[str, ...] | None
    width: int
    #: Each row's line in the file.
    lines: Sequence[int] | None = None
    #: What the reader decided or left out, as sentences.
    notes: tuple[str, ...] = ()
    #: Columns with neither a name nor a value.
    blank: frozenset[int] = frozenset()
    #: In LIBSVM's format, a feature that never appears is 0.
    omits_zeros: bool = False
    #: Whether the last column is known to be the label, and so is no feature even of a model with no target.
    ends_in_label: bool = False

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def floats(self, columns: Columns) -> NDArray[np.float64]:
        """Finite numbers, or an error that names the first cell that is not one."""

    @abstractmethod
    def fractions(self, columns: Columns) -> NDArray[np.object_]: ...

    @abstractmethod
    def column(self, column: int) -> Sequence[Any]:
        """The cells as they are."""

    @abstractmethod
    def labels(self, column: int) -> Labels: ...

    @abstractmethod
    def incomplete(self, numbers: Columns, labels: Columns) -> NDArray[np.bool_]:
        """Which rows miss a value in these columns."""

    @abstractmethod
    def take(self, rows: Sequence[int]) -> Sheet: ...

    def name(self, column: int) -> str:
        return (self.names and self.names[column]) or f"column {column + 1}"


@dataclass(frozen=True, eq=False, kw_only=True)
class TextSheet(Sheet):
    """A file's cells. Each row stays one string, since millions of small ones cost ten times the memory."""

    records: list[str]
    #: The decimal mark, if the user named it.
    decimal: str | None = None
    #: Whether the reader, and not the user, decided that the first row is data.
    header_is_guessed: bool = False

    def __len__(self) -> int:
        return len(self.records)

    def take(self, rows: Sequence[int]) -> TextSheet:
        lines = self.lines and [self.lines[row] for row in rows]
        return replace(self, records=[self.records[row] for row in rows], lines=lines)

    def column(self, column: int) -> list[str]:
        if column == self.width - 1:
            return [record.rpartition(SEPARATOR)[2].strip() for record in self.records]
        return [record.split(SEPARATOR, column + 1)[column].strip() for record in self.records]

    def floats(self, columns: Columns) -> NDArray[np.float64]:
        values = np.empty((len(self), len(columns)))
        step = 2000  # So that one unusual cell slows only the rows around it.
        for start in range(0, len(self) if columns else 0, step):
            block = self._plain_floats(self.records[start : start + step], columns)
            rows = range(start, min(start + step, len(self)))
            values[start : start + step] = (
                [self._row_floats(r, columns) for r in rows] if block is None else block
            )
        return values

    def _plain_floats(self, records: list[str], columns: Columns) -> NDArray[np.float64] | None:
        if self.mark != ".":
            if self.mark is None or any("." in record for record in records):
                return None
            records = [record.replace(",", ".") for record in records]
        try:
            block = np.loadtxt(records, delimiter=SEPARATOR, usecols=columns, comments=None, ndmin=2)
        except ValueError:
            return None
        return block if len(block) == len(records) and np.isfinite(block).all() else None

    def _row_floats(self, row: int, columns: Columns) -> list[float]:
        texts = self.records[row].split(SEPARATOR)
        return [self._float(texts[column], row, column) for column in columns]

    def _float(self, text: str, row: int, column: int) -> float:
        if self.mark == "." and "_" not in text:
            try:
                if math.isfinite(value := float(text)):
                    return value
            except ValueError:
                pass
        try:
            return float(self._fraction(text, row, column))
        except OverflowError:
            raise self.error(row, column, f"{quoted(text)} is too large. Rescale the column.") from None

    def fractions(self, columns: Columns) -> NDArray[np.object_]:
        values = np.empty((len(self), len(columns)), dtype=object)
        for row, record in enumerate(self.records):
            texts = record.split(SEPARATOR)
            values[row] = [self._fraction(texts[column], row, column) for column in columns]
        return values

    def _fraction(self, text: str, row: int, column: int) -> Fraction:
        text = text.strip()
        either = None if self.decimal else cells.EITHER_MARK.fullmatch(text)
        if either and either[1] != self.mark:
            readings = f"{text.replace(',', '.')} or {text.replace(either[1], '')}"
            raise self.error(
                row, column, f"{quoted(text)} could be {readings}. Pass --decimal point or --decimal comma."
            )
        if self.decimal or either:
            value = cells.fraction(text, self.mark or ".")
        else:
            value = cells.under_either_mark(text)
        if value is None:
            raise self._refusal(text, row, column)
        return value

    @cached_property
    def mark(self) -> str | None:
        """The file's decimal mark, or None if it uses both."""
        if self.decimal or not any("," in record for record in self.records):
            return self.decimal or "."
        # The first rows that have each sign are evidence enough: a cell that disagrees is judged alone.
        samples = ([record for record in self.records if sign in record][:200] for sign in ".,")
        texts = {text for sample in samples for record in sample for text in record.split(SEPARATOR)}
        fits = {(cells.fraction(t, ".") is not None, cells.fraction(t, ",") is not None) for t in texts}
        point, comma = (True, False) in fits, (False, True) in fits
        return None if point and comma else "," if comma else "."

    def _refusal(self, text: str, row: int, column: int) -> InputError:
        if cells.is_missing(text):
            return self._missing(text, row, column)
        if self.decimal and cells.is_number(text):
            advice = "It does not have the decimal mark that --decimal names."
        elif row == 0 and self.header_is_guessed and self._has_numbers(column):
            advice = "Correct it, or pass --header yes if this row names the columns."
        elif self._has_numbers(column):
            advice = "Correct it."
        else:
            advice = (
                f"If it is a label, pass --target {column + 1}; otherwise choose columns with --features."
            )
        return self.error(row, column, f"{quoted(text)} in {self.name(column)} is not a number. {advice}")

    def _has_numbers(self, column: int) -> bool:
        return any(map(cells.is_number, self.column(column)[:100]))

    def _missing(self, text: str, row: int, column: int) -> InputError:
        shown = f" ({quoted(text)})" if text else ""
        cause = f"the value in {self.name(column)} is missing{shown}."
        return self.error(row, column, f"{cause} Fill it in, or leave such rows out with --drop-missing.")

    def labels(self, column: int) -> Labels:
        texts = self.column(column)
        tidied = {text: cells.tidy(text) for text in dict.fromkeys(texts)}
        if any(text != neat for text, neat in tidied.items()):
            texts = [tidied[text] for text in texts]
        for text in tidied.values():
            if cells.is_missing(text, label=True):
                raise self._missing(text, texts.index(text), column)
        labels = labels_of(texts)
        if len(labels.classes) > 2:
            self._refuse_stray_class(texts, labels, column)
        return labels

    def _refuse_stray_class(self, texts: list[str], labels: Labels, column: int) -> None:
        """A class of one row that looks like a slip would silently change the problem."""
        sizes = dict(zip(labels.names, np.bincount(labels.codes).tolist(), strict=True))
        alone = [name for name, size in sizes.items() if size == 1 and not cells.is_number(name)]
        if self.header_is_guessed and alone == texts[:1] and Counter(sizes.values())[1] == 1:
            cause = f"{quoted(texts[0])} appears only here, so this row may name the columns."
            raise self.error(0, column, f"{cause} Pass --header yes or --header no.")
        usual = {cells.loosely(name): name for name in sorted(sizes, key=sizes.__getitem__)}
        for name in alone:
            # Single letters that differ in case are classes in their own right.
            if (other := usual[cells.loosely(name)]) != name and (len(name) > 1 or sizes[other] > 2):
                cause = f"the label {quoted(name)} appears only here, and {quoted(other)} elsewhere."
                raise self.error(texts.index(name), column, f"{cause} Spell them alike, or clearly apart.")

    def incomplete(self, numbers: Columns, labels: Columns) -> NDArray[np.bool_]:
        return np.array(
            [
                any(cells.is_missing(texts[column]) for column in numbers)
                or any(cells.is_missing(texts[column], label=True) for column in labels)
                for texts in (record.split(SEPARATOR) for record in self.records)
            ],
            dtype=bool,
        )

    def error(self, row: int, column: int, cause: str) -> InputError:
        place = Place(self.source, self.lines[row], column + 1) if self.lines else Place(self.source)
        return InputError(cause, place)
