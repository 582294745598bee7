"""The size-free half of `proved`: reducing a difference to zero in the normal form."""

from sympy import Expr, S

from symsvm.derivations.algebra.factoring import content
from symsvm.derivations.algebra.nodes import summed
from symsvm.derivations.algebra.normal import Normal, normal_form
from symsvm.derivations.algebra.written import minus, plus, substitute, times
from symsvm.derivations.derivation import Derivation
from symsvm.derivations.duality.squares import weighted_square
from symsvm.derivations.errors import CheckFailed
from symsvm.derivations.language.writing import relation_text
from symsvm.derivations.statements import Relation


def require_equal(claim: Relation, definitions: tuple[Relation, ...] = (), vanishing: Expr = S.Zero) -> None:
    """With the definitions written in one after another, the sides differ only by `vanishing`."""
    difference = minus(claim.surplus, vanishing)
    for definition in definitions:
        difference = substitute(difference, {definition.lhs: definition.rhs})
    if not normal_form(difference).is_zero:
        raise CheckFailed(f"`{relation_text(claim)}` does not reduce to zero")


def require_multiple(claim: Relation, premise: Relation) -> None:
    if not is_multiple(claim.surplus, premise.surplus):
        raise CheckFailed(f"`{relation_text(claim)}` is no multiple of `{relation_text(premise)}`")


def is_multiple(first: Expr, second: Expr) -> bool:
    """Whether the two differ by a factor, so that they vanish together."""
    one, other = (content(normal_form(each))[2] for each in (first, second))
    return (one - other).is_zero or (one + other).is_zero


def require_dual_identity(derivation: Derivation) -> None:
    """The identity that `Derivation` states. Weak duality and the recovery of the primal follow from it."""
    removed = {each.subject.entry: each.value for each in derivation.removed}
    lagrangian = substitute(derivation.lagrangian, removed)
    # An absorbed multiplier's term is its row's, and has left the Lagrangian with it.
    priced = (
        summed(times(plus(row.unknown.entry, row.offset), row.expression), *row.unknown.indices)
        for row in derivation.rows
        if row.absorbed is None
    )
    squares = Normal.total(
        weighted_square(e.unknown, normal_form(e.curvature), normal_form(minus(e.unknown.entry, e.minimiser)))
        for e in derivation.eliminated
    )
    if not (normal_form(minus(lagrangian, plus(derivation.dual_function, *priced))) - squares).is_zero:
        raise CheckFailed("the Lagrangian is not the dual function plus its constraints and squares")
