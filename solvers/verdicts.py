"""From a candidate to a verdict on it, with a second try where rounding alone stands in the way."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from symsvm.derivations.numeric.dual import Dual
from symsvm.derivations.numeric.spaces import THOROUGH
from symsvm.solvers.assessment import Judge
from symsvm.solvers.certificate import Assessment, assess
from symsvm.solvers.intervals import active_set, settle_offsets
from symsvm.solvers.limits import LARGEST_BLOCK
from symsvm.solvers.polish import factorise
from symsvm.solvers.recovery import Candidate, Recovered, explicit, recover
from symsvm.solvers.solution import Interval

_NEWTON_STEPS = 4


@dataclass(frozen=True, eq=False)
class Verdict:
    dual: Dual
    recovered: Recovered
    intervals: Mapping[str, Interval]
    assessment: Assessment

    @property
    def holds(self) -> bool:
        return self.assessment.certificate.holds


def examine(dual: Dual, candidate: Candidate, is_thorough: bool = False) -> Verdict:
    """Recover the primal and test it. A thorough test measures the rounding that it would otherwise bound."""
    recovered, intervals = settle_offsets(dual, recover(dual, candidate))
    if is_thorough:
        recovered.frame.cache[THOROUGH] = True
    return Verdict(dual, recovered, intervals, assess(dual, recovered))


def sharpen(verdict: Verdict) -> Verdict:
    """The best verdict met in a few Newton steps on the active set, in floats.

    Two things spoil a right active set when C is large. The sum that gives w cancels, so the steps are added
    to w itself. And a constraint that misses by one rounding costs C, so they aim just inside each one.
    """
    dual, program = verdict.dual, verdict.dual.program
    active = active_set(program, verdict.recovered.candidate.point, dual.instance.arithmetic)
    free, tight = np.flatnonzero(active.is_free), np.flatnonzero(active.is_tight)
    if len(free) + len(tight) > LARGEST_BLOCK:
        return verdict
    newton = factorise(Judge(program), free, tight)
    best = latest = verdict
    for number in range(_NEWTON_STEPS):
        recovered = latest.recovered
        point, prices = recovered.candidate.point, recovered.candidate.prices
        is_signed = (program.lower == 0) & active.is_free
        inside = is_signed * latest.assessment.noise[free].max(initial=0) * (1, 2, 0, 0.25)[number]
        step, price_step = newton(recovered.reduced - inside, program.targets - program.rows @ point)
        if not np.isfinite(step).all():
            break
        sharpened = {
            name: recovered.frame.values[name]
            + explicit(dual, lift, (lift.matrix @ step).reshape(lift.shape))
            for name, lift in dual.lifts.items()
            if name not in recovered.frame.geometries
        }
        moved = (point + step).clip(program.lower, program.upper)
        latest = examine(dual, Candidate(moved, prices + price_step, None, sharpened), is_thorough=True)
        best = min(best, latest, key=lambda each: each.assessment.worst)
        if best.holds:
            break
    return best
