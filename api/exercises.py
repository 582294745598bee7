"""`symsvm.exercise`: problems to solve by hand, one variant a student, with an answer key."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from symsvm.derivations.errors import InputError
from symsvm.derivations.language.writing import problem_text, relation_text
from symsvm.derivations.progress import report
from symsvm.derivations.statements import Problem
from symsvm.documents.content import Block, Document, Inline, Section, say
from symsvm.documents.exercises import KINDS, Question, answer_blocks, question_blocks, variants
from symsvm.documents.exercises_models import DualQuestion, ErrorQuestion
from symsvm.documents.exercises_points import MachineQuestion, PerceptronQuestion
from symsvm.json_values import plain
from symsvm.writing import Documented, Written

MOST_VARIANTS = 200
#: A key with more answers than this leaves their pictures out.
MOST_PICTURED = 12


@dataclass(frozen=True, repr=False)
class Exercises(Documented):
    """The question sheets. Each variant has one question of each kind, and `key` has the answers."""

    kinds: tuple[str, ...]
    seed: int
    variants: tuple[tuple[Question, ...], ...]
    students: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Exercises {', '.join(self.kinds)}: {len(self.variants)} from seed {self.seed}>"

    def document(self) -> Document:
        return Document(
            say("exercises.title"), self._pages(lambda question, _: question_blocks(question)), numbered=False
        )

    @property
    def key(self) -> Written:
        """The worked answers, as a document of their own."""
        is_pictured = len(self.variants) * len(self.kinds) <= MOST_PICTURED
        pages = self._pages(lambda question, place: answer_blocks(question, place if is_pictured else None))
        return Written(
            Document(
                say("exercises.key-title"), pages, say("exercises.seed", seed=str(self.seed)), numbered=False
            )
        )

    def _pages(self, write: Callable[[Question, tuple[int, int]], list[Block]]) -> list[Block]:
        pages: list[Block] = []
        for number, questions in enumerate(self.variants, 1):
            parts = [
                Section(
                    say("exercises.question", number=str(place), topic=say(f"exercises.title-{kind}")),
                    write(question, (number, place)),
                )
                for place, (kind, question) in enumerate(zip(self.kinds, questions, strict=True), 1)
            ]
            if len(self.variants) == 1 and not self.students:
                return list(parts)
            title: Inline = say("exercises.variant", number=str(number))
            if self.students:
                title = say("exercises.variant-for", number=str(number), student=self.students[number - 1])
            pages.append(Section(title, parts, new_page=number > 1))
        return pages

    def to_json(self) -> dict[str, Any]:
        exercises = [
            {
                "variant": number,
                "kind": kind,
                **({"student": self.students[number - 1]} if self.students else {}),
                **_described(question),
            }
            for number, questions in enumerate(self.variants, 1)
            for kind, question in zip(self.kinds, questions, strict=True)
        ]
        return {"seed": self.seed, "exercises": plain(exercises)}


def _described(question: Question) -> dict[str, Any]:
    match question:
        case MachineQuestion(data, solution):
            given = {
                "model": data.model,
                "kernel": data.kernel or "linear",
                "set": {"C": data.cost} if data.cost else {},
            }
            names = ("values", "margin", "support", "primal_objective")
            answer = {name: getattr(solution, name) for name in names} | {"decision": solution.decisions}
            return {**given, "x": data.x, "y": data.y, "answer": answer}
        case PerceptronQuestion(data, study):
            run, bound = study.run, study.guarantee and study.guarantee.bound
            answer = {"w": run.w, "b": run.b, "mistakes": run.mistakes, "bound": bound}
            return {"rule": run.rule.name, "x": data.x, "y": data.y, "answer": answer}
        case DualQuestion(derivation):
            return {"model": derivation.model.text, "answer": {"dual": problem_text(derivation.dual)}}
        case ErrorQuestion():
            right = _text(question.lines[question.place].statement)
            answer = {
                "step": question.place + 1,
                "correct": right,
                "counterexample": question.counterexample.as_dict(),
            }
            steps = [_text(line.statement) for line in question.shown]
            return {"model": question.derivation.model.text, "steps": steps, "answer": answer}


def _text(statement: Any) -> str:
    return problem_text(statement) if isinstance(statement, Problem) else relation_text(statement)


def exercise(
    kind: str | Sequence[str] = "hard-margin",
    seed: int = 0,
    count: int | None = None,
    students: Sequence[str] | None = None,
) -> Exercises:
    """Make `count` distinct variants, or one for each of the `students`.

    `kind` is hard-margin, soft-margin, quadratic-kernel, perceptron, derive-dual or find-the-error, several
    of them, or "all". A seed always gives the same variants, and a larger count only adds to them.
    """
    kinds, names = _kinds(kind), _students(students)
    if isinstance(seed, bool) or not isinstance(seed, Integral):
        raise InputError(f"the seed must be a whole number, not {seed!r}.")
    if names and count not in (None, len(names)):
        raise InputError(f"there are {len(names)} students, but the count is {count}. Leave the count out.")
    total = len(names) or (1 if count is None else count)
    if isinstance(total, bool) or not isinstance(total, Integral) or not 1 <= total <= MOST_VARIANTS:
        raise InputError(f"one call makes from 1 to {MOST_VARIANTS} variants, not {total!r}.")
    streams, made = [variants(each, int(seed)) for each in kinds], []
    for done in range(total):
        report("drawing variants", done, total)
        made.append(tuple(map(next, streams)))
    return Exercises(kinds, int(seed), tuple(made), names)


def _kinds(kind: str | Sequence[str]) -> tuple[str, ...]:
    names = [str(name).strip() for name in (kind if isinstance(kind, list | tuple) else str(kind).split(","))]
    if names == ["all"]:
        return tuple(KINDS)
    chosen = []
    for name in names or [""]:
        # One word of a name is enough where it is in no other: kernel, dual, error, soft.
        matches = [known for known in KINDS if name in (known, *known.split("-"))]
        if len(matches) != 1:
            raise InputError(
                f"there is no kind of exercise named `{name}`. Choose {', '.join(KINDS)} or all."
            )
        chosen += matches
    return tuple(dict.fromkeys(chosen))


def _students(students: Sequence[str] | None) -> tuple[str, ...]:
    if isinstance(students, str):
        raise InputError('give the students as a list of names, such as ["Group A", "Group B"].')
    names = () if students is None else tuple(map(str, students))
    if students is not None and not names:
        raise InputError("the list of students is empty. Give one name for each variant.")
    return names
