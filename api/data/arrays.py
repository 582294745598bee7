"""Numbers and labels from Python: lists, arrays, sparse matrices and data frames."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from numbers import Rational
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symsvm.data import cells
from symsvm.data.labels import Labels, labels_of
from symsvm.data.sheets import MOST_CELLS, Columns, Sheet
from symsvm.derivations.errors import InputError, Place


def is_frame(value: object) -> bool:
    return hasattr(value, "columns") and hasattr(value, "to_numpy")


def column_names(value: Any) -> tuple[str, ...] | None:
    """A data frame's column names. Those that pandas makes up, 0, 1, 2…, are no names."""
    if not is_frame(value) or not any(isinstance(name, str) for name in value.columns):
        return None
    return tuple(map(str, value.columns))


def as_array(value: Any, name: str) -> NDArray[Any]:
    """A dense array of the cells as they are."""
    if hasattr(value, "toarray"):
        if math.prod(value.shape) > MOST_CELLS:
            cause = f"its {math.prod(value.shape):,} cells are past the limit of {MOST_CELLS:,}."
            raise InputError(f"{cause} Keep fewer rows or features.", Place(name))
        return np.asarray(value.toarray())
    if isinstance(value, Mapping | Set):
        raise InputError(
            f"a {type(value).__name__} has no rows. Give a list, an array or a data frame.", Place(name)
        )
    if isinstance(value, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(value), None, value.data)  # type: ignore[call-overload, no-any-return]
    try:
        array = np.asarray(value)
    except ValueError:
        raise _ragged(value, name) from None
    # NumPy turns [1, "a"] into text throughout.
    return np.array(value, dtype=object) if array.dtype.kind == "U" and array is not value else array


def _ragged(rows: Iterable[Any], name: str) -> InputError:
    lengths = [len(row) if hasattr(row, "__len__") else 1 for row in rows]
    row = next((row for row, length in enumerate(lengths) if length != lengths[0]), None)
    if row is None:
        return InputError("the rows differ in shape. Give a number in every cell.", Place(name))
    cause = f"row {row} has {cells.counted(lengths[row], 'value')}, but row 0 has {lengths[0]}."
    return InputError(f"{cause} Give every row the same length.", Place(name))


def numbers(value: Any, name: str, ndim: int | None = None, exact: bool = False) -> NDArray[Any]:
    """Finite floats, or Fractions in which a float is its shortest decimal. A flat list is one column."""
    array = as_array(value, name)
    if ndim == 2 and array.ndim == 1:
        array = array[:, None]
    if ndim is not None and array.ndim != ndim:
        wanted = ("one number", "a list of numbers", "a table with a row for each point")[ndim]
        raise InputError(f"this should be {wanted}, but its shape is {array.shape}.", Place(name))
    if not exact and array.dtype == object and set(map(type, array.flat)) <= {float, int, bool}:
        with suppress(OverflowError):
            array = array.astype(np.float64)
    if not exact and array.dtype.kind in "biuf":
        floats = array.astype(np.float64, copy=False)
        if np.isfinite(floats).all():
            return floats
        position = tuple(np.argwhere(~np.isfinite(floats))[0].tolist())
        raise _refusal(floats[position], name, position)
    converted = np.empty(array.shape, dtype=object if exact else np.float64)
    for position, cell in np.ndenumerate(array):
        number: Any = (
            cell if not exact and isinstance(cell, float) and math.isfinite(cell) else _fraction(cell)
        )
        if number is None or (not exact and abs(number) > 1.7e308):
            raise _refusal(cell, name, position)
        converted[position] = number
    return converted


def _fraction(cell: Any) -> Fraction | None:
    if isinstance(cell, Rational):
        return Fraction(int(cell.numerator), int(cell.denominator))
    if isinstance(cell, np.bool_):
        return Fraction(int(cell))
    return cells.fraction(str(cell))


def _is_missing(cell: Any, label: bool = False) -> bool:
    if isinstance(cell, str) and label:  # In Python, a gap has better spellings than "NA".
        return not cell.strip()
    return cell is None or str(cell) == "NaT" or cells.is_missing(str(cell), label)


def _refusal(cell: Any, name: str, position: tuple[int, ...]) -> InputError:
    if _is_missing(cell):
        cause = f"this value is missing ({cells.quoted(cell)}). Fill it in, or leave its row out."
    else:
        cause = f"{cells.quoted(cell)} is not a finite real number. Correct it, or leave its column out."
    where = f"{name}[{', '.join(map(str, position))}]" if position else name
    return InputError(cause, Place(where))


def labels(value: Any, name: str) -> Labels:
    """The classes of one label for each row."""
    array = as_array(value, name)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise InputError(
            f"this should be one label for each row, but its shape is {array.shape}.", Place(name)
        )
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        numbers(array, name)
    if array.dtype.kind == "O":
        try:
            distinct = dict.fromkeys(array)
        except TypeError:
            raise InputError(
                "a label should be a number or a string, not a collection.", Place(name)
            ) from None
        if any(_is_missing(cell, label=True) for cell in distinct):
            row = next(row for row, cell in enumerate(array) if _is_missing(cell, label=True))
            raise _refusal(array[row], name, (row,))
    found = labels_of(array)
    return replace(found, classes=found.classes.astype(array.dtype, copy=False))


@dataclass(frozen=True, eq=False, kw_only=True)
class ArraySheet(Sheet):
    """The columns of a data frame or an array, each with its own type."""

    columns: tuple[NDArray[Any], ...]

    @classmethod
    def of(cls, value: Any, source: str) -> ArraySheet:
        if is_frame(value) and len(set(value.columns)) == len(value.columns):
            columns = tuple(np.asarray(value[name]) for name in value.columns)
        else:
            array = as_array(value, source)
            if array.ndim not in (1, 2):
                raise InputError(
                    f"this should be a table of rows, but its shape is {array.shape}.", Place(source)
                )
            columns = (array,) if array.ndim == 1 else tuple(array.T)
        if not columns or not len(columns[0]):
            raise InputError("there is no data here.", Place(source))
        return cls(source=source, names=column_names(value), width=len(columns), columns=columns)

    def __len__(self) -> int:
        return len(self.columns[0])

    def take(self, rows: Sequence[int]) -> ArraySheet:
        return replace(self, columns=tuple(column[list(rows)] for column in self.columns))

    def column(self, column: int) -> list[Any]:
        return list(self.columns[column])

    def floats(self, columns: Columns) -> NDArray[np.float64]:
        return self._table(columns, exact=False)

    def fractions(self, columns: Columns) -> NDArray[np.object_]:
        return self._table(columns, exact=True)

    def _table(self, columns: Columns, exact: bool) -> NDArray[Any]:
        values = [self._numbers(column, exact) for column in columns]
        return np.column_stack(values) if values else np.empty((len(self), 0))

    def _numbers(self, column: int, exact: bool) -> NDArray[Any]:
        try:
            return numbers(self.columns[column], self.source, exact=exact)
        except InputError as error:
            faults = (row for row, cell in enumerate(self.columns[column]) if _fraction(cell) is None)
            raise self.error(next(faults, 0), column, error.cause) from None

    def error(self, row: int, column: int, cause: str) -> InputError:
        return InputError(cause, Place(f"{self.source}, row {row}, {self.name(column)}"))

    def labels(self, column: int) -> Labels:
        return labels(self.columns[column], self.name(column))

    def incomplete(self, numbers: Columns, labels: Columns) -> NDArray[np.bool_]:
        found = np.zeros(len(self), dtype=bool)
        for column in (*numbers, *labels):
            values = self.columns[column]
            is_numeric = values.dtype.kind in "biuf"
            found |= np.isnan(values) if is_numeric else [_is_missing(v, column in labels) for v in values]
        return found
