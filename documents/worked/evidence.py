"""Why the answer can be trusted, or why there is none: the KKT table, the certificate and the witness."""

from collections.abc import Iterator, Sequence

import numpy as np
from sympy import Symbol

from symsvm.derivations.algebra.nodes import Feature
from symsvm.derivations.algebra.written import plus, symbols_in, times
from symsvm.derivations.duality.stationarity import surplus_of
from symsvm.derivations.statements import Declaration
from symsvm.documents.content import Block, Display, Inline, Paragraph, Rounded, Table, formula, say
from symsvm.documents.worked.answer import within
from symsvm.documents.worked.data import MOST_ROWS
from symsvm.documents.worked.numbers import MOST_LISTED, brief, datum, entry_at, point, row_numbers
from symsvm.solvers.certificate import TOLERANCE
from symsvm.solvers.solution import Certificate, Solution, Witness
from symsvm.solvers.working import ConstraintTable, kkt_table


def kkt_blocks(solution: Solution) -> Iterator[Block]:
    groups: dict[object, list[ConstraintTable]] = {}
    for table in kkt_table(solution):
        groups.setdefault(_multiplier(table).indices, []).append(table)
    if groups:
        yield say("solution.kkt.opening")
    for tables in groups.values():
        if tables[0].multipliers.size > MOST_ROWS:
            yield _counts(tables)
        yield from _constraints(solution, tables)
    assert solution.certificate is not None
    yield from _certificate(solution, solution.certificate)


def _multiplier(table: ConstraintTable) -> Declaration:
    assert table.constraint.multiplier is not None
    return table.constraint.multiplier


def _counts(tables: Sequence[ConstraintTable]) -> Table:
    header = [
        say(f"solution.kkt.{key}") for key in ("constraint", "multiplier", "not-zero", "tight", "loose")
    ]
    rows: list[list[Inline]] = [
        [
            table.constraint.relation,
            _multiplier(table).entry,
            *(
                int(np.sum(mask))
                for mask in (table.multipliers != 0, table.surpluses == 0, table.surpluses != 0)
            ),
        ]
        for table in tables
    ]
    return Table(header, rows)


def _constraints(solution: Solution, tables: Sequence[ConstraintTable]) -> Iterator[Table]:
    """Constraints over the same indices, side by side. A large problem shows some support vectors."""
    indices, size = _multiplier(tables[0]).indices, tables[0].multipliers.size
    places, caption = list(np.ndindex(tables[0].multipliers.shape)) if size <= MOST_ROWS else [], None
    if size > MOST_ROWS:
        staying = [t.multipliers != 0 for t in tables if _multiplier(t) in solution.derivation.dual.unknowns]
        active = np.argwhere(np.any(staying, axis=0)) if staying else np.zeros((0, 1), int)
        places = list(map(tuple, active[:MOST_LISTED]))
        key = "all-active" if len(places) == len(active) else "first-active"
        caption = say(f"solution.kkt.{key}", shown=len(places), count=len(active))
    columns = {}
    for table in tables:
        columns[_multiplier(table).entry] = table.multipliers
        columns[surplus_of(table.constraint.relation)] = table.surpluses
    used = symbols_in(*columns)
    for unknown in solution.derivation.primal.unknowns:
        if indices and unknown.indices == indices and unknown.symbol in used and unknown.kind != "vector":
            columns.setdefault(unknown.entry, solution.values[unknown.name])
    rows = [
        [*(int(k) + 1 for k in place), *(brief(values[place]) for values in columns.values())]
        for place in places
    ]
    if rows:
        yield Table([*indices, *columns], rows, caption)


def _certificate(solution: Solution, certificate: Certificate) -> Iterator[Block]:
    def objective(value: object) -> Inline:
        return Rounded(float(shown), 12) if (shown := brief(value)).is_Float else shown

    figures = {"gap": certificate.gap, **certificate.residuals}
    rows: list[list[Inline]] = [
        [say("solution.certificate.primal"), objective(certificate.primal_objective)],
        [say("solution.certificate.dual"), objective(certificate.dual_objective)],
        *(
            [say(f"solution.certificate.{name.replace(' ', '-')}"), Rounded(float(value), 2)]
            for name, value in figures.items()
        ),
    ]
    is_exact = solution.status == "optimal" and certificate.arithmetic == "rational"
    arithmetic = say(f"solution.certificate.{certificate.arithmetic}")
    verdict = say(
        f"solution.certificate.verdict.{'exact' if is_exact else solution.status}", tolerance=TOLERANCE
    )
    yield Paragraph([say("solution.certificate.opening", arithmetic=arithmetic), verdict])
    yield Table([say("solution.certificate.quantity"), say("solution.certificate.value")], rows)


def failure_blocks(solution: Solution) -> Iterator[Block]:
    witness = solution.witness
    if solution.status == "unbounded":
        ranges = (
            say(
                "solution.failure.range",
                name=Symbol(valid.parameter),
                value=datum(valid.value),
                range=within(Symbol(valid.parameter), valid.interval),
            )
            for valid in solution.valid_ranges
        )
        yield Paragraph([say("solution.failure.unbounded"), *ranges])
    elif solution.status == "uncertified":
        yield say("solution.failure.nothing")
    elif witness is not None and witness.weights is not None:
        yield from _overlap(solution, witness, witness.weights)
    else:
        rows = witness.rows if witness else ()
        culprits = [say("solution.failure.rows", rows=row_numbers(rows), count=len(rows))] if rows else []
        yield Paragraph([say("solution.failure.infeasible"), *culprits, say("solution.failure.relax")])


def _overlap(solution: Solution, witness: Witness, weights: np.ndarray) -> Iterator[Block]:
    """A point that is a weighted mean of each class."""
    model = solution.derivation.model
    assert model.features is not None and model.target is not None
    labels, rows = solution.givens[model.target.name], witness.rows
    where = "" if witness.point is not None else "-features"
    yield say(f"solution.failure.overlap{where}", rows=row_numbers(rows))

    def mean(sign: int) -> Inline:
        vectors = ((weights[row], entry_at(model.features, [row])) for row in rows if labels[row] == sign)  # type: ignore[arg-type]
        return plus(
            *(times(brief(c), Feature(model.spaces[0].kernel, x) if where else x) for c, x in vectors)
        )

    if len(rows) <= MOST_LISTED:
        value = {} if witness.point is None else {"point": point(witness.point)}
        yield Display(
            [formula("{high} = {low}" + " = {point}" * bool(value), high=mean(1), low=mean(-1), **value)]
        )
    else:
        shown = rows[:MOST_ROWS]
        caption = (
            say("solution.data.first-rows", shown=len(shown), rows=len(rows))
            if len(shown) < len(rows)
            else None
        )
        header = [model.target.indices[0], model.target.entry, say("solution.failure.weight")]
        yield Table(header, [[row + 1, brief(labels[row]), brief(weights[row])] for row in shown], caption)
        if witness.point is not None:
            yield say("solution.failure.point", point=point(witness.point))
    yield say("solution.failure.so")
