"""Removing the multipliers that a paper would not print: absorbed into bounds, or always zero."""

from sympy import S

from symsvm.derivations.algebra.calculus import differentiate
from symsvm.derivations.algebra.factoring import reduced
from symsvm.derivations.algebra.normal import Normal, atom, normal_form
from symsvm.derivations.algebra.signs import is_nonnegative, possible_signs
from symsvm.derivations.algebra.tidy import Style, write
from symsvm.derivations.algebra.written import substitute, symbols_in
from symsvm.derivations.derivation import Definition, DualRow
from symsvm.derivations.duality.squares import involves, without
from symsvm.derivations.duality.stationarity import Equality, Minimum
from symsvm.derivations.statements import Declaration, Problem, Relation


def signs_of(primal: Problem) -> list[Relation]:
    """The multiplier of an inequality is at least 0."""
    signed = (each.multiplier for each in primal.constraints if each.relation.sign != "=")
    return [Relation.of(multiplier.entry, ">=", S.Zero) for multiplier in signed if multiplier]


def bounds_on(unknown: Declaration, primal: Problem) -> list[tuple[Declaration, Normal]]:
    """The inequalities on this unknown alone: each one's multiplier and surplus, at the unknown's indices."""
    symbols = {each.symbol for each in primal.unknowns}
    found = []
    for constraint in primal.constraints:
        multiplier, surplus = constraint.multiplier, constraint.relation.surplus
        if (
            not multiplier
            or constraint.relation.sign == "="
            or symbols & {*symbols_in(surplus)} != {unknown.symbol}
        ):
            continue
        if [index.size for index in multiplier.indices] != [index.size for index in unknown.indices]:
            continue
        form = normal_form(substitute(surplus, dict(zip(multiplier.indices, unknown.indices, strict=True))))
        if all(
            (unknown.entry, 1) in m.factors and not m.bound for m in (form - without(form, symbols)).terms
        ):
            found.append((multiplier, form))
    return found


def absorb(equality: Equality, primal: Problem, style: Style) -> DualRow:
    """A bound's multiplier appears in one equality only, which then just gives that multiplier a value."""
    unknown = equality.unknown
    candidates = [] if equality.offset.terms else bounds_on(unknown, primal)
    for multiplier, surplus in sorted(
        candidates, key=lambda each: bool(without(each[1], [unknown.symbol]).terms)
    ):
        offset = without(surplus, [unknown.symbol])
        slope = (surplus - offset) * atom(unknown.entry, -1)
        if possible_signs(slope.expression()) in ({1}, {-1}):
            value = without(equality.gradient, [multiplier.symbol]) * slope**-1
            return DualRow(
                unknown, write(value, style), ">=", write(slope, style), write(offset, style), multiplier
            )
    return DualRow(unknown, write(equality.gradient, style), "=", S.One, write(equality.offset, style))


def absorbed(row: DualRow) -> Definition | None:
    if row.absorbed is None:
        return None
    own = dict(zip(row.unknown.indices, row.absorbed.indices, strict=True))
    return Definition(row.absorbed, substitute(row.expression, own))


def redundant(minimum: Minimum, primal: Problem, conditions: list[Relation]) -> list[Definition]:
    """The multipliers of bounds that can only lower the dual function, and so are 0 at a maximum."""
    facts = (*conditions, *signs_of(primal))
    return [
        Definition(multiplier, S.Zero)
        for square in minimum.squares
        for multiplier, _ in bounds_on(square.unknown, primal)
        if not any(involves(equality.gradient, [multiplier.symbol]) for equality in minimum.equalities)
        and is_nonnegative(reduced(-differentiate(minimum.value, multiplier.entry)).expression(), facts)
    ]
