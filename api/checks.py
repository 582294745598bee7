"""`symsvm.check`: verify the formulas in notes."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from symsvm.derivations.errors import InputError
from symsvm.derivations.model import Model
from symsvm.derivations.notation import Notation, parse_notation
from symsvm.derivations.notes.claims import KINDS, Claim
from symsvm.derivations.notes.review import review
from symsvm.derivations.notes.setting import subject_of
from symsvm.documents.safety import printable

Notes = str | PathLike[str]


@dataclass(frozen=True, repr=False)
class Report:
    """The verdict on each claim, in the order of the notes."""

    claims: tuple[Claim, ...]

    @property
    def counts(self) -> dict[str, int]:
        return {kind: sum(claim.verdict == kind for claim in self.claims) for kind in KINDS}

    @property
    def status(self) -> int:
        """1 if a claim is refuted; 3 if none is proved, or one marked `claim` is not; else 0."""
        if self.counts["refuted"]:
            return 1
        is_owing = any(claim.required and claim.verdict != "proved" for claim in self.claims)
        return 3 if is_owing or not self.counts["proved"] else 0

    def to_json(self) -> dict[str, object]:
        return {"claims": [claim.to_json() for claim in self.claims], "counts": self.counts}

    def text(self, quiet: bool = False) -> str:
        """One entry a claim, then the counts. `quiet` leaves out those that call for no action."""
        shown = (
            c
            for c in self.claims
            if not quiet or c.verdict in ("refuted", "undecided") or (c.required and c.verdict != "proved")
        )
        summary = ", ".join(f"{count} {kind}" for kind, count in self.counts.items())
        lines = (line for claim in shown for line in claim.lines)
        return "\n".join((*map(printable, lines), summary))

    def __repr__(self) -> str:
        return self.text()


def check(
    *notes: Notes | Iterable[Notes],
    model: Model | Notes | None = None,
    notation: str | Notation | None = None,
) -> Report:
    """Check .tex, Markdown, text and notebook files, each on its own.

    `model` and `notation` act as directives at the top of each file.
    """
    paths = [path for each in notes for path in _paths(each)]
    if not paths:
        raise InputError('there are no notes to check. Name a file, as in check("notes.tex").')
    names = parse_notation(notation) if isinstance(notation, str) else notation or Notation()
    subject = None if model is None else subject_of(model)
    return Report(tuple(claim for path in dict.fromkeys(paths) for claim in review(path, subject, names)))


def _paths(notes: Notes | Iterable[Notes]) -> list[Path]:
    if isinstance(notes, str | PathLike):
        return [Path(notes)]
    listed = list(notes) if isinstance(notes, Iterable) else [notes]
    if odd := [each for each in listed if not isinstance(each, str | PathLike)]:
        raise InputError(f"notes are given by their paths, not as {type(odd[0]).__name__}.")
    return [*map(Path, listed)]
