"""LIBSVM's format: a label, then `index:value` for each feature that is not 0."""

import re

from symsvm.data.cells import is_number, quoted
from symsvm.data.sheets import MOST_CELLS, SEPARATOR, TextSheet
from symsvm.derivations.errors import InputError, Place

TARGET = "label"
_PAIRS = r"(?:[ \t]+\d{1,18}:[^\s:]+)"
_LINE = re.compile(rf"[^\s:]+{_PAIRS}*")
_TELLTALE = re.compile(rf"^[ \t]*[^\s:,;]+(?:[ \t]+qid:\d+)?{_PAIRS}+[ \t]*(?:#.*)?$", re.MULTILINE)
_PAIR = re.compile(r"\d{1,18}:[^\s:]+")


def is_libsvm(text: str) -> bool:
    """Whether some early line is a label and pairs. A time of day after a date is not."""
    found = _TELLTALE.finditer(text[: text.find("\n", 20_000) + 1 or None])
    return any(is_number(match[0].split()[1].partition(":")[2]) or "qid:" in match[0] for match in found)


def read_libsvm(text: str, source: str, indices: range = range(0)) -> TextSheet:
    """The features, named by their indices, and then the label. `indices` are columns to have in any case."""
    rows, lines = [], []
    keys: set[str] = set()
    for line, content in enumerate(text.split("\n"), 1):
        content = content.partition("#")[0].strip()
        if not content or content.startswith("```"):
            continue
        if not _LINE.fullmatch(content):
            raise _fault(content, source, line)
        rows.append(content.replace(":", " "))
        keys.update(rows[-1].split()[1::2])
        lines.append(line)
    found = [1, *map(int, keys), *indices[:1], *indices[-1:]]
    first, last = min(found), max(found)
    if len(rows) * (last - first + 1) > MOST_CELLS:
        size = f"{len(rows):,} rows of {last:,} features"
        raise InputError(f"{size} are past the limit of {MOST_CELLS:,} cells. Keep fewer.", Place(source))
    names = [str(index) for index in range(first, last + 1)]
    records = [_record(row.split(), names, source, line) for row, line in zip(rows, lines, strict=True)]
    return TextSheet(
        source=source,
        names=(*names, TARGET),
        width=len(names) + 1,
        records=records,
        lines=lines,
        omits_zeros=True,
        ends_in_label=True,
    )


def _record(words: list[str], names: list[str], source: str, line: int) -> str:
    indices, values = words[1::2], words[2::2]
    if indices != names:
        columns = [int(index) - int(names[0]) for index in indices]
        if len(set(columns)) < len(columns):
            twice = next(
                index for index, column in zip(indices, columns, strict=True) if columns.count(column) > 1
            )
            raise InputError(f"feature {twice} appears twice in this row. Keep one.", Place(source, line))
        values, given = ["0"] * len(names), values
        for column, value in zip(columns, given, strict=True):
            values[column] = value
    return SEPARATOR.join([*values, words[0]])


def _fault(content: str, source: str, line: int) -> InputError:
    label, *pairs = re.finditer(r"[^ \t]+", content)
    if ":" in label[0]:
        return InputError("this row has no label. Start it with one, or with 0.", Place(source, line, 1))
    word = next((pair for pair in pairs if not _PAIR.fullmatch(pair[0])), label)
    cause = (
        f"{quoted(word[0])} is not of the form INDEX:VALUE, as LIBSVM's format needs. Correct or remove it."
    )
    return InputError(cause, Place(source, line, word.start() + 1))
