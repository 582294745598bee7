"""Iterative refinement: Newton's steps in floats, on residuals that are computed in many bits."""

from __future__ import annotations

from time import thread_time

import numpy as np
from flint import fmpq

from symsvm.derivations.numeric.arithmetic import FLOATING, RATIONAL
from symsvm.derivations.numeric.dual import Dual
from symsvm.derivations.numeric.program import Array, Program
from symsvm.solvers.face_systems import Newton, newton_on
from symsvm.solvers.intervals import active_set
from symsvm.solvers.recovery import Candidate

#: The first steps can be long: `rough` may be on centred data, which has other prices.
_MOST_STEPS, _FIRST_STEPS = 60, 2
_MOST_FACES = 8
#: Binary fractions are quicker to make and to add than the decimals that floats otherwise stand for.
_fractions = np.frompyfunc(lambda value: fmpq(*value.as_integer_ratio()), 1, 1)


def refine(rough: Program, start: Array, dual: Dual, deadline: float) -> Candidate | None:
    """The optimum, if it is on the face of `start` or near it, and floats can factorise that face."""
    program, active = dual.program, active_set(rough, start, FLOATING)
    is_low, is_high, is_tight = active.at_lower, active.at_upper, active.is_tight
    roundoff, allowed = float(dual.instance.arithmetic.roundoff), np.inf
    point, prices = _fractions(start), RATIONAL.full(len(is_tight))
    for _ in range(_MOST_FACES):
        point = np.where(is_low, program.lower, np.where(is_high, program.upper, point))
        newton = newton_on(rough, np.flatnonzero(~(is_low | is_high)), np.flatnonzero(is_tight))
        found = newton and _minimum(program, newton, Candidate(point, prices * is_tight), roundoff, deadline)
        if not found:
            return None
        point, prices = found.point, found.prices
        reduced = (program.gradient(point, found.products) - program.rows.T @ prices).astype(float)
        inside = active_set(program, point, dual.instance.arithmetic).is_free
        rounded = point.astype(float)
        is_under, is_over = inside & (rounded < rough.lower), inside & (rounded > rough.upper)
        is_drawn = (
            np.where(is_low, -reduced, np.where(is_high, reduced, 0)) > roundoff**0.5 * abs(reduced).max()
        )
        is_drawn &= rough.lower < rough.upper
        is_loose = ~program.is_equality & (prices.astype(float) < 0)
        is_broken = ~is_tight & ((program.rows @ point - program.targets).astype(float) < 0)
        wrong = sum(map(np.count_nonzero, (is_under, is_over, is_drawn, is_loose, is_broken)))
        if not 0 < wrong < allowed:
            return None if wrong else found
        allowed, is_tight = wrong, (is_tight & ~is_loose) | is_broken
        is_low, is_high = (is_low & ~is_drawn) | is_under, (is_high & ~is_drawn) | is_over
    return None


def _minimum(
    program: Program, newton: Newton, start: Candidate, roundoff: float, deadline: float
) -> Candidate | None:
    point, prices, lengths = start.point, start.prices, [np.inf] * 2
    for count in range(_MOST_STEPS):
        products = program.products(point)
        reduced = program.gradient(point, products) - program.rows.T @ prices
        step, price_step = newton(
            reduced.astype(float), (program.targets - program.rows @ point).astype(float)
        )
        length = abs(step).max()
        if count >= _FIRST_STEPS and length <= roundoff * float(abs(point).max()):
            return Candidate(point, prices, products)
        # On a badly conditioned face, only every second step is shorter.
        if not (length < lengths[-2] / 4 and np.isfinite(price_step).all()) or thread_time() > deadline:
            return None
        lengths.append(length if count >= _FIRST_STEPS else np.inf)
        point, prices = point + _fractions(step), prices + _fractions(price_step)
    return None
