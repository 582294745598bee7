"""Novikoff's bound on given data, with the margin from the hard-margin solver."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
from sympy import Dummy, Rational, S

from symsvm.derivations.algebra.written import plus
from symsvm.derivations.derivation import Derivation
from symsvm.derivations.duality.dualize import derive_model
from symsvm.derivations.kernels.catalogue import Kernel
from symsvm.derivations.language.models import load_model, parse_model
from symsvm.derivations.numeric.program import Array
from symsvm.derivations.topics import novikoff
from symsvm.derivations.topics.formula import Formula
from symsvm.solvers.perceptron import Number
from symsvm.solvers.perceptron_loop import Products, to_integers
from symsvm.solvers.perceptron_rules import Rule, RuleName
from symsvm.solvers.solution import Solution
from symsvm.solvers.solve import solve

BOUNDS: dict[RuleName, Formula] = {
    "rate": novikoff.rate_bound,
    "plain": novikoff.plain_bound,
    "radius": novikoff.radius_bound,
}
MOST_SOLVED_AT_ONCE = 100
#: Beyond this many rows, a kernel's margin is certified in floats: its fractions can have any length.
MOST_EXACT_UNDER_A_KERNEL = 50
#: Under a kernel, more rows are first solved in parts. A part with a larger bound is at the end of floats.
MOST_UNDER_A_KERNEL, MOST_USEFUL_BOUND = 400, 1e10
_RADIUS, _MARGIN = Dummy(positive=True), Dummy(positive=True)

_THROUGH_ORIGIN = """\
# The hard margin with a boundary through the origin
index i in 1..m
given vector x[i], label y[i]
find vector w
minimize 1/2*norm(w)^2
alpha: y[i]*dot(w, x[i]) >= 1
decision dot(w, x)
"""


@dataclass(frozen=True, eq=False)
class Guarantee:
    """The bound of one rule. The radius and margin are R and γ under `radius`, and R̃ and γ̃ otherwise."""

    bound: Number
    squared_radius: Number
    squared_margin: Number
    #: The best separator's y·score on each row, which is at least 1, and its squared length, offset included.
    functional_margins: Array
    squared_length: Number
    #: Under the linear kernel, that separator, with its offset first.
    separator: tuple[Number, ...] | None

    @property
    def exact(self) -> bool:
        return isinstance(self.bound, Fraction)


@dataclass(frozen=True, eq=False)
class Overlap:
    """One weight a row, summing to 1 in each class, whose two weighted means are both `point`.

    Under a kernel the means are in feature space, and there is no point to write down.
    """

    weights: Array
    point: tuple[Number, ...] | None

    @property
    def rows(self) -> list[int]:
        return [row for row, weight in enumerate(self.weights) if weight != 0]


def examine(
    points: Array, signs: Array, rule: Rule, kernel: Kernel | None, products: Products
) -> Guarantee | Overlap | None:
    """The bound, or the proof that there is none, or None if neither is within the solver's reach."""
    exact = products.exact and (kernel is None or len(signs) <= MOST_EXACT_UNDER_A_KERNEL)
    points = points if exact else points.astype(float)
    radius = products.squared_radius
    # Every part of the data has a margin at least as wide as the whole, and is far quicker to solve.
    for rows in _parts(points, signs) if kernel and len(signs) > MOST_UNDER_A_KERNEL else ():
        found = _examine(points[rows], signs[rows], rule, kernel, radius)
        if isinstance(found, Overlap):
            weights = np.zeros(len(signs))
            weights[rows] = found.weights
            return Overlap(weights, None)
        # More rows often prove an overlap under a rational kernel. Under a Gaussian they never do.
        if not products.exact and (
            not found or found.squared_radius / found.squared_margin > MOST_USEFUL_BOUND
        ):
            return None
    return _examine(points, signs, rule, kernel, radius)


def _parts(points: Array, signs: Array) -> Iterator[Array]:
    """Ever larger, evenly spread sets of rows. Each has both classes, on one point if any has both."""
    upper = {tuple(points[row]): row for row in np.flatnonzero(signs > 0)}
    clashes = (
        [row, upper[point]] for row in np.flatnonzero(signs < 0) if (point := tuple(points[row])) in upper
    )
    pair = next(clashes, [signs.argmin(), signs.argmax()])
    size = MOST_SOLVED_AT_ONCE
    while 1.2 * size <= len(signs):
        yield np.union1d(np.arange(size) * len(signs) // size, pair)
        size += size // 2


def _examine(
    points: Array, signs: Array, rule: Rule, kernel: Kernel | None, radius: Number
) -> Guarantee | Overlap | None:
    if rule.name != "radius":
        lifted = _widest(_origin_model(), *_lifted(points, kernel), signs)
        if lifted.solution.status != "infeasible":
            return _guarantee(lifted, rule, radius + 1)
    widest = _widest(derive_model(load_model("hard-margin")), points, kernel, signs)
    witness = widest.solution.witness
    if witness is None or witness.weights is None:
        return _guarantee(widest, rule, radius) if rule.name == "radius" else None
    weights = np.full(len(signs), Fraction(0) if points.dtype == object else 0.0)
    weights[widest.rows] = _numbers(witness.weights)
    return Overlap(weights, None if witness.point is None else tuple(_numbers(witness.point)))


@dataclass(frozen=True, eq=False)
class _Widest:
    """A hard margin that was solved on some `rows` and holds for all. `margins` has y·score for every row."""

    solution: Solution
    rows: Array
    margins: Array | None = None


@cache
def _origin_model() -> Derivation:
    return derive_model(parse_model(_THROUGH_ORIGIN))


def _lifted(points: Array, kernel: Kernel | None) -> tuple[Array, Kernel | None]:
    """The points (1, x). In feature space, that adds 1 to the kernel."""
    if kernel is None:
        return np.column_stack([np.full(len(points), Fraction(1)), points]), None
    return points, Kernel("formula", plus(S.One, kernel.expression))


def _widest(derivation: Derivation, points: Array, kernel: Kernel | None, signs: Array) -> _Widest:
    if kernel is None and len(signs) > MOST_SOLVED_AT_ONCE:
        return _widest_of_many(derivation, points, signs)
    solution = solve(derivation, {"x": points, "y": signs}, kernel, exact=points.dtype == object)
    margins = None if solution.decisions is None else _numbers(solution.decisions) * signs.tolist()
    return _Widest(solution, np.arange(len(signs)), margins)


def _widest_of_many(derivation: Derivation, points: Array, signs: Array) -> _Widest:
    """Solve exactly on the rows that matter in floats, and add any row that the exact answer fails."""
    rough = solve(derivation, {"x": points.astype(float), "y": signs})
    chosen = {
        *(rough.witness.rows if rough.witness else rough.support),
        int(signs.argmin()),
        int(signs.argmax()),
    }
    whole, scale = to_integers(points)
    while True:
        rows = np.array(sorted(chosen))
        solution = solve(derivation, {"x": points[rows], "y": signs[rows]}, exact=True)
        if solution.status != "optimal":
            return _Widest(solution, rows)
        plane, unit = to_integers(np.array([*solution.values["w"], solution.values.get("b", S.Zero)]))
        margins = (whole @ plane[:-1] + plane[-1] * scale) * signs.astype(object)
        failed = np.flatnonzero(margins < unit * scale)
        if not len(failed):
            return _Widest(solution, rows, margins * Fraction(1, unit * scale))
        chosen.update(failed[np.argsort(margins[failed])[:MOST_SOLVED_AT_ONCE]])


def _guarantee(widest: _Widest, rule: Rule, squared_radius: Number) -> Guarantee | None:
    values = widest.solution.values
    if widest.solution.status != "optimal" or widest.margins is None:
        return None
    normal, offset = _number(widest.solution.squared_norms["w"]), _number(values.get("b", S.Zero))
    separator = (*([offset] if "b" in values else []), *_numbers(values["w"])) if "w" in values else None
    bound = bound_of(rule, squared_radius, 1 / normal)
    length = normal + offset**2 / squared_radius
    return Guarantee(bound, squared_radius, 1 / normal, widest.margins, length, separator)


def bound_of(rule: Rule, squared_radius: Number, squared_margin: Number) -> Number:
    """The rule's derived bound. It has only even powers of the radius and the margin, so it is rational."""
    values = {novikoff.r: Rational(rule.rate), novikoff.t: Rational(rule.threshold)}
    values |= dict.fromkeys((novikoff.R, novikoff.R_tilde), _RADIUS**S.Half)
    values |= dict.fromkeys((novikoff.gamma, novikoff.gamma_tilde), _MARGIN**S.Half)
    # The squares go in last, since SymPy would try to factor a number under a root.
    in_squares = BOUNDS[rule.name].expression.doit().xreplace(values)
    bound: Fraction = _number(
        in_squares.xreplace({_RADIUS: Rational(squared_radius), _MARGIN: Rational(squared_margin)})
    )
    return bound if isinstance(squared_margin, Fraction) else float(bound)


def _number(value: Any) -> Any:
    return Fraction(value.p, value.q) if isinstance(value, Rational) else float(value)


def _numbers(values: Array) -> Array:
    return np.array([_number(value) for value in values], values.dtype)
