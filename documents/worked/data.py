"""The data of a worked solution."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from symsvm.derivations.statements import Declaration
from symsvm.documents.content import Block, Inline, Paragraph, Series, Table, Text, formula, say, signed
from symsvm.documents.models import kernel_definition, kernel_formulas
from symsvm.documents.worked.numbers import MOST_LISTED, brief, datum, grid, point
from symsvm.documents.worked.source import Source
from symsvm.solvers.solution import Solution

MOST_ROWS, FIRST_ROWS = 20, 5


def data_blocks(solution: Solution, source: Source) -> Iterator[Block]:
    model = solution.derivation.model
    sentences = [*describe_data(solution, source, solution.rows), *_classes(solution, source)]
    yield Paragraph([*sentences, *describe_settings(solution), say("solution.data.rounding")])
    for size in dict.fromkeys(index.size for index in model.indices):
        if columns := [given for given in model.givens if [index.size for index in given.indices] == [size]]:
            yield _rows(solution, columns)
    for given in model.givens:
        if len(given.indices) == 2:
            yield from _pairs(given, solution.givens[given.name])


def describe_data(solution: Solution, source: Source, rows: int) -> Iterator[Inline]:
    if rows:
        subject = say("solution.data.file", name=source.file) if source.name else say("solution.data.unnamed")
        size = say("solution.data.rows", count=rows)
        yield say("solution.data.size", subject=subject, rows=size)
    if solution.features and solution.kernels[0].name != "precomputed":
        names = source.names.features if len(source.names.features) <= MOST_LISTED else ()
        yield say(
            f"solution.data.{'named' if names else 'features'}", count=solution.features, names=Series(names)
        )
    if source.dropped:
        yield say("solution.data.dropped", count=source.dropped)
    if source.names.standardised:
        yield say("solution.data.standardised")
    if source.credit:
        yield source.credit


def _classes(solution: Solution, source: Source) -> Iterator[Text]:
    target = solution.derivation.model.target
    if target is not None and target.kind == "label":
        positive = int(np.sum(solution.givens[target.name] > 0))
        counts = {"positives": positive, "negatives": len(solution.givens[target.name]) - positive}
        if len(source.names.classes) == 2:
            low, high = source.names.classes
            yield say("solution.data.classes", y=target.entry, low=low, high=high, **counts)
        else:
            yield say("solution.data.signs", y=target.entry, **counts)
    elif target is not None and source.names.target:
        yield say("solution.data.target", t=target.entry, name=source.names.target)


def describe_settings(solution: Solution) -> Iterator[Text]:
    model = solution.derivation.model
    settings = [
        formula("{name} = {value}", name=given.symbol, value=_cell(given, solution.givens[given.name]))
        for given in model.givens
        if not given.indices
    ]
    if settings:
        yield say("solution.data.parameters", settings=Series(settings), count=len(settings))
    formulas = kernel_formulas(model, solution.kernels)
    for space, kernel in zip(model.spaces, solution.kernels, strict=True):
        if space.kernel not in formulas:
            yield say("solution.data.supplied-kernel", K=space.kernel)
        elif not kernel.is_linear:
            yield say(
                "solution.data.kernel",
                definition=kernel_definition(space.kernel, brief(formulas[space.kernel])),
            )


def _cell(given: Declaration, value: object) -> Inline:
    if given.kind == "label":
        return signed(float(value))  # type: ignore[arg-type]
    return point(value, datum) if given.kind == "vector" else datum(value)


def _rows(solution: Solution, givens: Sequence[Declaration]) -> Table:
    count = len(solution.givens[givens[0].name])
    rows: list[list[Inline]] = [
        [row + 1, *(_cell(given, solution.givens[given.name][row]) for given in givens)]
        for row in islice(range(count), count if count <= MOST_ROWS else FIRST_ROWS)
    ]
    caption = say("solution.data.first-rows", shown=len(rows), rows=count) if len(rows) < count else None
    align = "r" + "".join("l" if given.kind == "vector" else "r" for given in givens)
    return Table([givens[0].indices[0], *(given.entry for given in givens)], rows, caption, align)


def _pairs(given: Declaration, values: np.ndarray) -> Iterator[Block]:
    rows, columns = values.shape
    if max(rows, columns) > MOST_LISTED:
        yield say("solution.data.many-pairs", name=given.entry, rows=rows, columns=columns)
    else:
        yield say("solution.data.pairs", name=given.entry)
        yield grid(values, range(1, rows + 1), range(1, columns + 1))
