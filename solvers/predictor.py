"""A fitted decision function, with only the numbers that it needs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from sympy import Expr

from symsvm.derivations.algebra.nodes import Vector
from symsvm.derivations.algebra.written import symbols_in
from symsvm.derivations.errors import InputError
from symsvm.derivations.kernels.catalogue import Kernel
from symsvm.derivations.language.models import parse_model
from symsvm.derivations.model import Model
from symsvm.derivations.numeric.arithmetic import FLOATING, RATIONAL, Arithmetic, elementwise, to_sympy
from symsvm.derivations.numeric.bilinear import bilinear
from symsvm.derivations.numeric.evaluate import Compiled, tabulated
from symsvm.derivations.numeric.frames import Frame
from symsvm.derivations.numeric.givens import Givens, as_array, read_value
from symsvm.derivations.numeric.instances import Instance
from symsvm.derivations.numeric.program import Array
from symsvm.derivations.numeric.supports import Combination, Supports
from symsvm.derivations.numeric.translations import NEW, at_new_points, new_name
from symsvm.derivations.statements import Declaration
from symsvm.solvers.centring import Move, moved_by
from symsvm.solvers.certificate import TOLERANCE


@dataclass(frozen=True, eq=False)
class Rule:
    """A model's decision function, compiled."""

    model: Model
    expression: Expr
    new: tuple[Declaration, ...]
    #: The givens, unknowns and sizes that it mentions.
    names: tuple[str, ...]
    value: Compiled
    size: Compiled


@lru_cache(maxsize=256)
def rule_of(model_text: str) -> Rule:
    model = parse_model(model_text)
    if model.decision is None:
        raise InputError("the model has no `decision` line, so it predicts nothing")
    expression = bilinear(at_new_points(model.decision, model.givens))
    symbols = symbols_in(expression)
    new = tuple(given for given in model.givens if Vector(new_name(given.name)) in symbols)
    names = [symbol.name for symbol in symbols if not symbol.name.startswith("#")]
    names += [index.size.name for index in model.indices]
    value, size = (tabulated(expression, (NEW,), is_size) for is_size in (False, True))
    return Rule(model, expression, new, tuple(dict.fromkeys(names)), value, size)


@dataclass(frozen=True, eq=False)
class Predictor:
    """Its numbers are floats, or rationals where floats could not certify the fit and in exact mode."""

    model_text: str
    kernels: tuple[Kernel, ...]
    #: By name. A vector under a kernel that is not linear is a `Combination`.
    values: Mapping[str, Any]
    #: The number of components of each new point.
    dimensions: Mapping[str, int]
    arithmetic: Arithmetic = FLOATING
    #: What to take from each new point first, because the fit was made on centred data.
    origins: Mapping[str, Array] = field(default_factory=dict)
    is_exact: bool = False

    def __getstate__(self) -> dict[str, Any]:
        return {name: self.__dict__[name] for name in self.__dataclass_fields__}

    @property
    def rule(self) -> Rule:
        return rule_of(self.model_text)

    @property
    def fitted(self) -> Frame:
        """The values, in the number type that users see."""
        return self._precise if self.is_exact else self._rounded

    @property
    def features(self) -> int:
        return next(iter(self.dimensions.values()), 0)

    def decision(self, points: object, exact: bool = False) -> Array:
        """The function at each row. With several new vectors, `points` maps their names to their rows."""
        rule, new = self.rule, self._read(points)
        if exact:
            if not self.is_exact:
                raise InputError("this fit was not solved in exact mode, so it has no exact decisions")
            return elementwise(to_sympy, self._precisely(new, np.arange(new.sizes[NEW.size.name])))
        frame = self._rounded.extended(self._centred(new))
        with np.errstate(all="ignore"):
            decisions = np.asarray(rule.value(frame), float)
            if not self.arithmetic.is_float:
                # The fit needed more than floats, so its decision function may too.
                doubtful = np.flatnonzero(
                    ~(FLOATING.roundoff * rule.size(frame) <= TOLERANCE * abs(decisions))
                )
                if len(doubtful):
                    decisions[doubtful] = self._precisely(new, doubtful).astype(float)
        return decisions

    def term_sizes(self, points: object) -> Array:
        """The function at each row with every term made positive, which is the scale of its rounding."""
        with np.errstate(all="ignore"):
            return np.asarray(self.rule.size(self._rounded.extended(self.new_values(points))), float)

    def new_values(self, points: object) -> dict[str, Any]:
        """The checked points and their number, as a frame of floats holds them."""
        return self._centred(self._read(points))

    def formula(self) -> Expr:
        """The function of x1, x2, …, multiplied out where the kernel is a polynomial."""
        from symsvm.solvers.written_out import decision_formula

        return decision_formula(self)

    def _read(self, points: Any) -> Givens:
        names = list(self.dimensions)
        named = points if isinstance(points, Mapping) else dict.fromkeys(names[:1], points)
        if set(named) != set(names):
            raise InputError(f"the decision function takes new values of {' and '.join(names)}, by name")
        written, floats = {}, {}
        sizes: dict[str, tuple[int, str]] = {}
        for given in self.rule.new:
            name, dimension = given.name, self.dimensions[given.name]
            rows = as_array(name, named[name])
            is_one_point = rows.shape == (dimension,) or not rows.ndim
            rows = rows.reshape(1, -1) if is_one_point else rows
            written[name], floats[name] = read_value(replace(given, indices=(NEW,)), rows, sizes)
            if (found := floats[name].shape[1]) != dimension:
                raise InputError(f"the fit takes {dimension} features, but `{name}` has {found}")
        return Givens(written, floats, {NEW.size.name: sizes[NEW.size.name][0] if names else 1})

    def _centred(self, new: Givens) -> dict[str, Any]:
        centred = {
            new_name(given.name): moved_by(given, new, self.origins[given.name])
            if given.name in self.origins
            else new.floats[given.name]
            for given in self.rule.new
        }
        return {**new.sizes, **centred}

    def _precisely(self, new: Givens, rows: Array) -> Array:
        chosen = Givens(
            {n: each[rows] for n, each in new.written.items()},
            {n: each[rows] for n, each in new.floats.items()},
            {},
        )
        points = {
            new_name(name): chosen.rational(name) - RATIONAL.array(self.origins.get(name, 0))
            for name in new.floats
        }
        return np.asarray(self.rule.value(self._precise.extended({NEW.size.name: len(rows), **points})))

    @cached_property
    def _rounded(self) -> Frame:
        return self._frame({name: _rounded(value) for name, value in self.values.items()}, FLOATING)

    @cached_property
    def _precise(self) -> Frame:
        return self._frame(dict(self.values), self.arithmetic)

    def _frame(self, values: dict[str, Any], arithmetic: Arithmetic) -> Frame:
        geometries: dict[str, Supports] = {}
        for space, kernel in zip(self.rule.model.spaces, self.kernels, strict=True):
            if not kernel.is_linear:
                names = [vector.name for vector in (*space.givens, *space.unknowns)]
                geometries |= dict.fromkeys([*names, *map(new_name, names)], Supports(kernel))
        return Frame(values, arithmetic, geometries)


def _rounded(value: Any) -> Any:
    if isinstance(value, Combination):
        return Combination(_rounded(value.points), _rounded(value.coefficients))
    return value if isinstance(value, int) else np.asarray(value, float)[()]


def predictor_of(
    instance: Instance, frame: Frame, moves: tuple[Move, ...], is_exact: bool
) -> Predictor | None:
    """The decision function of the solution in `frame`. Only a solution in floats was centred by `moves`."""
    model, arithmetic = instance.derivation.model, frame.arithmetic
    if model.decision is None:
        return None
    rule = rule_of(model.text)
    values = {name: frame.values[name] for name in rule.names}
    origins = {given.name: move.origin for move in moves if move.is_vector for given in move.givens}
    for space, embedding in zip(model.spaces, instance.embeddings, strict=True):
        gram, names = embedding.gram, [given.name for given in space.givens]
        if not gram.kernel.is_linear:
            values |= {
                v.name: Combination.of(values[v.name], gram) for v in space.unknowns if v.name in values
            }
        if not arithmetic.is_float and names and names[0] in origins:
            # Under a kernel of distances the points can move now, which keeps their digits as floats.
            if gram.kernel.is_linear:
                origins = {name: origin for name, origin in origins.items() if name not in names}
            else:
                origin = arithmetic.array(origins[names[0]])
                vectors = [*names, *(vector.name for vector in space.unknowns)]
                values |= {name: _moved(values[name], origin) for name in vectors if name in values}
    return Predictor(
        model_text=model.text,
        kernels=instance.kernels,
        values=values,
        dimensions={given.name: frame.values[given.name].shape[-1] for given in rule.new},
        arithmetic=arithmetic,
        origins={given.name: origins[given.name] for given in rule.new if given.name in origins},
        is_exact=is_exact,
    )


def _moved(vector: Any, origin: Array) -> Any:
    return (
        replace(vector, points=vector.points - origin) if isinstance(vector, Combination) else vector - origin
    )
