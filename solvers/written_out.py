"""Programs and fitted functions as formulas with the numbers written in, for small problems."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import comb
from typing import TYPE_CHECKING, Any

import numpy as np
from sympy import Add, Expr, Float, Indexed, Integer, Mul, Number, Sum, Symbol, expand

from symsvm.derivations.algebra.nodes import Dot, Index, real, symbol_of
from symsvm.derivations.algebra.written import plus, power, rebuild, times
from symsvm.derivations.errors import InputError
from symsvm.derivations.kernels.catalogue import Kernel
from symsvm.derivations.kernels.lambdified import DISTANCE, INNER, LEFT, RIGHT, lambdify_kernel
from symsvm.derivations.numeric.arithmetic import is_finite, to_sympy
from symsvm.derivations.numeric.dual import space_of
from symsvm.derivations.numeric.evaluate import compiled, shape_of
from symsvm.derivations.numeric.program import Array, Program
from symsvm.derivations.numeric.supports import Combination
from symsvm.derivations.numeric.translations import NEW, new_name
from symsvm.derivations.statements import Relation

if TYPE_CHECKING:
    from symsvm.solvers.predictor import Predictor

#: A polynomial with more terms than this is left as a sum of kernel values.
_MOST_EXPANDED_TERMS = 20_000


def number(value: Any) -> Expr:
    """A float that is whole is written as an integer."""
    if not isinstance(value, float):
        return to_sympy(value)
    return Integer(int(value)) if value.is_integer() and abs(value) < 1e15 else Float(value)


def written_objective(program: Program, variables: Sequence[Expr], sign: int) -> Expr:
    """`sign` times the objective: a maximum's linear terms come first, and a minimum's last."""
    hessian = sign * program.block()
    quadratic = [
        times(number(hessian[i, i]) / 2, power(variables[i], 2))
        if i == j
        else times(number(hessian[i, j]), variables[i], variables[j])
        for i, j in zip(*np.nonzero(np.triu(hessian != 0)), strict=True)
    ]
    linear = _combination(sign * program.linear, variables)
    terms = (linear, *quadratic) if sign < 0 else (*quadratic, linear)
    return plus(*terms, number(sign * program.constant))


def written_region(program: Program, variables: Sequence[Expr], may_flip: bool) -> tuple[Relation, ...]:
    """The rows, then the bounds. With `may_flip`, no right side is left negative."""
    relations = []
    for row, target, is_equality in zip(
        program.rows.dense(), program.targets, program.is_equality, strict=True
    ):
        sign = -1 if may_flip and (target < 0 or (is_equality and not target)) else 1
        symbol = "=" if is_equality else ">=" if sign > 0 else "<="
        relations.append(Relation.of(_combination(sign * row, variables), symbol, number(sign * target + 0)))  # type: ignore[arg-type]
    ends = zip(
        variables,
        program.lower,
        program.upper,
        is_finite(program.lower),
        is_finite(program.upper),
        strict=True,
    )
    for variable, lower, upper, has_lower, has_upper in ends:
        if has_lower and has_upper:
            relations.append(Relation((number(lower), variable, number(upper)), ("<=", "<=")))
        elif has_lower or has_upper:
            relations.append(
                Relation.of(variable, ">=" if has_lower else "<=", number(lower if has_lower else upper))
            )
    return tuple(relations)


def _combination(coefficients: Array, variables: Sequence[Expr]) -> Expr:
    return plus(
        *(times(number(coefficients[k]), variables[k]) for k in np.flatnonzero(coefficients).tolist())
    )


def decision_formula(predictor: Predictor) -> Expr:
    """The decision function in the components of the new points, such as x1 and x2."""
    rule, frame = predictor.rule, predictor.fitted
    points: dict[str, tuple[list[Expr], Kernel]] = {}
    for given in rule.new:
        origin = predictor.origins.get(given.name, np.zeros(predictor.dimensions[given.name]))
        components = [real(f"{given.name}{k + 1}") - number(each) for k, each in enumerate(origin)]
        points[new_name(given.name)] = components, predictor.kernels[space_of(rule.model, given.name) or 0]

    def visit(part: Expr, at: dict[Index, int]) -> Expr:
        if NEW not in part.free_symbols:
            value = np.broadcast_to(compiled(part, tuple(at))(frame), shape_of(tuple(at), frame))
            return number(value[tuple(at.values())])
        if isinstance(part, Sum):
            places = product(*map(range, shape_of(part.variables, frame)))
            return Add(
                *(visit(part.function, at | dict(zip(part.variables, p, strict=True))) for p in places)
            )
        if not isinstance(part, Dot):
            return rebuild(part, lambda operand: visit(operand, at))
        point, other = sorted(part.args, key=lambda side: symbol_of(side).name not in points)
        components, kernel = points[symbol_of(point).name]
        if symbol_of(other).name in points:
            return _kernel_at(kernel, components, points[symbol_of(other).name][0])
        vector = frame.values[symbol_of(other).name]
        place = tuple(at[index] for index in other.indices) if isinstance(other, Indexed) else ()
        if not isinstance(vector, Combination):
            return _kernel_at(kernel, components, list(map(number, vector[place])))
        pairs = zip(vector.coefficients, vector.points, strict=True)
        return plus(
            *(times(number(c), _kernel_at(kernel, components, list(map(number, x)))) for c, x in pairs)
        )

    formula = visit(rule.expression, {})
    if not _is_short_polynomial(formula, predictor):
        return formula
    return _multiplied_out(formula if predictor.is_exact else formula.doit(), predictor.is_exact)


def _kernel_at(kernel: Kernel, left: Sequence[Expr], right: Sequence[Expr]) -> Expr:
    if kernel.formula is None:
        raise InputError("a kernel that is not a formula gives no formula for the decision function")
    code = lambdify_kernel(kernel.formula)
    pairs = list(zip(left, right, strict=True))
    primitives = {
        INNER: Add(*(a * b for a, b in pairs)),
        LEFT: Add(*(a * a for a in left)),
        RIGHT: Add(*(b * b for b in right)),
        DISTANCE: Add(*((a - b) ** 2 for a, b in pairs)),
    }
    return code.expression.xreplace({**kernel.parameters, **primitives})


def _is_short_polynomial(formula: Expr, predictor: Predictor) -> bool:
    def degree(part: Expr) -> float:
        if not part.free_symbols or isinstance(part, Symbol):
            return len(part.free_symbols)
        if isinstance(part, Add | Mul):
            degrees = list(map(degree, part.args))
            return max(degrees) if isinstance(part, Add) else sum(degrees)
        return (
            degree(part.base) * int(part.exp)
            if part.is_Pow and part.exp.is_Integer and part.exp > 0
            else np.inf
        )

    highest = degree(formula)
    if highest == np.inf:
        return False
    terms = comb(sum(predictor.dimensions.values()) + int(highest), int(highest))
    return highest <= 1 or terms * len(Add.make_args(formula)) <= _MOST_EXPANDED_TERMS


def _multiplied_out(formula: Expr, exact: bool) -> Expr:
    """Highest degree first, without the terms that are only rounding."""
    pairs = [term.as_coeff_Mul() for term in expand(formula).as_ordered_terms(order="grlex")]
    if not exact:
        sizes = expand(formula.xreplace({n: abs(n) for n in formula.atoms(Number)}))
        sizes = sizes.as_coefficients_dict()
        pairs = [(number(float(c)), rest) for c, rest in pairs if abs(c) > 1e-13 * abs(sizes.get(rest, 0))]
    return plus(*(times(c, rest) for c, rest in pairs))
