"""LIBSVM's format: a label, then `index:value` for each feature that is not 0."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from symsvm.data.cells import is_number, missing_among, quoted
from symsvm.data.sheets import MOST_CELLS, Columns
from symsvm.data.texts import SEPARATOR, TextSheet
from symsvm.derivations.errors import InputError, Place

TARGET = "label"
_PAIR = re.compile(r"\d{1,18}:[^\s:]+")
_LINE = re.compile(rf"[^\s:,;]+(?:[ \t]+{_PAIR.pattern})*")


@dataclass(frozen=True, eq=False, kw_only=True)
class LibsvmSheet(TextSheet):
    """The features, named by their indices, and then the label. A record has only the cells written."""

    #: For each record, the index of each of its cells but the last, which is the label.
    indices: list[list[int]]
    #: The indices that have a column.
    span: range

    def covering(self, indices: range) -> LibsvmSheet:
        """The same rows, with a column for each of these indices too."""
        span = range(min(self.span.start, indices.start), max(self.span.stop, indices.stop))
        if len(self) * len(span) > MOST_CELLS:
            cause = (
                f"{len(self):,} rows of {len(span):,} features are past the limit of {MOST_CELLS:,} cells."
            )
            raise InputError(f"{cause} Keep fewer.", Place(self.source))
        return replace(self, span=span, names=(*map(str, span), TARGET), width=len(span) + 1)

    def name(self, column: int) -> str:
        return f"feature {self.span[column]}" if column < len(self.span) else TARGET

    def take(self, rows: Sequence[int]) -> LibsvmSheet:
        return replace(super().take(rows), indices=[self.indices[row] for row in rows])

    def column(self, column: int) -> list[str]:
        if column == len(self.span):
            return super().column(column)
        return [self._cells(row)[column] for row in range(len(self))]

    def _cells(self, row: int) -> list[str]:
        texts = ["0"] * self.width
        for column, text in zip(self._columns(row), super()._cells(row), strict=True):
            texts[column] = text
        return texts

    def _columns(self, row: int) -> list[int]:
        return [*(index - self.span.start for index in self.indices[row]), len(self.span)]

    def _block(self, rows: slice, columns: Columns) -> NDArray[np.float64] | None:
        parts = [record.rpartition(SEPARATOR) for record in self.records[rows]]
        block = np.zeros((len(parts), self.width))
        if written := SEPARATOR.join(values for values, _, _ in parts if values):
            if (numbers := self._plain_floats([written], None)) is None:
                return None
            owners = np.repeat(np.arange(len(parts)), [*map(len, self.indices[rows])])
            block[owners, np.fromiter(chain(*self.indices[rows]), np.intp) - self.span.start] = numbers[0]
        if len(self.span) in columns:
            if (labels := self._plain_floats([label or "?" for _, _, label in parts], None)) is None:
                return None
            block[:, -1:] = labels
        return block.take(columns, axis=1)

    def _gaps(self, row: int) -> list[int]:
        return [self._columns(row)[cell] for cell in missing_among(super()._cells(row))]

    def error(self, row: int, column: int, cause: str) -> InputError:
        """The place counts a line's words, of which the label is the first."""
        *written, _ = self._columns(row)
        return super().error(row, written.index(column) + 1 if column in written else 0, cause)


def is_libsvm(text: str) -> bool:
    """Whether the early lines are labels with pairs, or labels alone. A title with a time of day is not."""
    head = text[: text.find("\n", 20_000) + 1 or None]
    rows = [content.split(maxsplit=3)[:3] for _, content in _contents(head)] if ":" in head else []
    paired = sum(any(map(_is_feature, words)) and ";" not in words[0] for words in rows)
    bare = sum(len(words) == 1 and not re.search("[,;|]", words[0]) for words in rows)
    return paired > 0 and 2 * (paired + bare) > len(rows) and not all(map(_has_time, rows))


def _is_feature(word: str) -> bool:
    return bool(_PAIR.fullmatch(word)) and is_number(word.partition(":")[2])


def _has_time(words: list[str]) -> bool:
    """Whether a row has a date and a time of day, or a plain number after its supposed pair."""
    return bool(re.search(r"\d[-/.]\d+[-/.]\d", words[0])) or (len(words) > 2 and ":" not in words[2])


def _contents(text: str) -> list[tuple[int, str]]:
    contents = (line.partition("#")[0].strip() for line in text.split("\n"))
    return [(line, each) for line, each in enumerate(contents, 1) if each and not each.startswith("```")]


def read_libsvm(text: str, source: str, decimal: str | None) -> LibsvmSheet:
    """A row may lack its label, as rows to predict do."""
    records, indices, lines = [], [], []
    for line, content in _contents(text):
        is_labelled = _LINE.fullmatch(content)
        if not (is_labelled or _LINE.fullmatch(f"0 {content}")):
            raise _fault(content, source, line)
        words = content.replace(":", " ").split()
        label = words.pop(0) if is_labelled else ""
        keys = [*map(int, words[::2])]
        if len(set(keys)) < len(keys):
            twice = next(key for key in keys if keys.count(key) > 1)
            raise InputError(f"feature {twice} appears twice in this row. Keep one.", Place(source, line))
        records.append(SEPARATOR.join([*words[1::2], label]))
        indices.append(keys)
        lines.append(line)
    sheet = LibsvmSheet(
        source=source,
        names=None,
        width=0,
        records=records,
        indices=indices,
        span=range(1, 2),
        lines=lines,
        decimal=decimal,
        omits_zeros=True,
        ends_in_label=True,
    )
    used = set(chain.from_iterable(indices))
    return sheet.covering(range(min(used), max(used) + 1))


def _fault(content: str, source: str, line: int) -> InputError:
    label, *pairs = re.finditer(r"[^ \t]+", content)
    if word := next((pair for pair in pairs if not _PAIR.fullmatch(pair[0])), None):
        cause = f"{quoted(word[0])} is not of the form INDEX:VALUE, as LIBSVM's format needs."
        return InputError(f"{cause} Correct or remove it.", Place(source, line, word.start() + 1))
    cause = f"{quoted(label[0])} is not one label, with which a row in LIBSVM's format starts. Correct it."
    return InputError(cause, Place(source, line, 1))
