"""Proofs that moving the origin of some givens leaves a model as it was, once the unknowns move too."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from sympy import Expr, Indexed, S, Symbol

from symsvm.derivations.algebra.nodes import Dot, Index, Vector, entry, real, size_symbol
from symsvm.derivations.algebra.normal import normal_form, rational
from symsvm.derivations.algebra.written import minus, plus, rebuild, substitute, times
from symsvm.derivations.derivation import Derivation
from symsvm.derivations.numeric.instances import once
from symsvm.derivations.statements import Declaration

#: The index of the points at which a decision function is evaluated.
NEW = Index("#new", size_symbol("#points"))
ORIGIN = "#origin"


@dataclass(frozen=True)
class Translation:
    """Adding `ORIGIN` to each of the givens adds `changes` to the unknowns. The multipliers stay."""

    changes: Mapping[Declaration, Expr]
    keeps_decision: bool


def new_name(given: str) -> str:
    return f"#new {given}"


@lru_cache(maxsize=256)
def at_new_points(decision: Expr, givens: tuple[Declaration, ...]) -> Expr:
    """A decision function in which each new point is a vector of its own, indexed by `NEW`."""
    points = {
        g.symbol: entry(Vector(new_name(g.name)), NEW) for g in givens if g.kind == "vector" and g.indices
    }

    def visit(part: Expr) -> Expr:
        if isinstance(part, Indexed):
            return part
        return points.get(part, part) if isinstance(part, Symbol) else rebuild(part, visit)

    return visit(decision)


def translation(derivation: Derivation, moved: tuple[Declaration, ...]) -> Translation | None:
    """How the solution follows the givens of one space, or one real given. None if no proof is found."""
    known = _known(derivation)
    if moved not in known:
        known[moved] = _search(derivation, moved)
    return known[moved]


@once
def _known(derivation: Derivation) -> dict[tuple[Declaration, ...], Translation | None]:
    return {}


def _search(derivation: Derivation, moved: tuple[Declaration, ...]) -> Translation | None:
    space = next((space for space in derivation.model.spaces if space.givens == moved), None)
    origin = Vector(ORIGIN) if space else real(ORIGIN)
    vectors = space.unknowns if space else ()
    carriers = [Dot(vector.symbol, origin) for vector in vectors] if space else [origin]
    # A vector unknown is a direction, which stays, or a place, which moves.
    for are_places in product((False, True), repeat=min(len(vectors), 4)):
        changes = {vector: origin for vector, is_place in zip(vectors, are_places, strict=False) if is_place}
        shifts = {given.entry: origin for given in moved} | {v.entry: by for v, by in changes.items()}
        offsets = _absorbing_offsets(derivation, shifts, carriers)
        if offsets is not None:
            shifts |= {each.entry: by for each, by in offsets.items()}
            shifts |= {entry(Vector(new_name(given.name)), NEW): origin for given in moved if space}
            model = derivation.model
            decision = S.Zero if model.decision is None else at_new_points(model.decision, model.givens)
            return Translation(changes | offsets, normal_form(_change(decision, shifts)).is_zero)
    return None


def _absorbing_offsets(
    derivation: Derivation, shifts: Mapping[Expr, Expr], carriers: list[Expr]
) -> dict[Declaration, Expr] | None:
    """Changes of the offsets, each a combination of the carriers, that cancel the Lagrangian's change."""
    lagrangian = derivation.lagrangian
    left = normal_form(_change(lagrangian, shifts))
    offsets: dict[Declaration, Expr] = {}
    for unknown in (row.unknown for row in derivation.rows if not row.unknown.indices):
        for carrier in carriers:
            effect = normal_form(_change(lagrangian, {unknown.entry: carrier}))
            monomial = next(iter(effect.terms), None)
            if monomial in left.terms:
                amount = -left.terms[monomial] / effect.terms[monomial]
                left += effect.scaled(amount)
                offsets[unknown] = plus(offsets.get(unknown, S.Zero), times(rational(amount), carrier))
    together = {**shifts, **{unknown.entry: by for unknown, by in offsets.items()}}
    return offsets if normal_form(_change(lagrangian, together)).is_zero else None


def _change(expression: Expr, shifts: Mapping[Expr, Expr]) -> Expr:
    return minus(substitute(expression, {key: plus(key, by) for key, by in shifts.items()}), expression)
