"""The search for a few points that refute a kernel. Ball arithmetic makes every verdict rigorous."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, product
from math import gcd, prod
from operator import mul
from typing import Any

from flint import arb, ctx, fmpq
from sympy import Abs, Add, Expr, Rational, asin, atan, cos, exp, log, sin, sqrt, tanh

from symsvm.derivations.kernels.validity_scalars import DISTANCE, INNER, LEFT, RIGHT

BITS = 512
MOST_TO_THIN = 40

#: Coordinates are short binary fractions, so they and their products are exact as floats, and in JSON.
Point = tuple[float, ...]
Ball = Any

_FUNCTIONS: dict[Any, Callable[[Ball], Ball]] = {
    Abs: abs,
    **{function: getattr(arb, function.__name__) for function in (exp, log, tanh, sin, cos, asin, atan)},
}
# A witness is also written out exactly, which a larger power would make too long.
_LARGEST_EXPONENT = 100_000
_RECIPROCALS = (1 / LEFT, 1 / RIGHT)
_SCALES = (1, 1 / 2, 2, 3 / 4, *(2.0**power for power in (-2, 2, -4, 4, -7, 7, -12, 12, -24, 24)))
_LINE = (0, 1, 2, -1, -2, *(sign * n for n in range(3, 13) for sign in (1, -1)))


@dataclass(frozen=True)
class Witness:
    """Points and whole coefficients c whose Gram matrix K has cᵀKc = value < 0."""

    points: tuple[tuple[Expr, ...], ...]
    coefficients: tuple[int, ...]
    gram: tuple[tuple[Expr, ...], ...]

    @property
    def value(self) -> Expr:
        pairs = product(enumerate(self.coefficients), repeat=2)
        return Add(*(a * b * self.gram[i][j] for (i, a), (j, b) in pairs))


@dataclass(frozen=True)
class Asymmetry:
    """Two points, with k(first, second) and k(second, first), which differ."""

    points: tuple[tuple[Expr, ...], ...]
    values: tuple[Expr, Expr]


class Values:
    """A scalar form at rational points, as balls that are sure to hold the true values.

    It has no value where one of the `parts` has none.
    """

    def __init__(self, form: Expr, parts: Sequence[Expr] = ()) -> None:
        self.form, self.parts = form, parts
        self.known: dict[tuple[float, ...], Ball] = {}

    def __call__(self, first: Point, second: Point) -> Ball:
        key = _products(first, second)
        if key not in self.known:
            inner, squares = key[0], dict(zip((LEFT, RIGHT, DISTANCE), key[1:], strict=True))
            with ctx.workprec(BITS):
                is_defined = all(_ball(part, inner, squares).is_finite() for part in self.parts)
                self.known[key] = _ball(self.form, inner, squares) if is_defined else arb.nan()
        return self.known[key]

    def exactly(self, first: Point, second: Point) -> Expr:
        inner, left, right, distance = map(Rational, _products(first, second))
        return self.form.xreplace(
            {INNER: inner, LEFT: sqrt(left), RIGHT: sqrt(right), DISTANCE: sqrt(distance)}
        )


def _products(first: Point, second: Point) -> tuple[float, ...]:
    inner, left, right = (sum(map(mul, u, v)) for u, v in ((first, second), (first, first), (second, second)))
    return inner, left, right, left + right - 2 * inner


def _ball(form: Expr, inner: float, squares: dict[Expr, float]) -> Ball:
    if form.is_Rational:
        return arb(fmpq(form.p, form.q))
    if form is INNER:
        return arb(inner)
    if form in squares:
        return arb(squares[form]).sqrt()
    if form.is_Pow and form.base in squares and form.exp.is_Integer and form.exp.p % 2 == 0:
        return arb(squares[form.base]) ** (form.exp.p // 2)
    if form.is_NumberSymbol:
        return arb(str(form.evalf(BITS)), fmpq(1, 2**BITS))
    if form.is_Mul and (lengths := [part.base for part in form.args if part in _RECIPROCALS]):
        # One division keeps a cosine of exactly 1 exact, and so within the domain of the arcsine.
        others = (_ball(part, inner, squares) for part in form.args if part not in _RECIPROCALS)
        return prod(others) / prod((arb(squares[each]) for each in lengths), start=arb(1)).sqrt()
    parts = [_ball(part, inner, squares) for part in form.args]
    if form.is_Add:
        return sum(parts)
    if form.is_Mul:
        return prod(parts)
    if form.is_Pow and abs(parts[1]) > _LARGEST_EXPONENT:
        return arb.nan()
    if form.is_Pow and form.exp.is_Integer and form.exp > 0 and parts[0].contains(0):
        return arb(0, (parts[0].abs_upper() ** parts[1]).upper())
    if form.is_Pow:
        return arb(0) if parts[0].is_zero() and parts[1] > 0 else parts[0] ** parts[1]
    return _FUNCTIONS[form.func](*parts) if form.func in _FUNCTIONS else arb.nan()


def sample_pairs(dim: int | None) -> Iterator[tuple[Point, Point]]:
    """Pairs of points in no special position."""
    numbers = [(1,), (2,), (3,), (-5,), (0,), (40,)] + ([] if dim == 1 else [(1, 2), (-3, 1), (4, 3)])
    for scale in (1, 1 / 16):
        for first, second in combinations(numbers, 2):
            size = max(len(first), len(second))
            yield _placed(first, scale, size), _placed(second, scale, size)


def find_asymmetry(values: Values, dim: int | None) -> Asymmetry | None:
    for first, second in sample_pairs(dim):
        there, back = values(first, second), values(second, first)
        if there.is_finite() and back.is_finite() and not there.overlaps(back):
            pair = (values.exactly(first, second), values.exactly(second, first))
            return Asymmetry(_rational([first, second], dim), pair)
    return None


def find_undefined(values: Values, dim: int | None) -> tuple[tuple[Expr, ...], ...]:
    pairs = (pair for first, second in sample_pairs(dim) for pair in ((first, first), (first, second)))
    return _rational(next((pair for pair in pairs if not values(*pair).is_finite()), ()), dim)


def find_witness(values: Values, dim: int | None, balanced: bool, tries: int | None = None) -> Witness | None:
    """A small witness in `dim` dimensions, or in any. If `balanced`, its coefficients sum to zero."""
    with ctx.workprec(BITS):
        for design in islice(_designs(dim), tries):
            points = _defined(values, design)
            if (direction := _descent(values, points, balanced)) is None:
                continue
            points = points[: len(direction)]
            points = _fewest(values, points, balanced) if len(points) <= MOST_TO_THIN else points
            if coefficients := _whole(values, points, balanced):
                gram = tuple(tuple(values.exactly(p, q) for q in points) for p in points)
                return Witness(_rational(points, dim), coefficients, gram)
    return None


def _designs(dim: int | None) -> Iterator[list[Point]]:
    """Sets of points, the plainest first: a line, a grid, then cubes and crosses in more dimensions."""
    shapes: list[list[tuple[int, ...]]] = [[(n,) for n in _LINE[:7]], [(n,) for n in _LINE]]
    shapes.append(sorted(product(_LINE[:5], repeat=2), key=lambda point: max(map(abs, point))))
    shapes.append([(0, 0, 0), *(point for point in product((1, 0, -1), repeat=3) if any(point))])
    shapes += [list(product((1, -1), repeat=size)) for size in (4, 5)]
    axes = [tuple(sign * (i == j) for j in range(15)) for i in range(15) for sign in (1, -1)]
    shapes.append([(0,) * 15, *axes])
    for shape in shapes:
        size = min(len(shape[0]), dim or len(shape[0]))
        if size == len(shape[0]) or (shape is shapes[-1] and size > 3):
            inside = [point[:size] for point in shape if not any(point[size:])]
            yield from ([_placed(point, scale, size) for point in inside] for scale in _SCALES)
    if dim != 1:
        # Directions all round a circle refute functions of the angle, such as its Gaussian.
        rays = [point for point in product(range(-3, 4), repeat=2) if gcd(*point) == 1]
        yield [_placed(point, 1, 2) for point in sorted(rays, key=lambda point: max(map(abs, point)))]
        # Cells whose diagonal is just over 1 refute kernels such as max(0, 1 - ‖x - z‖) in the plane.
        yield [_placed(point, 91 / 128, 2) for point in product(range(8), repeat=2)]


def _placed(point: Sequence[float], scale: float, size: int) -> Point:
    return tuple(scale * coordinate for coordinate in (*point, *[0] * (size - len(point))))


def _rational(points: Sequence[Point], dim: int | None) -> tuple[tuple[Expr, ...], ...]:
    return tuple(tuple(map(Rational, _placed(point, 1, dim or len(point)))) for point in points)


def _defined(values: Values, design: list[Point]) -> list[Point]:
    points: list[Point] = []
    for point in design:
        if all(values(point, other).is_finite() for other in (point, *points)):
            points.append(point)
    return points


def _descent(values: Values, points: list[Point], balanced: bool) -> list[Ball] | None:
    """Coefficients on the first few points that make cᵀKc negative, by Gram–Schmidt in the form K."""
    basis: list[tuple[list[Ball], Ball]] = []
    null: list[list[Ball]] = []
    gram: list[list[Ball]] = []
    for n, point in enumerate(points):
        column = [values(other, point) for other in points[: n + 1]]
        gram = [[*row, value] for row, value in zip(gram, column, strict=False)] + [column]
        if balanced and n == 0:
            continue
        vector = [arb(-1 if balanced and i == 0 else int(i == n)) for i in range(n + 1)]
        image = [row[n] - row[0] for row in gram] if balanced else column
        square = _dot(vector, image)
        for earlier, length in basis:
            weight = _dot(earlier, image) / length
            square -= weight * weight * length
            vector[: len(earlier)] = [a - weight * b for a, b in zip(vector, earlier, strict=False)]
        if square < 0:
            return vector
        for earlier in null:
            # A null direction that meets a later one tilts the form below zero.
            if not (meeting := _dot(earlier, image)).contains(0):
                weight = (abs(square) + abs(meeting)) / meeting
                vector[: len(earlier)] = [a - weight * b for a, b in zip(vector, earlier, strict=False)]
                return vector
        if square > 0:
            basis.append((vector, square))
        else:
            null.append(vector)
    return None


def _dot(first: Sequence[Ball], second: Sequence[Ball]) -> Ball:
    return sum(map(mul, first, second))


def _fewest(values: Values, points: list[Point], balanced: bool) -> list[Point]:
    for point in reversed(points):
        others = [other for other in points if other != point]
        if _descent(values, others, balanced) is not None:
            points = others
    return sorted(points)


def _whole(values: Values, points: list[Point], balanced: bool) -> tuple[int, ...] | None:
    """The smallest whole multiple of the descent, rounded, for which cᵀKc is certainly negative."""
    direction = _descent(values, points, balanced)
    if direction is None or len(direction) < len(points):
        return None
    largest = max(abs(entry).mid() for entry in direction)
    for size in (*range(1, 21), *(2**bits for bits in range(5, 200))):
        whole = [
            int(((entry / largest * size).mid() + 0.5).floor().unique_fmpz() or 0) for entry in direction
        ]
        if balanced:
            whole[whole.index(max(whole, key=abs))] -= sum(whole)
        rows = ([values(p, q) for q in points] for p in points)
        if _dot(whole, [_dot(whole, row) for row in rows]) < 0:
            divisor = gcd(*whole) * (1 if next(filter(None, whole)) > 0 else -1)
            return tuple(entry // divisor for entry in whole)
    return None
