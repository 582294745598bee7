"""Each derived dual beside its published form, typed by hand."""

import pytest
from variants import VARIANTS

from symsvm import parse_model
from symsvm.derivations.algebra.normal import normal_form
from symsvm.derivations.duality.dualize import derive_model
from symsvm.derivations.language.models import builtin_models, load_model, parse_claimed_dual
from symsvm.derivations.language.writing import problem_text, relation_text

CLASSIFY = "sum(i, j, alpha[i]*alpha[j]*y[i]*y[j]*dot(x[i], x[j]))"
PLAIN = "sum(i, j, alpha[i]*alpha[j]*dot(x[i], x[j]))"
REGRESS = "sum(i, j, (alpha[i] - alpha_star[i])*(alpha[j] - alpha_star[j])*dot(x[i], x[j]))"
MARGIN = f"sum(i, alpha[i]) - 1/2*{CLASSIFY}"
FIT = "sum(i, t[i]*(alpha[i] - alpha_star[i]))"
BALANCE, PAIRED, SIMPLEX = (
    "sum(i, alpha[i]*y[i]) = 0",
    "sum(i, alpha[i] - alpha_star[i]) = 0",
    "sum(i, alpha[i]) = 1",
)
SIGN, BOX = "alpha[i] >= 0", "0 <= alpha[i] <= C"

PUBLISHED = {
    "hard-margin": [MARGIN, BALANCE, SIGN],
    "soft-margin": [MARGIN, BALANCE, BOX],
    "weighted": [MARGIN, BALANCE, "0 <= alpha[i] <= C*s[i]"],
    "no-bias": [MARGIN, BOX],
    "squared-hinge": [f"{MARGIN} - 1/(4*C)*sum(i, alpha[i]^2)", BALANCE, SIGN],
    "least-squares": [f"{MARGIN} - 1/(2*C)*sum(i, alpha[i]^2)", BALANCE],
    "nu-svc": [f"-1/2*{CLASSIFY}", BALANCE, "sum(i, alpha[i]) >= nu", "0 <= alpha[i] <= 1/m"],
    "svr": [
        f"{FIT} - epsilon*sum(i, alpha[i] + alpha_star[i]) - 1/2*{REGRESS}",
        *(PAIRED, BOX, "0 <= alpha_star[i] <= C"),
    ],
    "nu-svr": [
        f"{FIT} - 1/2*{REGRESS}",
        *(
            PAIRED,
            "sum(i, alpha[i] + alpha_star[i]) <= C*nu",
            "0 <= alpha[i] <= C/m",
            "0 <= alpha_star[i] <= C/m",
        ),
    ],
    "kernel-ridge": [f"sum(i, alpha[i]*t[i]) - 1/(4*lambda)*{PLAIN} - 1/4*sum(i, alpha[i]^2)"],
    "one-class": [f"-1/2*{PLAIN}", SIMPLEX, "0 <= alpha[i] <= 1/(nu*m)"],
    "svdd": [f"sum(i, alpha[i]*dot(x[i], x[i])) - {PLAIN}", SIMPLEX, BOX],
}
PUBLISHED_VARIANTS = {
    "hinge": PUBLISHED["soft-margin"],
    "own-tube": [
        f"{FIT} - 1/2*{REGRESS}",
        *(
            PAIRED,
            "sum(i, alpha[i] + alpha_star[i]) <= 1/2*C",
            "0 <= alpha[i] <= C/m",
            "0 <= alpha_star[i] <= C/m",
        ),
    ],
    "privileged": [
        f"{MARGIN} - 1/(2*gamma)*"
        "sum(i, j, (alpha[i] + beta[i] - C)*(alpha[j] + beta[j] - C)*dot(z[i], z[j]))",
        *(BALANCE, "sum(i, alpha[i] + beta[i]) = C*m", SIGN, "beta[i] >= 0"),
    ],
    "ranking": [
        "sum(i, j, alpha[i, j]) - 1/2*sum(i, j, k, l, alpha[i, j]*alpha[k, l]*dot(x[i] - x[j], x[k] - x[l]))",
        "0 <= alpha[i, j] <= C*p[i, j]",
    ],
    "lagrangian": [f"{MARGIN} - 1/(2*C)*sum(i, alpha[i]^2) - 1/2*sum(i, alpha[i]*y[i])^2", SIGN],
}
MODELS = [*map(load_model, builtin_models()), *(parse_model(text, name) for name, text in VARIANTS.items())]


@pytest.mark.parametrize("name", builtin_models())
def test_a_built_in_dual_prints_as_published(name):
    assert problem_text(derive_model(load_model(name)).dual) == "maximize " + "\n".join(PUBLISHED[name])


@pytest.mark.parametrize("name", PUBLISHED_VARIANTS)
def test_a_variant_dual_prints_as_published(name):
    dual = derive_model(parse_model(VARIANTS[name])).dual
    assert problem_text(dual) == "maximize " + "\n".join(PUBLISHED_VARIANTS[name])


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)
def test_a_printed_dual_reads_back_equal(model):
    dual = derive_model(model).dual
    names = {**model.declarations, **{each.name: each for each in dual.unknowns}}
    again = parse_claimed_dual(problem_text(dual), names)
    assert (normal_form(again.objective) - normal_form(dual.objective)).is_zero
    assert len(again.constraints) == len(dual.constraints)


def test_the_soft_margin_has_the_textbook_cases_and_offset():
    steps = derive_model(load_model("soft-margin")).steps
    cases = {
        step.why: [relation_text(each) for each in (*step.statement.when, *step.statement.then)]
        for step in steps
        if step.why.startswith(("case", "recover-offset"))
    }
    margin = "y[i]*(dot(w, x[i]) + b)"
    assert cases == {
        "case-zero": ["alpha[i] = 0", "xi[i] = 0", f"{margin} >= 1"],
        "case-free": ["0 < alpha[i] < C", "xi[i] = 0", f"{margin} = 1"],
        "case-bound": ["alpha[i] = C", f"xi[i] = 1 - {margin}", f"{margin} <= 1"],
        "recover-offset": ["0 < alpha[i] < C", "b = y[i] - sum(j, alpha[j]*y[j]*dot(x[i], x[j]))"],
    }


def test_a_redundant_multiplier_is_removed_with_its_reason():
    (step,) = (step for step in derive_model(load_model("squared-hinge")).steps if step.why == "redundant")
    assert relation_text(step.statement).endswith("= -(alpha[i] + mu[i])/(2*C) <= 0")


def test_a_factor_that_no_kind_describes_becomes_a_stated_condition():
    conditions = derive_model(parse_model(VARIANTS["expectile"])).conditions
    assert list(map(relation_text, conditions)) == ["1 - tau > 0"]


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("cost-sensitive", "0 <= alpha[i] <= 1/2*C*(1 + y[i]) + 1/2*D*(1 - y[i])"),
        ("mean-over-pairs", "0 <= alpha[i, j] <= C/(m*(m - 1))"),
        ("class-shares", " - 1/(4*C*m)*sum(i, sum(j, 1 + y[i]*y[j])*alpha[i]^2)"),
        ("margin-distribution", " - m*(1 - theta)^2/(4*C)*sum(i, alpha[i]^2)"),
    ],
)
def test_compound_weights_print_as_they_were_typed(name, printed):
    assert printed in problem_text(derive_model(parse_model(VARIANTS[name])).dual)
