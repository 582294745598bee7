"""Problems that are a model's primal in another form, and problems that only look like it."""

import pytest

from symsvm.derivations.checking.problems import compare_primal
from symsvm.derivations.language.models import load_model
from symsvm.derivations.language.problems import parse_claimed_dual

MARGIN = "y[i]*(dot(w, x[i]) + b)"
ERROR = "t[i] - dot(w, x[i])"


@pytest.mark.parametrize(
    ("name", "text", "equivalent"),
    [
        ("hard-margin", f"maximize 2/norm(w)\n{MARGIN} - 1 >= 0", True),
        ("hard-margin", f"minimize dot(w, w)\n1 - {MARGIN} <= 0", True),
        ("soft-margin", f"minimize 1/2*norm(w)^2 + C*sum(i, max(0, 1 - {MARGIN}))", True),
        ("soft-margin", f"minimize norm(w)^2/(2*C) + sum(i, xi[i])\nxi[i] >= 0\nxi[i] + {MARGIN} >= 1", True),
        ("squared-hinge", f"minimize norm(w)^2 + 2*C*sum(i, max(0, 1 - {MARGIN})^2)", True),
        ("svr", f"minimize 1/2*norm(w)^2 + C*sum(i, max(0, abs({ERROR} - b) - epsilon))", True),
        ("kernel-ridge", f"minimize lambda*norm(w)^2 + sum(i, ({ERROR})^2)", True),
        ("hard-margin", f"maximize norm(w)\n{MARGIN} >= 1", False),
        ("hard-margin", f"minimize norm(w)\n{MARGIN} >= 0", False),
        ("soft-margin", f"minimize 1/2*norm(w)^2 + C*sum(i, xi[i])\n{MARGIN} >= 1 - xi[i]", False),
        ("soft-margin", f"minimize norm(w)^2 + C*sum(i, max(0, 1 - {MARGIN}))", False),
    ],
)
def test_only_an_equivalent_problem_is_proved_so(name, text, equivalent):
    model = load_model(name)
    verdict = compare_primal(parse_claimed_dual(text, model.declarations), model)
    assert verdict.kind == ("proved" if equivalent else "undecided")
