"""The rows that a relation, a problem or an implication takes in a display."""

from dataclasses import replace

from sympy import Expr, S, Symbol

from symsvm.derivations.statements import Implication, Problem, Relation
from symsvm.documents.maths import boxes
from symsvm.documents.maths.boxes import Boxes, glue, listed
from symsvm.documents.maths.breaking import Row
from symsvm.documents.maths.printing import Printer
from symsvm.documents.maths.shown import as_expression

_GAP = replace(boxes.QUAD, cost=None)
# A constraint that is too long parts from its ranges before it breaks at its sign.
_BEFORE_RANGE = replace(boxes.QUAD, cost=boxes.RELATION_COST - 15)


def formula_row(formula: Expr, printer: Printer) -> Row:
    """A formula, aligned at its first relation sign if it has one."""
    printed = printer.boxes(formula)
    cut = next((k for k, box in enumerate(printed) if box.cost == boxes.RELATION_COST), 0)
    return Row(printed[:cut], printed[cut:])


def problem_rows(problem: Problem, printer: Printer, subject_to: str) -> list[Row]:
    inline = replace(printer, displayed=False)
    names = _unknowns(problem)
    unknowns = glue(listed(inline.boxes(name) for name in names))
    sense = problem.sense[:3]
    head = printer.extremum(sense, unknowns) if names else boxes.function_name(sense)
    head = replace(head, text=sense)
    rows = [Row([head, _GAP], printer.boxes(problem.objective))]
    for k, constraint in enumerate(problem.constraints):
        left = [] if k else [boxes.words(subject_to), _GAP]
        rows.append(Row(left, quantified(constraint.relation, printer)))
    return rows


def _unknowns(problem: Problem) -> list[Symbol]:
    """Many unknowns would crowd the space under `min`, so a long list is left out."""
    names = [unknown.symbol for unknown in problem.unknowns]
    return names if len(names) <= 8 else []


def quantified(relation: Relation, printer: Printer) -> Boxes:
    """A constraint, followed by the range of each of its free indices."""
    ranges = [
        [
            glue(
                [
                    printer.name(index),
                    boxes.relation("="),
                    *listed([printer.boxes(S.One), [boxes.mark("…")], printer.boxes(index.size)]),
                ]
            )
        ]
        for index in relation.indices
    ]
    return listed([printer.boxes(as_expression(relation)), *ranges], _BEFORE_RANGE)


def implication_row(implication: Implication, printer: Printer) -> Row:
    when, then = (
        listed((printer.boxes(as_expression(relation)) for relation in part), boxes.QUAD)
        for part in (implication.when, implication.then)
    )
    # A break at the conclusion's own sign would leave a lone name after the arrow.
    then = [replace(box, cost=boxes.NESTING_COST) if box.cost == boxes.RELATION_COST else box for box in then]
    return Row([*when, _GAP], [boxes.relation("=>"), _GAP, *then])
