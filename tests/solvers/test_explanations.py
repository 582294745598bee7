"""No solution, and more than one, explained."""

import numpy as np
import pytest
from solved import QUADRATIC, solved
from sympy import Rational

from symsvm import InputError, solve
from symsvm.explanations import explain
from symsvm.solvers.solution import Interval, Note
from symsvm.solvers.working import notes

RANDOM = np.random.default_rng(5)
CLOUD, LABELS = RANDOM.normal(size=(300, 3)), RANDOM.choice([-1, 1], 300)
SQUARE = [[0, 0], [0, 1], [2, 0], [2, 1]]


@pytest.mark.parametrize("form", ["dual", "primal"])
def test_overlapping_classes_get_a_point_in_both_hulls(form):
    witness = solved("hard-margin", x=CLOUD, y=LABELS, form=form).witness
    for side in (LABELS > 0, LABELS < 0):
        assert witness.weights[side].sum() == pytest.approx(1)
        assert witness.weights[side] @ CLOUD[side] == pytest.approx(witness.point)
    assert witness.weights.min() == 0
    assert witness.rows == tuple(np.flatnonzero(witness.weights))
    assert len(witness.rows) <= 5


def test_under_a_kernel_the_hulls_meet_in_feature_space():
    signed = solved("hard-margin", QUADRATIC, x=CLOUD, y=LABELS).witness.weights * LABELS
    assert abs(signed).sum() == pytest.approx(2)
    assert (CLOUD @ CLOUD.T + 1) ** 2 @ signed == pytest.approx(0, abs=1e-10)


def test_only_a_repeated_point_defeats_the_gaussian_kernel():
    x, y = np.vstack([CLOUD[:80], CLOUD[17]]), np.append(LABELS[:80], -LABELS[17])
    assert solved("hard-margin", "rbf(gamma=2)", x=x, y=y).witness.rows == (17, 80)


def test_classes_that_nearly_touch_are_still_separable():
    solution = solved("hard-margin", x=[[0, 0], [2, 0], ["1", "1e-30"]], y=[1, 1, -1])
    assert solution.margin == pytest.approx(5e-31, rel=1e-9, abs=0)


def test_a_contradiction_that_is_not_between_classes_names_its_multipliers():
    tube = "index i in 1..m\ngiven vector x[i], t[i]\nfind vector w, b\nminimize norm(w)^2\n"
    tube += "above: dot(w, x[i]) + b <= t[i] + 1\nbelow: dot(w, x[i]) + b >= t[i] - 1"
    witness = solved(tube, x=[0, 1, 2], t=[0, 5, 0], exact=True).witness
    assert witness.weights is None
    assert list(4 * witness.multipliers["above"]) == [1, 0, 1]
    assert list(4 * witness.multipliers["below"]) == [0, 2, 0]


@pytest.mark.parametrize(
    ("model", "givens", "interval"),
    [
        ("svdd", {"C": 0.001}, Interval(1 / 300, None)),
        ("one-class", {"nu": 1.5}, Interval(None, 1)),
        ("nu-svc", {"nu": 0.9, "y": np.where(np.arange(300) < 30, 1, -1)}, Interval(None, 0.2)),
    ],
)
def test_an_unbounded_primal_names_the_valid_range(model, givens, interval):
    solution = solved(model, "rbf", x=CLOUD, **givens)
    assert solution.status == "unbounded"
    assert [(each.parameter, each.interval) for each in solution.valid_ranges] == [
        (next(iter(givens)), interval)
    ]


def test_a_range_can_have_two_ends():
    model = "index i in 1..m\ngiven t[i], q\nfind b\nminimize sum(i, abs(t[i] - b)) + (q - 1)*b"
    (found,) = solved(model, t=[1, 2, 4], q=7, exact=True).valid_ranges
    assert found.interval == Interval(-2, 4)


def test_the_last_valid_value_solves():
    assert solved("svdd", x=[0, 1, 5], C=Rational(1, 3)).intervals["r"] == Interval(None, pytest.approx(1))


@pytest.mark.parametrize("exact", [False, True])
def test_two_open_offsets_both_take_their_midpoints(exact):
    solution = solved("nu-svc", x=[0, 2, 4, 8], y=[-1, -1, 1, 1], nu=0.5, exact=exact)
    ends = [float(end) for name in ("b", "rho") for end in vars(solution.intervals[name]).values()]
    assert ends == pytest.approx([-2.5, -1, 0.5, 2])
    assert [float(solution.values[name]) for name in ("b", "rho")] == pytest.approx([-1.75, 1.25])


def test_an_interval_is_given_for_the_data_where_it_is():
    solution = solved("soft-margin", x=[1000, 1002], y=[-1, 1], C=0.1)
    assert [solution.intervals["b"].low, solution.intervals["b"].high] == pytest.approx([-201, -199.4])
    assert solution.values["b"] == pytest.approx(-200.2)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    ("x", "y", "expected"),
    [
        ([[1, 1], [2, 0], [2, 3]], [-1, -1, 1], []),
        (SQUARE, [-1, -1, 1, 1], [Note("multipliers-not-unique")]),
        (SQUARE[:3], [-1, -1, 1], [Note("on-margin-without-multiplier", "alpha", (1,))]),
    ],
)
def test_degenerate_multipliers_are_noted(x, y, expected, exact):
    found = notes(solved("hard-margin", x=x, y=y, exact=exact))
    assert list(found[: max(len(expected), 1)]) == expected


def test_repeated_support_vectors_share_their_multiplier_freely():
    once = solved("soft-margin", "rbf", x=CLOUD[:70], y=LABELS[:70])
    twice = solved("soft-margin", "rbf", x=np.tile(CLOUD[:70], (2, 1)), y=np.tile(LABELS[:70], 2))
    assert Note("multipliers-not-unique") in set(notes(twice)) - set(notes(once))


@pytest.mark.parametrize("rows", [2, 100])
def test_a_zero_vector_has_no_margin(rows):
    solution = solved("soft-margin", x=np.tile(CLOUD[:rows], (2, 1)), y=np.repeat([1, -1], rows))
    assert solution.margin is None
    assert Note("zero-vector", "w") in notes(solution)


def test_an_indefinite_kernel_gives_a_stationary_point():
    solution = solved("soft-margin", "sigmoid(gamma=1, theta=0)", x=[1, 2], y=[-1, 1], C=10)
    assert solution.status == "stationary"
    assert Note("indefinite-kernel") in notes(solution)


def test_a_hard_margin_under_an_indefinite_kernel_says_why_it_is_uncertified():
    fit = solve("hard-margin", x=[1, 2], y=[-1, 1], kernel="sigmoid")
    assert fit.status == "uncertified"
    assert "kernel is indefinite" in explain(fit)[0]


@pytest.mark.parametrize(("sign", "status"), [(1, "optimal"), (-1, "stationary")])
def test_a_precomputed_matrix_is_judged_by_its_eigenvalues(sign, status):
    assert (
        solved("soft-margin", "precomputed", x=sign * CLOUD[:9] @ CLOUD[:9].T, y=LABELS[:9]).status == status
    )


def test_the_perceptron_kernel_needs_the_dual_equality():
    assert solved("soft-margin", "perceptron", x=[0, 2], y=[-1, 1]).primal_objective == pytest.approx(0.5)
    with pytest.raises(InputError, match="conditionally positive definite"):
        solved("no-bias", "perceptron", x=[0, 2], y=[-1, 1])


def test_exact_mode_refuses_an_irrational_kernel():
    with pytest.raises(InputError, match="exact mode does not apply"):
        solved("soft-margin", "rbf(gamma=1)", x=[0, 2], y=[-1, 1], exact=True)
