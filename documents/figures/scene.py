"""What a figure needs to know about a solution, in floats."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sympy import S

from symsvm.derivations.algebra.calculus import derivative
from symsvm.derivations.algebra.tidy import tidy
from symsvm.derivations.algebra.written import free_indices, negative, over, substitute, symbols_in
from symsvm.derivations.numeric.evaluate import evaluate
from symsvm.documents.content import Inline, Labeller, formula, say
from symsvm.solvers.solution import Solution

Floats = NDArray[np.float64]

#: Beyond this ratio of the two features' ranges, equal axes would flatten the data into a line.
FLATTEST = 8


@dataclass(frozen=True)
class Names:
    """The user's words for the features, the classes in sort order, and the target."""

    features: Sequence[Inline] = ()
    classes: Sequence[Inline] = ()
    target: Inline = ""
    standardised: bool = False

    def axes(self, count: int, label: Labeller) -> list[str]:
        plain = [formula("x")] if count == 1 else [formula(f"x{k + 1}") for k in range(count)]
        names = self.features or plain
        return [
            label(say("figures.in-deviations", name=name) if self.standardised else name) for name in names
        ]

    def legend(self, count: int, label: Labeller) -> list[str]:
        signs = [formula("y = -1"), formula("y = +1")]
        numbered = [say("figures.class", number=k + 1) for k in range(count)]
        return [label(name) for name in self.classes or (signs if count == 2 else numbered)]


@dataclass(frozen=True)
class Scene:
    """`levels` are the edges of the band or tube, and `marked` the support vectors or the witness's rows."""

    solution: Solution
    names: Names
    points: Floats | None
    signs: Floats | None
    targets: Floats | None
    decisions: Floats | None
    decide: Callable[[Floats], Floats] | None
    levels: tuple[float, ...]
    marked: NDArray[np.intp]
    weights: Mapping[str, Floats]


def scene_of(solution: Solution, names: Names) -> Scene:
    model = solution.derivation.model
    has_places = (
        model.features and len(model.features.indices) == 1 and solution.kernels[0].name != "precomputed"
    )
    points = _floats(solution.givens[model.features.name]) if model.features and has_places else None
    column = _floats(solution.givens[model.target.name]) if model.target else None
    is_label = model.target is not None and model.target.kind == "label"
    return Scene(
        solution,
        names,
        points,
        signs=column if is_label else None,
        targets=None if is_label else column,
        decisions=None if solution.decisions is None else _floats(solution.decisions),
        decide=_decider(solution),
        levels=_band(solution) if is_label else _tube(solution),
        marked=np.array(solution.witness.rows if solution.witness else solution.support, dtype=np.intp),
        weights=_weights(solution),
    )


def is_to_scale(points: Floats) -> bool:
    """Whether the two features can share one scale."""
    spans = np.ptp(points, axis=0)
    return bool(spans.min() == 0 or spans.max() <= FLATTEST * spans.min())


def _floats(values: Any) -> Floats:
    return np.asarray(values, dtype=float)


def _decider(solution: Solution) -> Callable[[Floats], Floats] | None:
    """The decision function, if the features are all that it needs."""
    model, predictor = solution.derivation.model, solution.predictor
    if predictor is None or model.decision is None:
        return None
    new = [
        g for g in model.givens if g.kind == "vector" and g.indices and g.symbol in symbols_in(model.decision)
    ]
    return (lambda points: _floats(predictor.decision(points))) if new == [model.features] else None


def _band(solution: Solution) -> tuple[float, ...]:
    if solution.margin is None:
        return ()
    edge = float(solution.margin) * float(next(iter(solution.squared_norms.values()))) ** 0.5
    return (-edge, edge)


def _tube(solution: Solution) -> tuple[float, ...]:
    """How far a target may lie from the decision before a constraint needs its slack."""
    model, primal = solution.derivation.model, solution.derivation.primal
    if model.target is None or model.features is None or model.decision is None or solution.decisions is None:
        return ()
    fitted = substitute(model.decision, {model.features.symbol: model.features.entry})
    exact_fit = {model.target.entry: fitted} | {
        each.entry: S.Zero for each in primal.unknowns if each.indices
    }
    values, edges = {**solution.givens, **solution.values}, set()
    for relation in (constraint.relation for constraint in primal.constraints):
        slope = tidy(derivative(relation.surplus, model.target.entry))
        if slope.is_Rational and slope != 0:
            edge = tidy(negative(over(substitute(relation.surplus, exact_fit), slope)))
            if not free_indices(edge) and all(symbol.name in values for symbol in symbols_in(edge)):
                edges.add(float(evaluate(edge, values, exact=solution.exact)))
    return tuple(sorted(edges - {0.0}))


def _weights(solution: Solution) -> dict[str, Floats]:
    """The multipliers that prove the solution optimal, or that prove there is none."""
    unknowns = [unknown.name for unknown in solution.derivation.dual.unknowns]
    source = solution.witness.multipliers if solution.witness else solution.values
    return {name: _floats(source[name]).ravel() for name in unknowns if name in source}
