"""Expressions that are polynomials in some variables, as sparse arrays of coefficients."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import prod
from typing import Any

import numpy as np
from sympy import Expr, Indexed, Symbol

from symsvm.derivations.algebra.nodes import Index, is_vector, summed, symbol_of
from symsvm.derivations.algebra.normal import Monomial, normal_form, rational
from symsvm.derivations.algebra.written import free_indices, plus, symbols_in, times
from symsvm.derivations.errors import InputError
from symsvm.derivations.numeric.evaluate import Axes, Compiled, compiled, shape_of
from symsvm.derivations.numeric.frames import Frame
from symsvm.derivations.numeric.program import Array, Sparse

#: The most coefficients that one term may have.
MAX_COEFFICIENTS = 50_000_000
#: Where each name's entries start in one long array, and the shape that they have.
Places = Mapping[str, tuple[int, tuple[int, ...]]]


@dataclass(frozen=True)
class Layout:
    """Named arrays, end to end in one vector."""

    places: Places
    size: int

    @classmethod
    def of(cls, indices: Mapping[str, Axes], frame: Frame) -> Layout:
        places, size = {}, 0
        for name, own in indices.items():
            places[name] = (size, shape_of(own, frame))
            size += prod(places[name][1])
        if size > MAX_COEFFICIENTS:
            raise InputError(f"the problem has {size:,} variables, past the limit of {MAX_COEFFICIENTS:,}")
        return cls(places, size)

    def span(self, name: str) -> slice:
        start, shape = self.places[name]
        return slice(start, start + prod(shape))

    def split(self, vector: Array) -> dict[str, Any]:
        return {name: self.part(vector, name) for name in self.places}

    def part(self, vector: Array, name: str) -> Any:
        start, shape = self.places[name]
        return vector[start : start + prod(shape)].reshape(shape) if shape else vector[start]

    def join(self, arrays: Mapping[str, Any]) -> Array:
        parts = [np.asarray(arrays[name]).ravel() for name in self.places]
        return parts[0] if len(parts) == 1 else np.concatenate(parts) if parts else np.zeros(0)


@dataclass(frozen=True)
class _Reference:
    """An entry such as `alpha[i]` in a term, with the axis of each of its indices."""

    name: str
    axes: tuple[int, ...]

    def positions(self, shape: tuple[int, ...], places: Places) -> Array:
        return _positions(shape, self.axes, places[self.name][0])


@dataclass(frozen=True)
class Term:
    """Σ coefficient * variables * vector. The first of its `axes` are the polynomial's free indices."""

    variables: tuple[_Reference, ...]
    vector: _Reference | None
    axes: Axes
    coefficient: Compiled

    def values(self, frame: Frame) -> tuple[tuple[int, ...], Array]:
        shape = shape_of(self.axes, frame)
        if prod(shape) > MAX_COEFFICIENTS:
            raise InputError(
                f"a term of the model has {prod(shape):,} coefficients on this data, "
                f"past the limit of {MAX_COEFFICIENTS:,}"
            )
        values = self.coefficient(frame)
        if getattr(values, "shape", None) != shape or not shape:
            whole = np.empty(shape, float if frame.arithmetic.is_float else object)
            whole[...] = values
            values = whole
        return shape, values.ravel()


@dataclass(frozen=True)
class Polynomial:
    """One polynomial per value of `indices` or, for a vector, per point of its space: its coefficient."""

    indices: Axes
    constants: tuple[Term, ...]
    linears: tuple[Term, ...]
    quadratics: tuple[Term, ...]

    def constant(self, frame: Frame, points: Layout | None = None) -> Array:
        total = frame.arithmetic.full(self._height(frame, points))
        for term in self.constants:
            shape, values = term.values(frame)
            if term.vector is None:
                total += values
            else:
                np.add.at(total, self._rows(term, shape, points), values)
        return total

    def matrix(self, frame: Frame, layout: Layout, points: Layout | None = None) -> Sparse:
        """The linear part."""
        triplets = []
        for term in self.linears:
            shape, values = term.values(frame)
            columns = term.variables[0].positions(shape, layout.places)
            triplets.append((self._rows(term, shape, points), columns, values))
        return _sparse(triplets, (self._height(frame, points), layout.size), frame)

    def hessian(self, frame: Frame, layout: Layout) -> Sparse:
        """The second derivatives of a polynomial with no free index."""
        triplets = []
        for term in self.quadratics:
            shape, values = term.values(frame)
            first, second = (variable.positions(shape, layout.places) for variable in term.variables)
            triplets += [(first, second, values), (second, first, values)]
        return _sparse(triplets, (layout.size, layout.size), frame)

    def _height(self, frame: Frame, points: Layout | None) -> int:
        return points.size if points else prod(shape_of(self.indices, frame))

    def _rows(self, term: Term, shape: tuple[int, ...], points: Layout | None) -> Array:
        if term.vector and points:
            return term.vector.positions(shape, points.places)
        return _positions(shape, tuple(range(len(self.indices))), 0)


@lru_cache(maxsize=1024)
def polynomial(
    expression: Expr, variables: frozenset[str], indices: Axes = (), degree: int = 1
) -> Polynomial:
    """The terms of `expression` up to `degree` in the named variables."""
    groups: dict[tuple[tuple[Expr, ...], Expr | None], list[Expr]] = {}
    for monomial, number in normal_form(expression).terms.items():
        own, vector, rest = _split(monomial, variables)
        if len(own) <= degree:
            kept = free_indices(*own, *([vector] if vector else []))
            inner = summed(rest.body(), *(index for index in monomial.bound if index not in kept))
            groups.setdefault((own, vector), []).append(times(rational(number), inner))
    terms = [_term(own, vector, plus(*parts), indices) for (own, vector), parts in groups.items()]
    constants, linears, quadratics = (tuple(t for t in terms if len(t.variables) == n) for n in range(3))
    return Polynomial(indices, constants, linears, quadratics)


def _split(monomial: Monomial, variables: frozenset[str]) -> tuple[tuple[Expr, ...], Expr | None, Monomial]:
    """A monomial's variables, each as often as its power, then its vector, then the rest."""
    own: list[Expr] = []
    vector, rest = None, []
    for base, exponent in monomial.factors:
        if is_vector(base):
            vector = base
        elif variables.isdisjoint(symbol.name for symbol in symbols_in(base)):
            rest.append((base, exponent))
        elif isinstance(base, Symbol | Indexed) and exponent > 0 and exponent.denominator == 1:
            own += [base] * int(exponent)
        else:
            raise InputError(f"the problem is not quadratic in {base}, so no solver here takes it")
    return tuple(own), vector, Monomial((), tuple(rest))


def _term(own: Sequence[Expr], vector: Expr | None, coefficient: Expr, indices: Axes) -> Term:
    axes = tuple(dict.fromkeys((*indices, *free_indices(*own, *([vector] if vector else [])))))

    def reference(atom: Expr) -> _Reference:
        subscripts = atom.indices if isinstance(atom, Indexed) else ()
        if not all(isinstance(subscript, Index) for subscript in subscripts):
            raise InputError(f"{atom} picks one entry, which no solver here takes. Use an indicator given")
        return _Reference(symbol_of(atom).name, tuple(map(axes.index, subscripts)))

    return Term(
        tuple(map(reference, own)), reference(vector) if vector else None, axes, compiled(coefficient, axes)
    )


def _positions(shape: tuple[int, ...], axes: tuple[int, ...], start: int) -> Array:
    """For each entry of an array of this shape, its position in one that has only `axes`."""
    if not axes:
        return np.full(prod(shape), start) if start else np.zeros(prod(shape), np.intp)
    if axes == tuple(range(len(shape))):
        return np.arange(start, start + prod(shape))
    grids = np.indices(shape, sparse=True)
    flat = np.ravel_multi_index([grids[axis] for axis in axes], [shape[axis] for axis in axes])
    return np.broadcast_to(flat + start, shape).ravel()


def _sparse(triplets: Iterable[tuple[Array, Array, Array]], shape: tuple[int, int], frame: Frame) -> Sparse:
    parts = list(triplets)
    if not parts:
        return Sparse.empty(*shape, dtype=float if frame.arithmetic.is_float else object)
    rows, columns, values = parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
    if np.count_nonzero(values) < len(values):
        kept = np.flatnonzero(values)
        rows, columns, values = rows[kept], columns[kept], values[kept]
    return Sparse(rows, columns, values, shape)
