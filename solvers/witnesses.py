"""Reading a ray of the dual as the rows that contradict each other."""

from __future__ import annotations

import numpy as np

from symsvm.derivations.numeric.arithmetic import RATIONAL, shown
from symsvm.derivations.numeric.dual import Dual, Lift
from symsvm.derivations.numeric.program import Array
from symsvm.solvers.infeasibility import Ray
from symsvm.solvers.recovery import explicit
from symsvm.solvers.solution import Witness


def witness_of(ray: Ray, exact: bool) -> Witness:
    dual = ray.dual
    direction, weights, point = ray.direction / abs(ray.direction).sum(), None, None
    for lift in dual.lifts.values():
        coefficients = lift.matrix @ direction + RATIONAL.number(0)
        if (signed := _class_weights(dual, lift, coefficients)) is not None:
            half = signed.sum() / 2
            direction, weights = direction / half, shown(signed / half, exact)
            if dual.instance.kernels[lift.space or 0].is_linear:
                point = shown(explicit(dual, lift, np.maximum(coefficients, 0) / half), exact)
            break
    multipliers = {name: shown(part, exact) for name, part in dual.layout.split(direction).items()}
    return Witness(multipliers, tuple(rows_with_multipliers(dual, direction).tolist()), weights, point)


def _class_weights(dual: Dual, lift: Lift, coefficients: Array) -> Array | None:
    """The coefficients over the labels, if they build the difference of a weighted sum of each class."""
    model = dual.instance.derivation.model
    if lift.space is None or model.features is None or model.target is None or model.target.kind != "label":
        return None
    points = dual.instance.embeddings[lift.space].layout
    if model.features.name not in points.places:
        return None
    signed: Array = (
        points.part(coefficients, model.features.name) * dual.instance.frame.values[model.target.name]
    )
    return signed if coefficients.sum() == 0 and signed.sum() == abs(coefficients).sum() > 0 else None


def rows_with_multipliers(dual: Dual, point: Array) -> Array:
    """The rows of the features at which some multiplier is not zero."""
    derivation, used = dual.instance.derivation, [np.zeros(0, int)]
    sets = (derivation.model.features or derivation.model).indices[:1]
    for each in derivation.dual.unknowns:
        axes = [axis for axis, index in enumerate(each.indices) if index.size == sets[0].size]
        used += [dual.layout.part(point, each.name).nonzero()[axis] for axis in axes]
    return np.unique(np.concatenate(used))
