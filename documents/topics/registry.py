"""The topics of the book. A chapter's module loads only when the chapter is asked for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from symsvm.derivations.statements import Step
    from symsvm.documents.content import Block, Document, Section


@dataclass(frozen=True)
class Topic:
    """A chapter, written by the function `chapter` of `module`."""

    name: str
    summary: str
    module: str


#: In the order of the book.
TOPICS = {
    topic.name: topic
    for topic in (
        Topic("margin", "Comparing hyperplanes, and the distance to one", "margin"),
        Topic("max-margin", "From the widest margin to a quadratic program", "max_margin"),
        Topic("duality", "Why the dual works: min-max, weak and strong duality", "duality"),
        Topic("tikhonov", "The soft margin as hinge loss plus a penalty", "tikhonov"),
        Topic("kernels", "Feature maps, Mercer's condition and the classic kernels", "kernels"),
        Topic("networks", "A kernel machine as a network of one hidden layer", "networks"),
        Topic("multiclass", "One-versus-rest and one-versus-one", "multiclass"),
        Topic("perceptron", "The perceptron, its three rules, and XOR", "perceptron"),
        Topic("novikoff", "Novikoff's bound on the perceptron's mistakes", "novikoff"),
    )
}


@cache
def chapter(name: str) -> Section:
    """A topic's chapter, with every step checked and every number computed."""
    section: Section = import_module(f"symsvm.documents.topics.{TOPICS[name].module}").chapter()
    return section


def topic_document(name: str) -> Document:
    """A topic's chapter as a document of its own."""
    from symsvm.documents.content import Document

    section = chapter(name)
    return Document(section.title, section.blocks)


def topic_steps(name: str) -> tuple[Step, ...]:
    """Every step of a topic's chapter, in reading order."""
    return steps_of(chapter(name).blocks)


def steps_of(blocks: Sequence[Block]) -> tuple[Step, ...]:
    from symsvm.documents.content import Steps, walk_blocks

    return tuple(step for block in walk_blocks(blocks) if isinstance(block, Steps) for step in block.steps)
