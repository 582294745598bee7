"""How far a point is from the optimality conditions, in units taken from the program itself."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from math import isnan

import numpy as np

from symsvm.derivations.numeric.program import Array, GramOperator, Program
from symsvm.solvers.outcome import Outcome, Status

CONVERGED = 1e-9
#: A residual that no further step can improve.
ROUNDING = 1e-14
#: Past this many times its natural size, a variable with no bound is taken to have none at the optimum.
RUNAWAY = 1e11
TINY = float(np.finfo(float).tiny) ** 0.5


@dataclass(frozen=True, eq=False)
class Judge:
    """A program with the sizes that make its residuals comparable."""

    program: Program

    @cached_property
    def curvatures(self) -> Array:
        """An estimate from above of each diagonal entry of Q."""
        program = self.program
        total = np.zeros(program.size) if program.diagonal is None else abs(program.diagonal)
        for term in program.kernels:
            total += (abs(term.spread.T) @ _lengths(term.gram)) ** 2
        if program.factors is not None and program.factor_weights is not None:
            total += abs(program.factor_weights) @ program.factors**2
        if program.coupling is not None:
            total += abs(program.coupling) @ np.ones(program.size)
        return total

    @cached_property
    def units(self) -> Array:
        """The change in each variable that moves some row by 1. A primal's w and b differ in this."""
        largest = np.zeros(self.program.size)
        np.maximum.at(largest, self.program.rows.columns, abs(self.program.rows.values))
        return np.asarray(1 / np.where(largest > 0, largest, largest.max(initial=0) or 1))

    def pull(self, point: Array, prices: Array, gradient: Array) -> float:
        """The size of the terms that cancel in the reduced gradient, per unit."""
        roots = np.sqrt(self.curvatures)
        # Where everything cancels, rounding in Q v is all that is left to compare with.
        floor = 1e-5 * roots * (roots @ abs(point))
        terms = abs(self.program.linear) + abs(gradient) + abs(self.program.rows.T) @ abs(prices) + floor
        return float((terms * self.units).max(initial=TINY))

    def violations(self, point: Array, prices: Array, gradient: Array) -> Array:
        """How strongly each variable is drawn in a direction open to it; negative if held at its bound."""
        reduced = (gradient - self.program.rows.T @ prices) * self.units
        down = np.where(point > self.program.lower, reduced, -np.inf)
        return np.maximum(down, np.where(point < self.program.upper, -reduced, -np.inf))

    def surpluses(self, point: Array) -> Array:
        """Each row's left side minus its right, relative to the size of its terms."""
        program = self.program
        terms = abs(program.rows) @ abs(point) + abs(program.targets)
        floor = 1e-3 * (abs(point) / self.units).max(initial=TINY)
        return np.asarray((program.rows @ point - program.targets) / (terms + floor))

    def outcome(
        self,
        solver: str,
        point: Array,
        prices: Array,
        iterations: int,
        products: tuple[Array, ...] | None = None,
    ) -> Outcome:
        program = self.program
        point = point.clip(program.lower, program.upper)
        prices = np.where(program.is_equality, prices, np.maximum(prices, 0))
        products = products or program.products(point)
        gradient = program.gradient(point, products)
        pull, surpluses = self.pull(point, prices, gradient), self.surpluses(point)
        is_active = program.is_equality | (prices / pull > surpluses)
        row_errors = np.where(is_active, abs(surpluses), prices / pull)
        worst = self.violations(point, prices, gradient).max(initial=0)
        residual = float(row_errors.max(initial=worst / pull))
        residual = np.inf if isnan(residual) else residual
        status: Status = "converged" if residual <= CONVERGED else "failed"
        if worst > 1e-3 * self._slope and self._has_run_away(point):
            status = "unbounded"
        prices = np.where(is_active, prices, 0)
        bounds = (point == program.lower, point == program.upper)
        return Outcome(
            status, solver, point, prices, gradient, products, *bounds, is_active, residual, iterations
        )

    @cached_property
    def _slope(self) -> float:
        return float((abs(self.program.linear) * self.units).max(initial=0))

    @cached_property
    def stiffness(self) -> float:
        """The largest curvature per unit, or with none, the one that makes a step of 1 natural."""
        return float((self.curvatures * self.units**2).max(initial=0)) or self._slope or 1.0

    def _has_run_away(self, point: Array) -> bool:
        is_open = np.isinf(np.where(point > 0, self.program.upper, self.program.lower))
        reach = (abs(point) / self.units)[is_open].max(initial=0)
        return bool(self._slope > 0 and reach * self.stiffness > RUNAWAY * self._slope)


def _lengths(gram: GramOperator) -> Array:
    """Each point's length in feature space. An indefinite kernel can be 0 on the diagonal alone."""
    diagonal = gram.diagonal()
    if gram.features is None and diagonal.min(initial=1) <= 0:
        diagonal = np.maximum(abs(diagonal), abs(gram.block(np.arange(1))[0]))
    return np.asarray(np.sqrt(abs(diagonal)))
