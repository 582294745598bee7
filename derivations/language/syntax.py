"""Text to syntax trees, with every position kept and every limit checked first."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from symsvm.derivations.errors import InputError, Place

MAX_CHARACTERS = 20_000
MAX_NESTING = 40

Node = Tree[Token]
_STARTS = ["indices", "declarations", "relation", "formula", "call_with_keywords"]
_CLOSERS = {"(": ")", "[": "]"}
_FORMS = {
    "indices": "Write it as `index i in 1..m`.",
    "declarations": "Write names with commas between them, as in `vector x[i], positive C = 1`.",
    "relation": "A constraint needs `>=`, `<=` or `=`, with a formula on each side.",
}
_HINTS = {
    "|": "Write abs(…) for an absolute value, and norm(…) for a length.",
    "‖": "Write norm(…) for a length.",
    "⟨": "Write dot(u, v) for an inner product.",
    "@": "Write dot(u, v) for an inner product.",
    ".": "Write dot(u, v) for an inner product.",
    "%": "A comment starts with `#`.",
    "'": "Write dot(u, v) for an inner product; a name cannot hold a prime.",
    "\\": "This is the model language, not LaTeX.",
    "{": "Use round brackets, and x[i] for an index.",
    ";": "Put each statement on a line of its own.",
}


@dataclass(frozen=True)
class Snippet:
    """A stretch of a user's text, and where it starts."""

    text: str
    source: str
    line: int = 1
    column: int = 1

    def place(self, at: Node | Token | int = 0) -> Place:
        offset = at if isinstance(at, int) else at.start_pos if isinstance(at, Token) else at.meta.start_pos
        before = self.text[:offset]
        lines = before.count("\n")
        column = len(before) - before.rfind("\n") if lines else self.column + len(before)
        return Place(self.source, self.line + lines, column)

    def error(self, cause: str, at: Node | Token | int = 0) -> InputError:
        return InputError(cause, self.place(at))

    def quote(self, node: Node) -> str:
        return shortened(self.text[node.meta.start_pos : node.meta.end_pos])

    def part(self, start: int, end: int | None = None) -> Snippet:
        place = self.place(start)
        return Snippet(self.text[start:end], self.source, place.line or 1, place.column or 1)

    def parse(self, start: str) -> Node:
        require_short(self.text, self.source)
        self._check_brackets()
        try:
            return _parser().parse(self.text, start=start)
        except UnexpectedCharacters as error:
            hint = _FORMS[start] if start in ("indices", "declarations") else _HINTS.get(error.char, "")
            raise self.error(
                f"unexpected character {error.char!r}. {hint}".strip(), error.pos_in_stream or 0
            ) from None
        except UnexpectedToken as error:
            raise self._unexpected(error.token, start) from None

    def _unexpected(self, token: Token, start: str) -> InputError:
        hint = _FORMS.get(start, "")
        if token.type == "$END":
            return self.error(
                f"the text ends where more was expected. {hint}".strip(), len(self.text.rstrip())
            )
        before = self.text[: token.start_pos].rstrip()
        if start in ("formula", "relation"):
            adjacent = re.search(r"[\w)\]]$", before) and re.match(r"[\w(]", token)
            hint = "Write `*` between factors." if adjacent else ""
            if token == "in":
                hint = "A sum names only its index, as in sum(i, xi[i])."
            elif token == "<" and before.endswith(("(", "*", "+", "-")):
                hint = _HINTS["⟨"]
            elif token == "," and before[-1:].isdigit() and self.text[token.end_pos :][:1].isdigit():
                hint = "Write decimals with a point."
            elif token[0] in "²³":
                hint = "Write a power with `^`."
            elif token == "for" or (token == "," and start == "relation"):
                hint = "A constraint holds for every value of its free indices, and has a line to itself."
        return self.error(f"unexpected `{shortened(token)}`. {hint}".strip(), token)

    def _check_brackets(self) -> None:
        opened: list[int] = []
        for bracket in re.finditer(r"[()\[\]]", self.text):
            if bracket[0] in _CLOSERS:
                opened.append(bracket.start())
                if len(opened) > MAX_NESTING:
                    raise self.error(
                        f"brackets nest deeper than {MAX_NESTING}, which is the limit.", opened[-1]
                    )
            elif not opened or _CLOSERS[self.text[opened.pop()]] != bracket[0]:
                raise self.error(f"this `{bracket[0]}` has no opening bracket to match it.", bracket.start())
        if opened:
            raise self.error(f"this `{self.text[opened[-1]]}` is never closed.", opened[-1])


def require_short(text: str, source: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"the text is longer than {MAX_CHARACTERS:,} characters, which is the limit.", Place(source)
        )


def shortened(text: str) -> str:
    flat = " ".join(text.split())
    return flat if len(flat) <= 90 else f"{flat[:89]}…"


def logical_lines(text: str, source: str) -> list[Snippet]:
    """The statements of a text, without comments. A statement goes on wherever it is plainly unfinished."""
    require_short(text, source)
    statements: list[Snippet] = []
    for number, whole in enumerate(re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff")), start=1):
        line = whole.partition("#")[0].rstrip()
        if not line.strip():
            continue
        if statements and _continues(statements[-1].text, line.strip()):
            first = statements.pop()
            gap = "\n" * (number - first.line - first.text.count("\n"))
            statements.append(Snippet(first.text + gap + line, source, first.line))
        else:
            statements.append(Snippet(line, source, number))
    return statements


def _continues(before: str, line: str) -> bool:
    if re.match(r"(index|given|find|m(in|ax)imi[sz]e|decision)\s|\w+\s*:", line):
        return False
    if before.count("(") > before.count(")") or re.search(r"([-−+*/^=≤≥,:]|^\s*m(in|ax)imi[sz]e)$", before):
        return True
    return line[0] in "+*/^=<>≤≥" or (line[0] in "-−" and not re.search("[=≤≥]", line))


def subtrees(node: Node) -> list[Node]:
    return [child for child in node.children if isinstance(child, Tree)]


def tokens(node: Node) -> list[Token]:
    return [child for child in node.children if isinstance(child, Token)]


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", start=_STARTS, propagate_positions=True)
