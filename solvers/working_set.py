"""The working-set loop: a library's solver on the variables that matter most, then the polish."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from symsvm.derivations.numeric.program import Array
from symsvm.solvers.assessment import CONVERGED, TINY, Judge
from symsvm.solvers.outcome import Outcome, Progress, Report
from symsvm.solvers.polish import polish
from symsvm.solvers.subproblem import InnerSolver, improve

#: Rounds without a better objective after which the loop gives up.
PATIENCE = 4


@dataclass(frozen=True)
class Method:
    """A solver takes a program of up to `whole` variables at once, and else `entering` new ones a round."""

    name: str
    inner: InnerSolver
    whole: int
    entering: int
    capacity: int
    sparse: bool = False


def descend(judge: Judge, method: Method, report: Report) -> Outcome:
    program = judge.program
    start = feasible_point(judge)
    point = np.zeros(program.size) if start is None else start
    current = best = judge.outcome(method.name, point, np.zeros(len(program.targets)), 0)
    if start is None:
        return replace(current, status="infeasible")
    is_whole = program.size <= method.whole or not program.kernels
    chosen, lowest, stalls, polish_below = np.zeros(0, np.intp), np.inf, 0, 1e-3
    random = np.random.default_rng(0)
    for iteration in range(1, 4 if is_whole else 200 + program.size // 4):
        if best.residual <= CONVERGED and iteration == 1:
            break
        chosen = program.everything if is_whole else _select(judge, current, chosen, stalls, method, random)
        point, prices = improve(judge, current, chosen, method.inner, sparse=method.sparse)
        reached = _moved(judge, current, point, prices, iteration)
        # A solver that fails can stop anywhere. The polish needs the rows to hold.
        if _breaks_rows(judge, reached.point):
            reached = replace(current, iterations=iteration)
        current, value = reached, program.objective(reached.point, reached.gradient)
        stalls, lowest = (0, value) if value < lowest - 1e-13 * abs(value) else (stalls + 1, lowest)
        report(Progress(method.name, iteration, current.residual))
        # Free variables that do not fit in one subproblem converge slowly, block by block.
        is_crowded = np.count_nonzero(~(current.at_lower | current.at_upper)) > method.capacity
        if is_whole or is_crowded or current.residual < polish_below or stalls >= PATIENCE:
            polish_below = current.residual / 10
            polished = polish(judge, current, changes=60 if is_whole or is_crowded else 12)
            if polished is current:
                # Its products are a running sum, and the certificate allows only for one sum's rounding.
                polished = judge.outcome(method.name, current.point, current.prices, iteration)
            if polished.status != "failed":
                return polished
            best = min(best, polished, key=lambda each: each.residual)
            if is_crowded and not _breaks_rows(judge, polished.point):
                current = min(
                    current, polished, key=lambda each: program.objective(each.point, each.gradient)
                )
        if stalls >= PATIENCE or current.status == "unbounded":
            break
    last = min(best, current, key=lambda each: (each.status != "unbounded", each.residual))
    return judge.outcome(method.name, last.point, last.prices, current.iterations)


def feasible_point(judge: Judge) -> Array | None:
    """A feasible point with few variables off their bounds, or None if there seems to be none."""
    program = judge.program
    if (program.lower > program.upper).any():
        return None
    point = np.zeros(program.size).clip(program.lower, program.upper)
    shortfall = program.targets - program.rows @ point
    size = np.where(program.is_equality, abs(shortfall), shortfall).max(initial=0)
    if size == 0:
        return point
    from scipy.optimize import Bounds, LinearConstraint, milp

    scale, targets = size * judge.units, shortfall / size
    rows = program.rows.compressed().multiply(judge.units)
    result = milp(
        np.zeros(program.size),
        constraints=LinearConstraint(rows, targets, np.where(program.is_equality, targets, np.inf)),
        bounds=Bounds((program.lower - point) / scale, (program.upper - point) / scale),
        # Presolve takes quadratic time on the many parallel columns of a dual.
        options={"presolve": False},
    )
    return None if result.x is None else np.asarray(point + scale * result.x)


def _moved(judge: Judge, current: Outcome, point: Array, prices: Array, iteration: int) -> Outcome:
    """The outcome at `point`, evaluating kernel rows only for the variables that changed."""
    program = judge.program
    point = point.clip(program.lower, program.upper)
    changes = program.products(point - current.point)
    products = tuple(old + change for old, change in zip(current.products, changes, strict=True))
    return judge.outcome(current.solver, point, prices, iteration, products)


def _breaks_rows(judge: Judge, point: Array) -> bool:
    surpluses = judge.surpluses(point)
    return bool(np.where(judge.program.is_equality, abs(surpluses), -surpluses).max(initial=0) > 1e-4)


def _select(
    judge: Judge, current: Outcome, previous: Array, stalls: int, method: Method, random: np.random.Generator
) -> Array:
    """The worst violators, the free variables, and those of the last set that are nearest to coming free."""
    violations = judge.violations(current.point, current.prices, current.gradient)
    # At the start all violations tie, and rows sorted by class would put one class in the set.
    violations *= 1 + 1e-6 * random.random(len(violations))
    is_bound = current.at_lower | current.at_upper
    free = np.flatnonzero(~is_bound)
    held = previous[is_bound[previous] & (violations[previous] <= TINY)]
    outside = np.flatnonzero(is_bound)
    entering = _largest(outside, violations, max(method.entering, min(len(free), method.capacity) // 3))
    # The set's bound variables are what pins the prices, so a round without progress keeps them all.
    kept = _largest(held, violations, len(held) if stalls else method.entering // 2)
    room = max(method.capacity - len(entering) - len(kept), method.capacity // 2)
    urgency = violations + 0.1 * violations.max(initial=0) * random.random(len(violations))
    return np.unique(np.concatenate([entering, kept, _largest(free, urgency, room)]))


def _largest(among: Array, scores: Array, count: int) -> Array:
    return among if len(among) <= count else among[np.argpartition(-scores[among], count)[:count]]
