"""The working of the three-point example of Manning, Raghavan and Schütze, and fitted functions."""

import pickle

import numpy as np
import pytest
from solved import QUADRATIC, solved
from sympy import Rational, expand

from symsvm import InputError
from symsvm.derivations.algebra.nodes import real
from symsvm.solvers import working

THREE = {"x": [[1, 1], [2, 0], [2, 3]], "y": [-1, -1, 1]}
RANDOM = np.random.default_rng(11)
CLOUD, NEW, LABELS = (
    RANDOM.normal(size=(30, 2)).round(1),
    RANDOM.normal(size=(7, 2)),
    RANDOM.choice([-1, 1], 30),
)


@pytest.fixture(scope="module")
def three():
    return solved("hard-margin", **THREE, exact=True)


def test_the_gram_matrix(three):
    assert working.gram_matrix(three).tolist() == [[2, 2, 5], [2, 4, 4], [5, 4, 13]]


def test_the_dual_with_numbers(three):
    dual = working.dual_numbers(three)
    a, b, c = dual.variables
    square = 2 * a**2 + 4 * b**2 + 13 * c**2 + 4 * a * b - 10 * a * c - 8 * b * c
    assert expand(dual.objective.doit() - (a + b + c - square / 2)) == 0
    assert [expand(each.surplus.doit()) for each in dual.constraints] == [c - a - b, a, b, c]


def test_the_primal_with_numbers(three):
    primal = working.primal_numbers(three)
    u, v, b = primal.variables
    assert expand(2 * primal.objective.doit()) == u**2 + v**2
    assert expand(primal.constraints[2].surplus.doit()) == 2 * u + 3 * v + b - 1


def test_the_system_on_the_support_vectors(three):
    system = working.support_system(three)
    assert list(map(str, system.unknowns)) == ["alpha[1]", "alpha[3]", "b"]
    assert system.matrix.tolist() == [[2, -5, -1], [-5, 13, 1], [-1, 1, 0]]
    assert system.rhs.tolist() == [1, 1, 0]
    assert (5 * system.solution).tolist() == [2, 2, -11]


@pytest.mark.parametrize(("model", "givens"), [("svdd", {"C": 0.07}), ("svr", {"t": LABELS + 500})])
def test_the_system_holds_for_data_that_was_centred(model, givens):
    system = working.support_system(solved(model, x=CLOUD + 200, **givens))
    assert system.matrix @ system.solution == pytest.approx(system.rhs, abs=1e-6)


def test_the_kkt_table(three):
    (table,) = working.kkt_table(three)
    assert (list(table.surpluses), list(table.products)) == ([0, Rational(2, 5), 0], [0, 0, 0])


def test_the_decision_function_is_multiplied_out():
    solution = solved("soft-margin", QUADRATIC, x=[1, 2, 4, 5, 6], y=[1, 1, -1, -1, 1], C=100, exact=True)
    x = real("x1")
    assert expand(3 * solution.predictor.formula().doit()) == 2 * x**2 - 16 * x + 27
    assert list(solution.predictor.decision(["1/2"], exact=True)) == [Rational(13, 2)]


def test_a_gaussian_fit_predicts_by_the_textbook_formula():
    solution = solved("soft-margin", "rbf(gamma=1/2)", x=CLOUD, y=LABELS)
    kernel = np.exp(-((NEW[:, None] - CLOUD) ** 2).sum(axis=2) / 2)
    expected = kernel @ (solution.values["alpha"] * LABELS) + solution.values["b"]
    assert solution.predictor.decision(NEW) == pytest.approx(expected)
    assert float(
        solution.predictor.formula().subs({real("x1"): NEW[0, 0], real("x2"): NEW[0, 1]})
    ) == pytest.approx(expected[0])
    assert working.coefficients(solution, "w")["x"] == pytest.approx(solution.values["alpha"] * LABELS)


@pytest.mark.parametrize("kernel", ["precomputed", lambda left, right: left @ right.T])
def test_a_matrix_or_a_function_can_stand_for_the_kernel(kernel):
    x, new = (CLOUD @ CLOUD.T, NEW @ CLOUD.T) if kernel == "precomputed" else (CLOUD, NEW)
    expected = solved("squared-hinge", x=CLOUD, y=LABELS).predictor.decision(NEW)
    assert solved("squared-hinge", kernel, x=x, y=LABELS).predictor.decision(new) == pytest.approx(expected)


@pytest.mark.parametrize(
    "problem",
    [
        {"model": "svdd", "kernel": "rbf", "x": CLOUD},
        {"model": "svr", "x": CLOUD + 1e6, "t": LABELS + 1e7},
        {"model": "svr", "kernel": "rbf", "x": CLOUD, "t": LABELS, "epsilon": 5},
        {"model": "soft-margin", "kernel": QUADRATIC, "x": CLOUD, "y": LABELS, "exact": True},
    ],
)
def test_a_predictor_survives_pickle(problem):
    solution = solved(**problem)
    predictor = pickle.loads(pickle.dumps(solution)).predictor
    assert predictor.decision(problem["x"]) == pytest.approx(solution.decisions.astype(float), abs=1e-8)


def test_new_points_need_the_fits_features(three):
    assert three.predictor.decision([2, 3]) == pytest.approx([1])
    with pytest.raises(InputError, match="takes 2 features"):
        three.predictor.decision([[1, 2, 3]])
