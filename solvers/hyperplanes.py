"""Measuring hyperplanes against labelled points, by each kind of margin."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symsvm.derivations.topics.margin import distance, functional_margin, geometric_margin, score

Array = NDArray[Any]

#: A score this small beside its own terms has lost digits, and perhaps its sign, to rounding.
CANCELLED = 1e-5
#: With this few numbers, every row is cheap to get right to the last digit.
FEW = 200
#: Floating-point margins this close, relatively, are a tie.
TIE = 1e-10


@dataclass(frozen=True, eq=False)
class Hyperplane:
    """A hyperplane, with one entry a row in each of the other arrays. Numbers are floats, or all exact."""

    w: Array
    b: Any
    labels: Array
    scores: Array
    functional_margins: Array
    distances: Array
    geometric_margins: Array

    @property
    def least_score(self) -> Any:
        return self.scores.min()

    @property
    def least_absolute_score(self) -> Any:
        return np.abs(self.scores).min()

    @cached_property
    def worst(self) -> tuple[int, ...]:
        """The rows that set the margin."""
        return _ties(self.functional_margins, self.functional_margins.min())

    @property
    def functional_margin(self) -> Any:
        return self.functional_margins[self.worst[0]]

    @property
    def geometric_margin(self) -> Any:
        return self.geometric_margins[self.worst[0]]

    @property
    def separates(self) -> bool:
        return bool(self.functional_margin > 0)

    @property
    def width(self) -> Any:
        """Of the widest empty band that has the hyperplane in its middle. None if it does not separate."""
        return 2 * self.geometric_margin if self.separates else None

    @cached_property
    def predicted(self) -> Array:
        """A score of exactly 0 predicts -1."""
        return np.where(self.scores > 0, 1, -1)

    @property
    def misclassified(self) -> tuple[int, ...]:
        return tuple(np.flatnonzero(self.predicted != self.labels).tolist())


def measure(w: Any, b: Any, points: Any, labels: Any) -> Hyperplane:
    """In the arithmetic of the arguments."""
    plane = {"w": np.asarray(w), "b": b, "x": np.asarray(points)}
    return Hyperplane(plane["w"], b, np.asarray(labels), *_columns(plane, np.asarray(labels)))


def measure_in_floats(
    w: Array, b: Any, points: Array, labels: Array, exactly: Callable[[], Array]
) -> Hyperplane:
    """In floats, for an exact w and b. Rows near the hyperplane are redone from the exact points."""
    rough = measure(w.astype(float), float(b), points, labels)
    terms = score(w=np.abs(rough.w), b=abs(rough.b), x=np.abs(points))
    near = np.flatnonzero((np.abs(rough.scores) < CANCELLED * terms) | (points.size <= FEW))
    if len(near):
        columns = rough.scores, rough.functional_margins, rough.distances, rough.geometric_margins
        for column, exact in zip(
            columns, _columns({"w": w, "b": b, "x": exactly()[near]}, labels[near]), strict=True
        ):
            column[near] = exact.astype(float)
    return rough


def _columns(plane: dict[str, Any], labels: Array) -> list[Array]:
    found = (
        score(**plane),
        functional_margin(y=labels, **plane),
        distance(**plane),
        geometric_margin(y=labels, **plane),
    )
    # Adding 0 turns -0.0 into 0.0.
    return [column if column.dtype == object else column + 0 for column in found]


def widest(planes: Sequence[Hyperplane]) -> tuple[int, ...]:
    """The positions of the hyperplanes with the greatest geometric margin."""
    margins = np.array([plane.geometric_margin for plane in planes])
    return _ties(margins, margins.max())


def _ties(values: Array, extreme: Any) -> tuple[int, ...]:
    tied = values == extreme if values.dtype == object else np.abs(values - extreme) <= TIE * abs(extreme)
    return tuple(np.flatnonzero(tied).tolist())
