"""The Lagrangian, and its minimum over the primal's unknowns."""

from dataclasses import dataclass, replace
from itertools import product

from sympy import Add, Expr, Mul, Pow, S, Symbol

from symsvm.derivations.algebra.factoring import content
from symsvm.derivations.algebra.nodes import Dot, summed
from symsvm.derivations.algebra.normal import ZERO, Normal, atom, mentions, normal_form, term
from symsvm.derivations.algebra.signs import is_nonnegative, is_positive
from symsvm.derivations.algebra.tidy import Style, tidy
from symsvm.derivations.algebra.written import negative, plus, symbols_in, times, walk
from symsvm.derivations.duality.convexity import IN_COEFFICIENTS, Judge, degree, quoted
from symsvm.derivations.duality.squares import (
    Gradient,
    elimination_order,
    involves,
    split_gradient,
    weighted_square,
    without,
)
from symsvm.derivations.errors import InputError
from symsvm.derivations.model import Model
from symsvm.derivations.statements import Declaration, Problem, Relation


@dataclass(frozen=True)
class Equality:
    """The gradient in an unknown with no curvature. L holds (unknown + offset) * gradient."""

    unknown: Declaration
    gradient: Normal
    offset: Normal = ZERO


@dataclass(frozen=True)
class Minimum:
    """L = value + the equalities' terms + the squares, with every multiplier still present."""

    value: Normal
    equalities: tuple[Equality, ...]
    squares: tuple[Gradient, ...]


def multipliers_of(primal: Problem) -> list[Declaration]:
    return [constraint.multiplier for constraint in primal.constraints if constraint.multiplier]


def surplus_of(relation: Relation) -> Expr:
    """`relation.surplus` without the brackets around its lesser side."""
    greater, lesser = relation.sides[::-1] if relation.sign == "<=" else relation.sides
    return plus(greater, *map(negative, Add.make_args(lesser)))


def form_lagrangian(primal: Problem) -> Expr:
    penalties = (
        negative(summed(times(multiplier.entry, surplus_of(constraint.relation)), *multiplier.indices))
        for constraint, multiplier in zip(primal.constraints, multipliers_of(primal), strict=True)
    )
    return plus(primal.objective, *penalties)


def style_of(primal: Problem, givens: tuple[Declaration, ...], letters: tuple[Expr, ...]) -> Style:
    multipliers = [each.symbol for each in multipliers_of(primal)]
    constants = [each.symbol for each in givens if each.kind != "vector"]
    others = [each.symbol for each in (*primal.unknowns, *givens)]
    written = Style.of(form_lagrangian(primal))
    order = tuple(dict.fromkeys((*multipliers, *constants, *others, *written.order)))
    return Style(
        order, tuple(dict.fromkeys((*letters, *written.letters))), frozenset(multipliers), written.families
    )


def minimise(primal: Problem, judge: Judge) -> Minimum:
    """Take the unknowns out of the Lagrangian one at a time, those that leave an equality first."""
    remaining = normal_form(form_lagrangian(primal))
    symbols = [unknown.symbol for unknown in primal.unknowns]
    linear = [u for u in primal.unknowns if _is_linear(remaining, u, symbols)]
    equalities: list[Equality] = []
    squares: list[Gradient] = []
    for unknown in (*linear, *elimination_order(u for u in primal.unknowns if u not in linear)):
        gradient = _gradient(remaining, unknown)
        if gradient.curvature.terms:
            gradient, equalities, remaining = _with_constant_curvature(
                gradient, equalities, remaining, primal, judge.model
            )
            _require_invertible(gradient, judge)
            squares.append(gradient)
            remaining = gradient.minimised(remaining)
        else:
            _require_bounded(gradient, primal, symbols)
            equalities.append(Equality(unknown, gradient.rest))
            remaining = without(remaining, [unknown.symbol])
    for square, equality in product(squares, equalities):
        if involves(square.rest, [equality.unknown.symbol]):
            raise _unpenalised_shift(square.unknown, equality.unknown)
    return Minimum(remaining, tuple(equalities), tuple(squares))


def _unpenalised_shift(squared: Declaration, free: Declaration) -> InputError:
    cause = f"`{free.name}` shifts the square that holds `{squared.name}` but has no square of its own"
    way_out = "Penalise its square, or take what is inside that square as a new unknown."
    return InputError(f"{cause}, which is outside the supported class. {way_out}", free.place)


def _gradient(function: Normal, unknown: Declaration) -> Gradient:
    gradient = split_gradient(function, unknown)
    if gradient is None:
        cause = f"the quadratic terms mix the components of `{unknown.name}`, which is not supported."
        way_out = (
            "Write them as squares, (…)^2, with a positive factor."
            if unknown.kind == "vector"
            else IN_COEFFICIENTS
        )
        raise InputError(f"{cause} {way_out}", unknown.place)
    return gradient


def _is_linear(function: Normal, unknown: Declaration, unknowns: list[Symbol]) -> bool:
    gradient = _gradient(function, unknown)
    return not gradient.curvature.terms and not involves(gradient.rest, unknowns)


def _require_bounded(gradient: Gradient, primal: Problem, unknowns: list[Symbol]) -> None:
    unknown = gradient.unknown
    if unknown.kind == "vector":
        cause = f"nothing penalises the length of `{unknown.name}`, so its dual has no kernel form."
        raise InputError(
            f"{cause} Add a term such as `1/2*norm({unknown.name})^2` to what is minimised.", unknown.place
        )
    if involves(gradient.rest, unknowns):
        raise InputError(f"`{unknown.name}` multiplies another unknown, which is non-convex.", unknown.place)
    if gradient.rest.is_zero:
        raise InputError(f"`{unknown.name}` cancels out, so nothing determines it. Remove it.", unknown.place)
    if not involves(gradient.rest, [each.symbol for each in multipliers_of(primal)]):
        cause = f"no constraint holds `{unknown.name}` back, so the objective is unbounded."
        raise InputError(f"{cause} Is a constraint such as `{unknown.entry} >= 0` missing?", unknown.place)


def _with_constant_curvature(
    gradient: Gradient, equalities: list[Equality], remaining: Normal, primal: Problem, model: Model
) -> tuple[Gradient, list[Equality], Normal]:
    """Use an equality to take the multipliers out of a curvature, as Σα = 1 does for an enclosing ball."""
    multipliers = {each.symbol for each in multipliers_of(primal)}
    unknown, curvature, updated = gradient.unknown, gradient.curvature, list(equalities)
    for position, equality in enumerate(equalities):
        ratio = _ratio(curvature, equality.gradient, multipliers)
        if ratio is not None and equality.unknown.indices in ((), unknown.indices):
            length = weighted_square(replace(unknown, indices=()), ratio, atom(unknown.entry))
            shift = length if equality.unknown.indices else length.summed(*unknown.indices)
            curvature = curvature - ratio * equality.gradient
            remaining = remaining - (shift * equality.gradient).summed(*equality.unknown.indices)
            updated[position] = replace(equality, offset=equality.offset + shift)
    if involves(curvature, multipliers):
        raise _varying_curvature(unknown, primal, model)
    return replace(gradient, curvature=without(curvature, multipliers)), updated, remaining


def _ratio(curvature: Normal, gradient: Normal, multipliers: set[Symbol]) -> Normal | None:
    """The constant multiple of `gradient` that holds some of the curvature's multipliers and no others."""
    varying = curvature.only(lambda monomial: mentions(monomial, multipliers))
    offered = gradient.only(lambda monomial: mentions(monomial, multipliers))
    shared = [s for s in multipliers if involves(offered, [s])]
    if not varying.terms or not all(involves(varying, [symbol]) for symbol in shared):
        return None
    target = varying.only(lambda monomial: mentions(monomial, shared))
    (top, top_rest), (bottom, bottom_rest) = (_constant_part(form, multipliers) for form in (target, offered))
    sign = 1 if top_rest == bottom_rest else -1
    return (top * bottom**-1).scaled(sign) if top_rest == bottom_rest.scaled(sign) else None


def _constant_part(form: Normal, multipliers: set[Symbol]) -> tuple[Normal, Normal]:
    number, common, rest = content(form)
    varying = tuple(f for f in common if not multipliers.isdisjoint(symbols_in(f[0])))
    constant = tuple(f for f in common if f not in varying)
    return term((), constant).scaled(number), rest * term((), varying)


def _varying_curvature(unknown: Declaration, primal: Problem, model: Model) -> InputError:
    """The refusal of a square in a constraint, in the user's words and with the rewrite that fits it."""
    curved = (each for each in primal.constraints if degree(each.relation.surplus, {unknown.symbol}) > 1)
    place = next((each.place for each in curved), unknown.place)
    stated = model.problem
    symbols = {each.symbol for each in stated.unknowns}
    sides = next((c.relation.sides for c in stated.constraints if c.place == place), (stated.objective,))
    side = max(sides, key=lambda each: degree(each, symbols))
    own = {unknown.symbol} & symbols or symbols
    side = next((part for part in walk(side) if isinstance(part, Pow | Dot) and degree(part, own) == 2), side)
    radii = [u for u in stated.unknowns if not u.indices and u.symbol in symbols_in(*sides)]
    radii = [u for u in radii if u.symbol not in symbols_in(side)]
    bounds = [(u, c) for u in radii for c in stated.constraints if u.symbol in c.relation.sides]
    bounds = [(u, c) for u, c in bounds if symbols & {*symbols_in(*c.relation.sides)} == {u.symbol}]
    outside = "the dual is not a quadratic program, which is outside the supported class."
    if bounds:
        radius, bound = bounds[0]
        cause = f"with {quoted(side)} in a constraint and `{radius.name}` bounded, {outside}"
        way_out = f"Leave `{radius.name}` free: if its optimum meets the bound, the answer is the same."
        return InputError(f"{cause} {way_out}", bound.place)
    way_out = (
        "Move the square into the objective as a penalty, or bound it by an unknown that is minimised, "
        "as r is in svdd."
        if unknown.kind == "vector"
        else "Bound abs(…) by the root, or move the square into the objective as a penalty."
    )
    return InputError(f"with {quoted(side)} in a constraint or a max, {outside} {way_out}", place)


def _require_invertible(gradient: Gradient, judge: Judge) -> None:
    """A curvature that may be zero is fine where it cancels. Elsewhere the data must make it positive."""
    curvature = tidy(gradient.curvature.expression())
    if is_positive(curvature, judge.conditions):
        return
    divisors = (base for m in gradient.minimiser.terms for base, exponent in m.factors if exponent < 0)
    if not is_nonnegative(curvature, judge.conditions):
        # The model is convex as written, but multiplying out has hidden the sign.
        judge.conditions.append(Relation.of(curvature, ">", S.Zero))
    elif not all(is_positive(base, judge.conditions) for base in divisors):
        doubtful = (part for part in Mul.make_args(curvature) if not is_positive(part, judge.conditions))
        judge.conditions.append(Relation.of(times(*doubtful), ">", S.Zero))
