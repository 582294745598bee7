"""How a command hands over its result: files first, all or none, and then stdout."""

from __future__ import annotations

import json as json_format
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from symsvm.commands.spinner import line_cleared
from symsvm.derivations.errors import InputError, Place
from symsvm.documents.safety import printable
from symsvm.json_values import plain

if TYPE_CHECKING:
    from symsvm.documents.content import Figure
    from symsvm.writing import Documented

DONE = 0
NO = 1
BAD_INPUT = 2
UNDECIDED = 3
# As a shell reports a process that SIGINT or SIGPIPE ended.
INTERRUPTED = 130
BROKEN_PIPE = 141


def show(text: str) -> None:
    with line_cleared():
        print(_harmless(text), flush=True)


def warn(text: str) -> None:
    with line_cleared():
        print(_harmless(text), file=sys.stderr)


def show_json(result: Mapping[str, Any]) -> None:
    with line_cleared():
        print(json_format.dumps(plain(result), allow_nan=False), flush=True)


def _harmless(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def require_outputs(arguments: Namespace) -> None:
    """Refuse `-o`, `--plot` or `--notation` now, and not after the work is done."""
    document, figure, notation = (getattr(arguments, name, None) for name in ("output", "plot", "notation"))
    if notation is not None:
        from symsvm.writing import read_notation

        read_notation(notation)
    if document is not None or figure is not None:
        from symsvm.writing import require_document_path, require_figure_path

        if document is not None:
            require_document_path(document, arguments.style)
        if figure is not None:
            require_figure_path(figure)
    require_distinct([document, figure], inputs=[getattr(arguments, "data", None)])


def require_distinct(outputs: Iterable[str | None], inputs: Iterable[str | None]) -> None:
    """Refuse to write over an input, or to write two outputs to one file."""
    taken = {Path(name).resolve(): "is an input" for name in inputs if name}
    for name in filter(None, outputs):
        path = Path(name).resolve()
        if path in taken:
            raise InputError(f"this file {taken[path]} too. Choose another name.", Place(name))
        taken[path] = "takes another output"


def deliver(
    arguments: Namespace,
    result: Documented | None = None,
    *,
    json: Callable[[], Mapping[str, Any]] | None = None,
    text: Callable[[], str] | None = None,
    figure: Callable[[], Figure] | None = None,
    files: Mapping[Path, bytes | str] | None = None,
    read: str | None = None,
) -> None:
    """Write what the options ask for, then print the JSON or else `read`, the text and the files' names."""
    document, plot = getattr(arguments, "output", None), getattr(arguments, "plot", None)
    voice: dict[str, Any] = {
        "lang": getattr(arguments, "lang", "en"),
        "notation": getattr(arguments, "notation", None),
    }
    written = dict(files or {})
    if result is not None and document is not None:
        written |= result.files(document, style=arguments.style, **voice)
    if figure is not None and plot is not None:
        from symsvm.writing import figure_file

        written |= figure_file(figure(), plot, **voice)

    if json is not None and getattr(arguments, "json", False):
        answer = json()
        _write(written)
        show_json(answer)
        return
    body = text() if text else result.text(**voice) if result is not None and document is None else None
    _write(written)
    receipt = f"Wrote {', '.join(map(str, written))}." if written else None
    show("\n\n".join(part.rstrip("\n") for part in (read, body, receipt) if part))


def _write(files: Mapping[Path, bytes | str]) -> None:
    if files:
        from symsvm.files import write_files

        write_files(files)
