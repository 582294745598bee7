"""Checking that the smooth primal, with its slacks, is the model as it was stated."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from math import isclose

from sympy import Expr, Max, S

from symsvm.derivations.algebra.nodes import symbol_of
from symsvm.derivations.algebra.written import free_indices, minus, negative, plus, symbols_in
from symsvm.derivations.checking.components import Undefined
from symsvm.derivations.checking.inspector import Inspector, elsewhere, numbers, require
from symsvm.derivations.checking.points import Point
from symsvm.derivations.derivation import Definition, Derivation
from symsvm.derivations.statements import Constraint, Relation

POINTS = 2


def check_slack_form(derivation: Derivation, inspector: Inspector) -> None:
    """At the slacks' definitions the two problems agree, and no other feasible slacks do better."""
    stated, primal = derivation.model.problem, derivation.primal
    if primal == stated and stated.sense == "minimize" and not derivation.slacks:
        return
    require(primal.sense == "minimize", "the smooth primal is not a minimisation")
    added = tuple(slack.subject for slack in derivation.slacks)
    require(
        primal.unknowns == (*stated.unknowns, *added), "the smooth primal has other unknowns than the model"
    )
    unknowns = {unknown.symbol for unknown in stated.unknowns}
    # A kink may be split in a way that is right only within the model's own simple bounds.
    bounds = [
        each.relation
        for each in stated.constraints
        if each.relation.sign != "="
        and {symbol_of(side) for side in each.relation.sides if not side.is_Rational} <= unknowns
    ]
    for shape in inspector.shapes:
        for point in list(islice(inspector.points(shape, bounds), POINTS)) or islice(
            inspector.points(shape), POINTS
        ):
            with suppress(Undefined):
                _check_objective(derivation, point)
                for slack in derivation.slacks:
                    _check_slack(derivation, slack, point)
                _check_constraints(
                    derivation, point.where({s.subject.entry: s.value for s in derivation.slacks})
                )


def _check_objective(derivation: Derivation, point: Point) -> None:
    stated, smooth = derivation.model.problem, derivation.primal.objective
    values = {slack.subject.entry: slack.value for slack in derivation.slacks}
    (wanted,) = _floats(point, stated.objective if stated.sense == "minimize" else negative(stated.objective))
    require(
        _among(wanted, _floats(point.where(values), smooth)),
        "the slack form has another objective than the model",
    )
    for slack in (each for each in derivation.slacks if isinstance(each.value, Max)):
        (raised,) = _floats(point.where({**values, slack.subject.entry: plus(slack.value, S.One)}), smooth)
        require(
            raised >= wanted or _among(raised, [wanted]), f"raising {slack.subject.name} lowers the objective"
        )


def _check_constraints(derivation: Derivation, point: Point) -> None:
    stated, smooth = derivation.model.problem.constraints, derivation.primal.constraints
    present = _margins(point, smooth)
    require(
        all(_among(each, present) for each in _margins(point, stated)), "the slack form lacks a constraint"
    )
    for place in {each.place for each in smooth}:
        ours, theirs = (
            min([0.0, *_margins(point, [c for c in each if c.place == place])]) for each in (stated, smooth)
        )
        require(_among(ours, [theirs]), "the slack form excludes a point that the model allows")


def _check_slack(derivation: Derivation, slack: Definition, point: Point) -> None:
    name, entry = slack.subject.name, slack.subject.entry
    relations = (each.relation for each in derivation.primal.constraints)
    own = [each for each in relations if slack.subject.symbol in symbols_in(*each.sides)]
    free = (*derivation.model.problem.unknowns, slack.subject)
    here = point.where({each.subject.entry: each.value for each in derivation.slacks if each is not slack})
    views = (here, elsewhere(here, free, 1))
    is_maximum = isinstance(slack.value, Max)
    for piece in slack.value.args if is_maximum else [slack.value]:
        room = minus(entry, piece)
        held = (_is_multiple(each, room, views) for each in own if (each.sign != "=") == is_maximum)
        require(any(held), f"no constraint ties {name} to its definition")


def _is_multiple(relation: Relation, room: Expr, views: Sequence[Point]) -> bool:
    """Whether the surplus is `room` times one weight in both views, which for an inequality is at least 0."""
    indices = free_indices(room, relation.surplus)
    columns = (numbers(view, each, indices) for view in views for each in (room, relation.surplus))
    return all(
        _among(float(first * second_surplus), [float(second * first_surplus)])
        and (relation.sign == "=" or not first * first_surplus < 0)
        for first, first_surplus, second, second_surplus in zip(*columns, strict=True)
    )


def _margins(point: Point, constraints: Sequence[Constraint]) -> list[float]:
    """By how much each instance of each constraint holds. An equality can only fall short."""
    return [
        -abs(value) if each.relation.sign == "=" else value
        for each in constraints
        for value in _floats(point, each.relation.surplus)
    ]


def _floats(point: Point, expression: Expr) -> list[float]:
    return [float(value) for value in numbers(point, expression)]


def _among(value: float, others: Sequence[float]) -> bool:
    # Values are rounded once, from exact ones or from far more digits than a float has.
    return any(isclose(value, other, rel_tol=1e-14, abs_tol=1e-60) for other in others)
