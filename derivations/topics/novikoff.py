"""Novikoff's bound on the perceptron's mistakes, derived for each rule.

Every point has a constant coordinate in front, so that the offset is one more weight. The k-th of n mistakes
is made on x[k], with the label y[k], and turns w[k - 1] into w[k]. The best separator u has length 1.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from sympy import Abs, Add, Expr, Mul, S, Symbol

from symsvm.derivations.algebra.nodes import Dot, Index, Label, Norm, Vector, entry, real, size_symbol
from symsvm.derivations.algebra.normal import is_identically_zero, normal_form
from symsvm.derivations.algebra.written import minus, negative, over, plus, power, substitute, times
from symsvm.derivations.errors import CheckFailed
from symsvm.derivations.statements import Relation
from symsvm.derivations.topics.formula import Formula

if TYPE_CHECKING:
    from symsvm.derivations.chains.chain import Chain

n = size_symbol("n")
k = Index("k", n)
w, u, b, t = Vector("w"), Vector("u"), real("b"), real("t")
point, label = entry(Vector("x"), k), entry(Label("y"), k)
r, R, gamma, R_tilde, gamma_tilde = (
    Symbol(name, positive=True) for name in ("r", "R", "gamma", "R_tilde", "gamma_tilde")
)

STARTS_AT_ZERO = Relation.of(entry(w, S.Zero), "=", S.Zero)
UNIT = Relation.of(Norm(u), "=", S.One)
SEPARATES = Relation.of(times(label, Dot(point, u)), ">=", gamma_tilde)
INSIDE = Relation.of(Norm(point), "<=", R_tilde)


_AFTER, _BEFORE = entry(w, k), entry(w, plus(k, S.NegativeOne))
#: Under `radius` the constant coordinate is R, and the separator is (b/R, u) before it is scaled to length 1.
LIFTED_RADIUS = Relation.of(power(R_tilde, 2), "=", times(S(2), power(R, 2)))
LIFTED_MARGIN = over(power(gamma, 2), plus(S.One, over(power(b, 2), power(R, 2))))
NEAR = Relation.of(power(b, 2), "<=", power(R, 2))


@dataclass(frozen=True)
class Updating:
    """Steps of length `rate`, taken when y·⟨w, x⟩ is at most `slack`."""

    rate: Expr
    slack: Expr

    @property
    def update(self) -> Relation:
        return Relation.of(_AFTER, "=", plus(_BEFORE, times(self.rate, label, point)))

    @property
    def mistake(self) -> Relation:
        return Relation.of(times(label, Dot(_BEFORE, point)), "<=", self.slack)

    def bound(self) -> Expr:
        """The n at which (n·gain)² meets n·growth. Solvers use this, and `proof` checks it line by line."""
        gain = self._worst_change(Dot(_AFTER, u), SEPARATES)
        growth = self._worst_change(
            power(Norm(_AFTER), 2), self.mistake, INSIDE.map(lambda side: power(side, 2))
        )
        terms = (growth / self.rate**2).expand().as_ordered_terms()
        return over(plus(*terms), (gain / self.rate) ** 2)

    def _worst_change(self, quantity: Expr, *premises: Relation) -> Expr:
        """What one update adds to a quantity when each premise holds with equality."""
        change = minus(
            substitute(quantity, {_AFTER: self.update.rhs}), substitute(quantity, {_AFTER: _BEFORE})
        )
        return _plain(change).subs([(_plain(premise.lhs), premise.rhs) for premise in premises])


def _plain(expression: Expr) -> Expr:
    return Add(*(Mul(*Mul.make_args(term)) for term in Add.make_args(normal_form(expression).expression())))


PLAIN, RATE = Updating(S.One, S.Zero), Updating(r, Abs(t))


@dataclass(frozen=True)
class Proof:
    """⟨w, u⟩ `grows` at each mistake, and so ends `long`. ‖w‖² only `creeps`, and so ends `short`."""

    grows: Chain
    long: Chain
    creeps: Chain
    short: Chain
    squeeze: Chain


def _chain(start: Expr | Relation | Chain, *premises: Relation, key: str = "chains.given") -> Chain:
    from symsvm.derivations.chains.chain import Chain

    return Chain(start, assume=premises, key=key)


@cache
def proof(rule: Updating) -> Proof:
    def updated(quantity: Expr) -> Chain:
        return _chain(quantity).substitute(rule.update, key="novikoff.why-update").expand()

    def added_up(step: Chain) -> Chain:
        summed_up = _chain(step, STARTS_AT_ZERO).telescope(k)
        start = next(term for term in Add.make_args(summed_up.expression) if term.has(STARTS_AT_ZERO.lhs))
        vanishes = Relation.of(start, "=", S.Zero)
        return summed_up.cite(vanishes, key="novikoff.why-zero")

    grows = updated(Dot(_AFTER, u)).use(SEPARATES, key="novikoff.why-separates")
    creeps = updated(power(Norm(_AFTER), 2)).cancel(key="novikoff.why-length")
    creeps = creeps.use(rule.mistake, key="novikoff.why-mistake").use(INSIDE, key="novikoff.why-inside")
    long, short = added_up(grows), added_up(creeps)
    squeeze = (
        _chain(long)
        .swap()
        .cauchy_schwarz(entry(w, n), u)
        .substitute(UNIT, key="novikoff.why-unit")
        .square()
        .use(short, key="novikoff.why-short")
        .divide(times(n, power(rule.rate, 2), power(gamma_tilde, 2)))
    )
    return Proof(grows, long, creeps, short, _ending_in(squeeze, rule.bound()))


def _ending_in(chain: Chain, bound: Expr) -> Chain:
    """The chain, shown to end in the bound that the solvers use."""
    if not is_identically_zero(minus(chain.expression, bound)):
        raise CheckFailed("Novikoff's proof does not end in the bound that the perceptron uses.")
    is_written_so = chain.expression.doit() == bound.doit()
    return (
        chain if is_written_so else chain.cite(Relation.of(chain.expression, "=", bound), key="chains.cancel")
    )


@cache
def offset_limits() -> tuple[Chain, Chain]:
    """A separator passes within R of the origin. Here x is of the upper class, and z of the lower."""

    def limit(sample: Vector, sign: Expr, key: str) -> Chain:
        correct = Relation.of(times(negative(sign), b), "<=", Dot(times(sign, sample), u))
        bounded = _chain(correct, key=key).cauchy_schwarz(times(sign, sample), u)
        bounded = bounded.cancel(key="novikoff.why-same-length")
        inside = Relation.of(Norm(sample), "<=", R)
        return bounded.substitute(UNIT, key="novikoff.why-unit").use(inside, key="novikoff.why-inside")

    upper = limit(Vector("x"), S.One, "novikoff.why-upper")
    return upper, limit(Vector("z"), S.NegativeOne, "novikoff.why-lower")


@cache
def lifted_margin() -> Chain:
    return _chain(LIFTED_MARGIN).use(NEAR, key="novikoff.why-near").cancel()


@cache
def radius_proof() -> Chain:
    """The rule `radius` is `plain` on the points (R, x)."""
    wide = Relation.of(power(gamma_tilde, 2), ">=", lifted_margin().expression)
    lifted = _chain(PLAIN.bound()).substitute(LIFTED_RADIUS, key="novikoff.why-lifted")
    return _ending_in(lifted.use(wide, key="novikoff.why-wide").cancel(), radius_bound.expression)


def _radius_bound() -> Expr:
    narrowest = substitute(LIFTED_MARGIN, {NEAR.lhs: NEAR.rhs}).doit()
    return PLAIN.bound().doit().subs({LIFTED_RADIUS.lhs: LIFTED_RADIUS.rhs, gamma_tilde**2: narrowest})


plain_bound = Formula("plain_bound", PLAIN.bound)
rate_bound = Formula("rate_bound", RATE.bound)
radius_bound = Formula("radius_bound", _radius_bound)
