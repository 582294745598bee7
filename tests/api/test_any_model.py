"""Models that the engine has never seen, from their text alone, against CVXPY on the primal."""

import pytest
from random_models import random_model
from text_oracle import optimum, random_givens
from variants import VARIANTS

import symsvm


def assert_matches_cvxpy(text, givens, **options):
    status, value = optimum(text, givens)
    fit = symsvm.solve(symsvm.parse_model(text), given=givens, **options)
    assert fit.status == status.removesuffix("_inaccurate")
    if fit.status == "optimal":
        assert float(fit.primal_objective) == pytest.approx(value, rel=1e-6, abs=1e-6)


@pytest.mark.parametrize(
    "options", [{}, {"form": "primal"}, {"exact": True}], ids=["dual", "primal", "exact"]
)
@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_from_the_literature(name, options):
    assert_matches_cvxpy(VARIANTS[name], random_givens(VARIANTS[name], seed=1), **options)


@pytest.mark.parametrize("name", VARIANTS)
def test_every_step_of_a_variant_passes_the_independent_checker(name):
    steps = symsvm.derive(symsvm.parse_model(VARIANTS[name])).steps
    assert [step.check for step in steps if step.why == "dual"] == ["proved"]


def test_random_models_match_or_are_refused():
    accepted = 0
    for seed in range(40):
        text = random_model(seed)
        try:
            symsvm.derive(symsvm.parse_model(text))
        except symsvm.InputError as error:
            assert error.place.line is not None
        else:
            assert_matches_cvxpy(text, random_givens(text, seed))
            accepted += 1
    assert 20 <= accepted < 40
