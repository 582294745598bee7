"""Syntax trees to expressions: names resolved, indices matched, vectors told from numbers."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches

import sympy
from lark import Token
from sympy import Expr, Max, Min, S, Symbol

from symsvm.derivations.algebra.nodes import (
    Dot,
    Feature,
    Index,
    KernelValue,
    Label,
    Norm,
    Vector,
    entry,
    is_vector,
    real,
    size_symbol,
    summed,
)
from symsvm.derivations.algebra.written import extremum, negative, over, plus, times
from symsvm.derivations.errors import InputError, Place
from symsvm.derivations.language.numbers import bounded_power, exact_number, within_limits
from symsvm.derivations.language.syntax import MAX_NESTING, Node, Snippet, shortened, subtrees, tokens
from symsvm.derivations.statements import Declaration, Relation, Sign

_SMOOTH = ("exp", "log", "tanh", "sinh", "cosh", "sin", "cos", "asin", "acos", "atan")
_ELEMENTARY = {"abs": sympy.Abs, **{name: getattr(sympy, name) for name in _SMOOTH}}
_GROWING = (sympy.exp, sympy.sinh, sympy.cosh)
_FUNCTIONS = ("sum", "dot", "norm", "max", "min", "sqrt", *_ELEMENTARY)
_MISSING = {
    "sign": "State the score inside it: a classifier takes the sign by itself.",
    "mean": "Write 1/m*sum(i, …).",
    **dict.fromkeys(
        ("phi", "φ", "k"), "Write dot(…) on the points themselves, and choose a kernel to solve."
    ),
}
_SIGNS: dict[str, Sign] = {
    **{"=": "=", "==": "=", "!=": "!=", "≠": "!=", "<": "<", ">": ">"},
    **{"<=": "<=", "≤": "<=", ">=": ">=", "≥": ">="},
}
DEFAULT_SIZE = size_symbol("m")


@dataclass(frozen=True)
class Scope:
    """The names that a formula may use.

    With `implicit`, other names need no declaration (w, x and z are vectors, y is a label, the rest are
    real), and any name may take indices. With `new_point`, an indexed given vector may drop its index.
    With `kernels`, K(x, z) and phi(x) are understood.
    """

    declarations: Mapping[str, Declaration] = field(default_factory=dict)
    implicit: bool = False
    indices: tuple[Index, ...] = ()
    new_point: bool = False
    kernels: bool = False

    @property
    def known_indices(self) -> dict[str, Index]:
        declared = (index for each in self.declarations.values() for index in each.indices)
        return {index.name: index for index in self.indices or declared}

    @property
    def sizes(self) -> dict[str, Expr]:
        found = {str(index.size): index.size for index in self.known_indices.values()}
        return {"m": DEFAULT_SIZE, **found} if self.implicit else found


class Reader:
    """Reads the trees of one snippet. `places` records where each part of the result was written."""

    def __init__(self, snippet: Snippet, scope: Scope) -> None:
        self.snippet = snippet
        self.scope = scope
        self.places: dict[Expr, Place] = {}
        self.free: dict[str, Index] = {}
        self.first_use: dict[Index, Place] = {}
        self._known = scope.known_indices
        self._sizes = scope.sizes
        self._bound: dict[str, Index] = {}
        self._depth = 0

    def relation(self, node: Node) -> Relation:
        sides = tuple(self.expression(side) for side in subtrees(node))
        if len({is_vector(side) for side in sides if side != 0}) > 1:
            raise self.snippet.error("one side is a vector and the other a number.", tokens(node)[0])
        return Relation(sides, tuple(_SIGNS[sign] for sign in tokens(node)))

    def expression(self, node: Node) -> Expr:
        self._depth += 1
        if self._depth > 3 * MAX_NESTING:
            raise self.snippet.error(
                f"this formula nests deeper than {MAX_NESTING}, which is the limit.", node
            )
        read: Callable[[Node], Expr] = getattr(self, f"_{node.data}")
        try:
            result = read(node)
        except InputError as error:
            raise error if error.place else self.snippet.error(error.cause, node) from None
        self._depth -= 1
        self.places.setdefault(result, self.snippet.place(node))
        return result

    def scalar(self, node: Node) -> Expr:
        result = self.expression(node)
        if is_vector(result):
            text = self.snippet.quote(node)
            hint = f"Did you mean norm({text})^2, or dot({text}, …)?"
            raise self.snippet.error(f"`{text}` is a vector, but a number is needed here. {hint}", node)
        return result

    def vector(self, node: Node) -> Expr:
        result = self.expression(node)
        if not is_vector(result):
            hint = "Declare it with `vector`, or use `*` and abs(…) on numbers."
            cause = f"`{self.snippet.quote(node)}` is a number, but a vector is needed here. {hint}"
            raise self.snippet.error(cause, node)
        return result

    def _formula(self, node: Node) -> Expr:
        return self.expression(subtrees(node)[0])

    _group = _formula

    def _number(self, node: Node) -> Expr:
        return exact_number(tokens(node)[0])

    def _signed(self, node: Node) -> Expr:
        operand = self.expression(subtrees(node)[0])
        return negative(operand) if tokens(node)[0].type == "MINUS" else operand

    def _sum(self, node: Node) -> Expr:
        parts = subtrees(node)
        terms = [self.expression(part) for part in parts]
        for part, term in zip(parts, terms, strict=True):
            if term != 0 and terms[0] != 0 and is_vector(term) != is_vector(terms[0]):
                vector, number = (part, parts[0]) if is_vector(term) else (parts[0], part)
                cause = f"`{self.snippet.quote(vector)}` is a vector, and cannot be added to the number"
                raise self.snippet.error(
                    f"{cause} `{self.snippet.quote(number)}`. Use dot(…) or norm(…).", vector
                )
        signs = ["PLUS", *(sign.type for sign in tokens(node))]
        signed = [
            negative(term) if sign == "MINUS" else term for sign, term in zip(signs, terms, strict=True)
        ]
        if all(term.is_Rational for term in signed):
            return within_limits(sum(signed))
        return plus(*signed)

    def _product(self, node: Node) -> Expr:
        first, *rest = subtrees(node)
        result = self.expression(first)
        for sign, part in zip(tokens(node), rest, strict=True):
            factor = self.scalar(part) if sign.type == "OVER" else self.expression(part)
            if is_vector(factor) and is_vector(result):
                raise self.snippet.error(
                    "two vectors are multiplied. Write dot(u, v) for their inner product.", sign
                )
            if sign.type == "OVER" and factor == 0:
                raise self.snippet.error("this divides by zero.", sign)
            result = within_limits(over(result, factor) if sign.type == "OVER" else times(result, factor))
        return result

    def _power(self, node: Node) -> Expr:
        base, exponent = subtrees(node)
        return bounded_power(self.scalar(base), self.scalar(exponent))

    def _name(self, node: Node) -> Expr:
        (name,) = tokens(node)
        subscripts = [part for subscript in subtrees(node) for part in subtrees(subscript)]
        index = self._bound.get(name) or self.free.get(name) or self._known.get(name)
        if name not in self.scope.declarations and (index is not None or name in self._sizes):
            if subscripts or (index is not None and not self.scope.implicit):
                role = "an index" if index is not None else "the size of an index set"
                raise self.snippet.error(f"`{name}` is {role}, and cannot be used like this.", name)
            return self._sizes[name] if index is None else index
        declared = self.scope.declarations.get(name) or self._undeclared(name)
        if self.scope.implicit or (self.scope.new_point and declared.kind == "vector" and not subscripts):
            sizes = [index.size for index in declared.indices][: len(subscripts)]
            sizes += [None] * (len(subscripts) - len(sizes))
        elif len(subscripts) == len(declared.indices):
            sizes = [index.size for index in declared.indices]
        else:
            raise self.snippet.error(_wrong_count(declared, len(subscripts)), name)
        return entry(
            declared.symbol, *(self._index(*pair, name) for pair in zip(subscripts, sizes, strict=True))
        )

    def _undeclared(self, name: Token) -> Declaration:
        if self.scope.implicit:
            return Declaration(implicit_symbol(str(name)))
        close = get_close_matches(name, [*self.scope.declarations, *self._sizes], n=1)
        known = ", ".join(self.scope.declarations) or "none"
        hint = f"Did you mean `{close[0]}`?" if close else f"The names here are: {known}."
        stem, _, suffix = name.rpartition("_")
        if stem in self.scope.declarations and suffix in self._known:
            hint = f"Did you mean {stem}[{suffix}]?"
        raise self.snippet.error(f"unknown name `{shortened(name)}`. {hint}", name)

    def _index(self, node: Node, size: Expr | None, of: str) -> Expr:
        name = _bare_name(node)
        if self.scope.implicit and (name is None or name in self._sizes):
            for part in node.find_data("name"):
                if (
                    (inner := _bare_name(part))
                    and inner not in self._sizes
                    and inner not in self.scope.declarations
                ):
                    self._index(part, size, of)
            return self.scalar(node)
        if name is None or name in self.scope.declarations or name in self._sizes:
            cause = (
                f"`{self.snippet.quote(node)}` is not an index. Subscripts are index names, as in {of}[i]."
            )
            raise self.snippet.error(cause, node)
        index = self._bound.get(name)
        if index is None:
            new = Index(str(name), DEFAULT_SIZE if size is None else size)
            index = self.free.setdefault(str(name), self._known.get(name, new))
            self.first_use.setdefault(index, self.snippet.place(node))
        if size is not None and index.size != size:
            cause = f"`{name}` runs over 1..{index.size}, but `{of}` is indexed over 1..{size}."
            raise self.snippet.error(cause, node)
        return index

    def _call(self, node: Node) -> Expr:
        (name,) = tokens(node)
        arguments = subtrees(node)
        if name == "sum":
            return self._summation(name, arguments)
        if name in ("max", "min"):
            if len(arguments) < 2:
                raise self.snippet.error(f"{name}(…) takes two or more numbers, as in {name}(0, u).", name)
            return extremum(Max if name == "max" else Min, *map(self.scalar, arguments))
        with_kernels = self.scope.kernels or self.scope.implicit
        is_kernel = with_kernels and name.partition("_")[0] in ("K", "k") and len(arguments) == 2
        if name not in _FUNCTIONS and not is_kernel and not (with_kernels and name in ("phi", "φ")):
            hint = (
                f"Write {name}*(…) to multiply, or {name}[…] to index."
                if name in self.scope.declarations
                else _MISSING.get(name.lower(), f"The functions are {', '.join(_FUNCTIONS)}.")
            )
            raise self.snippet.error(f"unknown function `{shortened(name)}`. {hint}", name)
        expected = 2 if name == "dot" or is_kernel else 1
        if len(arguments) != expected:
            raise self.snippet.error(
                f"{name}(…) takes {('one argument', 'two arguments')[expected - 1]}.", name
            )
        if name in _ELEMENTARY:
            return self._elementary(name, self.scalar(arguments[0]))
        if name == "sqrt":
            return bounded_power(self.scalar(arguments[0]), S.Half)
        vectors = [self.vector(argument) for argument in arguments]
        if is_kernel:
            return KernelValue(Symbol(f"K{name[1:]}"), *vectors)
        return (
            Dot(*vectors)
            if name == "dot"
            else Norm(*vectors)
            if name == "norm"
            else Feature(Symbol("K"), *vectors)
        )

    def _elementary(self, name: Token, argument: Expr) -> Expr:
        if name == "log" and argument.is_Rational and argument <= 0:
            raise self.snippet.error("the logarithm of this number is not real.", name)
        # Evaluating a tower of exponentials could take any time. Two of a formula are still fine.
        inner = argument.atoms(*_GROWING) if _ELEMENTARY[name] in _GROWING else ()
        if any(part.is_number or part.args[0].has(*_GROWING) for part in inner):
            raise self.snippet.error("this tower of exponentials is past the limits.", name)
        return _ELEMENTARY[name](argument, evaluate=False)

    def _summation(self, keyword: Token, arguments: list[Node]) -> Expr:
        *binders, body = arguments
        if not binders:
            raise self.snippet.error("a sum names its index first, as in sum(i, xi[i]).", keyword)
        outside = dict(self._bound)
        for binder in binders:
            name = _bare_name(binder)
            if name is None or name in self.scope.declarations or name in self._sizes:
                cause = f"`{self.snippet.quote(binder)}` cannot be an index. Write sum(i, …) or sum(i, j, …)."
                raise self.snippet.error(cause, binder)
            if name in self._bound:
                raise self.snippet.error(
                    f"`{name}` is already being summed over here. Use another index.", name
                )
            self._bound[str(name)] = self._known.get(name) or Index(str(name), self._size_of(name, body))
        indices = [index for name, index in self._bound.items() if name not in outside]
        total = summed(self.expression(body), *indices)
        self._bound = outside
        return total

    def _size_of(self, index: Token, body: Node) -> Expr:
        """An undeclared index ranges over the set of what it subscripts."""
        for use in body.find_data("name"):
            declared = self.scope.declarations.get(tokens(use)[0])
            for subscript in subtrees(use) if declared else ():
                for formal, actual in zip(
                    declared.indices if declared else (), subtrees(subscript), strict=False
                ):
                    if _bare_name(actual) == index:
                        return formal.size
        if self.scope.implicit or len(self._sizes) == 1:
            return next(iter(self._sizes.values()))
        raise self.snippet.error(
            f"`{index}` subscripts nothing here. Declare it: `index {index} in 1..m`.", index
        )


def implicit_symbol(name: str) -> Symbol:
    """What a name means when nothing declares it."""
    return Vector(name) if name in ("w", "x", "z") else Label(name) if name == "y" else real(name)


def _bare_name(node: Node) -> Token | None:
    return tokens(node)[0] if node.data == "name" and not subtrees(node) else None


def _wrong_count(declared: Declaration, used: int) -> str:
    if not declared.indices:
        return f"`{declared.name}` has no index, but is used here with one. Did you mean {declared.name}?"
    own = ", ".join(index.name for index in declared.indices)
    count = {0: "no index", 1: "one index"}.get(used, f"{used} indices")
    hint = f"Did you mean {declared.name}[{own}]?"
    return f"`{declared.name}` is indexed by {own}, but is used here with {count}. {hint}"
