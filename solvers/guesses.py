"""Candidates for the dual's optimum, from each floating-point back end on either form."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from symsvm.derivations.numeric.dual import Dual
from symsvm.derivations.numeric.primal import Primal, lower_primal
from symsvm.derivations.progress import report
from symsvm.solvers.backends import attempts
from symsvm.solvers.outcome import Outcome
from symsvm.solvers.recovery import Candidate, formulas


@dataclass(frozen=True, eq=False)
class Guess:
    solver: str
    iterations: int
    candidate: Candidate
    #: Whether the back end thinks that there is no solution.
    is_doubtful: bool


def guesses(dual: Dual, form: str, solver: str) -> Iterator[Guess]:
    primal = lower_primal(dual.instance) if form == "primal" else None
    for outcome in attempts(
        (primal or dual).program, solver, progress=lambda now: report(f"{now.solver} rounds", now.iteration)
    ):
        candidate = (
            _from_primal(dual, primal, outcome)
            if primal
            else Candidate(outcome.point, outcome.prices, outcome.products)
        )
        yield Guess(
            outcome.solver, outcome.iterations, candidate, outcome.status in ("infeasible", "unbounded")
        )


def _from_primal(dual: Dual, primal: Primal, outcome: Outcome) -> Candidate:
    """The primal's multipliers as the point, and its own values for the unknowns."""
    reduced = outcome.gradient - primal.program.rows.T @ outcome.prices
    multipliers = {name: np.zeros(shape) for name, (_, shape) in dual.layout.places.items()}
    multipliers |= primal.region.row_prices(outcome.prices) | primal.region.bound_prices(
        reduced, outcome.point
    )
    point = dual.layout.join(multipliers).clip(dual.program.lower, dual.program.upper)
    unknowns = primal.unknowns(outcome.point)
    frame, known = primal.frame.extended(unknowns), formulas(dual.instance.derivation)
    prices = np.concatenate([[], *(np.ravel(known.to_price[name](frame)) for name in dual.region.spans)])
    prices = np.where(dual.program.is_equality, prices, np.maximum(prices, 0))
    return Candidate(point, prices, None, {name: unknowns[name] for name in dual.lifts})
