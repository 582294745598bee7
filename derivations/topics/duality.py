"""Weak duality for the hard margin, as one run from the primal objective down to the dual's."""

from functools import cache

from sympy import Expr, S

from symsvm.derivations.algebra.nodes import summed
from symsvm.derivations.algebra.written import times
from symsvm.derivations.chains.chain import Chain
from symsvm.derivations.derivation import Derivation
from symsvm.derivations.duality.dualize import derive_model
from symsvm.derivations.language.models import load_model
from symsvm.derivations.statements import Relation
from symsvm.derivations.topics.formula import Formula


def hard_margin() -> Derivation:
    return derive_model(load_model("hard-margin"))


def _feasibility() -> tuple[Relation, Relation, Expr]:
    """The primal's constraint, the sign of its multiplier, and the sum of their products."""
    (constraint,) = hard_margin().primal.constraints
    assert constraint.multiplier is not None
    multiplier, relation = constraint.multiplier.entry, constraint.relation
    return (
        relation,
        Relation.of(multiplier, ">=", S.Zero),
        summed(times(multiplier, relation.surplus), *relation.indices),
    )


@cache
def weak_duality() -> Chain:
    """At any feasible points of the two problems, the primal objective is at least the dual's."""
    derivation = hard_margin()
    constraint, signed, products = _feasibility()
    (elimination,) = derivation.eliminated
    balance = next(c.relation for c in derivation.dual.constraints if c.relation.signs == ("=",))
    squared = (
        Chain(derivation.primal.objective, assume=[constraint, signed])
        .subtract(products, key="duality.why-products")
        .expand()
        .use(balance, key="duality.why-balance")
        .complete_square(elimination.unknown.symbol)
    )
    chain = squared.drop(squared.expression.args[0], key="duality.why-square")
    chain.facts.identity(chain.expression, derivation.dual.objective)
    return chain


lagrangian = Formula("lagrangian", lambda: hard_margin().lagrangian)
dual_objective = Formula("dual_objective", lambda: weak_duality().expression)
