"""The test of optimality: the duality gap and the KKT conditions, with an allowance for rounding.

The primal side is evaluated from the model as its author wrote it, and the dual side from the lowered
program, so neither a back end nor a fault in the lowering can make a wrong point pass.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from symsvm.derivations.numeric.arithmetic import is_finite
from symsvm.derivations.numeric.dual import Dual
from symsvm.derivations.numeric.program import Array, Program
from symsvm.solvers.recovery import Recovered, explicit, formulas
from symsvm.solvers.solution import Certificate

TOLERANCE = 1e-9
#: An objective this many roundings of its terms is taken to have cancelled to zero.
_CANCELLED = 10_000


@dataclass(frozen=True, eq=False)
class Assessment:
    """A certificate, in the number type of the problem, with what else the test found out."""

    certificate: Certificate
    #: The largest figure of the certificate.
    worst: float
    #: The rounding error to expect in the surplus of each variable's constraint.
    noise: Array
    #: The eliminated vectors that are zero to within rounding.
    vanishing: frozenset[str]
    #: The gap with its uncertainty, over the smallest share that a vector has in the objective.
    #: A small gap says little about w when ‖w‖² is a negligible part of the objective.
    blur: float
    #: A typical surplus: the objective per unit of multiplier.
    unit: Any
    #: What the gap is relative to.
    size: Any


@dataclass(frozen=True)
class _Energy:
    """An eliminated unknown's term curvature/2 * ‖unknown‖², as computed and if nothing in it cancelled."""

    value: Any
    uncancelled: Any
    error: Any
    vanishes: bool
    mismatch: Any


def assess(dual: Dual, recovered: Recovered) -> Assessment:
    derivation, program, frame = dual.instance.derivation, dual.program, recovered.frame
    known, arithmetic = formulas(derivation), frame.arithmetic
    point, prices, roundoff = recovered.candidate.point, recovered.candidate.prices, arithmetic.roundoff
    lengths, zero = abs(point), arithmetic.number(0)

    primal = known.objective(frame)
    bound = zero - program.objective(point, program.gradient(point, recovered.products))
    dual_value = bound if derivation.model.problem.sense == "minimize" else zero - bound
    energies = {name: _energy(dual, recovered, name, lengths) for name in dual.lifts}
    terms = abs(program.linear) @ lengths + abs(program.constant)
    size = max(abs(primal), abs(dual_value))
    uncancelled = terms or sum((each.uncancelled for each in energies.values()), zero)
    has_cancelled = size < _CANCELLED * roundoff * uncancelled
    size = uncancelled if has_cancelled else size

    violation = wrong_sign = slackness = zero
    for name, surplus_of in known.surpluses.items():
        surplus, multiplier = np.asarray(surplus_of(frame)).ravel(), np.asarray(frame.values[name]).ravel()
        slackness += abs(multiplier) @ abs(surplus)
        if name in known.equalities:
            violation = max(abs(surplus).max(), violation)
        else:
            violation, wrong_sign = max(-surplus.min(), violation), max(-multiplier.min(), wrong_sign)
    row_error, row_sizes = program.rows @ point - program.targets, _row_sizes(program, lengths)
    slackness += abs(prices) @ abs(row_error)
    row_misses = np.where(program.is_equality, abs(row_error), -row_error)

    weight = lengths.sum() + zero
    sizes = _surplus_sizes(dual, recovered)
    largest = sizes.max(initial=zero)
    unit = min(largest, size / weight) if weight else largest
    noise = roundoff * sizes
    rounding = roundoff * (terms + abs(primal) + abs(prices) @ row_sizes)
    if roundoff:
        rounding += _exposure(program, point, recovered.reduced, noise, weight)
        rounding += sum((each.error for each in energies.values()), zero)

    gap = _ratio(abs(primal - dual_value), size)
    residuals = {
        "primal feasibility": _ratio(violation, unit),
        "dual feasibility": _ratio(wrong_sign, lengths.max(initial=zero)),
        "stationarity": max(
            [_ratio(row_misses.max(initial=zero), row_sizes.max(initial=zero))]
            + [each.mismatch for each in energies.values()]
        ),
        "complementary slackness": _ratio(slackness, size),
    }
    figures = [gap + _ratio(rounding, size), *residuals.values()]
    worst = max(map(_float, figures))
    holds = bool(worst <= TOLERANCE if roundoff else not any(figures))
    doubt = abs(primal - dual_value) + slackness + rounding
    shares = [abs(energies[name].value) for name in recovered.coefficients]
    return Assessment(
        Certificate(primal, dual_value, gap, residuals, _ratio(rounding, size), arithmetic.name, holds),
        worst,
        noise,
        frozenset(name for name in recovered.coefficients if energies[name].vanishes),
        np.inf if has_cancelled else max((_float(_ratio(doubt, share)) for share in shares), default=0.0),
        unit,
        size,
    )


def _row_sizes(program: Program, lengths: Array) -> Array:
    return np.asarray(abs(program.rows) @ lengths + abs(program.targets))


def _surplus_sizes(dual: Dual, recovered: Recovered) -> Array:
    if not recovered.frame.arithmetic.bits:
        return np.asarray(abs(recovered.reduced) + 1)
    known = formulas(dual.instance.derivation)
    return dual.layout.join({name: size(recovered.frame) for name, size in known.surplus_sizes.items()})


def _exposure(program: Program, point: Array, reduced: Array, noise: Array, weight: Any) -> Any:
    """How far errors of `noise` in the surpluses could move the optimum.

    A surplus is worth its multiplier. One that may really be negative is worth the multiplier's upper bound,
    and where there is none, all the multipliers together.
    """
    may_fail = np.minimum(noise - reduced, noise)
    doubtful = (may_fail > 0).nonzero()[0]
    upper, held = program.upper[doubtful], point[doubtful]
    is_bounded = is_finite(upper)
    room = np.where(is_bounded, upper, np.where(held == 0, weight, held)) - held
    errors = np.concatenate([point * noise, room * may_fail[doubtful]])
    # Floats round each row by itself, so their errors add like independent ones.
    return abs(errors).sum() if errors.dtype == object else np.sqrt(errors @ errors)


def _energy(dual: Dual, recovered: Recovered, name: str, lengths: Array) -> _Energy:
    frame, lift = recovered.frame, dual.lifts[name]
    roundoff, zero = frame.arithmetic.roundoff, frame.arithmetic.number(0)
    value = frame.values[name]
    squares = value * value if lift.space is None else frame.ask("square", name)
    energy = _total(lift.curvature * squares) / 2
    if not roundoff:
        return _Energy(energy, zero, zero, not energy, zero)
    if name in frame.geometries:
        # The noise in the surpluses already holds this vector's.
        sizes = frame.ask("sizes", name)
        uncancelled = _total(lift.curvature * (sizes.coefficients * sizes.products).sum(axis=-1)) / 2
        return _Energy(energy, uncancelled, zero, abs(energy) <= 8 * roundoff * uncancelled, zero)
    sizes = abs(lift.matrix) @ lengths
    sizes = (sizes if lift.constant is None else sizes + abs(lift.constant)).reshape(lift.shape)
    curvature = lift.curvature
    if lift.space is not None:
        givens = dual.instance.derivation.model.spaces[lift.space].givens
        points = dual.instance.embeddings[lift.space].gram.points
        sizes = sizes @ (frame.absolute(givens[0].name) if len(givens) == 1 else abs(points)).reshape(
            points.shape
        )
        curvature = np.asarray(curvature)[..., None]
    error, mismatch = roundoff * sizes, zero
    if recovered.candidate.sharpened:
        difference = value - explicit(dual, lift, lift(recovered.candidate.point))
        mismatch = _ratio(np.max(abs(difference)), np.max(sizes))
    return _Energy(
        value=energy,
        uncancelled=_total(curvature * sizes * sizes) / 2,
        error=_total(curvature * error * (abs(value) + error)),
        vanishes=bool(np.all(abs(value) <= 100 * error)),
        mismatch=mismatch,
    )


def _total(values: Any) -> Any:
    return values.sum() if isinstance(values, np.ndarray) else values


def _ratio(amount: Any, scale: Any) -> Any:
    """A relative figure. Something measured against nothing is as wrong as can be."""
    if not amount:
        return abs(amount)
    return amount / scale if scale else amount / amount


def _float(value: Any) -> float:
    """A figure for comparing, with NaN as the worst."""
    return float(value) if value < 10**100 else np.inf
