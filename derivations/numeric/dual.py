"""Lowering a derived dual to a program.

Put 0 for every unknown in the identity of `Derivation`. That shows the quadratic part of the dual to be
-Σ curvature/2 * ‖minimiser‖², so the Hessian comes already factored, with one factor per eliminated unknown.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import prod
from typing import Any

import numpy as np

from symsvm.derivations.algebra.normal import mentions, normal_form
from symsvm.derivations.algebra.written import negative
from symsvm.derivations.derivation import Derivation, Elimination
from symsvm.derivations.errors import InputError
from symsvm.derivations.model import Model
from symsvm.derivations.numeric.bilinear import bilinear
from symsvm.derivations.numeric.evaluate import Axes, Compiled, shape_of, tabulated
from symsvm.derivations.numeric.frames import Frame
from symsvm.derivations.numeric.instances import Instance, once
from symsvm.derivations.numeric.polynomials import MAX_COEFFICIENTS, Layout, Polynomial, polynomial
from symsvm.derivations.numeric.program import Array, KernelTerm, Program, Sparse
from symsvm.derivations.numeric.rows import Family, Region, region
from symsvm.derivations.statements import Declaration


@dataclass(frozen=True)
class _Square:
    """An eliminated unknown. `factor` is its minimiser with the other unknowns at 0."""

    unknown: Declaration
    space: int | None
    curvature: Compiled
    factor: Polynomial
    value: Polynomial


@dataclass(frozen=True)
class _Plan:
    variables: Mapping[str, Axes]
    signed: tuple[str, ...]
    objective: Polynomial
    squares: tuple[_Square, ...]
    families: Mapping[str, Family]


@dataclass(frozen=True, eq=False)
class Lift:
    """The affine map from the dual's variables to an eliminated unknown, or to a vector's coefficients."""

    matrix: Sparse
    constant: Array | None
    shape: tuple[int, ...]
    space: int | None
    curvature: Any
    #: The program's kernel term whose product, over the curvature, is this vector's.
    term: int | None = None

    def __call__(self, point: Array) -> Array:
        values = self.matrix @ point
        return (values if self.constant is None else values + self.constant).reshape(self.shape)


@dataclass(frozen=True, eq=False)
class Dual:
    """The program minimises the negative of `Derivation.dual_function`."""

    instance: Instance
    program: Program
    layout: Layout
    #: Its families are named after the unknowns that their prices recover.
    region: Region
    lifts: Mapping[str, Lift]


def lower_dual(instance: Instance) -> Dual:
    plan, frame = _plan(instance.derivation), instance.frame
    layout, feasible = dual_region(instance.derivation, frame)
    lifts, factors = {}, []
    kernels: list[KernelTerm] = []
    for square in plan.squares:
        lift, factor = _lift(square, layout, instance, len(kernels))
        if square.space is None:
            factors.append((factor, np.ravel(lift.curvature)))
        else:
            gram = instance.embeddings[square.space].gram
            kernels.append(
                KernelTerm(gram if lift.curvature == 1 else replace(gram, weight=lift.curvature), factor)
            )
        lifts[square.unknown.name] = lift
    gradient = plan.objective.matrix(frame, layout)
    program = Program(
        linear=gradient.T @ frame.arithmetic.full(1, 1) + frame.arithmetic.number(0),
        lower=feasible.lower,
        upper=feasible.upper,
        rows=feasible.rows,
        targets=feasible.targets,
        is_equality=feasible.is_equality,
        kernels=tuple(kernels),
        constant=plan.objective.constant(frame)[0],
        **_scalar_parts(factors, layout.size, frame),
    )
    return Dual(instance, program, layout, feasible, lifts)


def dual_region(derivation: Derivation, frame: Frame) -> tuple[Layout, Region]:
    """The dual's variables and its feasible set."""
    plan = _plan(derivation)
    layout = Layout.of(plan.variables, frame)
    return layout, region(plan.families, plan.signed, layout, frame)


def space_of(model: Model, vector: str) -> int | None:
    names = ([each.name for each in (*space.givens, *space.unknowns)] for space in model.spaces)
    return next((number for number, members in enumerate(names) if vector in members), None)


@once
def _plan(derivation: Derivation) -> _Plan:
    variables = {each.name: each.indices for each in derivation.dual.unknowns}
    names = frozenset(variables)
    families = {
        row.unknown.name: Family(polynomial(row.expression, names, row.unknown.indices), row.sign == "=")
        for row in derivation.rows
    }
    return _Plan(
        variables=variables,
        signed=tuple(each.name for each in derivation.dual.unknowns if derivation.is_signed(each)),
        objective=polynomial(negative(derivation.dual_function), names),
        squares=tuple(_square(each, derivation, names) for each in derivation.eliminated),
        families=families,
    )


def _square(elimination: Elimination, derivation: Derivation, variables: frozenset[str]) -> _Square:
    unknown, indices = elimination.unknown, elimination.unknown.indices
    others = [each.symbol for each in derivation.primal.unknowns]
    alone = normal_form(elimination.minimiser).only(lambda monomial: not mentions(monomial, others))
    value = polynomial(elimination.value, variables, indices)
    is_alone = alone == normal_form(elimination.value)
    return _Square(
        unknown=unknown,
        space=space_of(derivation.model, unknown.name),
        curvature=tabulated(bilinear(elimination.curvature), indices),
        factor=value if is_alone else polynomial(alone.expression(), variables, indices),
        value=value,
    )


def _lift(square: _Square, layout: Layout, instance: Instance, term: int) -> tuple[Lift, Sparse]:
    frame, value = instance.frame, square.value
    if square.space is None:
        points, shape = None, shape_of(square.unknown.indices, frame)
    else:
        points = instance.embeddings[square.space].layout
        shape = (points.size,)
    matrix = value.matrix(frame, layout, points)
    constant = value.constant(frame, points) if value.constants else None
    factor = matrix if square.factor is value else square.factor.matrix(frame, layout, points)
    is_term = points is not None and factor is matrix and constant is None
    return Lift(
        matrix, constant, shape, square.space, square.curvature(frame), term if is_term else None
    ), factor


def _scalar_parts(factors: list[tuple[Sparse, Array]], size: int, frame: Frame) -> dict[str, Any]:
    """Σ Fᵀ diag(weights) F, each in the cheapest form that holds it."""
    diagonals, dense, couplings = [], [], []
    for factor, weights in factors:
        counts = np.bincount(factor.rows, minlength=factor.shape[0])
        if counts.max() <= 1:
            squares = Sparse(factor.columns, factor.rows, factor.values * factor.values, factor.T.shape)
            diagonals.append(squares @ weights + frame.arithmetic.number(0))
        elif int(counts @ counts) >= prod(factor.shape) or factor.shape[0] == 1:
            dense.append((factor.dense() + frame.arithmetic.number(0), weights))
        else:
            couplings.append(_gram_of_rows(factor, weights, counts))
    parts: dict[str, Any] = {}
    if diagonals:
        parts["diagonal"] = sum(diagonals[1:], diagonals[0])
    if dense:
        parts["factors"], parts["factor_weights"] = map(np.concatenate, zip(*dense, strict=True))
    if couplings:
        rows, columns, values = map(np.concatenate, zip(*couplings, strict=True))
        parts["coupling"] = Sparse(rows, columns, values, (size, size))
    return parts


def _gram_of_rows(factor: Sparse, weights: Array, counts: Array) -> tuple[Array, Array, Array]:
    """The triplets of Fᵀ diag(weights) F: one for each pair of entries that share a row of F."""
    if int(counts @ counts) > MAX_COEFFICIENTS:
        raise InputError(f"the dual's Hessian has more than {MAX_COEFFICIENTS:,} entries, which is the limit")
    order = np.argsort(factor.rows, kind="stable")
    rows, columns, values = factor.rows[order], factor.columns[order], factor.values[order]
    partners = counts[rows]
    first = np.repeat(np.arange(len(rows)), partners)
    offsets = np.arange(len(first)) - np.repeat(np.cumsum(partners) - partners, partners)
    second = (np.cumsum(counts) - counts)[rows[first]] + offsets
    return columns[first], columns[second], values[first] * values[second] * weights[rows[first]]
