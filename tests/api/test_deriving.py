"""`symsvm.derive` and `symsvm derive`."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from command_line import runner
from scipy.optimize import minimize

import symsvm
from symsvm.testing import assert_dual


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    return runner(tmp_path, monkeypatch, capsys)


def test_json_has_the_steps_and_a_dual_that_reads_back(run):
    found = run("derive soft-margin --json").json
    assert {step["check"] for step in found["steps"]} == {"given", "proved", "cited"}
    assert all(step["latex"] and step["reason"] for step in found["steps"])
    assert "0 <= alpha[i] <= C" in found["dual"]
    assert_dual("soft-margin", found["dual"])
    assert_dual("soft-margin", f"${found['dual_latex']}$")


def test_json_follows_the_language_and_the_notation(run):
    found = run(r"derive hard-margin --json --lang es --notation 'alpha=\lambda'").json
    assert found["steps"][0]["reason"] == "el problema primal"
    assert r"\lambda_{i}" in found["dual_latex"] and "alpha[i]" in found["dual"]


def test_a_topic_has_steps_and_no_dual(run):
    found = run("derive margin --json").json
    assert found["steps"] and "dual" not in found


def test_a_file_is_derived_and_written(run):
    ran = run("derive mine.primal -o mine.md", mine_primal="find a\nminimize a^2\nalpha: a >= 1\n")
    assert ran.status == 0
    assert r"\alpha - \frac{1}{4} \alpha^{2}" in Path("mine.md").read_text()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("derive margn -o a.tex", "The topics are margin"),
        ("derive margin --kernel rbf -o a.tex", "takes no kernel"),
        ("derive svr --kernel 'rbf(' -o a.tex", "rbf(gamma="),
        (r"derive svr --notation 'w=\write18' -o a.tex", "not a symbol"),
        ("derive bad.primal -o a.tex", "bad.primal:2"),
    ],
)
def test_bad_input_gets_one_message_and_touches_no_file(run, line, cause):
    ran = run(line, a_tex="before", bad_primal="find a\nminimize -a^2\n")
    assert (ran.status, ran.out, Path("a.tex").read_text()) == (2, "", "before")
    assert cause in ran.err and "Traceback" not in ran.err


def test_the_lambdified_dual_goes_straight_into_slsqp():
    problem = symsvm.derive("hard-margin").lambdify(x=[[1, 1], [2, 3]], y=[-1, 1])
    options = {"jac": problem.jac, "bounds": problem.bounds, "constraints": problem.constraints}
    assert minimize(problem.fun, problem.x0, method="SLSQP", **options).x == pytest.approx(
        [0.4, 0.4], abs=1e-5
    )


def test_lambdify_keeps_the_kernel_and_takes_reserved_names():
    derivation = symsvm.derive("kernel-ridge", kernel="polynomial(degree=2)")
    problem = derivation.lambdify(x=[[2]], t=[3], given={"lambda": 2})
    # The dual is 3α - α²/4 - K α²/(4λ), with K = 16.
    assert abs(problem.fun(np.ones(1))) == pytest.approx(3 - 1 / 4 - 2)


def test_a_derivation_displays_in_a_notebook_and_pickles():
    derivation = pickle.loads(pickle.dumps(symsvm.derive("svr")))
    assert "<math" in derivation._repr_html_() and "<html" not in derivation._repr_html_()
    assert r"\begin{align*}" in derivation._repr_markdown_()
    assert derivation.dual.objective.free_symbols
