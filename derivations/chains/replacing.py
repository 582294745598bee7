"""Putting one side of a premise in place of the other, and working out which way that moves the value."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from sympy import Add, Expr, Indexed, Max, Min, Mul, Pow, Sum, exp, log, tanh

from symsvm.derivations.algebra.nodes import Dot, Index, Norm, is_vector
from symsvm.derivations.algebra.normal import is_identically_zero
from symsvm.derivations.algebra.tidy import expand
from symsvm.derivations.algebra.written import (
    free_indices,
    minus,
    plus,
    power,
    rebuild,
    substitute,
    symbols_in,
    times,
    walk,
)
from symsvm.derivations.chains.facts import RISE, Facts, Uses, joined
from symsvm.derivations.errors import InputError
from symsvm.derivations.language.writing import formula_text
from symsvm.derivations.statements import Relation

#: Nodes that grow with each of their operands.
INCREASING = (Add, Sum, Max, Min, exp, tanh)


@dataclass(frozen=True)
class Change:
    """An expression after a replacement. `rise` is +1 if it can only have grown, -1 if shrunk, else 0.

    `regrouped` is the old expression, arranged so that the replaced parts are plain to see.
    """

    regrouped: Expr
    result: Expr
    rise: int = 0
    uses: Uses = ()
    found: bool = False


def replace_by(premise: Relation, expression: Expr, facts: Facts) -> Change:
    """Replace the premise's left side by its right, wherever it occurs in `expression`."""
    change = _replace(premise, expression, facts)
    if any(isinstance(part, Pow) and part.base == 0 and part.exp.is_negative for part in walk(change.result)):
        raise InputError(f"That would make {formula_text(expression)} divide by 0.")
    uses = joined(change.uses, facts.identity(expression, change.regrouped))
    return Change(change.regrouped, change.result, change.rise, uses, change.found)


def _replace(premise: Relation, node: Expr, facts: Facts) -> Change:
    for instance in _instances(premise, node):
        if change := _match(instance, node, premise, facts):
            return change
    if isinstance(node, Dot) and node.args[0] == node.args[1] and isinstance(premise.lhs, Norm):
        change = _replace(premise, power(Norm(node.args[0]), 2), facts)
        return change if change.found else Change(node, node)
    if isinstance(node, Indexed) or not node.args:
        return Change(node, node)
    operands = (node.function,) if isinstance(node, Sum) else node.args
    return _combine(node, [_replace(premise, operand, facts) for operand in operands], facts)


def _instances(premise: Relation, node: Expr) -> Iterator[Relation]:
    """The premise at each choice of its indices among those that `node` has."""
    if not set(symbols_in(premise.lhs)) <= set(symbols_in(node)):
        return
    formal, free = free_indices(premise.lhs), set(free_indices(node))
    present = dict.fromkeys(at for part in walk(node) if isinstance(part, Indexed) for at in part.indices)
    visible = [at for at in (*present, *free_indices(node)) if set(free_indices(at)) <= free]
    for actual in product(*([at for at in dict.fromkeys(visible) if within(at, index)] for index in formal)):
        renaming = dict(zip(formal, actual, strict=True))
        yield Relation(tuple(substitute(side, renaming) for side in premise.sides), premise.signs)


def within(value: Expr, index: Index) -> bool:
    """Whether what holds for every `index` holds at `value`."""
    if isinstance(value, Index):
        return bool(value.size == index.size)
    return bool(value == index.size or (value.is_Integer and value >= 1))


def _match(instance: Relation, node: Expr, premise: Relation, facts: Facts) -> Change | None:
    """Replace `node` itself, some of its factors, or a multiple of some of its terms."""
    if same(node, instance.lhs):
        return Change(node, _placed(instance.rhs, node), RISE[instance.sign], found=True)
    if not isinstance(node, Add | Mul) or not isinstance(instance.lhs, Add | Mul):
        return None
    terms = Add.make_args(node)
    for wanted in dict.fromkeys(Add.make_args(form) for form in (instance.lhs, expand(instance.lhs))):
        if (len(wanted) == 1) != (len(terms) == 1):
            continue
        for ratio in filter(None, (_ratio(term, wanted[0]) for term in terms)):
            if places := _places([times(ratio, term) for term in wanted], terms):
                rise, uses = RISE[instance.sign], ()
                direction, needed = facts.sign(ratio, "Using the inequality", False) if rise else (0, uses)
                leads = len(terms) == 1 and not any(
                    Mul.make_args(node)[0] == part for part in Mul.make_args(ratio)
                )
                sides = instance.lhs, _placed(instance.rhs, node)
                pair = [times(side, ratio) if leads else times(ratio, side) for side in sides]
                changes = [
                    Change(pair[0], pair[1], rise * direction, needed, True)
                    if k == min(places)
                    else _replace(premise, term, facts)
                    for k, term in enumerate(terms)
                    if k == min(places) or k not in places
                ]
                regrouped, result = plus(*(c.regrouped for c in changes)), plus(*(c.result for c in changes))
                rise = _common_rise(node, [change.rise for change in changes])
                return Change(regrouped, result, rise, joined(*(c.uses for c in changes)), True)
    return None


def _placed(value: Expr, node: Expr) -> Expr:
    """`value`, with sums whose indices differ from those of the node that it replaces."""
    return substitute(node, {node: value})


def same(left: Expr, right: Expr) -> bool:
    if left == right:
        return True
    alike = is_vector(left) == is_vector(right) and set(symbols_in(left)) == set(symbols_in(right))
    return alike and is_identically_zero(minus(left, right))


def _ratio(term: Expr, part: Expr) -> Expr | None:
    """What is left of the product `term` without the factors of `part`."""
    (number, rest), (divisor, wanted) = _split(term), _split(part)
    places = _places(wanted, rest)
    if places is None or divisor == 0:
        return None
    return times(number / divisor, *(factor for k, factor in enumerate(rest) if k not in places))


def _split(term: Expr) -> tuple[Expr, list[Expr]]:
    factors = Mul.make_args(term)
    return times(*(f for f in factors if f.is_Rational)), [f for f in factors if not f.is_Rational]


def _places(wanted: Sequence[Expr], among: Sequence[Expr]) -> list[int] | None:
    places: list[int] = []
    for part in wanted:
        place = next((k for k, each in enumerate(among) if k not in places and same(each, part)), None)
        if place is None:
            return None
        places.append(place)
    return places


def _combine(node: Expr, changes: Sequence[Change], facts: Facts) -> Change:
    """Rebuild `node` from its changed operands."""
    if not any(change.found for change in changes):
        return Change(node, node)
    regrouped, results = (c.regrouped for c in changes), (c.result for c in changes)
    rise, uses = _rise(node, changes, facts) if any(change.rise for change in changes) else (0, ())
    return Change(
        rebuild(node, lambda _: next(regrouped)),
        rebuild(node, lambda _: next(results)),
        rise,
        joined(*(change.uses for change in changes), uses),
        found=True,
    )


def _rise(node: Expr, changes: Sequence[Change], facts: Facts) -> tuple[int, Uses]:
    """Which way `node` moves when its operands do."""
    moved = [change for change in changes if change.rise]
    rise = _common_rise(node, [change.rise for change in moved])
    purpose = f"Using the inequality inside {formula_text(node)}"
    least = [change.regrouped if rise > 0 else change.result for change in moved]
    if isinstance(node, INCREASING):
        return rise, ()
    if isinstance(node, Mul):
        direction, uses = facts.sign(times(*(c.result for c in changes if not c.rise)), purpose, False)
        several = [facts.require(factor, ">=", purpose) for factor in least] if len(moved) > 1 else []
        return rise * direction, joined(uses, *several)
    if isinstance(node, Pow) and node.exp.is_Rational:
        return (rise if node.exp > 0 else -rise), facts.require(
            least[0], ">=" if node.exp > 0 else ">", purpose
        )
    if isinstance(node, log):
        return rise, facts.require(least[0], ">", purpose)
    raise InputError(f"{formula_text(node)} is not monotone in the part that the inequality bounds.")


def _common_rise(node: Expr, rises: Sequence[int]) -> int:
    if {1, -1} <= set(rises):
        raise InputError(
            f"The inequality moves the parts of {formula_text(node)} in opposite ways. Simplify it first."
        )
    return next(filter(None, rises), 0)
