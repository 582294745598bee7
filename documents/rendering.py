"""From a document to the text or the files of one format."""

from dataclasses import replace
from pathlib import Path

from sympy import Symbol

from symsvm.derivations.errors import InputError, Place
from symsvm.derivations.notation import Notation
from symsvm.documents.content import Document, Series, Steps, say, walk_blocks
from symsvm.documents.formats.article import Article
from symsvm.documents.formats.html import Html, HtmlFragment
from symsvm.documents.formats.latex import Fragment
from symsvm.documents.formats.markdown import Markdown, MarkdownFragment
from symsvm.documents.formats.slides import Slides
from symsvm.documents.formats.terminal import Terminal
from symsvm.documents.formats.writer import Writer
from symsvm.documents.safety import printable
from symsvm.documents.voice import Voice

STYLES = ("article", "beamer", "fragment")
_WRITERS: dict[str, dict[str, type[Writer]]] = {
    ".tex": {"article": Article, "beamer": Slides, "fragment": Fragment},
    ".pdf": {"article": Article, "beamer": Slides},
    ".html": {"article": Html, "fragment": HtmlFragment},
    ".md": {"article": Markdown, "fragment": MarkdownFragment},
}


def choose_writer(path: Path, style: str) -> type[Writer]:
    place = Place(printable(str(path)))
    writers = _WRITERS.get(path.suffix.lower())
    if writers is None:
        raise InputError(f"a document's name must end in one of {', '.join(_WRITERS)}.", place)
    if style not in STYLES:
        raise InputError(f"there is no style `{printable(str(style))}`. Choose one of {', '.join(STYLES)}.")
    if style not in writers:
        suffixes = " or ".join(suffix for suffix, known in _WRITERS.items() if style in known)
        raise InputError(
            f"the style `{style}` is for {suffixes} files. Change the suffix or the style.", place
        )
    return writers[style]


def voiced(document: Document, lang: str, notation: Notation) -> tuple[Document, Voice]:
    """The document's voice, and the document with a word on any symbol that the notation displaced."""
    blocks = list(walk_blocks(document.blocks))
    voice = Voice(
        lang, notation, [block.model for block in blocks if isinstance(block, Steps) and block.model]
    )
    if notation.names:
        # Only writing the document tells which symbols it has.
        Terminal(voice, 100).write(document)
    changes = [
        say("common.instead", taken=Symbol(owner), written=Symbol(name))
        for name, owner in voice.lettering.displaced.items()
    ]
    notes = [say("common.displaced", changes=Series(changes))] if changes else []
    return replace(document, blocks=[*notes, *document.blocks]), voice


def render_text(document: Document, lang: str, notation: Notation, width: int) -> str:
    document, voice = voiced(document, lang, notation)
    return Terminal(voice, width).write(document)


def render_files(
    document: Document, path: Path, lang: str, style: str, notation: Notation
) -> dict[Path, bytes]:
    """The contents of the document's file, and of the figures that go beside it."""
    document, voice = voiced(document, lang, notation)
    is_compiled = path.suffix.lower() == ".pdf"
    writer = choose_writer(path, style)(voice, None if is_compiled else path)
    text, figures = writer.write(document), writer.figures.contents
    if is_compiled:
        from symsvm.documents.formats.pdf import compile_pdf

        return {path: compile_pdf(text, figures)}
    return {path: text.encode(), **{path.with_name(name): figure for name, figure in figures.items()}}
