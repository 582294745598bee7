import numpy as np
import pytest
from sympy import Rational

from symsvm import InputError
from symsvm.derivations.language.formulas import Scope, parse_formula
from symsvm.derivations.numeric.evaluate import evaluate

RANDOM = np.random.default_rng(0)
x, w, a, p = (RANDOM.normal(size=shape) for shape in [(4, 3), 3, 4, (4, 4)])
VALUES = {"x": x, "w": w, "a": a, "p": p, "b": 0.5}


def formula(text):
    return parse_formula(text, Scope({}, implicit=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(dot(w, x[i]) + b)/norm(w)", (x @ w + 0.5) / np.linalg.norm(w)),
        ("sum(i, a[i]*x[i]) - w", a @ x - w),
        ("sum(i, j, a[i]*a[j]*dot(x[i], x[j]))", a @ x @ x.T @ a),
        ("norm(x[i] - x[j])", np.linalg.norm(x[:, None] - x, axis=2)),
        ("p[i, j] - p[j, i] + a[j]", p - p.T + a),
        ("sum(j, p[j, i]*a[j]) + p[i, i]", a @ p + p.diagonal()),
        ("sum(i, max(0, 1 - a[i], abs(a[i])) + b)", np.maximum(1 - a, abs(a)).sum() + 2),
        ("exp(-a[i]^2)*tanh(b) + log(2)", np.exp(-(a**2)) * np.tanh(0.5) + np.log(2)),
        ("dot(x[i], sum(j, a[j]*x[j]))*x[i]", (x @ (a @ x))[:, None] * x),
    ],
)
def test_a_formula_is_what_numpy_gives(text, expected):
    assert evaluate(formula(text), VALUES) == pytest.approx(expected)


def test_a_distance_keeps_its_digits_far_from_the_origin():
    assert evaluate(formula("norm(x - w)^2"), {"x": [1e9 + 1], "w": [1e9]}) == 1


def test_decimals_are_read_exactly():
    assert evaluate(formula("(b + 0.2)/norm(w)"), {"b": 0.1, "w": ["3/5", 0.8]}, exact=True) == Rational(
        3, 10
    )


def test_an_irrational_value_is_not_rounded_in_exact_mode():
    with pytest.raises(InputError, match="not a fraction"):
        evaluate(formula("norm(w)"), {"w": [1, 1]}, exact=True)


def test_a_missing_value_is_named():
    with pytest.raises(InputError, match="`b`"):
        evaluate(formula("norm(w) + b"), {"w": [1, 1]})
