"""`symsvm margin` and `symsvm.margin`."""

import json
from math import sqrt

import numpy as np
import pytest

import symsvm
from symsvm.commands.main import main

POINTS, LABELS = [[5, 4], [3, 2], [1.5, 0.5], [7, 6]], ["in", "in", "in", "away"]


@pytest.fixture
def points(tmp_path):
    path = tmp_path / "points.csv"
    path.write_text(
        "a,b,class\n" + "".join(f"{a},{b},{c}\n" for (a, b), c in zip(POINTS, LABELS, strict=True))
    )
    return str(path)


def answer(capsys, *arguments):
    assert main(["margin", *arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_planes_that_start_with_a_minus_sign_are_measured(points, capsys):
    result = answer(capsys, "--plane", "-0.6,-1,7", points, "--plane", "-1,-1,11", "--plane=1,1,-11")
    touching, right, wrong = result["planes"]
    assert touching["scores"] == [0, 3.2, 5.6, -3.2]
    assert (touching["separates"], touching["misclassified"], touching["width"]) == (False, [0], None)
    assert right["least_absolute_score"] == wrong["least_absolute_score"] == 2
    assert (right["functional_margin"], wrong["functional_margin"]) == (2, -9)
    assert (right["geometric_margin"], right["width"]) == pytest.approx((sqrt(2), 2 * sqrt(2)))
    assert (right["worst"], result["best"]) == ([0, 3], 1)


def test_exact_margins_keep_their_roots(capsys):
    (plane,) = answer(capsys, "and", "--plane", "1,1,-3/2", "--exact")["planes"]
    assert (plane["functional_margin"], plane["geometric_margin"]) == ("1/2", "sqrt(2)/4")


def test_a_scaled_copy_ties_with_its_plane():
    result = symsvm.margin(x=POINTS, y=LABELS, planes=[([-1, -1], 11), (-0.1, -0.1, 1.1), "1,1,-11"])
    assert "H₁ and H₂ tie for best" in result.text() and "H₃ does not separate" in result.text()
    assert symsvm.margin("xor", planes="1,1,-1/2").best is None


def test_a_point_on_the_plane_is_found_among_many_despite_rounding():
    x = np.vstack([[0.1, 0.2], np.random.default_rng(0).uniform(1, 2, (500, 2))])
    result = symsvm.margin(x=x, y=[0] + [1] * 500, planes=["1,1,-0.3"])
    assert 0.1 + 0.2 - 0.3 != 0 and result.planes[0].scores[0] == 0
    assert "The 20 points of least margin, out of 501" in result.text()


@pytest.mark.parametrize("features", [["--plane", "-1,-1,11"], ["--plane", "-1,6", "--features", "a"]])
def test_the_figure_and_the_document_are_written(points, tmp_path, features):
    plot, page = tmp_path / "planes.svg", tmp_path / "planes.md"
    assert main(["margin", points, *features, "--plot", str(plot), "-o", str(page), "--lang", "es"]) == 0
    assert "<svg" in plot.read_text() and "separa las clases" in page.read_text("utf-8")


@pytest.mark.parametrize(
    ("plane", "message"),
    [
        ("1,2", "has 2 numbers"),
        ("0,0,1", "w = 0"),
        ("1,two,3", "two"),
        ("1,nan,3", "nan"),
        ("1e400,1,1", "--exact"),
    ],
)
def test_a_bad_plane_is_refused_and_nothing_is_written(points, tmp_path, capsys, plane, message):
    assert main(["margin", points, "--plane", plane, "-o", str(tmp_path / "out.md")]) == 2
    assert message in capsys.readouterr().err and not (tmp_path / "out.md").exists()


def test_a_far_line_is_shown_by_its_margins_and_not_in_the_plane():
    captions = [symsvm.margin("and", planes=[(0, 1, b)]).figure().caption.key for b in (-2, -200)]
    assert captions == ["comparison.lines", "comparison.strips"]
