"""Proof that the dual has no feasible point, and the values of each parameter that would give it one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from symsvm.derivations.algebra.normal import mentions, normal_form
from symsvm.derivations.algebra.written import symbols_in
from symsvm.derivations.derivation import Derivation
from symsvm.derivations.numeric.arithmetic import RATIONAL, is_finite, rational
from symsvm.derivations.numeric.dual import dual_region
from symsvm.derivations.numeric.frames import Frame
from symsvm.derivations.numeric.program import Array, Program, Sparse
from symsvm.derivations.numeric.rows import Region
from symsvm.derivations.statements import Declaration
from symsvm.solvers.exact import pivot
from symsvm.solvers.solution import Interval, ValidRange
from symsvm.solvers.tasks import EXTENDED, Task

#: Negative for each region that one and the same argument shows to be empty.
Shortfall = Callable[[Region], Any]
_MOST_ENTRIES = 2_000_000
_MOST_STEPS = 50
#: A parameter that is valid this many decimal places away is taken to have no limit on that side.
_EXTREME = 150


@dataclass(frozen=True)
class Unbounded:
    """The ranges are in rationals."""

    ranges: tuple[ValidRange, ...]


def find_unbounded(task: Task, deadline: float) -> Unbounded | None:
    """The explanation, if the dual's constraints provably contradict each other."""
    frame = _frame(task)
    if frame is None or _shortfall(dual_region(task.derivation, frame)[1], deadline) is None:
        return None
    scalars = (
        given for given in task.derivation.model.givens if not given.indices and given.kind != "vector"
    )
    ranges = (_valid_range(task.derivation, frame, parameter, deadline) for parameter in scalars)
    return Unbounded(tuple(found for found in ranges if found))


def _frame(task: Task) -> Frame | None:
    """Only the givens that the constraints mention: the points are seldom among them, and slow to convert."""
    symbols = symbols_in(*(row.expression for row in task.derivation.rows))
    used = [given for given in task.derivation.model.givens if given.symbol in symbols]
    if any(given.kind == "vector" for given in used):
        return next((dual.instance.frame for dual in task.precise_duals()), None)
    return Frame({**task.givens.sizes, **{g.name: task.givens.rational(g.name) for g in used}}, EXTENDED[0])


def _shortfall(region: Region, deadline: float) -> Shortfall | None:
    boxed = np.flatnonzero(is_finite(region.lower) & is_finite(region.upper))
    if len(boxed) and min(widths := region.upper[boxed] - region.lower[boxed]) < 0:
        crossed = boxed[widths.argmin()]
        return lambda other: other.upper[crossed] - other.lower[crossed]
    if not 0 < region.rows.shape[0] * region.rows.shape[1] <= _MOST_ENTRIES:
        return None
    pivoted = pivot(_merged(region), deadline=deadline)
    if pivoted.status != "infeasible":
        return None

    def shortfall(other: Region) -> Any:
        """The most that the weighted sum of the rows reaches within the bounds, minus what it must."""
        slopes = other.rows.T @ pivoted.prices
        used = np.flatnonzero(slopes)
        ends = np.where(slopes[used] > 0, other.upper[used], other.lower[used])
        return sum(slopes[used] * ends) - pivoted.prices @ other.targets

    return shortfall if shortfall(region) < 0 else None


def _merged(region: Region) -> Program:
    """The region with one variable for the sum of those that every row treats alike."""
    matrix, groups = region.rows.dense(), defaultdict(list)
    # A rational's text is many times quicker to hash than the rational.
    for variable, column in enumerate(matrix.T.tolist()):
        groups[str(column)].append(variable)

    def totals(ends: Array, infinity: float) -> Array:
        sums = [ends[each].sum() if is_finite(ends[each]).all() else infinity for each in groups.values()]
        return np.array(sums, object)

    lower, upper = totals(region.lower, -np.inf), totals(region.upper, np.inf)
    rows = Sparse.of(matrix[:, [each[0] for each in groups.values()]])
    return Program(RATIONAL.full(len(groups)), lower, upper, rows, region.targets, region.is_equality)


def _valid_range(
    derivation: Derivation, frame: Frame, parameter: Declaration, deadline: float
) -> ValidRange | None:
    """The limits are affine in the parameter or its reciprocal, so the valid values are an interval."""
    exponent = _exponent(derivation, parameter)
    if exponent is None:
        return None
    is_signed = parameter.kind in ("positive", "nonnegative")

    def region_at(level: Any) -> Region:
        return dual_region(derivation, frame.extended({parameter.name: level**exponent}))[1]

    def nearest_valid(level: Any) -> Any:
        """Newton's method on each shortfall in turn. They are concave, so it skips no valid level."""
        heading = 0
        for _ in range(_MOST_STEPS):
            shortfall = _shortfall(here := region_at(level), deadline)
            if shortfall is None:
                return level
            step = rational(10) ** (-2 * _EXTREME)
            slope = (shortfall(region_at(level + step)) - shortfall(here)) / step
            if not slope or heading * slope < 0:
                return None
            level, heading = level - shortfall(here) / slope, slope
            if is_signed and (level < 0 or (level == 0 and parameter.kind == "positive")):
                return None
        return None

    value = frame.values[parameter.name]
    near = nearest_valid(value**exponent)
    if near is None:
        return None
    huge, is_rising = rational(10) ** _EXTREME, near > value**exponent
    extreme = huge if is_rising else 1 / huge if is_signed else -huge
    far = nearest_valid(extreme)
    ends = [near**exponent, None if far is None or far == extreme else far**exponent]
    return ValidRange(
        parameter.name, value, Interval(*(ends if is_rising == (exponent == 1) else ends[::-1]))
    )


def _exponent(derivation: Derivation, parameter: Declaration) -> int | None:
    """1 or -1, if that is the parameter's only power in the constraints, and it multiplies no variable."""
    variables = [each.symbol for each in derivation.dual.unknowns]
    exponents = set()
    for row in derivation.rows:
        for monomial in normal_form(row.expression).terms:
            for base, exponent in monomial.factors:
                if parameter.symbol in symbols_in(base):
                    is_plain = base == parameter.symbol and not mentions(monomial, variables)
                    exponents.add(exponent if is_plain else 0)
    if exponents == {1} or (exponents == {-1} and parameter.kind == "positive"):
        return int(exponents.pop())
    return None
