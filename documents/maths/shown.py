"""Mathematics that is only shown: the formulas of the prose, and the values that fill their blanks.

Prose is part of the package, not a user's text. Even so it is only parsed, by Python's own grammar, which
is the model language's without the declarations.
"""

import ast
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from numbers import Integral, Real
from numbers import Rational as Ratio

from sympy import Abs, Add, Basic, Expr, Float, Function, Integer, MatrixBase, Mul, Pow, Rational, S, Symbol
from sympy.core.symbol import Str

from symsvm.derivations.algebra.nodes import (
    Dot,
    Gradient,
    Index,
    Label,
    Norm,
    Vector,
    entry,
    size_symbol,
    summed,
)
from symsvm.derivations.statements import Relation
from symsvm.documents.content import Formula, Rounded, Series

_SIGN = re.compile(r"(<=|>=|!=|<-(?= )|=>|=|<|>|~)")
_INDICES = "ijkl"


class Shown(Expr):  # type: ignore[misc]
    """A node that no algebra reads: a run of relations, a point, a list, a matrix, a sign or some words."""

    is_commutative = True

    def __new__(cls, kind: str | Str, *parts: str | Basic) -> "Shown":
        node: Shown = Expr.__new__(cls, *(Str(p) if isinstance(p, str) else p for p in (kind, *parts)))
        return node

    @property
    def kind(self) -> str:
        return str(self.args[0].name)


def as_expression(value: object) -> Expr:
    """Any inline that can stand inside mathematics."""
    match value:
        case MatrixBase():
            return Shown("matrix", *(Shown("list", *row) for row in value.tolist()))
        case Expr():
            return value
        case Formula():
            return read_formula(value.template, value.blanks)
        case Relation():
            return _run(value.sides, value.signs)
        case Rounded():
            return Float(f"{value.value:.{value.digits}g}", value.digits) if value.value else S.Zero
        case Integral():
            return Integer(int(value))
        case Ratio():
            return Rational(value.numerator, value.denominator)
        case Real():
            return Float(float(value))
        case str():
            return Shown("words", value)
        case Series():
            return Shown("list", *map(as_expression, value.items))
        case Iterable():
            return Shown("point", *map(as_expression, value))
    raise TypeError(f"{value!r} cannot stand in a formula")


def read_formula(template: str, blanks: Mapping[str, object]) -> Expr:
    trees, signs = _parse(template)
    sides = [_build(tree, lambda name: as_expression(blanks[name])) for tree in trees]
    return _run(sides, signs) if signs else sides[0]


def _run(sides: Iterable[Expr], signs: Iterable[str]) -> Expr:
    first, *others = sides
    return Shown("run", first, *(part for link in zip(signs, others, strict=True) for part in link))


@cache
def _parse(template: str) -> tuple[list[ast.expr], list[str]]:
    parts = _SIGN.split(re.sub(r"\blambda\b", "lambda_", template).replace("^", "**"))
    # A relation inside brackets, as in `max_over(alpha >= 0, L)`, stays with its side.
    for k in reversed(range(1, len(parts), 2)):
        before = "".join(parts[:k])
        if before.count("(") > before.count(")"):
            parts[k - 1 : k + 2] = [f"{parts[k - 1]} |'{parts[k]}'| {parts[k + 1]}"]
    return [ast.parse(side.strip() or "''", mode="eval").body for side in parts[::2]], parts[1::2]


def _build(node: ast.expr, blank: Callable[[str], Expr]) -> Expr:
    def build(part: ast.expr) -> Expr:
        return _build(part, blank)

    match node:
        case ast.Set(elts=[ast.Name(id=name)]):
            return blank(name.removesuffix("_"))
        case ast.Constant(value=value):
            return Shown("mark", "…") if value is Ellipsis else as_expression(value)
        case ast.Name(id=name):
            return _symbol(name.removesuffix("_"))
        case ast.Tuple(elts=parts):
            return Shown("point", *map(build, parts))
        case ast.Subscript(value=base, slice=index):
            return entry(build(base), *map(build, index.elts if isinstance(index, ast.Tuple) else [index]))
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return _product(S.NegativeOne, build(operand))
        case ast.UnaryOp(op=ast.UAdd(), operand=operand):
            return Shown("signed", "+", build(operand))
        case ast.BinOp(left=ast.Constant(value=int(p)), op=ast.Div(), right=ast.Constant(value=int(q))):
            return Rational(p, q)
        case ast.BinOp(left=ast.BinOp(left=left, right=ast.Constant(value=str(sign))), right=right):
            return _run([build(left), build(right)], [sign])
        case ast.BinOp(left=left, op=operator, right=right):
            return _operation(build(left), operator, build(right))
        case ast.Call(func=ast.Name(id=name), args=arguments):
            return _call(name, [build(argument) for argument in arguments])
        case ast.Call(func=ast.Set() | ast.Subscript() as head, args=arguments):
            return Shown("call", build(head), *map(build, arguments))
    raise ValueError(f"prose cannot show `{ast.unparse(node)}`")


def _symbol(name: str) -> Expr:
    if name == "oo":
        return S.Infinity
    if name in tuple(_INDICES):
        return Index(name, size_symbol("m"))
    if re.fullmatch("[wxz](_[a-z]{2,})*", name):
        return Vector(name)
    return Label(name) if name == "y" else Symbol(name)


def _product(*factors: Expr) -> Expr:
    """Numbers stay apart, so that a formula can show its arithmetic."""
    return Mul._from_args([part for factor in factors for part in Mul.make_args(factor)], is_commutative=True)


def _operation(left: Expr, operator: ast.operator, right: Expr) -> Expr:
    match operator:
        case ast.Add() | ast.Sub():
            term = right if isinstance(operator, ast.Add) else _product(S.NegativeOne, right)
            return Add._from_args([*Add.make_args(left), term], is_commutative=True)
        case ast.Mult():
            return _product(left, right)
        case ast.Div():
            return _product(left, Pow(right, -1, evaluate=False))
        case ast.Pow():
            return Pow(left, right, evaluate=False)
    raise ValueError(f"prose cannot show the operator {operator}")


def _call(name: str, arguments: list[Expr]) -> Expr:
    *leading, last = arguments
    nodes = {"dot": Dot, "norm": Norm, "grad": Gradient}
    if name in nodes:
        return nodes[name](*arguments)
    if name == "vec":
        return Vector(last.name)
    if name == "sum":
        return summed(last, *leading)
    if name in ("min", "max", "argmin", "argmax") and leading and isinstance(leading[0], Index):
        return Shown("extremum", name, Shown("list", *leading), last)
    if name in ("min_over", "max_over", "argmin_over", "argmax_over"):
        under = leading[0].args[1:] if getattr(leading[0], "kind", "") == "point" else leading
        return Shown("extremum", name.removesuffix("_over"), Shown("list", *under), last)
    if name == "sqrt":
        return Pow(last, S.Half, evaluate=False)
    if name == "abs":
        return Abs(last, evaluate=False)
    return Shown("signed", "±", last) if name == "pm" else Function(name)(*arguments)
