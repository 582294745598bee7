"""The decisions of several machines, which read the new points and evaluate each kernel value once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from symsvm.derivations.kernels.gram import Gram
from symsvm.derivations.numeric.program import Array
from symsvm.derivations.numeric.supports import united
from symsvm.derivations.numeric.translations import new_name
from symsvm.solvers.predictor import Predictor

#: Machines at a time. Each has a coefficient for every support vector of the others.
MOST_MACHINES = 256


@dataclass(frozen=True, eq=False)
class _Stack:
    """One vector unknown of each machine, as a column of coefficients on the points that any of them uses."""

    names: tuple[str, str]
    gram: Gram
    coefficients: Array


@dataclass(frozen=True, eq=False)
class Panel:
    """Predictors of one model, under the same kernels."""

    predictors: tuple[Predictor, ...]

    def decisions(self, points: object) -> list[Array]:
        """Each predictor's function at the points, in the number type of its fit."""
        shared = dict(self._shared(points)) if self._batches else {}
        return [
            shared[k] if k in shared else each.decision(points, exact=each.is_exact)
            for k, each in enumerate(self.predictors)
        ]

    def _shared(self, points: object) -> Iterator[tuple[int, Array]]:
        first = self.predictors[self._batches[0][0][0]]
        new = first.new_values(points)
        for batch, stacks in self._batches:
            frames = [self.predictors[k].fitted.extended(new) for k in batch]
            with np.errstate(all="ignore"):
                for stack in stacks:
                    products = stack.gram.at(new[stack.names[1]], stack.coefficients)
                    for frame, column in zip(frames, np.ascontiguousarray(products.T), strict=True):
                        frame.cache["inner", *stack.names] = frame.cache["inner", *stack.names[::-1]] = column
                columns = [np.asarray(first.rule.value(frame), float) for frame in frames]
            yield from zip(batch, columns, strict=True)

    @cached_property
    def _batches(self) -> list[tuple[list[int], list[_Stack]]]:
        """The positions of the machines that can share. The others need the points in a form of their own."""
        plain = [k for k, each in enumerate(self.predictors) if each.arithmetic.is_float and not each.origins]
        starts = range(0, len(plain), MOST_MACHINES) if len(plain) > 1 else ()
        batches = (plain[start : start + MOST_MACHINES] for start in starts)
        return [(batch, list(_stacks([self.predictors[k] for k in batch]))) for batch in batches]


def _stacks(predictors: Sequence[Predictor]) -> Iterator[_Stack]:
    first = predictors[0]
    for space, kernel in zip(first.rule.model.spaces, first.kernels, strict=True):
        unknowns = [each.name for each in space.unknowns if each.name in first.values and not each.indices]
        for unknown in unknowns if kernel.name != "precomputed" else ():
            vectors = [each.values[unknown] for each in predictors]
            points, weights = (
                (np.array(vectors), np.eye(len(vectors))) if kernel.is_linear else united(vectors)
            )
            for given in (given for given in first.rule.new if given in space.givens and len(points)):
                yield _Stack((unknown, new_name(given.name)), Gram(kernel, points), weights)
