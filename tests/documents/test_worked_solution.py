"""A worked solution shows the numbers that a student would find by hand."""

import numpy as np
import pytest
from typesetting import needs_tex, typeset

import symsvm
from symsvm.derivations.language.models import builtin_models
from symsvm.documents.content import Document, Section
from symsvm.writing import Written

XOR = {"x": [[0, 0], [0, 1], [1, 0], [1, 1]], "y": [-1, 1, 1, -1]}


def worked(model, lang="en", **givens):
    return " ".join(symsvm.solve(model, **givens).text(lang=lang, width=110).split())


def cloud(rows, features):
    points = np.random.default_rng(0).normal(size=(rows, features))
    return {"x": points, "y": np.sign(points[:, 0] + points[:, 1] ** 2 - 1)}


def test_two_points_are_worked_through():
    text = worked("hard-margin", x=[[1, 1], [2, 3]], y=[-1, 1], exact=True)
    for part in [
        "2w₁ + 3w₂ + b ≥ 1",
        "[ 2 5 ] [ 5 13 ]",
        "α₁ + α₂ − α₁² + 5α₁α₂ − (13/2)α₂²",
        "α₁, α₂ ≥ 0",
        "2α₁ − 5α₂ − b = 1",
        "α₁ = 2/5, α₂ = 2/5 and b = −11/5",
        "w = −(2/5)x₁ + (2/5)x₂ = (2/5, 4/5)",
        "is √5/2 ≈ 1.11803",
        "= (2/5)x₁ + (4/5)x₂ − 11/5",
        "Every condition holds exactly",
    ]:
        assert part in text


@pytest.mark.parametrize(
    ("model", "givens", "expected"),
    [
        ("hard-margin", {**XOR, "exact": True}, "½x₂ + ½x₃ = ½x₁ + ½x₄ = (1/2, 1/2)"),
        ("hard-margin", {"x": [1, 1], "y": [1, -1], "kernel": "rbf(gamma=1)"}, "φ(x₁) = φ(x₂)"),
        ("nu-svc", {"x": [1, 2, 3, 4], "y": [1, -1, -1, -1], "nu": 0.9}, "an optimum needs ν ≤ 0.5"),
        ("soft-margin", {"x": [0, 1], "y": [-1, 1], "C": 1, "exact": True}, "any with −1 ≤ b ≤ 0."),
        ("soft-margin", XOR, "Here w = 0"),
        ("soft-margin", {"x": [1, 2], "y": [-1, 1], "kernel": "sigmoid"}, "need not be an optimum"),
    ],
)
def test_each_outcome_is_explained(model, givens, expected):
    assert expected in worked(model, **givens)


@pytest.mark.parametrize("model", builtin_models())
def test_every_model_has_a_worked_solution(model):
    data = {"x": [[0, 1], [1, 3], [3, 0], [4, 2]], "y": [1, 1, -1, -1], "t": [1, 2, 4, 3], "s": [1, 2, 1, 2]}
    names = {given.name for given in symsvm.derive(model).model.givens}
    for kernel in ("linear", "rbf(gamma=1/4)"):
        text = worked(model, "es", kernel=kernel, **{name: data[name] for name in data.keys() & names})
        assert "matriz de Gram" in text and "Brecha de dualidad" in text and "óptimo certificado" in text


def test_large_data_is_summarised():
    text = worked("soft-margin", **cloud(400, 30))
    assert "The first 5 of the 400 rows" in text and "The 20 largest of the 30 components of w" in text
    assert "Gram" not in text and len(text) < 8000


def test_data_keeps_the_digits_that_were_typed():
    assert "100000001.5" in worked("hard-margin", x=[100000000.25, 100000001.5], y=[-1, 1])


def test_several_classes_get_a_table_and_a_section_for_each_machine():
    text = worked("soft-margin", x=[0, 1, 4, 5, 8, 9], y=list("aabbcc"))
    assert "3 in all" in text and all(f"{high} against {low}" in text for high, low in ("ba", "ca", "cb"))
    assert "Its rows 2 and 3 are rows 2 and 5 of the whole data set" in text


@needs_tex
@pytest.mark.parametrize("style", ["article", "beamer"])
def test_no_line_passes_the_margin(style, tmp_path):
    decimals = {name: np.round(values, 3) for name, values in cloud(10, 2).items()}
    fits = [
        symsvm.solve("soft-margin", **decimals, exact=True),
        symsvm.solve("svr", x=cloud(5, 2)["x"], t=[1, 2, 3, 5, 8], kernel="rbf(gamma=1/3)"),
        symsvm.solve("hard-margin", **cloud(120, 14)),
    ]
    sections = [Section(each.title, each.blocks) for each in (fit.document() for fit in fits)]
    typeset(Written(Document("Three solutions", sections)), tmp_path, style, lang="es")


def test_an_indefinite_kernel_is_given_no_vector_and_no_length():
    answer = worked("soft-margin", **XOR, kernel="sigmoid").partition("The solution")[2]
    assert "has no feature space" in answer and "‖w‖² =" not in answer


def test_two_intervals_are_not_offered_as_independent():
    text = worked("nu-svc", x=[[1, 2], [2, 1], [4, 5], [5, 3]], y=[-1, -1, 1, 1], exact=True)
    assert "−15/4 ≤ b ≤ −7/2, with ρ to match" in text
