"""Rows and columns, before any column has a role."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symsvm.data.labels import Labels
from symsvm.derivations.errors import InputError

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
    #: The text above the data that was skipped.
    skipped: str = ""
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

    @abstractmethod
    def error(self, row: int, column: int, cause: str) -> InputError:
        """An error that names the cell."""

    def name(self, column: int) -> str:
        return (self.names and self.names[column]) or f"column {column + 1}"
