"""Going on in rationals, or in many bits, from where floats left off."""

from __future__ import annotations

from dataclasses import replace
from typing import TypeAlias

import numpy as np

from symsvm.derivations.numeric.dual import Dual
from symsvm.derivations.numeric.program import Array
from symsvm.solvers.certificate import TOLERANCE
from symsvm.solvers.infeasibility import Ray, find_ray, verified
from symsvm.solvers.intervals import active_set
from symsvm.solvers.exact import Start, pivot
from symsvm.solvers.recovery import Candidate
from symsvm.solvers.tasks import Task
from symsvm.solvers.unboundedness import Unbounded, find_unbounded
from symsvm.solvers.verdicts import Verdict, examine

Finding: TypeAlias = Verdict | Ray | Unbounded
#: The most variables for which precise arithmetic is tried unasked, with rational and irrational kernels.
MOST_RATIONAL, MOST_EXTENDED = 2_000, 500


def find_obstacle(task: Task, rough: Dual, runaway: Array, deadline: float) -> Ray | Unbounded | None:
    """A proof that there is no solution. An empty dual means unbounded only if the primal is feasible."""
    return find_ray(task, rough.program, runaway, deadline) or find_unbounded(task, deadline)


def solve_precisely(task: Task, rough: Verdict, deadline: float) -> Finding | None:
    """Pivot from the active set of the `rough` verdict. None if that is too costly, or decides nothing."""
    if not task.exact and rough.dual.program.size > (
        MOST_RATIONAL if task.has_rational_kernels else MOST_EXTENDED
    ):
        return None
    start, found = _start(rough), None
    for dual in task.precise_duals():
        pivoted = pivot(dual.program, start, deadline)
        if pivoted.status == "infeasible":
            return find_unbounded(task, deadline)
        if pivoted.status == "failed":
            break
        if pivoted.status == "unbounded":
            if ray := verified(dual, pivoted.point):
                return ray
            continue
        verdict = examine(dual, Candidate(pivoted.point, pivoted.prices))
        found = verdict if verdict.holds else found
        if verdict.holds and verdict.assessment.blur <= TOLERANCE:
            break
        start = _start(verdict)
    return found


def _start(verdict: Verdict) -> Start:
    program, point = verdict.dual.program, verdict.recovered.candidate.point
    active = active_set(program, point, verdict.dual.instance.arithmetic)
    start = Start(active.is_free, active.at_upper, active.is_tight)
    if point.dtype == object:
        return start
    # A multiplier that is tiny beside the others is free all the same.
    is_free = (program.lower < point) & (point < program.upper)
    return replace(start, is_free=is_free, is_high=np.asarray(program.upper - point < point - program.lower))
