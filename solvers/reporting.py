"""What a search found, as a `Solution`: in the user's coordinates, and in floats or SymPy's numbers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from math import isqrt
from typing import Any

import numpy as np
from sympy import sqrt

from symsvm.derivations.derivation import Derivation
from symsvm.derivations.numeric.arithmetic import shown, to_sympy
from symsvm.derivations.numeric.bilinear import bilinear
from symsvm.derivations.numeric.dual import Dual
from symsvm.derivations.numeric.evaluate import Compiled, tabulated
from symsvm.derivations.numeric.frames import Frame
from symsvm.derivations.numeric.instances import once
from symsvm.derivations.numeric.program import Array
from symsvm.solvers.bands import band, decision_at_rows
from symsvm.solvers.centring import Move
from symsvm.solvers.escalation import Finding
from symsvm.solvers.guesses import Guess
from symsvm.solvers.infeasibility import Ray
from symsvm.solvers.predictor import predictor_of
from symsvm.solvers.recovery import formulas, set_prices
from symsvm.solvers.solution import Certificate, Interval, Solution, Status, ValidRange
from symsvm.solvers.tasks import Task
from symsvm.solvers.verdicts import Verdict
from symsvm.solvers.witnesses import rows_with_multipliers, witness_of

#: SymPy looks for square factors under a root, which is slow past this many bits.
_LONG_RADICAND = 512


@dataclass(frozen=True, eq=False)
class Reporter:
    task: Task
    #: The dual in floats, on data that `moves` has centred.
    rough: Dual
    moves: tuple[Move, ...]
    guess: Guess
    form: Any
    is_convex: bool

    def solution(self, finding: Finding) -> Solution:
        if isinstance(finding, Verdict):
            is_usable = finding.assessment.worst < np.inf and not (
                self.task.exact and finding.dual is self.rough
            )
            return self._solved(finding) if is_usable else self._with("uncertified")
        if isinstance(finding, Ray):
            # Under an indefinite kernel, no curvature along the ray does not mean that its vector is zero.
            if self.is_convex or not finding.dual.program.times(finding.direction).any():
                return self._with("infeasible", witness=witness_of(finding, self.task.exact))
            return self._with("uncertified")
        ranges = (
            ValidRange(r.parameter, self._shown(r.value), self._interval(r.interval)) for r in finding.ranges
        )
        return self._with("unbounded", valid_ranges=tuple(ranges))

    def _with(self, status: Status, **found: Any) -> Solution:
        task, givens = self.task, self.task.givens
        values = (
            {name: self._shown(givens.rational(name)) for name in givens.floats}
            if task.exact
            else givens.floats
        )
        return Solution(
            derivation=task.derivation,
            givens={**values, **{name: size for name, size in givens.sizes.items() if name[0] != "#"}},
            kernels=task.kernels,
            status=status,
            solver=self.guess.solver,
            form=self.form,
            exact=task.exact,
            iterations=self.guess.iterations,
            is_indefinite=not self.is_convex,
            **found,
        )

    def _solved(self, verdict: Verdict) -> Solution:
        derivation, recovered = self.task.derivation, verdict.recovered
        moves = self.moves if verdict.dual is self.rough else ()
        frame = self._final_frame(verdict, moves)
        values = {name: frame.values[name] for name in _reported(derivation) if name not in frame.geometries}
        vanishing = verdict.assessment.vanishing
        squares = {
            name: frame.ask("square", name) * (name not in vanishing) for name in recovered.coefficients
        }
        for move in (move for move in moves if move.is_vector):
            changed = move.undone(values)
            values |= changed
            squares |= {name: value @ value for name, value in changed.items() if name in squares}
        decision = _decision(derivation)
        return self._with(
            ("optimal" if self.is_convex else "stationary") if verdict.holds else "uncertified",
            certificate=self._certificate(verdict.assessment.certificate),
            values=self._all_shown(values),
            squared_norms=self._all_shown(squares),
            decisions=self._shown(decision(frame)) if decision else None,
            margin=self._margin(verdict),
            support=tuple(_support(verdict).tolist()),
            intervals={
                name: self._interval(interval, values[name] - recovered.frame.values[name])
                for name, interval in verdict.intervals.items()
            },
            predictor=predictor_of(verdict.dual.instance, frame, self.moves, self.task.exact),
            verdict=verdict,
        )

    def _final_frame(self, verdict: Verdict, moves: tuple[Move, ...]) -> Frame:
        """The solution for the targets as they were given, with no slack or vector that is only rounding."""
        recovered, frame = verdict.recovered, verdict.recovered.frame.extended({})
        for name in verdict.assessment.vanishing - frame.geometries.keys():
            frame.values[name], frame.cache = frame.arithmetic.full(frame.values[name].shape), {}
        prices = verdict.dual.region.bound_prices(recovered.reduced, recovered.candidate.point)
        set_prices(frame, formulas(self.task.derivation), prices)
        for move in (move for move in moves if not move.is_vector):
            frame.values |= move.undone(frame.values)
            frame.values |= {given.name: self.task.givens.floats[given.name] for given in move.givens}
        return frame

    def _margin(self, verdict: Verdict) -> Any:
        found, frame = band(self.task.derivation), verdict.recovered.frame
        if found is None or found.vectors <= verdict.assessment.vanishing:
            return None
        level, steepness = found.level(frame), found.steepness(frame)
        if not steepness > 0:
            return None
        if self.task.exact:
            return to_sympy(level) * _root(1 / steepness)
        return self._shown(level * level / steepness) ** 0.5 * (-1 if level < 0 else 1)

    def _certificate(self, found: Certificate) -> Certificate:
        primal, dual, gap = map(self._shown, (found.primal_objective, found.dual_objective, found.gap))
        residuals, rounding = self._all_shown(found.residuals), self._shown(found.rounding)
        return Certificate(primal, dual, gap, residuals, rounding, found.arithmetic, found.holds)

    def _interval(self, interval: Interval, shift: Any = 0) -> Interval:
        return Interval(
            *(None if end is None else self._shown(end + shift) for end in (interval.low, interval.high))
        )

    def _all_shown(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {name: self._shown(value) for name, value in values.items()}

    def _shown(self, value: Any) -> Any:
        return shown(value, self.task.exact)


def _root(square: Any) -> Any:
    radicand = int(square.numerator * square.denominator)
    is_quick = radicand.bit_length() < _LONG_RADICAND or isqrt(radicand) ** 2 == radicand
    return sqrt(to_sympy(square), evaluate=is_quick)


def _support(verdict: Verdict) -> Array:
    """The rows that the vector unknowns are built from or, if there are none, that have a multiplier."""
    dual, features = verdict.dual, verdict.dual.instance.derivation.model.features
    used = []
    for name, coefficients in verdict.recovered.coefficients.items():
        points = dual.instance.embeddings[dual.lifts[name].space or 0].layout
        if features and features.name in points.places:
            used.append(points.part(coefficients, features.name).nonzero()[0])
    if len(used) == 1:
        return np.asarray(used[0])
    return (
        np.unique(np.concatenate(used))
        if used
        else rows_with_multipliers(dual, verdict.recovered.candidate.point)
    )


@once
def _reported(derivation: Derivation) -> tuple[str, ...]:
    primal = derivation.primal
    multipliers = (constraint.multiplier for constraint in primal.constraints if constraint.multiplier)
    return tuple(each.name for each in (*primal.unknowns, *multipliers))


@once
def _decision(derivation: Derivation) -> Compiled | None:
    decision, features = decision_at_rows(derivation), derivation.model.features
    return None if decision is None or features is None else tabulated(bilinear(decision), features.indices)
