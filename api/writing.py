"""What every result can do: save itself as a document, show in a notebook and print as text."""

from __future__ import annotations

import shutil
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from symsvm.derivations.errors import InputError, Place
from symsvm.derivations.notation import Notation, parse_notation
from symsvm.files import PathLike, require_writable, write_files

if TYPE_CHECKING:
    from symsvm.documents.content import Document, Figure

NARROWEST, WIDEST = 60, 110


class Documented(ABC):
    """A result that has a document."""

    @abstractmethod
    def document(self) -> Document:
        """The result's content, in no particular format, language or notation."""

    def save(
        self,
        path: PathLike,
        *,
        lang: str = "en",
        style: str = "article",
        notation: str | Notation | None = None,
    ) -> Path:
        r"""Write a `.tex`, `.pdf`, `.html` or `.md` file. If anything fails, no file changes.

        `lang` is `en` or `es`, `style` is `article`, `beamer` or `fragment`, and `notation` is text such as
        `w=\theta, dot=transpose`. LaTeX and Markdown get their figures as files beside them.
        """
        write_files(self.files(path, lang=lang, style=style, notation=notation))
        return Path(path)

    def files(
        self,
        path: PathLike,
        *,
        lang: str = "en",
        style: str = "article",
        notation: str | Notation | None = None,
    ) -> dict[Path, bytes]:
        """What `save` would write."""
        from symsvm.documents.rendering import render_files

        target, chosen = require_document_path(path, style), read_notation(notation)
        return render_files(self.document(), target, lang, style, chosen)

    def text(
        self, *, lang: str = "en", notation: str | Notation | None = None, width: int | None = None
    ) -> str:
        """The document as plain text, by default as wide as the terminal."""
        from symsvm.documents.rendering import render_text

        width = max(width or min(shutil.get_terminal_size((100, 24)).columns, WIDEST), NARROWEST)
        return render_text(self.document(), lang, read_notation(notation), width)

    def __str__(self) -> str:
        return self.text()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        from symsvm.documents.formats.html import HtmlFragment
        from symsvm.documents.rendering import voiced

        document, voice = voiced(self.document(), "en", Notation())
        return HtmlFragment(voice).write(document)

    def _repr_markdown_(self) -> str:
        from symsvm.documents.formats.markdown import NotebookMarkdown
        from symsvm.documents.rendering import voiced

        document, voice = voiced(self.document(), "en", Notation())
        return NotebookMarkdown(voice).write(document)


@dataclass(frozen=True, repr=False)
class Written(Documented):
    """A result that is only a document."""

    content: Document

    def document(self) -> Document:
        return self.content


def read_notation(notation: str | Notation | None) -> Notation:
    """A notation that documents can print."""
    from symsvm.documents.maths.lettering import read_names

    if not isinstance(notation, str | Notation | None):
        raise InputError(rf"a notation is text such as 'w=\theta', not a {type(notation).__name__}.")
    chosen = notation if isinstance(notation, Notation) else parse_notation(notation or "")
    read_names(chosen)
    return chosen


def require_document_path(path: PathLike, style: str = "article") -> Path:
    """Refuse a document that could not be written. Call it before long work."""
    from symsvm.documents.formats.pdf import find_engine
    from symsvm.documents.rendering import choose_writer

    choose_writer(Path(path), style)
    if Path(path).suffix.lower() == ".pdf":
        find_engine()
    return require_writable(path)


def require_figure_path(path: PathLike) -> Path:
    from symsvm.documents.drawing import FIGURE_FORMATS

    if Path(path).suffix.lower()[1:] not in FIGURE_FORMATS:
        suffixes = ", ".join(f".{kind}" for kind in FIGURE_FORMATS)
        raise InputError(f"a figure's name must end in one of {suffixes}.", Place(str(path)))
    return require_writable(path)


def figure_file(
    figure: Figure, path: PathLike, *, lang: str = "en", notation: str | Notation | None = None
) -> dict[Path, bytes]:
    """A figure on its own, ready for `write_files`."""
    from symsvm.documents.drawing import draw
    from symsvm.documents.voice import Voice

    target = require_figure_path(path)
    return {target: draw(figure, Voice(lang, read_notation(notation)), target.suffix.lower()[1:])}
