"""Written forms as vectorised NumPy functions. A formula is compiled once, and never turned into text."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, reduce
from typing import Any

import numpy as np
from sympy import Abs, Add, Expr, Function, Indexed, KroneckerDelta, Max, Min, Mul, Pow, S, Sum, Symbol

from symsvm.derivations.algebra.nodes import Dot, Index, Norm, is_vector, size_symbol, symbol_of
from symsvm.derivations.algebra.written import free_indices, symbols_in, walk
from symsvm.derivations.errors import InputError
from symsvm.derivations.numeric.arithmetic import FLOATING, RATIONAL, elementwise, to_sympy
from symsvm.derivations.numeric.frames import Frame

Compiled = Callable[[Frame], Any]
Axes = tuple[Index, ...]

#: The axis of a vector's components. Where they nest, the innermost comes first and hides the others.
COMPONENT = Index("#component", size_symbol("#dimension"))
_FUNCTIONS = ("exp", "log", "tanh", "sign", "sin", "cos", "sinh", "cosh", "floor")


def evaluate(
    expression: Expr, values: Mapping[str, object], indices: Axes | None = None, exact: bool = False
) -> Any:
    """A formula at values given by name. The result has an axis per free index, then one for components."""
    arithmetic = RATIONAL if exact else FLOATING
    frame = Frame({name: arithmetic.array(value)[()] for name, value in values.items()}, arithmetic)
    entries, names = _needs(expression)
    for part in entries:
        for index, length in zip(
            part.indices, np.shape(frame.values.get(symbol_of(part).name, 0)), strict=False
        ):
            if isinstance(index, Index) and index.size.is_Symbol:
                frame.values[index.size.name] = length
    for name in (name for name in names if name not in frame.values):
        raise InputError(f"the formula needs a value for `{name}`")
    axes = free_indices(expression) if indices is None else indices
    result = compiled(expression, (*axes, COMPONENT) if is_vector(expression) else axes)(frame)
    return elementwise(to_sympy, result)[()] if exact else result


@lru_cache(maxsize=1024)
def _needs(expression: Expr) -> tuple[tuple[Expr, ...], tuple[str, ...]]:
    """The indexed entries of a formula, and the names of all its symbols."""
    entries = tuple(part for part in walk(expression) if isinstance(part, Indexed))
    return entries, tuple(symbol.name for symbol in symbols_in(expression))


def shape_of(indices: Sequence[Index], frame: Frame) -> tuple[int, ...]:
    values = frame.values
    return tuple([values[index.size.name] if index.size.is_Symbol else int(index.size) for index in indices])


def tabulated(expression: Expr, axes: Axes, size: bool = False) -> Compiled:
    """Like `compiled`, with every axis at its full length even where the formula does not depend on it."""
    function = compiled(expression, axes, size)
    if set(axes) <= set(free_indices(expression)):
        return function
    return lambda frame: frame.arithmetic.full(shape_of(axes, frame)) + function(frame)


@lru_cache(maxsize=1 << 13)
def compiled(expression: Expr, axes: Axes = (), size: bool = False) -> Compiled:
    """A function whose result broadcasts against an array with these axes.

    With `size`, it adds absolute values instead, which gives the scale of the result's rounding error.
    """
    if expression.is_Number or expression.is_NumberSymbol:
        return _constant(abs(expression) if size else expression)
    if isinstance(expression, Add | Mul):
        parts = [compiled(part, axes, size) for part in expression.args]
        return _folded(operator.add if isinstance(expression, Add) else operator.mul, parts)
    if isinstance(expression, Sum):
        return _sum(expression, axes, size)
    if isinstance(expression, Dot):
        return _dot(expression.args[0], expression.args[1], axes, size)
    if isinstance(expression, Max | Min):
        parts = [compiled(part, axes, size) for part in expression.args]
        return _folded(np.maximum if size or isinstance(expression, Max) else np.minimum, parts)
    if size:
        signed = compiled(expression, axes)
        return lambda frame: abs(signed(frame))
    if isinstance(expression, Symbol | Indexed):
        return _entry(expression, axes)
    if isinstance(expression, Norm):
        return _power(Dot(expression.args[0], expression.args[0]), S.Half, axes)
    if isinstance(expression, Pow):
        return _power(expression.base, expression.exp, axes)
    return _function(expression, axes)


def _constant(number: Expr) -> Compiled:
    rounded = float(number)
    if number.is_NumberSymbol:
        return lambda frame: frame.arithmetic.number(rounded if frame.arithmetic.bits else number)
    return lambda frame: rounded if frame.arithmetic.is_float else frame.arithmetic.number(number)


def _folded(combine: Callable[[Any, Any], Any], parts: Sequence[Compiled]) -> Compiled:
    return reduce(lambda left, right: lambda frame: combine(left(frame), right(frame)), parts)


def _placed(function: Compiled, own: Axes, axes: Axes) -> Compiled:
    """Move the axes of a result, which follow `own`, to where `axes` has them."""
    if not own:
        return function
    missing = [index for index in own if index not in axes]
    if missing:
        raise InputError(f"the index {missing[0]} has no value here")
    places = [axes.index(index) for index in own]
    if places == list(range(len(axes) - len(own), len(axes))):
        return function
    order = sorted(set(places))
    spread = tuple(slice(None) if place in order else None for place in range(order[0], len(axes)))
    if places == order:
        return lambda frame: function(frame)[spread]
    return lambda frame: np.einsum(function(frame), places, order)[spread]


def _subscripted(function: Compiled, subscripts: Sequence[Expr], axes: Axes) -> Compiled:
    """Place an array whose subscripts are indices or whole numbers."""
    own = tuple(subscript for subscript in subscripts if isinstance(subscript, Index))
    if len(own) == len(subscripts):
        return _placed(function, own, axes)
    if not all(isinstance(each, Index) or (each.is_Integer and each > 0) for each in subscripts):
        raise InputError("a subscript must be an index or a whole number from 1")
    picks = tuple(slice(None) if isinstance(each, Index) else int(each) - 1 for each in subscripts)
    return _placed(lambda frame: function(frame)[picks], own, axes)


def _entry(expression: Expr, axes: Axes) -> Compiled:
    if isinstance(expression, Index):
        return _placed(
            lambda frame: frame.arithmetic.array(np.arange(*shape_of([expression], frame)) + 1),
            (expression,),
            axes,
        )
    symbol = symbol_of(expression)
    name = symbol.name
    if symbol.is_integer and not isinstance(expression, Indexed):
        # A size is a Python int, and dividing by one would give a float.
        return lambda frame: frame.arithmetic.number(frame.values[name])
    subscripts = (*_subscripts(expression), *([COMPONENT] if is_vector(expression) else []))
    return _subscripted(lambda frame: frame.values[name], subscripts, axes)


def _subscripts(expression: Expr) -> tuple[Expr, ...]:
    return tuple(expression.indices) if isinstance(expression, Indexed) else ()


def _sum(total: Expr, axes: Axes, size: bool) -> Compiled:
    used = free_indices(total.function)
    if not all(isinstance(index, Index) for index in total.variables):
        raise InputError("only a sum over a whole index set can be evaluated")
    bound = tuple(index for index in total.variables if index in used)
    body = compiled(total.function, (*bound, *axes), size)
    leading = tuple(range(len(bound)))
    counts = [compiled(index.size, axes) for index in total.variables if index not in used]
    summed = (lambda frame: np.add.reduce(body(frame), leading)) if bound else body
    return _folded(operator.mul, [summed, *counts])


def _dot(left: Expr, right: Expr, axes: Axes, size: bool) -> Compiled:
    if not (isinstance(left, Symbol | Indexed) and isinstance(right, Symbol | Indexed)):
        first, second = (compiled(side, (COMPONENT, *axes), size) for side in (left, right))
        return lambda frame: np.add.reduce(first(frame) * second(frame))
    names = symbol_of(left).name, symbol_of(right).name
    if left == right and not (size and not _subscripts(left)):
        square = _subscripted(lambda frame: frame.ask("square", names[0]), _subscripts(left), axes)
        return (lambda frame: abs(square(frame))) if size else square
    question = "inner_size" if size else "inner"
    return _subscripted(
        lambda frame: frame.ask(question, *names), (*_subscripts(left), *_subscripts(right)), axes
    )


def _power(base: Expr, exponent: Expr, axes: Axes) -> Compiled:
    if isinstance(base, Norm) and exponent.is_Integer and exponent.p % 2 == 0:
        base, exponent = Dot(base.args[0], base.args[0]), exponent / 2
    value = compiled(base, axes)
    if exponent.is_Integer:
        whole = int(exponent)
        return value if whole == 1 else lambda frame: value(frame) ** whole
    raised = compiled(exponent, axes)
    return lambda frame: frame.arithmetic.apply("power", value(frame), raised(frame))


def _function(call: Expr, axes: Axes) -> Compiled:
    name = type(call).__name__
    if not (isinstance(call, Abs | KroneckerDelta) or (isinstance(call, Function) and name in _FUNCTIONS)):
        raise InputError(f"{name} cannot be evaluated at numbers")
    first, *others = (compiled(argument, axes) for argument in call.args)
    if isinstance(call, Abs):
        return lambda frame: abs(first(frame))
    if isinstance(call, KroneckerDelta):
        return lambda frame: frame.arithmetic.array(first(frame) == others[0](frame))
    return lambda frame: frame.arithmetic.apply(name, first(frame))
