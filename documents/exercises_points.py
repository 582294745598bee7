"""Exercises on a few whole-numbered points. A draw is kept only if its exact answer is unique and tidy."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import Any

from sympy import Rational

from symsvm.derivations.duality.dualize import derive_model
from symsvm.derivations.language.models import load_model
from symsvm.solvers.perceptron import train
from symsvm.solvers.perceptron_rules import Rule
from symsvm.solvers.perceptron_study import Study, study
from symsvm.solvers.solution import Solution
from symsvm.solvers.solve import solve
from symsvm.solvers.working import notes

QUADRATICS = ("polynomial(degree=2, coef0=1)", "polynomial(degree=2, coef0=2)")
LARGEST_DENOMINATOR, LARGEST_NUMERATOR = 12, 60
COSTS = (Rational(1, 2), Rational(1), Rational(2))
MISTAKES, MOST_PASSES = range(4, 8), 4

Point = tuple[int, ...]


@dataclass(frozen=True)
class Data:
    """Labelled points, and what else a question gives."""

    x: tuple[Point, ...]
    y: tuple[int, ...]
    cost: Any = None
    kernel: str | None = None

    @property
    def identity(self) -> Hashable:
        """Swapping the labels or the order of the points, or changing C, does not make a new question."""
        pairs = list(zip(self.x, self.y, strict=True))
        classes = (frozenset(point for point, label in pairs if label == sign) for sign in (-1, 1))
        return frozenset(classes), self.kernel

    @property
    def model(self) -> str:
        return "hard-margin" if self.cost is None else "soft-margin"


@dataclass(frozen=True)
class MachineQuestion:
    data: Data
    solution: Solution

    @property
    def identity(self) -> Hashable:
        return self.data.identity


@dataclass(frozen=True)
class PerceptronQuestion:
    data: Data
    study: Study

    @property
    def identity(self) -> Hashable:
        return self.data.identity


def hard_margin(random: Random) -> MachineQuestion | None:
    data = _separable(random, random.choice((4, 5)), range(6))
    question = data and _machine(data)
    # A boundary along an axis can be read off the picture.
    return question if question and all(question.solution.values["w"]) else None


def soft_margin(random: Random) -> MachineQuestion | None:
    data = _separable(random, random.choice((4, 5)), range(5))
    question = data and _machine(Data(data.x, data.y, random.choice(COSTS)))
    if not question:
        return None
    multipliers, slacks, cost = (
        question.solution.values["alpha"],
        question.solution.values["xi"],
        question.data.cost,
    )
    bounded = [slack for multiplier, slack in zip(multipliers, slacks, strict=True) if multiplier == cost]
    is_instructive = 1 <= len(bounded) <= 2 and all(bounded) and any(0 < each < cost for each in multipliers)
    return question if is_instructive else None


def quadratic_kernel(random: Random) -> MachineQuestion | None:
    """On a line, with one class on both sides of the other."""
    line = sorted(random.sample(range(-4, 5), random.choice((4, 4, 5))))
    start, end = sorted(random.sample(range(1, len(line)), 2))
    sign = random.choice((-1, 1))
    labels = tuple(sign if start <= place < end else -sign for place in range(len(line)))
    return _machine(
        Data(tuple((value,) for value in line), labels, kernel=random.choice(QUADRATICS)), looseness=3
    )


def perceptron(random: Random) -> PerceptronQuestion | None:
    data, rule = _separable(random, 4, range(-2, 4)), Rule("plain")
    run = data and train(data.x, data.y, rule, max_passes=MOST_PASSES)
    if not (data and run and run.converged and run.mistakes in MISTAKES):
        return None
    studied = study(data.x, data.y, rule)
    guarantee = studied.guarantee
    is_tidy = guarantee and guarantee.separator and _is_tidy(guarantee.separator)
    return PerceptronQuestion(data, studied) if is_tidy else None


def _separable(random: Random, count: int, values: range) -> Data | None:
    """Distinct points, labelled by their side of a random line, with at least two on each side."""
    points = random.sample(list(product(values, repeat=2)), count)
    a, b = random.choice([normal for normal in product(range(-2, 3), repeat=2) if any(normal)])
    heights = [a * first + b * second for first, second in points]
    level = sorted(heights)[random.randrange(1, count - 2)]
    labels = tuple(1 if height > level else -1 for height in heights)
    return Data(tuple(points), labels) if labels.count(1) >= 2 else None


def _machine(data: Data, looseness: int = 1) -> MachineQuestion | None:
    givens = {"x": data.x, "y": data.y} | ({} if data.cost is None else {"C": data.cost})
    solution = solve(derive_model(load_model(data.model)), givens, data.kernel, exact=True)
    if solution.status != "optimal":
        return None
    values = solution.values
    is_tidy = _is_tidy([*values["alpha"], *values.get("w", ()), values["b"]], looseness)
    return MachineQuestion(data, solution) if is_tidy and not notes(solution) else None


def _is_tidy(numbers: Iterable[Any], looseness: int = 1) -> bool:
    return all(
        number.denominator <= looseness * LARGEST_DENOMINATOR
        and abs(number.numerator) <= looseness * LARGEST_NUMERATOR
        for number in numbers
    )
