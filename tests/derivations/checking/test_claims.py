"""Verdicts on equations and inequalities whose truth is known from the textbook."""

from fractions import Fraction

import pytest
from random_claims import random_claim

from symsvm.derivations.checking.claims import judge, prove, refute, satisfiable
from symsvm.derivations.checking.facts import Budget
from symsvm.derivations.checking.inequalities import EFFORTS
from symsvm.derivations.checking.proofs import Way
from symsvm.derivations.checking.settings import Premise
from symsvm.derivations.language.formulas import Scope, parse_declarations, parse_relation

W = "w = sum(i, alpha[i]*y[i]*x[i])"
BALANCE = "sum(i, alpha[i]*y[i]) = 0"
LAGRANGIAN = "1/2*norm(w)^2 - sum(i, alpha[i]*(y[i]*(dot(w, x[i]) + b) - 1))"
SOFT = f"{LAGRANGIAN} + C*sum(i, xi[i]) - sum(i, alpha[i]*xi[i]) - sum(i, mu[i]*xi[i])"
DUAL = "sum(i, alpha[i]) - 1/2*sum(i, j, alpha[i]*alpha[j]*y[i]*y[j]*dot(x[i], x[j]))"
MARGIN = "y[i]*(dot(w, x[i]) + b)"
KKT = [W, BALANCE, "alpha[i] >= 0", f"{MARGIN} >= 1", f"alpha[i]*({MARGIN} - 1) = 0"]
SOFT_KKT = [
    *(W, BALANCE, "C - alpha[i] - mu[i] = 0", "alpha[i] >= 0", "mu[i] >= 0", "xi[i] >= 0"),
    *(f"{MARGIN} >= 1 - xi[i]", f"alpha[i]*({MARGIN} - 1 + xi[i]) = 0", "mu[i]*xi[i] = 0"),
]
GRAM = (
    "dot(u,u)*(dot(v,v)*dot(w,w) - dot(v,w)^2) - dot(u,v)*(dot(u,v)*dot(w,w) - dot(v,w)*dot(u,w))"
    " + dot(u,w)*(dot(u,v)*dot(v,w) - dot(v,v)*dot(u,w))"
)
SCOPE = Scope(
    parse_declarations(
        "vector u, vector v, positive C, positive gamma, positive R, positive k, nonnegative epsilon"
    ),
    implicit=True,
)


def read(*texts):
    return [parse_relation(text, SCOPE) for text in texts]


def verdict(claim, *premises, here=()):
    return judge(*read(claim), read(*premises), here=read(*here))


TRUE = [
    ("norm(x - z)^2 = norm(x)^2 - 2*dot(x, z) + norm(z)^2",),
    (f"{LAGRANGIAN} = {DUAL}", W, BALANCE),
    (f"{LAGRANGIAN} = {DUAL}", "w - sum(j, alpha[j]*y[j]*x[j]) = 0", "0 = -2*sum(j, y[j]*alpha[j])"),
    (f"{SOFT} = {DUAL}", W, BALANCE, "C - alpha[i] - mu[i] = 0"),
    ("sum(i, alpha[i]) = norm(w)^2", *KKT),
    ("sum(i, j, alpha[i]*alpha[j]*y[i]*y[j]*t[j]) = 0", BALANCE),
    ("sum(i, alpha[i]*dot(x[i], z)) = 0", "sum(i, alpha[i]*x[i]) = 0"),
    (
        "sum(i, alpha[i]*norm(x[i] - u)^2) = sum(i, alpha[i]*norm(x[i])^2) - norm(u)^2",
        "u = sum(i, alpha[i]*x[i])",
        "sum(i, alpha[i]) = 1",
    ),
    ("d = (dot(w, x) + b)/norm(w)", "dot(w, x) - d*norm(w) + b = 0"),
    ("d = (dot(w, x) + b)/norm(w)", "z = x - d*w/norm(w)", "dot(w, z) + b = 0"),
    ("b = y[i] - dot(w, x[i])", f"{MARGIN} = 1"),
    ("dot(w, x - z)/norm(w) = 2/norm(w)", "dot(w, x) + b = 1", "dot(w, z) + b = -1"),
    ("a = c", "a*C = c*C"),
    ("a = c", "a*p = c*p", "p != 0"),
    ("a = c/(p + q)", "a*p + a*q = c"),
    ("a = 0", "a^2 = 0"),
    ("norm(w) = 1", "dot(w, w) = 1"),
    ("dot(w, w) = 1", "norm(w) = 1"),
    ("exp(-norm(x - z)^2/(2*s^2)) = exp(-gamma*norm(x - z)^2)", "gamma = 1/(2*s^2)"),
    ("K(x, x) - 2*K(x, z) + K(z, z) = norm(phi(x) - phi(z))^2",),
    ("K(x, x) = 1", "K(x, z) = exp(-gamma*norm(x - z)^2)"),
    ("norm(phi(x) - phi(z))^2 = 2 - 2*exp(-norm(x - z)^2)", "K(x, z) = exp(-norm(x - z)^2)"),
    ("max(a, c) = (a + c + abs(a - c))/2",),
    ("max(0, a) - max(0, -a) = a",),
    ("min(a, c) + max(a, c) = a + c",),
    ("max(0, abs(r) - epsilon) = max(0, r - epsilon) + max(0, -r - epsilon)",),
    ("sum(i, max(0, abs(r[i]) - epsilon)) = sum(i, max(0, r[i] - epsilon) + max(0, -r[i] - epsilon))",),
    ("C*max(0, a) = max(0, C*a)",),
    ("sum(i, abs(alpha[i])) = sum(i, alpha[i])", "alpha[i] >= 0"),
    (f"abs(dot(w, x[i]) + b) = {MARGIN}", f"{MARGIN} >= 1"),
    ("a^2 + c^2 >= 2*a*c",),
    ("a^2 - 3*a + 3 > 0",),
    ("a^2 + c^2 + d^2 >= a*c + c*d + a*d",),
    ("norm(x)^2 + norm(z)^2 >= 2*dot(x, z)",),
    ("sum(i, j, c[i]*c[j]*K(x[i], x[j])) >= 0",),
    ("dot(u, v) <= norm(u)*norm(v)",),
    ("abs(dot(u, v)) <= norm(u)*norm(v)",),
    ("dot(u, v)^2 <= dot(u, u)*dot(v, v)",),
    ("K(x, z)^2 <= K(x, x)*K(z, z)",),
    ("sum(i, a[i]*c[i])^2 <= sum(i, a[i]^2)*sum(i, c[i]^2)",),
    ("norm(u + v) <= norm(u) + norm(v)",),
    ("norm(x - z) <= norm(x - u) + norm(u - z)",),
    ("abs(norm(u) - norm(v)) <= norm(u - v)",),
    ("norm(u + v)^2 <= 2*norm(u)^2 + 2*norm(v)^2",),
    ("norm(sum(i, alpha[i]*x[i])) <= R*sum(i, alpha[i])", "alpha[i] >= 0", "norm(x[i]) <= R"),
    ("abs(a + c) <= abs(a) + abs(c)",),
    ("dot(w, x[i]) <= R", "norm(w) = 1", "norm(x[i]) <= R"),
    ("norm(w + y*x)^2 <= norm(w)^2 + R^2", "y*dot(w, x) <= 0", "norm(x) <= R"),
    ("k <= R^2/gamma^2", "k*gamma <= norm(w)", "norm(w)^2 <= k*R^2"),
    ("k <= R^2/gamma^2", "k*gamma <= dot(w, u)", "norm(u) = 1", "norm(w)^2 <= k*R^2"),
    (f"{LAGRANGIAN} <= 1/2*norm(w)^2", "alpha[i] >= 0", f"{MARGIN} >= 1"),
    (
        f"{DUAL} <= 1/2*norm(w)^2",
        "alpha[i] >= 0",
        f"{MARGIN} >= 1",
        BALANCE,
        "norm(w - sum(i, alpha[i]*y[i]*x[i]))^2 >= 0",
    ),
    (f"{DUAL} <= 1/2*norm(w)^2", "alpha[i] >= 0", f"{MARGIN} >= 1", BALANCE),
    ("0 <= alpha[i] <= C", "C - alpha[i] - mu[i] = 0", "alpha[i] >= 0", "mu[i] >= 0"),
    ("sum(i, alpha[i]) <= m*C", "alpha[i] <= C"),
    (f"sum(i, xi[i]) >= sum(i, max(0, 1 - {MARGIN}))", "xi[i] >= 0", f"{MARGIN} >= 1 - xi[i]"),
    (f"{MARGIN}/norm(w) >= 1/norm(w)", f"{MARGIN} >= 1"),
    ("1/(1 + a^2) <= 1",),
    ("1/a >= 1/c", "0 < a <= c"),
    ("exp(a) <= exp(c)", "a <= c"),
    ("0 < exp(-gamma*norm(x - z)^2) <= 1",),
    ("sqrt(a) <= sqrt(c)", "0 <= a <= c"),
    ("norm(w) <= sqrt(k)*R", "norm(w)^2 <= k*R^2"),
    ("log(1 + a) <= a",),
    ("-1 < tanh(a) < 1",),
    ("norm(w) > 0", "w != 0"),
    ("a != 0", "a*c = 1"),
    ("max(0, 1 - a) >= 1", "a <= 0"),
    ("sqrt(2) < 3/2",),
    ("norm((dot(w, x) + b)/norm(w)^2*w) = abs(dot(w, x) + b)/norm(w)",),
    ("abs(dot(w, x) + b)/norm(w) <= norm(x - z)", "dot(w, z) + b = 0"),
    ("x = z", "norm(x - z) = 0"),
    ("a[i] = 0", "a[i] >= 0", "sum(i, a[i]) = 0"),
    ("1/(a + c) + 1/(a + 1) > 0", "a > 0", "c >= 0"),
]

FALSE = [
    ("norm(x - z)^2 = norm(x)^2 + 2*dot(x, z) + norm(z)^2",),
    (f"{LAGRANGIAN} = {DUAL}", W),
    (f"{SOFT} = {DUAL}", W, BALANCE),
    ("sum(i, alpha[i]) = 1/2*norm(w)^2", *KKT),
    ("sum(i, alpha[i]) = norm(w)^2", *SOFT_KKT),
    ("d = (dot(w, x) + b)/norm(w)^2", "dot(w, x) - d*norm(w) + b = 0"),
    ("a = c", "a*p = c*p"),
    ("a = 1", "a^2 = 1"),
    ("a = 1", "a^2 = 2"),
    ("dot(w, x) = norm(x)", "norm(w) = 1"),
    ("sqrt(a^2) = a",),
    ("K(x, z) = dot(x, z)",),
    (f"{GRAM} = 0",),
    ("dot(u, v)^2 = dot(u, u)*dot(v, v)",),
    ("(m - 1)*(m - 2)*(m - 3)*sum(i, a[i]) = 0",),
    ("max(0, a - 1000) = 0",),
    ("max(0, abs(r) - e) = max(0, r - e) + max(0, -r - e)",),
    ("c*max(0, a) = max(0, c*a)",),
    ("sum(i, max(0, a[i])) = max(0, sum(i, a[i]))",),
    ("alpha[i] = alpha[j]",),
    ("alpha[i] = 0", BALANCE),
    ("a^2 + c^2 > 2*a*c",),
    ("a^2 >= a",),
    ("a^2 - 2*a + 999/1000 >= 0",),
    ("dot(u, v) >= -norm(u)",),
    ("norm(u + v) >= norm(u) + norm(v)",),
    ("norm(u + v)^2 <= norm(u)^2 + norm(v)^2",),
    ("k <= R/gamma", "k*gamma <= norm(w)", "norm(w)^2 <= k*R^2"),
    (f"{LAGRANGIAN} <= 1/2*norm(w)^2", f"{MARGIN} >= 1"),
    ("1/a >= 1/c", "a <= c"),
    ("a^2 <= c^2", "a <= c"),
    ("exp(a + c) = exp(a) + exp(c)",),
    ("a = 2", "log(a) = 1"),
    ("sum(i, alpha[i]) <= C", "alpha[i] <= C"),
    ("a != 7/3",),
]


@pytest.mark.parametrize("case", TRUE, ids=lambda case: case[0])
def test_a_true_claim_is_proved(case):
    assert verdict(*case).proved


@pytest.mark.parametrize("case", FALSE, ids=lambda case: case[0])
def test_a_false_claim_is_refuted(case):
    assert verdict(*case).refuted


def test_a_proof_lists_only_the_premises_that_it_needs():
    assert verdict(f"{LAGRANGIAN} = {DUAL}", *KKT).uses == tuple(read(W, BALANCE))


def test_a_counterexample_satisfies_the_premises():
    example = verdict("a = 1", "a + c = 5", "a*c = 6").counterexample
    a, c = (Fraction(example.values[name]) for name in "ac")
    assert (a + c, a * c, Fraction(example.left)) == (5, 6, a)


def test_conflicting_premises_prove_each_other_but_nothing_else():
    conflict = ("dot(w, x) + b = 0", "dot(w, x) + b = 1")
    assert not satisfiable(read(*conflict))
    assert verdict("b = -dot(w, x)", *conflict).uses == tuple(read(conflict[0]))
    assert verdict("b = 1 - dot(w, x)", *conflict).uses == tuple(read(conflict[1]))
    assert verdict("b = 5", *conflict).kind == verdict("0 = 1", *conflict).kind == "undecided"


def test_a_local_premise_holds_at_one_index_only():
    assert verdict("xi[i] = 0", *SOFT_KKT, here=["alpha[i] < C"]).proved
    assert verdict("sum(j, a[j]) >= a[i]", here=["a[i] >= 0"]).refuted


@pytest.mark.parametrize(
    "case",
    [
        ("(1 + exp(-500) - 1)*exp(500) = 1",),
        ("1 + exp(-2000) > 1",),
        ("a[0] >= 0", "a[i] >= 0"),
        ("K(u, v) >= 0", "K(x, z) >= 0"),
        ("sum(i, a[i])^9 = sum(j, a[j])^9",),
        ("cosh(a)^2 - sinh(a)^2 = 1",),
    ],
)
def test_rounding_and_doubtful_readings_never_refute(case):
    claim, *premises = read(*case)
    assert not refute(claim, premises).refuted


def test_a_claim_with_no_value_is_not_proved():
    claim, premise = read("b/a = b/a", "a = 0")
    assert not verdict("sqrt(-1 - a^2) >= 0").proved
    assert prove(claim, [premise]).uses == ()


def test_the_algebra_alone_never_proves_what_components_refute():
    ways = (Way(True, False, EFFORTS[0]), Way(False, True, EFFORTS[1]))
    refuted = [case for case in map(random_claim, range(60)) if refute(*case).refuted]
    assert len(refuted) > 20
    for claim, links in refuted:
        premises = [Premise(link, True, frozenset()) for link in links]
        assert all(way.attempt(claim, premises, Budget(1500)) is None for way in ways)
