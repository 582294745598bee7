"""A kernel formula as a NumPy function of four numbers per pair of points.

One generated function serves floats, rationals and FLINT's reals: its constants are arguments, and its
operations follow the type of their input.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import methodcaller
from typing import Any

import numpy as np
from flint import arb
from sympy import Abs, Add, Dummy, Expr, Function, Max, Min, Mul, Pow, S, Symbol, lambdify, sqrt

from symsvm.derivations.algebra.nodes import Dot, Norm, Vector, is_vector
from symsvm.derivations.numeric.arithmetic import RATIONAL
from symsvm.derivations.numeric.program import Array

X, Z = Vector("x"), Vector("z")

#: ⟨x, z⟩, ‖x‖², ‖z‖² and ‖x - z‖². The last is redundant, but expanding it loses digits.
INNER = Dummy("inner", real=True)
LEFT, RIGHT, DISTANCE = (Dummy(name, nonnegative=True) for name in ("left", "right", "distance"))
PRIMITIVES = (INNER, LEFT, RIGHT, DISTANCE)


@dataclass(frozen=True)
class Lambdified:
    """`function(inner, left, right, stretch * distance, *constants)` is the kernel's value.

    It may overwrite its arrays. The stretch is separate because the matrix product that gives the
    distances applies it for free.
    """

    expression: Expr
    function: Callable[..., Any]
    stretch: Expr
    constants: tuple[Expr, ...]
    uses: frozenset[Expr]
    parameters: set[Symbol]


@lru_cache(maxsize=256)
def lambdify_kernel(formula: Expr) -> Lambdified:
    expression = in_primitives(formula)
    invariant = expression.xreplace({INNER: (LEFT + RIGHT - DISTANCE) / 2})
    if not invariant.has(LEFT, RIGHT):
        expression = invariant
    stretch, stretched = _pull_stretch(expression)
    constants: dict[Expr, Dummy] = {}
    shared = {primitive for primitive in PRIMITIVES if stretched.count(primitive) > 1}
    body = _generic(stretched, constants, shared)
    arguments = [*PRIMITIVES, *constants.values()]
    function = lambdify(arguments, body, [_OPERATIONS], use_imps=False, docstring_limit=0)
    uses = frozenset(expression.free_symbols & set(PRIMITIVES))
    return Lambdified(expression, function, stretch, tuple(constants), uses, formula.free_symbols - {X, Z})


def is_rational_valued(expression: Expr) -> bool:
    """Whether an expression in the primitives is rational at all rational points."""
    if isinstance(expression, Pow):
        return bool(expression.exp.is_Integer) and is_rational_valued(expression.base)
    if isinstance(expression, Add | Mul | Abs | Max | Min):
        return all(map(is_rational_valued, expression.args))
    return bool(expression.is_Rational or expression.is_Symbol)


def in_primitives(formula: Expr) -> Expr:
    """The formula with every inner product and norm written in the four primitives."""
    if isinstance(formula, Norm):
        return sqrt(_inner_product(formula.args[0], formula.args[0]))
    if isinstance(formula, Dot):
        return _inner_product(*formula.args)
    return formula.func(*map(in_primitives, formula.args)) if formula.args else formula


def _inner_product(first: Expr, second: Expr) -> Expr:
    (a, b), (c, d) = _coordinates(first), _coordinates(second)
    if a + b == 0 and c + d == 0:
        return a * c * DISTANCE
    return a * c * LEFT + (a * d + b * c) * INNER + b * d * RIGHT


def _coordinates(vector: Expr) -> tuple[Expr, Expr]:
    """The numbers a and b for which `vector` is a x + b z."""
    if isinstance(vector, Add):
        of_x, of_z = zip(*map(_coordinates, vector.args), strict=True)
        return Add(*of_x), Add(*of_z)
    if isinstance(vector, Mul):
        a, b = _coordinates(next(filter(is_vector, vector.args)))
        scalar = Mul(*(in_primitives(part) for part in vector.args if not is_vector(part)))
        return scalar * a, scalar * b
    return (S.One, S.Zero) if vector == X else (S.Zero, S.One)


def _pull_stretch(expression: Expr) -> tuple[Expr, Expr]:
    """The constant c and the function g for which the expression is g(c * distance)."""
    multiples = [part for part in expression.atoms(Mul) if DISTANCE in part.args]
    if len(multiples) == 1 and expression.count(DISTANCE) == 1:
        stretch = multiples[0] / DISTANCE
        if not stretch.has(*PRIMITIVES):
            # The stretched distance may be negative, so SymPy must not use the symbol's sign on it.
            return stretch, expression.xreplace({multiples[0]: _SIGNED(DISTANCE)})
    return S.One, expression


_SIGNED = Function("signed")


def _generic(expression: Expr, constants: dict[Expr, Dummy], shared: set[Expr]) -> Expr:
    """The expression with a placeholder for each constant and an entry of `_OPERATIONS` for each call."""
    if expression.func == _SIGNED:
        return DISTANCE
    if expression in PRIMITIVES:
        return expression
    if not expression.has(*PRIMITIVES):
        return constants.setdefault(expression, Dummy())
    parts = [_generic(part, constants, shared) for part in expression.args]
    if isinstance(expression, Pow) and expression.exp == S.Half and isinstance(parts[0], Add):
        parts[0] = Function("cancelling")(*parts[0].args)
    if isinstance(expression, Add | Mul):
        return expression.func(*parts, evaluate=False)
    # A function may overwrite its argument, so one that is needed again goes in as a copy.
    parts = [Function("copy")(part) if part in shared else part for part in parts]
    return Function(f"apply_{type(expression).__name__.lower()}")(*parts)


def _power(base: Array, exponent: Any) -> Any:
    if np.ndim(exponent) or float(exponent) % 1:
        return base**exponent
    if exponent == 0:
        return base**0
    # NumPy's general power is many times slower than squaring.
    result = base
    for bit in bin(int(abs(float(exponent))))[3:]:
        result = result * result * base if bit == "1" else result * result
    return result if exponent > 0 else 1 / result


def _transcendental(name: str) -> Callable[[Array], Any]:
    in_floats, in_bits = getattr(np, name), np.frompyfunc(methodcaller(name), 1, 1)

    def apply(values: Array) -> Any:
        if values.dtype != object:
            return in_floats(values, out=values)
        return in_bits(values) if isinstance(next(values.flat, 0), arb) else RATIONAL.apply(name, values)

    return apply


def _cancelling(*terms: Array) -> Any:
    """A sum under a root, as in √(1 − cos²). What only rounding keeps from 0 is 0."""
    total = np.asarray(sum(terms))
    return total if total.dtype == object else total * (abs(total) > 1e-15 * sum(map(abs, terms)))


def _of_cosine(name: str) -> Callable[[Array], Any]:
    """The cosine of parallel vectors rounds to either side of ±1, where these functions end, steeply."""
    function = _transcendental(name)

    def apply(values: Array) -> Any:
        if values.dtype != object:
            excess = abs(values) - 1
            np.sign(values, out=values, where=(excess > -1e-15) & (excess < 1e-13))
        return function(values)

    return apply


_OPERATIONS = {
    "copy": np.copy,
    "cancelling": _cancelling,
    "apply_pow": _power,
    "apply_abs": abs,
    "apply_max": lambda *parts: reduce(np.maximum, parts),
    "apply_min": lambda *parts: reduce(np.minimum, parts),
    **{
        f"apply_{name}": _transcendental(name)
        for name in ("exp", "log", "tanh", "sin", "cos", "sinh", "cosh", "atan")
    },
    **{f"apply_{name}": _of_cosine(name) for name in ("asin", "acos")},
}
