"""A milder copy of a program that floats cannot solve, for the sake of its active set.

The active set changes only finitely often as the Hessian's weight grows or shrinks, so an extreme weight
usually has the same one as a weight that is merely large, or merely small.
"""

from __future__ import annotations

from dataclasses import replace
from typing import cast

import numpy as np

from symsvm.derivations.kernels.gram import Gram
from symsvm.derivations.numeric.program import KernelTerm, Program

#: The range of curvatures that is left as it is, in units of the program's own.
SOFTEST, STIFFEST = 1e-3, 1e5


def tempered(program: Program) -> Program | None:
    """None if the program has no scale of its own, or is mild already."""
    slope, reach = abs(program.linear).max(), program.upper[np.isfinite(program.upper)].max(initial=0)
    diagonal = 0.0 if program.diagonal is None else program.diagonal.max()
    natural = max(slope / reach if reach else 0.0, diagonal)
    if not 0 < natural < np.inf:
        return None
    kernels = tuple(_tempered(term, natural) for term in program.kernels)
    return None if kernels == program.kernels else replace(program, kernels=kernels)


def _tempered(term: KernelTerm, natural: float) -> KernelTerm:
    gram = cast(Gram, term.gram)
    if gram.features is None:
        curvatures, directions = abs(gram.diagonal()).mean(keepdims=True), None
    else:
        directions, lengths, _ = np.linalg.svd(gram.features, full_matrices=False)
        curvatures = np.where(lengths > 1e-14 * lengths[0], lengths**2 / gram.size, 0)
    if not 0 < curvatures[0] < np.inf:
        return term
    # Directions are stiff each by itself, but the least curvature still breaks ties in its own proportions.
    wanted = np.minimum(
        curvatures * max(1, SOFTEST * natural / gram.size / curvatures[0]), STIFFEST * natural
    )
    if (wanted == curvatures).all():
        return term
    if directions is None:
        return replace(term, gram=replace(gram, weight=gram.weight * wanted[0] / curvatures[0]))
    return replace(term, gram=Gram(gram.kernel, directions * np.sqrt(wanted * gram.size)))
