"""Lowering the primal to a program, with each vector unknown written out in components."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sympy import Expr

from symsvm.derivations.algebra.nodes import Index, size_symbol
from symsvm.derivations.algebra.written import minus, over, substitute, symbols_in
from symsvm.derivations.derivation import Derivation
from symsvm.derivations.errors import InputError
from symsvm.derivations.numeric.bilinear import bilinear, componentwise
from symsvm.derivations.numeric.evaluate import Axes, Compiled, compiled
from symsvm.derivations.numeric.frames import Frame
from symsvm.derivations.numeric.givens import dimension_name
from symsvm.derivations.numeric.instances import Instance, once
from symsvm.derivations.numeric.polynomials import Layout, Polynomial, polynomial
from symsvm.derivations.numeric.program import Array, Program
from symsvm.derivations.numeric.rows import Family, Region, region


@dataclass(frozen=True)
class _Plan:
    variables: Mapping[str, Axes]
    objective: Polynomial
    families: Mapping[str, Family]
    #: What to take from a variable to get the unknown of its name.
    shifts: Mapping[str, Compiled]


@dataclass(frozen=True, eq=False)
class Primal:
    """The program minimises the objective of `Derivation.primal`. Families have their multipliers' names."""

    program: Program
    layout: Layout
    region: Region
    frame: Frame
    shifts: Mapping[str, Compiled]

    def unknowns(self, point: Array) -> dict[str, Any]:
        values = self.layout.split(point)
        frame = self.frame.extended(values)
        return values | {name: values[name] - shift(frame) for name, shift in self.shifts.items()}


def lower_primal(
    instance: Instance, known: Mapping[str, Any] | None = None, relaxed: Mapping[str, float] | None = None
) -> Primal:
    """The primal in the unknowns that are not `known`, without the constraints that have none of them.

    The inequalities named in `relaxed` may be missed by that much.
    """
    frame = instance.frame.extended(known or {})
    plans, fixed = _plans(instance.derivation), frozenset(known or ())
    if fixed not in plans:
        plans[fixed] = _plan(instance.derivation, fixed)
    plan = plans[fixed]
    for name in plan.variables.keys() & frame.geometries.keys():
        raise InputError(
            f"the primal form writes `{name}` out in components, so it needs the linear kernel. "
            "Use the dual form"
        )
    layout = Layout.of(plan.variables, frame)
    feasible = region(plan.families, (), layout, frame, relaxed)
    hessian, zero = plan.objective.hessian(frame, layout), frame.arithmetic.number(0)
    is_diagonal = (hessian.rows == hessian.columns).all()
    program = Program(
        linear=plan.objective.matrix(frame, layout).T @ frame.arithmetic.full(1, 1) + zero,
        lower=feasible.lower,
        upper=feasible.upper,
        rows=feasible.rows,
        targets=feasible.targets,
        is_equality=feasible.is_equality,
        diagonal=hessian @ frame.arithmetic.full(layout.size, 1) + zero if is_diagonal else None,
        coupling=None if is_diagonal else hessian,
        constant=plan.objective.constant(frame)[0],
    )
    return Primal(program, layout, feasible, frame, plan.shifts)


@once
def _plans(derivation: Derivation) -> dict[frozenset[str], _Plan]:
    return {}


def _plan(derivation: Derivation, known: frozenset[str]) -> _Plan:
    axes = {
        vector.name: Index(f"#component{number}", size_symbol(dimension_name(number)))
        for number, space in enumerate(derivation.model.spaces)
        for vector in (*space.givens, *space.unknowns)
    }
    variables = {
        unknown.name: (*unknown.indices, *([axes[unknown.name]] if unknown.name in axes else []))
        for unknown in derivation.primal.unknowns
        if unknown.name not in known
    }
    names = frozenset(variables)

    def is_variable(expression: Expr) -> bool:
        return not names.isdisjoint(symbol.name for symbol in symbols_in(expression))

    # A quadratic constraint is linear in its row's price, such as r - ‖c‖², so the price is the variable.
    shifts = {row.unknown: over(row.offset, row.slope) for row in derivation.rows if is_variable(row.offset)}
    for unknown in shifts:
        if unknown.name in known:
            raise InputError(f"a value for `{unknown.name}` needs values for the vector unknowns beside it")

    def lowered(expression: Expr, indices: Axes, degree: int) -> Polynomial:
        moved = substitute(expression, {each.entry: minus(each.entry, by) for each, by in shifts.items()})
        return polynomial(componentwise(moved, axes, names), names, indices, degree)

    return _Plan(
        variables=variables,
        objective=lowered(derivation.primal.objective, (), 2),
        families={
            each.multiplier.name: Family(
                lowered(each.relation.surplus, each.multiplier.indices, 1), each.relation.sign == "="
            )
            for each in derivation.primal.constraints
            if each.multiplier and is_variable(each.relation.surplus)
        },
        shifts={each.name: compiled(bilinear(by), each.indices) for each, by in shifts.items()},
    )
