"""Classic examples, and inputs on which common solvers hang or go wrong. Rows of x end at a semicolon."""

import numpy as np
import pytest
from solved import solved
from sympy import Rational, sqrt


def posed(model, **givens):
    return {"model": model, **givens}


WORKED = {
    "three points (after Manning, Raghavan and Schütze)": (
        posed("hard-margin", x="1 1; 2 0; 2 3", y=[-1, -1, 1]),
        {
            "status": "optimal",
            "primal_objective": "2/5",
            "decision": "-1 -7/5 1",
            "margin": "sqrt(5)/2",
            "w": "2/5 4/5",
            "b": "-11/5",
            "alpha": "2/5 0 2/5",
        },
    ),
    "three points (after Li Hang)": (
        posed("hard-margin", x="3 3; 4 3; 1 1", y=[1, 1, -1]),
        {
            "status": "optimal",
            "primal_objective": "1/4",
            "decision": "1 3/2 -1",
            "margin": "sqrt(2)",
            "w": "1/2 1/2",
            "b": "-2",
            "alpha": "1/4 0 1/4",
        },
    ),
    "XOR, quadratic kernel": (
        posed(
            "hard-margin",
            x="1 1; -1 -1; -1 1; 1 -1",
            y=[1, 1, -1, -1],
            kernel="polynomial(degree=2, coef0=1)",
        ),
        {
            "status": "optimal",
            "primal_objective": "1/4",
            "decision": "1 1 -1 -1",
            "margin": "sqrt(2)",
            "b": "0",
            "alpha": "1/8 1/8 1/8 1/8",
        },
    ),
    "seven points, multipliers not unique (after ISLR)": (
        posed("hard-margin", x="3 4; 2 2; 4 4; 1 4; 2 1; 4 3; 4 1", y=[1, 1, 1, 1, -1, -1, -1]),
        {
            "status": "optimal",
            "primal_objective": "4",
            "decision": "3 1 1 7 -1 -1 -5",
            "margin": "sqrt(2)/4",
            "w": "-2 2",
            "b": "1",
        },
    ),
    "five points on a line, quadratic kernel": (
        posed(
            "soft-margin",
            x="1; 2; 4; 5; 6",
            y=[1, 1, -1, -1, 1],
            C="100",
            kernel="polynomial(degree=2, coef0=1)",
        ),
        {
            "status": "optimal",
            "primal_objective": "22/3",
            "decision": "13/3 1 -5/3 -1 1",
            "margin": "sqrt(33)/22",
            "b": "9",
            "alpha": "0 5/2 0 22/3 29/6",
        },
    ),
    "eight decimal points (after Tan, Steinbach and Kumar)": (
        posed(
            "hard-margin",
            x="0.3858 0.4687; 0.4871 0.611; 0.9218 0.4103; 0.7382 0.8936; "
            "0.1763 0.0579; 0.4057 0.3529; 0.9355 0.8132; 0.2146 0.0099",
            y=[1, -1, -1, -1, 1, 1, -1, 1],
        ),
        {
            "status": "optimal",
            "primal_objective": "100000000/1525549",
            "decision": "1 -1 -3073099/1525549 -8090590/1525549 "
            "9493468/1525549 2971796/1525549 -8945147/1525549 9788529/1525549",
            "margin": "sqrt(3051098)/20000",
            "w": "-10130000/1525549 -14230000/1525549",
            "b": "12103304/1525549",
            "alpha": "100000000/1525549 100000000/1525549 0 0 0 0 0 0",
        },
    ),
}
HARD = {
    "large-scale": (
        posed(
            "hard-margin",
            x="0 0; 100000 0; 200000 200000; 300000 100000; 0 100000",
            y=[-1, -1, 1, 1, -1],
        ),
        {"status": "optimal", "primal_objective": "1/22500000000", "decision": "-5/3 -1 1 1 -1"},
    ),
    "small-scale": (
        posed(
            "hard-margin",
            x="0.0000 0.0000; 0.0001 0.0000; 0.0002 0.0002; 0.0003 0.0001; 0.0000 0.0001",
            y=[-1, -1, 1, 1, -1],
        ),
        {"status": "optimal", "primal_objective": "400000000/9", "decision": "-5/3 -1 1 1 -1"},
    ),
    "far-from-origin": (
        posed(
            "soft-margin",
            x="10000.1 10000.1; 10001.1 10000.1; 10002.1 10002.1; 10003.1 10001.1; 10000.1 10001.1",
            y=[-1, -1, 1, 1, -1],
            C="1000",
        ),
        {"status": "optimal", "primal_objective": "4/9", "decision": "-5/3 -1 1 1 -1"},
    ),
    "unscaled-overlap": (
        posed("soft-margin", x="100000; 200000; 400000; 700000; 800000", y=[-1, 1, -1, 1, 1], C="1"),
        {"status": "optimal", "primal_objective": "480000000001/180000000000", "decision": "-1 -2/3 0 1 4/3"},
    ),
    "not-separable": (posed("hard-margin", x="0; 1; 2", y=[1, -1, 1]), {"status": "infeasible"}),
    "same-point-both-labels": (
        posed("hard-margin", x="1; 1; 3", y=[1, -1, 1]),
        {"status": "infeasible"},
    ),
    "offset-not-unique": (
        posed("soft-margin", x="0; 2", y=[-1, 1], C="1/10"),
        {"status": "optimal", "primal_objective": "9/50", "interval": "-1 3/5"},
    ),
    "zero-weight-vector": (
        posed("soft-margin", x="1; 1", y=[1, -1], C="1"),
        {"status": "optimal", "primal_objective": "2", "interval": "-1 1"},
    ),
    "huge-constant-feature": (
        posed("soft-margin", x="3 70001; 5 70001", y=[-1, 1], C="1", kernel="polynomial(degree=2)"),
        {"status": "optimal", "primal_objective": "1/19600560132", "decision": "-1 1"},
    ),
    "large-offset": (
        posed("soft-margin", x="100; 102", y=[-1, 1], C="1"),
        {"status": "optimal", "primal_objective": "1/2", "decision": "-1 1"},
    ),
    "bounded-support-vectors": (
        posed("soft-margin", x="0; 1; 3; 4; 6; 7; 5", y=[-1, -1, 1, 1, 1, 1, -1], C="1"),
        {"status": "optimal", "primal_objective": "32/9", "decision": "-5/3 -1 1/3 1 7/3 3 5/3"},
    ),
    "zero-sample-weights": (
        posed("weighted", x="9; 8; 0; 1; 3; 4", y=[1, 1, -1, -1, 1, 1], s=[0, 0, 1, 1, 1, 1], C="100"),
        {"status": "optimal", "primal_objective": "1/2", "decision": "7 6 -2 -1 1 2"},
    ),
    "sphere-penalty-too-small": (
        posed("svdd", x="0 0; 1 0; 2 2; 3 1; 0 1", C="1/10"),
        {"status": "unbounded"},
    ),
    "nu-too-large": (
        posed("nu-svc", x="0 0; 1 0; 2 2; 3 1; 0 1", y=[-1, -1, 1, 1, -1], nu="19/20"),
        {"status": "unbounded"},
    ),
}
CASES = WORKED | HARD


def numbers(text):
    """Fractions, or a root such as sqrt(5)/2."""
    if text.startswith("sqrt"):
        radicand, _, divisor = text.removeprefix("sqrt(").partition(")")
        return [sqrt(int(radicand)) / int(divisor.lstrip("/") or 1)]
    return [Rational(word) for word in text.split()]


def found(solution, key):
    if key == "interval":
        return [solution.intervals["b"].low, solution.intervals["b"].high]
    named = {
        "primal_objective": solution.primal_objective,
        "decision": solution.decisions,
        "margin": solution.margin,
    }
    return list(np.ravel((named | dict(solution.values))[key]))


@pytest.mark.parametrize("options", [{"exact": True}, {}, {"solver": "interior-point"}], ids=str)
@pytest.mark.parametrize("name", CASES)
def test_the_known_answer_is_found(name, options):
    problem, expected = CASES[name]
    points = [row.split() for row in problem["x"].split(";")]
    solution = solved(**problem | {"x": points if "exact" in options else np.array(points, float)}, **options)
    assert solution.status == expected["status"]
    for key in expected.keys() - {"status"}:
        values, right = found(solution, key), numbers(expected[key])
        if "exact" in options:
            assert values == right
        else:
            right = np.array(right, float)
            assert values == pytest.approx(right, rel=1e-9, abs=1e-9 * (abs(right).max() or 1))
    if solution.status == "optimal":
        assert solution.gap <= (0 if "exact" in options else 1e-9)
        assert solution.predictor.decision(points) == pytest.approx(solution.decisions.astype(float))


def test_rows_of_weight_zero_keep_their_numbers():
    solution = solved("weighted", x=[9, 8, 0, 1, 3, 4], y=[1, 1, -1, -1, 1, 1], s=[0, 0, 1, 1, 1, 1], C=100)
    assert solution.support == (3, 4)


def test_the_width_is_twice_the_margin():
    assert solved("hard-margin", x=[[0, 0], [1, 1]], y=[-1, 1], exact=True).width == sqrt(2)


def test_the_margin_of_nu_svc_is_rho_over_the_length_of_w():
    assert solved("nu-svc", x=[0, 1, 7, 9], y=[-1, -1, 1, 1], nu="1/4", exact=True).margin == 3
