"""Each built-in model beside its primal, written again in CVXPY from the table of models."""

from itertools import combinations_with_replacement

import cvxpy as cp
import numpy as np
import pytest
from solved import QUADRATIC, derived, solved

from symsvm.derivations.language.models import builtin_models

RANDOM = np.random.default_rng(7)
X = RANDOM.normal(size=(60, 2)).round(2)
NOISY = np.where(X[:, 0] + X[:, 1] ** 2 + RANDOM.normal(size=60) / 2 > 1, 1, -1)
DATA = {
    "x": X,
    "y": NOISY,
    "t": (np.sin(X[:, 0]) + X[:, 1]).round(2),
    "s": RANDOM.integers(0, 4, 60),
    "C": 0.7,
    "nu": 0.55,
    "epsilon": 0.2,
    "lambda": 0.3,
}
SPECIAL = {
    "hard-margin": {"y": np.where(X @ [1, 2] > 0.3, 1, -1)},
    "one-class": {"x": X + 3},
    "nu-svc": {"y": np.where(X[:, 0] + NOISY / 3 > 0, 1, -1)},
}


def quadratic_features(x):
    padded = np.column_stack([np.ones(len(x)), x]).T
    pairs = combinations_with_replacement(range(len(padded)), 2)
    return np.column_stack([padded[i] * padded[j] * (1 if i == j else 2**0.5) for i, j in pairs])


def reference(model, given, x):
    y, t, s, C, nu, m = *(given[name] for name in ("y", "t", "s", "C", "nu")), len(x)
    w, b, rho, tube = cp.Variable(x.shape[1]), cp.Variable(), cp.Variable(), cp.Variable(nonneg=True)
    f, half, total = x @ w + b, cp.sum_squares(w) / 2, lambda amounts: cp.sum(cp.pos(amounts))
    score = cp.multiply(y, f)
    distances = (x * x).sum(axis=1) - 2 * x @ w + cp.sum_squares(w)
    objective, *constraints = {
        "hard-margin": [half, score >= 1],
        "soft-margin": [half + C * total(1 - score)],
        "weighted": [half + C * s @ cp.pos(1 - score)],
        "no-bias": [half + C * total(1 - score), b == 0],
        "squared-hinge": [half + C * cp.sum_squares(cp.pos(1 - score))],
        "least-squares": [half + C / 2 * cp.sum_squares(1 - score)],
        "nu-svc": [half - nu * rho + total(rho - score) / m, rho >= 0],
        "svr": [half + C * total(cp.abs(t - f) - given["epsilon"])],
        "nu-svr": [half + C * (nu * tube + total(cp.abs(t - f) - tube) / m)],
        "kernel-ridge": [2 * given["lambda"] * half + cp.sum_squares(t - x @ w)],
        "one-class": [half - rho + total(rho - x @ w) / (nu * m)],
        "svdd": [rho + C * total(distances - rho)],
    }[model]
    problem = cp.Problem(cp.Minimize(objective), constraints)
    problem.solve(solver=cp.CLARABEL)
    return problem.value, w.value


@pytest.mark.parametrize("is_quadratic", [False, True])
@pytest.mark.parametrize("model", builtin_models())
def test_the_optimum_is_cvxpys_in_both_forms(model, is_quadratic):
    data = DATA | SPECIAL.get(model, {})
    features = quadratic_features(data["x"]) if is_quadratic else data["x"]
    optimum, vector = reference(model, data, features)
    given = {each.name: data[each.name] for each in derived(model).model.givens}
    kernel = QUADRATIC if is_quadratic else "linear"
    primal = solved(model, **given | {"x": features}, form="primal")
    dual, exact = solved(model, kernel, **given), solved(model, kernel, **given, exact=True)
    for solution in (primal, dual, exact):
        assert solution.status == "optimal"
        assert float(solution.primal_objective) == pytest.approx(optimum, rel=1e-6)
    assert primal.values.get("w", primal.values.get("c")) == pytest.approx(vector, abs=1e-3)
    assert dual.decisions == pytest.approx(primal.decisions, abs=1e-7)
    assert dual.certificate.arithmetic == primal.certificate.arithmetic == "floating"
