"""Where a solution's data came from, and how well the solution fits it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from symsvm.documents.content import Code, Rounded, Text, say
from symsvm.documents.figures.scene import Names


@dataclass(frozen=True)
class Score:
    """The `correct` rows or the root mean square `error`. Only test data has a `name`."""

    rows: int
    correct: int | None = None
    error: float | None = None
    name: str = ""


@dataclass(frozen=True)
class Source:
    """`dropped` counts the rows that were left out for a missing value."""

    name: str = ""
    names: Names = field(default_factory=Names)
    credit: str = ""
    dropped: int = 0
    scores: Sequence[Score] = ()

    @property
    def file(self) -> Code:
        """A document is handed to others, so it leaves out the folders."""
        return Code(PurePath(self.name).name)


def score_sentences(source: Source) -> Iterator[Text]:
    for score in source.scores:
        where = (
            say("solution.score.test", name=Code(PurePath(score.name).name))
            if score.name
            else say("solution.score.training")
        )
        if score.correct is not None and score.rows:
            share = Rounded(100 * score.correct / score.rows, 4)
            yield say(
                "solution.score.correct", where=where, correct=score.correct, rows=score.rows, share=share
            )
        elif score.error is not None:
            yield say("solution.score.error", where=where, error=score.error)
