"""The syllabus as one document."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any

from symsvm.derivations.errors import InputError
from symsvm.derivations.language.models import builtin_models, load_model
from symsvm.derivations.statements import Step
from symsvm.deriving import steps_json
from symsvm.documents.content import Document
from symsvm.documents.syllabus import SYLLABUS, book_document
from symsvm.documents.topics.duals import EXPERIMENTS
from symsvm.documents.topics.registry import steps_of
from symsvm.writing import Documented


@dataclass(frozen=True, repr=False, eq=False)
class Book(Documented):
    """Chapters whose steps have been checked and whose experiments have been run."""

    topics: tuple[str, ...]
    content: Document

    @property
    def steps(self) -> tuple[Step, ...]:
        return steps_of(self.content.blocks)

    def document(self) -> Document:
        return self.content

    def to_json(self, lang: str = "en", notation: str | None = None) -> dict[str, Any]:
        return {"topics": list(self.topics), "steps": steps_json(self.steps, lang=lang, notation=notation)}


def book(topics: str | Iterable[str | PathLike[str]] | None = None) -> Book:
    """Write the book. `topics` chooses and orders its chapters, as a list or between commas.

    A chapter is a topic, a built-in model or a `.primal` file. `duals` stands for the three classic models.
    """
    names = SYLLABUS if topics is None else _chapters(topics)
    return Book(names, book_document(names))


def _chapters(topics: str | Iterable[str | PathLike[str]]) -> tuple[str, ...]:
    typed = [str(name).strip() for name in (topics.split(",") if isinstance(topics, str) else topics)]
    names = [each for name in typed if name for each in (EXPERIMENTS if name == "duals" else [name])]
    known = list(dict.fromkeys((*SYLLABUS, "duals", *builtin_models())))
    if not names:
        raise InputError(f"No topic was named. Choose from {', '.join(SYLLABUS)}.")
    for name in (name for name in names if name not in known):
        if not Path(name).suffix:
            advice = "".join(f"Did you mean {close}? " for close in get_close_matches(name, known, 1))
            raise InputError(f"There is no topic `{name}`. {advice}The syllabus is {', '.join(SYLLABUS)}.")
        # A fault in a model should not wait for the chapters before it.
        load_model(name)
    return tuple(dict.fromkeys(names))
