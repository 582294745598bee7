"""Offsets that the optimum leaves open. As prices of the dual's rows, they range over a polyhedron."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from symsvm.derivations.numeric.arithmetic import Arithmetic, is_finite
from symsvm.derivations.numeric.dual import Dual
from symsvm.derivations.numeric.program import Array, Program, Sparse
from symsvm.solvers.linear_programs import lowest_vertex, rank
from symsvm.solvers.recovery import Recovered, formulas, recover, set_prices
from symsvm.solvers.solution import Interval

#: A quantity within this many roundings of a bound is on it.
_ROUNDINGS = 10_000
_FEW_ROWS = 16
#: The errors that a certificate allows can open a point to an interval of this relative width.
_NARROWEST = 1e-9


@dataclass(frozen=True, eq=False)
class ActiveSet:
    at_lower: Array
    at_upper: Array
    is_tight: Array

    @property
    def is_free(self) -> Array:
        return np.asarray(~(self.at_lower | self.at_upper))


def active_set(program: Program, point: Array, arithmetic: Arithmetic) -> ActiveSet:
    """The bounds and rows that hold with equality, to within rounding."""
    slack = _ROUNDINGS * arithmetic.roundoff * abs(point).max(initial=0)
    if arithmetic.is_float:
        at_lower, at_upper = point - slack <= program.lower, point + slack >= program.upper
    else:
        at_lower, at_upper = (
            is_finite(ends) & (abs(point - np.where(is_finite(ends), ends, point)) <= slack)
            for ends in (program.lower, program.upper)
        )
    is_tight = program.is_equality
    if not is_tight.all():
        reach = abs(program.rows) @ arithmetic.full(program.size, slack)
        is_tight = is_tight | (program.rows @ point - program.targets <= reach)
    return ActiveSet(at_lower, at_upper, is_tight)


def settle_offsets(
    dual: Dual, recovered: Recovered, active: ActiveSet
) -> tuple[Recovered, dict[str, Interval]]:
    """The interval of each scalar unknown that is not unique, and the solution at their midpoints."""
    region, arithmetic, candidate = dual.region, dual.instance.arithmetic, recovered.candidate
    scalars = {name: span.start for name, span in region.spans.items() if not region.shapes[name]}
    if not scalars:
        return recovered, {}
    if _are_determined(dual.program.rows, active, list(scalars.values())):
        return recovered, {}
    scale = max(abs(recovered.reduced).max(), abs(candidate.prices).max()) or arithmetic.number(1)
    changes = _price_changes(
        dual.program, active, recovered.reduced / scale, candidate.prices / scale, arithmetic
    )
    changes = _without_repeats(changes) if 1 < changes.size <= _FEW_ROWS else changes
    extremes = {name: _extremes(changes, row, arithmetic) for name, row in scalars.items()}
    intervals, change, narrowed = {}, arithmetic.full(changes.size), changes
    narrowest = _NARROWEST if arithmetic.is_float else _ROUNDINGS * arithmetic.roundoff
    # Each offset takes the middle of what the earlier ones leave it, so those with a middle go first.
    for name, ends in sorted(extremes.items(), key=lambda item: sum(end is None for end in item[1])):
        row = scalars[name]
        low, high = (None if end is None else end[row] for end in ends)
        if low is None or high is None or high - low > narrowest:
            prices = [None if end is None else candidate.prices[row] + scale * end for end in (low, high)]
            intervals[name] = _as_unknown(dual, recovered, name, prices)
            left = ends if narrowed is changes else _extremes(narrowed, row, arithmetic)
            found = [end for end in left if end is not None]
            change = (found[0] + found[-1]) / 2 if found else change
            narrowed = replace(narrowed, lower=narrowed.lower.copy(), upper=narrowed.upper.copy())
            narrowed.lower[row] = narrowed.upper[row] = change[row]
    if not intervals:
        return recovered, {}
    settled = replace(candidate, prices=candidate.prices + scale * change, products=recovered.products)
    return recover(dual, settled), intervals


def _are_determined(rows: Sparse, active: ActiveSet, wanted: list[int]) -> bool:
    """Whether the free variables' equations alone fix the wanted prices. False proves nothing."""
    counts = active.is_free[rows.columns] & active.is_tight[rows.rows]
    if rows.shape[0] == 1:
        return bool(counts.any() or not active.is_tight[0])
    is_alone = np.bincount(rows.columns[counts], minlength=rows.shape[1]) == 1
    is_fixed = ~active.is_tight
    is_fixed[rows.rows[counts & is_alone[rows.columns]]] = True
    tight = np.flatnonzero(active.is_tight)
    # In floats, a linear program soon costs less than a rank. In rationals it never does.
    if is_fixed[wanted].all() or (len(tight) > _FEW_ROWS and rows.values.dtype != object):
        return bool(is_fixed[wanted].all())
    equations = rows.take_rows(tight).take_columns(np.flatnonzero(active.is_free)).dense()
    others = equations[~np.isin(tight, wanted)]
    return rank(equations) - rank(others) == len(equations) - len(others)


def _price_changes(
    program: Program, active: ActiveSet, reduced: Array, prices: Array, arithmetic: Arithmetic
) -> Program:
    """The changes of the prices that keep each reduced gradient on its side of zero. They include 0."""
    kept = np.flatnonzero(~(active.at_lower & active.at_upper))
    signs = np.where(active.at_lower[kept], -1, 1).astype(reduced.dtype)
    rows = program.rows.take_columns(kept).T
    is_free, zeros = active.is_free[kept], arithmetic.full(len(prices))
    return Program(
        linear=zeros,
        lower=np.where(
            active.is_tight, np.where(program.is_equality, -np.inf, np.minimum(-prices, zeros)), zeros
        ),
        upper=np.where(active.is_tight, np.inf, zeros),
        rows=replace(rows, values=rows.values * signs[rows.rows]),
        targets=np.minimum(signs * reduced[kept], 0) * ~is_free + arithmetic.number(0),
        is_equality=is_free,
    )


def _without_repeats(changes: Program) -> Program:
    """Of the rows with the same coefficients, only the tightest. Thousands of samples leave a handful."""
    order = np.argsort(-changes.targets, kind="stable")
    patterns = np.column_stack([changes.rows.dense(), changes.is_equality])[order]
    _, firsts = np.unique(
        patterns.astype(str) if patterns.dtype == object else patterns, axis=0, return_index=True
    )
    kept = order[firsts]
    return replace(
        changes,
        rows=changes.rows.take_rows(kept),
        targets=changes.targets[kept],
        is_equality=changes.is_equality[kept],
    )


def _extremes(changes: Program, row: int, arithmetic: Arithmetic) -> list[Array | None]:
    """The points at which one price is least and greatest."""
    if changes.size == 1 and not changes.is_equality[changes.rows.rows].any():
        slopes = changes.rows @ arithmetic.full(1, 1)
        lows, highs = (list(changes.targets[side] / slopes[side]) for side in (slopes > 0, slopes < 0))
        lows += list(changes.lower[is_finite(changes.lower)])
        highs += list(changes.upper[is_finite(changes.upper)])
        return [
            arithmetic.full(1, pick(ends)) if ends else None for pick, ends in ((max, lows), (min, highs))
        ]
    cost = arithmetic.full(changes.size)
    cost[row] += 1
    return [lowest_vertex(replace(changes, linear=linear)) for linear in (cost, -cost)]


def _as_unknown(dual: Dual, recovered: Recovered, name: str, prices: list[Any]) -> Interval:
    frame, known = recovered.frame.extended({}), formulas(dual.instance.derivation)

    def value(price: Any) -> Any:
        set_prices(frame, known, {name: price})
        return frame.values[name]

    low, high = (None if price is None else value(price) for price in prices)
    is_rising = value(abs(frame.values[name]) + 1) > value(frame.arithmetic.number(0))
    return Interval(low, high) if is_rising else Interval(high, low)
