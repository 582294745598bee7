"""An eliminated unknown's term curvature/2 * ‖unknown‖², and how much of it rounding could account for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from symsvm.derivations.numeric.arithmetic import Arithmetic
from symsvm.derivations.numeric.dual import Dual
from symsvm.derivations.numeric.program import Array
from symsvm.solvers.recovery import Recovered, explicit

#: A vector counts as zero within this many roundings of the terms that add up to it,
_ROUNDINGS = 100
#: or within this share of them, if it also moves no constraint by more than this share.
_NEGLIGIBLE = 1e-9


@dataclass(frozen=True)
class Penalty:
    value: Any
    #: The value if nothing cancelled in the sum that gives the unknown.
    uncancelled: Any
    #: The doubt that rounding in that sum casts on the dual objective.
    error: Any
    #: How far the unknown is from that sum, and how large the sum's terms are.
    mismatch: Any
    extent: Any
    #: Whether it is zero, given the size of a typical surplus if there is one.
    vanishes: Callable[[Any], bool]


def penalty_of(dual: Dual, recovered: Recovered, name: str, lengths: Array) -> Penalty:
    frame, lift = recovered.frame, dual.lifts[name]
    roundoff, zero = frame.arithmetic.roundoff, frame.arithmetic.number(0)
    unknown = frame.values[name]

    def weighted(left: Any, right: Any) -> Any:
        return (
            np.sum(lift.curvature * left * right) if lift.space is None else lift.curvature * (left @ right)
        )

    value = (
        weighted(unknown, unknown) if lift.space is None else lift.curvature * frame.ask("square", name)
    ) / 2
    if not roundoff:
        return Penalty(value, zero, zero, zero, zero, lambda _: not value)
    if name in frame.geometries:
        # The noise in the surpluses already holds this vector's rounding.
        sizes = frame.ask("sizes", name)
        uncancelled = weighted(sizes.coefficients, sizes.products) / 2
        return Penalty(
            value,
            uncancelled,
            zero,
            zero,
            zero,
            partial(_vanishes, frame.arithmetic, abs(unknown.products), sizes.products, None, True),
        )

    absolute = None
    if lift.space is None:
        terms = abs(lift.matrix) @ lengths
        terms = (terms if lift.constant is None else terms + abs(lift.constant)).reshape(lift.shape)
    else:
        givens = dual.instance.derivation.model.spaces[lift.space].givens
        points = dual.instance.embeddings[lift.space].gram.points
        absolute = frame.absolute(givens[0].name).reshape(points.shape) if len(givens) == 1 else abs(points)
        terms = abs(recovered.coefficients[name]) @ absolute
    error, magnitude, mismatch = roundoff * terms, abs(unknown), zero
    if is_sharpened := bool(recovered.candidate.sharpened):
        mismatch = np.max(abs(unknown - explicit(dual, lift, lift(recovered.candidate.point))), initial=zero)

    doubt = weighted(error, magnitude + error)
    vanishes = partial(_vanishes, frame.arithmetic, magnitude, terms, absolute, not is_sharpened)
    return Penalty(
        value, weighted(terms, terms) / 2, doubt, mismatch, np.max(terms) if mismatch else zero, vanishes
    )


def _vanishes(
    arithmetic: Arithmetic, magnitude: Array, terms: Array, points: Array | None, is_sum: bool, unit: Any
) -> bool:
    """`magnitude` holds a vector's components or, with no `points`, its inner product with each point."""
    rounding = _ROUNDINGS * arithmetic.roundoff
    share = _NEGLIGIBLE if arithmetic.is_float else rounding
    if not (magnitude <= share * terms).all():
        return False
    if unit is None or (is_sum and (magnitude <= rounding * terms).all()):
        return True
    return bool((magnitude if points is None else points @ magnitude).max(initial=0) <= share * unit)
