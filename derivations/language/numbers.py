"""Exact numbers, within limits that keep arithmetic on them quick."""

import re
from fractions import Fraction
from math import ceil

from sympy import Expr, Pow, Rational

from symsvm.derivations.algebra.written import power
from symsvm.derivations.errors import InputError

MAX_DIGITS = 400
MAX_EXPONENT = 100
_MAX_ROOT = 10_000
_MAX_BITS = 4 * MAX_DIGITS
_TOO_LONG = f"this number has more than {MAX_DIGITS} digits, which is the limit."


def exact_number(text: str) -> Expr:
    """A decimal as the fraction that it spells: 0.1 is 1/10."""
    digits, *exponent = re.split("[eE]", text)
    if len(text) > MAX_DIGITS or len(digits) + sum(abs(int(each)) for each in exponent) > MAX_DIGITS:
        raise InputError(_TOO_LONG)
    value = Fraction(text)
    return Rational(value.numerator, value.denominator)


def within_limits(expression: Expr) -> Expr:
    """`expression`, unless its leading number has grown too long."""
    number = expression.args[0] if expression.is_Mul else expression
    if number.is_Rational and max(abs(number.p), number.q).bit_length() > _MAX_BITS:
        raise InputError(_TOO_LONG)
    return expression


def bounded_power(base: Expr, exponent: Expr) -> Expr:
    if base == 0 and exponent.is_Rational and exponent <= 0:
        raise InputError("this divides by zero.")
    if base.is_Rational and base < 0 and not exponent.is_Integer:
        raise InputError("this power of a negative number is not real.")
    if exponent.is_Rational:
        limit = MAX_DIGITS if base.is_Rational else MAX_EXPONENT
        if ceil(abs(exponent)) * _degree(base) > limit or exponent.q > _MAX_ROOT:
            raise InputError(
                f"this exponent is too large: the limit is {limit}, counting powers of powers, "
                "with four decimal places."
            )
    elif any(part.exp.is_Rational is not True for part in exponent.atoms(Pow)) or exponent.is_number:
        raise InputError(
            "an exponent must be a fraction, or a formula in named numbers with no tower of powers."
        )
    return within_limits(power(base, exponent))


def _degree(expression: Expr) -> int:
    if isinstance(expression, Pow) and expression.exp.is_Rational:
        return ceil(abs(Fraction(str(expression.exp)))) * _degree(expression.base)
    return max(map(_degree, expression.args), default=1)
