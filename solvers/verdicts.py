"""From a candidate to a verdict on it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from symsvm.derivations.numeric.dual import Dual
from symsvm.derivations.numeric.program import Array
from symsvm.derivations.numeric.spaces import THOROUGH
from symsvm.solvers.certificate import Assessment, assess
from symsvm.solvers.intervals import active_set, settle_offsets
from symsvm.solvers.recovery import Candidate, Recovered, recover
from symsvm.solvers.solution import Interval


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
    """Recover the primal and test it. A thorough test measures the rounding that it would otherwise bound.

    A multiplier that only rounding keeps off its bound would pass for a support vector, so the point is
    first tried with it on the bound.
    """
    program, point = dual.program, candidate.point
    active = active_set(program, point, dual.instance.arithmetic)

    def verdict_on(tried: Candidate) -> Verdict:
        recovered, intervals = settle_offsets(dual, recover(dual, tried), active)
        if is_thorough:
            recovered.frame.cache[THOROUGH] = True
        return Verdict(dual, recovered, intervals, assess(dual, recovered))

    snapped = np.where(active.at_lower, program.lower, np.where(active.at_upper, program.upper, point))
    if (snapped != point).any():
        products = (
            _moved(candidate.products, program.products(snapped - point)) if candidate.products else None
        )
        if (verdict := verdict_on(replace(candidate, point=snapped, products=products))).holds:
            return _at_zero(verdict)
    return _at_zero(verdict_on(candidate))


def _moved(products: tuple[Array, ...], changes: tuple[Array, ...]) -> tuple[Array, ...] | None:
    """The sums, unless a change is so large that its rounding would be most of what is left."""
    sums = tuple(map(np.add, products, changes))
    is_sound = all((abs(change) <= abs(total)).all() for change, total in zip(changes, sums, strict=True))
    return sums if is_sound else None


def _at_zero(verdict: Verdict) -> Verdict:
    """Where the objective cancels and w is only rounding, so are the offsets. Try them all at 0."""
    dual, assessment, recovered = verdict.dual, verdict.assessment, verdict.recovered
    is_rounding = assessment.blur == np.inf and assessment.vanishing == dual.lifts.keys() != set()
    if not (verdict.holds and is_rounding) or recovered.frame.geometries or verdict.intervals:
        return verdict
    zeros = {name: recovered.frame.values[name] * 0 + 0 for name in dual.lifts}
    prices = dual.instance.arithmetic.full(len(recovered.candidate.prices))
    zeroed = recover(dual, replace(recovered.candidate, prices=prices, sharpened=zeros))
    tried = Verdict(dual, zeroed, {}, assess(dual, zeroed))
    return tried if tried.holds and not tried.assessment.certificate.primal_objective else verdict
