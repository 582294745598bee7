"""From a point of the dual to the value of every unknown and multiplier."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from symsvm.derivations.algebra.nodes import entry, real
from symsvm.derivations.algebra.written import minus, over, plus, times
from symsvm.derivations.derivation import Derivation
from symsvm.derivations.numeric.arithmetic import product
from symsvm.derivations.numeric.bilinear import bilinear
from symsvm.derivations.numeric.dual import Dual, Lift
from symsvm.derivations.numeric.evaluate import Compiled, compiled, tabulated
from symsvm.derivations.numeric.frames import Frame
from symsvm.derivations.numeric.instances import once
from symsvm.derivations.numeric.program import Array
from symsvm.derivations.numeric.spaces import Expansion

_PRICE = "#price"


@dataclass(frozen=True, eq=False)
class Candidate:
    """A point of the dual program, with the prices of its rows."""

    point: Array
    prices: Array
    #: The program's kernel products at `point`, if they are at hand.
    products: tuple[Array, ...] | None = None
    #: Eliminated unknowns that are known better than their formula gives them, because it cancels.
    sharpened: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Recovered:
    """The givens, unknowns and multipliers in one frame. Each slack is the least that is feasible."""

    candidate: Candidate
    products: tuple[Array, ...]
    frame: Frame
    #: For each eliminated vector, its coefficient at each point of its space.
    coefficients: Mapping[str, Array]
    #: The surplus of each variable's constraint before any slack: the program's reduced gradient.
    reduced: Array


@dataclass(frozen=True)
class Formulas:
    """What the derivation says of each quantity, compiled. Constraints go by their multipliers' names."""

    from_price: Mapping[str, Compiled]
    to_price: Mapping[str, Compiled]
    removed: Mapping[str, Compiled]
    #: Those of the dual's variables come first, in its order.
    surpluses: Mapping[str, Compiled]
    surplus_sizes: Mapping[str, Compiled]
    equalities: frozenset[str]
    objective: Compiled


def recover(dual: Dual, candidate: Candidate) -> Recovered:
    known = formulas(dual.instance.derivation)
    products = candidate.products or dual.program.products(candidate.point)
    frame = dual.instance.frame.extended(dual.layout.split(candidate.point))
    values, coefficients = frame.values, {}
    for name, lift in dual.lifts.items():
        lifted = lift(candidate.point)
        if lift.space is not None:
            coefficients[name] = lifted
        if name in frame.geometries:
            values[name] = Expansion(lifted, _products(dual, lift, lifted, products))
        else:
            values[name] = candidate.sharpened[name] if candidate.sharpened else explicit(dual, lift, lifted)
    region = dual.region
    unpriced = {name: frame.arithmetic.full(region.shapes[name]) for name in region.bounds}
    set_prices(frame, known, region.row_prices(candidate.prices) | unpriced)
    reduced = dual.layout.join({name: known.surpluses[name](frame) for name in dual.layout.places})
    set_prices(frame, known, region.bound_prices(reduced))
    for name, value in known.removed.items():
        values[name] = value(frame)
    return Recovered(candidate, products, frame, coefficients, reduced)


def explicit(dual: Dual, lift: Lift, lifted: Array) -> Any:
    """An unknown's own value, from its lift: for a vector under the linear kernel, its components."""
    if lift.space is None:
        return lifted[()]
    return product(dual.instance.embeddings[lift.space].gram.points.T, lifted)


def set_prices(frame: Frame, known: Formulas, prices: Mapping[str, Any]) -> None:
    """Give the unknowns of these rows the values at which the rows have these prices."""
    for name, price in prices.items():
        frame.values[_PRICE] = price
        frame.values[name] = known.from_price[name](frame)


def _products(dual: Dual, lift: Lift, coefficients: Array, products: tuple[Array, ...]) -> Any:
    if lift.term is not None:
        return products[lift.term] / lift.curvature
    return dual.instance.embeddings[lift.space or 0].gram.times(coefficients)


@once
def formulas(derivation: Derivation) -> Formulas:
    from_price, to_price = {}, {}
    for row in derivation.rows:
        unknown, axes = row.unknown, row.unknown.indices
        price = entry(real(_PRICE), *axes)
        from_price[unknown.name] = compiled(bilinear(over(minus(price, row.offset), row.slope)), axes)
        to_price[unknown.name] = compiled(bilinear(plus(times(row.slope, unknown.entry), row.offset)), axes)
    constraints = {
        each.multiplier: each.relation for each in derivation.primal.constraints if each.multiplier
    }
    variables = derivation.dual.unknowns
    surpluses = {
        each: bilinear(constraints[each].surplus) for each in dict.fromkeys((*variables, *constraints))
    }
    return Formulas(
        from_price=from_price,
        to_price=to_price,
        removed={d.subject.name: tabulated(bilinear(d.value), d.subject.indices) for d in derivation.removed},
        surpluses={each.name: tabulated(surplus, each.indices) for each, surplus in surpluses.items()},
        surplus_sizes={each.name: tabulated(surpluses[each], each.indices, True) for each in variables},
        equalities=frozenset(each.name for each, relation in constraints.items() if relation.sign == "="),
        objective=compiled(bilinear(derivation.model.problem.objective)),
    )
