"""The chapters on kernels, the perceptron and Novikoff's bound state the syllabus's values."""

from fractions import Fraction as F
from functools import cache

import pytest
from sympy import Abs, Rational, simplify, sqrt, symbols

import symsvm
from symsvm.derivations.errors import CheckFailed
from symsvm.derivations.topics import kernels, novikoff
from symsvm.documents.topics.registry import topic_document, topic_steps
from symsvm.writing import Written


@cache
def text(topic):
    return " ".join(Written(topic_document(topic)).text().split())


def test_the_derived_bounds_are_the_classical_ones():
    r, big, gamma, lifted, narrow = symbols("r R gamma R_tilde gamma_tilde", positive=True)
    classical = {
        novikoff.rate_bound: (lifted**2 + 2 * Abs(novikoff.t) / r) / narrow**2,
        novikoff.plain_bound: lifted**2 / narrow**2,
        novikoff.radius_bound: (2 * big / gamma) ** 2,
    }
    assert [simplify(bound.expression.doit() - value) for bound, value in classical.items()] == [0, 0, 0]
    assert novikoff.radius_bound(R=F(1, 5), gamma=F(1, 20)) == 64
    assert novikoff.rate_bound(R_tilde=3**0.5, gamma_tilde=17**-0.5, r=0.1, t=0.5) == pytest.approx(221)


def test_a_bound_that_the_proof_does_not_reach_stops_the_chapter():
    with pytest.raises(CheckFailed):
        novikoff._ending_in(novikoff.proof(novikoff.PLAIN).squeeze, novikoff.radius_bound.expression)


def test_only_schoenbergs_theorem_is_cited():
    steps = [step for topic in ("kernels", "perceptron", "novikoff") for step in topic_steps(topic)]
    assert [step.why for step in steps if step.check not in ("proved", "given")] == [
        "validity.fractional_power"
    ]


def test_the_gaussian_has_one_feature_of_each_degree():
    x, sigma = symbols("x", real=True), kernels.sigma()
    expected = (1, x / sigma, x**2 / (sqrt(2) * sigma**2), x**3 / (sqrt(6) * sigma**3))
    assert kernels.gaussian_parts(4)[1] == expected
    assert kernels.gaussian_terms(4)[3].as_coeff_Mul()[0] == Rational(1, 6)


@pytest.mark.parametrize(
    ("topic", "phrase"),
    [
        ("kernels", "f(x) = x₁x₂, with a margin of √2"),
        ("kernels", "the points 1 and 2"),
        ("kernels", "`indefinite` `stationary`"),
        ("kernels", "`conditional` `optimal`"),
        (
            "perceptron",
            "20 mistakes in 9 passes, against a bound of 221, and ends at b = 4/5 and w = (−1/5, −1/10)",
        ),
        ("perceptron", "the point (1/2, 1/2)"),
        ("perceptron", "12 of the 36 sums"),
        ("novikoff", "the bound is 2, and the run makes exactly 2 mistakes"),
        ("novikoff", "That bound is 64, and `radius` makes 9 mistakes. But `plain` makes 105"),
    ],
)
def test_the_prose_has_the_reference_values(topic, phrase):
    assert phrase in text(topic)


def test_coordinates_keep_their_subscripts_when_samples_are_numbered_above():
    text = symsvm.perceptron("nand").text(notation=r"w=\theta, b=\theta_0, index=super")
    assert "x₀ x₁ x₂ z θ₀ θ₁ θ₂" in " ".join(text.split())
    assert "usually" not in text


def test_the_first_weights_do_not_look_like_an_offset_named_after_them():
    text = " ".join(symsvm.derive("novikoff").text(notation=r"w=\theta, b=\theta_0").split())
    assert "starts from θ⁽⁰⁾ = 0" in text and "‖θ₀‖" not in text
