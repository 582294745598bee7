"""The chapters say what the syllabus says, and their experiments agree with LIBSVM."""

import numpy as np
import pytest
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC, SVR

from symsvm.derivations.errors import CheckFailed
from symsvm.documents.topics import duals, experiments, max_margin, multiclass, networks
from symsvm.documents.topics.registry import topic_document, topic_steps
from symsvm.solvers.hyperplanes import measure
from symsvm.writing import Written


def text(topic):
    return " ".join(Written(topic_document(topic)).text(width=200).split())


@pytest.mark.parametrize(
    "passage",
    [
        "w = (−0.6, −1) and b = 7",
        "(5, 4) 0 on the hyperplane (3, 2) 3.2 +1 (1.5, 0.5) 5.6 +1 (7, 6) −3.2 −1",
        "it prefers −5 to −1",
        "Both H₂ and H₃ have B = 2",
        "((2, 1), 5) and (w, b) = ((20, 10), 50)",
        "with F = 1. The second, which we call H₄, has F = 10",
        "Careful. This d is signed",
        "Careful. Some authors call the whole width of the band the margin",
    ],
)
def test_the_margin_chapter_has_the_reference_values_and_warnings(passage):
    assert passage in text("margin")


def test_only_strong_duality_is_cited():
    topics = ("margin", "max-margin", "duality", "tikhonov", "networks", "multiclass")
    others = [
        step for topic in topics for step in topic_steps(topic) if step.check not in ("given", "proved")
    ]
    assert [(step.why, step.check) for step in others] == [("duality.why-strong", "cited")]


def test_slsqp_finds_libsvms_hyperplane_on_every_link():
    peer = SVC(kernel="linear", C=1e6, tol=1e-9).fit(experiments.POINTS, experiments.LABELS)
    expected = np.append(peer.coef_, peer.intercept_) / np.linalg.norm(peer.coef_)
    found = max_margin.solve_links(measure([1, 0], -4, experiments.POINTS, experiments.LABELS))
    assert len(found) == 7
    for values in found:
        unit = np.append(values["w"], values["b"]) / np.linalg.norm(values["w"])
        np.testing.assert_allclose(unit, expected, atol=1e-5)


def test_a_large_c_overfits_as_it_does_in_libsvm():
    tried = duals.trials()
    x, y = (tried[0].solution.givens[name] for name in "xy")
    for trial in tried[1:]:
        peer = SVC(C=float(trial.cost), gamma=1 / 8, tol=1e-7).fit(x, y)
        assert trial.training_error == pytest.approx(100 * (1 - peer.score(x, y)))
    margins = [trial.solution.margin for trial in tried]
    assert margins == sorted(margins, reverse=True)
    assert tried[0].test_error > tried[2].test_error < tried[-1].test_error


def test_the_tubes_have_libsvms_support_vectors():
    for solution, epsilon in zip(duals.tubes(), duals.TUBES, strict=True):
        peer = SVR(C=10, gamma=0.5, epsilon=float(epsilon), tol=1e-8).fit(
            solution.givens["x"], solution.givens["t"]
        )
        assert solution.support == tuple(peer.support_)


@pytest.mark.parametrize(
    ("build", "options"),
    [
        (networks.build_radial, {"gamma": 1 / 8}),
        (networks.build_polynomial, {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1}),
    ],
)
def test_a_network_gives_libsvms_decisions(build, options):
    peer = SVC(C=networks.COST, tol=1e-9, **options).fit(networks.POINTS, networks.LABELS)
    np.testing.assert_allclose(build().outputs, peer.decision_function(networks.GRID), atol=1e-4)


def test_a_network_that_differs_from_its_machine_stops_the_book():
    built = networks.build_perceptron()
    assert built.difference < 1e-12
    with pytest.raises(CheckFailed, match="differ by"):
        _ = networks.Built(built.solution, built.outputs + 1e-8).difference


@pytest.mark.parametrize(("scheme", "machines"), [("ovo", 6), ("ovr", 4)])
def test_the_multiclass_regions_are_scikit_learns(scheme, machines):
    peer = SVC(kernel="linear", C=multiclass.COST, tol=1e-5)
    peer = (peer if scheme == "ovo" else OneVsRestClassifier(peer)).fit(multiclass.POINTS, multiclass.CLASSES)
    trained, points = multiclass.trained(scheme), np.random.default_rng(0).uniform(-4, 4, (200, 2))
    assert len(trained.machines) == machines
    assert list(multiclass.classify(trained, points)) == list(peer.predict(points))
