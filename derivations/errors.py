"""The errors that users see."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Place:
    """A position in a user's text. Lines and columns count from 1."""

    source: str
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.source, self.line, self.column) if part is not None)


class InputError(ValueError):
    """Bad input. The message names the place, the cause and the way out."""

    def __init__(self, cause: str, place: Place | None = None) -> None:
        super().__init__(f"{place}: {cause}" if place else cause)
        self.cause = cause
        self.place = place


class CheckFailed(AssertionError):
    """A derived step did not pass its check, so nothing is reported."""
