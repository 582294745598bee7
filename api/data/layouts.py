"""Finding the columns that a fit was made with in another table."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from symsvm.data.cells import counted, listed, quoted
from symsvm.data.roles import Column, Roles, Selection, find, is_row_number, named, select
from symsvm.data.sheets import Sheet
from symsvm.derivations.errors import InputError, Place


@dataclass(frozen=True)
class Layout:
    """The columns of the training table, and the positions of those that the fit needs."""

    width: int
    names: tuple[str, ...] | None
    features: tuple[int, ...]
    target: int | None = None
    bound: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    #: Whether the names are the indices of a LIBSVM file.
    omits_zeros: bool = False

    @property
    def feature_names(self) -> tuple[str, ...]:
        """The header's names, or `x1`, `x2`… where it has none."""
        if self.omits_zeros and self.names:
            return tuple(f"x{self.names[column]}" for column in self.features)
        return tuple((self.names and self.names[c]) or f"x{k}" for k, c in enumerate(self.features, 1))

    @property
    def indices(self) -> range:
        """The features that a LIBSVM file should be read with, even if it never mentions them."""
        if self.omits_zeros and self.names:
            return range(int(self.names[0]), int(self.names[-2]) + 1)
        return range(1, len(self.features) + 1)

    def keeping(self, names: Collection[str]) -> Layout:
        """The same, with only these of the bound names."""
        bound = {name: columns for name, columns in self.bound.items() if name in names}
        return Layout(self.width, self.names, self.features, self.target, bound, self.omits_zeros)


def match_roles(
    sheet: Sheet,
    layout: Layout,
    target: Column | None,
    features: Selection | None,
    bind: Mapping[str, Selection],
) -> Roles:
    """Match by name where both tables have names, and else by position. The user's choices come first."""
    for name in bind.keys() - layout.bound.keys():
        raise InputError(f"the fit takes no column for {quoted(name)}. Leave --bind {name} out.")
    if features is None and not _share_names(sheet, layout) and _has_reported_names(sheet, layout):
        features = layout.feature_names
    chosen = None if features is None else select(sheet, features, "--features")
    bound = {name: select(sheet, columns, f"--bind {name}") for name, columns in bind.items()}
    wanted = [column for name, columns in layout.bound.items() if name not in bound for column in columns]
    wanted += layout.features if chosen is None else ()
    if _share_names(sheet, layout):
        found = _by_name(sheet, layout, wanted)
    else:
        found = _by_position(sheet, layout, wanted) if wanted else {}
    chosen = chosen or tuple(found[column] for column in layout.features)
    bound = {
        name: bound.get(name) or tuple(map(found.__getitem__, layout.bound[name])) for name in layout.bound
    }
    for name, ours, theirs in [
        ("features", chosen, layout.features),
        *((n, bound[n], layout.bound[n]) for n in bound),
    ]:
        if len(ours) != len(theirs):
            cause = f"the fit needs {counted(len(theirs), 'column')} for {name}, not {len(ours)}."
            raise InputError(cause, Place(sheet.source))
    goal = find(sheet, target, "--target") if target is not None else found.get(layout.target)
    if goal in chosen and target is not None:
        raise InputError(f"{sheet.name(goal)} is a feature of the fit, not its target.", Place(sheet.source))
    if goal is not None and (goal in chosen or sheet.incomplete([], [goal]).all()):
        goal = None
    later, notes = _later_features(sheet, layout) if features is None else ((), ())
    return Roles((*chosen, *later), goal, bound, notes)


def _later_features(sheet: Sheet, layout: Layout) -> tuple[tuple[int, ...], tuple[str, ...]]:
    """A LIBSVM file's columns past the last that training mentioned, which were 0 there all along."""
    count = len(layout.features)
    if not (sheet.omits_zeros and layout.omits_zeros and count == layout.width - 1 < sheet.width - 1):
        return (), ()
    note = f"The training rows end at {sheet.name(count - 1)}, so they count as 0 in the later ones."
    return tuple(range(count, sheet.width - 1)), (note,)


def _share_names(sheet: Sheet, layout: Layout) -> bool:
    if sheet.names is None or layout.names is None or sheet.omits_zeros != layout.omits_zeros:
        return False
    # Blank and repeated names cannot tell columns apart.
    counts = Counter(filter(None, layout.names))
    return all(counts[layout.names[column]] == 1 for column in layout.features)


def _has_reported_names(sheet: Sheet, layout: Layout) -> bool:
    """Whether the header has the `x1`, `x2`… that stood in for a training table's missing names."""
    names = set(layout.feature_names)
    return len(names) == len(layout.features) and names <= set(sheet.names or ())


def _by_name(sheet: Sheet, layout: Layout, wanted: list[int]) -> dict[int | None, int]:
    names = layout.names or ()
    if sheet.omits_zeros and sheet.names and sheet.names[0] != names[0]:
        cause = "this file numbers its features from 0, but the fit's start at 1. Number them alike."
        raise InputError(cause, Place(sheet.source))
    exact = {name: column for column, name in enumerate(sheet.names or ())}
    if len(exact) == sheet.width and all(names[column] in exact for column in wanted):
        found: dict[int | None, int] = {column: exact[names[column]] for column in wanted}
    elif absent := [quoted(names[column]) for column in wanted if not named(sheet, names[column])]:
        cause = f"the fit needs the column{'s' * (len(absent) > 1)} {listed(absent)}, which this table lacks."
        raise InputError(
            f"{cause} Rename its columns, or list them in order with --features.", Place(sheet.source)
        )
    else:
        found = {column: find(sheet, names[column], "the fit") for column in wanted}
    if layout.target is not None and named(sheet, names[layout.target]):
        found[layout.target] = find(sheet, names[layout.target], "the target")
    return found


def _by_position(sheet: Sheet, layout: Layout, wanted: list[int]) -> dict[int | None, int]:
    """The table may have every column of the training table or only those in use, and the target or not."""
    if layout.names and not sheet.names and all(_mentions(sheet.skipped, layout.names[c]) for c in wanted):
        cause = "the header does not have as many cells as the rows, so its names cannot be matched."
        raise InputError(
            f"{cause} Correct it, or list the columns in order with --features.", Place(sheet.source)
        )
    if sheet.omits_zeros:
        shapes = [[*wanted, layout.target]]
    else:
        used = sorted({*wanted, layout.target} - {None})  # type: ignore[type-var]
        every: list[int | None] = list(range(layout.width))
        shapes = [every, *([c for c in shape if c != layout.target] for shape in (every, used)), used]
    filled = [column for column in range(sheet.width) if column not in sheet.blank]
    unnumbered = [column for column in filled if not is_row_number(sheet, column)]
    for columns in (unnumbered, filled, list(range(sheet.width))):
        fitting = [dict(zip(shape, columns, strict=True)) for shape in shapes if len(shape) == len(columns)]
        readings = {tuple(reading[column] for column in wanted) for reading in fitting}
        if len(readings) == 1:
            return fitting[0]
        if readings:
            cause = "with no header, there are two ways to match these columns to the fit's."
            raise InputError(f"{cause} List them in order with --features.", Place(sheet.source))
    cause = (
        f"the fit needs {counted(len(wanted), 'column')} and a target or none, but here are {len(filled)}."
    )
    raise InputError(f"{cause} List them in order with --features.", Place(sheet.source))


def _mentions(text: str, name: str) -> bool:
    return bool(name and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text))
