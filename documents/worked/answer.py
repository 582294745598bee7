"""From the multipliers to the linear system, the unknowns, the margin and the decision function."""

from collections.abc import Iterator

import numpy as np
from sympy import Add, Expr

from symsvm.derivations.algebra.nodes import Feature, Norm
from symsvm.derivations.algebra.written import plus, rebuild, times
from symsvm.derivations.statements import Declaration, Relation
from symsvm.documents.content import (
    Block,
    Code,
    Display,
    Inline,
    Items,
    Paragraph,
    Series,
    Table,
    Text,
    formula,
    say,
)
from symsvm.documents.worked.numbers import (
    MOST_COMPONENTS,
    MOST_LISTED,
    brief,
    entry_at,
    point,
    row_numbers,
    with_decimal,
)
from symsvm.documents.worked.problems import entries, is_linear, shape, steps_for
from symsvm.documents.worked.source import Source, score_sentences
from symsvm.solvers.solution import Interval, Note, Solution
from symsvm.solvers.working import LinearSystem, coefficients, notes, support_system

#: With more support vectors than this, their linear system is not even formed.
MOST_SUPPORTS = 200
MOST_EQUATIONS, MOST_TERMS, MOST_WEIGHTS = 10, 40, 20


def multiplier_blocks(solution: Solution) -> Iterator[Block]:
    support = solution.support
    found = say(f"solution.multipliers.{solution.form}", solver=Code(solution.solver))
    rows = say("solution.multipliers.support", count=len(support), rows=row_numbers(support))
    yield Paragraph([found, rows if support else say("solution.multipliers.no-support")])
    if solution.status != "uncertified" and len(support) <= MOST_SUPPORTS:
        yield from _system(support_system(solution))


def _system(system: LinearSystem) -> Iterator[Block]:
    held = [formula("{name} = {value}", name=name, value=brief(value)) for name, value in system.fixed]
    count = len(system.unknowns)
    bounds = say("solution.multipliers.held", values=Series(held), count=len(held))
    opening = [
        bounds if len(held) <= MOST_LISTED else say("solution.multipliers.many-held", count=len(held))
    ] * bool(held)
    sides = [
        plus(*map(times, map(brief, row), system.unknowns)) for row in system.matrix[: MOST_EQUATIONS + 1]
    ]
    if count > MOST_EQUATIONS:
        yield Paragraph([*opening, say("solution.multipliers.large-system", count=count)])
    elif all(side == 0 for side in sides):
        yield Paragraph([*opening, say("solution.multipliers.no-system")])
    else:
        yield Paragraph([*opening, say("solution.multipliers.system")])
        yield Display(
            [Relation.of(a, "=", brief(b)) for a, b in zip(sides, system.rhs, strict=True) if a != 0]
        )
        solved = zip(system.unknowns, system.solution, strict=True)
        values = [formula("{name} = {value}", name=name, value=brief(value)) for name, value in solved]
        yield say("solution.multipliers.solved", values=Series(values))


def answer_blocks(solution: Solution, source: Source) -> Iterator[Block]:
    unknowns = solution.derivation.model.problem.unknowns
    # An indefinite kernel has no feature space for a vector to lie in.
    is_formal = solution.status == "stationary"
    shown = [unknown for unknown in unknowns if not (is_formal and unknown.kind == "vector")]
    lines = [line for unknown in shown for line in _value(solution, unknown)]
    if is_formal:
        yield say("solution.answer.no-space")
        yield from [Display(lines)] if lines else []
    elif lines:
        yield say("solution.answer.values" if is_linear(solution) else "solution.answer.kernel-values")
        yield Display(lines)
    for unknown in unknowns:
        if unknown.kind == "vector" and not unknown.indices and unknown.name in solution.values:
            yield from _weights(solution, unknown, source)
    sentences = [say("solution.answer.objective", value=with_decimal(solution.primal_objective))]
    if solution.margin is not None:
        sentences.append(
            say(
                "solution.answer.margin",
                margin=with_decimal(solution.margin),
                width=with_decimal(solution.width),
            )
        )
    yield Paragraph(sentences)
    yield from _decision(solution)
    if scores := list(score_sentences(source)):
        yield Paragraph(scores)
    if remarks := [_note(solution, note) for note in notes(solution)]:
        yield from (say("solution.notes.opening"), Items(remarks))


def _value(solution: Solution, unknown: Declaration) -> Iterator[Inline]:
    """An unknown's value. Slacks are left to the table of constraints."""
    if unknown.kind == "vector" and not unknown.indices:
        value = [point(solution.values[unknown.name])] if unknown.name in solution.values else []
        sides = [unknown.symbol, *_combination(solution, unknown), *value]
        if len(sides) > 1:
            yield formula(
                " = ".join(f"{{side{k}}}" for k in range(len(sides))),
                **{f"side{k}": s for k, s in enumerate(sides)},
            )
        if unknown.name in solution.squared_norms:
            yield formula(
                "{length}^2 = {value}",
                length=Norm(unknown.symbol),
                value=brief(solution.squared_norms[unknown.name]),
            )
    elif unknown.name in solution.values and not _is_tabled(solution, unknown):
        values = np.asarray(solution.values[unknown.name])
        for place in list(np.ndindex(shape(solution, unknown)))[:MOST_LISTED]:
            shown = point(values[place]) if unknown.kind == "vector" else with_decimal(values[place])
            yield formula("{name} = {value}", name=entry_at(unknown, place), value=shown)


def _is_tabled(solution: Solution, unknown: Declaration) -> bool:
    return bool(unknown.indices) and (unknown.kind != "vector" or entries(solution, [unknown]) > MOST_LISTED)


def _combination(solution: Solution, unknown: Declaration) -> list[Expr]:
    """A vector as a sum over the support vectors, if that is short."""
    model = solution.derivation.model
    number, space = next((k, space) for k, space in enumerate(model.spaces) if unknown in space.unknowns)
    if len(solution.support) > MOST_LISTED or not space.givens:
        return []
    weights = coefficients(solution, unknown.name)
    terms = [
        (brief(np.asarray(weights[given.name])[place]), entry_at(given, place))
        for given in space.givens
        for place in map(tuple, np.argwhere(np.asarray(weights[given.name]) != 0))
    ]
    mapped = (
        times(c, x if solution.kernels[number].is_linear else Feature(space.kernel, x)) for c, x in terms
    )
    return [plus(*mapped)] if 0 < len(terms) <= MOST_LISTED else []


def _weights(solution: Solution, unknown: Declaration, source: Source) -> Iterator[Table]:
    """The components of a vector that is too long for a line, or the largest of them."""
    model, values = solution.derivation.model, solution.values[unknown.name]
    if len(values) > MOST_COMPONENTS:
        is_named = any(unknown in space.unknowns and model.features in space.givens for space in model.spaces)
        names = source.names.features if is_named and source.names.features else range(1, len(values) + 1)
        largest = np.sort(np.argsort(-abs(values.astype(float)), kind="stable")[:MOST_WEIGHTS])
        key = "weights" if len(largest) == len(values) else "largest-weights"
        caption = say(f"solution.answer.{key}", name=unknown.symbol, shown=len(largest), count=len(values))
        yield Table(
            [say("solution.answer.feature"), unknown.symbol],
            [[names[k], brief(values[k])] for k in largest],
            caption,
        )


def _decision(solution: Solution) -> Iterator[Block]:
    stated = steps_for(solution, "decision", "decision-kernel")
    if not stated or solution.predictor is None:
        return
    general = stated[0 if is_linear(solution) else -1].statement
    assert isinstance(general, Relation)
    expanded = _expanded(solution)
    if expanded is None:
        yield from (say("solution.answer.decision"), Display([general]))
    else:
        yield from (
            say("solution.answer.expanded"),
            Display([Relation((*general.sides, expanded), ("=", "="))]),
        )


def _expanded(solution: Solution) -> Expr | None:
    """The decision function in the new point's components, if it would fit a few lines."""
    predictor = solution.predictor
    if predictor is None or any(kernel.formula is None for kernel in solution.kernels):
        return None
    width = sum(predictor.dimensions.values())
    terms = width if is_linear(solution) else width * len(solution.support)
    is_small_polynomial = (
        width <= 3 and len(solution.support) <= MOST_SUPPORTS and solution.kernels[0].is_rational
    )
    if terms > MOST_TERMS and not is_small_polynomial:
        return None
    function = _constants_last(predictor.formula())
    return (
        brief(function)
        if len(Add.make_args(function)) <= MOST_TERMS and function.count_ops() <= 15 * MOST_TERMS
        else None
    )


def _constants_last(expression: Expr) -> Expr:
    """SymPy orders x - 1 as -1 + x."""
    parts = rebuild(expression, _constants_last)
    return (
        plus(*sorted(parts.args, key=lambda term: bool(term.is_number))) if isinstance(parts, Add) else parts
    )


def _note(solution: Solution, note: Note) -> Text:
    declared = {
        each.name: each for each in (*solution.derivation.primal.unknowns, *solution.derivation.dual.unknowns)
    }
    name = declared[note.name].entry if note.name in declared else note.name
    if note.kind == "interval":
        interval = solution.intervals[note.name]
        others = [
            declared[each].entry for each in solution.intervals if each != note.name and each in declared
        ]
        key = "interval" if interval.low is not None and interval.high is not None else "half-line"
        span = within(name, interval)
        span = say("solution.notes.to-match", range=span, names=Series(others)) if others else span
        return say(f"solution.notes.{key}", name=name, range=span)
    return say(f"solution.notes.{note.kind}", name=name, rows=row_numbers(note.rows), count=len(note.rows))


def within(name: Inline, interval: Interval) -> Inline:
    low, high = (None if end is None else brief(end) for end in (interval.low, interval.high))
    if low is None:
        return formula("-oo < {name} < oo" if high is None else "{name} <= {high}", name=name, high=high)
    return formula(
        "{name} >= {low}" if high is None else "{low} <= {name} <= {high}", name=name, low=low, high=high
    )
