"""New data is matched to a fit, every row is predicted, and rounding chooses no side."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from command_line import runner
from numpy.testing import assert_allclose

import symsvm
from symsvm.estimators import SVC


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """`fit.json` has the decision a - 1."""
    run = runner(tmp_path, monkeypatch, capsys)
    run("solve t.csv --save fit.json", t_csv="a,b,kind\n0,0,no\n2,0,yes\n")
    return run


@pytest.mark.parametrize("option", ["", "--drop-missing"])
def test_rows_with_no_target_are_predicted_and_the_others_scored(run, option):
    answer = run(
        f"predict fit.json n.csv --json {option}", n_csv="a,b,kind\n3,0,\n0,0,no\n0,0,yes\n5,0,?\n"
    ).json
    assert answer["predicted"] == ["yes", "no", "no", "yes"]
    assert (answer["scored"], answer["accuracy"], answer["dropped"]) == (2, 0.5, [])


def test_a_header_that_does_not_fit_its_rows_is_not_matched_by_position(run):
    ran = run("predict fit.json n.csv", n_csv="b,a,kind\n0,3\n0,-3\n")
    assert ran.status == 2 and "header" in ran.err


@pytest.mark.parametrize("option", ["--bind z=a", "--target a"])
def test_an_option_that_cannot_apply_is_refused(run, option):
    assert run(f"predict fit.json t.csv {option}").status == 2


def test_the_names_reported_for_a_file_with_no_header_are_matched(run):
    run("solve t.csv --save fit.json", t_csv="0,0,no\n2,0,yes\n")
    assert_allclose(run("predict fit.json n.csv --json", n_csv="x2,x1\n0,3\n").json["decision"], [2])


def test_one_row_of_a_data_frame_is_matched_by_name(run):
    assert_allclose(symsvm.load("fit.json").decision(pd.Series({"b": 0, "a": 3})), [2])


@pytest.mark.parametrize("options", ["--exact", "--kernel rbf(gamma=1) --standardize", "--model svdd"])
def test_libsvm_features_that_training_never_saw_were_zero_there(run, options):
    decisions = []
    for training in ("+1 1:1\n-1 2:1\n", "+1 1:1 4:0\n-1 2:1\n"):
        run(f"solve t.txt {options} --save fit.json", t_txt=training)
        decisions.append(run("predict fit.json n.txt --json", n_txt="1:2 4:1\n-1 2:1 3:1\n").json["decision"])
    assert decisions[0] == pytest.approx(decisions[1])


def test_a_spreadsheet_gets_decimals_from_an_exact_fit(run):
    run("solve t.csv --exact --save fit.json")
    run("predict fit.json n.csv -o out.csv", n_csv="a,b\n3/2,0\n")
    assert Path("out.csv").read_text() == "row,predicted,decision\n0,yes,0.5\n"


def test_a_tiny_decision_in_which_nothing_cancels_keeps_its_sign():
    fit = symsvm.solve("no-bias", x=[[0], [1]], y=[0, 1], kernel="rbf(gamma=1)")
    assert_allclose(fit.decision([[8], [0.5]]), [np.exp(-49) - np.exp(-64), 0], atol=0)
    assert SVC(C=1e-14).fit([[0], [1]], [0, 1]).predict([[0], [1]]).tolist() == [0, 1]


def test_distant_rows_do_not_set_the_scale_of_a_tie():
    fit = symsvm.solve("hard-margin", x=[-1, 1, 1e13, 2e13, 3e13], y=[0, 1, 1, 1, 1])
    assert_allclose(fit.decisions[:2], [-1, 1])


def test_a_decision_that_is_nothing_but_rounding_is_zero():
    square = np.tile([[0.3, 0.3], [0.3, 0.4], [0.4, 0.3], [0.4, 0.4]], (30, 1))
    assert not symsvm.solve(x=square, y=[0, 1, 1, 0] * 30).decisions.any()
    cloud = np.random.default_rng(0).normal(size=(100, 3))
    assert not symsvm.solve("one-class", x=cloud - cloud.mean(axis=0)).decisions.any()
