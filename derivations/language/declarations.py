"""Reading `index`, `given` and `find` lines."""

from collections.abc import Callable

from lark import Token
from sympy import Expr, Symbol

from symsvm.derivations.algebra.nodes import Index, Label, Vector, real, size_symbol
from symsvm.derivations.errors import InputError, Place
from symsvm.derivations.language.expressions import DEFAULT_SIZE, Reader, Scope
from symsvm.derivations.language.syntax import Node, Snippet, shortened, subtrees, tokens
from symsvm.derivations.statements import Declaration

MAX_NAMES = 100
MAX_NAME_LENGTH = 40
MAX_INDICES = 2

_KINDS: dict[str, Callable[[str], Symbol]] = {
    "vector": Vector,
    "label": Label,
    "positive": lambda name: Symbol(name, positive=True),
    "nonnegative": lambda name: Symbol(name, nonnegative=True),
    "real": real,
}


class Names:
    """Everything that a model has named so far. With `implicit`, an index needs no `index` line."""

    def __init__(self, implicit: bool = False) -> None:
        self.implicit = implicit
        self.indices: dict[str, Index] = {}
        self.roles: dict[str, tuple[str, Place]] = {}

    def claim(self, name: str, role: str, place: Place) -> None:
        if name in self.roles:
            earlier, where = self.roles[name]
            raise InputError(
                f"`{name}` is already {earlier}, on line {where.line}. Choose another name.", place
            )
        if len(name) > MAX_NAME_LENGTH:
            raise InputError(
                f"this name is longer than {MAX_NAME_LENGTH} characters, which is the limit.", place
            )
        if len(self.roles) >= MAX_NAMES:
            raise InputError(f"the model has more than {MAX_NAMES} names, which is the limit.", place)
        self.roles[name] = role, place

    def read_indices(self, snippet: Snippet) -> None:
        *names, first, size = tokens(snippet.parse("indices"))
        if first != "1":
            raise snippet.error(f"an index starts at 1. Write `index {names[0]} in 1..{size}`.", first)
        if all(str(index.size) != size for index in self.indices.values()):
            self.claim(str(size), "the size of an index set", snippet.place(size))
        for name in names:
            self.claim(str(name), "an index", snippet.place(name))
            self.indices[str(name)] = Index(str(name), size_symbol(str(size)))

    def read_declarations(self, snippet: Snippet, role: str) -> list[Declaration]:
        return [self._declaration(snippet, node, role) for node in subtrees(snippet.parse("declarations"))]

    def _declaration(self, snippet: Snippet, node: Node, role: str) -> Declaration:
        *kinds, name = tokens(node)
        if len(kinds) > 1 or (kinds and kinds[0] not in _KINDS):
            odd = next((kind for kind in kinds if kind not in _KINDS), kinds[-1])
            cause = (
                f"a name takes one kind, of {', '.join(_KINDS)}, and `{shortened(odd)}` does not fit here."
            )
            raise snippet.error(f"{cause} Is a comma missing?", odd)
        self.claim(str(name), role, snippet.place(name))
        symbol = _KINDS[kinds[0] if kinds else "real"](str(name))
        indices: list[Index] = []
        default = None
        for part in subtrees(node):
            if part.data != "subscript":
                default = _default(snippet, part, symbol)
            for subscript in subtrees(part) if part.data == "subscript" else ():
                indices.append(self._index(snippet, subscript, indices))
        limit = 1 if isinstance(symbol, Vector) else MAX_INDICES
        if len(indices) > limit:
            raise snippet.error(f"a vector takes one index at most, and a number {MAX_INDICES}.", name)
        return Declaration(symbol, tuple(indices), default, snippet.place(name))

    def _index(self, snippet: Snippet, node: Node, before: list[Index]) -> Index:
        name = tokens(node)[0] if node.data == "name" and not subtrees(node) else None
        if not isinstance(name, Token) or (name in self.roles and name not in self.indices):
            raise snippet.error(
                f"`{snippet.quote(node)}` is not an index. Write an index name, such as i.", node
            )
        if any(index.name == name for index in before):
            raise snippet.error(f"`{name}` appears twice. Use two indices, as in p[i, j].", name)
        if name in self.indices:
            return self.indices[name]
        sizes = {index.size for index in before or self.indices.values()} or {
            DEFAULT_SIZE if self.implicit else None
        }
        if len(sizes) > 1 or None in sizes:
            raise snippet.error(
                f"the index `{name}` is not declared. Add a line like `index {name} in 1..m`.", name
            )
        index: Index = Index(str(name), sizes.pop())
        return index


def _default(snippet: Snippet, node: Node, symbol: Symbol) -> Expr:
    value = Reader(snippet, Scope(implicit=True)).expression(node)
    if isinstance(symbol, Vector):
        raise snippet.error("a vector cannot have a default.", node)
    if not value.is_Rational:
        raise snippet.error("a default is a plain number, such as 1, 0.1 or 1/3.", node)
    fits = abs(value) == 1 if isinstance(symbol, Label) else value > 0 or not symbol.is_nonnegative
    if not fits and not (value == 0 and symbol.is_nonnegative and not symbol.is_positive):
        raise snippet.error(
            f"{value} does not fit the kind of `{symbol}`, which is {Declaration(symbol).kind}.", node
        )
    return value
