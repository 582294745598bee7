"""The three kinds of number that a problem is solved in.

Floats are NumPy's. The other two are FLINT's rationals in object arrays, which refuse to mix with floats.
Extended arithmetic rounds irrational values to many bits, and is exact from there on.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

import mpmath
import numpy as np
import sympy
from flint import fmpq, fmpq_mat
from sympy import Expr, Rational

from symsvm.derivations.errors import InputError
from symsvm.derivations.numeric.program import Array


class Irrational(InputError):
    """Exact arithmetic met a value that is not a fraction."""


@dataclass(frozen=True)
class Arithmetic:
    name: Literal["floating", "extended", "rational"]
    bits: int = 0

    @cached_property
    def is_float(self) -> bool:
        return self.name == "floating"

    @cached_property
    def roundoff(self) -> Any:
        """The relative error of one rounding."""
        return self.number(2) ** -self.bits if self.bits else self.number(0)

    def number(self, value: Any) -> Any:
        return float(value) if self.is_float else rational(value)

    def full(self, shape: int | tuple[int, ...], value: Any = 0) -> Array:
        array = np.empty(shape, float if self.is_float else object)
        array.fill(value if self.is_float else rational(value))
        return array

    def array(self, values: Any) -> Array:
        return np.asarray(values, float) if self.is_float else elementwise(rational, values)

    def apply(self, function: str, *arguments: Any) -> Any:
        """A function that NumPy and mpmath both know by this name."""
        if self.is_float:
            return getattr(np, function)(*arguments)
        return np.frompyfunc(lambda *one: self._apply(function, *one), len(arguments), 1)(*arguments)

    def _apply(self, function: str, *arguments: Any) -> Any:
        if self.bits:
            with mpmath.workprec(self.bits):
                value = getattr(mpmath, function)(*map(to_mpf, arguments))
            if isinstance(value, mpmath.mpf) and mpmath.isfinite(value):
                return from_mpf(value)
            raise ZeroDivisionError(function)
        exact = getattr(sympy, "Pow" if function == "power" else function)(*map(to_sympy, arguments))
        if not exact.is_Rational:
            raise Irrational(f"{exact} is not a fraction, so exact mode does not apply")
        return rational(exact)


FLOATING = Arithmetic("floating", 53)
RATIONAL = Arithmetic("rational")


def rational(value: Any) -> Any:
    """A number, or its text, as a fraction. A float stands for the shortest decimal that prints it."""
    if isinstance(value, fmpq):
        return value
    if isinstance(value, float):
        return fmpq(*Decimal(float.__repr__(value)).as_integer_ratio())
    if isinstance(value, int | np.integer | np.bool_):
        return fmpq(int(value))
    if not hasattr(value, "denominator"):
        if isinstance(value, Expr) and not value.is_Float:
            raise Irrational(f"{value} is not a fraction, so exact mode does not apply")
        value = Fraction(str(value))
    return fmpq(int(value.numerator), int(value.denominator))


def to_sympy(value: Any) -> Expr:
    return Rational.from_coprime_ints(int(value.numerator), int(value.denominator))


def shown(value: Any, exact: bool) -> Any:
    """A number or an array as users get it: SymPy's fractions, or floats."""
    if exact:
        return elementwise(to_sympy, value)[()]
    try:
        return np.asarray(value, float) if getattr(value, "ndim", 0) else float(value) + 0.0
    except OverflowError:
        raise InputError("the answer is too large for floats. Rescale the data, or use exact mode") from None


def to_mpf(value: Any) -> Any:
    return mpmath.mpf(int(value.numerator)) / int(value.denominator)


def from_mpf(value: Any) -> Any:
    """The same binary number, or 0 for one so small that writing it out would fill the memory."""
    sign, mantissa, exponent, length = value._mpf_
    if exponent + length < -8_000:
        return rational(0)
    if exponent + length > 8_000:
        raise ZeroDivisionError("overflow")
    return rational(-int(mantissa) if sign else int(mantissa)) * rational(2) ** int(exponent)


def elementwise(function: Callable[[Any], Any], values: Any) -> Array:
    """An object array of `function` at each entry."""
    array = np.asarray(values)
    result = np.empty(array.size, object)
    result[:] = [function(value) for value in array.flat]
    return result.reshape(array.shape)


def is_finite(bounds: Array) -> Array:
    """Which bounds are not infinite, in either number type."""
    finite: Array = abs(bounds) != np.inf
    return finite


def product(left: Array, right: Array) -> Any:
    """`left @ right`. FLINT clears the denominators once, where NumPy would reduce every partial sum."""
    if left.dtype != object or left.ndim != 2 or left.size < 200:
        return left @ right
    columns = right.reshape(len(right), -1)
    entries = (fmpq_mat(left.tolist()) * fmpq_mat(columns.tolist())).entries()
    return np.array(entries, object).reshape(len(left), *right.shape[1:])
