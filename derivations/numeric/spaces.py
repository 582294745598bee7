"""A model's spaces on data: the given vectors of each in one array, with its kernel."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

import mpmath
import numpy as np

from symsvm.derivations.errors import InputError
from symsvm.derivations.kernels.catalogue import Kernel, parse_kernel
from symsvm.derivations.kernels.gram import Gram
from symsvm.derivations.model import Model, Space
from symsvm.derivations.numeric.arithmetic import Arithmetic, elementwise, from_mpf, product, to_mpf
from symsvm.derivations.numeric.frames import Frame, contract
from symsvm.derivations.numeric.program import Array

OneKernel: TypeAlias = str | Kernel | Callable[[Array, Array], Any]
KernelChoice: TypeAlias = OneKernel | Mapping[str, OneKernel] | tuple[Kernel, ...] | None
#: In a frame's cache, asks for the sizes of kernel sums to be computed and not bounded.
THOROUGH = ("thorough",)
_BLOCK_ENTRIES = 1 << 20


def choose_kernels(model: Model, choice: KernelChoice, values: Mapping[str, Any]) -> tuple[Kernel, ...]:
    """One kernel per space, with any parameter that comes from the data set."""
    return tuple(
        kernel if kernel.is_linear else kernel.fitted(stacked(space, values))
        for space, kernel in zip(model.spaces, named_kernels(model, choice), strict=True)
    )


def definiteness(kernel: Kernel) -> str | None:
    """What is proved of a kernel: "positive", "conditional" or nothing."""
    if kernel.is_linear:
        return "positive"
    from symsvm.derivations.kernels.validity import guarantee

    return guarantee(kernel)


def named_kernels(model: Model, choice: KernelChoice) -> tuple[Kernel, ...]:
    """A lone kernel is the first space's; a key names any vector of its space."""
    if isinstance(choice, tuple) and len(choice) == len(model.spaces):
        return tuple(map(parse_kernel, choice))
    kernels = [parse_kernel("linear")] * len(model.spaces)
    if isinstance(choice, Mapping):
        homes = {v.name: n for n, space in enumerate(model.spaces) for v in (*space.givens, *space.unknowns)}
        chosen: dict[int, str] = {}
        for name, spec in choice.items():
            if name not in homes:
                known = ", ".join(homes) or "none"
                raise InputError(
                    f"`{name}` is no vector of {model.name}, so it has no kernel. Vectors: {known}"
                )
            other = chosen.setdefault(homes[name], name)
            if other != name and kernels[homes[name]] != parse_kernel(spec):
                raise InputError(f"`{other}` and `{name}` share a space, so they take one kernel")
            kernels[homes[name]] = parse_kernel(spec)
    elif choice is not None:
        kernel = parse_kernel(choice)  # type: ignore[arg-type]
        if not kernels and not kernel.is_linear:
            raise InputError(f"the model {model.name} has no vectors, so it takes no kernel")
        kernels[:1] = [kernel] * bool(kernels)
    return tuple(kernels)


def stacked(space: Space, values: Mapping[str, Any]) -> Array:
    """The space's given vectors, one a row."""
    parts = [values[given.name].reshape(-1, values[given.name].shape[-1]) for given in space.givens]
    return parts[0] if len(parts) == 1 else np.concatenate(parts) if parts else np.zeros((0, 0))


@dataclass(frozen=True, eq=False)
class RoundedGram:
    """The matrix of an irrational kernel on rational points, with each entry rounded to `bits` bits."""

    kernel: Kernel
    points: Array
    bits: int
    weight: Any = 1
    features: None = None
    _columns: dict[int, Array] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return len(self.points)

    def block(self, rows: Array | None = None, columns: Array | None = None) -> Array:
        wanted = list(range(self.size)) if columns is None else columns.tolist()
        missing = [column for column in wanted if column not in self._columns]
        if missing and rows is not None and 10 * len(rows) < self.size:
            return self.between(self.points[rows], self.points[wanted])
        if missing:
            self._columns.update(zip(missing, self.between(self.points[missing], self.points), strict=True))
        block = np.array([self._columns[column] for column in wanted], object).reshape(-1, self.size).T
        return block if rows is None else block[rows]

    def between(self, left: Array, right: Array) -> Array:
        with mpmath.workprec(self.bits + 64):
            values = self.kernel.block(elementwise(to_mpf, left), elementwise(to_mpf, right))
        return self._rounded(values)

    def diagonal(self) -> Array:
        with mpmath.workprec(self.bits + 64):
            values = self.kernel.diagonal(elementwise(to_mpf, self.points))
        return self._rounded(values)

    def times(self, coefficients: Array) -> Array:
        used = np.flatnonzero(coefficients != 0)
        return product(self.block(None, used), coefficients[used]) + coefficients * 0  # type: ignore[no-any-return]

    def _rounded(self, values: Array) -> Array:
        # Entries below the last bit of the largest are dropped: their denominators would dwarf the rest.
        with mpmath.workprec(self.bits):
            least = mpmath.ldexp(max(map(abs, values.flat), default=0), -2 * self.bits)
            rounded = elementwise(lambda v: from_mpf(mpmath.mpf(v if abs(v) > least else 0)), values)
        return rounded * self.weight  # type: ignore[no-any-return]


def gram_of(kernel: Kernel, points: Array, arithmetic: Arithmetic, weight: Any = 1) -> Gram | RoundedGram:
    if arithmetic.name == "extended" and not kernel.is_rational:
        return RoundedGram(kernel, points, arithmetic.bits, weight)
    return Gram(kernel, points, weight)


@dataclass(frozen=True, eq=False)
class Expansion:
    """A vector Σ cᵢ φ(xᵢ) over a space's points, with its inner product with each of them."""

    coefficients: Array
    products: Array


@dataclass(frozen=True, eq=False)
class Embedding:
    """A space's points under its kernel. It is the geometry of the space unless the kernel is linear."""

    gram: Gram | RoundedGram
    #: Each given's first row among the points, and the shape of its indices.
    places: Mapping[str, tuple[int, tuple[int, ...]]]
    is_positive: bool

    @classmethod
    def of(cls, space: Space, kernel: Kernel, frame: Frame) -> Embedding:
        places, start = {}, 0
        for given in space.givens:
            vectors = frame.values[given.name]
            places[given.name] = (start, vectors.shape[:-1])
            start += vectors.size // vectors.shape[-1]
        gram = gram_of(kernel, stacked(space, frame.values), frame.arithmetic)
        return cls(gram, places, definiteness(kernel) == "positive")

    def part(self, array: Array, given: str) -> Any:
        """The entries of the last axis that belong to a given, in the shape of its indices."""
        start, shape = self.places[given]
        if len(shape) == 1:
            return array[..., start : start + shape[0]]
        return array[..., start : start + int(np.prod(shape))].reshape((*array.shape[:-1], *shape))[()]

    def inner(self, frame: Frame, left: str, right: str) -> Any:
        return self._paired(frame, left, right, lambda block: block, lambda name: frame.values[name])

    def inner_size(self, frame: Frame, left: str, right: str) -> Any:
        return self._paired(frame, left, right, abs, lambda name: frame.ask("sizes", name))

    def square(self, frame: Frame, name: str) -> Any:
        if name in self.places:
            return self.part(self._diagonal, name)
        return (frame.values[name].coefficients * frame.values[name].products).sum(axis=-1)

    def sizes(self, frame: Frame, name: str) -> Expansion:
        """The expansion with every coefficient and kernel value made positive, or a bound on it."""
        absolute = abs(frame.values[name].coefficients)
        if self.is_positive and frame.arithmetic.is_float and THOROUGH not in frame.cache:
            # Cauchy-Schwarz, which evaluates no kernel.
            return Expansion(absolute, np.multiply.outer(absolute @ self._lengths, self._lengths))
        flat = absolute.reshape(-1, self.gram.size)
        used = np.flatnonzero((flat != 0).any(axis=0))
        total = flat * 0
        for part in np.array_split(used, 1 + len(used) * self.gram.size // _BLOCK_ENTRIES):
            total = total + product(abs(self.gram.block(None, part)), flat[:, part].T).T
        return Expansion(absolute, total.reshape(absolute.shape))

    def _paired(
        self, frame: Frame, left: str, right: str, entries: Callable[[Any], Any], find: Callable[[str], Any]
    ) -> Any:
        if left in self.places and right in self.places:
            everything = np.arange(self.gram.size)
            rows, columns = (np.asarray(self.part(everything, name)) for name in (left, right))
            block = entries(self.gram.block(rows.ravel(), columns.ravel()))
            return block.reshape(rows.shape + columns.shape)[()]
        if right in self.places:
            return self.part(find(left).products, right)
        if left not in self.places:
            return contract(find(left).coefficients, find(right).products)
        products, own = self.part(find(right).products, left), frame.values[right].products.ndim - 1
        return np.moveaxis(products, range(own), range(-own, 0)) if own else products

    @cached_property
    def _diagonal(self) -> Array:
        return self.gram.diagonal()

    @cached_property
    def _lengths(self) -> Array:
        return np.sqrt(abs(self._diagonal))  # type: ignore[no-any-return]
