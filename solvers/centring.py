"""Moving data that lies far from the origin to it, where that provably changes nothing but the offsets."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from symsvm.derivations.derivation import Derivation
from symsvm.derivations.kernels.catalogue import Kernel
from symsvm.derivations.numeric.arithmetic import FLOATING, elementwise, rational
from symsvm.derivations.numeric.evaluate import COMPONENT, compiled
from symsvm.derivations.numeric.frames import Frame
from symsvm.derivations.numeric.givens import Givens
from symsvm.derivations.numeric.program import Array
from symsvm.derivations.numeric.translations import ORIGIN, Translation, translation
from symsvm.derivations.statements import Declaration

#: A column is far from the origin at this many times its range.
FAR = 16
#: From here on, rounding the numbers to floats would show in the answer, so the subtraction is exact.
VERY_FAR = 1e5
_MOST_EXACT_ENTRIES = 200_000
_SAMPLE = 32


@dataclass(frozen=True, eq=False)
class Move:
    """`origin` was taken from each of `givens`."""

    givens: tuple[Declaration, ...]
    origin: Any
    translation: Translation

    @property
    def is_vector(self) -> bool:
        return self.givens[0].kind == "vector"

    def undone(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """The unknowns that change, as they are for the data where it was."""
        frame = Frame({**values, ORIGIN: self.origin}, FLOATING)
        return {
            each.name: values[each.name] + compiled(by, (COMPONENT,) * (each.kind == "vector"))(frame)
            for each, by in self.translation.changes.items()
        }


def centre(
    derivation: Derivation, givens: Givens, kernels: tuple[Kernel, ...]
) -> tuple[dict[str, Any], tuple[Move, ...]]:
    """The givens as floats with the sizes, and the moves that were made."""
    model = derivation.model
    values, moves = {**givens.floats, **givens.sizes}, []
    groups = [(space.givens, kernel) for space, kernel in zip(model.spaces, kernels, strict=True)]
    groups = [(group, k) for group, k in groups if group and (k.is_linear or k.is_translation_invariant)]
    targets = [((given,), None) for given in model.givens if given.kind == "real" and len(given.indices) == 1]
    for group, kernel in (*groups, *targets):
        table = _table(group[0], values[group[0].name])
        # A kernel of distances needs no help, except with the digits that floats have lost.
        is_invariant = kernel is not None and not kernel.is_linear
        columns = _far_columns(table[:: 1 + len(table) // _SAMPLE], VERY_FAR if is_invariant else FAR)
        if not len(columns):
            continue
        found = Translation({}, True) if is_invariant else translation(derivation, group)
        if found and (found.keeps_decision or kernel is None):
            origin = np.zeros(table.shape[1])
            origin[columns] = table[0, columns]
            values.update({given.name: moved_by(given, givens, origin) for given in group})
            moves.append(Move(group, origin if kernel else origin[0], found))
    return values, tuple(moves)


def _table(given: Declaration, values: Array) -> Array:
    return values.reshape(-1, values.shape[-1] if given.kind == "vector" else 1)


def _far_columns(table: Array, ratio: float) -> Array:
    return np.flatnonzero(abs(table[0]) > ratio * abs(table - table[0]).max(axis=0))


def moved_by(given: Declaration, givens: Givens, origin: Array) -> Array:
    """A given minus the origin, in floats."""
    floats = givens.floats[given.name]
    table, written = _table(given, floats), _table(given, givens.written[given.name])
    moved = table - origin
    columns = (abs(origin) > VERY_FAR * abs(moved).max(axis=0)).nonzero()[0]
    if written.dtype == float:
        is_exact = ~moved[:, columns].any(axis=0) | (table[:, columns] % 1 == 0).all(axis=0)
        columns = columns[~is_exact]
    if 0 < len(columns) * len(table) <= _MOST_EXACT_ENTRIES:
        exact = _table(given, givens.rational(given.name))[:, columns]
        moved[:, columns] = (exact - elementwise(rational, origin[columns])).astype(float)
    return np.asarray(moved.reshape(floats.shape))
