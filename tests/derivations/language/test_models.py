import pickle
import random

import pytest
from sympy import Rational
from variants import VARIANTS

from symsvm import InputError, parse_model
from symsvm.derivations.duality.dualize import derive_model
from symsvm.derivations.language.formulas import parse_number
from symsvm.derivations.language.models import builtin_models, load_model
from symsvm.derivations.language.writing import problem_text

SOFT = load_model("soft-margin").text


def test_the_catalogue_has_twelve_described_models():
    assert len(builtin_models()) == 12
    assert all(load_model(name).description for name in builtin_models())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "1 - xi[i]",
            "1 - xi",
            r"6:39: `xi` is indexed by i, but is used here with no index. Did you mean xi\[i\]",
        ),
        ("C*sum", "D*sum", "5:26: unknown name `D`"),
        ("1 - xi[i]", "1 - xi_i", r"6:39: unknown name `xi_i`. Did you mean xi\[i\]"),
        ("w, b,", "w, C, b,", "4:16: `C` is already a given, on line 3"),
        ("mu:", "b:", "7:1: `b` is already an unknown"),
        ("mu:", "alpha:", "7:1: `alpha` is already a multiplier"),
        ("norm(w)^2", "w^2", "5:14: `w` is a vector, but a number is needed"),
        ("dot(w, x[i])", "w*x[i]", "6:15: two vectors are multiplied"),
        ("dot(w, x[i])", "dot(b, x[i])", "6:18: `b` is a number, but a vector is needed"),
        ("dot(w, x[i])", "x[i]", "6:14: `x\\[i\\]` is a vector, and cannot be added"),
        ("sum(i, xi[i])", "xi[i]", "5:31: the index `i` is not bound"),
        ("sum(i, xi[i])", "sum(j, xi[i])", "5:38: the index `i` is not bound"),
        ("sum(i, xi[i])", "sum(i, sum(i, xi[i]))", "5:39: `i` is already being summed"),
        ("sum(i, xi[i])", "sum(xi[i])", "5:28: a sum names its index first"),
        ("mu: xi[i]", "index k in 1..n\nmu: xi[k]", "8:8: `k` runs over 1..n, but `xi` is indexed over 1..m"),
        ("+ b) >=", "+ b[i]) >=", "6:29: `b` has no index"),
        ("+ b) >=", "+ b >=", r"6:13: this `\(` is never closed"),
        ("xi[i] >= 0", "xi[i] > 0", "7:5: a constraint uses"),
        ("xi[i] >= 0", "xi[i]", "7:10: the text ends"),
        ("C*sum", "C sum", r"5:28: unexpected `sum`. Write `\*`"),
        ("norm(w)^2", "|w|^2", r"5:14: unexpected character '\|'. Write abs"),
        ("minimize", "minimze", "5:1: a line cannot start with `minimze`. Did you mean `minimize`"),
        ("minimize", "min", "5:1: .*Did you mean `minimize`"),
        ("1/2", "0,5", "5:11: .*Write decimals with a point"),
        ("dot(w, x[i])", "<w, x[i]>", r"6:14: .*Write dot\(u, v\)"),
        ("dot(w, x[i])", "dot(w, phi(x[i]))", "6:21: .*choose a kernel"),
        ("sum(i,", "sum(i in 1..m,", "5:34: .*A sum names only its index"),
        ("positive C = 1", "positive C = 0", "3:45: 0 does not fit"),
        ("label y", "lable y", "3:20: a name takes one kind"),
        ("index i in 1..m", "", "3:16: the index `i` is not declared"),
        ("w, b,", "w, b, spare,", "4:19: `spare` is in neither"),
        ("C*sum", "9^9^9^9*sum", "5:28: this exponent is too large"),
        ("C*sum", "1e999999999*sum", "5:26: this number has more than 400 digits"),
        ("C*sum", "(((C^9)^9)^9)*sum", "this exponent is too large"),
        ("C*sum", "1/(2 - 2)*sum", "5:27: this divides by zero"),
        ("C*sum", "(" * 99 + "C" + ")" * 99 + "*sum", "brackets nest deeper than 40"),
        ("C*sum", "-" * 5000 + "C*sum", "nests deeper than 40"),
        ("C*sum", "C+" * 20_000 + "C*sum", "longer than 20,000 characters"),
        ("C*sum", "__import__(C)*sum", "5:26: unknown function `__import__`"),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_is_named_with_its_line_and_column(old, new, message):
    assert old in SOFT
    with pytest.raises(InputError, match=message):
        parse_model(SOFT.replace(old, new, 1), "my.primal")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", "   # a remark\n\n"),
        ("# A", "\ufeff# A"),
        (">=", "≥"),
        ("1 - xi", "1 − xi"),
        ("^", "**"),
        ("1/2", "0.5"),
        ("minimize", "minimise"),
        ("minimize", "minimize:"),
        (" + C*sum", "\n    + C*sum"),
        (" + C*sum", " +\n    C*sum"),
        (" >= 1", "\n  >= 1"),
        ("alpha:", "subject to\nalpha:"),
        ("alpha:", "s.t. alpha[i]:"),
    ],
)
def test_other_ways_of_typing_give_the_same_problem(old, new):
    assert parse_model(SOFT.replace(old, new)).problem == parse_model(SOFT).problem


@pytest.mark.parametrize(
    "name", ["lambda", "gamma", "E", "S", "N", "I", "pi", "ξ", "sum", "index", "vector", "L", "j"]
)
def test_any_identifier_is_a_name(name):
    dual = derive_model(parse_model(SOFT.replace("C", name))).dual
    assert problem_text(dual).endswith(f"0 <= alpha[i] <= {name}")


@pytest.mark.parametrize(
    ("text", "value"), [("0.1", "1/10"), ("1e-6", "1/1000000"), ("2^-5", "1/32"), (".5", "1/2")]
)
def test_numbers_are_exact(text, value):
    assert parse_number(text) == Rational(value)


def test_vectors_that_meet_share_a_space():
    spaces = {name: parse_model(VARIANTS[name]).spaces for name in ("privileged", "universum")}
    assert [[given.name for given in space.givens] for space in spaces["privileged"]] == [["x"], ["z"]]
    assert [[given.name for given in space.givens] for space in spaces["universum"]] == [["x", "u"]]


def test_a_model_pickles_with_its_order():
    model = load_model("svr")
    assert problem_text(pickle.loads(pickle.dumps(model)).problem) == problem_text(model.problem)


def test_an_unknown_name_suggests_a_built_in_one():
    with pytest.raises(InputError, match="Did you mean soft-margin"):
        load_model("soft_margin")


@pytest.mark.parametrize("seed", range(4))
def test_damaged_models_are_derived_or_refused(seed):
    choose = random.Random(seed)
    scraps = [*"()[],+-*/^=:<>0129 \nijwxb", "sum(i, ", "max(", "abs(", "norm(", "^2", "[i]", "[j]", "y[i]*"]
    refused = 0
    for _ in range(60):
        text = choose.choice([SOFT, *VARIANTS.values()])
        at = choose.randrange(len(text))
        try:
            derive_model(parse_model(text[:at] + choose.choice(scraps) + text[at + choose.randrange(3) :]))
        except InputError as error:
            assert error.place is not None
            refused += 1
    assert refused > 20
