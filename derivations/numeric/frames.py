"""The numbers that a formula is evaluated at, and how its inner products are read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from symsvm.derivations.numeric.arithmetic import Arithmetic, product
from symsvm.derivations.numeric.program import Array


class Geometry(Protocol):
    """Inner products between the named vectors of one space. The axes are left's indices, then right's."""

    def inner(self, frame: Frame, left: str, right: str) -> Any: ...

    def inner_size(self, frame: Frame, left: str, right: str) -> Any:
        """The sum of the absolute values of the terms that `inner` adds up."""

    def square(self, frame: Frame, name: str) -> Any:
        """The inner product of each of the vectors with itself."""


class Coordinates:
    """Vectors that are arrays, with their components along the last axis."""

    def inner(self, frame: Frame, left: str, right: str) -> Any:
        return contract(frame.values[left], frame.values[right])

    def inner_size(self, frame: Frame, left: str, right: str) -> Any:
        return contract(frame.absolute(left), frame.absolute(right))

    def square(self, frame: Frame, name: str) -> Any:
        vectors = frame.values[name]
        return vectors @ vectors if vectors.ndim == 1 else np.einsum("...k,...k->...", vectors, vectors)


COORDINATES = Coordinates()


def contract(left: Array, right: Array) -> Any:
    """The sum over the last axis of both."""
    if right.ndim == 1:
        return product(left, right)
    if left.ndim == 1:
        return product(right, left)
    return np.tensordot(left, right, (-1, -1))


@dataclass(eq=False)
class Frame:
    """Values by name, the sizes of index sets among them. A vector with no geometry has coordinates."""

    values: dict[str, Any]
    arithmetic: Arithmetic
    geometries: Mapping[str, Geometry] = field(default_factory=dict)
    #: Vectors never change once they are in a frame, so what is computed from them is kept.
    cache: dict[tuple[str, ...], Any] = field(default_factory=dict)

    def extended(self, values: Mapping[str, Any]) -> Frame:
        """A frame with these values too, none of them a vector that is already here."""
        return Frame({**self.values, **values}, self.arithmetic, self.geometries, dict(self.cache))

    def ask(self, question: str, *names: str) -> Any:
        """The answer of the vectors' geometry."""
        key = (question, *names)
        if key not in self.cache:
            self.cache[key] = getattr(self.geometries.get(names[0], COORDINATES), question)(self, *names)
        return self.cache[key]

    def absolute(self, vector: str) -> Any:
        key = ("absolute", vector)
        if key not in self.cache:
            self.cache[key] = abs(self.values[vector])
        return self.cache[key]
