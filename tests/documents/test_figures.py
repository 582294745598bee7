"""Each kind of solution gets a figure that shows the right things in the right places."""

import matplotlib.figure
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.contour import ContourSet

from symsvm.derivations.duality.dualize import derive_model
from symsvm.derivations.language.models import load_model, parse_model
from symsvm.documents.drawing import draw
from symsvm.documents.figures.scene import scene_of
from symsvm.documents.figures.solutions import Names, multiclass_figure, solution_figure
from symsvm.documents.voice import Voice
from symsvm.solvers.solve import solve

PLANE = {"x": [[0, 0], [-1, 1], [4, 0], [5, 2]], "y": [-1, -1, 1, 1]}
SPACE = {"x": [[0, 0, 1], [-1, 1, 0], [4, 0, 0], [5, 2, 1]], "y": [-1, -1, 1, 1]}
XOR = {"x": [[0, 0], [0, 1], [1, 0], [1, 1]], "y": [-1, 1, 1, -1]}
LINE = {"x": [0, 1, 2, 3], "t": [0, 1, 3, 2]}


def solved(model, kernel=None, exact=False, **givens):
    return solve(derive_model(load_model(model)), givens, kernel, exact=exact)


def drawn(figure, lang="en"):
    page = matplotlib.figure.Figure(figure.size, layout="constrained")
    FigureCanvasAgg(page)
    figure.draw(page, Voice(lang).label)
    return page


def marks(axes, name):
    return next(each for each in axes.collections if each.get_label() == name).get_offsets().tolist()


def test_the_boundary_and_band_are_where_the_geometry_puts_them():
    (axes,) = drawn(solution_figure(solved("hard-margin", exact=True, **PLANE))).axes
    contours = [each for each in axes.collections if isinstance(each, ContourSet) and not each.filled]
    lines = [path.vertices[:, 0] for contour in contours for path in contour.get_paths()]
    for line, place in zip(lines, (2, 0, 4), strict=True):
        np.testing.assert_allclose(line, place, atol=1e-9)
    assert marks(axes, "support vector") == [[0, 0], [4, 0]]
    assert axes.get_aspect() == 1


@pytest.mark.parametrize(
    ("model", "givens", "caption"),
    [
        ("soft-margin", {"x": [0, 1, 3], "y": [-1, -1, 1]}, "classes-line"),
        ("soft-margin", SPACE, "classes-spread"),
        ("soft-margin", {"x": [[1, 1], [1, 1]], "y": [-1, 1]}, "classes-plane"),
        ("soft-margin", {**PLANE, "x": np.array(PLANE["x"]) * [1, 1000]}, "not-to-scale"),
        ("svr", LINE, "tube"),
        ("kernel-ridge", LINE, "curve"),
        ("svr", {"x": SPACE["x"], "t": LINE["t"]}, "fitted"),
        ("svdd", {"x": PLANE["x"]}, "novelty-plane"),
        ("one-class", {"x": SPACE["x"]}, "novelty-spread"),
        ("one-class", {"x": [1, 2, 3]}, "novelty-line"),
        ("svdd", {"x": PLANE["x"], "C": 0.01}, "unsolved"),
        ("hard-margin", {"x": [[0, 0, 0], [1, 1, 1], [2, 2, 2]], "y": [1, -1, 1]}, "weights"),
    ],
)
def test_every_kind_of_solution_is_drawn(model, givens, caption):
    figure = solution_figure(solved(model, **givens))
    assert figure.caption.key == f"figures.{caption}"
    assert drawn(figure, "es").axes[0].has_data()


def test_overlapping_classes_show_the_point_in_both_hulls():
    (axes,) = drawn(solution_figure(solved("hard-margin", **XOR))).axes
    np.testing.assert_allclose(marks(axes, "point in both hulls"), [[0.5, 0.5]])


def test_the_tube_of_a_users_model_is_read_from_its_constraints():
    model = parse_model(
        """
        index i in 1..m
        given vector x[i], t[i], above = 1/2, below = 1/5
        find vector w, b, s[i]
        minimize norm(w)^2 + sum(i, s[i])
        p: t[i] <= dot(w, x[i]) + b + above + s[i]
        q: 2*t[i] >= 2*(dot(w, x[i]) + b - below) - s[i]
        r: s[i] >= 0
        decision dot(w, x) + b
        """
    )
    assert scene_of(solved(model, **LINE), Names()).levels == pytest.approx((-0.2, 0.5))


def test_no_bin_mixes_right_and_wrong_rows():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(60, 3)), np.repeat([-1, 1], 30)
    solution = solved("soft-margin", x=x + y[:, None] / 2, y=y)
    bars = [patch.get_data() for patch in drawn(solution_figure(solution)).axes[0].patches]
    assert sum(bar.values.sum() for bar in bars) == 60
    assert sum(bar.values[bar.edges[1:] <= 0].sum() for bar in bars) == (y * solution.decisions < 0).sum() > 0


def test_a_users_words_stay_text_and_the_legend_is_translated():
    names = Names((r"$\frac{$", "a_b^c"), ("_no", "$sí$"))
    figure = solution_figure(solved("soft-margin", **PLANE), names)
    assert draw(figure, Voice(), "png").startswith(b"\x89PNG")
    words = [text.get_text().strip() for text in drawn(figure, "es").legends[0].get_texts()]
    assert words[:3] == ["_no", r"\$sí\$", "vector de soporte"]


def test_above_two_features_several_classes_get_a_confusion_table():
    figure = multiclass_figure(np.eye(3), [0, 1, 2], lambda points: [0, 2, 2])
    assert [text.get_text() for text in drawn(figure).axes[0].texts] == list("100001001")


@pytest.mark.parametrize("features", [1, 2])
def test_regions_of_several_classes_keep_each_class_apart(features):
    points = np.array([[0, 0], [1, 2], [2, 0]])[:, :features]
    figure = multiclass_figure(points, [0, 1, 2], lambda grid: np.clip(grid[:, 0].round(), 0, 2))
    scatters = [each for each in drawn(figure).axes[0].collections if not isinstance(each, ContourSet)]
    assert len({each.get_paths()[0].vertices.tobytes() for each in scatters}) == 3
