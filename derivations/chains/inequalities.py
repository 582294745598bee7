"""Named inequalities, each proved for all vectors before its first use."""

from functools import cache

from sympy import Abs, Expr, S

from symsvm.derivations.algebra.nodes import Dot, Norm, Vector
from symsvm.derivations.algebra.written import minus, plus, power, substitute, times
from symsvm.derivations.chains.facts import Facts
from symsvm.derivations.statements import Relation

U, V = Vector("u"), Vector("v")


@cache
def _cauchy_schwarz() -> Relation:
    claim = Relation.of(Dot(U, V), "<=", times(Norm(U), Norm(V)))
    # The surplus is a square over 2|u||v|. Where that is zero, so is a vector, and so are both sides.
    square = power(Norm(minus(times(Norm(V), U), times(Norm(U), V))), 2)
    Facts().identity(times(S(2), Norm(U), Norm(V), claim.surplus), square)
    return claim


@cache
def _triangle() -> Relation:
    claim = Relation.of(Norm(plus(U, V)), "<=", plus(Norm(U), Norm(V)))
    # Neither side is negative, so it is enough to compare their squares.
    Facts().identity(minus(power(claim.rhs, 2), power(claim.lhs, 2)), times(S(2), _cauchy_schwarz().surplus))
    return claim


def cauchy_schwarz(left: Expr, right: Expr) -> tuple[Relation, ...]:
    """The bound on the absolute value, on the square, and on the inner product itself."""
    plain = _cauchy_schwarz().map(lambda side: substitute(side, {U: left, V: right}))
    # With -u for u, the same bound holds for minus the inner product.
    size = Relation.of(Abs(plain.lhs, evaluate=False), "<=", plain.rhs)
    square = Relation.of(power(plain.lhs, 2), "<=", times(power(Norm(left), 2), power(Norm(right), 2)))
    return size, square, plain


def triangle(left: Expr, right: Expr) -> Relation:
    return _triangle().map(lambda side: substitute(side, {U: left, V: right}))
