"""A predictor as plain JSON values. Floats are numbers and fractions are text, so nothing is lost."""

from __future__ import annotations

from typing import Any

import numpy as np
from flint import fmpq

from symsvm.derivations.errors import InputError
from symsvm.derivations.kernels.catalogue import parse_kernel
from symsvm.derivations.numeric.arithmetic import FLOATING, RATIONAL, Arithmetic, elementwise
from symsvm.derivations.numeric.supports import Combination
from symsvm.solvers.predictor import Predictor
from symsvm.solvers.tasks import EXTENDED


def to_json(predictor: Predictor) -> dict[str, Any]:
    return {
        "model": predictor.model_text,
        "kernels": [kernel.text for kernel in predictor.kernels],
        "bits": predictor.arithmetic.bits,
        "exact": predictor.is_exact,
        "dimensions": dict(predictor.dimensions),
        "origins": {name: origin.tolist() for name, origin in predictor.origins.items()},
        "values": {name: _written(value) for name, value in predictor.values.items()},
    }


def from_json(saved: Any) -> Predictor:
    try:
        arithmetic = {each.bits: each for each in (FLOATING, RATIONAL, *EXTENDED)}[saved["bits"]]
        predictor = Predictor(
            model_text=saved["model"],
            kernels=tuple(map(parse_kernel, saved["kernels"])),
            values={name: _read(value, arithmetic) for name, value in saved["values"].items()},
            dimensions={name: int(dimension) for name, dimension in saved["dimensions"].items()},
            arithmetic=arithmetic,
            origins={name: _numbers(origin, FLOATING) for name, origin in saved["origins"].items()},
            is_exact=saved["exact"] is True and arithmetic is RATIONAL,
        )
        _try_once(predictor)
    except (
        KeyError,
        TypeError,
        ValueError,
        AttributeError,
        IndexError,
        ArithmeticError,
        MemoryError,
    ) as error:
        cause = f"`{error.args[0]}` is missing or unknown" if isinstance(error, KeyError) else str(error)
        raise InputError(
            f"the saved decision function is damaged ({cause}). Solve and save it again"
        ) from error
    return predictor


def _try_once(predictor: Predictor) -> None:
    """Shapes that do not fit together fail here, and not in the middle of a prediction."""
    if not all(0 < dimension <= 10**7 for dimension in predictor.dimensions.values()):
        raise ValueError("a number of features is out of range")
    ones = {name: np.ones((2, dimension)) for name, dimension in predictor.dimensions.items()}
    if ones and predictor.decision(ones).shape != (2,):
        raise ValueError("its arrays do not fit together")


def _written(value: Any) -> Any:
    if isinstance(value, Combination):
        shape = list(value.points.shape)
        return {
            "shape": shape,
            "points": _written(value.points),
            "coefficients": _written(value.coefficients),
        }
    if isinstance(value, int):
        return {"size": value}
    array = np.asarray(value)
    return (elementwise(str, array) if array.dtype == object else array).tolist()


def _read(value: Any, arithmetic: Arithmetic) -> Any:
    if not isinstance(value, dict):
        return _numbers(value, arithmetic)
    if "size" in value:
        return int(value["size"])
    points = _numbers(value["points"], arithmetic).reshape(value["shape"])
    return Combination(points, _numbers(value["coefficients"], arithmetic))


def _numbers(value: Any, arithmetic: Arithmetic) -> Any:
    if not arithmetic.is_float:
        return elementwise(
            lambda each: fmpq(each if isinstance(each, str) else int(each)), np.array(value, object)
        )[()]
    floats = np.array(value, float)
    if not np.isfinite(floats).all():
        raise ValueError("a number is not finite")
    return floats[()]
