"""Formulas print as a paper prints them."""

from fractions import Fraction

import pytest
from sympy import Function, Rational, sqrt, symbols

from symsvm.derivations.algebra.nodes import Gradient, Vector, real
from symsvm.derivations.errors import InputError
from symsvm.derivations.language.formulas import Scope, parse_declarations, parse_formula
from symsvm.derivations.language.models import parse_model
from symsvm.derivations.notation import parse_notation
from symsvm.documents.content import Rounded, formula, say
from symsvm.documents.maths.boxes import glue
from symsvm.documents.maths.breaking import break_lines, cells
from symsvm.documents.voice import Voice

SCOPE = Scope(parse_declarations("positive C"), implicit=True)


def latex(shown, notation=""):
    shown = parse_formula(shown, SCOPE) if isinstance(shown, str) else shown
    return Voice("en", parse_notation(notation)).latex(shown).replace(" ", "")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1/2*norm(w)^2", r"\frac{1}{2}\lVertw\rVert^{2}"),
        ("1 - q + a", "1-q+a"),
        ("y[i]*alpha[i]", r"y_{i}\alpha_{i}"),
        ("C/2*sum(i, xi[i]^2)", r"\frac{C}{2}\sum_{i=1}^{m}\xi_{i}^{2}"),
        ("sum(i, j, a[i]*a[j])", r"\sum_{i=1}^{m}\sum_{j=1}^{m}a_{i}a_{j}"),
        ("sum(i, a[i] + q)", r"\sum_{i=1}^{m}(a_{i}+q)"),
        ("sum(i, a[i])*q", r"\biggl(\sum_{i=1}^{m}a_{i}\biggr)q"),
        ("sum(i, a[i])^2", r"\biggl(\sum_{i=1}^{m}a_{i}\biggr)^{2}"),
        ("alpha_star[i]^2", r"(\alpha_{i}^{*})^{2}"),
        ("(dot(w, x) + b)/norm(w)", r"\frac{\langlew,x\rangle+b}{\lVertw\rVert}"),
        ("a - (b - c)", "a-(b-c)"),
        ("(-a)^2", "(-a)^{2}"),
        ("(a^b)^c", "(a^{b})^{c}"),
        ("a/b/c", r"\frac{a}{bc}"),
        ("ξ[i] + lambda + Gamma", r"\xi_{i}+\lambda+\Gamma"),
        ("cost*a", r"\mathrm{cost}\,a"),
        ("w_hat + x1 + gamma_min + theta_0", r"\hat{w}+x_{1}+\gamma_{\mathrm{min}}+\theta_{0}"),
        ("año + _a", r"\text{año}+\text{\_a}"),
        ("K(x[i], x[j])", "K(x_{i},x_{j})"),
        ("max(0, abs(a) - epsilon)", r"\max(0,\lverta\rvert-\varepsilon)"),
        ("p[i, j] + q[k - 1]", "p_{ij}+q_{k-1}"),
    ],
)
def test_written_forms(text, expected):
    assert latex(text) == expected


def test_gradients_and_partial_derivatives():
    assert latex(Gradient(real("L"), Vector("w"))) == r"\nabla_{w}L"
    assert latex(Gradient(real("L"), real("b"))) == r"\frac{\partialL}{\partialb}"


def test_sympy_s_own_expressions_keep_their_meaning():
    a, b = symbols("a b")
    assert latex(sqrt(5) / 2) == r"\frac{\sqrt{5}}{2}"
    assert latex(a * b * sqrt(2)) == r"\sqrt{2}\,ab"
    assert latex(Function("f")(a) ** Rational(-1, 2)) == r"\frac{1}{\sqrt{f(a)}}"


@pytest.mark.parametrize(
    ("inline", "expected"),
    [
        (formula("1/2*norm(w)^2 + C*sum(i, xi[i])"), "½‖w‖² + C Σᵢ ξᵢ"),
        (formula("1/(2*C)"), "1/(2C)"),
        (formula("a/(b + c)*d"), "(a/(b + c))d"),
        (formula("{a}*{b} + {b}", a=2, b=-3), "2·(−3) − 3"),
        (formula("{a}^2", a=Fraction(2, 5)), "(2/5)²"),
        (formula("1/{a}", a=Fraction(2, 5)), "1/(2/5)"),
        (formula("{a}^2", a=1e-9), "(10⁻⁹)²"),
        (formula("0 < alpha[i] <= C"), "0 < αᵢ ≤ C"),
        ((Fraction(2, 5), -0.5), "(2/5, −0.5)"),
        (Rounded(3.14159, 3), "3.14"),
        (1234567.891, "1.23457×10⁶"),
        (-0.0, "0"),
    ],
)
def test_plain_text(inline, expected):
    assert Voice().plain(inline) == expected


@pytest.mark.parametrize(
    ("text", "notation", "expected"),
    [
        ("dot(w, x[i]) + b", r"w=\theta, b=\theta_0", r"\langle\theta,x_{i}\rangle+\theta_{0}"),
        ("alpha[i] - alpha_star[i]", r"alpha=\lambda", r"\lambda_{i}-\lambda_{i}^{*}"),
        ("sum(i, a[i])", "m=n, i=k", r"\sum_{k=1}^{n}a_{k}"),
        ("a - b", "a=b, b=a", "b-a"),
        ("y[i]*dot(w, x[i])", "dot=cdot", r"y_{i}(w\cdotx_{i})"),
        ("a[i]*dot(x[i], x[j])", "dot=transpose, index=super", r"a_{i}(x^{(i)})^{\top}x^{(j)}"),
        ("dot(w, x)^2", "dot=transpose, vector=bold", r"(\mathbf{w}^{\top}\mathbf{x})^{2}"),
        (
            "a + b + c",
            r"a=\hat\alpha^*, b=N_{\text{train}}, c=θ₀",
            r"\hat{\alpha}^{*}+N_{\mathrm{train}}+\theta_{0}",
        ),
        ("alpha*lambda", r"alpha=\lambda", r"\lambda\tilde{\lambda}"),
    ],
)
def test_notation(text, notation, expected):
    assert latex(text, notation) == expected


def test_mathematics_in_prose_follows_the_notation():
    assert "price of R for" in Voice("en", parse_notation("C=R")).plain(say("models.soft-margin.summary"))


@pytest.mark.parametrize(
    "notation",
    [
        r"w=\input{x}",
        "w=a}",
        "w={a",
        "w=a$b",
        "w=a%",
        "w=a^2",
        "w=^^5cinput",
        "w=1",
        "w=a+b",
        r"w=\hat",
        "w=a_",
        r"w=\text{\def}",
        "w=" + "{" * 500,
        "w",
        "=a",
        "w=a, w=b",
        "w=a, b=a",
        "dot=star",
        r"w=\epsilon, b=ε",
    ],
)
def test_a_notation_that_is_not_a_list_of_symbols_is_refused(notation):
    with pytest.raises(InputError, match="--notation"):
        Voice("en", parse_notation(notation))


def test_two_names_of_one_model_never_look_alike():
    model = parse_model("find xi, ξ\nminimize xi^2 + ξ^2")
    assert Voice(models=[model]).plain(model.problem.objective) == "ξ² + ξ̃²"


def broken(text, width):
    return [
        line.text.strip()
        for line in break_lines(Voice().printer.boxes(parse_formula(text, SCOPE)), cells(width))
    ]


def test_lines_break_between_terms_before_they_break_inside_brackets():
    assert broken("a + b*(c + d + e) + f", 18) == ["a + b(c + d + e)", "+ f"]


def test_a_broken_product_shows_its_sign():
    assert broken("(a + b + c)*(d + e + f)", 16) == ["(a + b + c)", "×(d + e + f)"]


def test_a_fraction_too_wide_to_stack_can_break():
    terms = " + ".join(f"a{k}" for k in range(30))
    printed = Voice().printer.boxes(parse_formula(f"({terms})/q", SCOPE))
    assert r"\frac" not in glue(printed).latex
    assert max(len(line) for line in broken(f"({terms})/q", 40)) <= 40
