"""`symsvm kernel` and `symsvm.kernel`."""

import json

import numpy as np
import pytest

import symsvm
from symsvm.commands.main import main


def answer(capsys, *words):
    status = main(["kernel", *words, "--json"])
    return status, json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    ("kernel", "status", "definiteness"),
    [
        ("(1 + dot(x, z))^3", 0, "positive"),
        ("rbf", 0, "positive"),
        ("perceptron", 0, "conditional"),
        ("-norm(x - z)", 0, "conditional"),
        ("(dot(x, z) - 1)^2", 1, "indefinite"),
        ("norm(x - z)", 1, "indefinite"),
        ("norm(x)*dot(x, z)", 1, "indefinite"),
        ("1/norm(x - z)", 3, "unknown"),
    ],
)
def test_each_verdict_has_its_exit_status_and_its_document(kernel, status, definiteness, capsys):
    found, result = answer(capsys, kernel)
    assert (found, result["definiteness"]) == (status, definiteness)
    assert symsvm.kernel(kernel).text(lang="es").startswith("¿Es un núcleo?")


def test_a_witness_can_be_checked_from_its_json(capsys):
    witness = answer(capsys, "sigmoid(theta=1)", "--dim", "3")[1]["witness"]
    points, coefficients = np.array(witness["points"]), np.array(witness["coefficients"])
    assert points.shape[1] == 3
    assert coefficients @ np.tanh(points @ points.T - 1) @ coefficients == pytest.approx(witness["value"])
    assert witness["value"] < 0


def test_json_has_the_feature_map_and_the_proof(capsys):
    result = answer(capsys, "polynomial")[1]
    assert result["feature_map"] == ["x1**2", "sqrt(2)*x1*x2", "x2**2"]
    assert [step["check"] for step in result["steps"]] == ["proved", "proved"]


def test_a_feature_map_proves_a_polynomial_that_is_a_kernel_only_on_a_line():
    formula = "2*norm(x)^2*norm(z)^2 - dot(x, z)^2"
    assert [symsvm.kernel(formula, dim).definiteness for dim in (1, 2, None)] == [
        "positive",
        "indefinite",
        "indefinite",
    ]


@pytest.mark.parametrize(
    ("kernel", "dim", "message"),
    [
        ("precomputed", None, "only a formula"),
        (np.dot, None, "only a formula"),
        ("rbf", 0, "dimension"),
        ("rbf", 2.5, "dimension"),
    ],
)
def test_bad_input_is_refused(kernel, dim, message):
    with pytest.raises(symsvm.InputError, match=message):
        symsvm.kernel(kernel, dim)


def test_a_map_that_is_too_long_still_gets_its_verdict(capsys):
    status, result = answer(capsys, "(1 + dot(x, z))^5", "--dim", "30")
    assert (status, result["definiteness"], result["feature_map"]) == (0, "positive", None)
    assert result["too_many_features"]
    assert "too long" in symsvm.kernel("(1 + dot(x, z))^5", 30).text()


@pytest.mark.parametrize("kernel", ["cos(norm(x - z))", "exp(-2*sin(3*norm(x - z))^2)"])
def test_a_wave_is_a_kernel_on_a_line_and_not_in_the_plane(kernel):
    verdicts = [symsvm.kernel(kernel, dim).definiteness for dim in (1, 2, None)]
    assert verdicts == ["positive", "indefinite", "indefinite"]
    assert "features cos(ax)" in " ".join(symsvm.kernel(kernel, 1).text(width=200).split())


def test_the_cosine_of_a_difference_is_a_kernel_and_that_of_a_sum_is_not():
    verdicts = [symsvm.kernel(f"cos(2*norm(x) {sign} 2*norm(z))").definiteness for sign in "-+"]
    assert verdicts == ["positive", "indefinite"]


def test_a_witness_keeps_to_points_where_the_written_formula_has_a_value():
    witness = symsvm.kernel("(norm(x) + norm(z))/sqrt(norm(x) + norm(z))").witness
    assert all(any(point) for point in witness.points)
    # SymPy reads this as cosh(norm(x - z)), but it is real only where x = z.
    assert symsvm.kernel("cos(sqrt(-norm(x - z)^2))").definiteness == "unknown"
