"""Kernels are proved by closure rules, and refuted by witnesses that other arithmetic confirms."""

import random
import re

import mpmath
import numpy as np
import pytest
from sympy import Symbol

from symsvm.derivations.algebra.nodes import Dot
from symsvm.derivations.checking.claims import prove
from symsvm.derivations.errors import CheckFailed, InputError
from symsvm.derivations.kernels import validity_rules
from symsvm.derivations.kernels.catalogue import X, Z, parse_kernel, read_kernel
from symsvm.derivations.kernels.validity import guarantee, judge_kernel, require_symmetric
from symsvm.derivations.kernels.validity_scalars import scalar_form

SHORT = {"t": "dot(x, z)", "d": "norm(x - z)", "a": "norm(x)", "b": "norm(z)"}


def kernel(short):
    return read_kernel(re.sub(r"\b[tdab]\b", lambda match: SHORT[match[0]], short))


def value(short, x, z):
    """The formula as Python reads it, in mpmath, with none of the package's code."""
    x, z = (mpmath.matrix([mpmath.mpf(float(c)) for c in point]) for point in (x, z))
    names = {"t": mpmath.fdot(x, z), "d": mpmath.norm(x - z), "a": mpmath.norm(x), "b": mpmath.norm(z)}
    functions = {
        name: getattr(mpmath, name) for name in ("exp", "log", "sqrt", "tanh", "sin", "cos", "atan", "pi")
    }
    functions["acos"] = lambda cosine: mpmath.acos(max(-1, min(1, cosine)))
    return eval(short.replace("^", "**"), functions | names)


def form(short, witness):
    terms = list(zip(witness.coefficients, witness.points, strict=True))
    with mpmath.workdps(60):
        return sum(c * e * value(short, x, z) for c, x in terms for e, z in terms)


ALGEBRAIC = """0; 3; t; (1 + t)^3; 1 + 2*t + t^2; (t - 1)^2 + 2*t; (t + 1)^2 - 1; (-t)^2; (1 + t)^64
exp(t); 2^t
exp(t - 1); exp(t) - 1 - t; exp(t) - exp(-t); exp(-d^2); exp(-(a^2 - 2*t + b^2)); exp(-a^2)*exp(2*t)*exp(-b^2)
exp(-d^2)*exp(-t); exp(-d^2)*(1 + t)^2 + 3*t; t/(a*b); (1 + t)/sqrt(1 + a^2 + b^2 + a^2*b^2); (a - 1)*(b - 1)
a^2 + b^2 - d^2; exp(-(a - b)^2); tanh(a)*tanh(b); -log(1 - exp(-d^2)/2); dot(x/a, z/b)
sinh(t); cosh(t); asin(t/sqrt((1 + a^2)*(1 + b^2)))
1 - acos(t/(a*b))/pi; sqrt(a^2*b^2 - t^2) + (pi - acos(t/(a*b)))*t; exp(-d^2) - exp(-a^2 - 2*t - b^2)
3*sin(acos(t/(a*b)))*t/(a*b) + (pi - acos(t/(a*b)))*(1 + 2*t^2/(a*b)^2)"""
CLASSICAL = """exp(-d); 1/exp(d); 2^(-d); exp(-sqrt(a^2 - 2*t + b^2)); exp(-d^1.5); 1/(1 + d^2)
1 - d^2/(d^2 + 1)
1/(1 + 2*d^2 + d^4); 1/sqrt(1 + d^2); 1/(1 + d); (1 + d)*exp(-d); (1 + sqrt(5)*d + 5/3*d^2)*exp(-sqrt(5)*d)
(1 + d)*exp(-d)*t; min(a, b); a + b - d; 1/(2 - exp(-d^2)); exp(-abs(a - b)); 1/cosh(2*d)
1/sqrt(1 - t)"""
CONDITIONAL = (
    "-d; -d^2; -d^1.5; 1 - d; t - 1; -log(1 + d^2); -sqrt(1 + d^2); exp(-d^2) - 1; t + a + b; -d^2/(1 + d^2)"
)
INDEFINITE = """d; d^2; tanh(t); tanh(t/100 + 1); (t - 1)^2; (t - 1)^3; -t; exp(-t); exp(-d^2.1); exp(-d^4)
-d^3; abs(t); cos(d); sin(t); atan(t)
max(0, 1 - d); 1/(1 + d^4); (1 + 2*d)*exp(-d); (a - 1)*(1 - b); a^2*b^2 - t^2; sqrt(t); exp(t) - 1 - 2*t
1/(1 - t); sin(acos(t/(a*b))); exp(-acos(t/(a*b))^2)
(t - 1/1000000)^2; exp(-d^2) - t/1000000; (1 + t)^5 - 2*t^5; exp(t) - exp(t/2)*2 + 1 - t^2"""


def cases(text):
    return [case.strip() for case in re.split("[;\n]", text)]


@pytest.mark.parametrize("short", cases(ALGEBRAIC))
def test_closure_rules_prove_a_kernel_however_it_is_spelled(short):
    validity = judge_kernel(kernel(short))
    assert validity.definiteness == "positive"
    assert {step.check for step in validity.steps} == {"proved"}


@pytest.mark.parametrize("short", cases(CLASSICAL))
def test_a_proof_that_needs_a_classical_theorem_says_so(short):
    validity = judge_kernel(kernel(short))
    assert validity.definiteness == "positive"
    assert "cited" in {step.check for step in validity.steps}


@pytest.mark.parametrize("short", cases(CONDITIONAL))
def test_a_conditional_kernel_has_a_proof_and_an_unbalanced_witness(short):
    validity = judge_kernel(kernel(short))
    assert (validity.definiteness, guarantee(kernel(short))) == ("conditional", "conditional")
    assert form(short, validity.witness) < 0
    assert sum(validity.witness.coefficients) != 0


@pytest.mark.parametrize("short", cases(INDEFINITE))
def test_a_witness_refutes_even_conditional_positivity(short):
    validity = judge_kernel(kernel(short))
    assert (validity.definiteness, guarantee(kernel(short))) == ("indefinite", None)
    assert float(validity.witness.value) == pytest.approx(float(form(short, validity.witness)), rel=1e-6)
    assert form(short, validity.witness) < 0
    assert sum(validity.witness.coefficients) == 0


@pytest.mark.parametrize(
    "short", ["(exp(1) - 1/d)^2*t - t", "exp(-1000000*d)*(1 - t) - d", "2^(-d^2) - t/10^20"]
)
def test_awkward_constants_neither_crash_nor_stall_the_search(short):
    assert judge_kernel(kernel(short)).definiteness in ("indefinite", "unknown")


def test_each_line_of_a_proof_follows_from_the_definitions_that_it_names():
    for step in judge_kernel(kernel("exp(-d^2)*(1 + t)^2")).steps:
        assert prove(step.statement, step.uses).proved


def test_a_wrongly_cited_theorem_fails_on_numbers(monkeypatch):
    monkeypatch.setattr(validity_rules, "is_matern_mixture", lambda form: True)
    with pytest.raises(CheckFailed, match="contradicts"):
        judge_kernel(kernel("(1 + 3*d)*exp(-d)"))


def test_the_syllabus_witnesses_are_found():
    assert judge_kernel(parse_kernel("sigmoid")).witness.points == ((1,), (2,))
    assert len(judge_kernel(kernel("d")).witness.points) == 2


@pytest.mark.parametrize(
    ("name", "proved"),
    [
        ("linear", "positive"),
        ("rbf", "positive"),
        ("rbf(sigma=2)", "positive"),
        ("polynomial(degree=7, coef0=1/3)", "positive"),
        ("polynomial(coef0=-1)", None),
        ("polynomial(degree=1, coef0=-1)", "conditional"),
        ("perceptron", "conditional"),
        ("sigmoid", None),
        ("precomputed", None),
    ],
)
def test_built_in_kernels(name, proved):
    assert guarantee(parse_kernel(name)) == proved


def test_a_parameter_counts_only_with_its_sign():
    assert guarantee((Dot(X, Z) + Symbol("c", positive=True)) ** 3) == "positive"
    assert judge_kernel((Dot(X, Z) + Symbol("c", real=True)) ** 3).definiteness == "unknown"


def test_a_search_that_finds_nothing_proves_nothing():
    # No cut-off kernel is valid in every dimension, but the search is too small to refute this one.
    validity = judge_kernel(kernel("max(0, 1 - d)^2"))
    assert (validity.definiteness, validity.positive_up_to) == ("unknown", 3)


@pytest.mark.parametrize(
    ("short", "most"),
    [
        ("max(0, 2 - 3*d)", 1),
        ("max(0, 1 - d)^3*(3*d + 1)", 1),
        ("max(0, 1 - d)^4*(4*d + 1)", 3),
        ("max(0, 1 - d/2)^3", 5),
        ("1 - 3/2*min(d, 1) + min(d, 1)^3/2", 3),
    ],
)
def test_a_cut_off_kernel_is_proved_in_its_published_dimensions_and_no_more(short, most):
    form = scalar_form(kernel(short).expression)
    assert validity_rules.find_proof(form, most).kind == "positive"
    assert validity_rules.find_proof(form, most + 1) is None


def test_the_triangle_is_refuted_in_the_plane():
    witness = judge_kernel(kernel("max(0, 1 - d)"), dim=2).witness
    assert {len(point) for point in witness.points} == {2}
    assert form("max(0, 1 - d)", witness) < 0


def test_a_witness_has_the_dimension_asked_for():
    assert judge_kernel(parse_kernel("sigmoid"), dim=3).witness.points == ((1, 0, 0), (2, 0, 0))


@pytest.mark.parametrize("short", ["1/d", "1/sqrt(d)"])
def test_a_formula_with_no_value_on_the_diagonal_is_not_a_kernel(short):
    validity = judge_kernel(kernel(short))
    assert validity.definiteness == "unknown"
    assert validity.undefined_at[0] == validity.undefined_at[1]


@pytest.mark.parametrize("short", ["a", "a*t", "t + a - b", "exp(-d^2) + a/10^30"])
def test_an_asymmetric_formula_is_caught(short):
    validity = judge_kernel(kernel(short))
    first, second = validity.asymmetry.points
    with mpmath.workdps(60):
        assert value(short, first, second) != value(short, second, first)
    assert validity.definiteness == "indefinite"
    with pytest.raises(InputError, match="swapped"):
        require_symmetric(kernel(short))


def random_formula(chance, depth):
    if depth == 0:
        return chance.choice(
            ["t", "t", "d", "d^2", "1", "2", "(a*b)", "(a + b)", "(-d)", "(-d^2)", "(1 + d^2)"]
        )
    first, second = random_formula(chance, depth - 1), random_formula(chance, chance.randrange(depth))
    shapes = ["({} + {})", "({} - {})", "({}*{})", "({}/{})", "exp({})", "exp(-{})", "({})^2", "(-{})"]
    return chance.choice([*shapes, "sqrt({})", "log({})", "(1/{})"]).format(first, second)


def unsound_proofs(seeds, depth):
    """The proved formulas among random ones, and those of them that a Gram matrix contradicts."""
    points = np.random.default_rng(0).normal(0, 0.5, (8, 2))
    centring, proved, unsound = np.eye(8) - 1 / 8, [], []
    for seed in seeds:
        short = random_formula(random.Random(seed), depth)
        try:
            kind = guarantee(kernel(short))
            gram = np.array([[complex(value(short, x, z)) for z in points] for x in points]) if kind else None
        except (InputError, ZeroDivisionError, OverflowError):
            continue
        if kind and np.isfinite(gram).all() and not gram.imag.any():
            tested = gram.real if kind == "positive" else centring @ gram.real @ centring
            proved.append(short)
            if np.linalg.eigvalsh(tested)[0] < -1e-9 * (1 + abs(gram).max()):
                unsound.append(short)
    return proved, unsound


def test_no_gram_matrix_contradicts_a_proof_of_a_random_formula():
    proved, unsound = unsound_proofs(range(40), depth=2)
    assert len(proved) > 10
    assert unsound == []


def test_the_arc_cosine_kernel_has_a_value_at_parallel_points():
    points = np.random.default_rng(0).normal(size=(40, 7))
    relu = kernel("a*b*(sin(acos(t/(a*b))) + (pi - acos(t/(a*b)))*t/(a*b))/pi")
    np.testing.assert_allclose(relu.block(points, 3 * points).diagonal(), 3 * (points**2).sum(axis=1), 1e-12)
    np.testing.assert_allclose(relu.block(points, -points).diagonal(), 0, atol=1e-12)
