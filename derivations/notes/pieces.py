"""What notes are made of, whatever their format: prose, directives and mathematics."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from symsvm.derivations.errors import Place
from symsvm.derivations.latex.tokens import Token

_DISPLAYS = "equation align alignat flalign eqnarray gather multline displaymath dmath IEEEeqnarray empheq"
DISPLAY_ENVIRONMENTS = frozenset(name + star for name in _DISPLAYS.split() for star in ("", "*"))
_DIRECTIVE = re.compile(r"[%\s]*symsvm\s*:\s*(\S*)\s*(.*?)\s*", re.DOTALL)


@dataclass(frozen=True)
class Prose:
    text: str


@dataclass(frozen=True)
class Directive:
    name: str
    argument: str
    token: Token

    @property
    def place(self) -> Place:
        return self.token.place


@dataclass(frozen=True)
class Mathematics:
    """A formula whose macros have been expanded. Directives cut a display into parts, and one is `last`."""

    tokens: list[Token]
    displayed: bool
    last: bool = True


@dataclass(frozen=True)
class Unread:
    """Something that should have been checked, and could not be."""

    token: Token
    reason: str


Piece = Prose | Directive | Mathematics | Unread


def directive_in(comment: Token) -> Directive | None:
    match = _DIRECTIVE.fullmatch(comment.text)
    return Directive(match[1], match[2], comment) if match else None


def mathematics(tokens: list[Token], displayed: bool) -> Iterator[Piece]:
    """A formula, and the directives between its rows."""
    start = 0
    for at, token in enumerate(tokens):
        if token.text.startswith("%") and (directive := directive_in(token)):
            yield Mathematics(tokens[start:at], displayed, last=False)
            yield directive
            start = at + 1
    yield Mathematics(tokens[start:], displayed)
