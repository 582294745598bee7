"""Which columns are features, which is the target, and which go to other names."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from symsvm.data.cells import counted, fraction, listed, loosely, quoted, tidy
from symsvm.data.sheets import Sheet
from symsvm.derivations.errors import InputError, Place

#: A header name or a position from 1; several come as a sequence, or as one string with commas.
Column = str | int
Selection = Column | Sequence[Column]
# pandas calls an unnamed column "Unnamed: 0", and R's readr "...1", when a file is read and saved again.
_NUMBERING = re.compile(r"|id|unnamed: 0(\.\d+)*|\.\.\.1")


@dataclass(frozen=True)
class Roles:
    """Positions, from 0, among the columns of one sheet."""

    features: tuple[int, ...]
    target: int | None = None
    bound: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @property
    def numeric(self) -> list[int]:
        """The columns in use besides the target."""
        return sorted({*self.features, *(column for columns in self.bound.values() for column in columns)})


def choose_roles(
    sheet: Sheet,
    target: Column | None,
    features: Selection | None,
    bind: Mapping[str, Selection],
    has_target: bool,
) -> Roles:
    """What the user chose, and by default the last free column as target and the others as features."""
    bound = {name: select(sheet, columns, f"--bind {name}") for name, columns in bind.items()}
    chosen = () if features is None else select(sheet, features, "--features")
    goal = None if target is None else find(sheet, target, "--target")
    if goal in chosen:
        cause = f"{sheet.name(goal)} cannot be both the target and a feature. Take it out of --features."
        raise InputError(cause, Place(sheet.source))
    taken = {goal, *chosen, *(column for columns in bound.values() for column in columns)}
    free = [column for column in range(sheet.width) if column not in taken and column not in sheet.blank]
    numbering = [column for column in free if is_row_number(sheet, column)]
    free = [column for column in free if column not in numbering]
    notes = [f"Left out {_called(sheet, column)}, which only numbers the rows." for column in numbering]
    if goal is None and (has_target or (sheet.ends_in_label and free)):
        goal = _default_target(sheet, free, chosen)
    if features is None:
        chosen = tuple(column for column in free if column != goal)
        notes += _counting_warning(sheet, chosen)
    if not chosen and features is None:
        cause = f"no column is left for the features: there {'is' if sheet.width == 1 else 'are'} only "
        advice = "Check the separator (--delimiter), or name the features with --features."
        raise InputError(f"{cause}{counted(sheet.width, 'column')}. {advice}", Place(sheet.source))
    return Roles(chosen, goal if has_target else None, bound, tuple(notes) if features is None else ())


def _default_target(sheet: Sheet, free: list[int], features: tuple[int, ...]) -> int:
    if not free:
        raise InputError(
            "no column is left for the target. Add one, or name it with --target.", Place(sheet.source)
        )
    if features and free[-1] < max(features) == sheet.width - 1 and len(free) > 1:
        cause = "the last column is among the features, so it is not the target. Name that with --target."
        raise InputError(cause, Place(sheet.source))
    return free[-1]


def is_row_number(sheet: Sheet, column: int) -> bool:
    """Such a column leaks the label in a file that is sorted by class."""
    if sheet.names is None or not _NUMBERING.fullmatch(loosely(sheet.names[column])):
        return False
    values = [str(cell) for cell in sheet.column(column)]
    whole = all(
        text.isdecimal() or ((v := fraction(text)) is not None and v.denominator == 1) for text in values
    )
    return whole and len(set(values)) == len(values)


def _counting_warning(sheet: Sheet, features: tuple[int, ...]) -> list[str]:
    if len(features) < 2 or len(sheet) < 20:
        return []
    start = [str(cell) for cell in sheet.take(range(20)).column(features[0])]
    if start not in ([str(row) for row in range(first, first + 20)] for first in (0, 1)):
        return []
    return [
        f"Kept {_called(sheet, features[0])}, which counts up like row numbers; --features can leave it out."
    ]


def _called(sheet: Sheet, column: int) -> str:
    return f"column {column + 1}" + (
        f" ({sheet.names[column]})" if sheet.names and sheet.names[column] else ""
    )


def select(sheet: Sheet, selection: Selection, option: str) -> tuple[int, ...]:
    if isinstance(selection, str) and not named(sheet, selection):
        selection = selection.split(",")
    wanted = [selection] if isinstance(selection, str | int) else list(selection)
    counts = Counter(sheet.names or ())
    unique: dict[Column, int] = {
        n: column for column, n in enumerate(sheet.names or ()) if n and counts[n] == 1
    }
    columns = tuple(unique[column] if column in unique else find(sheet, column, option) for column in wanted)
    if len(set(columns)) < len(columns):
        twice = next(column for column in columns if columns.count(column) > 1)
        raise InputError(f"{option} has {sheet.name(twice)} twice. Keep one.", Place(sheet.source))
    return columns


def named(sheet: Sheet, name: str) -> list[int]:
    """The columns of that name, or else those that differ from it only in case and spacing."""
    names = sheet.names or ()
    return [column for column, each in enumerate(names) if each == tidy(name) != ""] or [
        column for column, each in enumerate(names) if loosely(each) == loosely(name) != ""
    ]


def find(sheet: Sheet, column: Column, option: str) -> int:
    """A column by its name or, if none has that name, by its position."""
    text = str(column).strip()
    matches = named(sheet, column) if isinstance(column, str) else []
    if len(matches) == 1:
        return matches[0]
    if matches:
        cause = f"columns {listed([str(each + 1) for each in matches])} are all called {quoted(text)}."
        advice = "Rename one, or give a position."
    elif text.isdecimal() and len(text) < 10 and 1 <= int(text) <= sheet.width:
        return int(text) - 1
    elif sheet.names is None or text.lstrip("-").isdecimal():
        cause = f"there is no column {quoted(text)} for {option}."
        opening = "There is no header, so give" if sheet.names is None else "Give"
        advice = f"{opening} a position from 1 to {sheet.width}."
    else:
        cause = f"there is no column {quoted(text)} for {option}."
        close = get_close_matches(text, sheet.names, n=1)
        columns = listed([quoted(name) for name in sheet.names if name], most=12)
        advice = f"Did you mean {quoted(close[0])}?" if close else f"The columns are {columns}."
    raise InputError(f"{cause} {advice}", Place(sheet.source))
