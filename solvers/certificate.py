"""The test of optimality: the duality gap and the KKT conditions, with an allowance for rounding.

The primal side is evaluated from the model as its author wrote it, and the dual side from the lowered
program, so neither a back end nor a fault in the lowering can make a wrong point pass.
"""

from __future__ import annotations

from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np

from symsvm.derivations.numeric.arithmetic import is_finite
from symsvm.derivations.numeric.dual import Dual
from symsvm.derivations.numeric.program import Array, GramOperator, Program
from symsvm.solvers.penalties import penalty_of
from symsvm.solvers.recovery import Recovered, formulas
from symsvm.solvers.solution import Certificate

TOLERANCE = 1e-9
#: An objective within this many roundings of its terms is taken to have cancelled to zero.
_CANCELLED = 10_000
#: Unless the points' squared distances are below this share of their squared lengths, which make those terms.
_LEAST_SPREAD = 1e-3


@dataclass(frozen=True, eq=False)
class Assessment:
    """A certificate, in the number type of the problem, with what else the test found out."""

    certificate: Certificate
    #: The largest figure of the certificate.
    worst: float
    #: What the gap is relative to.
    size: Any
    #: A typical surplus: the objective per unit of multiplier.
    unit: Any
    #: The rounding error to expect in the surplus of each variable's constraint.
    noise: Array
    #: The eliminated vectors that are zero, as far as the arithmetic can tell.
    vanishing: frozenset[str]
    #: The gap with its uncertainty, over the smallest share that a vector has in the objective.
    #: A small gap says little about w when ‖w‖² is a negligible part of the objective.
    blur: float


@dataclass(frozen=True)
class _Misses:
    """By how much the KKT conditions fail, before any scaling."""

    #: The largest violation of a constraint, and of one that a squared slack could absorb.
    hard: Any
    soft: Any
    wrong_sign: Any
    #: Σ |multiplier * surplus|, and the cost of absorbing the soft violations.
    slackness: Any


def assess(dual: Dual, recovered: Recovered) -> Assessment:
    derivation, program, frame = dual.instance.derivation, dual.program, recovered.frame
    roundoff, zero = frame.arithmetic.roundoff, frame.arithmetic.number(0)
    point, prices = recovered.candidate.point, recovered.candidate.prices
    lengths = abs(point)

    primal = formulas(derivation).objective(frame)
    bound = zero - program.objective(point, program.gradient(point, recovered.products))
    dual_value = bound if derivation.model.problem.sense == "minimize" else zero - bound
    penalties = {name: penalty_of(dual, recovered, name, lengths) for name in dual.lifts}
    misses, sizes = _misses(dual, recovered), _surplus_sizes(dual, recovered)
    weight, largest, noise = lengths.sum(), sizes.max(), roundoff * sizes
    row_miss, row_size, row_slackness, row_terms = _rows(program, point, prices, lengths, zero)
    terms = abs(program.linear) @ lengths + abs(program.constant)
    exposure = _exposure(program, point, recovered.reduced, noise, weight) if roundoff else zero
    rounding = sum(
        [each.error for each in penalties.values()], exposure + roundoff * (terms + abs(primal) + row_terms)
    )

    # With no linear terms the penalties' own are left, and with no multipliers the constraints'.
    uncancelled = (
        terms or sum([each.uncancelled for each in penalties.values()], zero) or _ratio(exposure, roundoff)
    )
    has_cancelled = max(abs(primal), abs(dual_value)) < _CANCELLED * roundoff * uncancelled
    if has_cancelled and not terms and frame.arithmetic.is_float:
        has_cancelled = all(_is_resolved(term.gram) for term in program.kernels)
    size = uncancelled if has_cancelled else max(abs(primal), abs(dual_value))
    unit = min(largest, size / weight) if weight else largest

    difference, slackness = abs(primal - dual_value), misses.slackness + row_slackness
    gap, uncertainty = _ratio(difference, size), _ratio(rounding, size)
    mismatches = [_ratio(each.mismatch, each.extent) for each in penalties.values()]
    residuals = {
        "primal feasibility": max(_ratio(misses.hard, unit), _ratio(misses.soft, largest)),
        "dual feasibility": _ratio(misses.wrong_sign, lengths.max()),
        "stationarity": max([_ratio(row_miss, row_size), *mismatches]),
        "complementary slackness": _ratio(slackness, size),
    }
    figures = [gap + uncertainty, *residuals.values()]
    worst = max(map(_float, figures))
    holds = bool(worst <= TOLERANCE if roundoff else not any(figures))
    vectors = {name: penalties[name] for name in recovered.coefficients}
    blurs = [_float(_ratio(difference + slackness + rounding, abs(each.value))) for each in vectors.values()]
    return Assessment(
        Certificate(primal, dual_value, gap, residuals, uncertainty, frame.arithmetic.name, holds),
        worst=worst,
        size=size,
        unit=unit,
        noise=noise,
        vanishing=frozenset(
            name for name, each in vectors.items() if each.vanishes(None if has_cancelled else unit)
        ),
        blur=np.inf if has_cancelled else max(blurs, default=0.0),
    )


def _is_resolved(gram: GramOperator) -> bool:
    """Whether the points differ in feature space by more than rounding the kernel's values could hide."""
    if gram.features is not None:
        return True
    squares = gram.diagonal()
    distances = squares + squares[0] - 2 * gram.block(np.arange(1))[0]
    return bool(abs(distances).max() >= _LEAST_SPREAD * abs(squares).max())


def _misses(dual: Dual, recovered: Recovered) -> _Misses:
    frame, known, diagonal = recovered.frame, formulas(dual.instance.derivation), dual.program.diagonal
    hard = soft = wrong_sign = slackness = frame.arithmetic.number(0)
    for name, surplus_of in known.surpluses.items():
        surplus, multiplier = np.ravel(surplus_of(frame)), np.ravel(frame.values[name])
        slackness += abs(multiplier * surplus).sum()
        if name in known.equalities:
            surplus = -abs(surplus)
        else:
            wrong_sign = max(-multiplier.min(), wrong_sign)
        if diagonal is not None and name in dual.layout.places:
            give = diagonal[dual.layout.span(name)]
            absorbed = (give > 0) & (surplus < 0)
            slackness += (surplus[absorbed] ** 2 / (2 * give[absorbed])).sum()
            soft, surplus = max(-surplus.min(), soft), surplus * ~absorbed
        hard = max(-surplus.min(), hard)
    return _Misses(hard, soft, wrong_sign, slackness)


def _rows(program: Program, point: Array, prices: Array, lengths: Array, zero: Any) -> tuple[Any, ...]:
    """The rows' largest violation and largest terms, then the worth of each at the rows' prices."""
    if not len(prices):
        return (zero,) * 4
    errors, sizes = program.rows @ point - program.targets, abs(program.rows) @ lengths + abs(program.targets)
    distances, worth = abs(errors), abs(prices)
    miss = max(np.where(program.is_equality, distances, -errors).max(), zero)
    wrong_price = np.where(program.is_equality, zero, worth - prices) @ sizes
    return miss, sizes.max(), worth @ distances + wrong_price, worth @ sizes


def _surplus_sizes(dual: Dual, recovered: Recovered) -> Array:
    if not recovered.frame.arithmetic.bits:
        return np.asarray(abs(recovered.reduced) + 1)
    known = formulas(dual.instance.derivation)
    return dual.layout.join({name: size(recovered.frame) for name, size in known.surplus_sizes.items()})


def _exposure(program: Program, point: Array, reduced: Array, noise: Array, weight: Any) -> Any:
    """How far errors of `noise` in the surpluses could move the optimum.

    A surplus is worth its multiplier. One that may really be negative is worth the multiplier's upper bound,
    and if it has neither, all the multipliers together.
    """
    upper = program.upper
    worth = np.where(is_finite(upper), upper, np.where(point == 0, weight, point))
    errors = noise * np.where(reduced < noise, np.maximum(worth, abs(point)), point)
    # Floats round each row by itself, so their errors add like independent ones.
    return abs(errors).sum() if errors.dtype == object else sqrt(errors @ errors)


def _ratio(amount: Any, scale: Any) -> Any:
    """A relative figure. Something measured against nothing is as wrong as can be."""
    if not amount:
        return abs(amount)
    return amount / scale if scale else amount / amount


def _float(value: Any) -> float:
    """A figure for comparing, with NaN as the worst."""
    return float(value) if value < 10**100 else np.inf
