"""SLSQP on any smooth problem, with its functions and gradients computed from its statement."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sympy import Expr

from symsvm.derivations.algebra.calculus import derivative
from symsvm.derivations.algebra.written import free_indices, negative
from symsvm.derivations.numeric.evaluate import evaluate
from symsvm.derivations.statements import Problem

Point = NDArray[np.float64]


def local_solution(problem: Problem, givens: Mapping[str, Any], start: Mapping[str, Any]) -> dict[str, Any]:
    """Where SLSQP stops, for unknowns with no index. Nothing certifies it: compare it with what is known."""
    from scipy.optimize import minimize

    shapes = {unknown.name: np.shape(start[unknown.name]) for unknown in problem.unknowns}
    cuts = np.cumsum([np.size(start[name]) for name in shapes])[:-1]

    def unpack(point: Point) -> dict[str, Any]:
        parts = zip(shapes, np.split(point, cuts), strict=True)
        return {name: part.reshape(shapes[name]) for name, part in parts}

    def functions(expression: Expr) -> dict[str, Callable[[Point], Point]]:
        indices = free_indices(expression)
        gradients = {each.name: derivative(expression, each.symbol) for each in problem.unknowns}

        def at(formula: Expr, point: Point) -> Any:
            return evaluate(formula, {**givens, **unpack(point)}, indices)

        def jacobian(point: Point) -> Point:
            rows = np.shape(at(expression, point))
            blocks = (np.broadcast_to(at(g, point), rows + shapes[name]) for name, g in gradients.items())
            return np.hstack([block.reshape(np.prod(rows, dtype=int), -1) for block in blocks])

        return {"fun": lambda point: np.ravel(at(expression, point)), "jac": jacobian}

    cost = functions(problem.objective if problem.sense == "minimize" else negative(problem.objective))
    result = minimize(
        lambda point: cost["fun"](point)[0],
        np.concatenate([np.ravel(start[name]) for name in shapes]).astype(float),
        jac=lambda point: cost["jac"](point)[0],
        constraints=[
            {"type": "eq" if link.sign == "=" else "ineq", **functions(link.surplus)}
            for constraint in problem.constraints
            for link in constraint.relation.links
        ],
        method="SLSQP",
        options={"ftol": 1e-14, "maxiter": 500},
    )
    return unpack(result.x)
