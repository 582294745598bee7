"""Classes, in the order that decides which is +1."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symsvm.data.cells import tidy, under_either_mark


@dataclass(frozen=True, eq=False)
class Labels:
    """The distinct labels as typed and in sort order, and each row's position among them."""

    classes: NDArray[Any]
    codes: NDArray[np.intp]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(map(str, self.classes))

    @property
    def signs(self) -> NDArray[np.intp]:
        """+1 for the later of two classes, and -1 for the earlier."""
        return 2 * self.codes - 1

    def decode(self, codes: NDArray[np.intp]) -> NDArray[Any]:
        return self.classes[codes]

    def to_json(self, codes: NDArray[np.intp]) -> list[Any]:
        return labels_json(self.classes, codes)


def labels_json(classes: NDArray[Any], codes: NDArray[np.intp]) -> list[Any]:
    """The labels as typed: JSON numbers where those spell every class the same way, and else strings."""
    typed = [_spelled_alike(each) for each in classes.tolist()]
    if any(isinstance(each, str) for each in typed):
        typed = [str(each) for each in classes.tolist()]
    return [typed[code] for code in codes.tolist()]


def _spelled_alike(label: object) -> bool | int | float | str:
    if isinstance(label, bool | int | float):
        return label
    text = str(label)
    value = under_either_mark(text)
    spellings = () if value is None or abs(value) > 2**53 else (int(value), float(value))
    return next((number for number in spellings if str(number) == text), text)


def identity(label: object) -> Fraction | str:
    """What makes two labels one class: `+1`, `1.0` and 1 are the same."""
    text = tidy(str(label))
    value = under_either_mark(text)
    return text if value is None else value


def labels_of(values: Sequence[Hashable] | NDArray[Any]) -> Labels:
    """Sort the classes: by value if all are numbers, and otherwise as text."""
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
        classes = np.unique(values)
        return Labels(classes, np.searchsorted(classes, values))
    cells = values.tolist() if isinstance(values, np.ndarray) else values
    identities = {cell: identity(cell) for cell in dict.fromkeys(cells)}
    first_spellings = {same: cell for cell, same in reversed(identities.items())}
    numeric = all(isinstance(same, Fraction) for same in first_spellings)
    order = sorted(first_spellings, key=lambda same: same if numeric else str(first_spellings[same]))
    position = {same: code for code, same in enumerate(order)}
    code_of = {cell: position[same] for cell, same in identities.items()}
    codes = np.fromiter(map(code_of.__getitem__, cells), np.intp, len(cells))
    return Labels(np.fromiter((first_spellings[same] for same in order), object), codes)
