"""Completing squares: the one move behind both the convexity test and the elimination of unknowns."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from sympy import Symbol

from symsvm.derivations.algebra.calculus import differentiate
from symsvm.derivations.algebra.factoring import reduced
from symsvm.derivations.algebra.normal import Normal, mentions, term
from symsvm.derivations.algebra.written import free_indices
from symsvm.derivations.statements import Declaration


@dataclass(frozen=True)
class Gradient:
    """A gradient of the form `curvature * unknown + rest`, where neither part holds the unknown."""

    unknown: Declaration
    curvature: Normal
    rest: Normal

    @cached_property
    def minimiser(self) -> Normal:
        return reduced(-self.rest * self.curvature**-1)

    def minimised(self, function: Normal) -> Normal:
        """The quadratic `function` that has this gradient, at the minimiser."""
        slope = self.rest.dot(self.minimiser) if self.unknown.kind == "vector" else self.rest * self.minimiser
        return without(function, [self.unknown.symbol]) + slope.scaled(Fraction(1, 2)).summed(
            *self.unknown.indices
        )


def weighted_square(unknown: Declaration, curvature: Normal, value: Normal) -> Normal:
    square = value.dot(value) if unknown.kind == "vector" else value * value
    return (curvature * square).scaled(Fraction(1, 2)).summed(*unknown.indices)


def split_gradient(function: Normal, unknown: Declaration) -> Gradient | None:
    """The gradient of a quadratic, or None if it mixes the unknown's own components."""
    gradient = differentiate(function, unknown.entry)
    own = (unknown.entry, 1)
    parts = []
    for monomial, coefficient in gradient.terms.items():
        if mentions(monomial, [unknown.symbol]):
            if own not in monomial.factors or not set(free_indices(unknown.entry)).isdisjoint(monomial.bound):
                return None
            parts.append(
                term(monomial.bound, tuple(f for f in monomial.factors if f != own)).scaled(coefficient)
            )
    curvature = Normal.total(parts)
    if involves(curvature, [unknown.symbol]):
        return None
    rest = gradient.only(lambda monomial: not mentions(monomial, [unknown.symbol]))
    return Gradient(unknown, Normal() if curvature.is_zero else reduced(curvature), reduced(rest))


def involves(form: Normal, symbols: Iterable[Symbol]) -> bool:
    wanted = set(symbols)
    return not form.only(lambda monomial: mentions(monomial, wanted)).is_zero


def without(form: Normal, symbols: Iterable[Symbol]) -> Normal:
    """A polynomial in `symbols`, at zero."""
    unwanted = set(symbols)
    return form.only(lambda monomial: not mentions(monomial, unwanted))


def elimination_order(unknowns: Iterable[Declaration]) -> list[Declaration]:
    """Vectors, then indexed numbers, then plain ones: a family's square can then hold the plain ones."""
    return sorted(unknowns, key=lambda unknown: (unknown.kind != "vector", -len(unknown.indices)))
