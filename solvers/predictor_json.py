"""A predictor's numbers as JSON values. A fraction is text, so that nothing is lost."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from flint import fmpq

from symsvm.derivations.numeric.arithmetic import FLOATING, RATIONAL, Arithmetic, elementwise, rational
from symsvm.derivations.numeric.program import Array
from symsvm.derivations.numeric.spaces import stacked
from symsvm.derivations.numeric.supports import Combination
from symsvm.solvers.predictor import Predictor
from symsvm.solvers.solution import Solution
from symsvm.solvers.working import coefficients

_MOST_BITS = 10_000

#: Each distinct support vector of a fit's machines, with its position among them.
Pool = dict[tuple[Any, ...], int]


def to_json(predictor: Predictor, solution: Solution, pool: Pool) -> dict[str, Any]:
    """The numbers of `solution`'s predictor. Its support vectors go into `pool`."""
    sizes = {name: value for name, value in predictor.values.items() if isinstance(value, int)}
    values: dict[str, Any] = {
        name: {} if isinstance(value, Combination) else _written(value)
        for name, value in predictor.values.items()
        if name not in sizes
    }
    for space, kernel in zip(predictor.rule.model.spaces, predictor.kernels, strict=True):
        for name in (vector.name for vector in space.unknowns if vector.name in values):
            vector = predictor.values[name]
            if kernel.is_linear:
                weights = np.concatenate([np.ravel(each) for each in coefficients(solution, name).values()])
                used = np.flatnonzero(weights)
                vector = Combination(stacked(space, solution.givens)[used], weights[used])
            if kernel.name == "precomputed":
                support = vector.points[:, 0].astype(int).tolist()
            else:
                origin = None if kernel.is_linear else _origin(predictor, name)
                support = [pool.setdefault(tuple(row), len(pool)) for row in _in_place(vector.points, origin)]
            components = {"components": values[name]} if kernel.is_linear else {}
            values[name] = {**components, "support": support, "coefficients": _written(vector.coefficients)}
    origins = {name: origin.tolist() for name, origin in predictor.origins.items()}
    return {"bits": predictor.arithmetic.bits, "origins": origins, "sizes": sizes, "values": values}


def from_json(saved: Mapping[str, Any], blank: Predictor, support_vectors: list[list[Any]]) -> Predictor:
    """`blank` with the saved numbers. A damaged entry raises whatever it causes."""
    arithmetic = _arithmetic(saved["bits"])
    if blank.is_exact and arithmetic != RATIONAL:
        raise ValueError("its `bits` are not those of an exact fit")
    origins = {name: _numbers(origin, FLOATING) for name, origin in saved["origins"].items()}
    if any(origin.shape != (blank.dimensions[name],) for name, origin in origins.items()):
        raise ValueError("its `origins` do not fit its `inputs`")
    predictor = replace(blank, arithmetic=arithmetic, origins=origins)
    spaces = zip(blank.rule.model.spaces, blank.kernels, strict=True)
    kernels = {vector.name: kernel for space, kernel in spaces for vector in space.unknowns}
    values: dict[str, Any] = {name: _whole(size) for name, size in saved["sizes"].items()}
    for name, value in saved["values"].items():
        if name not in kernels:
            values[name] = _numbers(value, arithmetic)
        elif kernels[name].is_linear:
            values[name] = _numbers(value["components"], arithmetic)
        else:
            support = [*map(_whole, value["support"])]
            if kernels[name].name == "precomputed":
                points = np.array(support, float)[:, None]
            else:
                rows = [support_vectors[position] for position in support]
                points = _centred(rows, _origin(predictor, name), arithmetic)
            values[name] = Combination(
                points, _numbers(value["coefficients"], arithmetic).reshape(len(points))
            )
    predictor = replace(predictor, values={name: values[name] for name in blank.rule.names})
    # Shapes that do not fit together fail here, and not in the middle of a prediction.
    ones = {name: np.ones((2, dimension)) for name, dimension in predictor.dimensions.items()}
    if predictor.decision(ones).shape != (2,):
        raise ValueError("its arrays do not fit together")
    return predictor


def _arithmetic(bits: Any) -> Arithmetic:
    if bits in (FLOATING.bits, RATIONAL.bits):
        return FLOATING if bits else RATIONAL
    if not FLOATING.bits < _whole(bits) <= _MOST_BITS:
        raise ValueError("its `bits` are out of range")
    return Arithmetic("extended", bits)


def _origin(predictor: Predictor, vector: str) -> Array | None:
    """Where the predictor measures the points of an unknown vector's space from."""
    spaces = (each for each in predictor.rule.model.spaces if vector in (v.name for v in each.unknowns))
    names = [given.name for given in next(spaces).givens if given.name in predictor.origins]
    return predictor.origins[names[0]] if names else None


def _in_place(points: Array, origin: Array | None) -> list[list[Any]]:
    """Centred points where they were. The sum is exact, so that `_centred` gives the same points back."""
    if origin is None:
        return list(_written(points))
    moved = RATIONAL.array(points) + RATIONAL.array(origin)
    return [[float(x) if rational(float(x)) == x else str(x) for x in row] for row in moved]


def _centred(rows: list[list[Any]], origin: Array | None, arithmetic: Arithmetic) -> Array:
    if not rows:
        return arithmetic.full((0, 0))
    if origin is None:
        return np.asarray(_numbers(rows, arithmetic))
    return arithmetic.array(_numbers(rows, RATIONAL) - RATIONAL.array(origin))


def _written(value: Any) -> Any:
    array = np.asarray(value)
    return (elementwise(str, array) if array.dtype == object else array).tolist()


def _numbers(value: Any, arithmetic: Arithmetic) -> Any:
    if not arithmetic.is_float:
        return elementwise(lambda x: fmpq(x) if isinstance(x, str) else rational(x), np.array(value, object))[
            ()
        ]
    floats = np.array(value, float)
    if not np.isfinite(floats).all():
        raise ValueError("a number is not finite")
    return floats[()]


def _whole(value: Any) -> int:
    if type(value) is not int or value < 0:
        raise ValueError("a count or a position is not a whole number")
    return value
