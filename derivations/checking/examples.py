"""Points that satisfy premises: witnesses that they can hold together, and counterexamples to a claim."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from random import Random

from flint import ctx, fmpq, fmpq_mpoly_ctx
from sympy import Expr, Indexed, Integer, KroneckerDelta, S, Sum, Symbol

from symsvm.derivations.algebra.nodes import Index
from symsvm.derivations.algebra.written import free_indices, symbols_in, walk
from symsvm.derivations.checking.components import At, Entry, Shape, Undefined, Unsupported, Value
from symsvm.derivations.checking.elimination import Attempt, Condition, DeadEnd, System, Test
from symsvm.derivations.checking.points import BITS, Point, is_of_kind, number_text
from symsvm.derivations.checking.polynomials import Atom, Polynomials
from symsvm.derivations.statements import Relation, Sign

#: (size, dimension, attempts). Some false identities hold up to dimension 3, or for up to four samples.
LADDER = (
    (1, 1, 24),
    (2, 1, 32),
    (2, 2, 32),
    (3, 2, 16),
    (3, 3, 8),
    (4, 4, 6),
    (5, 5, 4),
    (8, 2, 4),
    (2, 8, 4),
)
WITNESSES = ((3, 2, 2), (2, 2, 24), (2, 1, 48), (1, 1, 24), (3, 2, 24), (4, 3, 12))
SMALL = tuple(map(fmpq, (0, 1, -1, 2, 1, 0, -2, 3, 1, -1, 2)))
WIDE = tuple(map(fmpq, ("1/2", -3, "1/10", 5, 0, "-1/2", 10, 1, "1/3", -10, "3/2", -1, 100, "1/100", -100)))
GENERIC = tuple(fmpq((37 * k) % 101 - 50 or 7, 7 + 2 * (k % 5)) for k in range(1, 60))

TRUE = Relation.of(S.Zero, "=", S.Zero)

_OPPOSITE: dict[Sign, Sign] = {"=": "!=", "<=": ">", ">=": "<", "<": ">=", ">": "<=", "!=": "="}
_TESTS: dict[Sign, Test] = {"=": "=", "<=": ">=", ">=": ">=", "<": ">", ">": ">", "!=": "!="}


@dataclass(frozen=True)
class Example:
    """A point, with a value for each of the claim's own indices."""

    point: Point
    at: At


@dataclass(frozen=True)
class Question:
    """A two-sided claim, premises that hold for all their indices, and premises that hold at the claim's."""

    claim: Relation
    premises: tuple[Relation, ...] = ()
    here: tuple[Relation, ...] = ()

    @cached_property
    def sides(self) -> tuple[Expr, ...]:
        return tuple(side for relation in (self.claim, *self.here, *self.premises) for side in relation.sides)

    @cached_property
    def indices(self) -> tuple[Index, ...]:
        return free_indices(*(side for relation in (self.claim, *self.here) for side in relation.sides))

    def witness(self, rungs: Sequence[tuple[int, int, int]] = WITNESSES) -> Example | None:
        """A point where the premises hold and the claim has a value, with as few coincidences as can be."""
        searches = (
            self.witnesses(shape, attempts) for *rung, attempts in rungs for shape in self.shapes(*rung)
        )
        return next((example for search in searches for example in search), None)

    def witnesses(self, shape: Shape, attempts: int, seed: int = 0) -> Iterator[Example]:
        pools = [GENERIC] * 6 + [GENERIC, SMALL, WIDE, SMALL] * attempts
        return self._examples(shape, Random(attempts + 1000 * seed), pools[:attempts], against=False)

    def counterexample(self, ladder: Sequence[tuple[int, int, int]] = LADDER) -> Example | None:
        """A point where the premises hold and the claim certainly fails, in the smallest numbers found."""
        random = Random(0)
        for size, dimension, attempts in ladder:
            for shape in self.shapes(size, dimension):
                pools = [SMALL] * (attempts // 2) + [GENERIC, GENERIC, WIDE, WIDE] * attempts
                found = list(islice(self._examples(shape, random, pools[:attempts], against=True), 4))
                if found:
                    return min(found, key=self._length)
        return None

    def shapes(self, size: int, dimension: int) -> Iterator[Shape]:
        """Every size equal to `size` and, where there are several, each in turn one larger."""
        names = sizes_in(self.sides)
        literal = (each for side in self.sides for each in _counted(side) if each.is_Integer)
        size = max([size, *(each.p for each in literal if each.p < 12)])
        sizes = dict.fromkeys(names, size) | self._stated_sizes(names)
        yield Shape(sizes, dimension)
        if len(names) > 1 and size < 4:
            yield from (Shape(sizes | {name: sizes[name] + 1}, dimension) for name in names[:3])

    def _stated_sizes(self, names: Sequence[Symbol]) -> dict[Symbol, int]:
        equations = (link for premise in self.premises for link in premise.links if link.sign == "=")
        return {e.lhs: int(e.rhs) for e in equations if e.lhs in names and isinstance(e.rhs, Integer)}

    def _examples(
        self, shape: Shape, random: Random, pools: Sequence[Sequence[Value]], against: bool
    ) -> Iterator[Example]:
        systems: dict[tuple[int, ...], System | None] = {}
        with suppress(Unsupported, Undefined):
            for number, pool in enumerate(pools):
                at = self._index_values(shape, number)
                key = tuple(at.values())
                if key not in systems:
                    systems[key] = self._system(shape, at, against)
                if (system := systems[key]) is None:
                    continue
                attempt = Attempt(system, random, pool, eager=number % 2 == 1)
                try:
                    with ctx.workprec(BITS):
                        example = Example(_point(shape, system, attempt.run(), random), at)
                    if self._admits(example, against):
                        yield example
                except (DeadEnd, Undefined):
                    if not attempt.guessed:
                        systems[key] = None

    def _index_values(self, shape: Shape, number: int) -> At:
        """Different values where there is room, then equal ones, then the other way round."""
        step, first = ((1, 0), (0, 0), (-1, -1))[number // 2 % 3 if self.indices else 0]
        sizes = [max(1, shape.integer(index.size, {})) for index in self.indices]
        return {index: (first + step * k) % sizes[k] + 1 for k, index in enumerate(self.indices)}

    def _system(self, shape: Shape, at: At, against: bool) -> System | None:
        """The premises in components and, `against` the claim, its opposite. None if it holds identically."""
        world = Polynomials(shape)
        choices: list[list[tuple[Value, Test]]] = []
        for relation, fixed in (*((each, {}) for each in self.premises), *((each, at) for each in self.here)):
            for inner in shape.assignments(relation.indices, fixed):
                for link in relation.links:
                    choices += _choices(_gaps(world, link, inner), link.sign)
        if against:
            # A claim too large to expand can still be evaluated at the points found.
            with suppress(Unsupported):
                gaps = _gaps(world, self.claim, at)
                if self.claim.sign in ("=", "<=", ">=") and all(world.vanishes(gap) for gap in gaps):
                    return None
                choices += _choices(gaps, _OPPOSITE[self.claim.sign])
        return _compact(world, choices)

    def _admits(self, example: Example, against: bool) -> bool:
        point, at = example.point, example.at
        if not all(point.satisfies(premise) for premise in self.premises if premise.indices):
            return False
        covered = set(point.read)
        truth = point.truth(self.claim, at)
        return (
            (truth is False if against else truth is not None)
            and all(point.satisfies(premise) for premise in self.premises if not premise.indices)
            and all(point.satisfies(premise, at) for premise in self.here)
            and all(is_of_kind(value, entry.symbol) for entry, value in point.values.items())
            and not (against and _strays(point.read, covered))
        )

    def _length(self, example: Example) -> int:
        numbers = (*example.point.values.values(), *example.point.sides(self.claim, example.at))
        return sum(len(number_text(number)) for number in numbers)


def sizes_in(expressions: Sequence[Expr]) -> tuple[Symbol, ...]:
    """The symbols that must be whole numbers before anything is written out: sizes, limits, subscripts."""
    counted = (each for expression in expressions for each in _counted(expression))
    return tuple(dict.fromkeys(symbol for each in counted for symbol in symbols_in(each)))


@lru_cache(maxsize=1 << 14)
def _counted(expression: Expr) -> tuple[Expr, ...]:
    counted = [index.size for index in free_indices(expression)]
    for part in walk(expression):
        if isinstance(part, Sum):
            counted += [end for _, *ends in part.limits for end in ends]
        elif isinstance(part, Indexed | KroneckerDelta):
            counted += part.indices
    return tuple(dict.fromkeys(counted))


def _strays(read: set[Entry], covered: set[Entry]) -> bool:
    """Whether an entry such as x[0] was read, past those on which the premises about x[i] were imposed."""
    subscripts = {(entry.symbol, *each) for entry in covered for each in enumerate(entry.indices)}
    governed = {symbol for symbol, _, _ in subscripts}
    return any(
        (entry.symbol, *each) not in subscripts
        for entry in read
        if entry.symbol in governed
        for each in enumerate(entry.indices)
    )


def _gaps(world: Polynomials, link: Relation, at: At) -> tuple[Value, ...]:
    return world.difference(world.evaluate(link.lhs, at), world.evaluate(link.rhs, at))


def _choices(gaps: Sequence[Value], sign: Sign) -> list[list[tuple[Value, Test]]]:
    """Vectors are equal in every component, and unequal in some."""
    tests = [(-gap if "<" in sign else gap, _TESTS[sign]) for gap in gaps]
    return [tests] if sign == "!=" else [[test] for test in tests]


def _compact(world: Polynomials, choices: list[list[tuple[Value, Test]]]) -> System:
    """The system in a ring of just its own variables, with the signs of kinds, and products split."""
    ring = fmpq_mpoly_ctx.get(("v", max(1, len(world.meanings))), "lex")
    same = {position: position for position in range(len(world.meanings))}

    def conditions(polynomial: Value, test: Test) -> list[Condition]:
        polynomial = polynomial.project_to_context(ring, same)
        if test == "=" and polynomial.total_degree() > 1 and len(polynomial) < 200:
            return [Condition(factor, test) for factor, _ in polynomial.factor()[1] if factor not in nonzero]
        return [Condition(polynomial, test)]

    signs: list[Condition] = []
    nonzero: list[Value] = []
    meanings: list[Entry | Atom] = []
    for position, meaning in enumerate(world.meanings):
        if isinstance(meaning, Atom):
            parts = tuple(part.project_to_context(ring, same) for part in meaning.arguments)
            meaning = meaning._replace(arguments=parts)
        elif meaning.symbol.is_nonnegative:
            signs.append(Condition(ring.gen(position), ">" if meaning.symbol.is_positive else ">="))
        if isinstance(meaning, Entry) and meaning.symbol.is_nonzero:
            nonzero.append(ring.gen(position))
        meanings.append(meaning)
    split = [tuple(each for option in options for each in conditions(*option)) for options in choices]
    return System(ring, tuple(meanings), (*split, *((sign,) for sign in signs)))


def _point(shape: Shape, system: System, values: Sequence[Value], random: Random) -> Point:
    def draw(symbol: Symbol) -> Value:
        return random.choice([value for value in SMALL if is_of_kind(value, symbol)] or SMALL)

    point = Point(shape, draw=draw)
    for meaning, value in zip(system.meanings, values, strict=False):
        if isinstance(meaning, Entry):
            point.values[meaning] = value
        elif meaning.arbitrary:
            numbers = [_at_numbers(argument, values) for argument in meaning.arguments]
            point.applications[meaning.name, tuple(map(number_text, numbers)), meaning.component] = value
    return point


def _at_numbers(polynomial: Value, values: Sequence[Value]) -> Value:
    total = fmpq(0)
    for exponents, term in polynomial.terms():
        for value, exponent in zip(values, exponents, strict=True):
            term = term * value ** int(exponent) if exponent else term
        total += term
    return total
