"""The comments that let `symsvm check` verify a written document again."""

from collections.abc import Sequence
from dataclasses import dataclass

from symsvm.derivations.statements import Step
from symsvm.documents.content import Steps
from symsvm.documents.voice import Voice


@dataclass(frozen=True)
class Passage:
    steps: Sequence[Step]
    directives: Sequence[str]


def passages(block: Steps, voice: Voice) -> list[Passage]:
    return [Passage(block.steps, ["skip"])]
