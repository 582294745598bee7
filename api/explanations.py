"""Why a fit has no solution, or more than one, in words."""

from __future__ import annotations

from typing import Any

from symsvm.data.cells import listed
from symsvm.fits import Fit
from symsvm.json_values import exact_text
from symsvm.solvers.solution import Interval, Note, Solution, ValidRange
from symsvm.solvers.working import notes


def number(value: Any, digits: int = 6) -> str:
    """A float to a few digits, and anything else as it prints."""
    return f"{value + 0.0:.{digits}g}" if isinstance(value, float) else exact_text(value)


def point(values: Any, most: int = 20) -> str:
    more = f", … {len(values) - most:,} more" if len(values) > most else ""
    return f"({', '.join(map(number, values[:most]))}{more})"


def explain(fit: Fit) -> list[str]:
    solution = fit.solution
    if solution.status == "infeasible":
        return [_infeasible(fit)]
    if solution.status == "unbounded":
        return [failure(solution)]
    if solution.status == "uncertified":
        return [_uncertified(solution)]
    return [_note(note, fit) for note in notes(solution)]


def failure(solution: Solution) -> str:
    """Why there is nothing to predict with, where the rows have no names."""
    if solution.status == "unbounded":
        ranges = map(_valid_range, solution.valid_ranges)
        return " ".join(["The objective has no bound on this data, so there is no optimum.", *ranges])
    if solution.status == "infeasible":
        return "No point satisfies every constraint. Allow slack, with a finite C."
    return f"No solver reached an answer that could be verified. {_advice(solution)}"


def _advice(solution: Solution) -> str:
    if solution.is_indefinite:
        return (
            "The kernel is indefinite on this data, so with unlimited multipliers, as under a hard margin, "
            "the dual may have no maximum. Use a model with slack and a moderate C, or a kernel such as rbf."
        )
    return "Standardize the features, or make the problem milder, with slack or a smaller C."


def _infeasible(fit: Fit) -> str:
    witness, training = fit.solution.witness, fit.training
    if witness is None:
        return "No point satisfies every constraint."
    rows = training.describe_rows(witness.rows)
    if witness.weights is None:
        culprits = f" Those of {rows} contradict each other." if witness.rows else ""
        return f"No point satisfies every constraint.{culprits} Relax them with a slack variable."
    if witness.point is None:
        where = "In the kernel's feature space, their convex hulls share a point."
    else:
        units = " (standardised)" if training.scaling else ""
        where = f"The point {point(witness.point, 6)}{units} lies in both convex hulls."
    weights = ", ".join(number(witness.weights[row]) for row in witness.rows)
    mean = (
        f" It is each class's mean of those rows, weighted by {weights}." if len(witness.rows) <= 12 else ""
    )
    cause = f"{rows.capitalize()} make the two classes overlap, so no hard margin exists."
    return f"{cause} {where}{mean} Try --model soft-margin, or another kernel."


def _valid_range(valid: ValidRange) -> str:
    return f"Here {valid.parameter} is {number(valid.value)}, and it must be {_between(valid.interval)}."


def _between(interval: Interval) -> str:
    if interval.low is None:
        return "anything" if interval.high is None else f"at most {number(interval.high, 10)}"
    if interval.high is None:
        return f"at least {number(interval.low, 10)}"
    return f"from {number(interval.low, 10)} to {number(interval.high, 10)}"


def _uncertified(solution: Solution) -> str:
    if solution.certificate is None:
        return failure(solution)
    residuals = {"duality gap": solution.certificate.gap, **solution.certificate.residuals}
    worst = max(residuals, key=lambda name: float(residuals[name]))
    cause = f"its largest relative error is {float(residuals[worst]):.1e}, in the {worst}"
    return f"This is the best point found, and it could not be proved optimal: {cause}. {_advice(solution)}"


def _is_midpoint(value: Any, interval: Interval) -> bool:
    if value is None or interval.low is None or interval.high is None:
        return False
    return bool(abs(interval.low + interval.high - 2 * value) <= 1e-9 * (interval.high - interval.low))


def _note(note: Note, fit: Fit) -> str:
    name = note.name
    if note.kind == "interval":
        interval = fit.solution.intervals[name]
        others = [other for other in fit.solution.intervals if other != name]
        jointly = f", with {listed(others)} to match" if others else ""
        value = (
            f" The value {number(fit.solution.values[name])} is used." if name in fit.solution.values else ""
        )
        if _is_midpoint(fit.solution.values.get(name), interval):
            value = " The midpoint is used."
        return f"{name} is not unique: it can be {_between(interval)}{jointly}.{value}"
    if note.kind == "multipliers-not-unique":
        return "The multipliers are not unique: others give the same solution."
    if note.kind == "on-margin-without-multiplier":
        rows = fit.training.describe_rows(note.rows).capitalize()
        verb = "lies" if len(note.rows) == 1 else "lie"
        return f"{rows} {verb} on the margin with {name or 'the multiplier'} = 0."
    if note.kind == "zero-vector":
        return f"{name} = 0, so the decision ignores the features and the margin is undefined."
    return "The kernel is indefinite, so this point meets the KKT conditions but need not be an optimum."
