"""A program's parts as SciPy's sparse matrices."""

from typing import Any

import numpy as np

from symsvm.derivations.numeric.program import Program, Sparse


def compressed(matrix: Sparse) -> Any:
    from scipy.sparse import csc_matrix

    return csc_matrix((matrix.values, (matrix.rows, matrix.columns)), matrix.shape)


def sparse_hessian(program: Program) -> Any:
    """Q, for a program with no kernel terms and no factors."""
    diagonal = np.zeros(program.size) if program.diagonal is None else program.diagonal
    hessian = compressed(Sparse(program.everything, program.everything, diagonal, (program.size,) * 2))
    return hessian if program.coupling is None else hessian + compressed(program.coupling)
