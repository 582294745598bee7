"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Sequence

from symsvm.data.cells import is_number, listed, quoted
from symsvm.data.texts import SEPARATOR
from symsvm.derivations.errors import InputError, Place


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def workbook_records(content: bytes, source: str, sheet: str | None, decimal: str | None) -> list[str]:
    """The rows of the named sheet, or of the only one with rows of numbers."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = workbook.sheet_names
        if sheet is not None and sheet not in names:
            cause = f"there is no sheet {quoted(sheet)}. The sheets are {listed([*map(quoted, names)])}."
            raise InputError(cause, Place(source))
        chosen = (
            workbook.get_sheet_by_name(name, load_merged_cells=False)
            for name in names
            if sheet in (None, name)
        )
        sheets = {each.name: each.to_python(skip_empty_area=False) for each in chosen}
    except CalamineError as error:
        cause = f"this is not a workbook that can be read ({error}). Save it as .xlsx or .csv."
        raise InputError(cause, Place(source)) from None
    tables = [name for name, rows in sheets.items() if _has_numbers(rows)] or list(sheets)[:1]
    if len(tables) > 1:
        cause = f"the sheets {listed([*map(quoted, tables)])} all hold numbers."
        raise InputError(f"{cause} Choose one with --sheet.", Place(source))
    return [SEPARATOR.join(_text(cell, decimal) for cell in row) for name in tables for row in sheets[name]]


def _has_numbers(rows: Sequence[Sequence[object]]) -> bool:
    return sum(any(is_number(str(cell)) for cell in row) for row in rows[:100]) > 1


def _text(cell: object, decimal: str | None) -> str:
    """A cell as it was typed: a workbook stores 1 as 1.0. Numbers take the mark of those stored as text."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal or ".")
    return str(cell).replace(SEPARATOR, "")
