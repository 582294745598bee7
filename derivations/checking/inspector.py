"""Comparing expressions in components: symbolically, then at seeded numbers, at several sizes."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice

from flint import ctx
from sympy import Add, Expr, Sum

from symsvm.derivations.algebra.nodes import Index, entry
from symsvm.derivations.algebra.written import free_indices
from symsvm.derivations.checking.components import Shape, Undefined, Unsupported, Value
from symsvm.derivations.checking.examples import TRUE, Question, sizes_in
from symsvm.derivations.checking.points import BITS, Point
from symsvm.derivations.checking.polynomials import Polynomials
from symsvm.derivations.errors import CheckFailed
from symsvm.derivations.statements import Declaration, Relation

LARGEST_SIZE = 4
SEEDS = 24


def require(condition: object, failure: str) -> None:
    if not condition:
        raise CheckFailed(f"The derivation failed its check: {failure}.")


class Inspector:
    """Checks at shapes where every binder of a term can take its own value, and sets differ in size."""

    def __init__(self, expressions: Sequence[Expr], conditions: Sequence[Relation]) -> None:
        names = sizes_in(expressions)
        largest = min(LARGEST_SIZE, max(3, *map(_binders, expressions)))
        self.shapes = [
            Shape({name: 2 + position % 2 for position, name in enumerate(names)}, 2),
            Shape({name: max(2, largest - position) for position, name in enumerate(names)}, 3),
        ]
        self.conditions = tuple(conditions)

    def points(self, shape: Shape, inside: Sequence[Relation] = ()) -> Iterator[Point]:
        """Points with no coincidences, at which the conditions on the givens hold, and `inside` does."""
        premises = (*self.conditions, *inside)
        found = Question(TRUE, premises).witnesses(shape, SEEDS) if premises else None
        for seed in range(SEEDS):
            point = Point.seeded(shape, seed)
            if found is not None:
                if (example := next(found, None)) is None:
                    return
                point.values.update(example.point.values)
            yield point

    def same(self, left: Expr, right: Expr, failure: str, where: Mapping[Expr, Expr] | None = None) -> None:
        """Require `left = right` for all values, with each key of `where` standing for its value."""
        link, settled = Relation.of(left, "=", right), False
        for shape in self.shapes if left != right else ():
            outcome = vanishes(link, shape, where)
            require(outcome is not False, failure)
            settled |= bool(outcome)
            with suppress(Unsupported):
                for holds in islice(self._outcomes(link, shape, where or {}), 1):
                    require(holds, failure)
                    settled = True
        require(settled or left == right, f"it could not be evaluated whether {failure}")

    def _outcomes(self, link: Relation, shape: Shape, where: Mapping[Expr, Expr]) -> Iterator[bool]:
        for point in self.points(shape):
            with suppress(Undefined):
                yield point.where(where).satisfies(link)

    def always(self, claim: Relation, failure: str, premises: Sequence[Relation] = ()) -> None:
        """Require that a search finds no point at which an inequality fails."""
        asked = Question(claim, (*self.conditions, *premises))
        require(asked.counterexample(((1, 1, 4), (2, 2, 2))) is None, failure)


def vanishes(link: Relation, shape: Shape, where: Mapping[Expr, Expr] | None = None) -> bool | None:
    """Whether the two sides are the same polynomials in components; None if that does not settle it."""
    world = Polynomials(shape).where(where or {})
    try:
        sides = ([world.evaluate(side, at) for side in link.sides] for at in shape.assignments(link.indices))
        outcomes = {world.vanishes(gap) for left, right in sides for gap in world.difference(left, right)}
    except (Unsupported, Undefined):
        return None
    return False if False in outcomes else None if None in outcomes else True


def elsewhere(point: Point, moved: Sequence[Declaration], copy: int) -> Point:
    """The same point, except that these names take other values."""
    twins = {each.entry: entry(type(each.symbol)(f"#{copy}{each.name}"), *each.indices) for each in moved}
    return point.where(twins)


def numbers(point: Point, expression: Expr, indices: Sequence[Index] | None = None) -> list[Value]:
    """The expression for each value of its free indices."""
    everywhere = point.shape.assignments(free_indices(expression) if indices is None else indices)
    with ctx.workprec(BITS):
        return [point.scalar(expression, at) for at in everywhere]


def _binders(expression: Expr) -> int:
    if isinstance(expression, Sum):
        return len(expression.limits) + _binders(expression.function)
    inside = [_binders(part) for part in expression.args]
    return max(inside) if isinstance(expression, Add) else sum(inside)
