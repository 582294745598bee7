"""From a model to its checked dual."""

from functools import lru_cache

from sympy import Abs, Expr, Max, Min

from symsvm.derivations.algebra.factoring import reduced
from symsvm.derivations.algebra.normal import Normal, mentions, normal_form
from symsvm.derivations.algebra.tidy import Style, write
from symsvm.derivations.algebra.written import flipped, rebuild, substitute
from symsvm.derivations.checking.dual_certificate import check_derivation
from symsvm.derivations.derivation import Definition, Derivation, Elimination
from symsvm.derivations.duality.convexity import Judge
from symsvm.derivations.duality.multipliers import absorb, absorbed, redundant
from symsvm.derivations.duality.paper_form import dual_constraints, dual_objective
from symsvm.derivations.duality.reductions import require_dual_identity
from symsvm.derivations.duality.squares import without
from symsvm.derivations.duality.stand_ins import stand_ins
from symsvm.derivations.duality.standard_form import standard_form
from symsvm.derivations.duality.stationarity import (
    Minimum,
    form_lagrangian,
    minimise,
    multipliers_of,
    style_of,
)
from symsvm.derivations.errors import InputError
from symsvm.derivations.model import Model
from symsvm.derivations.statements import Problem, Relation


@lru_cache(maxsize=64)
def derive_model(model: Model) -> Derivation:
    """Derive the Lagrange dual of a convex model, and check it with algebra that the engine does not use."""
    try:
        weights = stand_ins(model)
        plain = dualize(weights.plain, weights.conditions)
        require_dual_identity(plain)
        derivation = weights.restore(plain)
        check_derivation(derivation)
    except InputError as error:
        raise error if error.place else InputError(error.cause, model.problem.place) from None
    return derivation


def dualize(model: Model, conditions: tuple[Relation, ...] = ()) -> Derivation:
    judge = Judge(model, conditions)
    standard = standard_form(judge)
    primal = standard.problem
    style = style_of(primal, model.givens, model.indices)
    minimum = minimise(primal, judge)
    rows = tuple(absorb(equality, primal, style) for equality in minimum.equalities)
    removed = (*filter(None, map(absorbed, rows)), *redundant(minimum, primal, judge.conditions))

    gone = {each.subject for each in removed}
    variables = tuple(each for each in multipliers_of(primal) if each not in gone)
    if not variables:
        cause = "the model has no loss term or constraint on the data, so its dual has no variables."
        raise InputError(cause, primal.place)
    function = written_minimum(minimum, primal, removed, style)
    signed = [
        c.multiplier for c in primal.constraints if c.relation.sign != "=" and c.multiplier in variables
    ]
    constraints = dual_constraints(rows, [each for each in signed if each], style)
    maximised = model.problem.sense == "minimize"
    dual = Problem(
        "maximize" if maximised else "minimize",
        function if maximised else flipped(function),
        variables,
        constraints,
    )

    eliminated = eliminations(minimum, removed, style)
    values = {each.unknown.entry: each.value for each in eliminated}
    decision = None if model.decision is None else _multiplied_out(substitute(model.decision, values), style)
    return Derivation(
        model=model,
        conditions=tuple(dict.fromkeys(judge.conditions)),
        primal=primal,
        slacks=standard.slacks,
        lagrangian=form_lagrangian(primal),
        eliminated=eliminated,
        rows=rows,
        removed=removed,
        dual_function=function,
        dual=dual,
        decision=decision,
    )


def written_minimum(minimum: Minimum, primal: Problem, removed: tuple[Definition, ...], style: Style) -> Expr:
    """The dual function, with the removed multipliers at their values."""
    unknowns = [unknown.symbol for unknown in primal.unknowns]
    squares = [
        (square.unknown, square.curvature, _at(without(square.minimiser, unknowns), removed))
        for square in minimum.squares
    ]
    return dual_objective(_at(minimum.value, removed), squares, style)


def eliminations(minimum: Minimum, removed: tuple[Definition, ...], style: Style) -> tuple[Elimination, ...]:
    """Substitute backwards, since a minimiser may hold the unknowns that were eliminated after it."""
    found: list[Elimination] = []
    for square in reversed(minimum.squares):
        minimiser = write(_at(square.minimiser, removed), style, around=square.unknown.indices)
        later = substitute(minimiser, {each.unknown.entry: each.value for each in found})
        value = write(reduced(normal_form(later)), style, around=square.unknown.indices)
        found.insert(0, Elimination(square.unknown, write(square.curvature, style), minimiser, value))
    return tuple(found)


def _multiplied_out(decision: Expr, style: Style) -> Expr:
    if isinstance(decision, Max | Min | Abs):
        return rebuild(decision, lambda part: _multiplied_out(part, style))
    return write(normal_form(decision), style)


def _at(form: Normal, removed: tuple[Definition, ...]) -> Normal:
    values = {each.subject.entry: each.value for each in removed}
    changing = form.only(lambda monomial: mentions(monomial, (each.subject.symbol for each in removed)))
    return form - changing + normal_form(substitute(changing.expression(), values))
