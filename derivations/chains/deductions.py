"""Moves from one relation to a relation that follows from it. Each returns it with the premises it needed."""

from typing import TypeAlias

from sympy import Expr, S, Sum

from symsvm.derivations.algebra.nodes import Index, is_vector, summed, symbol_of
from symsvm.derivations.algebra.tidy import tidy
from symsvm.derivations.algebra.written import (
    free_indices,
    minus,
    negative,
    over,
    plus,
    power,
    substitute,
    symbols_in,
    times,
    walk,
)
from symsvm.derivations.chains.facts import REVERSED, RISE, SIGN_OF_RISE, Facts, Uses, joined
from symsvm.derivations.chains.replacing import replace_by, within
from symsvm.derivations.chains.rewriting import cancel, linear_parts
from symsvm.derivations.errors import InputError
from symsvm.derivations.language.writing import formula_text, relation_text
from symsvm.derivations.statements import Relation

Deduced: TypeAlias = tuple[Relation, Uses]


def weaken(relation: Relation, premise: Relation, facts: Facts) -> Deduced:
    """Use a premise on whichever sides it can change while the relation stays true."""
    left, right = (replace_by(premise, side, facts) for side in relation.sides)
    rise = RISE[relation.sign] or right.rise or -left.rise
    on_left, on_right = left.found and left.rise in (0, -rise), right.found and right.rise in (0, rise)
    if not (on_left or on_right):
        fault = "points the wrong way for" if left.found or right.found else "has a left side that is not in"
        raise InputError(f"{relation_text(premise)} {fault} {relation_text(relation)}.")
    sign = SIGN_OF_RISE[rise] if relation.sign == "=" else relation.sign
    result = Relation.of(
        left.result if on_left else relation.lhs, sign, right.result if on_right else relation.rhs
    )
    return result, joined(left.uses if on_left else (), right.uses if on_right else ())


def add(relation: Relation, term: Expr) -> Deduced:
    if is_vector(term) != any(map(is_vector, relation.sides)):
        raise InputError(f"{formula_text(term)} cannot be added here: a vector and a number do not add up.")
    return relation.map(lambda side: plus(side, term)), ()


def multiply(relation: Relation, scale: Expr, facts: Facts, reversible: bool = False) -> Deduced:
    """Multiply both sides. A `reversible` product gives an equivalent relation, so `scale` may not be 0."""
    if is_vector(scale):
        raise InputError(f"{formula_text(scale)} is a vector. Multiply by a number.")
    if relation.sign == "=":
        direction, uses = 1, facts.require(scale, "!=", "Multiplying reversibly") if reversible else ()
    else:
        direction, uses = facts.sign(
            scale, "Scaling an inequality", reversible or relation.sign in ("<", ">")
        )
    sides = [cancel(times(scale, side)) for side in relation.sides]
    checks = [facts.identity(times(scale, old), new) for old, new in zip(relation.sides, sides, strict=True)]
    sign = relation.sign if direction > 0 else REVERSED[relation.sign]
    return Relation.of(sides[0], sign, sides[1]), joined(uses, *checks)


def divide(relation: Relation, scale: Expr, facts: Facts) -> Deduced:
    nonzero = facts.require(scale, "!=", "Dividing")
    result, uses = multiply(relation, over(S.One, scale), facts)
    return result, joined(nonzero, uses)


def raise_to(relation: Relation, exponent: Expr, facts: Facts) -> Deduced:
    """Raise both sides to a positive power, which keeps the order of nonnegative numbers."""
    if any(map(is_vector, relation.sides)):
        raise InputError("A vector has no powers.")
    lesser = relation.rhs if RISE[relation.sign] < 0 else relation.lhs
    harmless = relation.sign == "=" and exponent.is_Integer
    uses = () if harmless else facts.require(lesser, ">=", "Raising both sides to a power")
    raised = relation.map(lambda side: cancel(power(side, exponent)))
    checks = (
        _is_power(new, old, exponent, facts) for old, new in zip(relation.sides, raised.sides, strict=True)
    )
    return raised, joined(uses, *checks)


def _is_power(result: Expr, base: Expr, exponent: Expr, facts: Facts) -> Uses:
    if exponent.is_Integer or result == power(base, exponent):
        return facts.identity(power(base, exponent), result)
    return joined(
        facts.identity(power(result, 1 / exponent), base), facts.require(result, ">=", "Taking a root")
    )


def solve(relation: Relation, unknown: Expr, facts: Facts) -> Deduced:
    """Isolate an unknown in which the relation is linear."""
    difference = minus(relation.lhs, relation.rhs)
    if is_vector(difference) and not is_vector(unknown):
        raise InputError(f"An equation of vectors cannot be solved for the number {formula_text(unknown)}.")
    slope, root = linear_parts(difference, unknown)
    algebra = facts.identity(difference, times(slope, minus(unknown, root)))
    purpose = f"Solving for {formula_text(unknown)}"
    if relation.sign == "=":
        size = negative(slope) if slope.could_extract_minus_sign() else slope
        return Relation.of(unknown, "=", root), joined(algebra, facts.require(size, "!=", purpose))
    direction, uses = facts.sign(slope, purpose, strict=True)
    sign = relation.sign if direction > 0 else REVERSED[relation.sign]
    return Relation.of(unknown, sign, root), joined(algebra, uses)


def telescope(relation: Relation, index: Index, last: Expr, facts: Facts) -> Deduced:
    """Add up f(k) >= f(k - 1) + c over k = 1, ..., last."""
    _require_instance(relation, index, last)
    value = relation.lhs
    previous = substitute(value, {index: plus(index, S.NegativeOne)})
    gain = tidy(minus(relation.rhs, previous))
    uses = facts.identity(relation.rhs, plus(previous, gain))
    if index not in free_indices(gain):
        total = times(last, gain)
    elif last == index.size and not _shares_a_sequence(gain, value, index):
        total = summed(gain, index)
    else:
        raise InputError(
            f"{relation_text(relation)} does not telescope. "
            f"Its right side should be {formula_text(previous)} plus a gain."
        )
    start, end = (substitute(value, {index: at}) for at in (S.Zero, last))
    return Relation.of(end, relation.sign, plus(start, total)), uses


def _shares_a_sequence(gain: Expr, value: Expr, index: Index) -> bool:
    sequences = {symbol_of(part) for part in walk(value) if not isinstance(part, Sum) and part.has(index)}
    return bool(sequences & set(symbols_in(gain)))


def instantiate(relation: Relation, index: Index, value: Expr) -> Deduced:
    _require_instance(relation, index, value)
    return relation.map(lambda side: substitute(side, {index: value})), ()


def _require_instance(relation: Relation, index: Index, value: Expr) -> None:
    if index not in relation.indices:
        raise InputError(f"{formula_text(index)} is not a free index of {relation_text(relation)}.")
    if not within(value, index):
        raise InputError(f"{formula_text(value)} is not among the values 1..{index.size} of {index.name}.")
