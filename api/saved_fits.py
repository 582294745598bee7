"""A fit as one JSON file. Loading one runs none of its content."""

from __future__ import annotations

import json
import math
import os
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, TypeVar, get_args

import numpy as np

from symsvm.data.arrays import numbers
from symsvm.data.layouts import Layout
from symsvm.derivations.errors import InputError, Place
from symsvm.derivations.files import read_text
from symsvm.derivations.kernels.catalogue import parse_kernel
from symsvm.derivations.language.models import parse_model
from symsvm.derivations.model import Model
from symsvm.files import PathLike
from symsvm.json_values import plain
from symsvm.rules import DecisionRule, Machine, Scaling, new_vectors, task_of
from symsvm.solvers import predictor_json
from symsvm.solvers.multiclass import Scheme, pairs
from symsvm.solvers.predictor import Predictor

if TYPE_CHECKING:
    from symsvm.trained import Trained

FORMAT = "symsvm fit"
VERSION = 1
LARGEST_FILE = 1_000_000_000
_WIDEST = 10**8

Kind = TypeVar("Kind")


class _Altered(Exception):
    """An entry is not of the kind that was saved."""


def saved_text(fit: Trained) -> str:
    """One key a line, and the long ones last, so that the head of the file can be read."""
    rule = fit.rule
    first = rule.machines[0].predictor
    pool: predictor_json.Pool = {}
    head = {
        "format": FORMAT,
        "version": VERSION,
        "model_name": rule.model_name,
        "model": first.model_text,
        "kernels": [kernel.text for kernel in first.kernels],
        "parameters": rule.parameters,
        "status": rule.status,
        "exact": rule.exact,
        "classes": rule.classes,
        "multiclass": rule.scheme,
        "inputs": first.dimensions,
        "columns": asdict(rule.layout),
        "scaling": rule.scaling and asdict(rule.scaling),
    }
    machines = [
        {"zero": machine.zero, **predictor_json.to_json(machine.predictor, solution, pool)}
        for machine, solution in zip(rule.machines, fit.solutions, strict=True)
    ]
    content = {**plain(head), "machines": machines, "support_vectors": list(pool)}
    lines = (f' "{key}": {json.dumps(value, allow_nan=False)}' for key, value in content.items())
    text = "{\n" + ",\n".join(lines) + "\n}\n"
    if len(text) > LARGEST_FILE:
        raise InputError(f"this fit is past the limit of {LARGEST_FILE:,} bytes. Use fewer rows or features.")
    return text


def load(path: PathLike) -> DecisionRule:
    """Read a fit that `fit.save("fit.json")` or `symsvm solve --save` wrote."""
    source = os.fspath(path)
    content = _content(source)
    try:
        return _rule(content)
    except KeyError as error:
        cause = f"it has no `{error.args[0]}`"
    except (InputError, _Altered) as error:
        cause = getattr(error, "cause", str(error)).rstrip(".")
    except (ValueError, TypeError, ArithmeticError, AttributeError, IndexError):
        cause = "its `machines` and `support_vectors` do not hold numbers that fit together"
    raise InputError(
        f"this fit is damaged: {cause}. Save it again with `symsvm solve --save`.", Place(source)
    )


def _content(source: str) -> dict[str, Any]:
    text = read_text(source, LARGEST_FILE)
    content = None
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        if FORMAT in text[:200]:
            place = Place(source, getattr(error, "lineno", None), getattr(error, "colno", None))
            raise InputError(
                "this fit is damaged or cut short: it is not valid JSON. Save it again.", place
            ) from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        cause = "this is not a saved fit. Make one with `symsvm solve DATA --save fit.json`."
        raise InputError(cause, Place(source))
    version = content.get("version")
    if isinstance(version, int) and version > VERSION:
        cause = f"this fit has format version {version}, newer than the {VERSION} that this symsvm reads."
        raise InputError(f"{cause} Upgrade symsvm.", Place(source))
    return content


def _rule(content: dict[str, Any]) -> DecisionRule:
    _require(content["version"] == VERSION, "version")
    _require(content["multiclass"] in get_args(Scheme), "multiclass")
    model, exact = parse_model(_typed(content, "model", str)), _typed(content, "exact", bool)
    layout = _layout(_typed(content, "columns", dict), model)
    classes = _classes(content, model)
    blank, vectors = _blank(content, model, layout, exact), _typed(content, "support_vectors", list)
    machines = tuple(_machine(each, blank, vectors) for each in _typed(content, "machines", list))
    count = 2 if classes is None else len(classes)
    _require(len(machines) == len(pairs(count, content["multiclass"])), "machines")
    _require(content["status"] in ("optimal", "stationary", "uncertified"), "status")
    return DecisionRule(
        model_name=_typed(content, "model_name", str),
        parameters=_typed(content, "parameters", dict),
        status=content["status"],
        task=task_of(model),
        exact=exact,
        inputs=new_vectors(model),
        layout=layout,
        machines=machines,
        classes=classes,
        scheme=content["multiclass"],
        scaling=None
        if content["scaling"] is None
        else _scaling(_typed(content, "scaling", dict), layout, exact),
    )


def _require(holds: Any, key: str) -> None:
    if not holds:
        raise _Altered(f"its `{key}` is not as it was saved")


def _typed(content: dict[str, Any], key: str, kind: type[Kind]) -> Kind:
    value: Kind = content[key]
    _require(isinstance(value, kind), key)
    return value


def _positions(values: Any, width: int, key: str) -> tuple[int, ...]:
    _require(
        isinstance(values, list) and all(type(each) is int and 0 <= each < width for each in values), key
    )
    _require(0 < len(set(values)) == len(values), key)
    return tuple(values)


def _layout(saved: dict[str, Any], model: Model) -> Layout:
    width, names, omits_zeros = (
        _typed(saved, "width", int),
        saved["names"],
        _typed(saved, "omits_zeros", bool),
    )
    _require(
        names is None or [type(name) for name in _typed(saved, "names", list)] == [str] * len(names), "names"
    )
    _require(width < _WIDEST and (names is None or len(names) == width), "width")
    _require(
        not omits_zeros or (names and width > 1 and all(name.isdecimal() for name in names[:-1])), "names"
    )
    bound = {name: _positions(each, width, "bound") for name, each in _typed(saved, "bound", dict).items()}
    _require(bound.keys() <= set(new_vectors(model)), "bound")
    target = None if saved["target"] is None else _positions([saved["target"]], width, "target")[0]
    features = _positions(saved["features"], width, "features")
    return Layout(width, names and tuple(names), features, target, bound, omits_zeros)


def _classes(content: dict[str, Any], model: Model) -> Any:
    if task_of(model) != "classification":
        return None
    classes = _typed(content, "classes", list)
    _require(all(isinstance(each, str | int | float) for each in classes), "classes")
    _require(2 <= len(set(classes)) == len(classes) <= 1000, "classes")
    return np.array(classes, dtype=object if any(isinstance(each, str) for each in classes) else None)


def _scaling(saved: dict[str, Any], layout: Layout, exact: bool) -> Scaling:
    try:
        mean, scale = (numbers(saved[key], key, 1, exact) for key in ("mean", "scale"))
    except InputError:
        raise _Altered("its `scaling` holds something other than numbers") from None
    _require(len(mean) == len(scale) == len(layout.features) and (scale > 0).all(), "scaling")
    return Scaling(mean, scale)


def _blank(content: dict[str, Any], model: Model, layout: Layout, exact: bool) -> Predictor:
    """What the machines' predictors have in common."""
    kernels, inputs = _typed(content, "kernels", list), _typed(content, "inputs", dict)
    _require([type(kernel) for kernel in kernels] == [str] * len(model.spaces), "kernels")
    names = new_vectors(model)
    _require(names and inputs.keys() == set(names), "inputs")
    _require(all(type(size) is int and 0 < size < _WIDEST for size in inputs.values()), "inputs")
    columns = {names[0]: layout.features, **layout.bound}
    _require(all(inputs[name] == len(each) for name, each in columns.items()), "inputs")
    dimensions = {name: inputs[name] for name in names}
    return Predictor(model.text, tuple(map(parse_kernel, kernels)), {}, dimensions, is_exact=exact)


def _machine(saved: Any, blank: Predictor, support_vectors: list[Any]) -> Machine:
    _require(isinstance(saved, dict), "machines")
    _require(isinstance(zero := saved["zero"], int | float) and 0 <= zero < math.inf, "zero")
    return Machine(predictor_json.from_json(saved, blank, support_vectors), zero)
