"""A model's givens, gathered from a table and from values by name."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from symsvm.data import arrays
from symsvm.data.cells import listed, quoted
from symsvm.data.labels import Labels, identity
from symsvm.data.layouts import Layout
from symsvm.data.tables import Table
from symsvm.derivations.derivation import Derivation
from symsvm.derivations.errors import InputError, Place
from symsvm.derivations.model import Model
from symsvm.derivations.statements import Declaration
from symsvm.rules import Array, Scaling

MOST_CLASSES = 200
_KERNEL_CALLS = {
    "gamma": "rbf(gamma=2)",
    "sigma": "rbf(sigma=2)",
    "degree": "polynomial(degree=3)",
    "coef0": "polynomial(coef0=1)",
}


@dataclass(frozen=True, eq=False)
class Training:
    """What a model is solved on. Labels among the `givens` are ±1, and `labels` has the target's classes."""

    model: Model
    givens: Mapping[str, Any]
    labels: Labels | None
    scaling: Scaling | None
    table: Table | None
    #: The column names of features that came as a data frame.
    column_names: tuple[str, ...] | None

    @property
    def feature_names(self) -> tuple[str, ...]:
        return self.table.feature_names if self.table else self.column_names or ()

    @cached_property
    def layout(self) -> Layout:
        if self.table is not None:
            return self.table.layout
        features = self.model.features
        shape = np.shape(self.givens[features.name]) if features else (0, 0)
        width = shape[-1] if len(shape) > 1 else 1
        if self.model.target is None:
            return Layout(width, self.column_names, tuple(range(width)))
        names = self.column_names and (*self.column_names, self.model.target.name)
        return Layout(width + 1, names, tuple(range(width)), width)

    def describe_rows(self, rows: Any) -> str:
        if self.table is not None:
            return self.table.describe_rows(rows)
        return f"row{'s' * (len(rows) != 1)} {listed([str(row) for row in rows], most=12)}"


def gather(
    derivation: Derivation, table: Table | None, values: Mapping[str, Any], exact: bool, standardize: bool
) -> Training:
    model = derivation.model
    givens = dict(values)
    features, target = model.features, model.target
    if table is not None:
        givens = _with_table(model, table, givens, exact)
    labels = None
    if target is not None and target.kind == "label" and (table is not None or target.name in givens):
        from_table = table is not None and target.name not in givens
        found = table.labels if table and from_table else arrays.labels(givens[target.name], target.name)
        labels = _usable(found, derivation, table if from_table else None)
        givens[target.name] = np.sign(labels.signs)
    for given in model.givens:
        if given.kind == "label" and given != target and given.name in givens:
            givens[given.name] = _signs(givens[given.name], given.name, labels)
    names = arrays.column_names(givens.get(features.name)) if features else None
    scaling = _standardize(model, givens, exact) if standardize else None
    return Training(model, givens, labels, scaling, table, names)


def _with_table(model: Model, table: Table, values: dict[str, Any], exact: bool) -> dict[str, Any]:
    if table.dropped:
        kept = np.delete(np.arange(table.rows + len(table.dropped)), table.dropped)
        values = restricted(model, values, kept, len(kept) + len(table.dropped))
    columns = dict(table.roles.bound)
    if model.features is not None:
        columns[model.features.name] = table.roles.features
    if model.target is not None and model.target.kind != "label" and model.target.name not in values:
        values[model.target.name] = table.exact_targets if exact else table.targets
    for name, positions in columns.items():
        if name in values:
            raise InputError(f"`{name}` comes from the data, and is given a value too. Keep one.")
        values[name] = column_values(given_named(model, name), table, positions, exact)
    return values


def given_named(model: Model, name: str) -> Declaration:
    for given in model.givens:
        if given.name == name:
            return given
    known = listed([given.name for given in model.givens], most=20)
    close = [given.name for given in model.givens if given.name.casefold() == name.casefold()]
    hint = f" Did you mean `{close[0]}`?" if close else ""
    if name in _KERNEL_CALLS:
        hint = f" A kernel takes it in brackets, as in {_KERNEL_CALLS[name]}."
    raise InputError(
        f"the model {model.name} has no given named {quoted(name)}. Its givens are {known}.{hint}"
    )


def column_values(given: Declaration, table: Table, columns: tuple[int, ...], exact: bool) -> Array:
    """The value that a given takes from some columns."""
    is_matrix = len(given.indices) + (given.kind == "vector") > 1
    if not given.indices:
        raise InputError(f"`{given.name}` has no index, so it takes no column. Use --set {given.name}=VALUE.")
    if not is_matrix and len(columns) != 1:
        raise InputError(f"`{given.name}` has one value in each row, so it takes one column.")
    if given.kind == "label" and not is_matrix:
        labels = table.sheet.labels(columns[0])
        return labels.decode(labels.codes)
    values = table.numbers(columns, exact)
    if given.kind in ("positive", "nonnegative"):
        for row, column in np.argwhere(values <= 0 if given.kind == "positive" else values < 0)[:1].tolist():
            cause = f"`{given.name}` must be {given.kind}, but it is {values[row, column]} here. Correct it."
            raise table.sheet.error(row, columns[column], cause)
    return values if is_matrix else values[:, 0]


def _usable(labels: Labels, derivation: Derivation, table: Table | None) -> Labels:
    model = derivation.model
    assert model.target is not None
    name, place = (table.target_name, Place(table.source)) if table else (f"`{model.target.name}`", None)
    count = len(labels.classes)
    if count == 1:
        # One class is a slip, unless the model has no offset to absorb it or other labels to set against it.
        is_alone = sum(given.kind == "label" for given in model.givens) == 1
        sign = identity(labels.classes[0])
        if sign in (-1, 1) and not (is_alone and any(row.sign == "=" for row in derivation.rows)):
            return Labels(np.array([-1, 1]), labels.codes + (sign == 1))
        cause = f"every row of {name} has the class {quoted(labels.classes[0])}, and {model.name} needs two."
        raise InputError(f"{cause} For data of one class there are the models one-class and svdd.", place)
    if count > MOST_CLASSES or _is_quantity(labels):
        limit = f", past the limit of {MOST_CLASSES} classes" if count > MOST_CLASSES else ""
        cause = f"{name} has {count:,} different values in {len(labels.codes):,} rows{limit}."
        raise InputError(f"{cause} For a quantity use the model svr; for a class, check the target.", place)
    return labels


def _is_quantity(labels: Labels) -> bool:
    """Numbers that hardly repeat are measurements, and three are evidence enough if they are not whole."""
    count = len(labels.classes)
    if count == 2 or count * 2 <= len(labels.codes):
        return False
    values = [value for value in map(identity, labels.classes) if not isinstance(value, str)]
    return len(values) == count and (count > 10 or any(value.denominator > 1 for value in values))


def _signs(value: Any, name: str, target: Labels | None) -> Array:
    """A second label, coded as the target is where they have the same classes."""
    array = arrays.as_array(value, name)
    own = arrays.labels(array.ravel(), name)
    found = [identity(each) for each in own.classes]
    shared = [identity(each) for each in target.classes] if target is not None else []
    for order in (shared, [-1, 1], found):
        if len(order) == 2 and set(found) <= set(order):
            return np.array([2 * order.index(each) - 1 for each in found])[own.codes].reshape(array.shape)  # type: ignore[arg-type]
    raise InputError(f"`{name}` is a label, so it needs two classes, but it has {len(found)}.")


def _standardize(model: Model, givens: dict[str, Any], exact: bool) -> Scaling:
    """Scale the features, and with the same numbers every other set of points in their space."""
    features = model.features
    if features is None or features.name not in givens:
        raise InputError("there are no features to standardize.")
    points = arrays.numbers(givens[features.name], features.name, 2, exact)
    if not points.size:
        raise InputError(f"`{features.name}` is empty.")
    scaling = Scaling.of(points)
    givens[features.name] = scaling.apply(points)
    for given in next(space.givens for space in model.spaces if features in space.givens):
        if given != features and given.indices and given.name in givens:
            others = arrays.numbers(givens[given.name], given.name, 2, exact)
            # Points of another width are left for the solver to refuse.
            givens[given.name] = scaling.apply(others) if others.shape[1] == points.shape[1] else others
    return scaling


def restricted(model: Model, givens: Mapping[str, Any], rows: Array, total: int) -> dict[str, Any]:
    """The givens on some of the `total` rows, along every index that runs over the rows."""
    main = model.features or model.target
    result = dict(givens)
    for given in model.givens:
        axes = [
            axis for axis, index in enumerate(given.indices) if main and index.size == main.indices[0].size
        ]
        if not axes or givens.get(given.name) is None:
            continue
        array = arrays.as_array(givens[given.name], given.name)
        for axis in axes if array.ndim >= len(given.indices) else ():
            if array.shape[axis] != total:
                raise InputError(f"`{given.name}` has {array.shape[axis]} rows, but the data has {total}.")
            array = array.take(rows, axis)
        result[given.name] = array
    return result
