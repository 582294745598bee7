"""The cells of a file, which are text until a column is asked for as numbers or labels."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from symsvm.data import cells
from symsvm.data.cells import quoted
from symsvm.data.labels import Labels, labels_of
from symsvm.data.sheets import Columns, Sheet
from symsvm.derivations.errors import InputError, Place

#: Parts a record's cells. Decoded text never holds it.
SEPARATOR = "\0"
#: Rows are converted this many at a time, so that one unusual cell slows only the rows around it.
_BLOCK = 500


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

    def take(self, rows: Sequence[int]) -> Self:
        lines = self.lines and [self.lines[row] for row in rows]
        return replace(self, records=[self.records[row] for row in rows], lines=lines)

    def column(self, column: int) -> list[str]:
        if column == self.width - 1:
            return [record.rpartition(SEPARATOR)[2].strip() for record in self.records]
        return [record.split(SEPARATOR, column + 1)[column].strip() for record in self.records]

    def floats(self, columns: Columns) -> NDArray[np.float64]:
        values = np.empty((len(self), len(columns)))
        for start in range(0, len(self) if columns else 0, _BLOCK):
            rows = slice(start, start + _BLOCK)
            block = self._block(rows, columns)
            values[rows] = (
                [self._row_floats(row, columns) for row in range(len(self))[rows]] if block is None else block
            )
        return values

    def _cells(self, row: int) -> list[str]:
        return self.records[row].split(SEPARATOR)

    def _block(self, rows: slice, columns: Columns) -> NDArray[np.float64] | None:
        """Some rows at once, or None unless all their cells are plain finite numbers."""
        return self._plain_floats(self.records[rows], columns)

    def _plain_floats(self, records: list[str], columns: Columns | None) -> NDArray[np.float64] | None:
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
        texts = self._cells(row)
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
        for row in range(len(self)):
            texts = self._cells(row)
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
        if self.decimal or either or (self.mark == "." and "," not in text):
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
        elif cells.is_number(text):
            advice = "If its points separate thousands, pass --decimal comma."
        elif row == 0 and self.header_is_guessed and self._has_numbers(column):
            advice = "Correct it, or pass --header yes if this row names the columns."
        elif self._has_numbers(column):
            advice = "Correct it."
        elif column == self.width - 1:
            advice = (
                "If it is a label, use a classifier, or choose other columns with --target and --features."
            )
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
        gaps = _missing_labels(tidied.values())
        for text in filter(gaps.__contains__, tidied.values()):
            raise self._missing(text, texts.index(text), column)
        labels = labels_of(texts)
        if len(labels.classes) > 2:
            self._refuse_stray_class(texts, labels, column)
        return labels

    def _refuse_stray_class(self, texts: list[str], labels: Labels, column: int) -> None:
        """A class of one row that looks like a slip would silently change the problem."""
        sizes = dict(zip(labels.names, np.bincount(labels.codes).tolist(), strict=True))
        alone = [name for name, size in sizes.items() if size == 1]
        words = [name for name in sizes if not cells.is_number(name)]
        if self.header_is_guessed and alone == texts[:1] and self._may_be_header(texts[0], words):
            cause = f"{quoted(texts[0])} appears only here, so this row may name the columns."
            raise self.error(0, column, f"{cause} Pass --header yes or --header no.")
        usual = {cells.loosely(name).lstrip("# "): name for name in sorted(sizes, key=sizes.__getitem__)}
        for name in (name for name in words if sizes[name] == 1):
            if len(words) == 1:
                cause = f"the label {quoted(name)} appears only here, and all the others are numbers."
                raise self.error(texts.index(name), column, f"{cause} Correct it.")
            other = usual[cells.loosely(name).lstrip("# ")]
            # Single letters that differ in case are classes in their own right.
            if other != name and (len(name) > 1 or sizes[other] > 2):
                cause = f"the label {quoted(name)} appears only here, and {quoted(other)} elsewhere."
                raise self.error(texts.index(name), column, f"{cause} Spell them alike, or clearly apart.")

    def _may_be_header(self, label: str, words: list[str]) -> bool:
        """Numbers that name columns rise, as years do. In a long table, a lone word is sign enough."""
        numbers = [each for each in map(cells.under_either_mark, self._cells(0)) if each is not None]
        steps = {later - earlier for earlier, later in pairwise(numbers)}
        rises = all(step > 0 for step in steps)
        if label in words:
            return rises or len(self) > 10
        return rises and len(steps) == 1 and len(numbers) > (1 if words else 2)

    def incomplete(self, numbers: Columns, labels: Columns) -> NDArray[np.bool_]:
        found, wanted = np.zeros(len(self), dtype=bool), frozenset(numbers)
        for start in range(0, len(self) if numbers else 0, _BLOCK):
            rows = slice(start, start + _BLOCK)
            if self._block(rows, numbers) is None:
                found[rows] = [not wanted.isdisjoint(self._gaps(row)) for row in range(len(self))[rows]]
        for texts in map(self.column, labels):
            gaps = _missing_labels(texts)
            found |= [text in gaps for text in texts]
        return found

    def _gaps(self, row: int) -> list[int]:
        """The columns in which a row misses a number."""
        return cells.missing_among(self.records[row].split(SEPARATOR))

    def error(self, row: int, column: int, cause: str) -> InputError:
        place = Place(self.source, self.lines[row], column + 1) if self.lines else Place(self.source)
        return InputError(cause, place)


def _missing_labels(texts: Iterable[str]) -> set[str]:
    """Among numbers, `-` and `none` are gaps too. Among words, they may be classes."""
    distinct = set(texts)
    gaps = set(filter(cells.is_missing, distinct))
    if len(others := distinct - gaps) > 1 and gaps and all(map(cells.is_number, others)):
        return gaps
    return {text for text in gaps if cells.is_missing(text, label=True)}
