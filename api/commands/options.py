"""The options that several commands share."""

from __future__ import annotations

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace, _ActionsContainer
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from symsvm.derivations.errors import InputError, Place

if TYPE_CHECKING:
    from symsvm.data.tables import Table
    from symsvm.derivations.model import Model

_NAMED_KERNEL = re.compile(r"\s*[^\W\d]\w*\s*=")


def add_data(parser: ArgumentParser, is_matched: bool = False) -> None:
    """`is_matched` says that the columns default to those of a fit."""
    target, features = ("the fit's",) * 2 if is_matched else ("the last", "all the others")
    parser.add_argument(
        "data", metavar="DATA", help="a CSV, TSV, Excel or LIBSVM file, or: and, or, nand, xor, penguins"
    )
    group = parser.add_argument_group("data (COL is a name in the header, or a position from 1)")
    group.add_argument("--target", metavar="COL", help=f"the column to predict (default: {target})")
    group.add_argument(
        "--features", metavar="COL,COL", action="append", help=f"the columns to use (default: {features})"
    )
    group.add_argument(
        "--bind", metavar="NAME=COL[,COL]", action="append", help="give columns to a name in the model"
    )
    group.add_argument("--drop-missing", action="store_true", help="leave out rows with a missing value")
    group.add_argument(
        "--decimal", choices=["point", "comma"], help="the decimal mark, where 1,234 leaves it open"
    )
    group.add_argument("--header", choices=["yes", "no"], help="whether the first row names the columns")
    group.add_argument(
        "--delimiter", metavar="CHAR", help="what separates the cells: a character, tab or space"
    )
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook that has several")


def add_document(parser: ArgumentParser, required: bool = False) -> None:
    group = parser.add_argument_group("document")
    group.add_argument(
        "-o", "--output", metavar="OUT", required=required, help="write a .tex, .pdf, .html or .md file"
    )
    group.add_argument("--lang", choices=["en", "es"], default="en", help="its language (default: en)")
    group.add_argument(
        "--style",
        choices=["article", "beamer", "fragment"],
        default="article",
        help="an article (the default), slides, or a part to \\input",
    )
    group.add_argument("--notation", metavar="RENAMES", help="your symbols, such as 'w=\\theta, b=\\theta_0'")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object and nothing else")


def add_plot(parser: ArgumentParser) -> None:
    parser.add_argument("--plot", metavar="FIGURE", help="draw the result in a .png, .pdf or .svg file")


def add_kernel(parser: _ActionsContainer) -> None:
    parser.add_argument(
        "--kernel",
        metavar="[NAME=]K",
        action="append",
        help="a built-in kernel or a formula in x and z, for the space of the vector NAME (default: linear)",
    )


def kernels(arguments: Namespace, model: Model) -> str | dict[str, str] | None:
    """`K` is the kernel of the model's first space, and `NAME=K` that of the space of NAME."""
    texts: list[str] = arguments.kernel or []
    if not any(map(_NAMED_KERNEL.match, texts)) and len(texts) < 2:
        return texts[0] if texts else None
    first = next((each.name for space in model.spaces for each in (*space.givens, *space.unknowns)), "x")
    named = (text if _NAMED_KERNEL.match(text) else f"{first}={text}" for text in texts)
    return assignments("--kernel", named, "K or NAME=K")


def count(text: str) -> int:
    """The type of an option that counts from 1."""
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"`{text}` is not a whole number of at least 1")
    return int(text)


def assignments(option: str, texts: Iterable[str] | None, form: str = "NAME=VALUE") -> dict[str, str]:
    """The values of a repeated `--option NAME=VALUE`."""
    values: dict[str, str] = {}
    for text in texts or ():
        name, _, value = (part.strip() for part in text.partition("="))
        if not name or not value:
            raise InputError(f"`{text}` is not of the form {form}.", Place(option))
        if values.setdefault(name, value) != value:
            raise InputError(f"`{name}` is given twice. Keep one.", Place(option))
    return values


def reading(arguments: Namespace) -> dict[str, Any]:
    """The data options, as `read_data` takes them."""
    return {
        "target": arguments.target,
        "features": arguments.features and ",".join(arguments.features),
        "bind": assignments("--bind", arguments.bind, "NAME=COL[,COL]"),
        "drop_missing": arguments.drop_missing,
        "decimal": {"point": ".", "comma": ",", None: None}[arguments.decimal],
        "header": {"yes": True, "no": False, None: None}[arguments.header],
        "delimiter": {"tab": "\t", "\\t": "\t", "space": " "}.get(arguments.delimiter, arguments.delimiter),
        "sheet": arguments.sheet,
    }


def read_table(arguments: Namespace) -> Table:
    from symsvm.datasets import read_data

    return read_data(arguments.data, **reading(arguments))
