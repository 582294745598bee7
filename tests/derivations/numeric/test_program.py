"""The Hessian as an operator, against the same matrix multiplied out."""

from fractions import Fraction

import numpy as np
import pytest

from symsvm.derivations.kernels.catalogue import parse_kernel
from symsvm.derivations.kernels.gram import Gram
from symsvm.derivations.numeric.program import KernelTerm, Program, Sparse


@pytest.mark.parametrize("number", [float, Fraction])
def test_blocks_and_products_agree_with_the_dense_matrix(number):
    def array(values):
        return np.vectorize(number, otypes=[float if number is float else object])(np.array(values, object))

    x, point = array([[1, 2], [0, -1], [3, 1]]), array([1, -2, 0, 3])
    pairs, paired = array([[1, 1, 0, 0], [-1, 0, 1, 0], [0, -1, -1, 0]]), array(np.eye(3, 4, 1, int) * 2)
    coupling, factors = array(np.eye(4, k=1, dtype=int) + np.eye(4, k=-1, dtype=int)), array([[1, 0, -1, 2]])
    program = Program(
        *(array([1, 1, 1, 1]), np.zeros(4), np.full(4, np.inf), Sparse.empty(0, 4), np.zeros(0), np.zeros(0)),
        kernels=(
            KernelTerm(Gram(parse_kernel("linear"), x), Sparse.of(pairs)),
            KernelTerm(Gram(parse_kernel("polynomial"), x, number(3)), Sparse.of(paired)),
        ),
        diagonal=array([1, 2, 3, 4]),
        factors=factors,
        factor_weights=array([5]),
        coupling=Sparse.of(coupling),
        constant=number(7),
    )
    hessian = pairs.T @ x @ x.T @ pairs + 3 * paired.T @ (x @ x.T) ** 2 @ paired
    hessian = hessian + np.diag([1, 2, 3, 4]) + 5 * factors.T @ factors + coupling
    rows, columns = np.array([3, 0]), np.array([1, 3, 2])
    assert program.block().tolist() == hessian.tolist()
    assert program.block(rows, columns).tolist() == hessian[np.ix_(rows, columns)].tolist()
    assert program.times(pairs.T).tolist() == (hessian @ pairs.T).tolist()
    assert program.objective(point) == point @ hessian @ point / 2 + point.sum() + 7
    assert isinstance(program.objective(point), number)


def test_repeated_positions_add_up():
    matrix = Sparse(np.array([0, 0, 1]), np.array([1, 1, 0]), np.array([2.0, 3.0, 4.0]), (2, 2))
    assert matrix.dense().tolist() == (matrix @ np.eye(2)).tolist() == [[0, 5], [4, 0]]
    assert Sparse.stack([matrix, matrix.T]).take_rows(np.array([3, 0])).dense().tolist() == [[5, 0], [0, 5]]
