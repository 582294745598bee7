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
