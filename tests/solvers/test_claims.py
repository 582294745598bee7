import numpy as np
import pytest
from solved import derived, solved

from symsvm import InputError
from symsvm.solvers.claims import judge

THREE = {"x": [[1, 1], [2, 0], [2, 3]], "y": [-1, -1, 1]}
W, B, ALPHA = [0.4, 0.8], -2.2, [0.4, 0, 0.4]


@pytest.mark.parametrize("model", ["hard-margin", "soft-margin"])
@pytest.mark.parametrize(
    "claim", [{"w": W, "b": B}, {"w": W}, {"alpha": ALPHA}, {"alpha": ALPHA, "w": [W], "b": [B]}]
)
def test_any_part_of_the_optimum_passes(model, claim):
    assert judge(derived(model), claim, THREE) is None


@pytest.mark.parametrize(
    ("model", "claim", "condition", "words"),
    [
        ("hard-margin", {"w": W, "b": -2.3}, "primal feasibility", "by 0.1 at row 2"),
        ("hard-margin", {"w": [0.8, 1.6], "b": -4.4}, "duality gap", "objective is 1.6"),
        ("soft-margin", {"w": W, "b": -2.3}, "duality gap", "objective is 0.5"),
        ("soft-margin", {"alpha": [2, 0, 2]}, "dual feasibility", "alpha[i] <= C"),
        ("soft-margin", {"alpha": [0.4, 0, 0.5]}, "dual feasibility", "= 0 is violated by 0.1"),
        ("soft-margin", {"alpha": [0.2, 0.2, 0.4]}, "duality gap", "slackness fails at row 1"),
        ("soft-margin", {"alpha": [0.3999, 0, 0.3999]}, "duality gap", "slackness fails"),
        ("soft-margin", {"alpha": ALPHA, "w": [1, 1]}, "stationarity", "`w` differs"),
        ("soft-margin", {"alpha": ALPHA, "b": 0}, "duality gap", "`b` is 2.2 from"),
    ],
)
def test_a_wrong_claim_names_its_condition(model, claim, condition, words):
    violation = judge(derived(model), claim, THREE)
    assert violation.condition == condition
    assert words in violation.message


def test_every_offset_in_the_interval_is_optimal():
    givens = {"x": [0, 2], "y": [-1, 1], "C": 0.1}
    verdicts = [
        judge(derived("soft-margin"), {"w": [0.2], "b": b}, givens) is None for b in (-1.1, -1, 0, 0.6, 0.7)
    ]
    assert verdicts == [False, True, True, True, False]


def test_rounding_does_not_count_against_a_claim_under_a_huge_penalty():
    claim = {"w": [0.4, 0.8 - 1e-15], "b": B}
    assert judge(derived("soft-margin"), claim, THREE | {"C": 1e10}) is None


def test_libsvm_passes_only_at_its_own_accuracy():
    from sklearn.svm import SVC

    random = np.random.default_rng(0)
    x, y = random.normal(size=(60, 2)), random.choice([-1, 1], 60)
    machine, alpha = SVC(gamma=1, tol=1e-2).fit(x, y), np.zeros(60)
    alpha[machine.support_] = abs(machine.dual_coef_[0])
    claim = (
        derived("soft-margin"),
        {"alpha": alpha, "b": machine.intercept_},
        {"x": x, "y": y},
        "rbf(gamma=1)",
    )
    assert judge(*claim, tolerance=1e-2) is None
    assert judge(*claim, tolerance=1e-7).condition == "duality gap"


def test_a_quadratic_constraint_is_judged_too():
    assert solved("svdd", x=[0, 1, 4]).primal_objective == pytest.approx(4)
    assert judge(derived("svdd"), {"c": [2], "r": 4}, {"x": [0, 1, 4]}) is None
    assert judge(derived("svdd"), {"c": [1], "r": 9}, {"x": [0, 1, 4]}).condition == "duality gap"


def test_nothing_is_optimal_for_an_infeasible_problem():
    assert (
        "infeasible" in judge(derived("hard-margin"), {"w": [1]}, {"x": [0, 1, 2], "y": [1, -1, 1]}).message
    )


@pytest.mark.parametrize("claim", [{}, {"v": 1}, {"w": [1, 2, 3]}, {"alpha": [1, 2]}, {"mu": [1, 1, 1]}])
def test_a_malformed_claim_is_bad_input(claim):
    with pytest.raises(InputError):
        judge(derived("soft-margin"), claim, THREE)
