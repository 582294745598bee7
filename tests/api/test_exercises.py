"""Exercises have the answers that their keys give, and no others."""

import json
from fractions import Fraction as F

import numpy as np
import pytest
from sympy import Matrix

import symsvm
from symsvm.commands.main import main
from symsvm.documents import exercises
from symsvm.testing import assert_dual


def problems(kind, count, seed=3):
    return symsvm.exercise(kind, seed, count).to_json()["exercises"]


@pytest.mark.parametrize("kind", ["hard-margin", "soft-margin", "quadratic-kernel"])
def test_an_answer_is_tidy_optimal_and_unique(kind):
    for problem in problems(kind, 4):
        x, y, values = (
            np.array(problem["x"], object),
            np.array(problem["y"], object),
            problem["answer"]["values"],
        )
        alpha, cost = np.array([*map(F, values["alpha"])]), F(problem["set"].get("C", 10**9))
        gram = (
            x @ x.T
            if problem["kernel"] == "linear"
            else (x @ x.T + (2 if "coef0=2" in problem["kernel"] else 1)) ** 2
        )
        margins = y * (gram @ (alpha * y) + F(values["b"]))
        # Strict complementarity and a regular system on the free multipliers make the optimum unique.
        assert alpha @ y == 0
        for multiplier, margin in zip(alpha, margins, strict=True):
            assert 0 <= multiplier <= cost
            assert margin > 1 if multiplier == 0 else margin < 1 if multiplier == cost else margin == 1
        free = np.flatnonzero((alpha > 0) & (alpha < cost))
        assert Matrix([*([*gram[i, free], 1] for i in free), [*[1] * len(free), 0]]).det() != 0
        assert (cost in alpha) == (kind == "soft-margin")
        assert max(abs(x).max(), *(a.denominator for a in alpha)) <= 36


def test_a_perceptron_exercise_has_the_run_that_a_student_would_make():
    for problem in problems("perceptron", 4):
        weights, mistakes = np.zeros(3, int), 0
        for x, y in list(zip(problem["x"], problem["y"], strict=True)) * 10:
            if y * weights @ [1, *x] <= 0:
                weights, mistakes = weights + y * np.array([1, *x]), mistakes + 1
        answer = problem["answer"]
        assert ([answer["b"], *answer["w"]], answer["mistakes"]) == ([*map(str, weights)], mistakes)
        assert 4 <= mistakes <= F(answer["bound"])


def test_the_dual_in_the_key_passes_the_independent_checker():
    for problem in problems("derive-dual", 3):
        assert_dual(symsvm.parse_model(problem["model"]), problem["answer"]["dual"])


def test_the_planted_error_is_in_one_step_and_is_a_real_one():
    sheets = symsvm.exercise("find-the-error", 1, 6)
    for (question,), problem in zip(sheets.variants, sheets.to_json()["exercises"], strict=True):
        changed = [a.statement != b.statement for a, b in zip(question.lines, question.shown, strict=True)]
        assert changed == [step == problem["answer"]["step"] for step in range(1, len(changed) + 1)]
        assert question.counterexample.left != question.counterexample.right
        if changed[-1]:
            with pytest.raises(AssertionError, match="refuted"):
                assert_dual(symsvm.parse_model(problem["model"]), problem["steps"][-1])
    assert any(question.place == len(question.lines) - 1 for (question,) in sheets.variants)


def test_variants_differ_and_a_seed_repeats_them():
    many = problems("hard-margin", 8)
    assert len({str(sorted(problem["x"])) for problem in many}) == 8
    assert problems("hard-margin", 2) == many[:2]
    assert problems("hard-margin", 1, seed=4) != many[:1]


def test_running_out_of_variants_is_said(monkeypatch):
    (only,) = symsvm.exercise().variants[0]
    monkeypatch.setitem(exercises.KINDS, "hard-margin", lambda _: only)
    with pytest.raises(symsvm.InputError, match="only 1 distinct"):
        symsvm.exercise(count=2)


def test_the_sheet_and_the_key_are_separate_files(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "class.txt").write_text("Group A\n\nGroup_B & 100%\n")
    words = [
        "exercise",
        "--kind",
        "perceptron,error",
        "--students",
        "class.txt",
        "-o",
        "sheet.tex",
        "--key",
        "key.md",
    ]
    assert main([*words, "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    sheet, key = ((tmp_path / name).read_text() for name in ("sheet.tex", "key.md"))
    assert [problem["student"] for problem in result["exercises"][::2]] == ["Group A", "Group_B & 100%"]
    assert r"100\%" in sheet and "Group A" in key
    assert "Converged" in key and "Converged" not in sheet and "should read" not in sheet


def test_every_kind_is_written_in_spanish():
    sheets = symsvm.exercise("all")
    assert sheets.text(lang="es").count("Ejercicio ") == sheets.key.text(lang="es").count("Ejercicio ") == 6


def test_the_key_cannot_overwrite_the_sheet(tmp_path):
    assert main(["exercise", "-o", str(tmp_path / "a.md"), "--key", str(tmp_path / "a.md")]) == 2
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "options",
    [
        {"kind": "margin"},
        {"kind": ""},
        {"seed": 1.5},
        {"count": 0},
        {"count": 201},
        {"students": []},
        {"students": "A"},
        {"students": ["A"], "count": 2},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(symsvm.InputError):
        symsvm.exercise(**options)
