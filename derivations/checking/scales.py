"""Guessing the factor between two objectives that may be multiples of each other."""

from collections.abc import Collection
from itertools import product

from sympy import Symbol

from symsvm.derivations.algebra.atoms import is_positive_atom
from symsvm.derivations.algebra.normal import Factors, Monomial, Normal, mentions, term

MOST_SCALES = 6


def likely_scales(
    ours: Normal, theirs: Normal, direction: int, variables: Collection[Symbol]
) -> list[Normal]:
    """Factors with the sign of `direction` that turn a term of `theirs` into one of `ours`, best first."""
    scales = {Normal.number(direction): None}
    for mine, other in product(ours.terms, theirs.terms):
        (varying, constant), (other_varying, other_constant) = split_constants(mine), split_constants(other)
        ratio = ours.terms[mine] / theirs.terms[other]
        if varying == other_varying and ratio * direction > 0 and mentions(mine, variables):
            scales[term((), (*constant, *((base, -each) for base, each in other_constant))).scaled(ratio)] = (
                None
            )
    return sorted(scales, key=lambda scale: len((ours - theirs * scale).terms))[:MOST_SCALES]


def split_constants(monomial: Monomial) -> tuple[Monomial, Factors]:
    """A term without its positive constants, and those constants."""
    constant = tuple(each for each in monomial.factors if not each[0].args and is_positive_atom(each[0]))
    return Monomial(
        monomial.bound, tuple(each for each in monomial.factors if each not in constant)
    ), constant
