"""The active-set back end, for programs with bounds and a few rows."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from math import sqrt

import numpy as np

from symsvm.derivations.numeric.program import Array, Program
from symsvm.solvers.assessment import Judge
from symsvm.solvers.faces import Face, Faces, Iterate, Step
from symsvm.solvers.hessians import COARSE_RIDGE, KernelHessian, hessian_of
from symsvm.solvers.inverses import NotConvex
from symsvm.solvers.newton import NEGLIGIBLE, newton
from symsvm.solvers.outcome import Outcome, Progress, Report
from symsvm.solvers.pivoting import first_face, pivot
from symsvm.solvers.rewrites import stiffened, with_slacks

NAME = "active-set"
MOST_ITERATIONS, PATIENCE = 1000, 80
#: Relative to the stiffness. Below the least damping, rounding in Q outweighs it.
FINAL_DAMPING, LEAST_DAMPING = 1e-11, 1e-13
#: From this many points on, the search for the face runs on kernel rows in single precision.
COARSE_POINTS = 600
#: With this few corrections left, undamped steps are likely to find the optimum's face.
NEARLY = 3


def active_set(judge: Judge, report: Report) -> Outcome:
    program = with_slacks(judge.program)
    outcome = _solve(judge, program, report)
    may_be_indefinite = any(term.gram.features is None for term in program.kernels)
    if outcome.status != "failed" or not may_be_indefinite or not len(program.targets):
        return outcome
    second = _solve(judge, stiffened(program, 4 * judge.stiffness), report)
    return second if second.status != "failed" or second.residual < outcome.residual else outcome


def _solve(judge: Judge, program: Program, report: Report) -> Outcome:
    """The first point that meets the optimality conditions or else the best."""
    curvature, crossing = float(judge.curvatures.sum()) / program.size, _crossing(judge.program)
    faces = Faces(program, hessian_of(program), max(curvature, crossing or 0) or judge.stiffness)
    best, count, tried = Step(faces.origin, first_face(faces), faces.stiffness), 0, np.inf

    def assess(found: Iterate) -> Outcome:
        point, hessian = faces.clip(found.point), faces.hessian
        products = hessian.program.products(point) if isinstance(hessian, KernelHessian) else None
        return judge.outcome(NAME, point[: judge.program.size], found.prices, count, products)

    with suppress(NotConvex):
        for count, step in enumerate(_while_gaining(_steps(faces, best, crossing)), 1):
            report(Progress(NAME, count, step.error))
            # Ties go to the later step, because along a ray the error stays the same.
            if step.error <= 2 * best.error:
                best = step._replace(error=min(best.error, step.error))
            is_close = step.corrections <= NEARLY and step.damping < tried / 10
            tried = step.damping if is_close else tried
            if (is_close or not step.corrections) and (found := _finish(faces, step)):
                outcome = assess(found)
                if outcome.status != "failed":
                    return outcome
            if count % 16 == 0 and _proves_infeasible(faces, step.here.prices):
                return replace(assess(best.here), status="infeasible")
    return assess(best.here)


def _while_gaining(steps: Iterator[Step]) -> Iterator[Step]:
    """The steps, until neither the error nor the damping has halved for long."""
    error, damping, idle = np.inf, np.inf, 0
    for step in islice(steps, MOST_ITERATIONS):
        if idle > PATIENCE or not step.error < np.inf:
            return
        yield step
        if step.error < error / 2 or step.damping < damping / 2:
            error, damping, idle = min(error, step.error), min(damping, step.damping), 0
        else:
            idle += 1 if step.corrections else 10


def _crossing(program: Program) -> float | None:
    """The damping at which the linear term carries a typical variable across its range, if there is one."""
    slope, widths = sqrt(program.linear @ program.linear / program.size), program.upper - program.lower
    widths = widths[widths < np.inf]
    if 2 * len(widths) <= program.size:
        return 0.0 if slope else None
    return float(slope * len(widths) / widths.sum()) if slope and widths.any() else None


def _steps(faces: Faces, start: Step, crossing: float | None) -> Iterator[Step]:
    """Pivoting where kernel rows are costly and blocks well conditioned; then, or else, Newton's method."""
    least, crossing = LEAST_DAMPING * faces.stiffness, faces.stiffness if crossing is None else crossing
    if not isinstance(faces.hessian, KernelHessian):
        face = Face(faces.program.lower < faces.program.upper, start.face.values)
        yield from newton(faces, Step(start.here, face, crossing + faces.stiffness / 300), least)
    else:
        step, is_promising = start._replace(damping=max(0.3 * crossing, 0.02 * faces.stiffness)), True
        caches = faces.hessian.caches
        if all(cache.size >= COARSE_POINTS and cache.gram.suits_single_precision for cache in caches):
            step, is_promising = yield from _coarse_steps(faces, step)
        for step in pivot(faces, step, least) if is_promising else ():  # noqa: B020
            yield step
        yield from newton(faces, step._replace(damping=3 * step.damping), least)


def _coarse_steps(faces: Faces, start: Step) -> Generator[Step, None, tuple[Step, bool]]:
    """Pivot in single precision. Return where that ends, and whether it was still making progress."""
    coarse = Faces(faces.program, KernelHessian(faces.program, np.float32), faces.stiffness)
    step, is_promising, least = start, False, COARSE_RIDGE * faces.stiffness
    for step in pivot(coarse, start, least):
        if is_promising := step.damping <= least or step.corrections <= NEARLY:
            break
        yield step
    del coarse
    step = step._replace(here=faces.at(step.face.values, step.here.prices))
    yield step._replace(corrections=max(step.corrections, 1))
    return step, is_promising


def _finish(faces: Faces, step: Step) -> Iterate | None:
    """The optimum, if it lies on the step's face or next to it."""
    with suppress(NotConvex):
        if found := _undamped(faces, step):
            return found
    return (
        step.here if not step.corrections and step.error <= 10 * NEGLIGIBLE * faces.scale(step.here) else None
    )


def _undamped(faces: Faces, step: Step) -> Iterate | None:
    """Refine the minimum on the step's face down to rounding, mending the face while little is wrong."""
    here, face, previous, allowed = step.here, step.face, np.inf, NEARLY
    damping = min(step.damping, FINAL_DAMPING * faces.stiffness * max(1, int(face.is_free.sum()) / 100))
    for _ in range(8):
        here = faces.minimise(here, face, face.values, damping)
        values = faces.clip(here.point)
        reduced, scale = faces.reduced(here, here.point), faces.scale(here)
        noise = abs(reduced[face.is_free]).max(initial=0)
        pulls = abs(reduced) * faces.is_drawn(reduced, values)
        is_entering, overshoots = pulls > 100 * noise + 1e-9 * scale, abs(values - here.point)
        if overshoots.any() or is_entering.any():
            # A variable that is on its bound with no force on it crosses by rounding alone.
            wrong = np.count_nonzero(is_entering | (overshoots > 1e-3 * abs(values).max()))
            if wrong > allowed:
                return None
            allowed, previous = int(wrong) - 1 if wrong else allowed, np.inf
            face = Face((face.is_free & (overshoots == 0)) | is_entering, values)
            continue
        face, worst = Face(face.is_free, values), pulls.max()
        if noise <= 1e-13 * scale or noise > previous / 4:
            return here if worst <= 10 * noise + NEGLIGIBLE * scale else None
        previous = noise
    return None


def _proves_infeasible(faces: Faces, prices: Array) -> bool:
    """Whether no point within the bounds meets the rows weighted by `prices` (Farkas's lemma)."""
    program, combined = faces.program, prices @ faces.rows
    terms = combined * np.where(combined > 0, program.upper, np.where(combined < 0, program.lower, 0))
    return bool(prices @ program.targets - terms.sum() > 1e-9 * abs(terms).sum())
