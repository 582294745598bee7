"""What a search found, as a `Solution`: in the user's coordinates, and in floats or SymPy's numbers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import isqrt
from typing import Any

import numpy as np
from sympy import sqrt

from symsvm.derivations.derivation import Derivation
from symsvm.derivations.errors import InputError
from symsvm.derivations.numeric.arithmetic import RATIONAL, elementwise, to_sympy
from symsvm.derivations.numeric.bilinear import bilinear
from symsvm.derivations.numeric.dual import Dual
from symsvm.derivations.numeric.evaluate import Compiled, tabulated
from symsvm.derivations.numeric.instances import once, values_in
from symsvm.derivations.numeric.program import Array
from symsvm.derivations.numeric.spaces import Embedding
from symsvm.solvers.bands import band, decision_at_rows
from symsvm.solvers.centring import Move
from symsvm.solvers.definiteness import is_convex
from symsvm.solvers.escalation import Finding
from symsvm.solvers.guesses import Guess
from symsvm.solvers.infeasibility import Ray
from symsvm.solvers.predictor import predictor_of
from symsvm.solvers.recovery import explicit, formulas, set_prices
from symsvm.solvers.solution import Certificate, Interval, Solution, Status, ValidRange, Witness
from symsvm.solvers.tasks import Task
from symsvm.solvers.verdicts import Verdict


@dataclass(frozen=True, eq=False)
class Reporter:
    task: Task
    #: The dual in floats, on data that `moves` has centred.
    rough: Dual
    moves: tuple[Move, ...]
    guess: Guess
    form: Any

    def solution(self, finding: Finding) -> Solution:
        if isinstance(finding, Verdict):
            return self._solved(finding)
        if isinstance(finding, Ray):
            is_proof = self._is_convex or not np.any(finding.dual.program.times(finding.direction))
            return (
                self._with("infeasible", witness=self._witness(finding))
                if is_proof
                else self._with("uncertified")
            )
        ranges = (
            ValidRange(r.parameter, self._shown(r.value), self._interval(r.interval)) for r in finding.ranges
        )
        return self._with("unbounded", valid_ranges=tuple(ranges))

    @cached_property
    def _is_convex(self) -> bool:
        return is_convex(self.rough.instance)

    def _with(self, status: Status, **found: Any) -> Solution:
        task, givens = self.task, self.task.givens
        values = self._all_shown(values_in(givens, RATIONAL)) if task.exact else givens.floats
        sizes = {name: size for name, size in givens.sizes.items() if not name.startswith("#")}
        shown = {name: values[name] for name in givens.floats} | sizes
        return Solution(
            task.derivation,
            shown,
            task.kernels,
            status,
            self.guess.solver,
            self.form,
            task.exact,
            self.guess.iterations,
            is_indefinite=not self._is_convex,
            **found,
        )

    def _solved(self, verdict: Verdict) -> Solution:
        if not np.isfinite(verdict.assessment.worst) or (self.task.exact and verdict.dual is self.rough):
            return self._with("uncertified")
        derivation, recovered = self.task.derivation, verdict.recovered
        frame = recovered.frame.extended({})
        # A slack that is one rounding away from 0 is shown as 0.
        set_prices(
            frame,
            formulas(derivation),
            verdict.dual.region.bound_prices(recovered.reduced, recovered.candidate.point),
        )
        moves = self.moves if verdict.dual is self.rough else ()
        for move in (move for move in moves if not move.is_vector):
            frame.values |= move.undone(frame.values) | {
                g.name: self.task.givens.floats[g.name] for g in move.givens
            }
        values = {name: frame.values[name] for name in _reported(derivation) if name not in frame.geometries}
        squares = {name: frame.ask("square", name) for name in recovered.coefficients}
        vanishing = set(verdict.assessment.vanishing)
        for move in (move for move in moves if move.is_vector):
            changed = move.undone(values)
            values |= changed
            squares |= {name: value @ value for name, value in changed.items() if name in squares}
            vanishing -= {name for name, value in changed.items() if np.any(value)}
        intervals = {
            name: _shifted(interval, values[name] - recovered.frame.values[name])
            for name, interval in verdict.intervals.items()
        }
        decision = _decision(derivation)
        decisions = decision(frame) if decision else None
        return self._with(
            ("optimal" if self._is_convex else "stationary") if verdict.holds else "uncertified",
            certificate=self._certificate(verdict.assessment.certificate),
            values=self._all_shown(values),
            squared_norms=self._all_shown({n: s * (n not in vanishing) for n, s in squares.items()}),
            decisions=None if decisions is None else self._shown(decisions),
            margin=self._margin(verdict),
            support=tuple(support_of(verdict.dual, recovered.candidate.point).tolist()),
            intervals={name: self._interval(interval) for name, interval in intervals.items()},
            predictor=predictor_of(verdict.dual.instance, frame, moves, self.task.exact),
            verdict=verdict,
        )

    def _margin(self, verdict: Verdict) -> Any:
        found, frame = band(self.task.derivation), verdict.recovered.frame
        if found is None or found.vectors <= verdict.assessment.vanishing:
            return None
        level, steepness = found.level(frame), found.steepness(frame)
        if not steepness > 0:
            return None
        if self.task.exact:
            return to_sympy(level) * exact_root(1 / steepness)
        return self._shown(level * level / steepness) ** 0.5 * (-1 if level < 0 else 1)

    def _witness(self, ray: Ray) -> Witness:
        dual, model = ray.dual, self.task.derivation.model
        direction, weights, point = ray.direction / abs(ray.direction).sum(), None, None
        for lift in dual.lifts.values():
            if (
                model.features
                and model.target
                and model.target.kind == "label"
                and len(lift.shape) == 1
                and lift.space is not None
            ):
                embedding, labels = (
                    dual.instance.embeddings[lift.space],
                    dual.instance.frame.values[model.target.name],
                )
                if model.features.name not in embedding.places:
                    continue
                whole = lift.matrix @ direction + RATIONAL.number(0)
                signed = embedding.part(whole, model.features.name) * labels
                half = signed[labels > 0].sum()
                if half and (signed >= 0).all() and abs(whole).sum() == signed.sum() == 2 * half:
                    direction, weights = direction / half, self._shown(signed / half)
                    if embedding.gram.kernel.is_linear:
                        point = self._shown(explicit(dual, lift, np.maximum(whole, 0) / half))
                    break
        rows = support_of(dual, direction, by_multiplier=weights is None)
        return Witness(self._all_shown(dual.layout.split(direction)), tuple(rows.tolist()), weights, point)

    def _certificate(self, found: Certificate) -> Certificate:
        return replace(
            found,
            primal_objective=self._shown(found.primal_objective),
            dual_objective=self._shown(found.dual_objective),
            gap=self._shown(found.gap),
            residuals=self._all_shown(found.residuals),
            rounding=self._shown(found.rounding),
        )

    def _interval(self, interval: Interval) -> Interval:
        return Interval(*(None if end is None else self._shown(end) for end in (interval.low, interval.high)))

    def _all_shown(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {name: self._shown(value) for name, value in values.items()}

    def _shown(self, value: Any) -> Any:
        return shown(value, self.task.exact)


def shown(value: Any, exact: bool) -> Any:
    """A number or an array as users get it."""
    if exact:
        return elementwise(to_sympy, value)[()]
    try:
        return (
            np.asarray(value, float) if isinstance(value, np.ndarray) and value.ndim else float(value) + 0.0
        )
    except OverflowError:
        raise InputError("the answer is too large for floats. Rescale the data, or use exact mode") from None


def exact_root(square: Any) -> Any:
    """The square root of a fraction, as SymPy writes it. Its search for factors is slow on long ones."""
    radicand = int(square.numerator * square.denominator)
    if radicand.bit_length() < 512 or isqrt(radicand) ** 2 == radicand:
        return sqrt(to_sympy(square))
    return sqrt(to_sympy(square), evaluate=False)


def support_of(dual: Dual, point: Array, by_multiplier: bool = False) -> Array:
    """The rows that the vector unknowns are built from or, failing that, that have a multiplier."""
    model = dual.instance.derivation.model
    features = model.features
    used = []
    for lift in () if by_multiplier else dual.lifts.values():
        embedding: Embedding | None = None if lift.space is None else dual.instance.embeddings[lift.space]
        if embedding and features and features.name in embedding.places and len(features.indices) == 1:
            coefficients = embedding.part((lift.matrix @ point).reshape(lift.shape), features.name)
            used.append((coefficients != 0).reshape(-1, coefficients.shape[-1]).any(axis=0).nonzero()[0])
    if not used:
        rows = (features.indices if features else model.indices)[:1]
        multipliers = dual.layout.split(point)
        for each in dual.instance.derivation.dual.unknowns:
            axes = [axis for axis, index in enumerate(each.indices) if index.size == rows[0].size]
            used += [np.nonzero(multipliers[each.name])[axis] for axis in axes]
    return (
        used[0]
        if len(used) == 1 and not by_multiplier
        else np.unique(np.concatenate([[], *used])).astype(int)
    )


def _shifted(interval: Interval, by: Any) -> Interval:
    return Interval(*(None if end is None else end + by for end in (interval.low, interval.high)))


@once
def _reported(derivation: Derivation) -> tuple[str, ...]:
    primal = derivation.primal
    multipliers = (constraint.multiplier for constraint in primal.constraints if constraint.multiplier)
    return tuple(each.name for each in (*primal.unknowns, *multipliers))


@once
def _decision(derivation: Derivation) -> Compiled | None:
    decision, features = decision_at_rows(derivation), derivation.model.features
    return None if decision is None or features is None else tabulated(bilinear(decision), features.indices)
