"""Deciding which factors of a product go over a fraction's bar, under it and after it."""

from dataclasses import dataclass

from sympy import Expr, Mul, Pow, S, Sum, Symbol

from symsvm.derivations.algebra.written import power


@dataclass(frozen=True)
class Quotient:
    """`above/below * after`."""

    above: tuple[Expr, ...]
    below: tuple[Expr, ...]
    after: tuple[Expr, ...]


def split_sign(expression: Expr) -> tuple[bool, Expr]:
    """Whether an expression is written with a leading minus, and what follows that minus."""
    first, *rest = Mul.make_args(expression)
    if not (first.is_Number and first.is_extended_negative):
        return False, expression
    keeps_number = first is not S.NegativeOne or not rest
    return True, Mul._from_args([-first, *rest] if keeps_number else rest, is_commutative=True)


def as_quotient(product: Expr) -> Quotient:
    """The bar reaches as far as the last divisor, so `1/m*sum(...)` and `d*w/norm(w)` print as typed."""
    factors = list(Mul.make_args(product))
    number = factors.pop(0) if factors[0].is_Rational else S.One
    # A root of a constant reads as part of the coefficient.
    factors.sort(key=lambda factor: not _is_constant_root(factor))
    divisors = [k for k, factor in enumerate(factors) if _is_divisor(factor)]
    end = divisors[-1] + 1 if divisors else _reach_of_number(number, factors)
    covered = [factor for factor in factors[:end] if not _is_divisor(factor)]
    below = [part for k in divisors for part in Mul.make_args(power(factors[k].base, -factors[k].exp))]
    # A sum is too tall for a numerator, unless the denominator has one too.
    tall = [] if any(part.has(Sum) for part in below) else [f for f in covered if isinstance(f, Sum)]
    above = [factor for factor in covered if factor not in tall]
    return Quotient(
        (*([S(number.p)] if number.p != 1 else []), *above),
        (*([S(number.q)] if number.q != 1 else []), *below),
        (*tall, *factors[end:]),
    )


def _is_constant_root(factor: Expr) -> bool:
    return isinstance(factor, Pow) and factor.exp is S.Half and factor.base.is_Atom


def _is_divisor(factor: Expr) -> bool:
    return isinstance(factor, Pow) and factor.exp.is_Rational and factor.exp.p < 0


def _reach_of_number(number: Expr, factors: list[Expr]) -> int:
    """How many factors share the bar of a number: parameters and roots do, as in C/2 and √5/2."""

    def shares(factor: Expr) -> bool:
        if isinstance(factor, Pow):
            return bool(factor.base.is_Integer and factor.exp is S.Half)
        return isinstance(factor, Symbol) and bool(factor.is_positive)

    return next((k for k, factor in enumerate(factors) if not shares(factor)), len(factors))
