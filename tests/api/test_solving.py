"""`symsvm.solve` and the fit that it returns."""

import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import svm
from sklearn.datasets import load_iris
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import symsvm

X = [[1, 1], [2, 0], [2, 3]]
IRIS = load_iris(return_X_y=True)


@pytest.mark.parametrize("container", [list, np.array, sparse.csr_array, pd.DataFrame])
@pytest.mark.parametrize("y", [[-1, -1, 1], [9, 9, 10], ["no", "no", "yes"], [False, False, True]])
def test_any_container_and_any_two_labels(container, y):
    fit = symsvm.solve("hard-margin", x=container(X), y=pd.Series(y) if container is pd.DataFrame else y)
    assert (fit.status, fit.support) == ("optimal", (0, 2))
    assert_allclose([*fit.values["w"], fit.values["b"], fit.primal_objective], [0.4, 0.8, -2.2, 0.4])
    assert_allclose(fit.decision(container(X)), [-1, -1.4, 1])
    assert fit.predict(container(X)).tolist() == fit.predicted.tolist() == y


def test_one_point_can_be_predicted():
    fit = symsvm.solve("hard-margin", x=X, y=[0, 0, 1], exact=True)
    assert fit.decision([Fraction(1, 3), "1/2"]).tolist() == [Fraction(-5, 3)]
    with pytest.raises(symsvm.InputError, match="rows of 2 features"):
        fit.decision([[1, 2, 3]])


def test_a_data_frame_is_matched_by_name():
    frame = pd.DataFrame(X, columns=["a", "b"]).assign(y=["n", "n", "p"])
    for fit in (
        symsvm.solve("hard-margin", frame),
        symsvm.solve("hard-margin", x=frame[["a", "b"]], y=frame.y),
    ):
        assert_allclose(fit.decision(frame[["b", "y", "a"]]), [-1, -1.4, 1])
        assert symsvm.predict(fit, frame).scores == {"accuracy": 1, "correct": 3}


def test_a_reserved_name_goes_in_given():
    fit = symsvm.solve("kernel-ridge", x=[1, 2], t=[1, 2], given={"lambda": 5}, exact=True)
    assert fit.values["w"].tolist() == [Fraction(1, 2)]


def test_one_versus_one_and_standardizing_agree_with_scikit_learn():
    fit = symsvm.solve(x=IRIS[0], y=IRIS[1], kernel="rbf", standardize=True)
    peer = make_pipeline(StandardScaler(), svm.SVC(tol=1e-9, decision_function_shape="ovo")).fit(*IRIS)
    assert_allclose(fit.decision(IRIS[0] + 0.1), -peer.decision_function(IRIS[0] + 0.1), atol=1e-5)
    assert_array_equal(fit.predicted, peer.predict(IRIS[0]))


def test_one_versus_rest_agrees_with_scikit_learn():
    fit = symsvm.solve(x=IRIS[0], y=IRIS[1], kernel="rbf", multiclass="ovr")
    peer = OneVsRestClassifier(svm.SVC(tol=1e-9)).fit(*IRIS)
    assert_allclose(fit.decisions, peer.decision_function(IRIS[0]), atol=1e-4)
    assert_array_equal(fit.predicted, peer.predict(IRIS[0]))


def test_weights_and_a_precomputed_kernel_follow_their_rows_into_each_machine():
    points, y = IRIS[0][::3], IRIS[1][::3]
    weights, gram = 1 + np.arange(len(y)) % 4, points @ points.T
    fit = symsvm.solve("weighted", x=gram, y=y, s=weights, kernel="precomputed")
    peer = svm.SVC(kernel="linear", tol=1e-9, decision_function_shape="ovo").fit(points, y, weights)
    assert_allclose(fit.decision(gram), -peer.decision_function(points), atol=1e-3)


def test_one_class_is_enough_for_a_model_with_no_offset():
    assert symsvm.solve("no-bias", x=[[2], [4]], y=[1, 1], exact=True).values["w"].tolist() == [
        Fraction(1, 2)
    ]


def test_a_fit_pickles_displays_and_saves(tmp_path):
    fit = pickle.loads(pickle.dumps(symsvm.solve("hard-margin", "and", exact=True)))
    assert fit.predict([[1, 1], [0, 1]]).tolist() == ["1", "0"]
    assert "<math" in fit._repr_html_()
    assert "(2, 2)" in str(fit)
    assert r"\begin{document}" in fit.save(tmp_path / "fit.tex").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"x": X}, "needs `y`"),
        ({"x": X, "y": [0, 1]}, "2 entries"),
        ({"x": X, "y": [0, 0, 1], "c": 1}, "Did you mean `C`"),
        ({"x": X, "y": [0, np.nan, 1]}, r"y\[1\]: this value is missing"),
        ({"x": X, "y": [0, 0, 1], "solver": "fast"}, "solver is one of auto"),
        ({"x": X, "y": [0, 0, 1], "C": 1, "given": {"C": 2}}, "Keep one"),
        ({"x": np.eye(2), "y": [0, 1], "kernel": "precomputed", "standardize": True}, "no features"),
        ({"data": "xor", "x": X}, "Keep one"),
        ({"x": X, "y": [0, 0, 1], "standardize": True, "exact": True}, "irrational"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(symsvm.InputError, match=message):
        symsvm.solve("soft-margin", **arguments)


def test_a_fit_with_no_solution_does_not_predict():
    with pytest.raises(symsvm.InputError, match="its status is infeasible"):
        symsvm.solve("hard-margin", "xor").decision([[0, 0]])
