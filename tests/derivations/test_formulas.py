"""The book's formulas, against the syllabus's values and against NumPy written by hand."""

from fractions import Fraction

import numpy as np
import pytest
from sympy import Expr, Rational, sqrt

from symsvm import InputError, formulas
from symsvm.derivations.language.writing import formula_text, relation_text
from symsvm.derivations.topics import duality, margin, multiclass

RANDOM = np.random.default_rng(0)
W, B, X, Y = RANDOM.normal(size=3), 0.7, RANDOM.normal(size=(6, 3)), np.array([1, -1, 1, 1, -1, -1])


def test_the_four_reference_points_score_exactly():
    points = [[5, 4], [3, 2], [Fraction("1.5"), Fraction("0.5")], [7, 6]]
    scores = formulas.score(w=[Fraction("-0.6"), -1], b=7, x=points)
    assert list(scores) == [0, Rational("3.2"), Rational("5.6"), Rational("-3.2")]


def test_scale_changes_the_functional_margin_and_not_the_geometric():
    small, large = ({"w": [2 * c, c], "b": Fraction(5 * c), "x": [1, 1], "y": 1} for c in (1, 10))
    assert (formulas.functional_margin(**small), formulas.functional_margin(**large)) == (8, 80)
    assert formulas.geometric_margin(**small) == formulas.geometric_margin(**large) == 8 / sqrt(5)


def test_the_projection_is_the_least_squares_point_of_the_plane():
    feet = formulas.projection(w=W, b=B, x=X)
    steps = np.linalg.lstsq(W[None], -(X @ W + B)[None], rcond=None)[0].T
    np.testing.assert_allclose(feet, X + steps)
    distances = formulas.distance(w=W, b=B, x=X)
    np.testing.assert_allclose(distances, np.sign(X @ W + B) * np.linalg.norm(steps, axis=1))
    np.testing.assert_allclose(formulas.geometric_margin(w=W, b=B, x=X, y=Y), Y * distances)
    np.testing.assert_allclose(formulas.projection(w=W, b=B, x=X[0]), feet[0])


def test_an_exact_projection_is_rational_though_the_distance_is_not():
    plane = {"w": [1, 1], "b": Fraction(-1), "x": [2, 0]}
    assert formulas.distance(**plane) == sqrt(2) / 2
    assert list(formulas.projection(**plane)) == [Rational(3, 2), Rational(-1, 2)]


def test_the_hinge_loss_and_the_regularised_risk():
    losses = np.maximum(0, 1 - Y * (X @ W + B))
    np.testing.assert_allclose(formulas.hinge_loss(w=W, b=B, x=X, y=Y), losses)
    risk = formulas.regularised_risk(w=W, b=B, x=X, y=Y, **{"lambda": 3})
    assert risk == pytest.approx(3 * W @ W + losses.sum())
    assert formulas.regularisation(C=Fraction(5)) == Rational(1, 10)


def test_the_networks_are_the_textbook_layers():
    layers = {"u": X[:4], "v": Y[:4] * 0.5, "b": B}
    hidden = np.tanh(X @ X[:4].T - 2)
    np.testing.assert_allclose(
        formulas.two_layer_perceptron(x=X, theta=2, **layers), hidden @ layers["v"] + B
    )
    bumps = np.exp(-((X[:, None] - X[:4]) ** 2).sum(axis=2) / 18)
    np.testing.assert_allclose(formulas.radial_basis_network(x=X, sigma=3, **layers), bumps @ layers["v"] + B)


def test_one_versus_one_needs_a_machine_for_each_pair():
    assert list(formulas.one_versus_one_machines(k=[2, 3, 4, 10])) == [1, 3, 6, 45]


def test_every_formula_has_a_sympy_expression():
    found = [each for each in vars(formulas).values() if isinstance(each, formulas.Formula)]
    assert len(found) > 10 and all(isinstance(each.expression, Expr) for each in found)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"w": W, "x": X}, "takes w, x, b by name"),
        ({"w": W[:2], "b": B, "x": X}, "do not agree"),
        ({"w": W, "b": [1, 2], "x": X}, "do not agree"),
        ({"w": 1, "b": B, "x": X}, "w must be a vector"),
        ({"w": W, "b": "one", "x": X}, "b must be a number"),
        ({"w": W, "b": B, "x": [[1, 2, 3], [1]]}, "x must be a vector"),
    ],
)
def test_a_bad_argument_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        formulas.score(**arguments)


def test_the_distance_is_derived_one_move_a_line():
    assert [relation_text(step.statement) for step in margin.distance_chain().steps] == [
        "dot(w, x_prime) + b = 0",
        "dot(w, x - d*w/norm(w)) + b = 0",
        "dot(w, x) - d/norm(w)*dot(w, w) + b = 0",
        "dot(w, x) - d*norm(w) + b = 0",
        "d = (dot(w, x) + b)/norm(w)",
    ]


@pytest.mark.parametrize(
    ("chain", "end"),
    [
        (margin.functional_scaling, "c*y*(dot(w, x) + b)"),
        (margin.geometric_scaling, "y*(dot(w, x) + b)/norm(w)"),
        (margin.margin_from_distance, "y*(dot(w, x) + b)/norm(w)"),
        (margin.band_chain, "2/norm(w)"),
        (multiclass.pair_count, "1/2*k*(k - 1)"),
        (multiclass.convexity, "0"),
    ],
)
def test_each_chain_ends_where_the_textbook_does(chain, end):
    assert formula_text(chain().expression) == end


def test_weak_duality_runs_from_the_primal_objective_down_to_the_duals():
    assert relation_text(duality.weak_duality().result) == (
        "1/2*norm(w)^2 >= -1/2*sum(i, j, alpha[i]*alpha[j]*y[i]*y[j]*dot(x[i], x[j])) + sum(i, alpha[i])"
    )


@pytest.mark.parametrize(
    ("name", "parameters", "expected"),
    [
        ("polynomial", {"n": 3, "c": 2}, (X @ W + 2) ** 3),
        ("gaussian", {"sigma": 3}, np.exp(-((X - W) ** 2).sum(axis=1) / 18)),
        ("perceptron", {}, -np.linalg.norm(X - W, axis=1)),
        ("sigmoid", {"theta": 2}, np.tanh(X @ W - 2)),
    ],
)
def test_each_kernel_and_its_gradient(name, parameters, expected):
    kernel, gradient = (getattr(formulas, f"{name}_{part}") for part in ("kernel", "gradient"))
    np.testing.assert_allclose(kernel(x=X, z=W, **parameters), expected)
    ahead, behind = ([kernel(x=X + step, z=W, **parameters) for step in h * np.eye(3)] for h in (1e-6, -1e-6))
    np.testing.assert_allclose(
        gradient(x=X, z=W, **parameters).T, np.subtract(ahead, behind) / 2e-6, atol=1e-6
    )


def test_the_gaussians_features_add_up_to_it():
    products = (
        feature(x=1.0, sigma=2) * feature(x=-0.5, sigma=2) for feature in formulas.gaussian_features(8)
    )
    assert sum(products) == pytest.approx(np.exp(-(1.5**2) / 8))


def test_two_points_have_no_gap_and_a_band_as_wide_as_their_distance():
    data = {"x": [[1], [-1]], "y": [1, -1], "alpha": [Fraction(1, 2)] * 2}
    assert formulas.lagrangian(w=[1], b=0, **data) == formulas.dual_objective(**data) == Rational(1, 2)
    assert formulas.band_width(w=[1]) == 2
