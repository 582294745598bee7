"""The book: chapters in order, after a few words on how to read them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from symsvm.derivations.progress import listening, report
from symsvm.documents.content import Block, Document, Items, Section, say
from symsvm.documents.topics import duals, registry

_TOPICS = list(registry.TOPICS)
_AFTER_DUALITY = _TOPICS.index("duality") + 1
SYLLABUS = (*_TOPICS[:_AFTER_DUALITY], *duals.EXPERIMENTS, *_TOPICS[_AFTER_DUALITY:])


def book_document(names: Sequence[str] = SYLLABUS) -> Document:
    """Each name is a topic, a built-in model or the path of a model."""
    chapters: list[Section] = []
    for name in names:
        report(f"chapter {name}", len(chapters), len(names))
        with listening(None):
            chapters.append(replace(_chapter(name), new_page=not chapters))
    counts = Counter(step.check for step in registry.steps_of(chapters))
    labels = [
        say(f"book.{check}", count=counts[check])
        for check in ("given", "proved", "numeric", "cited")
        if counts[check]
    ]
    blocks: list[Block] = [say("book.preface"), Items(labels), say("book.numbers"), *chapters]
    return Document(say("book.title"), blocks, say("book.subtitle"), contents=True)


def _chapter(name: str) -> Section:
    return registry.chapter(name) if name in registry.TOPICS else duals.chapter(name)
