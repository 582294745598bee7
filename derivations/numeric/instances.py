"""A derivation together with numbers and kernels: what every later stage starts from."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar
from weakref import finalize

from symsvm.derivations.derivation import Derivation
from symsvm.derivations.kernels.catalogue import Kernel
from symsvm.derivations.numeric.arithmetic import Arithmetic
from symsvm.derivations.numeric.frames import Frame
from symsvm.derivations.numeric.givens import Givens, require_conditions
from symsvm.derivations.numeric.spaces import Embedding

T = TypeVar("T")


def once(analyse: Callable[[Derivation], T]) -> Callable[[Derivation], T]:
    """Cache symbolic work by the derivation's identity: hashing one walks all of its expressions."""
    results: dict[int, T] = {}

    @wraps(analyse)
    def cached(derivation: Derivation) -> T:
        if id(derivation) not in results:
            results[id(derivation)] = analyse(derivation)
            finalize(derivation, results.pop, id(derivation), None)
        return results[id(derivation)]

    return cached


@dataclass(frozen=True, eq=False)
class Instance:
    derivation: Derivation
    kernels: tuple[Kernel, ...]
    #: The givens and the sizes.
    frame: Frame
    embeddings: tuple[Embedding, ...]

    @property
    def arithmetic(self) -> Arithmetic:
        return self.frame.arithmetic


def instantiate(
    derivation: Derivation, kernels: tuple[Kernel, ...], values: Mapping[str, Any], arithmetic: Arithmetic
) -> Instance:
    """Put values, which include the sizes and are in the arithmetic's number type, into a derivation."""
    geometries: dict[str, Embedding] = {}
    frame = Frame(dict(values), arithmetic, geometries)
    embeddings = []
    for space, kernel in zip(derivation.model.spaces, kernels, strict=True):
        embeddings.append(Embedding.of(space, kernel, frame))
        if not kernel.is_linear:
            geometries.update({vector.name: embeddings[-1] for vector in (*space.givens, *space.unknowns)})
    require_conditions(derivation.conditions, frame)
    return Instance(derivation, kernels, frame, tuple(embeddings))


def values_in(givens: Givens, arithmetic: Arithmetic) -> dict[str, Any]:
    """The givens in the arithmetic's number type, and the sizes."""
    if arithmetic.is_float:
        return {**givens.floats, **givens.sizes}
    strict = arithmetic.name == "rational"
    return {**{name: givens.rational(name, strict) for name in givens.written}, **givens.sizes}
