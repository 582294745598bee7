"""The algebra of the chapter on kernels."""

from collections.abc import Callable
from functools import cache, partial

from sympy import Expr, Integer, Symbol, diff, exp, factorial, powsimp

from symsvm.derivations.algebra.nodes import (
    Dot,
    Feature,
    Gradient,
    Index,
    Norm,
    Vector,
    entry,
    real,
    size_symbol,
    summed,
)
from symsvm.derivations.algebra.written import minus, over, plus, power, substitute, times
from symsvm.derivations.chains.chain import Chain
from symsvm.derivations.checking.claims import prove
from symsvm.derivations.errors import CheckFailed
from symsvm.derivations.kernels.catalogue import X, Z, parse_kernel
from symsvm.derivations.kernels.feature_maps import FeatureMap, feature_map
from symsvm.derivations.kernels.validity_scalars import DISTANCE, INNER, scalar_form, vector_form
from symsvm.derivations.language.writing import relation_text
from symsvm.derivations.statements import Relation, Step
from symsvm.derivations.topics.formula import Formula

c = Symbol("c", nonnegative=True)
n = Symbol("n", integer=True, positive=True)
_i = Index("i", size_symbol("m"))

HOMOGENEOUS = power(Dot(X, Z), n)
POLYNOMIAL = power(plus(Dot(X, Z), c), n)


def gaussian() -> Expr:
    return parse_kernel("rbf(sigma=1)").formula


def sigma() -> Symbol:
    (width,) = parse_kernel("rbf(sigma=1)").parameters
    return width


def sigmoid() -> Expr:
    kernel = parse_kernel("sigmoid")
    return substitute(kernel.formula, {s: v for s, v in kernel.parameters.items() if s.name == "gamma"})


def gradient(kernel: Expr) -> Step:
    return Step(_gradient(kernel), "kernels.why-chain-rule", "proved")


@cache
def _gradient(kernel: Expr) -> Relation:
    """The gradient in x by the chain rule, which the prover then confirms in its own way."""
    form = scalar_form(kernel)
    outer = (powsimp(form.diff(INNER)), form.diff(DISTANCE) / DISTANCE)
    value = plus(
        *(times(vector_form(slope), inner) for slope, inner in zip(outer, (Z, minus(X, Z)), strict=True))
    )
    claim = Relation.of(Gradient(kernel, X), "=", value)
    if not prove(claim).proved:
        raise CheckFailed(f"Could not prove {relation_text(claim)}.")
    return claim


@cache
def gram_is_positive() -> Chain:
    """The quadratic form of a Gram matrix is a squared length."""
    combination = summed(times(entry(real("c"), _i), Feature(Symbol("K"), entry(Vector("x"), _i))), _i)
    return Chain(power(Norm(combination), 2)).expand(key="kernels.why-bilinear")


@cache
def distance_is_negative() -> Chain:
    """With coefficients that sum to 0, the squared distances add up to minus a squared length."""
    j, weight, point = Index("j", _i.size), partial(entry, real("c")), partial(entry, Vector("x"))
    form = summed(times(weight(_i), weight(j), power(Norm(minus(point(_i), point(j))), 2)), _i, j)
    balanced = Relation.of(summed(weight(_i), _i), "=", Integer(0))
    square = times(Integer(-2), power(Norm(summed(times(weight(_i), point(_i)), _i)), 2))
    expanded = Chain(form, assume=[balanced]).expand()
    return expanded.cite(Relation.of(expanded.expression, "=", square), key="kernels.why-balanced")


def polynomial_map(kernel: Expr, degree: int, dim: int) -> FeatureMap:
    features = feature_map(substitute(kernel, {n: Integer(degree)}), dim)
    assert features is not None
    return features


@cache
def features_multiplied(kernel: Expr, degree: int, dim: int) -> Chain:
    """⟨φ(x), φ(z)⟩ in coordinates, brought back to the kernel."""
    features = polynomial_map(kernel, degree, dim)
    others = features.at(tuple(real(f"z{k + 1}") for k in range(dim)))
    products = plus(*(a * b for a, b in zip(features.components, others, strict=True)))
    inner = plus(*(times(real(f"x{k + 1}"), real(f"z{k + 1}")) for k in range(dim)))
    start = Relation.of(Dot(Feature(Symbol("K"), X), Feature(Symbol("K"), Z)), "=", products)
    chain = Chain(start, key="kernels.why-coordinates").factor(key="kernels.why-square")
    return chain.substitute(inner, Dot(X, Z), key="kernels.why-inner")


@cache
def gaussian_terms(count: int) -> tuple[Expr, ...]:
    """The first Taylor terms of the Gaussian's middle factor, exp(⟨x, z⟩/σ²)."""
    u = real("u")
    argument = over(Dot(X, Z), power(sigma(), 2))
    return tuple(
        (diff(exp(u), u, k).subs(u, 0) / factorial(k) * u**k).subs(u, argument) for k in range(count)
    )


def gaussian_parts(count: int) -> tuple[Expr, tuple[Expr, ...]]:
    """The Gaussian's first features on a line, as a factor times the features of each Taylor term."""
    x = real("x")
    maps = (feature_map(term, 1) for term in gaussian_terms(count))
    return substitute(gaussian(), {Norm(minus(X, Z)): x}), tuple(each.at((x,))[0] for each in maps if each)


def gaussian_features(count: int) -> tuple[Formula, ...]:
    """The first features of the Gaussian kernel on a line. Each takes `x` and `sigma`."""
    factor, terms = gaussian_parts(count)
    return tuple(Formula(f"gaussian_feature_{k}", times(factor, term)) for k, term in enumerate(terms))


def _with_gradient(name: str, kernel: Callable[[], Expr]) -> tuple[Formula, Formula]:
    return Formula(f"{name}_kernel", kernel), Formula(f"{name}_gradient", lambda: _gradient(kernel()).rhs)


polynomial_kernel, polynomial_gradient = _with_gradient("polynomial", lambda: POLYNOMIAL)
gaussian_kernel, gaussian_gradient = _with_gradient("gaussian", gaussian)
perceptron_kernel, perceptron_gradient = _with_gradient(
    "perceptron", lambda: parse_kernel("perceptron").formula
)
sigmoid_kernel, sigmoid_gradient = _with_gradient("sigmoid", sigmoid)
