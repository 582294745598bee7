"""An expression at chosen sizes and dimension, in explicit components.

Nothing here uses the engine's algebra: a sum is a loop, a vector is a tuple, a gradient is SymPy's `diff`.
Subclasses say what a number is.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple, Self

import sympy
from sympy import Add, Expr, Indexed, KroneckerDelta, Max, Min, Mul, Pow, Rational, S, Sum, Symbol
from sympy.core.function import AppliedUndef

from symsvm.derivations.algebra.nodes import (
    Dot,
    Feature,
    Gradient,
    Index,
    KernelValue,
    Norm,
    Vector,
    symbol_of,
)
from symsvm.derivations.algebra.written import symbols_in

#: A number of the subclass's own type, or a tuple of them for a vector.
Value = Any
#: The value of each index in scope.
At = Mapping[Expr, Any]

FUNCTIONS = (
    *("Abs", "sign", "exp", "log", "factorial"),
    *("tanh", "sinh", "cosh", "sin", "cos", "tan", "asin", "acos", "atan"),
)
FUNCTIONS_OF_SEVERAL = ("Max", "Min", "Heaviside", "binomial")
MOST_STEPS = 200_000
_NAMES = (Symbol, Indexed)


class Unsupported(Exception):
    """The expression cannot be written out in components, or is too large to be."""


class Undefined(Exception):
    """The expression has no value at this point."""


class Entry(NamedTuple):
    """One number: `x[2]`'s first component is `Entry(x, (2,), 0)`."""

    symbol: Symbol
    indices: tuple[int, ...] = ()
    component: int = 0


@dataclass(frozen=True)
class Shape:
    """The size of each index set, and the dimension of every vector."""

    sizes: Mapping[Symbol, int] = field(default_factory=dict)
    dimension: int = 1

    def integer(self, expression: Expr, at: At) -> int:
        """The value of a subscript or of a sum's limit."""
        if (known := at.get(expression) or self.sizes.get(expression)) is not None:
            return int(known)
        if not expression.is_Integer:
            values = {
                symbol: S(at.get(symbol, self.sizes.get(symbol, symbol))) for symbol in expression.atoms()
            }
            expression = expression.xreplace(values).doit()
        if not expression.is_Integer or abs(expression.p) > MOST_STEPS:
            raise Unsupported(f"{expression} is not a whole number of a size that can be counted through")
        return int(expression.p)

    def assignments(self, indices: Sequence[Index], at: At | None = None) -> Iterator[At]:
        """Every way to give values to those of `indices` that `at` leaves open."""
        at = at or {}
        free = [index for index in indices if index not in at]
        for values in product(*(range(1, self.integer(index.size, at) + 1) for index in free)):
            yield {**at, **dict(zip(free, values, strict=True))}


class Components(ABC):
    """Evaluates expressions of one shape."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.steps = 0
        self._defined: dict[Symbol, tuple[tuple[Index, ...], Expr]] = {}

    @abstractmethod
    def number(self, numerator: int, denominator: int = 1) -> Value: ...

    @abstractmethod
    def leaf(self, entry: Entry) -> Value: ...

    @abstractmethod
    def power(self, base: Value, exponent: Value) -> Value: ...

    @abstractmethod
    def function(self, name: str, arguments: tuple[Value, ...]) -> Value:
        """One of the functions listed above, or the constant `pi`."""

    @abstractmethod
    def arbitrary(self, name: str, arguments: tuple[Value, ...], component: int | None) -> Value:
        """A function that nothing defines, or one component of a kernel's feature map."""

    def multiply(self, left: Value, right: Value) -> Value:
        return left * right

    def where(self, definitions: Mapping[Expr, Expr]) -> Self:
        """The same numbers, except that each key (`b`, `xi[i]`) stands for its value."""
        view = copy(self)
        added = {symbol_of(key): (getattr(key, "indices", ()), value) for key, value in definitions.items()}
        view._defined = {**self._defined, **added}
        return view

    def evaluate(self, expression: Expr, at: At) -> Value:
        self.steps += 1
        if self.steps > MOST_STEPS:
            raise Unsupported("it is too large to write out in components")
        if expression.is_Rational:
            return self.number(expression.p, expression.q)
        if isinstance(expression, _NAMES):
            return self._named(expression, at)
        if isinstance(expression, Sum):
            terms = self._ranges(expression.limits[::-1], at)
            return self.total([self.evaluate(expression.function, inner) for inner in terms])
        if isinstance(expression, Add):
            return self.total([self.evaluate(term, at) for term in expression.args])
        if isinstance(expression, Mul):
            return self.product([self.evaluate(factor, at) for factor in expression.args])
        if isinstance(expression, Dot):
            return self.dot(*(self.evaluate(part, at) for part in expression.args))
        if isinstance(expression, Norm):
            return self._raised(expression, S.One, at)
        if isinstance(expression, Pow):
            return self._raised(expression.base, expression.exp, at)
        return self._applied(expression, at)

    def scalar(self, expression: Expr, at: At) -> Value:
        value = self.evaluate(expression, at)
        if isinstance(value, tuple):
            raise Unsupported("a vector stands where a number should")
        return value

    def difference(self, left: Value, right: Value) -> tuple[Value, ...]:
        """The components of `left - right`; a number has one."""
        return flattened([self.total([left, self.product([self.number(-1), right])])])

    def total(self, terms: Sequence[Value]) -> Value:
        vectors = [term for term in terms if isinstance(term, tuple)]
        if not vectors:
            return sum(terms, self.number(0))
        if any(term != 0 for term in terms if not isinstance(term, tuple)):
            raise Unsupported("a number is added to a vector")
        return tuple(sum(column, self.number(0)) for column in zip(*vectors, strict=True))

    def product(self, factors: Sequence[Value]) -> Value:
        scale, vectors = self.number(1), []
        for factor in factors:
            if isinstance(factor, tuple):
                vectors.append(factor)
            else:
                scale = self.multiply(scale, factor)
        if len(vectors) > 1:
            raise Unsupported("two vectors are multiplied without an inner product")
        return tuple(self.multiply(scale, part) for part in vectors[0]) if vectors else scale

    def dot(self, left: Value, right: Value) -> Value:
        if isinstance(left, tuple) and isinstance(right, tuple):
            return self.total([self.multiply(*pair) for pair in zip(left, right, strict=True)])
        if any(side != 0 for side in (left, right) if not isinstance(side, tuple)):
            raise Unsupported("a number stands where a vector should")
        return self.number(0)

    def _named(self, name: Expr, at: At) -> Value:
        symbol, indices = name, tuple[int, ...]()
        if name.args:
            base, *subscripts = name.args
            symbol, indices = base.args[0], tuple([self.shape.integer(each, at) for each in subscripts])
        elif (known := at.get(name, self.shape.sizes.get(name))) is not None:
            return self.number(known) if isinstance(known, int) else known
        if symbol in self._defined and len(self._defined[symbol][0]) == len(indices):
            formal, value = self._defined[symbol]
            return self.evaluate(value, dict(zip(formal, indices, strict=True)))
        if isinstance(symbol, Vector):
            return tuple(self.leaf(Entry(symbol, indices, k)) for k in range(self.shape.dimension))
        return self.leaf(Entry(symbol, indices))

    def _ranges(self, limits: Sequence[Any], at: At) -> Iterator[At]:
        if not limits:
            yield at
            return
        index, first, last = limits[0]
        for value in range(self.shape.integer(first, at), self.shape.integer(last, at) + 1):
            yield from self._ranges(limits[1:], {**at, index: value})

    def _raised(self, base: Expr, exponent: Expr, at: At) -> Value:
        if not isinstance(base, Norm):
            return self.power(self.scalar(base, at), self.scalar(exponent, at))
        # Halving the exponent keeps a squared norm rational.
        inside = self.evaluate(base.args[0], at)
        inside = inside if isinstance(inside, tuple) else (inside,)
        return self.power(self.dot(inside, inside), self.scalar(exponent, at) * self.number(1, 2))

    def _applied(self, expression: Expr, at: At) -> Value:
        name, parts = type(expression).__name__, expression.args
        if isinstance(expression, Gradient):
            return self.gradient(parts[0], parts[1], at)
        if isinstance(expression, KernelValue):
            return self.dot(*(self.evaluate(Feature(parts[0], point), at) for point in parts[1:]))
        if isinstance(expression, Feature):
            point = flattened([self.evaluate(parts[1], at)])
            return tuple(self.arbitrary(parts[0].name, point, k) for k in range(self.shape.dimension))
        if isinstance(expression, AppliedUndef):
            return self.arbitrary(name, flattened([self.evaluate(part, at) for part in parts]), None)
        if isinstance(expression, KroneckerDelta):
            return self.number(int(self.shape.integer(parts[0], at) == self.shape.integer(parts[1], at)))
        if name in FUNCTIONS_OF_SEVERAL or (name in FUNCTIONS and len(parts) == 1):
            return self.function(name, tuple(self.scalar(part, at) for part in parts))
        if expression is S.Exp1:
            return self.function("exp", (self.number(1),))
        if expression is S.Pi:
            return self.function("pi", ())
        raise Unsupported(f"{expression} cannot be evaluated")

    def gradient(self, function: Expr, variable: Expr, at: At) -> Value:
        if not isinstance(variable, Symbol | Indexed) or symbol_of(variable) in self.shape.sizes:
            raise Unsupported(f"nothing can be differentiated by {variable}")
        symbols = _Symbols(self, symbol_of(variable))
        body, point = symbols.evaluate(function, at), symbols.evaluate(variable, at)
        if isinstance(body, tuple) and isinstance(point, tuple):
            raise Unsupported("the gradient of a vector is a matrix")
        slopes = [
            self.evaluate(sympy.diff(part, by), symbols.meanings)
            for part in flattened([body])
            for by in flattened([point])
        ]
        return tuple(slopes) if isinstance(body, tuple) or isinstance(point, tuple) else slopes[0]


class _Symbols(Components):
    """Plain SymPy expressions in the entries of one variable. Each constant part is one symbol."""

    def __init__(self, outer: Components, variable: Symbol) -> None:
        super().__init__(outer.shape)
        self.outer, self.variable = outer, variable
        self.depth: int = getattr(outer, "depth", 0) + 1
        self.meanings: dict[Expr, Value] = {}
        self.entries: dict[Entry, Symbol] = {}

    def evaluate(self, expression: Expr, at: At) -> Value:
        stands_in = any(not isinstance(value, int) for value in at.values())
        if expression.is_Rational or stands_in or self.variable in symbols_in(expression):
            return super().evaluate(expression, at)
        value = self.outer.evaluate(expression, at)
        return tuple(map(self._stand_in, value)) if isinstance(value, tuple) else self._stand_in(value)

    def _stand_in(self, value: Value) -> Expr:
        if value == 0:
            return S.Zero
        symbol = Symbol(f"{self.depth} {len(self.meanings)}", real=True)
        self.meanings[symbol] = value
        return symbol

    def number(self, numerator: int, denominator: int = 1) -> Value:
        return Rational(numerator, denominator)

    def leaf(self, entry: Entry) -> Value:
        if entry not in self.entries:
            symbol = self.entries[entry] = Symbol(f"{self.depth} {len(self.meanings)}", real=True)
            self.meanings[symbol] = self.outer.leaf(entry)
        return self.entries[entry]

    def power(self, base: Value, exponent: Value) -> Value:
        if base.is_number and exponent.is_number and abs(exponent) > 1000:
            raise Unsupported("a power is too large")
        return base**exponent

    def function(self, name: str, arguments: tuple[Value, ...]) -> Value:
        if name in ("Max", "Min"):
            return (Max if name == "Max" else Min)(*arguments, evaluate=False)
        return S.Pi if name == "pi" else getattr(sympy, name)(*arguments)

    def arbitrary(self, name: str, arguments: tuple[Value, ...], component: int | None) -> Value:
        raise Unsupported(f"the derivative of {name} is not known")


def flattened(values: Sequence[Value]) -> tuple[Value, ...]:
    """The numbers in `values`, with each vector's components in its place."""
    return tuple(part for value in values for part in (value if isinstance(value, tuple) else (value,)))
