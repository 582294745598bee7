"""A formula that is both a SymPy expression and a NumPy function."""

from collections.abc import Callable, Mapping
from functools import cache, cached_property, reduce
from itertools import product
from numbers import Rational, Real
from operator import add, mul
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sympy import Add, Expr, Float, Indexed, Mul, Sum, Symbol, sqrt, sympify

from symsvm.derivations.algebra.nodes import (
    Dot,
    Index,
    Norm,
    Vector,
    entry,
    is_vector,
    size_symbol,
    symbol_of,
)
from symsvm.derivations.algebra.written import free_indices, substitute, walk
from symsvm.derivations.errors import InputError
from symsvm.derivations.language.writing import formula_text
from symsvm.derivations.numeric.evaluate import evaluate

Arrays = Mapping[str, NDArray[Any]]

ROW = Index("_row", size_symbol("_rows"))


class Formula:
    """Call it with each symbol by name. An argument with one more axis gives one result a row.

    The result is exact, roots included, when some argument holds fractions and none holds a float.
    """

    def __init__(self, name: str, expression: Expr | Callable[[], Expr]) -> None:
        """A function in place of `expression` derives it when it is first needed."""
        self.name = name
        self._source = expression

    @cached_property
    def expression(self) -> Expr:
        return self._source if isinstance(self._source, Expr) else self._source()

    @cached_property
    def _axes(self) -> dict[Symbol, int]:
        """How many axes one value of each symbol has."""
        leaves = (part for part in walk(self.expression) if isinstance(part, Symbol | Indexed))
        return {
            symbol_of(leaf): len(getattr(leaf, "indices", ())) + isinstance(symbol_of(leaf), Vector)
            for leaf in leaves
            if not isinstance(leaf, Index)
        }

    def __call__(self, **arguments: Any) -> Any:
        values = self._arrays(arguments)
        rows = tuple(symbol for symbol, axes in self._axes.items() if values[symbol.name].ndim > axes)
        expression, indices = _by_rows(self.expression, rows)
        if not _is_exact(values):
            return evaluate(expression, values, indices)
        if _is_polynomial(expression) and all(
            isinstance(n, Rational) for v in values.values() for n in v.flat
        ):
            return evaluate(expression, values, indices, exact=True)
        return _tabulate_exactly(expression, values, indices)

    def _arrays(self, arguments: Mapping[str, Any]) -> Arrays:
        names = [symbol.name for symbol in self._axes]
        if set(arguments) != set(names):
            got = ", ".join(arguments) or "none"
            raise InputError(f"{self.name} takes {', '.join(names)} by name, and got {got}.")
        values = {symbol.name: self._array(symbol, arguments[symbol.name]) for symbol in self._axes}
        widths = {values[s.name].shape[-1] for s in self._axes if isinstance(s, Vector)}
        rows = {len(values[s.name]) for s, axes in self._axes.items() if values[s.name].ndim > axes}
        if len(widths) > 1 or len(rows) > 1:
            shapes = ", ".join(f"{name} {values[name].shape}" for name in names)
            raise InputError(f"The shapes of the arguments of {self.name} do not agree: {shapes}.")
        return values

    def _array(self, symbol: Symbol, value: Any) -> NDArray[Any]:
        try:
            array = np.asarray(value)
        except ValueError:
            array = np.asarray(value, dtype=object)
        numeric = array.dtype.kind in "biuf" or all(isinstance(each, Real | Expr) for each in array.flat)
        if not numeric or array.ndim - self._axes[symbol] not in (0, 1):
            kind = "a vector" if isinstance(symbol, Vector) else "a number"
            raise InputError(f"In {self.name}, {symbol.name} must be {kind}, or one for each row.")
        return array

    def __repr__(self) -> str:
        return f"{self.name} = {formula_text(self.expression)}"

    def _repr_latex_(self) -> str:
        return str(self.expression._repr_latex_())


@cache
def _by_rows(expression: Expr, symbols: tuple[Symbol, ...]) -> tuple[Expr, tuple[Index, ...]]:
    """The expression with a row index on each of `symbols`, and the axes of its value."""
    entries = {part for part in walk(expression) if symbol_of(part) in symbols}
    indexed = {part: entry(symbol_of(part), ROW, *getattr(part, "indices", ())) for part in entries}
    return substitute(expression, indexed), (*([ROW] if symbols else []), *free_indices(expression))


def _is_polynomial(expression: Expr) -> bool:
    return all(isinstance(p, Add | Mul | Dot | Indexed) or not p.args or p.is_Atom for p in walk(expression))


def _is_exact(values: Arrays) -> bool:
    numbers = [number for array in values.values() if array.dtype == object for number in array.flat]
    has_floats = any(array.dtype.kind == "f" for array in values.values())
    exact = (isinstance(n, Rational) or (isinstance(n, Expr) and not n.has(Float)) for n in numbers)
    return bool(numbers) and not has_floats and all(exact)


def _tabulate_exactly(expression: Expr, values: Arrays, indices: tuple[Index, ...]) -> Any:
    """In SymPy's numbers. The solvers' exact arithmetic is faster, but has no room for a square root."""
    numbers = {name: np.vectorize(_number, otypes=[object])(array) for name, array in values.items()}
    entries = (part for part in walk(expression) if isinstance(part, Indexed))
    sizes = {i.size: n for e in entries for i, n in zip(e.indices, values[str(e.base)].shape, strict=False)}

    def at(part: Expr, place: Mapping[Index, int]) -> Any:
        if isinstance(part, Symbol | Indexed):
            return numbers[symbol_of(part).name][tuple(place[i] for i in getattr(part, "indices", ()))]
        if isinstance(part, Sum):
            return reduce(add, (at(part.function, {**place, **inner}) for inner in places(part.variables)))
        operands = [at(operand, place) for operand in part.args]
        if isinstance(part, Dot | Norm):
            inner = Add(*(operands[0] * operands[-1]))
            return inner if isinstance(part, Dot) else sqrt(inner)
        if is_vector(part):
            return reduce(add if isinstance(part, Add) else mul, operands)
        return part.func(*operands) if operands else part

    def places(over: tuple[Index, ...]) -> list[dict[Index, int]]:
        return [dict(zip(over, at, strict=True)) for at in product(*(range(sizes[i.size]) for i in over))]

    table = np.array([at(expression, place) for place in places(indices)], dtype=object)
    return table.reshape((*(sizes[index.size] for index in indices), *table.shape[1:]))[()]


def _number(value: Any) -> Expr:
    return sympify(value, strict=True)
