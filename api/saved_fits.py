"""A fit as one JSON file. Loading one runs none of its content."""

from __future__ import annotations

import json
import math
import os
from dataclasses import asdict
from typing import Any, TypeVar, get_args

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
from symsvm.solvers.multiclass import Scheme, pairs
from symsvm.solvers.predictor import Predictor

FORMAT = "symsvm fit"
VERSION = 1
LARGEST_FILE = 1_000_000_000

Kind = TypeVar("Kind")


def saved_text(rule: DecisionRule) -> str:
    """One key a line, so that the head of the file can be read."""
    machines = [
        {"zero": machine.zero, "columns": machine.columns, "predictor": machine.predictor.to_json()}
        for machine in rule.machines
    ]
    content = {
        "format": FORMAT,
        "version": VERSION,
        "model_name": rule.model_name,
        "model": rule.model_text,
        "kernels": rule.kernels,
        "parameters": rule.parameters,
        "exact": rule.exact,
        "columns": asdict(rule.layout),
        "classes": rule.classes,
        "multiclass": rule.scheme,
        "scaling": rule.scaling and asdict(rule.scaling),
        "machines": machines,
    }
    lines = (f' "{key}": {json.dumps(plain(value), allow_nan=False)}' for key, value in content.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def load(path: PathLike) -> DecisionRule:
    """Read a fit that `fit.save("fit.json")` or `symsvm solve --save` wrote."""
    source = os.fspath(path)
    content = _content(source)
    try:
        return _rule(content)
    except KeyError as error:
        cause = f"it has no `{error.args[0]}`"
    except (ValueError, TypeError, ArithmeticError) as error:
        cause = getattr(error, "cause", str(error)).rstrip(".")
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
    machines = tuple(_machine(each, model, layout, exact) for each in _typed(content, "machines", list))
    _require(
        len(machines) == len(pairs(2 if classes is None else len(classes), content["multiclass"])), "machines"
    )
    kernels = tuple(_typed(content, "kernels", list))
    _require(all(each.predictor.kernels == tuple(map(parse_kernel, kernels)) for each in machines), "kernels")
    return DecisionRule(
        model_name=_typed(content, "model_name", str),
        model_text=model.text,
        kernels=kernels,
        parameters=_typed(content, "parameters", dict),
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
        raise ValueError(f"its `{key}` is not as it was saved")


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
    _require(width < 10**7 and (names is None or len(names) == width), "width")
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
        raise ValueError("its `scaling` holds something other than numbers") from None
    _require(len(mean) == len(scale) == len(layout.features) and (scale > 0).all(), "scaling")
    return Scaling(mean, scale)


def _machine(saved: Any, model: Model, layout: Layout, exact: bool) -> Machine:
    _require(isinstance(saved, dict), "machines")
    predictor, zero = Predictor.from_json(saved["predictor"]), saved["zero"]
    _require(predictor.model_text == model.text and predictor.is_exact == exact, "predictor")
    _require(isinstance(zero, int | float) and 0 <= zero < math.inf, "zero")
    columns = saved["columns"] and np.array(_positions(saved["columns"], len(layout.features), "columns"))
    _require(predictor.features == len(layout.features if columns is None else columns), "features")
    return Machine(predictor, zero, columns)
