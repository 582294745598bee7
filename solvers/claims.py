"""Judging someone else's answer: unknowns, multipliers or both, against a certified optimum."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from symsvm.derivations.derivation import Derivation
from symsvm.derivations.errors import InputError
from symsvm.derivations.language.writing import relation_text
from symsvm.derivations.numeric.arithmetic import FLOATING
from symsvm.derivations.numeric.bilinear import bilinear
from symsvm.derivations.numeric.dual import Dual, lower_dual
from symsvm.derivations.numeric.evaluate import compiled, tabulated
from symsvm.derivations.numeric.frames import Frame
from symsvm.derivations.numeric.givens import bind, dimension_name, position, read_value
from symsvm.derivations.numeric.instances import instantiate, values_in
from symsvm.derivations.numeric.primal import lower_primal
from symsvm.derivations.numeric.spaces import KernelChoice
from symsvm.derivations.statements import Relation
from symsvm.solvers.backends import solve_program
from symsvm.solvers.recovery import Candidate, recover
from symsvm.solvers.solution import Solution
from symsvm.solvers.solve import solve


@dataclass(frozen=True)
class Violation:
    """`message` is a sentence that names the `condition`, where it fails, and by how much."""

    condition: str
    message: str


def judge(
    derivation: Derivation,
    claimed: Mapping[str, object],
    givens: Mapping[str, object],
    kernels: KernelChoice = None,
    tolerance: float = 1e-6,
) -> Violation | None:
    """The first condition that the claimed values miss by more than the relative tolerance. None if optimal.

    What is not claimed takes its best value, so a claim passes exactly when it is part of some optimum.
    """
    solution = solve(derivation, givens, kernels)
    bound = bind(derivation.model, givens)
    dual = lower_dual(instantiate(derivation, solution.kernels, values_in(bound, FLOATING), FLOATING))
    values = _read_claim(dual, claimed, bound.sizes)
    if solution.status != "optimal":
        reason = {
            "stationary": "the kernel is indefinite, so no point can be certified as optimal",
            "uncertified": "no optimum could be certified to compare with",
        }.get(solution.status, f"the problem is {solution.status}, so it has no optimum")
        return Violation("existence", f"The claim cannot hold: {reason}.")
    with np.errstate(all="ignore"):
        return next(_Claim(dual, solution, values, tolerance).violations(), None)


def _read_claim(dual: Dual, claimed: Mapping[str, object], sizes: Mapping[str, int]) -> dict[str, Any]:
    primal, model = dual.instance.derivation.primal, dual.instance.derivation.model
    multipliers = (constraint.multiplier for constraint in primal.constraints if constraint.multiplier)
    declared = {each.name: each for each in (*primal.unknowns, *multipliers)}
    if not claimed:
        raise InputError(f"the claim is empty. Give values for some of {', '.join(declared)}")
    values, known = {}, {name: (size, "the data") for name, size in sizes.items()}
    for name, value in claimed.items():
        if name not in declared:
            raise InputError(
                f"{model.name} has no unknown or multiplier `{name}`. It has {', '.join(declared)}"
            )
        if name in dual.instance.frame.geometries:
            raise InputError(f"`{name}` has no components under this kernel. Claim the multipliers instead")
        array = np.asarray(value)
        is_one_row = (
            array.ndim == len(declared[name].indices) + (declared[name].kind == "vector") + 1
            and len(array) == 1
        )
        values[name] = read_value(declared[name], array[0] if is_one_row else array, known)[1]
    for number, space in enumerate(model.spaces):
        for name in (vector.name for vector in space.unknowns if vector.name in values):
            if values[name].shape[-1] != (dimension := sizes[dimension_name(number)]):
                raise InputError(
                    f"`{name}` has {values[name].shape[-1]} components, but the data has {dimension}"
                )
    variables = set(dual.layout.places)
    if (set(values) - {each.name for each in primal.unknowns}) and (missing := variables - set(values)):
        raise InputError(f"a claim about the multipliers also needs {', '.join(sorted(missing))}")
    return values


@dataclass(frozen=True, eq=False)
class _Claim:
    dual: Dual
    solution: Solution
    values: Mapping[str, Any]
    tolerance: float

    def violations(self) -> Iterator[Violation]:
        derivation = self.solution.derivation
        unknowns = {u.name: self.values[u.name] for u in derivation.primal.unknowns if u.name in self.values}
        if len(unknowns) < len(self.values):
            point = self.dual.layout.join(self.values)
            recovered = recover(self.dual, Candidate(point, np.zeros(len(self.dual.program.targets))))
            implied = recovered.frame
            yield from self._dual_feasibility(implied)
            yield from self._stationarity(implied)
            yield from self._dual_optimality(point)
            if self._is_ours(point, unknowns):
                return
            unknowns = {name: implied.values[name] for name in recovered.coefficients} | unknowns
        if unknowns:
            yield from self._primal(unknowns)

    @property
    def _sign(self) -> int:
        return 1 if self.solution.derivation.model.problem.sense == "minimize" else -1

    @property
    def _slack(self) -> float:
        """By how much a constraint may be missed."""
        assert self.solution.verdict
        return self.tolerance * float(self.solution.verdict.assessment.unit)

    @property
    def _optimum(self) -> float:
        return float(self.solution.primal_objective or 0)

    @property
    def _allowance(self) -> float:
        assert self.solution.verdict
        return self.tolerance * float(self.solution.verdict.assessment.size)

    def _is_ours(self, point: Any, unknowns: Mapping[str, Any]) -> bool:
        """Whether the claim is the certified solution, rounded. Its w may cancel in floats."""
        pairs = [(point, self.dual.layout.join(self.solution.values))]
        pairs += [(value, self.solution.values[name]) for name, value in unknowns.items()]
        return all(np.max(abs(theirs - ours)) <= 1e-15 * np.max(np.abs(ours)) for theirs, ours in pairs)

    def _dual_feasibility(self, frame: Frame) -> Iterator[Violation]:
        for constraint in self.solution.derivation.dual.constraints:
            for link in constraint.relation.links:
                size = np.max(compiled(bilinear(link.surplus), link.indices, True)(frame))
                yield from self._broken("dual feasibility", link, frame, self.tolerance * size)

    def _stationarity(self, implied: Frame) -> Iterator[Violation]:
        derivation = self.solution.derivation
        determined = [each.unknown for each in derivation.eliminated] + [
            d.subject for d in derivation.removed
        ]
        for name in (each.name for each in determined if each.name in self.values):
            error = np.max(abs(self.values[name] - implied.values[name]))
            scale = max(np.max(abs(self.values[name])), np.max(abs(implied.values[name])))
            # The objective is flat to second order at its minimum, hence the root.
            if not error <= self.tolerance**0.5 * scale and error**2 > self._allowance * self.tolerance:
                cause = f"`{name}` differs by {error:.3g} from the value that the multipliers give it"
                yield Violation("stationarity", f"Stationarity fails: {cause}.")

    def _dual_optimality(self, point: Any) -> Iterator[Violation]:
        reached = -self._sign * float(self.dual.program.objective(point))
        if not abs(reached - self._optimum) <= self._allowance:
            yield Violation(
                "duality gap",
                f"The multipliers are feasible but not optimal: the dual objective is {reached:.10g}, "
                f"and the optimum is {self._optimum:.10g}, so there is a duality gap."
                + self._worst_slackness(point),
            )

    def _worst_slackness(self, point: Any) -> str:
        """The multiplier that complementary slackness with the true optimum objects to most."""
        assert self.solution.verdict
        best = self.solution.verdict.recovered
        losses = best.reduced.astype(float) * (point - best.candidate.point.astype(float))
        name, loss = max(self.dual.layout.split(losses).items(), key=lambda item: np.max(item[1]))
        if not np.max(loss) > self._allowance:
            return ""
        worst = np.argmax(loss)
        where = f" at {position(worst, loss.shape)}" if loss.ndim else ""
        return (
            f" Complementary slackness fails{where}: `{name}` is {np.ravel(self.values[name])[worst]:.6g}, "
            f"and must be {np.ravel(self.solution.values[name])[worst]:.6g}."
        )

    def _primal(self, unknowns: Mapping[str, Any]) -> Iterator[Violation]:
        """Under a large C, a miss of one rounding costs more than the tolerance, so small misses are free."""
        found = next(self._primal_violations(unknowns, 0), None)
        if found and next(self._primal_violations(unknowns, self._slack / 2), None):
            yield found

    def _primal_violations(self, unknowns: Mapping[str, Any], relaxed_by: float) -> Iterator[Violation]:
        derivation, frame = self.solution.derivation, self._completed(unknowns, relaxed_by)
        for constraint in derivation.primal.constraints:
            yield from self._broken("primal feasibility", constraint.relation, frame, self._slack)
        reached = self._sign * float(compiled(bilinear(derivation.primal.objective))(frame))
        if not self._sign * (reached - self._optimum) <= self._allowance:
            yield Violation(
                "duality gap",
                f"The point is feasible but not optimal: its objective is {reached:.10g}, and the optimum is "
                f"{self._optimum:.10g}, so there is a duality gap. {self._farthest(unknowns)}",
            )

    def _farthest(self, unknowns: Mapping[str, Any]) -> str:
        names = sorted(unknowns.keys() & self.values.keys())
        if not names:
            return "That point is the best that the multipliers allow, so complementary slackness fails."
        error, name = max(
            (np.max(abs(self.values[name] - self.solution.values[name])), name) for name in names
        )
        return f"Stationarity fails: `{name}` is {error:.3g} from an optimal value."

    def _completed(self, unknowns: Mapping[str, Any], relaxed_by: float) -> Frame:
        """The claimed unknowns with the best values of the rest, or the optimum's if none are feasible."""
        instance = self.dual.instance
        rest = [each.name for each in instance.derivation.primal.unknowns if each.name not in unknowns]
        if not rest:
            return instance.frame.extended(unknowns)
        relaxed = dict.fromkeys(self.dual.layout.places, relaxed_by)
        primal = lower_primal(instance, unknowns, relaxed)
        outcome = solve_program(primal.program)
        found = primal.unknowns(outcome.point) if outcome.status == "converged" else self.solution.values
        return primal.frame.extended({name: found[name] for name in rest})

    def _broken(self, condition: str, relation: Relation, frame: Frame, slack: float) -> Iterator[Violation]:
        surplus = np.asarray(tabulated(bilinear(relation.surplus), relation.indices)(frame))
        misses = abs(surplus) if relation.sign == "=" else -surplus
        if not misses.max() <= slack:
            where = f" at {position(np.argmax(misses), misses.shape)}" if misses.ndim else ""
            cause = f"{relation_text(relation)} is violated by {misses.max():.3g}{where}"
            yield Violation(condition, f"{condition.capitalize()} fails: {cause}.")
