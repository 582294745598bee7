"""Solving a lowered problem in floating point: the choice among the back ends."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from typing import get_args

import numpy as np

from symsvm.derivations.errors import InputError
from symsvm.derivations.numeric.program import Program
from symsvm.derivations.numeric.threads import serial_blas
from symsvm.solvers.active_set import active_set
from symsvm.solvers.assessment import Judge
from symsvm.solvers.interior_point import interior_point
from symsvm.solvers.limits import LARGEST_BLOCK, require_fit_for_slsqp, require_within_limits
from symsvm.solvers.outcome import Outcome, Report, Solver
from symsvm.solvers.polish import polish
from symsvm.solvers.rewrites import FEW_ROWS, centred, lifted, low_rank_factor
from symsvm.solvers.slsqp import slsqp
from symsvm.solvers.working_set import Method, descend

HAND_SIZED = 50
MOST_ROWS = 500

_SLSQP = Method("slsqp", slsqp, whole=80, entering=24, capacity=300)
_INTERIOR_POINT = Method(
    "interior-point", interior_point, whole=600, entering=128, capacity=LARGEST_BLOCK // 2
)


def solve_program(program: Program, solver: str = "auto", *, progress: Report | None = None) -> Outcome:
    """The first outcome that is not a failure, or else the best."""
    failures = []
    for outcome in attempts(program, solver, progress=progress):
        if outcome.status != "failed":
            return outcome
        failures.append(outcome)
    return min(failures, key=lambda outcome: outcome.residual)


def attempts(program: Program, solver: str = "auto", *, progress: Report | None = None) -> Iterator[Outcome]:
    """One outcome for each back end that `solver` allows, each computed only when it is asked for."""
    if solver not in get_args(Solver):
        raise InputError(f"there is no solver named `{solver}`. Use one of {', '.join(get_args(Solver))}")
    require_within_limits(program)
    moved, restore = centred(program)
    judge = Judge(moved)
    for name in _order(program) if solver == "auto" else (solver,):
        # A back end that fails may overflow on its way; its outcome says so.
        with serial_blas() if program.size > HAND_SIZED else nullcontext(), np.errstate(all="ignore"):
            outcome = restore(_BACKENDS[name](judge, progress or (lambda _: None)))
        yield outcome


def _order(program: Program) -> tuple[str, ...]:
    if program.size <= HAND_SIZED:
        return ("slsqp", "active-set", "interior-point")
    return ("active-set", "interior-point") if len(program.targets) <= FEW_ROWS else ("interior-point",)


def _by_slsqp(judge: Judge, report: Report) -> Outcome:
    require_fit_for_slsqp(judge.program)
    return descend(judge, _SLSQP, report)


def _by_active_set(judge: Judge, report: Report) -> Outcome:
    if len(judge.program.targets) > MOST_ROWS:
        raise InputError(
            f"the solver `active-set` takes at most {MOST_ROWS} constraints besides bounds. Use `auto`"
        )
    outcome = active_set(judge, report)
    return (
        polish(judge, outcome, changes=8)
        if outcome.status == "failed" and outcome.residual < 1e-3
        else outcome
    )


def _by_interior_point(judge: Judge, report: Report) -> Outcome:
    program = judge.program
    factor = low_rank_factor(program)
    if factor is None or 4 * factor.shape[1] > program.size or program.size <= HAND_SIZED:
        return descend(judge, _INTERIOR_POINT, report)
    found = descend(Judge(lifted(program, factor)), replace(_INTERIOR_POINT, sparse=True), report)
    point, prices = found.point[: program.size], found.prices[: len(program.targets)]
    outcome = judge.outcome(found.solver, point, prices, found.iterations)
    return replace(outcome, status=found.status) if found.status in ("infeasible", "unbounded") else outcome


_BACKENDS = {"slsqp": _by_slsqp, "interior-point": _by_interior_point, "active-set": _by_active_set}
