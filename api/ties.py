"""Which decisions are 0 but for rounding. The side that a point falls on must not depend on that rounding."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symsvm.derivations.numeric.spaces import stacked
from symsvm.solvers.solution import Solution

#: Relative to the usual size of a decision. In novelty detection, many points lie on the boundary.
TOLERANCES = {"classification": 1e-12, "regression": 0.0, "novelty": 1e-9}


def tie_width(solution: Solution, task: str) -> float:
    """The size up to which a decision counts as 0. Its scale is taken at the support vectors, since rows far
    from the boundary can have decisions of any size."""
    if solution.exact or solution.decisions is None or not TOLERANCES[task]:
        return 0.0
    sizes = np.sort(np.abs(solution.decisions[list(solution.support) or ...]), axis=None)
    scales = [sizes[len(sizes) // 2]]
    if task == "novelty":
        scales += [abs(value) for value in solution.values.values() if np.ndim(value) == 0]
    if not any(solution.squared_norms.values()):  # Every decision may then be a rounding, and no scale.
        scales.append(1 if task == "classification" else _longest_square(solution))
    return TOLERANCES[task] * float(max(scales))


def _longest_square(solution: Solution) -> float:
    spaces = zip(solution.derivation.model.spaces, solution.kernels, strict=True)
    return max((abs(kernel.diagonal(stacked(s, solution.givens))).max() for s, kernel in spaces), default=0)


def settled(
    decisions: NDArray[Any],
    width: float,
    offset: float = np.inf,
    term_sizes: Callable[[NDArray[np.intp]], NDArray[Any]] | None = None,
) -> NDArray[Any]:
    """The decisions, with 0 for each within `width` of it.

    Far from the support vectors, a kernel that decays gives a decision that is tiny though nothing cancels.
    It stays if it outweighs the `offset`, and the rounding of the `term_sizes` at its row.
    """
    if not width:
        return decisions
    is_tie = np.abs(decisions) <= width
    if term_sizes is not None and len(rows := np.flatnonzero(is_tie & (np.abs(decisions) > 2 * offset))):
        is_tie[rows] = np.abs(decisions[rows]) <= TOLERANCES["classification"] * term_sizes(rows)
    return np.where(is_tie, 0.0, decisions)
