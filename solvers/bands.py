"""A classifier's band, read from its constraints: y * decision >= level, so the margin is level / ‖w‖."""

from __future__ import annotations

from dataclasses import dataclass

from sympy import Expr

from symsvm.derivations.algebra.calculus import derivative
from symsvm.derivations.algebra.nodes import Dot, Vector, entry
from symsvm.derivations.algebra.normal import Monomial, Normal, mentions, normal_form
from symsvm.derivations.algebra.written import substitute, symbols_in, times
from symsvm.derivations.derivation import Derivation
from symsvm.derivations.numeric.bilinear import bilinear
from symsvm.derivations.numeric.evaluate import Compiled, compiled
from symsvm.derivations.numeric.instances import once
from symsvm.derivations.numeric.translations import NEW, at_new_points, new_name


@dataclass(frozen=True)
class Band:
    level: Compiled
    #: ‖w‖², where w is the decision function's gradient.
    steepness: Compiled
    vectors: frozenset[str]


@once
def decision_at_rows(derivation: Derivation) -> Expr | None:
    """The decision function at each row of the features, if the data has a value for every new point."""
    model = derivation.model
    if model.decision is None or model.features is None:
        return None
    (row,) = model.features.indices
    decision = at_new_points(model.decision, model.givens)
    new = [given for given in model.givens if Vector(new_name(given.name)) in symbols_in(decision)]
    if any([index.size for index in given.indices] != [row.size] for given in new):
        return None
    return substitute(decision, {entry(Vector(new_name(g.name)), NEW): entry(g.symbol, row) for g in new})


@once
def band(derivation: Derivation) -> Band | None:
    model, decision = derivation.model, decision_at_rows(derivation)
    if decision is None or model.features is None or model.target is None or model.target.kind != "label":
        return None
    (row,) = model.features.indices
    point = Vector(new_name(model.features.name))
    normal = derivative(substitute(decision, {model.features.entry: point}), point)
    form = normal_form(normal)
    if not form.terms or any(monomial.free or mentions(monomial, [point]) for monomial in form.terms):
        return None
    score = normal_form(times(entry(model.target.symbol, row), decision))
    for relation in (constraint.relation for constraint in derivation.primal.constraints):
        if [index.size for index in relation.indices] == [row.size]:
            surplus = normal_form(substitute(relation.surplus, {relation.indices[0]: row}))
            for side in (surplus, -surplus) if relation.sign == "=" else (surplus,):
                if score.terms.items() <= side.terms.items():
                    level = _level(score - side, derivation)
                    vectors = frozenset(symbol.name for symbol in symbols_in(normal))
                    return (
                        Band(compiled(level), compiled(bilinear(Dot(normal, normal))), vectors)
                        if level
                        else None
                    )
    return None


def _level(right_side: Normal, derivation: Derivation) -> Expr:
    """What y * decision must reach, without the slack. A slack that is a function brings its own offset."""
    unknowns = [each.symbol for each in derivation.primal.unknowns]
    has_function = any(isinstance(base, Dot) for term in right_side.terms for base, _ in term.factors)

    def stays(monomial: Monomial) -> bool:
        return not monomial.free and not (has_function and mentions(monomial, unknowns))

    return right_side.only(stays).expression()
