"""A perceptron on data: decide first whether it can converge, then train it, then audit the bound."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from symsvm.derivations.errors import CheckFailed, InputError
from symsvm.derivations.kernels.catalogue import Kernel
from symsvm.derivations.kernels.validity import guarantee as proved_kind
from symsvm.solvers.perceptron import Run, as_fractions, train
from symsvm.solvers.perceptron_audit import Audit, audit
from symsvm.solvers.perceptron_bound import Guarantee, Overlap, examine
from symsvm.solvers.perceptron_loop import products_of
from symsvm.solvers.perceptron_rules import Rule

#: By default a run stops after this many passes or this many samples, whichever comes first.
MOST_PASSES, MOST_SAMPLES = 1_000_000, 100_000_000
#: The same, where no theorem promises an end, and where it is proved that there is none.
UNPROMISED_PASSES, UNPROMISED_SAMPLES = 1000, 1_000_000
HOPELESS_PASSES, HOPELESS_SAMPLES = 1000, 10_000
#: A bound above this is announced before training starts.
LONG_RUN = 1_000_000


@dataclass(frozen=True)
class Study:
    """A run, with the bound and its audit on separable data, or the overlap on other data."""

    run: Run
    guarantee: Guarantee | None = None
    audit: Audit | None = None
    overlap: Overlap | None = None

    @property
    def status(self) -> Literal["converged", "not separable", "stopped"]:
        if self.run.converged:
            return "converged"
        return "not separable" if self.overlap else "stopped"


def study(
    points: Any,
    labels: Any,
    rule: Rule,
    kernel: Kernel | None = None,
    max_passes: int | None = None,
    announce: Callable[[str], object] | None = None,
) -> Study:
    """`announce` is told, before training, of a run that may be very long."""
    points, signs = as_fractions(points), np.asarray(labels, np.int64)
    kernel = _usable(kernel, points, rule)
    is_positive = kernel is None or proved_kind(kernel) == "positive"
    products = products_of(points, kernel)
    finding = examine(points, signs, rule, kernel, products) if is_positive else None

    def run(most_passes: int, most_samples: int, watch: bool) -> Run:
        limit = max(2, min(most_passes, most_samples // len(signs)))
        limit = min(limit, max_passes or limit) if isinstance(finding, Overlap) else max_passes or limit
        if announce and isinstance(finding, Guarantee) and finding.bound > LONG_RUN:
            announce(_announcement(finding, limit))
        return train(points, signs, rule, kernel, max_passes=limit, watch=watch, products=products)

    if finding is None:
        return Study(run(UNPROMISED_PASSES, UNPROMISED_SAMPLES, watch=False))
    if isinstance(finding, Overlap):
        return Study(run(HOPELESS_PASSES, HOPELESS_SAMPLES, watch=True), overlap=finding)
    trained = run(MOST_PASSES, MOST_SAMPLES, watch=False)
    audited = audit(trained, finding)
    if not audited.holds:
        raise CheckFailed(f"the run broke Novikoff's bound by update {audited.failure or trained.mistakes}.")
    return Study(trained, finding, audited)


def _usable(kernel: Kernel | None, points: Any, rule: Rule) -> Kernel | None:
    if kernel is None or kernel.is_linear:
        return None
    if kernel.formula is None:
        raise InputError("the perceptron needs a built-in kernel or a formula in x and z.")
    kernel = kernel.fitted(points.astype(float))
    if rule.name == "radius" and proved_kind(kernel) != "positive":
        raise InputError(
            f"the rule radius needs lengths in feature space, and {kernel.text} is not proved to have one. "
            "Use the rule plain, or another kernel."
        )
    return kernel


def _announcement(guarantee: Guarantee, limit: int) -> str:
    bound = Fraction(guarantee.bound)
    return (
        "The data is separable, but Novikoff's bound allows "
        f"{Decimal(bound.numerator) / bound.denominator:.3g} mistakes, so this run may be very long. "
        f"It stops after {limit:,} passes; --max-passes sets that limit."
    )
