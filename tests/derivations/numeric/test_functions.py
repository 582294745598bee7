import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize
from solved import derived

from symsvm.derivations.language.models import builtin_models
from symsvm.derivations.numeric.functions import lambdify

X, Y = np.array([[1.0, 1], [2, 0], [2, 3]]), np.array([-1.0, -1, 1])


def optimum(problem):
    arguments = {"jac": problem.jac, "bounds": problem.bounds, "constraints": problem.constraints}
    result = minimize(problem.fun, problem.x0, method="SLSQP", tol=1e-12, **arguments)
    return result.fun, problem.unpack(result.x)


def test_the_dual_is_the_textbooks():
    problem = lambdify(derived("soft-margin"), {"x": X, "y": Y, "C": 3}, "rbf(gamma=1)")
    alpha, kernel = np.array([0.3, 0.1, 0.7]), np.exp(-((X[:, None] - X) ** 2).sum(axis=2))
    assert problem.fun(alpha) == pytest.approx((alpha * Y) @ kernel @ (alpha * Y) / 2 - alpha.sum())
    assert problem.bounds == [(0, 3)] * 3
    assert [(each["type"], *abs(each["fun"](alpha))) for each in problem.constraints] == [
        ("eq", pytest.approx(0.3))
    ]


def test_slsqp_finds_the_published_answer_in_both_forms():
    value, dual = optimum(lambdify(derived("hard-margin"), {"x": X, "y": Y}))
    assert [value, *dual["alpha"]] == pytest.approx([-0.4, 0.4, 0, 0.4], abs=1e-6)
    value, primal = optimum(lambdify(derived("hard-margin"), {"x": X, "y": Y}, form="primal"))
    assert [value, *primal["w"], primal["b"]] == pytest.approx([0.4, 0.4, 0.8, -2.2])


def test_a_ball_comes_back_with_its_own_radius():
    _, found = optimum(lambdify(derived("svdd"), {"x": [1, 2, 5]}, form="primal"))
    assert [*found["c"], found["r"]] == pytest.approx([3, 4])


@pytest.mark.parametrize("form", ["dual", "primal"])
@pytest.mark.parametrize("model", builtin_models())
def test_the_gradient_matches_finite_differences(model, form):
    data = {"x": X, "y": Y, "t": 2 * Y, "s": [1, 2, 3]}
    names = data.keys() & derived(model).model.declarations.keys()
    problem = lambdify(derived(model), {name: data[name] for name in names}, form=form)
    point = np.random.default_rng(0).normal(size=len(problem.x0))
    assert problem.jac(point) == pytest.approx(approx_fprime(point, problem.fun), abs=1e-5)
