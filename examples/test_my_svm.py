"""How to test an SVM that you wrote by hand. Run it with `pytest examples/test_my_svm.py`."""

import numpy as np
import pytest
from scipy.optimize import minimize

from symsvm.testing import assert_dual, assert_implements, assert_kernel, assert_optimal

# The code under test.

MY_DUAL = """
maximize sum(i, alpha[i]) - 1/2*sum(i, j, alpha[i]*alpha[j]*y[i]*y[j]*dot(x[i], x[j]))
sum(i, alpha[i]*y[i]) = 0
0 <= alpha[i] <= C
"""


def my_distance(w, x, b):
    return (w @ x + b) / np.linalg.norm(w)


def my_multipliers(X, y, C):
    Q = np.outer(y, y) * (X @ X.T)
    return minimize(
        lambda alpha: alpha @ Q @ alpha / 2 - alpha.sum(),
        np.zeros(len(y)),
        jac=lambda alpha: Q @ alpha - 1,
        bounds=[(0, C)] * len(y),
        constraints={"type": "eq", "fun": lambda alpha: alpha @ y, "jac": lambda alpha: y},
        method="SLSQP",
        options={"ftol": 1e-14},
    ).x


def my_hyperplane(X, y, C):
    alpha = my_multipliers(X, y, C)
    w = (alpha * y) @ X
    is_free = (alpha > 1e-6) & (alpha < C - 1e-6)
    return {"w": w, "b": np.mean((y - X @ w)[is_free])}


# The tests.

X = np.array([[0.0], [1], [3], [4], [6], [7], [5]])
y = np.array([-1.0, -1, 1, 1, 1, 1, -1])


def test_my_dual_is_the_dual():
    assert_dual("soft-margin", MY_DUAL)


def test_my_kernel_is_valid():
    assert_kernel("(1 + dot(x, z))^3")


def test_my_distance_is_the_formula():
    assert_implements(my_distance, "(dot(w, x) + b)/norm(w)")


def test_my_solver_finds_the_optimum():
    assert_optimal("soft-margin", {"alpha": my_multipliers(X, y, C=1)}, x=X, y=y, C=1)
    assert_optimal("soft-margin", my_hyperplane(X, y, C=1), x=X, y=y, C=1)


def test_a_classic_slip_is_caught():
    """Averaging b over every support vector is wrong as soon as one of them is at C."""
    alpha = my_multipliers(X, y, C=1)
    w = (alpha * y) @ X
    wrong = {"w": w, "b": np.mean((y - X @ w)[alpha > 1e-6])}
    with pytest.raises(AssertionError):
        assert_optimal("soft-margin", wrong, x=X, y=y, C=1)
