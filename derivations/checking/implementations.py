"""Comparing a NumPy function with a formula, whose values are worked out exactly in components."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np
from flint import ctx, fmpq
from sympy import Expr, Indexed, Symbol

from symsvm.derivations.algebra.nodes import Index, Label, Vector, symbol_of
from symsvm.derivations.algebra.written import free_indices, symbols_in, walk
from symsvm.derivations.checking.components import Entry, Shape, Undefined, Unsupported, Value, flattened
from symsvm.derivations.checking.definitions import applications
from symsvm.derivations.checking.examples import TRUE, Question, sizes_in
from symsvm.derivations.checking.points import BITS, Point, is_of_kind
from symsvm.derivations.errors import InputError
from symsvm.derivations.statements import Relation

#: (size, dimension, largest magnitude, denominator): whole numbers first, then both sides of every kink.
TRIALS = (
    *[(3, 2, 3, 1)] * 6,
    *[
        (size, dimension, largest, 64)
        for size, dimension in ((2, 3), (4, 4), (7, 5))
        for largest in (1, 3, 12)
    ]
    * 4,
    *[(5, 2, 1, 1024), (1, 2, 2, 8), (3, 1, 2, 8)] * 3,
)


@dataclass(frozen=True)
class _Trial:
    arguments: Mapping[str, Any]
    expected: Any


def disagreement(
    function: Callable[..., Any], formula: Expr, premises: Sequence[Relation], tolerance: float
) -> str | None:
    """The first seeded input at which the function is not the formula, described; None if there is none."""
    if applications(formula):
        raise InputError("the formula has a kernel or a function with no formula of its own. Write it out.")
    parameters = _parameters(function, formula)
    # Near overflow, a right function may differ in any way.
    trials = [each for each in _trials(formula, tuple(premises)) if np.all(abs(each.expected) < 1e100)]
    if not trials:
        raise InputError("no input was found at which the assumptions hold and the formula has a value.")
    # Rounding is relative to the terms, which may cancel, so small results get the allowance of typical ones.
    floor = min(1.0, max(float(np.max(abs(trial.expected), initial=0)) for trial in trials)) or 1.0
    for trial in trials:
        passed = {parameter: trial.arguments[name] for name, parameter in parameters.items()}
        place = "at " + ", ".join(f"{name}={np.asarray(value).tolist()}" for name, value in passed.items())
        try:
            with np.errstate(all="ignore"):
                returned = function(**{name: np.copy(v) if np.ndim(v) else v for name, v in passed.items()})
        except Exception as error:
            raise AssertionError(f"{place}, the function raises {error!r}") from error
        if not _is_close(returned, trial.expected, tolerance, floor):
            got, wanted = np.asarray(returned).tolist(), trial.expected.tolist()
            return f"{place}, the function returns {got}, and the formula gives {wanted}"
    return None


def _is_close(returned: Any, expected: Any, tolerance: float, floor: float) -> bool:
    array = np.squeeze(returned)
    if array.dtype.kind not in "biuf" or array.shape != np.squeeze(expected).shape:
        return False
    allowance = tolerance * max(floor, float(np.max(abs(expected), initial=0)))
    return bool(np.all(abs(array - np.squeeze(expected)) <= allowance))


def _parameters(function: Callable[..., Any], formula: Expr) -> dict[str, str]:
    """The function's parameter for each of the formula's names: the same, or `lambda_`, or `X` for x."""
    if not callable(function):
        raise InputError(f"a function comes first and the formula second, but {function!r} cannot be called.")
    sizes = [size.name for size in sizes_in([formula])]
    names = [symbol.name for symbol in symbols_in(formula) if symbol.name not in sizes]
    try:
        accepted = inspect.signature(function).parameters
    except ValueError:
        raise InputError(
            f"{function!r} does not name its parameters. Wrap it in a lambda that does."
        ) from None
    by_keyword = [
        n for n, each in accepted.items() if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
    ]
    found = {}
    for name in (*names, *sizes):
        spellings = (name, f"{name}_", *([] if name.upper() in names else [name.upper()]))
        found[name] = next((each for each in spellings if each in by_keyword), "")
        if not found[name] and name in names:
            if not any(each.kind is each.VAR_KEYWORD for each in accepted.values()):
                raise InputError(
                    f"the formula uses `{name}`, but the function has no parameter of that name."
                )
            found[name] = name
    for name in by_keyword:
        if name not in found.values() and accepted[name].default is inspect.Parameter.empty:
            raise InputError(
                f"the function needs `{name}`, which the formula does not mention. Give it a default."
            )
    return {name: parameter for name, parameter in found.items() if parameter}


def _trials(formula: Expr, premises: tuple[Relation, ...]) -> Iterator[_Trial]:
    random = Random(0)
    names = sizes_in([formula, *(side for premise in premises for side in premise.sides)])
    for number, (size, dimension, largest, denominator) in enumerate(TRIALS):
        shape = Shape({name: size + position for position, name in enumerate(names)}, dimension)
        point = Point(shape, draw=_drawing(random, largest * denominator, denominator))
        if premises:
            example = next(Question(TRUE, premises).witnesses(shape, 12, seed=number), None)
            if example is None:
                continue
            point.values.update(example.point.values)
        try:
            with suppress(Undefined), ctx.workprec(BITS):
                yield _Trial(expected=_table(formula, point), arguments=_arguments(formula, point))
        except Unsupported as error:
            if number == 0:
                raise InputError(f"the formula cannot be evaluated: {error}.") from None


def _drawing(random: Random, largest: int, denominator: int) -> Callable[[Symbol], Value]:
    def draw(symbol: Symbol) -> Value:
        scale, reach = (
            (1, 1) if isinstance(symbol, Label) else (1, 4) if symbol.is_integer else (denominator, largest)
        )
        candidates = (fmpq(random.randint(-reach, reach), scale) for _ in range(1000))
        return next(value for value in candidates if is_of_kind(value, symbol))

    return draw


def _table(formula: Expr, point: Point) -> Any:
    indices = free_indices(formula)
    values = [point.evaluate(formula, at) for at in point.shape.assignments(indices)]
    lengths = [point.shape.integer(index.size, {}) for index in indices]
    width = [point.shape.dimension] if isinstance(values[0], tuple) else []
    return np.array([float(value) for value in flattened(values)]).reshape([*lengths, *width])


def _arguments(formula: Expr, point: Point) -> dict[str, Any]:
    arguments: dict[str, Any] = {size.name: value for size, value in point.shape.sizes.items()}
    for symbol in (symbol for symbol in symbols_in(formula) if symbol not in point.shape.sizes):
        uses = [part for part in walk(formula) if symbol_of(part) == symbol]
        if len({len(use.args) for use in uses}) > 1:
            raise InputError(f"`{symbol}` is used both with and without an index. Call the new point z, say.")
        read = [entry.indices for entry in point.values if entry.symbol == symbol]
        if any(index < 1 for indices in read for index in indices):
            raise InputError(f"`{symbol}` is read before its first entry. Indices count from 1.")
        subscripts = uses[0].indices if isinstance(uses[0], Indexed) else ()
        lengths = [
            max([point.shape.integer(i.size, {}) if _is_ranged(i) else 1, *(each[axis] for each in read)])
            for axis, i in enumerate(subscripts)
        ]
        width = point.shape.dimension if isinstance(symbol, Vector) else 1
        entries = (Entry(symbol, tuple(k + 1 for k in at), c) for *at, c in np.ndindex(*lengths, width))
        array = np.array([float(point.leaf(entry)) for entry in entries]).reshape([*lengths, width])
        array = array if isinstance(symbol, Vector) else array[..., 0]
        arguments[symbol.name] = array if array.ndim else (int if symbol.is_integer else np.float64)(array)
    return arguments


def _is_ranged(subscript: Expr) -> bool:
    return isinstance(subscript, Index) and not free_indices(subscript.size)
