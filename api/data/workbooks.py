"""Excel and OpenDocument workbooks."""

import io

from symsvm.data.cells import listed, quoted
from symsvm.data.sheets import SEPARATOR
from symsvm.derivations.errors import InputError, Place


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def workbook_records(content: bytes, source: str, sheet: str | None) -> list[str]:
    """The rows of the named sheet, or of the only one that is not empty."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = workbook.sheet_names
        if sheet is not None and sheet not in names:
            cause = f"there is no sheet {quoted(sheet)}. The sheets are {listed([*map(quoted, names)])}."
            raise InputError(cause, Place(source))
        sheets = [workbook.get_sheet_by_name(name) for name in names if sheet in (None, name)]
        filled = [each for each in sheets if each.height]
        if len(filled) > 1:
            choices = listed([quoted(each.name) for each in filled])
            raise InputError(
                f"the sheets {choices} all hold something. Choose one with --sheet.", Place(source)
            )
        rows = filled[0].to_python(skip_empty_area=False) if filled else []
    except CalamineError as error:
        cause = f"this is not a workbook that can be read ({error}). Save it as .xlsx or .csv."
        raise InputError(cause, Place(source)) from None
    return [SEPARATOR.join(map(_text, row)) for row in rows]


def _text(cell: object) -> str:
    """A cell as it was typed: a workbook stores 1 as 1.0."""
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).replace(SEPARATOR, "")
