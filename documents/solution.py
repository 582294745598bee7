"""A solved problem as a worked solution. Whatever is too large to write out is summarised."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from symsvm.documents.content import (
    Block,
    Document,
    Figure,
    Inline,
    Paragraph,
    Section,
    Series,
    Table,
    say,
)
from symsvm.documents.figures.solutions import solution_figure
from symsvm.documents.models import model_title
from symsvm.documents.worked.answer import answer_blocks, multiplier_blocks
from symsvm.documents.worked.data import data_blocks, describe_data, describe_settings
from symsvm.documents.worked.evidence import failure_blocks, kkt_blocks
from symsvm.documents.worked.numbers import MOST_LISTED, brief, row_numbers, with_decimal
from symsvm.documents.worked.problems import dual_blocks, primal_blocks, symbolic_blocks
from symsvm.documents.worked.source import Score as Score
from symsvm.documents.worked.source import Source as Source
from symsvm.documents.worked.source import score_sentences
from symsvm.solvers.multiclass import Multiclass, Split
from symsvm.solvers.solution import Solution

UNNAMED = Source()
#: With more machines than this, only those without an optimum get a section.
MOST_MACHINES = 10


def solution_document(solution: Solution, source: Source = UNNAMED) -> Document:
    figure = [solution_figure(solution, source.names)] if solution.rows else []
    parts = {
        "data": data_blocks(solution, source),
        "primal": primal_blocks(solution),
        "dual": dual_blocks(solution),
        **_outcome(solution, source),
    }
    return _document(solution, source, [_headline(solution), *figure, *_sections(parts)])


def _outcome(solution: Solution, source: Source) -> dict[str, Iterable[Block]]:
    if solution.certificate is None:
        return {"failure": failure_blocks(solution)}
    return {
        "multipliers": multiplier_blocks(solution),
        "answer": answer_blocks(solution, source),
        "kkt": kkt_blocks(solution),
    }


def _sections(parts: Mapping[str, Iterable[Block]]) -> list[Block]:
    return [Section(say(f"solution.{name}.title"), list(blocks)) for name, blocks in parts.items()]


def _document(solution: Solution, source: Source, blocks: list[Block]) -> Document:
    subtitle = say("solution.subtitle-for", name=source.file) if source.name else say("solution.subtitle")
    return Document(model_title(solution.derivation.model), blocks, subtitle)


def _headline(solution: Solution) -> Block:
    if solution.status not in ("optimal", "stationary"):
        return say(f"solution.headline.{solution.status}")
    support = say("solution.headline.support", count=len(solution.support))
    return say(
        f"solution.headline.{solution.status}",
        objective=with_decimal(solution.primal_objective),
        support=support,
    )


def multiclass_document(
    multiclass: Multiclass[Solution], figure: Figure, source: Source = UNNAMED
) -> Document:
    first = multiclass.machines[0]
    classes = source.names.classes or range(1, multiclass.count + 1)
    rows = len({row for split in multiclass.splits for row in split.rows.tolist()})
    named = Series(
        classes
        if len(classes) <= MOST_LISTED
        else [*classes[:MOST_LISTED], say("solution.more", count=len(classes) - MOST_LISTED)]
    )
    data = [
        *describe_data(first, source, rows),
        say("solution.machines.classes", count=len(classes), names=named),
    ]
    optimal = sum(machine.status == "optimal" for machine in multiclass.machines)
    headline = say("solution.headline.machines", optimal=optimal, count=len(multiclass.machines))
    parts: dict[str, Iterable[Block]] = {
        "data": [Paragraph([*data, *describe_settings(first), say("solution.data.rounding")])],
        "problems": symbolic_blocks(first),
        "machines": [
            say(f"solution.machines.{multiclass.scheme}", count=len(multiclass.machines)),
            _overview(multiclass, source),
        ],
    }
    return _document(
        first,
        source,
        [
            Paragraph([headline, *score_sentences(source)]),
            figure,
            *_sections(parts),
            *_machines(multiclass, source),
        ],
    )


def _sides(split: Split, source: Source) -> dict[str, Inline]:
    def name(code: int) -> Inline:
        return source.names.classes[code] if source.names.classes else code + 1

    return {
        "high": name(split.positive),
        "low": say("solution.machines.rest") if split.negative is None else name(split.negative),
    }


def _overview(multiclass: Multiclass[Solution], source: Source) -> Table:
    keys = ("high", "low", "rows", "status", "objective", "margin", "support")
    rows: list[list[Inline]] = [
        [
            *_sides(split, source).values(),
            machine.rows,
            say(f"solution.status.{machine.status}"),
            *("" if value is None else brief(value) for value in (machine.primal_objective, machine.margin)),
            len(machine.support) if machine.certificate else "",
        ]
        for split, machine in zip(multiclass.splits, multiclass.machines, strict=True)
    ]
    return Table([say(f"solution.machines.{key}") for key in keys], rows)


def _machines(multiclass: Multiclass[Solution], source: Source) -> Iterator[Section]:
    """A section for each machine, in which the rows are numbered among its own."""
    pairs = list(zip(multiclass.splits, multiclass.machines, strict=True))
    if len(pairs) > MOST_MACHINES:
        pairs = [pair for pair in pairs if pair[1].status != "optimal"][:MOST_MACHINES]
    for split, machine in pairs:
        own = [_own_rows(split, machine)] if split.negative is not None else []
        parts = _sections(_outcome(machine, replace(source, scores=())))
        yield Section(
            say("solution.machines.against", **_sides(split, source)), [_headline(machine), *own, *parts]
        )


def _own_rows(split: Split, machine: Solution) -> Paragraph:
    """How the rows that matter to a machine are numbered in the whole data set."""
    rows = machine.witness.rows if machine.witness else machine.support
    whole = row_numbers([split.rows[row] for row in rows])
    mapping = say("solution.machines.whole-rows", own=row_numbers(rows), whole=whole, count=len(rows))
    return Paragraph([say("solution.machines.own-rows", count=machine.rows), *[mapping] * bool(rows)])
