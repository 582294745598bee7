"""Checking the user's numbers against a model's declarations."""

from __future__ import annotations

import operator
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from fractions import Fraction
from typing import Any

import numpy as np

from symsvm.derivations.errors import InputError
from symsvm.derivations.model import Model
from symsvm.derivations.numeric.arithmetic import FLOATING, RATIONAL, Irrational, elementwise, rational
from symsvm.derivations.numeric.bilinear import bilinear
from symsvm.derivations.numeric.evaluate import compiled
from symsvm.derivations.numeric.frames import Frame
from symsvm.derivations.numeric.program import Array
from symsvm.derivations.statements import Declaration, Relation

#: Products of a few such numbers are still floats.
LARGEST = 1e100
#: Sparse input is made dense, up to this many entries.
MAX_DENSE_ENTRIES = 200_000_000
_LONG_EXPONENT = re.compile(r"[eE][-+]?[0_]*[1-9][\d_]{3}")
_COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True, eq=False)
class Givens:
    """Every given of a model, as it was written and as floats, with the sizes of the index sets."""

    written: Mapping[str, Array]
    floats: Mapping[str, Any]
    sizes: Mapping[str, int]
    _rationals: dict[str, Any] = field(default_factory=dict)

    def rational(self, name: str, strict: bool = False) -> Any:
        """A given as fractions. Unless `strict`, an irrational number counts as its float."""
        if name not in self._rationals:
            self._rationals[name] = self._as_fractions(name, strict)[()]
        return self._rationals[name]

    def _as_fractions(self, name: str, strict: bool) -> Array:
        written = self.written[name]
        if written.dtype.kind in "OU" and any(_is_unwieldy(value) for value in written.flat):
            raise InputError(f"`{name}` has an exponent of more than three digits, which is the limit")
        try:
            return elementwise(rational, written)
        except Irrational:
            if strict:
                raise
            return elementwise(rational, self.floats[name])


def _is_unwieldy(value: object) -> bool:
    return not hasattr(value, "denominator") and bool(_LONG_EXPONENT.search(str(value)))


def bind(model: Model, values: Mapping[str, object]) -> Givens:
    """The model's givens from values by name and from its defaults."""
    declared = {given.name: given for given in model.givens}
    for name in values.keys() - declared.keys():
        raise InputError(_not_a_given(name, model))
    written, floats = {}, {}
    sizes: dict[str, tuple[int, str]] = {}
    for name, given in declared.items():
        written[name], floats[name] = read_value(given, _value_or_default(given, values, model), sizes)
        _require_kind(given, floats[name])
    for index in model.indices:
        if index.size.name not in sizes:
            raise InputError(f"no given is indexed by {index}, so the data does not say what {index.size} is")
    lengths = {name: length for name, (length, _) in sizes.items()}
    for number, space in enumerate(model.spaces):
        lengths[dimension_name(number)] = _dimension(
            {given.name: floats[given.name] for given in space.givens}
        )
    return Givens(written, floats, lengths)


def dimension_name(space: int) -> str:
    """The name under which a frame holds the number of components of a space's vectors."""
    return f"#dimension{space}"


def read_value(declared: Declaration, value: object, sizes: dict[str, tuple[int, str]]) -> tuple[Array, Any]:
    """A value as written and as floats. `sizes` gathers each index set's size, and who first showed it."""
    name = declared.name
    written = as_array(name, value)
    axes = len(declared.indices) + (declared.kind == "vector")
    if written.ndim == axes - 1 and declared.kind == "vector":
        written = written[..., None]
    elif written.ndim == axes + 1 and written.shape[-1] == 1:
        written = written[..., 0]
    elif written.ndim == 0 and declared.kind not in ("vector", "label"):
        shape = [sizes[index.size.name][0] for index in declared.indices if index.size.name in sizes]
        written = np.broadcast_to(written, shape) if shape else written
    if written.ndim != axes:
        raise InputError(f"`{name}` must be {_expected(declared)}, but it has shape {written.shape}")
    if not written.size:
        raise InputError(f"`{name}` is empty: it has shape {written.shape}")
    for index, length in zip(declared.indices, written.shape, strict=False):
        size, source = sizes.setdefault(index.size.name, (length, name))
        if size != length:
            raise InputError(
                f"`{name}` has {length} entries along the index {index}, but `{source}` has {size}"
            )
    return written, _as_floats(name, written)


def require_conditions(conditions: tuple[Relation, ...], frame: Frame) -> None:
    """Refuse numbers for which the derivation does not hold."""
    for link in (link for condition in conditions for link in condition.links):
        sides = (compiled(bilinear(side), link.indices)(frame) for side in link.sides)
        holds = np.asarray(_COMPARISONS[link.sign](*sides))
        if not holds.all():
            from symsvm.derivations.language.writing import relation_text

            where = f" at {position(np.argmin(holds), holds.shape)}" if holds.ndim else ""
            raise InputError(f"the model's dual needs {relation_text(link)}, which is false{where}")


def position(flat: Any, shape: tuple[int, ...]) -> str:
    """Where an entry is, for a message. Rows count from 0, as they do in results."""
    place = [int(each) for each in np.unravel_index(flat, shape)]
    return f"row {place[0]}" if len(place) == 1 else f"entry {place}"


def _value_or_default(given: Declaration, values: Mapping[str, object], model: Model) -> object:
    value = values.get(given.name)
    if value is not None:
        return value
    if given.default is None:
        raise InputError(f"the model {model.name} needs `{given.name}`: {_expected(given)}")
    if given.default.is_Rational:
        return Fraction(given.default.p, given.default.q)
    try:
        return compiled(given.default)(Frame({}, RATIONAL))
    except Irrational:
        return given.default if given.default.is_number else compiled(given.default)(Frame({}, FLOATING))


def _not_a_given(name: str, model: Model) -> str:
    names = [given.name for given in model.givens]
    close = get_close_matches(str(name), names, 1) or [n for n in names if n.lower() == str(name).lower()]
    role = "finds" if name in model.declarations else "has no given named"
    hint = f" Did you mean `{close[0]}`?" if close else ""
    return f"the model {model.name} {role} `{name}`. Its givens are {', '.join(names)}.{hint}"


def _expected(declared: Declaration) -> str:
    each = {"vector": "one row of numbers", "label": "one label, -1 or +1,"}.get(declared.kind, "one number")
    indices = " and ".join(index.name for index in declared.indices)
    return f"{each} for each {indices}" if indices else each.rstrip(",")


def as_array(name: str, value: Any) -> Array:
    if hasattr(value, "toarray"):
        if np.prod(value.shape, dtype=float) > MAX_DENSE_ENTRIES:
            raise InputError(f"`{name}` has more than {MAX_DENSE_ENTRIES:,} entries, which is the limit")
        value = value.toarray()
    if isinstance(value, np.ma.MaskedArray):
        value = np.ma.filled(value.astype(float), np.nan)
    try:
        return np.asarray(value)
    except ValueError:
        raise InputError(f"the rows of `{name}` are not all of one length") from None


def _as_floats(name: str, written: Array) -> Any:
    if written.dtype.kind not in "fiubOU":
        raise InputError(f"`{name}` must hold real numbers, not {written.dtype}")
    try:
        floats = np.asarray(written, float, order="C")
    except (ValueError, TypeError, OverflowError):
        floats = elementwise(_float_or_nan, written).astype(float)
    if floats.ndim == 0:
        if abs(floats[()]) <= LARGEST:
            return floats[()]
    elif floats.min() >= -LARGEST and floats.max() <= LARGEST:
        return floats
    first = np.argmin(abs(floats) <= LARGEST)
    where = f" at {position(first, floats.shape)}" if floats.ndim else ""
    value = written.flat[first]
    shown = repr(str(value)[:40]) if isinstance(value, str) else str(value)[:40]
    if np.isfinite(floats.flat[first]):
        raise InputError(f"`{name}` is {shown}{where}, past the limit of {LARGEST:g}. Rescale it")
    raise InputError(f"`{name}` is {shown}{where}, where a finite number is needed")


def _float_or_nan(value: Any) -> float:
    try:
        return float(Fraction(value) if isinstance(value, str) and "/" in value else value)
    except (ValueError, TypeError, ZeroDivisionError, OverflowError):
        return np.nan


def _require_kind(given: Declaration, values: Any) -> None:
    kind = given.kind
    if kind in ("real", "vector"):
        return
    fits = abs(values) == 1 if kind == "label" else values > 0 if kind == "positive" else values >= 0
    if not fits.all():
        first = np.argmin(fits)
        need = {"label": "-1 or +1", "positive": "positive", "nonnegative": "at least 0"}[kind]
        where = f" at {position(first, values.shape)}" if values.ndim else ""
        raise InputError(f"`{given.name}` must be {need}, but it is {values.flat[first]:g}{where}")


def _dimension(vectors: Mapping[str, Array]) -> int:
    first = next(iter(vectors), None)
    dimension = vectors[first].shape[-1] if first else 0
    for name, values in vectors.items():
        if values.shape[-1] != dimension:
            raise InputError(
                f"`{name}` has {values.shape[-1]} components but `{first}` has {dimension}, "
                "and the model puts them in one space"
            )
    return int(dimension)
