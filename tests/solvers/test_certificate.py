"""The certificate passes the optimum, and nothing else."""

import numpy as np
import pytest
from solved import derived, solved

from symsvm.derivations.numeric.arithmetic import FLOATING, RATIONAL
from symsvm.derivations.numeric.dual import lower_dual
from symsvm.derivations.numeric.givens import bind
from symsvm.derivations.numeric.instances import instantiate, values_in
from symsvm.derivations.numeric.spaces import choose_kernels
from symsvm.solvers import solve as solving
from symsvm.solvers.certificate import assess
from symsvm.solvers.recovery import Candidate, recover
from symsvm.solvers.verdicts import examine

THREE = {"x": [[1, 1], [2, 0], [2, 3]], "y": [-1, -1, 1]}
RANDOM = np.random.default_rng(3)
CLOUD = RANDOM.normal(size=(150, 3)).round(2)
LABELS = np.where(CLOUD @ [1, -1, 2] + RANDOM.normal(size=150) > 0, 1, -1)


def posed(model, givens, multipliers, offset, kernel=None, arithmetic=FLOATING):
    derivation = derived(model)
    values = values_in(bind(derivation.model, givens), arithmetic)
    kernels = choose_kernels(derivation.model, kernel, values)
    price = arithmetic.array([offset]) * arithmetic.number(derivation.rows[0].slope)
    dual = lower_dual(instantiate(derivation, kernels, values, arithmetic))
    return dual, Candidate(arithmetic.array(multipliers), price)


def certificate(*problem, **options):
    dual, candidate = posed(*problem, **options)
    return assess(dual, recover(dual, candidate)).certificate


@pytest.mark.parametrize("arithmetic", [FLOATING, RATIONAL])
def test_the_published_optimum_holds(arithmetic):
    assert certificate("hard-margin", THREE, [0.4, 0, 0.4], -2.2, arithmetic=arithmetic).holds


@pytest.mark.parametrize(
    ("multipliers", "offset", "condition"),
    [
        ([0.4, 0, 0.4], -2.2000001, "primal feasibility"),
        ([0, 0, 0], 0, "primal feasibility"),
        ([0.5, -0.1, 0.4], -2.2, "dual feasibility"),
        ([0.4, 0, 0.4000001], -2.2, "stationarity"),
        ([0.8, 0, 0.8], -4.4, "complementary slackness"),
    ],
)
def test_a_wrong_point_fails_the_condition_that_it_breaks(multipliers, offset, condition):
    found = certificate("hard-margin", THREE, multipliers, offset)
    assert not found.holds
    assert found.residuals[condition] > 1e-9


def test_in_rationals_no_error_is_small_enough():
    assert not certificate(
        "hard-margin", THREE, [0.4, 0, 0.4], "-2.2" + "0" * 40 + "1", arithmetic=RATIONAL
    ).holds


def test_a_tiny_objective_is_not_mistaken_for_a_small_gap():
    found = certificate("hard-margin", {"x": [0, 2e8], "y": [-1, 1]}, [1e-16, 1e-16], -2)
    assert not found.holds
    assert found.gap > 0.1


def test_residuals_that_are_zero_only_by_rounding_prove_nothing():
    """The kernel's values are 2^60, 2^60 + 2^31 + 1 and so on, and their floats lose the 1 that matters."""
    givens = {"x": [2**30, 2**30 + 1], "y": [-1, 1]}
    found = certificate("hard-margin", givens, [2, 2], -(2**31) - 1, "dot(x, z) + 1")
    assert not found.holds


@pytest.mark.parametrize("kernel", ["linear", "rbf(gamma=1)"])
def test_a_large_penalty_is_certified_in_floats_at_a_feasible_point(kernel):
    y = LABELS if kernel != "linear" else np.where(CLOUD @ [1, -1, 2] > 0.05, 1, -1)
    solution = solved("soft-margin", kernel, x=CLOUD, y=y, C=1e10)
    assert (solution.status, solution.certificate.arithmetic) == ("optimal", "floating")
    hinge = np.maximum(0, 1 - y * solution.decisions).sum()
    assert solution.squared_norms["w"] / 2 + 1e10 * hinge == pytest.approx(solution.dual_objective, rel=1e-9)


@pytest.mark.parametrize(
    ("scale", "origin", "C"), [(1e8, 0, 1e10), (1e-8, 0, 1e-6), (1, 1e8, 1), (1e4, 0, 1)]
)
def test_extreme_scales_of_a_larger_problem_agree_with_exact_mode(scale, origin, C):
    givens = {"x": CLOUD * scale + origin, "y": LABELS, "C": C}
    rounded, exact = solved("soft-margin", **givens), solved("soft-margin", **givens, exact=True)
    assert rounded.status == exact.status == "optimal"
    assert rounded.values["w"] == pytest.approx(exact.values["w"].astype(float), rel=1e-6, abs=0)


def test_an_irrational_kernel_goes_on_in_more_bits():
    """So close together, the Gaussian kernel acts as 2⟨x, z⟩ does, to one part in 1e16."""
    solution = solved("hard-margin", "rbf(gamma=1)", x=[0, 1e-8, 3e-8], y=[-1, -1, 1])
    assert (solution.status, solution.certificate.arithmetic) == ("optimal", "extended")
    assert solution.primal_objective == pytest.approx(1e16 / 4, rel=1e-9)
    assert solution.predictor.decision([0, 2e-8, 5e-8]) == pytest.approx([-2, 0, 3], abs=1e-9)


def test_without_a_certificate_the_status_says_so(monkeypatch):
    monkeypatch.setattr(solving, "ESCALATION_SECONDS", -1)
    solution = solved("soft-margin", "polynomial(degree=2)", x=[[3, 7e8], [5, 7e8]], y=[-1, 1])
    assert solution.status == "uncertified"


def test_a_multiplier_left_over_from_rounding_is_no_support_vector():
    verdict = examine(*posed("hard-margin", THREE, [0.4, 3e-15, 0.4], -2.2))
    assert verdict.holds
    assert list(verdict.recovered.candidate.point) == [0.4, 0, 0.4]


@pytest.mark.parametrize("model", ["least-squares", "squared-hinge"])
def test_a_squared_loss_on_unscaled_data_is_certified_in_floats(model, monkeypatch):
    monkeypatch.setattr("symsvm.solvers.escalation.MOST_PRECISE", 0)
    x, y = np.tile(CLOUD * 1000, (40, 1)), np.tile(LABELS, 40)
    solution = solved(model, x=x, y=y, C=100)
    assert (solution.status, solution.certificate.arithmetic) == ("optimal", "floating")
    # The optimum is a ridge regression of the labels on the rows that have a loss.
    is_used = (y * solution.decisions < 1) | (model == "least-squares")
    ridge = np.eye(3, 4) / (100 if model == "least-squares" else 200) ** 0.5
    design = np.vstack([np.column_stack([x, np.ones(len(x))])[is_used], ridge])
    expected = np.linalg.lstsq(design, np.append(y[is_used], np.zeros(3)))[0]
    assert [*solution.values["w"], solution.values["b"]] == pytest.approx(expected, rel=1e-9)
