"""`symsvm perceptron` and `symsvm.perceptron`."""

import json
from fractions import Fraction as F

import numpy as np
import pytest

import symsvm
from symsvm.commands.main import main

#: The classic table: inputs, target, weights, products, sum, output, error, correction and new weights.
NAND = """\
1 0 0 1 0 0 0 0 0 0 0 0 1 0.1 0.1 0 0
1 0 1 1 0.1 0 0 0.1 0 0 0.1 0 1 0.1 0.2 0 0.1
1 1 0 1 0.2 0 0.1 0.2 0 0 0.2 0 1 0.1 0.3 0.1 0.1
1 1 1 0 0.3 0.1 0.1 0.3 0.1 0.1 0.5 0 0 0 0.3 0.1 0.1
1 0 0 1 0.3 0.1 0.1 0.3 0 0 0.3 0 1 0.1 0.4 0.1 0.1
1 0 1 1 0.4 0.1 0.1 0.4 0 0.1 0.5 0 1 0.1 0.5 0.1 0.2
1 1 0 1 0.5 0.1 0.2 0.5 0.1 0 0.6 1 0 0 0.5 0.1 0.2
1 1 1 0 0.5 0.1 0.2 0.5 0.1 0.2 0.8 1 -1 -0.1 0.4 0 0.1
1 0 0 1 0.4 0 0.1 0.4 0 0 0.4 0 1 0.1 0.5 0 0.1
1 0 1 1 0.5 0 0.1 0.5 0 0.1 0.6 1 0 0 0.5 0 0.1
1 1 0 1 0.5 0 0.1 0.5 0 0 0.5 0 1 0.1 0.6 0.1 0.1
1 1 1 0 0.6 0.1 0.1 0.6 0.1 0.1 0.8 1 -1 -0.1 0.5 0 0
1 0 0 1 0.5 0 0 0.5 0 0 0.5 0 1 0.1 0.6 0 0
1 0 1 1 0.6 0 0 0.6 0 0 0.6 1 0 0 0.6 0 0
1 1 0 1 0.6 0 0 0.6 0 0 0.6 1 0 0 0.6 0 0
1 1 1 0 0.6 0 0 0.6 0 0 0.6 1 -1 -0.1 0.5 -0.1 -0.1
1 0 0 1 0.5 -0.1 -0.1 0.5 0 0 0.5 0 1 0.1 0.6 -0.1 -0.1
1 0 1 1 0.6 -0.1 -0.1 0.6 0 -0.1 0.5 0 1 0.1 0.7 -0.1 0
1 1 0 1 0.7 -0.1 0 0.7 -0.1 0 0.6 1 0 0 0.7 -0.1 0
1 1 1 0 0.7 -0.1 0 0.7 -0.1 0 0.6 1 -1 -0.1 0.6 -0.2 -0.1
1 0 0 1 0.6 -0.2 -0.1 0.6 0 0 0.6 1 0 0 0.6 -0.2 -0.1
1 0 1 1 0.6 -0.2 -0.1 0.6 0 -0.1 0.5 0 1 0.1 0.7 -0.2 0
1 1 0 1 0.7 -0.2 0 0.7 -0.2 0 0.5 0 1 0.1 0.8 -0.1 0
1 1 1 0 0.8 -0.1 0 0.8 -0.1 0 0.7 1 -1 -0.1 0.7 -0.2 -0.1
1 0 0 1 0.7 -0.2 -0.1 0.7 0 0 0.7 1 0 0 0.7 -0.2 -0.1
1 0 1 1 0.7 -0.2 -0.1 0.7 0 -0.1 0.6 1 0 0 0.7 -0.2 -0.1
1 1 0 1 0.7 -0.2 -0.1 0.7 -0.2 0 0.5 0 1 0.1 0.8 -0.1 -0.1
1 1 1 0 0.8 -0.1 -0.1 0.8 -0.1 -0.1 0.6 1 -1 -0.1 0.7 -0.2 -0.2
1 0 0 1 0.7 -0.2 -0.2 0.7 0 0 0.7 1 0 0 0.7 -0.2 -0.2
1 0 1 1 0.7 -0.2 -0.2 0.7 0 -0.2 0.5 0 1 0.1 0.8 -0.2 -0.1
1 1 0 1 0.8 -0.2 -0.1 0.8 -0.2 0 0.6 1 0 0 0.8 -0.2 -0.1
1 1 1 0 0.8 -0.2 -0.1 0.8 -0.2 -0.1 0.5 0 0 0 0.8 -0.2 -0.1
1 0 0 1 0.8 -0.2 -0.1 0.8 0 0 0.8 1 0 0 0.8 -0.2 -0.1
1 0 1 1 0.8 -0.2 -0.1 0.8 0 -0.1 0.7 1 0 0 0.8 -0.2 -0.1"""


def answer(capsys, *words):
    status = main(["perceptron", *map(str, words), "--json"])
    return status, json.loads(capsys.readouterr().out)


def test_the_printed_table_is_the_classic_one(capsys):
    assert main(["perceptron", "nand"]) == 0
    printed = [line.replace("−", "-").split() for line in capsys.readouterr().out.splitlines()]
    table = [cells for cells in printed if len(cells) == 17 and cells[0] == "1"]
    assert table[:34] == [line.split() for line in NAND.splitlines()]
    assert len(table) == 36


def test_json_has_the_classic_trace(capsys):
    status, result = answer(capsys, "nand")
    assert (status, result["converged"], result["mistakes"], result["bound"]) == (0, True, 20, "221")
    assert (result["w"], result["b"], result["trace_complete"]) == (["-1/5", "-1/10"], "4/5", True)
    for place, line in enumerate(NAND.splitlines()):
        cells, sample = [str(F(cell)) for cell in line.split()], result["trace"][place]
        assert [sample["row"], sample["sum"], sample["b"], *sample["w"]] == [
            place % 4,
            cells[10],
            *cells[14:],
        ]


@pytest.mark.parametrize("rule", ["rate", "plain", "radius"])
@pytest.mark.parametrize(("gate", "targets"), [("and", "0001"), ("or", "0111")])
def test_gates_are_learned(gate, targets, rule):
    assert (
        "".join(map(str, symsvm.perceptron(gate, rule=rule).predict([[0, 0], [0, 1], [1, 0], [1, 1]])))
        == targets
    )


def test_xor_stops_with_its_proof(capsys):
    status, result = answer(capsys, "xor")
    assert (status, result["converged"], result["bound"]) == (1, False, None)
    assert (result["witness"], result["point"]) == (["1/2"] * 4, ["1/2"] * 2)
    assert result["cycle"] == {"start": 8, "length": 1}


@pytest.mark.parametrize("kernel", ["polynomial(coef0=1)", "rbf", "exp(-norm(x - z))"])
def test_a_kernel_learns_xor(kernel):
    corners = [[0, 0], [0, 1], [1, 0], [1, 1]]
    result = symsvm.perceptron(x=corners, y=["same", "differ", "differ", "same"], kernel=kernel)
    assert list(result.predict(corners)) == ["same", "differ", "differ", "same"]
    assert result.w is None and result.mistakes <= result.bound


def test_a_kernel_with_no_feature_space_gets_no_bound(capsys):
    _, result = answer(capsys, "xor", "--kernel", "sigmoid", "--max-passes", 3)
    assert (result["status"], result["bound"], result["passes"]) == ("stopped", None, 3)


def test_a_long_run_is_announced_on_stderr_and_is_undecided_at_its_limit(tmp_path, capsys):
    (tmp_path / "far.csv").write_text("x,y\n1000,a\n1001,b\n")
    status = main(["perceptron", str(tmp_path / "far.csv"), "--max-passes", "50", "--trace", "3", "--json"])
    captured = capsys.readouterr()
    result = json.loads(captured.out)
    assert (status, result["passes"], len(result["trace"]), result["trace_complete"]) == (3, 50, 3, False)
    assert "may be very long" in captured.err


def test_rate_and_threshold_are_read_exactly():
    result = symsvm.perceptron("nand", rate="1/3", threshold=-0.1)
    assert result.bound == (3 + 2 * F(1, 10) * 3) * 17
    assert result.decision([1, 1])[0] == sum(result.w) + result.b + F(1, 10)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rule": "fast"}, "no rule named"),
        ({"rate": 0}, "must be positive"),
        ({"rate": "quick"}, "must be a number"),
        ({"threshold": float("nan")}, "must be a number"),
        ({"rule": "plain", "rate": 1}, "has no rate"),
        ({"max_passes": 0}, "at least 1"),
        ({"kernel": "precomputed"}, "needs a built-in kernel"),
        ({"kernel": "perceptron", "rule": "radius"}, "lengths in feature space"),
        ({"x": [[1]]}, "give the data once"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(symsvm.InputError, match=message):
        symsvm.perceptron("nand", **options)


@pytest.mark.parametrize("features", [1, 2, 8])
def test_the_document_and_its_figure_are_written_in_any_dimension(features, tmp_path):
    result = symsvm.perceptron(np.arange(4 * features).reshape(4, features) / 2, [0, 0, 1, 1], rule="radius")
    page = result.save(tmp_path / "run.md", lang="es").read_text()
    assert f"tras {result.mistakes} errores" in page.replace("$", "")
    assert len(list(tmp_path.rglob("*perceptron-run*"))) == 1
