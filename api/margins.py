"""Comparing a user's hyperplanes on a user's points."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symsvm.data.arrays import numbers
from symsvm.data.tables import Table
from symsvm.datasets import as_table
from symsvm.derivations.errors import InputError
from symsvm.documents.comparison import comparison_document
from symsvm.documents.content import Document, Figure
from symsvm.documents.figures.hyperplanes import comparison_figure
from symsvm.documents.figures.scene import Names
from symsvm.json_values import plain
from symsvm.solvers.hyperplanes import Hyperplane, measure, measure_in_floats, widest
from symsvm.writing import Documented, Written

JSON_KEYS = (
    "w", "b", "separates", "least_score", "least_absolute_score", "functional_margin", "geometric_margin",
    "width", "worst", "misclassified", "scores", "functional_margins", "distances", "geometric_margins",
)  # fmt: skip


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Documented):
    """Hyperplanes measured on one table, in the order given."""

    table: Table
    planes: tuple[Hyperplane, ...]
    exact: bool

    @property
    def best(self) -> int | None:
        """The position of the first separating hyperplane with the greatest geometric margin."""
        first = widest(self.planes)[0]
        return first if self.planes[first].separates else None

    def document(self) -> Document:
        points = self.table.exact_features if self.exact else self.table.features
        return comparison_document(points, self.planes, self._names())

    def text(self, **voice: Any) -> str:
        """The tables, without a caption for a figure that a terminal cannot show."""
        document = self.document()
        blocks = [block for block in document.blocks if not isinstance(block, Figure)]
        return Written(replace(document, blocks=blocks)).text(**voice)

    def figure(self) -> Figure:
        return comparison_figure(self.table.features, self.planes, self._names())

    def to_json(self) -> dict[str, Any]:
        planes = [{key: plain(getattr(plane, key)) for key in JSON_KEYS} for plane in self.planes]
        rows, features = self.table.features.shape
        return {"rows": rows, "features": features, "best": self.best, "planes": planes}

    def _names(self) -> Names:
        return Names(self.table.feature_names, self.table.labels.names)


def margin(
    data: Any = None,
    y: Any = None,
    *,
    planes: Iterable[Any],
    x: Any = None,
    exact: bool = False,
    **options: Any,
) -> Comparison:
    """Compare hyperplanes by score, functional margin and geometric margin.

    `data` is a path, a built-in name or a data frame, with the options of `read_data`; or give `x` and `y`.
    A plane is `(w, b)`, the flat `(w1, ..., b)`, or the text "w1,...,b".
    """
    if (data is None) == (x is None):
        raise InputError("Give the points once: as `data`, or as `x` with `y`.")
    table = as_table(x if data is None else data, y, **options)
    if isinstance(planes, str) or not isinstance(planes, Iterable):
        planes = [planes]
    coefficients = [_read_plane(plane, table) for plane in planes]
    if not coefficients:
        raise InputError('There is no hyperplane to measure. Give one, as in planes=["1,1,-3"].')
    return Comparison(table, tuple(_measure(each, table, exact) for each in coefficients), exact)


def _read_plane(plane: Any, table: Table) -> NDArray[Any]:
    """The weights and then the offset, exactly."""
    if isinstance(plane, str):
        parts: list[Any] = [part.strip(" ()[]") for part in plane.split(",")]
    elif isinstance(plane, Iterable):
        parts = [number for part in plane for number in np.ravel(np.asarray(part, dtype=object))]
    else:
        parts = [plane]
    typed = plane if isinstance(plane, str) else ",".join(map(str, parts))
    name, count = f"the plane {typed}", table.features.shape[1]
    if len(parts) != count + 1:
        raise InputError(
            f"{name} has {len(parts)} number{'s' * (len(parts) != 1)}, and {table.source} needs {count + 1}. "
            "Give one weight for each feature and then the offset, between commas."
        )
    coefficients = numbers(parts, name, ndim=1, exact=True)
    if not coefficients[:-1].any():
        raise InputError(f"{name} has w = 0, so it is no hyperplane. Give a weight that is not 0.")
    return coefficients


def _measure(coefficients: NDArray[Any], table: Table, exact: bool) -> Hyperplane:
    w, b = coefficients[:-1], coefficients[-1]
    if exact:
        return measure(w, b, table.exact_features, table.signs)
    try:
        with np.errstate(over="raise", divide="raise", invalid="raise"):
            return measure_in_floats(w, b, table.features, table.signs, lambda: table.exact_features)
    except (FloatingPointError, OverflowError):
        raise InputError(
            "These numbers are beyond the range of floats. Scale them, or use --exact."
        ) from None
