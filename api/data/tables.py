"""A sheet whose columns have roles: what every command that reads data works on."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symsvm.data.cells import counted, listed, quoted
from symsvm.data.labels import Labels
from symsvm.data.layouts import Layout
from symsvm.data.roles import Roles
from symsvm.data.sheets import Columns, Sheet
from symsvm.derivations.errors import InputError, Place


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Features and a target, in floats or exactly. Rows count from 0, after any were dropped."""

    sheet: Sheet
    roles: Roles
    #: The rows of the source that were left out for a missing value.
    dropped: tuple[int, ...] = ()

    def __repr__(self) -> str:
        return f"<Table {self.summary(classes=False)}>"

    @property
    def source(self) -> str:
        return self.sheet.source

    @property
    def rows(self) -> int:
        return len(self.sheet)

    @property
    def feature_names(self) -> tuple[str, ...]:
        """The header's names, or `x1`, `x2`… where it has none."""
        return self.layout.feature_names

    @property
    def target_name(self) -> str | None:
        return None if self.roles.target is None else self.sheet.name(self.roles.target)

    @property
    def layout(self) -> Layout:
        sheet, roles = self.sheet, self.roles
        return Layout(sheet.width, sheet.names, roles.features, roles.target, roles.bound, sheet.omits_zeros)

    @cached_property
    def features(self) -> NDArray[np.float64]:
        return self.sheet.floats(self.roles.features)

    @cached_property
    def exact_features(self) -> NDArray[np.object_]:
        return self.sheet.fractions(self.roles.features)

    @cached_property
    def targets(self) -> NDArray[np.float64]:
        return self.sheet.floats([self._target])[:, 0]

    @cached_property
    def exact_targets(self) -> NDArray[np.object_]:
        return self.sheet.fractions([self._target])[:, 0]

    @cached_property
    def labels(self) -> Labels:
        return self.sheet.labels(self._target)

    @property
    def signs(self) -> NDArray[np.intp]:
        """+1 for the later of exactly two classes, and -1 for the earlier."""
        names = self.labels.names
        if len(names) != 2:
            found = f"{counted(len(names), 'class')}: {listed([*map(quoted, names)], most=5)}"
            cause = f"two classes are needed, but {self.target_name} has {found}."
            raise InputError(
                f"{cause} Check the rows, or choose the column with --target.", Place(self.source)
            )
        return self.labels.signs

    @property
    def _target(self) -> int:
        if self.roles.target is None:
            raise InputError("there is no target column. Name one with --target.", Place(self.source))
        return self.roles.target

    def numbers(self, columns: Columns, exact: bool) -> NDArray[Any]:
        if columns == self.roles.features:
            return self.exact_features if exact else self.features
        return self.sheet.fractions(columns) if exact else self.sheet.floats(columns)

    def without_incomplete_rows(self, needs_target: bool = True) -> Table:
        target = [self.roles.target] if needs_target and self.roles.target is not None else []
        incomplete = self.sheet.incomplete(self.roles.numeric, target)
        if incomplete.all():
            cause = "every row has a missing value. Leave the emptiest columns out with --features."
            raise InputError(cause, Place(self.source))
        return self._without(incomplete)

    def with_target(self) -> Table:
        """Only the rows whose target is there. The others are `dropped`."""
        absent = self.sheet.incomplete([], [self._target])
        return self._without(absent) if absent.any() else replace(self, dropped=())

    def _without(self, unwanted: NDArray[np.bool_]) -> Table:
        kept, dropped = (np.flatnonzero(rows).tolist() for rows in (~unwanted, unwanted))
        return replace(self, sheet=self.sheet.take(kept), dropped=tuple(dropped))

    def noting(self, note: str) -> Table:
        return replace(self, roles=replace(self.roles, notes=(*self.roles.notes, note)))

    def line(self, row: int) -> int | None:
        return None if self.sheet.lines is None else self.sheet.lines[row]

    def describe_rows(self, rows: Iterable[int]) -> str:
        """`lines 4 and 9` of a file, or `rows 3 and 8` of anything else."""
        numbers = [str(self.line(row) or row) for row in rows]
        noun = "row" if self.sheet.lines is None else "line"
        return f"{noun}{'s' * (len(numbers) != 1)} {listed(numbers, most=12)}"

    @property
    def notes(self) -> tuple[str, ...]:
        """What was left out or decided, as sentences."""
        dropped = f"Dropped {counted(len(self.dropped), 'row')} with a missing value."
        return (*self.sheet.notes, *self.roles.notes, *([dropped] if self.dropped else []))

    def summary(self, classes: bool = True) -> str:
        """What was read. `classes` says whether the target is a label and not a quantity."""
        has_names = self.sheet.names is not None and not self.sheet.omits_zeros
        names = f" ({listed(list(self.feature_names), most=6)})" if has_names and self.roles.features else ""
        parts = [counted(self.rows, "row"), counted(len(self.roles.features), "feature") + names]
        parts += [
            f"{name} from {listed([*map(self.sheet.name, cs)])}" for name, cs in self.roles.bound.items()
        ]
        if self.target_name:
            parts.append(f"target {self.target_name}")
        lines = [f"{self.source}: {', '.join(parts)}."]
        if self.target_name and classes:
            lines.append(self._classes())
        return "\n".join([*lines, *self.notes])

    def _classes(self) -> str:
        sizes = [counted(size, "row") for size in np.bincount(self.labels.codes).tolist()]
        signs = [", coded −1", ", coded +1"] if len(sizes) == 2 else [""] * len(sizes)
        classes = [
            f"{name} ({size}{sign})" for name, size, sign in zip(self.labels.names, sizes, signs, strict=True)
        ]
        return f"Classes: {listed(classes)}."
