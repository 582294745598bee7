"""Scores, margins and the distance to a hyperplane. Only the definitions are stated; the rest is derived."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from sympy import Expr, S, Symbol

from symsvm.derivations.algebra.nodes import Dot, Label, Norm, Vector, real
from symsvm.derivations.algebra.written import minus, over, plus, substitute, times
from symsvm.derivations.statements import Relation
from symsvm.derivations.topics.formula import Formula

if TYPE_CHECKING:
    from symsvm.derivations.chains.chain import Chain

w, x, foot = Vector("w"), Vector("x"), Vector("x_prime")
y, b, d = Label("y"), real("b"), real("d")
c = Symbol("c", positive=True)

HAS_NORMAL = Relation.of(Norm(w), ">", S.Zero)
#: Where a step of d against the unit normal leads.
STEP_BACK = minus(x, times(d, over(w, Norm(w))))

score = Formula("score", plus(Dot(w, x), b))
functional_margin = Formula("functional_margin", times(y, score.expression))
geometric_margin = Formula("geometric_margin", over(functional_margin.expression, Norm(w)))


def _chain(start: Expr | Relation, key: str = "chains.given") -> Chain:
    # Scores alone should not wait for the prover to load.
    from symsvm.derivations.chains.chain import Chain

    return Chain(start, assume=[HAS_NORMAL], key=key)


def _scaled(formula: Formula) -> Expr:
    return substitute(formula.expression, {w: times(c, w), b: times(c, b)})


@cache
def functional_scaling() -> Chain:
    """Scaling w and b by c scales the functional margin by c."""
    return _chain(_scaled(functional_margin)).distribute().factor()


@cache
def geometric_scaling() -> Chain:
    """Scaling w and b by c > 0 leaves the geometric margin as it is."""
    return (
        _chain(_scaled(geometric_margin))
        .cancel(key="margin.why-scale-out")
        .factor(key="margin.why-cancel-scale")
    )


@cache
def distance_chain() -> Chain:
    """The signed distance d from x to the hyperplane."""
    on_plane = _chain(
        Relation.of(substitute(score.expression, {x: foot}), "=", S.Zero), "margin.why-on-plane"
    )
    return on_plane.substitute(foot, STEP_BACK).distribute().cancel(key="margin.why-length").solve(d)


distance = Formula("distance", lambda: distance_chain().expression)
projection = Formula("projection", lambda: substitute(STEP_BACK, {d: distance.expression}))


@cache
def margin_from_distance() -> Chain:
    """The label times the signed distance is the geometric margin."""
    return _chain(times(y, d)).substitute(distance_chain())


@cache
def band_chain() -> Chain:
    """The distance between the hyperplanes on which the score is +1 and -1."""
    upper, lower = Vector("x"), Vector("z")
    scores = [substitute(score.expression, {x: point}) for point in (upper, lower)]
    apart = minus(*(substitute(distance.expression, {x: point}) for point in (upper, lower)))
    return (
        _chain(apart)
        .substitute(scores[0], S.One)
        .substitute(scores[1], S.NegativeOne)
        .cancel(key="chains.simplify")
    )


band_width = Formula("band_width", lambda: band_chain().expression)
