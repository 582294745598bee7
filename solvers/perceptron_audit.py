"""Testing each inequality of Novikoff's proof on the weights of a real run."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from symsvm.solvers.perceptron import Replay, Run
from symsvm.solvers.perceptron_bound import Guarantee
from symsvm.solvers.perceptron_loop import to_integers

#: An audit follows this many updates one by one, and then goes to the last.
MOST_AUDITED = 20_000
_FLOAT_ALLOWANCE = 1 + 1e-7


@dataclass(frozen=True, eq=False)
class Audit:
    """The weights after some numbers of `updates`, in units of the rate, beside the best separator v.

    v is scaled so that its least functional margin is 1. `growth` is the most that an update adds to ‖w‖².
    """

    updates: tuple[int, ...]
    alignments: tuple[Any, ...]
    squared_lengths: tuple[Any, ...]
    growth: Any
    #: The first number of updates after which an inequality failed.
    failure: int | None
    within_bound: bool

    @property
    def holds(self) -> bool:
        return self.failure is None and self.within_bound


def audit(run: Run, guarantee: Guarantee) -> Audit:
    """After k updates: ⟨w, v⟩ ≥ k, ‖w‖² ≤ k·growth and ⟨w, v⟩² ≤ ‖w‖²‖v‖². Exact if the margin is."""
    rule, radius = run.rule, run.products.squared_radius
    growth = radius + rule.lift(radius) + 2 * abs(rule.threshold) / rule.rate
    allowance = 1 if guarantee.exact else _FLOAT_ALLOWANCE
    states = list(_states(run, guarantee))
    failures = (
        updates
        for updates, alignment, square in states
        if updates > alignment * allowance
        or square > updates * growth * allowance
        or alignment**2 > square * guarantee.squared_length * allowance
    )
    updates, alignments, squares = zip(*states, strict=True)
    within = run.mistakes <= guarantee.bound * allowance
    return Audit(updates, alignments, squares, growth, next(failures, None), within)


def _states(run: Run, guarantee: Guarantee) -> Iterator[tuple[int, Any, Any]]:
    """The number of updates, ⟨w, v⟩ and ‖w‖², from the start."""
    products, signs = run.products, run.signs.tolist()
    lift = run.rule.lift(products.diagonal.max(), products.scale)
    margins, scale = (
        to_integers(guarantee.functional_margins) if guarantee.exact else (guarantee.functional_margins, 1)
    )
    replay, alignment, square, updates = Replay(products, run.signs), 0, 0, 0

    def apply(row: int, times: int) -> None:
        nonlocal alignment, square, updates
        square += 2 * times * signs[row] * replay.inner(row) + times**2 * products.diagonal[row]
        replay.update(row, times)
        alignment, updates = alignment + times * margins[row], updates + times

    def state() -> tuple[int, Any, Any]:
        along = Fraction(alignment, scale) if guarantee.exact else alignment
        return updates, along, products.unscaled(square + lift * replay.total**2)

    remaining = run.counts.tolist()
    yield state()
    for position in run.history[:MOST_AUDITED]:
        apply(position % len(signs), 1)
        remaining[position % len(signs)] -= 1
        yield state()
    if any(remaining):
        for row, times in enumerate(remaining):
            if times:
                apply(row, times)
        yield state()
