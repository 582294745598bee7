"""SciPy's SLSQP as the solver of a subproblem."""

import warnings

import numpy as np

from symsvm.derivations.numeric.program import Array
from symsvm.solvers.subproblem import Subproblem


def slsqp(problem: Subproblem) -> tuple[Array, Array]:
    from scipy.optimize import Bounds, minimize

    def value_and_gradient(step: Array) -> tuple[float, Array]:
        curvature = problem.hessian @ step
        return step @ (curvature / 2 + problem.linear), curvature + problem.linear

    def constraint(kind: str, chosen: Array) -> dict[str, object]:
        rows, targets = problem.rows[chosen], problem.targets[chosen]
        return {"type": kind, "fun": lambda step: rows @ step - targets, "jac": lambda _: rows}

    equalities = np.flatnonzero(problem.is_equality)
    equalities = equalities[_independent(problem.rows[equalities])]
    inequalities = np.flatnonzero(~problem.is_equality)
    groups = (("eq", equalities), ("ineq", inequalities))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Values in x were outside bounds")
        result = minimize(
            value_and_gradient,
            np.zeros(len(problem.linear)),
            jac=True,
            method="SLSQP",
            bounds=Bounds(problem.lower, problem.upper),
            constraints=[constraint(kind, chosen) for kind, chosen in groups if len(chosen)],
            options={"ftol": 1e-12, "maxiter": 50 + 2 * len(problem.linear)},
        )
    prices = np.zeros(len(problem.targets))
    prices[np.concatenate([equalities, inequalities])] = result.multipliers
    return result.x, prices


def _independent(rows: Array) -> Array:
    """A largest set of independent rows. SLSQP fails on a repeated equality."""
    if len(rows) < 2:
        return np.arange(len(rows))
    from scipy.linalg import qr

    triangle, order = qr(rows.T, mode="r", pivoting=True)
    return np.sort(order[: np.count_nonzero(abs(triangle.diagonal()) > 1e-10)])
