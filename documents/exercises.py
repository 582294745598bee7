"""Drawing distinct variants of an exercise, and writing each as a question and as its answer."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from random import Random

import numpy as np
from sympy import ImmutableMatrix

from symsvm.derivations.algebra.nodes import real
from symsvm.derivations.algebra.written import plus, substitute, times
from symsvm.derivations.errors import InputError
from symsvm.derivations.statements import Relation
from symsvm.documents import exercises_models, exercises_points
from symsvm.documents.content import (
    Block,
    Display,
    Figure,
    Inline,
    Items,
    Paragraph,
    Series,
    Steps,
    Table,
    formula,
    say,
    signed,
)
from symsvm.documents.exercises_models import DualQuestion, ErrorQuestion
from symsvm.documents.exercises_points import Data, MachineQuestion, PerceptronQuestion
from symsvm.documents.figures.solutions import solution_figure
from symsvm.documents.models import declared
from symsvm.documents.perceptron_run import bound_blocks, brief, compact_table, outcome, point, rule_sentence
from symsvm.documents.worked.problems import written_problem
from symsvm.solvers.perceptron_loop import to_integers
from symsvm.solvers.solution import Solution
from symsvm.solvers.working import dual_numbers, gram_matrix, support_system

Question = MachineQuestion | PerceptronQuestion | DualQuestion | ErrorQuestion

KINDS: dict[str, Callable[[Random], Question | None]] = {
    "hard-margin": exercises_points.hard_margin,
    "soft-margin": exercises_points.soft_margin,
    "quadratic-kernel": exercises_points.quadratic_kernel,
    "perceptron": exercises_points.perceptron,
    "derive-dual": exercises_models.derive_dual,
    "find-the-error": exercises_models.find_the_error,
}
MOST_FRUITLESS_DRAWS = 1000
_DERIVING = ("lagrangian", "stationarity", "substitution", "dual")


def variants(kind: str, seed: int) -> Iterator[Question]:
    """Questions that all differ, in an order that depends only on the kind and the seed."""
    random, fruitless = Random(f"{kind} {seed}"), 0
    seen: set[Hashable] = set()
    while fruitless < MOST_FRUITLESS_DRAWS:
        question, fruitless = KINDS[kind](random), fruitless + 1
        if question is not None and question.identity not in seen:
            seen.add(question.identity)
            fruitless = 0
            yield question
    raise InputError(
        f"only {len(seen)} distinct tidy variants of {kind} were found. Ask for that many or fewer."
    )


def question_blocks(question: Question) -> list[Block]:
    match question:
        case MachineQuestion():
            return _machine_question(question)
        case PerceptronQuestion():
            return _perceptron_question(question)
        case DualQuestion():
            return [*_primal(question), _tasks("lagrangian", "stationarity", "dual")]
        case ErrorQuestion():
            return [*_primal(question), say("exercises.find-the-error"), *_numbered_lines(question)]


def answer_blocks(question: Question, pictured_as: tuple[int, int] | None) -> list[Block]:
    """The worked answer. A machine's has a picture too, if given the numbers of its variant and exercise."""
    match question:
        case MachineQuestion():
            return [*_machine_answer(question), *([_picture(question, *pictured_as)] if pictured_as else [])]
        case PerceptronQuestion():
            return _perceptron_answer(question)
        case DualQuestion():
            return [*_primal(question), *_dual_answer(question)]
        case ErrorQuestion():
            return _error_answer(question)


def _picture(question: MachineQuestion, variant: int, number: int) -> Figure:
    figure = solution_figure(question.solution)
    return replace(figure, name=f"answer-{variant}-{number}", size=(4.8, 2.9))


def _equations(solution: Solution) -> list[Relation]:
    system = support_system(solution)
    return [
        Relation.of(plus(*map(times, row, system.unknowns)), "=", value)
        for row, value in zip(system.matrix, system.rhs, strict=True)
    ]


def _tasks(*names: str) -> Items:
    return Items([say(f"exercises.task-{name}") for name in names], numbered=True)


def _data_table(data: Data, *columns: tuple[str, Sequence[Inline]]) -> Table:
    header = [formula(name) for name in ("i", "x[i]", "y[i]", *(name for name, _ in columns))]
    signs = map(signed, data.y)
    rows = zip(
        range(1, len(data.y) + 1), map(point, data.x), signs, *(cells for _, cells in columns), strict=True
    )
    return Table(header, list(rows), align="r" * len(header))


def _machine_question(question: MachineQuestion) -> list[Block]:
    data, solution = question.data, question.solution
    if data.kernel:
        opening = say("exercises.quadratic-kernel", kernel=solution.kernels[0].expression)
        return [
            opening,
            _data_table(data),
            _tasks("no-threshold", "gram", "kernel-multipliers", "polynomial"),
        ]
    if data.cost is None:
        return [
            say("exercises.hard-margin"),
            _data_table(data),
            _tasks("draw", "numbers", "multipliers", "boundary"),
        ]
    multipliers = list(enumerate(solution.values["alpha"], 1))
    bounded, idle = (
        [formula(f"alpha[{i}]") for i, value in multipliers if value == at] for at in (data.cost, 0)
    )
    hints = [say("exercises.hint-bounded", names=Series(bounded), count=len(bounded))]
    hints += [say("exercises.hint-idle", names=Series(idle), count=len(idle))] if idle else []
    tasks = _tasks("numbers", "other-multipliers", "boundary", "slacks")
    return [say("exercises.soft-margin", cost=data.cost), _data_table(data), Paragraph(hints), tasks]


def _machine_answer(question: MachineQuestion) -> list[Block]:
    data, solution, values = question.data, question.solution, question.solution.values
    assert solution.decisions is not None and solution.predictor is not None and solution.margin is not None
    columns = [("alpha[i]", list(values["alpha"])), ("y[i]*f(x[i])", list(solution.decisions * data.y))]
    columns += [] if data.cost is None else [("xi[i]", list(values["xi"]))]
    support = Series([row + 1 for row in solution.support])
    weights = [say("exercises.answer-weights", w=tuple(values["w"]))] if "w" in values else []
    decision = solution.predictor.formula()
    decision = substitute(decision, {real("x1"): real("x")}) if data.kernel else decision
    found = say("exercises.answer-offset", f=decision, margin=solution.margin)
    return [
        *([say("exercises.answer-no-threshold")] if data.kernel else []),
        say("exercises.answer-gram"),
        Display([formula("K = {gram}", gram=ImmutableMatrix(gram_matrix(solution)))]),
        say("exercises.answer-dual"),
        written_problem(dual_numbers(solution)),
        say("exercises.answer-support", support=support),
        Display(_equations(solution)),
        Paragraph([say("exercises.answer-solved", b=values["b"]), *weights, found]),
        _data_table(data, *columns),
        say("exercises.answer-optimal", value=solution.dual_objective),
    ]


def _perceptron_question(question: PerceptronQuestion) -> list[Block]:
    run, guarantee = question.study.run, question.study.guarantee
    assert guarantee is not None and guarantee.separator is not None
    tasks = [say("exercises.task-run"), say("exercises.task-draw-boundary")]
    tasks.append(say("exercises.task-bound", v=point(to_integers(np.array(guarantee.separator))[0])))
    opening = Paragraph([say("exercises.perceptron"), rule_sentence(run.rule)])
    return [opening, _data_table(question.data), Items(tasks, numbered=True)]


def _perceptron_answer(question: PerceptronQuestion) -> list[Block]:
    run = question.study.run
    weights = say("training.weights", w=point(run.w or ()), b=brief(run.b))
    table = compact_table(run, list(run.trace()))
    return [
        Paragraph([*outcome(question.study).sentences, weights]),
        table,
        *bound_blocks(question.study)[:2],
    ]


def _primal(question: DualQuestion | ErrorQuestion) -> list[Block]:
    model = question.derivation.model
    return [say("exercises.primal", givens=declared(model.givens)), Display([model.problem])]


def _dual_answer(question: DualQuestion) -> Iterator[Block]:
    derivation = question.derivation
    for stage in _DERIVING:
        yield say(f"exercises.answer-stage-{stage}")
        yield Steps([step for step in derivation.steps if step.stage == stage], derivation.model)


def _numbered_lines(question: ErrorQuestion) -> Iterator[Block]:
    for number, line in enumerate(question.shown, 1):
        name = line.why.partition("-")[0]
        yield say(f"exercises.line-{name}", number=str(number), **line.about)
        yield Display([line.statement])


def _error_answer(question: ErrorQuestion) -> list[Block]:
    slip, example = question.slip, question.counterexample
    values = Series([formula(f"{name} = {value}") for name, value in example.values.items()])
    proof = "stationary" if question.lines[question.place].stage == "stationarity" else "differ"
    return [
        Paragraph(
            [
                say("exercises.answer-step", number=str(question.place + 1)),
                say(f"exercises.slip-{slip.kind}"),
                say("exercises.answer-reads"),
            ]
        ),
        Display([slip.statement]),
        say("exercises.answer-should-read"),
        Display([question.lines[question.place].statement]),
        say(
            f"exercises.example-{'constraint' if slip.kind == 'constraint' else proof}",
            values=values,
            left=formula(example.left),
            right=formula(example.right),
        ),
    ]
