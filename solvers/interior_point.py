"""PIQP's interior-point method as the solver of a subproblem."""

import numpy as np

from symsvm.derivations.numeric.program import Array
from symsvm.solvers.subproblem import Subproblem


def interior_point(problem: Subproblem) -> tuple[Array, Array]:
    import piqp

    is_dense = isinstance(problem.hessian, np.ndarray)
    solver = piqp.DenseSolver() if is_dense else piqp.SparseSolver()
    layout = np.asfortranarray if is_dense else lambda matrix: matrix.tocsc()
    settings = solver.settings
    settings.eps_abs = settings.eps_rel = settings.eps_duality_gap_abs = settings.eps_duality_gap_rel = 1e-11
    settings.max_iter = 100
    equalities, inequalities = np.flatnonzero(problem.is_equality), np.flatnonzero(~problem.is_equality)
    solver.setup(
        layout(problem.hessian.T),
        problem.linear,
        layout(problem.rows[equalities]),
        problem.targets[equalities],
        layout(problem.rows[inequalities]),
        # PIQP prints a warning about a row that is this far from binding.
        problem.targets[inequalities].clip(min=-1e20),
        np.full(len(inequalities), np.inf),
        problem.lower,
        problem.upper,
    )
    solver.solve()
    prices = np.zeros(len(problem.targets))
    prices[equalities], prices[inequalities] = -solver.result.y, solver.result.z_l
    return np.array(solver.result.x), prices
