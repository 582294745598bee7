"""Fits and predictions as a few lines for a terminal."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from typing import Any

import numpy as np

from symsvm.data.cells import counted
from symsvm.documents.safety import columns, printable
from symsvm.explanations import explain, number, point
from symsvm.fits import Fit, MulticlassFit
from symsvm.predicting import Prediction
from symsvm.rules import task_of
from symsvm.solvers.solution import Solution
from symsvm.trained import Trained

#: More machines than this are summarised.
MOST_SHOWN = 20
_LONG_DECIMAL = re.compile(r"\d+\.\d{12,}(?:e[-+]?\d+)?")


def summary(fit: Trained) -> str:
    table = fit.training.table
    parts = [table.summary(classes=fit.classes is not None)] if table else []
    parts.append(f"{_problem(fit)}\n{_status(fit)}")
    if isinstance(fit, Fit):
        parts += [
            grid([*_results(fit), *_training_score(fit)], "<<"),
            _rows(fit),
            *map(_wrapped, explain(fit)),
        ]
    elif isinstance(fit, MulticlassFit):
        parts += [_machines(fit), grid(list(_training_score(fit)), "<<"), *map(_wrapped, _troubles(fit))]
    return "\n\n".join(filter(None, parts))


def prediction_summary(prediction: Prediction, with_rows: bool = False) -> str:
    table = prediction.table
    lines = [table.summary(classes=False), *prediction.notes] if table else []
    score = _score(prediction.scores, prediction.scored)
    if prediction.rule.task == "novelty":
        score = _outside(prediction.decision)
    elif table and not score and not with_rows:
        lines.append("It has no target, so there is no score.")
    rows = ""
    if with_rows:
        header, *cells = prediction.cells(number)
        rows = grid([header, *cells], ">" * len(header))
    return "\n\n".join(filter(None, ["\n".join(lines), rows, grid([score], "<<") if score else ""]))


def grid(rows: Sequence[Sequence[str]], align: str) -> str:
    """Cells in columns, each to the left (<) or to the right (>)."""
    padded = [_padded(texts, side) for texts, side in zip(zip(*rows, strict=True), align, strict=False)]
    return "\n".join(("  " + "  ".join(row)).rstrip() for row in zip(*padded, strict=True))


def _padded(texts: Sequence[str], side: str) -> list[str]:
    shown = {text: text if text.isascii() and text.isprintable() else printable(text) for text in texts}
    widths = {text: len(each) if each.isascii() else columns(each) for text, each in shown.items()}
    widest = max(widths.values())
    gaps = (" " * (widest - widths[text]) for text in texts)
    return [
        shown[text] + gap if side == "<" else gap + shown[text] for text, gap in zip(texts, gaps, strict=True)
    ]


def _wrapped(text: str) -> str:
    return textwrap.fill(printable(text), 100, break_long_words=False, break_on_hyphens=False)


def _problem(fit: Trained) -> str:
    model, first = fit.training.model, fit.solutions[0]
    parts = [model.name]
    for space, kernel in zip(model.spaces, first.kernels, strict=True):
        where = f" for {space.givens[0].name}" if len(model.spaces) > 1 and space.givens else ""
        text = kernel.name if kernel.function else kernel.text
        parts.append(f"kernel {_LONG_DECIMAL.sub(lambda long: number(float(long[0])), text)}{where}")
    scalars = (given.name for given in model.givens if not given.indices and given.kind != "vector")
    parts += [f"{name} = {number(first.givens[name])}" for name in scalars]
    if fit.training.scaling is not None:
        parts.append("standardised features")
    if isinstance(fit, MulticlassFit):
        parts.append({"ovo": "one-versus-one", "ovr": "one-versus-rest"}[fit.multiclass.scheme])
    return f"Model: {', '.join(parts)}"


def _status(fit: Trained) -> str:
    certificates = [each.certificate for each in fit.solutions if each.certificate is not None]
    if len(certificates) < len(fit.solutions):
        return f"Status: {fit.status}"
    solvers = " and ".join(dict.fromkeys(each.solver for each in fit.solutions))
    gap = max(float(each.gap) for each in certificates)
    evidence = f"{'largest ' if len(certificates) > 1 else ''}relative gap {gap:.1e}"
    if all(each.holds and each.arithmetic == "rational" for each in certificates):
        evidence = "every KKT condition verified in rational arithmetic"
    return f"Status: {fit.status} ({evidence}; {solvers} on the {fit.solutions[0].form})"


def _results(fit: Fit) -> Iterator[tuple[str, str]]:
    solution = fit.solution
    if solution.certificate is None:
        return
    yield "objective", _both(solution.primal_objective, digits=12)
    for unknown in fit.training.model.problem.unknowns:
        if unknown.indices:
            continue
        if unknown.name in solution.values and unknown.kind == "vector":
            lines = textwrap.wrap(point(solution.values[unknown.name]), 78, break_long_words=False)
            yield from zip(chain([unknown.name], repeat("")), lines, strict=False)
        elif unknown.name in solution.values:
            yield unknown.name, _both(solution.values[unknown.name])
        elif unknown.name in solution.squared_norms:
            yield f"‖{unknown.name}‖²", _both(solution.squared_norms[unknown.name])
    if solution.margin is not None:
        yield "margin", f"{_both(solution.margin)}, so the band is {number(solution.width)} wide"
    rows = solution.support
    where = f": {fit.training.describe_rows(rows)}" if 0 < len(rows) <= 12 < solution.rows else ""
    yield "support vectors", f"{len(rows):,} of {counted(solution.rows, 'row')}{where}"


def _both(value: Any, digits: int = 6) -> str:
    """An exact number with its decimal beside it."""
    is_plain = isinstance(value, float) or getattr(value, "is_Integer", False)
    return number(value, digits) if is_plain else f"{number(value)} ≈ {float(value):.{digits}g}"


def _training_score(fit: Trained) -> Iterator[tuple[str, str]]:
    if score := _score(fit.scores, fit.rows):
        yield f"training {score[0]}", score[1]
    elif fit.decisions is not None and fit.can_predict:
        yield _outside(fit.decisions)


def _outside(decisions: Any) -> tuple[str, str]:
    return "decision below 0", f"{int((decisions < 0).sum()):,} of {counted(len(decisions), 'row')}"


def _score(scores: dict[str, Any], rows: int) -> tuple[str, ...]:
    if "accuracy" in scores:
        return (
            "accuracy",
            f"{100 * scores['accuracy']:.4g}% ({scores['correct']:,} of {counted(rows, 'row')})",
        )
    if "rmse" in scores:
        return "error", f"{number(scores['rmse'])} root mean square, {number(scores['mae'])} mean absolute"
    return ()


def _rows(fit: Fit) -> str:
    """Each row with its multipliers, for a problem small enough to check by hand."""
    solution, model, labels = fit.solution, fit.training.model, fit.training.labels
    if solution.certificate is None or not 0 < solution.rows <= 12 or model.features is None:
        return ""
    size, table = model.features.indices[0].size, fit.training.table
    shown: dict[str, Any] = {"row": range(solution.rows)}
    if table is not None and table.sheet.lines is not None:
        shown["line"] = table.sheet.lines
    if model.target is not None:
        shown[model.target.name] = (
            labels.decode(labels.codes) if labels else solution.givens[model.target.name]
        )
    for each in (*solution.derivation.dual.unknowns, *model.problem.unknowns):
        if [index.size for index in each.indices] == [size] and each.name in solution.values:
            shown[each.name] = solution.values[each.name]
    if fit.decisions is not None and np.shape(fit.decisions) == (solution.rows,):
        shown["decision"] = fit.decisions
        if task_of(model) == "classification" and fit.can_predict:
            shown["predicted"] = fit.predicted
    cells = zip(*([number(value) for value in column] for column in shown.values()), strict=True)
    return grid([list(shown), *cells], ">" * len(shown))


def _machines(fit: MulticlassFit) -> str:
    rows = [["+1", "−1", "rows", "status", "objective", "margin", "support vectors"]]
    rows += [[*_sides(machine), *_figures(machine.solution)] for machine in fit.machines[:MOST_SHOWN]]
    more = len(fit.machines) - MOST_SHOWN
    return grid(rows, "<<><>>>") + (
        f"\n  … and {more:,} more machines; --json lists all." if more > 0 else ""
    )


def _sides(machine: Fit) -> tuple[str, ...]:
    return machine.training.labels.names[::-1] if machine.training.labels else ()


def _figures(solution: Solution) -> list[str]:
    values = (
        solution.primal_objective,
        solution.margin,
        len(solution.support) if solution.certificate else None,
    )
    return [str(solution.rows), solution.status, *("–" if each is None else number(each) for each in values)]


def _troubles(fit: MulticlassFit) -> list[str]:
    """What needs saying of the machines that are not optimal, or not unique."""
    troubled = [each for each in fit.machines if each.status != "optimal" or each.solution.intervals]
    return [f"{' against '.join(_sides(each))}: {' '.join(explain(each))}" for each in troubled[:5]]
