"""Plain SymPy expressions, made of stock symbols, indexed bases and sums, in the project's own nodes."""

from collections.abc import Callable, Mapping, Sequence

from sympy import (
    Add,
    Basic,
    Derivative,
    Expr,
    Idx,
    Indexed,
    KroneckerDelta,
    MatAdd,
    MatMul,
    MatrixSymbol,
    Mul,
    Pow,
    Rational,
    Sum,
    Symbol,
    Transpose,
    Tuple,
    preorder_traversal,
)
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from symsvm.derivations.algebra.nodes import (
    Dot,
    Feature,
    Gradient,
    Index,
    KernelValue,
    Label,
    Norm,
    Vector,
    entry,
    is_vector,
    real,
    size_symbol,
    sum_over,
)
from symsvm.derivations.algebra.written import plus, power, rebuild, times
from symsvm.derivations.checking.components import FUNCTIONS, FUNCTIONS_OF_SEVERAL
from symsvm.derivations.errors import InputError
from symsvm.derivations.language.expressions import DEFAULT_SIZE, implicit_symbol

_KERNEL = Symbol("K")
_KINDS = ("positive", "nonnegative", "negative", "nonpositive", "nonzero", "integer")
_OWN_NODES = (Dot, Norm, Feature, KernelValue, Gradient)
_BY_NAME: dict[tuple[str, int], Callable[..., Expr]] = {
    ("dot", 2): Dot,
    ("norm", 1): Norm,
    ("K", 2): lambda x, z: KernelValue(_KERNEL, x, z),
    ("phi", 1): lambda x: Feature(_KERNEL, x),
}


def stated_kinds(expressions: Sequence[Basic]) -> dict[str, Symbol]:
    """The symbols whose class or assumptions say what they are, and those that bound a sum."""
    parts = [part for expression in expressions for part in preorder_traversal(expression)]
    found: dict[str, Symbol] = {}
    for part in parts:
        if isinstance(part, MatrixSymbol) and part.shape[1] == 1:
            found[part.name] = Vector(part.name)
        elif isinstance(part, Vector | Label):
            found[part.name] = part
        elif type(part) is Symbol and (
            kinds := {kind: True for kind in _KINDS if getattr(part, f"is_{kind}")}
        ):
            found[part.name] = Symbol(part.name, real=True, **kinds)
    sums = [part for part in parts if isinstance(part, Sum)]
    ends = [end for total in sums for _, *limits in total.limits for end in limits]
    sizes = {symbol.name for end in ends for symbol in end.free_symbols}
    indices = {variable.name for total in sums for variable in total.variables}
    indices |= {
        s.name for part in parts if isinstance(part, Indexed) for i in part.indices for s in i.free_symbols
    }
    found = {name: symbol for name, symbol in found.items() if name not in indices}
    return found | {
        name: size_symbol(name) for name in sizes - {v.name for total in sums for v in total.variables}
    }


class StockReader:
    """Reads expressions that belong together. Symbols are told apart by their names alone.

    With `vectors`, w, x and z are vectors, a product of two vectors is their inner product, and y is a label.
    Without it, they are the numbers that SymPy takes them for, and only y[i] is a label.
    """

    def __init__(self, expressions: Sequence[Basic], known: Mapping[str, Symbol], vectors: bool) -> None:
        self.known, self.vectors = known, vectors
        parts = [part for expression in expressions for part in preorder_traversal(expression)]
        self.from_zero = _counts_from_zero(parts)
        self.families = {part.base.label.name for part in parts if isinstance(part, Indexed)}
        subscripts = (i for part in parts if isinstance(part, Indexed | KroneckerDelta) for i in part.indices)
        self.subscripts = {symbol.name for subscript in subscripts for symbol in subscript.free_symbols}

    def read(self, part: Basic, bound: Mapping[str, Index] | None = None) -> Expr:
        bound = bound or {}
        if isinstance(part, Symbol | Idx | MatrixSymbol):
            return self._named(part, bound)
        if part.is_Rational or part.is_NumberSymbol or (part.is_Float and part.is_finite):
            return Rational(str(part)) if part.is_Float else part
        if isinstance(part, Indexed):
            return entry(self._symbol(part.base.label.name), *(self.read(i, bound) for i in part.indices))
        if isinstance(part, Sum):
            return self._sum(part, bound)
        if isinstance(part, Derivative):
            result = self.read(part.expr, bound)
            for variable in part.variables:
                result = Gradient(result, self.read(variable, bound))
            return result
        if isinstance(part, Transpose | MatrixElement):
            return self._matrix(part, bound)
        if isinstance(part, Feature | KernelValue):
            return part.func(part.args[0], *(self.read(each, bound) for each in part.args[1:]))
        return self._applied(part, bound)

    def _applied(self, part: Basic, bound: Mapping[str, Index]) -> Expr:
        name = type(part).__name__
        understood = (Add, Mul, Pow, AppliedUndef, KroneckerDelta, *_OWN_NODES)
        if not (isinstance(part, understood) or name in (*FUNCTIONS, *FUNCTIONS_OF_SEVERAL)):
            raise InputError(
                f"SymPy's {name}, in `{part}`, is not understood. Write it with sums, max, min and abs."
            )
        operands = [self.read(each, bound) for each in part.args]
        vectors = [each for each in operands if is_vector(each)]
        if isinstance(part, AppliedUndef) and (name, len(operands)) in _BY_NAME and operands == vectors:
            return _BY_NAME[name, len(operands)](*operands)
        if isinstance(part, Add | MatAdd) and len(vectors) in (0, len(operands)):
            return plus(*operands)
        if isinstance(part, Mul | MatMul) and len(vectors) <= 2:
            numbers = [each for each in operands if not is_vector(each)]
            return times(*numbers, *([Dot(*vectors)] if len(vectors) == 2 else vectors))
        if isinstance(part, Pow) and vectors == operands[:1] and operands[1] == 2:
            return power(Norm(operands[0]), 2)
        if vectors and not isinstance(part, (AppliedUndef, *_OWN_NODES)):
            raise InputError(
                f"`{part}` treats the vector `{vectors[0]}` as a number. If it is, declare it with given=."
            )
        meanings = dict(zip(part.args, operands, strict=True))
        return rebuild(part, meanings.__getitem__)

    def _matrix(self, part: Basic, bound: Mapping[str, Index]) -> Expr:
        inside = self.read(part.args[0], bound)
        if isinstance(part, MatrixElement) and is_vector(inside):
            raise InputError(f"`{part}` is a component, but formulas here hold in every dimension.")
        return inside

    def _named(self, part: Basic, bound: Mapping[str, Index]) -> Expr:
        if isinstance(part, MatrixSymbol) and part.name not in self.known:
            raise InputError(f"`{part}` is a matrix. Write it with indices, as in Q[i, j].")
        if part.name in bound or isinstance(part, Index):
            return bound.get(part.name, part)
        if part.name in self.subscripts and part.name not in self.known:
            return Index(part.name, DEFAULT_SIZE)
        return self._symbol(part.name)

    def _symbol(self, name: str) -> Symbol:
        if name in self.known:
            return self.known[name]
        usual = implicit_symbol(name)
        return usual if self.vectors or (isinstance(usual, Label) and name in self.families) else real(name)

    def _sum(self, total: Sum, bound: Mapping[str, Index]) -> Expr:
        inner, limits = dict(bound), list[Tuple]()
        for variable, *ends in reversed(total.limits):
            first, last = (self.read(end + 1 if self.from_zero else end, inner) for end in ends)
            inner[variable.name] = Index(variable.name, last)
            limits.insert(0, Tuple(inner[variable.name], first, last))
        return sum_over(self.read(total.function, inner), *limits)


def _counts_from_zero(parts: Sequence[Basic]) -> bool:
    """Whether every sum runs from 0 to n - 1, as in Python, over indices that only ever subscript."""
    sums = [part for part in parts if isinstance(part, Sum)]
    names = {variable.name for total in sums for variable in total.variables}
    plain = all(
        isinstance(i, Symbol | Idx) for part in parts if isinstance(part, Indexed) for i in part.indices
    )
    operands = (each for part in parts if not isinstance(part, Indexed | Tuple | Idx) for each in part.args)
    return (
        plain
        and not any(isinstance(each, Symbol | Idx) and each.name in names for each in operands)
        and all(first == 0 and (last + 1).is_Symbol for total in sums for _, first, last in total.limits)
    )
