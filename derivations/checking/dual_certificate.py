"""Checking a derived dual against the model itself, with none of the algebra that derived it.

The Lagrangian is the dual function, plus terms that vanish where the dual's constraints hold, plus squares.
So the dual function is the Lagrangian's minimum, and it is reached at the recovered values.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice

from sympy import Expr, S, Symbol

from symsvm.derivations.algebra.nodes import Dot, summed
from symsvm.derivations.algebra.written import minus, negative, plus, power, substitute, symbols_in, times
from symsvm.derivations.checking.components import Undefined
from symsvm.derivations.checking.inspector import Inspector, elsewhere, numbers, require
from symsvm.derivations.checking.points import Point
from symsvm.derivations.checking.slack_form import check_slack_form
from symsvm.derivations.derivation import Derivation
from symsvm.derivations.statements import Constraint, Declaration, Problem, Relation


def check_derivation(derivation: Derivation) -> None:
    """Check all that a solver relies on, or raise `CheckFailed`."""
    inspector = inspector_for(derivation)
    check_slack_form(derivation, inspector)
    _check_roles(derivation)
    _check_lagrangian(derivation, inspector)
    _check_identity(derivation, inspector)
    _check_recovery(derivation, inspector)
    _check_removed(derivation, inspector)
    check_printed_dual(derivation.dual, derivation, inspector)


def inspector_for(derivation: Derivation) -> Inspector:
    primal = derivation.primal
    parts = (derivation.model.problem.objective, derivation.lagrangian, derivation.dual_function)
    sizes = (index for index in derivation.model.indices)
    return Inspector(
        [*parts, *(each.relation.surplus for each in primal.constraints), *sizes], derivation.conditions
    )


def _multiplier(constraint: Constraint) -> Declaration:
    assert constraint.multiplier is not None
    return constraint.multiplier


def _check_roles(derivation: Derivation) -> None:
    """Every unknown and multiplier is accounted for once, and nothing mentions what it must be free of."""
    primal = derivation.primal
    fitting = (
        c.multiplier and set(c.multiplier.indices) == set(c.relation.indices) for c in primal.constraints
    )
    require(all(fitting), "a constraint lacks a multiplier for each of its instances")
    multipliers = [_multiplier(each) for each in primal.constraints]
    placed = [*derivation.dual.unknowns, *(each.subject for each in derivation.removed)]
    require(
        Counter(placed) == Counter(set(multipliers)) == Counter(multipliers),
        "a multiplier is lost or repeated",
    )
    handled = [each.unknown for each in derivation.eliminated] + [row.unknown for row in derivation.rows]
    require(Counter(handled) == Counter(primal.unknowns), "an unknown is lost or repeated")

    barred = {each.symbol for each in (*primal.unknowns, *(each.subject for each in derivation.removed))}
    _require_free(derivation.dual_function, barred, (), "the dual function")
    later: set[Symbol] = set()
    for each in reversed(derivation.eliminated):
        name, indices = each.unknown.name, each.unknown.indices
        _require_free(each.minimiser, barred - later, indices, f"the minimiser in {name}")
        _require_free(each.value, barred, indices, f"the value of {name}")
        _require_free(each.curvature, barred, indices, f"the curvature in {name}")
        later.add(each.unknown.symbol)
    for row in derivation.rows:
        for part, allowed in ((row.expression, set()), (row.slope, set()), (row.offset, later)):
            _require_free(part, barred - allowed, row.unknown.indices, f"the row of {row.unknown.name}")


def _require_free(expression: Expr, barred: set[Symbol], indices: Iterable[Symbol], name: str) -> None:
    require(barred.isdisjoint(symbols_in(expression)), f"{name} mentions what should have been eliminated")
    require(set(Relation.of(expression, "=", S.Zero).indices) <= set(indices), f"{name} has a stray index")


def _lagrangian(primal: Problem, multipliers: Collection[Declaration]) -> Expr:
    charged = (each for each in primal.constraints if each.multiplier in multipliers)
    charges = (summed(times(_multiplier(c).entry, c.relation.surplus), *c.relation.indices) for c in charged)
    return minus(primal.objective, plus(*charges))


def _check_lagrangian(derivation: Derivation, inspector: Inspector) -> None:
    rebuilt = _lagrangian(derivation.primal, [_multiplier(each) for each in derivation.primal.constraints])
    inspector.same(derivation.lagrangian, rebuilt, "the Lagrangian is not the primal's")


def _check_identity(derivation: Derivation, inspector: Inspector) -> None:
    terms = [derivation.dual_function]
    for row in derivation.rows:
        price = plus(times(row.slope, row.unknown.entry), row.offset)
        terms.append(summed(times(price, row.expression), *row.unknown.indices))
        if not (row.slope.is_Rational and row.slope != 0):
            inspector.always(
                Relation.of(row.slope, "!=", S.Zero), f"the price of {row.unknown.name} may be flat"
            )
    for each in derivation.eliminated:
        gap = minus(each.unknown.entry, each.minimiser)
        square = Dot(gap, gap) if each.unknown.kind == "vector" else power(gap, 2)
        terms.append(summed(times(S.Half, each.curvature, square), *each.unknown.indices))
        if not (each.curvature.is_Rational and each.curvature.p > 0):
            convex = Relation.of(each.curvature, ">=", S.Zero)
            inspector.always(convex, f"the curvature in {each.unknown.name} may be negative")
    rebuilt = _lagrangian(derivation.primal, derivation.dual.unknowns)
    inspector.same(rebuilt, plus(*terms), "the dual function is not the Lagrangian's minimum")


def _check_recovery(derivation: Derivation, inspector: Inspector) -> None:
    values = {each.unknown.entry: each.value for each in derivation.eliminated}
    for each in derivation.eliminated:
        inspector.same(each.value, each.minimiser, f"{each.unknown.name} is not at its minimiser", values)
    stated, decision = derivation.model.decision, derivation.decision
    require((stated is None) == (decision is None), "the decision function is lost")
    if stated is not None and decision is not None:
        eliminated = {each.unknown.symbol for each in derivation.eliminated}
        _require_free(decision, eliminated, (), "the decision function")
        inspector.same(decision, stated, "the decision function is not the model's", values)


def _check_removed(derivation: Derivation, inspector: Inspector) -> None:
    """An absorbed bound is its row's price. A dropped bound holds by itself at the recovered values."""
    constraints = {each.multiplier: each.relation for each in derivation.primal.constraints}
    rows = {row.absorbed: row for row in derivation.rows if row.absorbed}
    removed = {each.subject: each.value for each in derivation.removed}
    require(
        all((row.sign == ">=") == bool(row.absorbed) for row in derivation.rows), "a row has the wrong sign"
    )
    require(set(rows) <= set(removed), "an absorbed multiplier has no value")
    for multiplier, value in removed.items():
        name, bound = multiplier.name, constraints[multiplier]
        require(bound.sign != "=", f"{name} belongs to an equality, and cannot be removed")
        if (row := rows.get(multiplier)) is not None:
            own = dict(zip(multiplier.indices, row.unknown.indices, strict=False))
            price = plus(times(row.slope, row.unknown.entry), row.offset)
            inspector.same(
                substitute(bound.surplus, own), price, f"the price of {name} is not its constraint"
            )
            inspector.same(substitute(value, own), row.expression, f"the value of {name} is not its row")
        else:
            require(value == 0, f"{name} is dropped, but not set to zero")
            values = [Relation.of(each.unknown.entry, "=", each.value) for each in derivation.eliminated]
            needed = [each for each in values if set(symbols_in(each.lhs)) & set(symbols_in(bound.surplus))]
            inspector.always(
                bound, f"the constraint of {name} is not redundant", [*needed, *_signs(derivation)]
            )


def _signs(derivation: Derivation) -> list[Relation]:
    signed = filter(derivation.is_signed, derivation.dual.unknowns)
    return [Relation.of(multiplier.entry, ">=", S.Zero) for multiplier in signed]


def check_printed_dual(dual: Problem, derivation: Derivation, inspector: Inspector) -> None:
    """`dual` has the dual function for its objective, and exactly the rows and signs for its constraints."""
    maximised = derivation.model.problem.sense == "minimize"
    require(dual.sense == ("maximize" if maximised else "minimize"), "the dual is optimised the wrong way")
    require(dual.unknowns == derivation.dual.unknowns, "the dual has other unknowns")
    function = derivation.dual_function if maximised else negative(derivation.dual_function)
    inspector.same(dual.objective, function, "the dual's objective is not the dual function")
    required = [
        *(Relation.of(row.expression, row.sign, S.Zero) for row in derivation.rows),
        *_signs(derivation),
    ]
    printed = [link for each in dual.constraints for link in each.relation.links]
    require(all(link.sign in ("=", "<=", ">=") for link in printed), "a constraint of the dual is strict")
    for shape in inspector.shapes:
        for ours, theirs in islice(_compared(required, printed, dual, inspector.points(shape)), 1):
            require(ours <= theirs, "the dual lacks a constraint, or has a wrong one")
            require(theirs <= ours, "the dual has a constraint too many")


def _compared(
    required: list[Relation], printed: list[Relation], dual: Problem, points: Iterable[Point]
) -> Iterator[tuple[set[tuple[str, ...]], set[tuple[str, ...]]]]:
    for point in points:
        views = [point, *(elsewhere(point, dual.unknowns, copy) for copy in (1, 2))]
        with suppress(Undefined):
            yield _half_spaces(required, views), _half_spaces(printed, views)


def _half_spaces(links: list[Relation], views: list[Point]) -> set[tuple[str, ...]]:
    """Each constraint's values at three choices of the multipliers, in a form that ignores scaling."""
    found = set()
    for link in links:
        for values in zip(*(numbers(view, link.surplus) for view in views), strict=True):
            if scale := next((value for value in values if value > 0 or value < 0), None):
                scale = scale if link.sign == "=" else abs(scale)
                found.add((str(link.sign == "="), *(f"{float(value / scale):.11e}" for value in values)))
    return found
