"""The working behind a solution, computed when a reader asks for it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from sympy import Expr, Integer

from symsvm.derivations.algebra.nodes import entry, real
from symsvm.derivations.algebra.written import plus, substitute, times
from symsvm.derivations.numeric.arithmetic import FLOATING, RATIONAL, shown
from symsvm.derivations.numeric.dual import lower_dual
from symsvm.derivations.numeric.frames import Frame
from symsvm.derivations.numeric.givens import bind
from symsvm.derivations.numeric.instances import Instance, instantiate, values_in
from symsvm.derivations.numeric.polynomials import Layout
from symsvm.derivations.numeric.primal import lower_primal
from symsvm.derivations.numeric.program import Array
from symsvm.derivations.statements import Constraint, Relation
from symsvm.solvers.ambiguity import ambiguities
from symsvm.solvers.certificate import TOLERANCE
from symsvm.solvers.intervals import active_set
from symsvm.solvers.recovery import formulas
from symsvm.solvers.solution import Note, Number, Solution
from symsvm.solvers.verdicts import Verdict
from symsvm.solvers.written_out import written_objective, written_region


@dataclass(frozen=True)
class NumericProblem:
    """A problem with the data written in. Its variables count from 1, as in print."""

    sense: str
    variables: tuple[Expr, ...]
    objective: Expr
    constraints: tuple[Relation, ...]


@dataclass(frozen=True)
class LinearSystem:
    """`matrix @ solution = rhs`: the active constraint of each free multiplier, then the dual's active rows.

    The unknowns are the free multipliers and the offsets. The other multipliers are `fixed` on a bound.
    """

    unknowns: tuple[Expr, ...]
    matrix: Array
    rhs: Array
    solution: Array
    fixed: tuple[tuple[Expr, Number], ...]


@dataclass(frozen=True)
class ConstraintTable:
    """One constraint of the smooth primal, with arrays over its multiplier's indices."""

    constraint: Constraint
    multipliers: Array
    surpluses: Array
    products: Array


def notes(solution: Solution) -> tuple[Note, ...]:
    """What is ambiguous or degenerate about the solution."""
    found = [Note("interval", name) for name in solution.intervals]
    found += [Note("zero-vector", name) for name, square in solution.squared_norms.items() if square == 0]
    if solution.status == "optimal":
        found += ambiguities(_verdict(solution))
    if solution.is_indefinite:
        found.append(Note("indefinite-kernel"))
    return tuple(found)


def coefficients(solution: Solution, vector: str) -> dict[str, Array]:
    """For each given vector of the unknown's space, the c in `vector` = Σ cᵢ φ(xᵢ), over all of its rows."""
    verdict = _verdict(solution)
    embedding = verdict.dual.instance.embeddings[verdict.dual.lifts[vector].space or 0]
    whole = verdict.recovered.coefficients[vector]
    return {name: shown(part, solution.exact) for name, part in embedding.layout.split(whole).items()}


def gram_matrix(solution: Solution, space: int = 0) -> Array:
    """The kernel's matrix on all the given vectors of a space, in the order of their declarations."""
    return np.asarray(shown(_instance(solution).embeddings[space].gram.block(), solution.exact))


def dual_numbers(solution: Solution) -> NumericProblem:
    dual = lower_dual(_instance(solution))
    variables, sense = _variables(dual.layout), solution.derivation.dual.sense
    objective = written_objective(dual.program, variables, -1 if sense == "maximize" else 1)
    return NumericProblem(sense, variables, objective, written_region(dual.program, variables, True))


def primal_numbers(solution: Solution) -> NumericProblem:
    """The smooth primal, with each vector in components. It needs the linear kernel."""
    primal = lower_primal(_instance(solution))
    variables = _variables(primal.layout)
    # A variable that stands for a price, such as r - ‖c‖², is written as that.
    prices = {row.unknown.name: row for row in solution.derivation.rows if row.unknown.name in primal.shifts}
    written = tuple(
        plus(variable, times(row.offset, 1 / row.slope)) if (row := prices.get(str(variable))) else variable
        for variable in variables
    )
    objective = written_objective(primal.program, written, 1)
    return NumericProblem("minimize", variables, objective, written_region(primal.program, written, False))


def support_system(solution: Solution) -> LinearSystem:
    verdict, dual = _verdict(solution), lower_dual(_instance(solution))
    program, arithmetic, candidate = dual.program, dual.instance.arithmetic, verdict.recovered.candidate
    active = active_set(verdict.dual.program, candidate.point, verdict.dual.instance.arithmetic)
    free, tight = np.flatnonzero(active.is_free), np.flatnonzero(active.is_tight)
    point = candidate.point.astype(program.linear.dtype)
    held = np.where(active.is_free, arithmetic.number(0), point)
    offsets, slopes, values = (
        zip(*[_offsets(solution, verdict)[row] for row in tight], strict=True) if len(tight) else ((), (), ())
    )
    signs = -arithmetic.array(slopes)
    border = program.rows.take_rows(tight).take_columns(free).dense() * signs[:, None]
    corner = arithmetic.full((len(tight), len(tight)))
    matrix = np.vstack([np.hstack([program.block(free, free), border.T]), np.hstack([border, corner])])
    rhs = np.concatenate(
        [-program.gradient(held)[free], (program.targets - program.rows @ held)[tight] * signs]
    )
    variables, exact = _variables(dual.layout), solution.exact
    return LinearSystem(
        unknowns=(*(variables[each] for each in free), *offsets),
        matrix=shown(matrix + 0, exact),
        rhs=shown(rhs + 0, exact),
        solution=np.array([*shown(point[free], exact), *values], object if exact else float),
        fixed=tuple((variables[k], shown(point[k], exact)) for k in np.flatnonzero(~active.is_free)),
    )


def kkt_table(solution: Solution) -> tuple[ConstraintTable, ...]:
    """Every constraint's multiplier and surplus. In floats, a negligible surplus shows as 0."""
    verdict, known = _verdict(solution), formulas(solution.derivation)
    tables = []
    for constraint in solution.derivation.primal.constraints:
        assert constraint.multiplier
        multipliers = np.asarray(solution.values[constraint.multiplier.name])
        surpluses = np.asarray(
            shown(known.surpluses[constraint.multiplier.name](verdict.recovered.frame), solution.exact)
        )
        if not solution.exact:
            surpluses = np.where(abs(surpluses) <= TOLERANCE * float(verdict.assessment.unit), 0.0, surpluses)
        tables.append(
            ConstraintTable(constraint, multipliers, surpluses, np.asarray(multipliers * surpluses + 0))
        )
    return tuple(tables)


def _verdict(solution: Solution) -> Verdict:
    if solution.verdict is None:
        raise ValueError(f"a problem that is {solution.status} has no solution to work through")
    return solution.verdict


def _instance(solution: Solution) -> Instance:
    """The problem as the user gave it, before any centring."""
    derivation, arithmetic = solution.derivation, RATIONAL if solution.exact else FLOATING
    givens = bind(
        derivation.model, {given.name: solution.givens[given.name] for given in derivation.model.givens}
    )
    return instantiate(derivation, solution.kernels, values_in(givens, arithmetic), arithmetic)


def _variables(layout: Layout) -> tuple[Expr, ...]:
    return tuple(
        entry(real(name), *(Integer(each + 1) for each in place))
        for name, (_, shape) in layout.places.items()
        for place in np.ndindex(shape)
    )


def _offsets(solution: Solution, verdict: Verdict) -> list[tuple[Expr, Any, Any]]:
    """For each row of the dual: what its price is a multiple of, that multiple, and its value."""
    region, found = verdict.dual.region, []
    rows = {row.unknown.name: row for row in solution.derivation.rows}
    for name, span in region.spans.items():
        row, entries = rows[name], _variables(Layout({name: (0, region.shapes[name])}, 0))
        if row.offset == 0 and row.slope.is_Rational:
            found += [
                (each, row.slope, v) for each, v in zip(entries, np.ravel(solution.values[name]), strict=True)
            ]
            continue
        prices = shown(verdict.recovered.candidate.prices[span], solution.exact)
        if not solution.exact and all(kernel.is_linear for kernel in solution.kernels):
            frame = Frame({**solution.givens, **solution.values}, FLOATING)
            prices = np.ravel(formulas(solution.derivation).to_price[name](frame))
        price = plus(times(row.slope, row.unknown.entry), row.offset)
        for each, value in zip(entries, prices, strict=True):
            places = dict(zip(row.unknown.indices, getattr(each, "indices", ()), strict=False))
            found.append((substitute(price, places), 1, value))
    return found
