"""Going on in rationals, or in many bits, from where floats left off."""

from __future__ import annotations

from typing import TypeAlias

from symsvm.derivations.errors import InputError
from symsvm.derivations.numeric.arithmetic import FLOATING
from symsvm.derivations.numeric.program import Array, Program
from symsvm.solvers.backends import HAND_SIZED, solve_program
from symsvm.solvers.certificate import TOLERANCE
from symsvm.solvers.exact import Start, pivot
from symsvm.solvers.infeasibility import Ray, find_ray, verified
from symsvm.solvers.intervals import active_set
from symsvm.solvers.recovery import Candidate
from symsvm.solvers.tasks import Task
from symsvm.solvers.tempering import tempered
from symsvm.solvers.unboundedness import Unbounded, find_unbounded
from symsvm.solvers.verdicts import Verdict, examine

Finding: TypeAlias = Verdict | Ray | Unbounded
#: The most variables for which precise arithmetic is tried, with rational and with irrational kernels.
MOST_RATIONAL, MOST_EXTENDED = 20_000, 500
#: The largest linear system that is solved in rationals.
MOST_FREE = 800
#: A point that misses the certificate by less than this has nearly the right active set.
_NEAR = 1e-6


def find_obstacle(task: Task, rough: Program, runaway: Array, deadline: float) -> Ray | Unbounded | None:
    """A proof that there is no solution. An empty dual means unbounded only if the primal is feasible."""
    return find_ray(task, rough, runaway, deadline) or find_unbounded(task, deadline)


def solve_precisely(task: Task, rough: Verdict, deadline: float) -> Finding | None:
    """Pivot from the active set of the `rough` verdict. None if that is too costly, or decides nothing."""
    if rough.dual.program.size > (MOST_RATIONAL if task.has_rational_kernels else MOST_EXTENDED):
        return None
    start, found = _start(rough), None
    if (free := start.is_free.sum()) > MOST_FREE:
        if task.exact:
            raise InputError(
                f"exact mode solves for at most {MOST_FREE} multipliers that are not on a bound, and this "
                f"problem has {free:,}. Solve without it: the result is still certified"
            )
        return None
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
        active = active_set(dual.program, pivoted.point, dual.instance.arithmetic)
        start = Start(active.is_free, active.at_upper, active.is_tight)
    return found


def _start(rough: Verdict) -> Start:
    program, point = rough.dual.program, rough.recovered.candidate.point
    is_poor = rough.assessment.worst > _NEAR or (rough.assessment.blur > 1 and not rough.assessment.vanishing)
    if is_poor and program.size > HAND_SIZED and (milder := tempered(program)):
        outcome = solve_program(milder)
        point = outcome.point if outcome.status == "converged" else point
    return Start(
        is_free=(program.lower < point) & (point < program.upper),
        is_high=program.upper - point < point - program.lower,
        is_tight=active_set(program, point, FLOATING).is_tight,
    )
