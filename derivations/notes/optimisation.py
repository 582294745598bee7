"""Gathering a problem with its constraints, and judging it as the model's dual or primal."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from itertools import chain

from sympy import Expr, Sum, Symbol

from symsvm.derivations.algebra.nodes import KernelValue
from symsvm.derivations.algebra.written import free_indices, negative, substitute, symbols_in
from symsvm.derivations.checking.problems import compare_dual, compare_primal, compare_problems
from symsvm.derivations.errors import InputError
from symsvm.derivations.latex import marks
from symsvm.derivations.latex.clauses import Clause
from symsvm.derivations.latex.problems import Optimum, constraint_of
from symsvm.derivations.latex.sides import Side, read_sides
from symsvm.derivations.latex.tokens import LimitError, Token
from symsvm.derivations.notes import caution
from symsvm.derivations.notes.claims import Outcome, skipped
from symsvm.derivations.notes.links import in_setting
from symsvm.derivations.notes.premises import leaf_of, origin_of, outcome_of
from symsvm.derivations.notes.rivals import (
    builtins_over,
    companion,
    restates_primal,
    rivals,
    subtracting,
    variant,
)
from symsvm.derivations.notes.setting import Setting
from symsvm.derivations.notes.subject import Subject
from symsvm.derivations.statements import Constraint, Declaration, Problem, Relation

LONGEST_LEAD_IN = 25
_LEAD_IN = re.compile(
    r"subject|s\.\s?t|constrain|such that|provided|under|satisf|condition"
    r"|sujet|contraint|restri|tal que|约束|满足",
    re.I,
)
_CONNECTIVE = re.compile(
    r"(?:\W|\d|\b(?:and|with|where|while|also|as well as|for|all|each|every|item|y|con)\b)*", re.I
)


@dataclass
class OpenProblem:
    """A problem whose constraints may still follow."""

    optimum: Optimum
    setting: Setting
    required: bool
    #: How many claims come before it.
    position: int
    constraints: list[Relation] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)
    unread: str = ""
    doubt: str = ""
    #: The prose since the problem's last formula.
    words: str = ""
    clauses: list[Clause] = field(default_factory=list)
    #: How many constraints stand with it or after "s.t.", and how many with those that prose leads to.
    announced: int = 0
    led: int = 0
    is_refuted: bool = False

    def __post_init__(self) -> None:
        self.tokens += [self.optimum.token, *self.optimum.objective.tokens]
        for clause in (each for each in self.optimum.below if each.signs):
            self._add(clause)
        self.announced = self.led = len(self.constraints)

    def takes(self, clause: Clause, same_display: bool, displayed: bool) -> bool:
        """Add the clause if it is one of the constraints."""
        if not clause.signs or not clause.sides[0] or clause.joint in ("implies", "aside"):
            return False
        if any(token.text in (r"\partial", r"\nabla") for token in clause.tokens):
            return False
        is_announced = same_display or clause.joint == "subject"
        if not is_announced:
            subject = self.setting.subject
            is_dual = displayed and subject and self._is_over_multipliers(subject)
            is_introduced = (is_dual or _LEAD_IN.search(self.words)) and len(
                self.words.split()
            ) <= LONGEST_LEAD_IN
            if not (is_introduced or _CONNECTIVE.fullmatch(self.words)) or not self._looks_like_constraint(
                clause
            ):
                return False
        if re.search(r"\(\d|same|above|previous|earlier", self.words) and _LEAD_IN.search(self.words):
            self.doubt = "the prose refers to constraints that stand elsewhere"
        is_led = is_announced or _LEAD_IN.search(self.words) or _CONNECTIVE.fullmatch(self.words)
        self.words = ""
        is_taken = self._add(clause)
        self.clauses += [clause] * is_taken
        self.announced = len(self.constraints) if is_announced else self.announced
        self.led = len(self.constraints) if is_led else self.led
        return is_taken

    @property
    def is_named(self) -> bool:
        """Whether its objective is only a name, such as W(α)."""
        return not any(token.text == r"\sum" for token in self.optimum.objective.tokens)

    def is_glossed_by(self, clause: Clause) -> bool:
        """Whether the clause starts with a letter of the objective, and so may define it."""
        letters = {token.text for token in self.optimum.objective.tokens if marks.is_letter(token.text)}
        is_gloss = clause.tokens[0].text in letters - {"w", "L"} or clause.signs[0].text not in marks.SIGNS
        return is_gloss and len(self.words.split()) <= 3

    def _read(self, clause: Clause) -> tuple[Relation, list[str]]:
        relation, doubts = constraint_of(clause, self.setting.vocabulary)
        sides = in_setting([Side(side) for side in relation.sides], self.setting)
        return Relation(tuple(side.value for side in sides), relation.signs), doubts

    def _add(self, clause: Clause) -> bool:
        if any(sign.text not in marks.SIGNS | marks.ENTRYWISE for sign in clause.signs):
            is_type = any(
                token.text in (r"\mathbb", "R", r"\Re", r"\{", "H") for token in clause.sides[-1][:1]
            )
            self.doubt = self.doubt or ("" if is_type else "one of its constraints could not be read")
            return True
        try:
            relation, doubts = self._read(clause)
        except LimitError:
            raise
        except InputError as error:
            self.unread = self.unread or f"in a constraint, {error.cause}"
            return True
        if relation.signs == ("=",) and leaf_of(relation.lhs) and self._is_new(relation.lhs):
            return False
        self.doubt = self.doubt or next(iter(doubts), "")
        self.constraints.append(relation)
        return True

    def _is_new(self, name: Expr) -> bool:
        """Whether this is the Q of `where Q_ij = …`."""
        leaf = leaf_of(name)
        return bool(leaf and self.setting.subject and not self.setting.is_declared(Symbol(leaf[0])))

    def _looks_like_constraint(self, clause: Clause) -> bool:
        try:
            relation, _ = self._read(clause)
        except LimitError:
            raise
        except InputError:
            return bool(_LEAD_IN.search(self.words)) or not self.words.strip()
        subject, used = self.setting.subject, set(symbols_in(*relation.sides))
        if subject is None or not self._is_over_multipliers(subject):
            is_bound = "=" not in relation.signs and not (subject and used & subject.multipliers)
            return is_bound or bool(_LEAD_IN.search(self.words))
        is_case = {"<", ">"} & set(relation.signs) or (
            relation.lhs.is_Indexed and relation.signs == ("=",) and not free_indices(relation.rhs)
        )
        is_other = used & subject.unknowns or is_case or caution.numbered(*relation.sides)
        return bool(used & subject.multipliers) and not is_other

    def _is_over_multipliers(self, subject: Subject) -> bool:
        names = self._variables() or [
            token.text.lstrip("\\") for token in self.optimum.objective.tokens if marks.is_letter(token.text)
        ]
        meant = {
            self.setting.vocabulary.meaning(name, [])[0] if not self._variables() else name for name in names
        }
        multipliers, unknowns = (
            {each.name for each in group} for group in (subject.multipliers, subject.unknowns)
        )
        return (
            meant <= multipliers if self._variables() else bool(meant & multipliers and not meant & unknowns)
        )

    def _variables(self) -> list[str]:
        try:
            return [name for name in self.optimum.variables(self.setting.vocabulary) if name != "C"]
        except InputError:
            return ["?"]

    def judge(self, earlier: OpenProblem | None) -> Outcome:
        subject = self.setting.subject
        if subject is None and self.required and earlier:
            return self._as_restated(earlier)
        if subject is None:
            return skipped(
                "an optimisation problem is judged only under a model: name one with `model` or --model"
            )
        objective = self._objective()
        if objective.error or self.unread:
            return skipped(objective.error.cause if objective.error else self.unread)
        subject = self.setting.subject or subject
        problem = Problem(self.optimum.sense, objective.value, (), tuple(map(Constraint, self.constraints)))
        if self._is_over_multipliers(subject):
            names = {symbol.name for link in self.constraints for symbol in symbols_in(*link.sides)}
            if "C" in names - subject.declarations.keys() and (soft := companion(self.setting, names)):
                self.setting.treat(soft[0])
                return self._read_in(self.setting).judge(earlier)
            return self._as_dual(problem, subject, self.doubt or next(iter(objective.doubts), ""))
        return self._as_primal(problem, subject)

    def _read_in(self, setting: Setting) -> OpenProblem:
        again = OpenProblem(self.optimum, setting, self.required, self.position, doubt=self.doubt)
        for clause in self.clauses:
            again._add(clause)
        return again

    def _as_restated(self, earlier: OpenProblem) -> Outcome:
        """A `claim` with no model has the solutions of the problem before it, read again in this setting."""
        reread = earlier._read_in(self.setting)
        problems = []
        for each in (self, reread):
            objective = each._objective()
            if objective.error or each.unread:
                return skipped(objective.error.cause if objective.error else each.unread)
            parts = [objective.value, *(side for link in each.constraints for side in link.sides)]
            unknowns = tuple(Declaration(s) for s in symbols_in(*parts) if s.name in each._variables())
            constraints = tuple(map(Constraint, each.constraints))
            problems.append(Problem(each.optimum.sense, objective.value, unknowns, constraints))
        assumed = self.setting.premises.assumed
        outcome = outcome_of(
            compare_problems(problems[0], problems[1], [p.relation for p in assumed]), assumed
        )
        origin = f"the problem on {origin_of(earlier.optimum.token)}"
        if outcome.kind == "proved":
            return replace(outcome, reason=f"it has the solutions of {origin}")
        if (
            doubt := self.doubt
            or reread.doubt
            or (f"{origin} is itself refuted" if earlier.is_refuted else "")
        ):
            return Outcome("undecided", doubt)
        return replace(outcome, reason=f"it is compared with {origin}; {outcome.reason}")

    def _objective(self) -> Side:
        sides = read_sides(self.optimum.objective.sides, self.optimum.token, self.setting.vocabulary)
        sides = in_setting(sides, self.setting)
        side = next((s for s in reversed(sides) if s.value is None or not leaf_of(s.value)), sides[0])
        name = leaf_of(side.value) if side.value is not None and side.value.is_Symbol else None
        return replace(side, value=self.setting.latest.get(name, side.value)) if name else side

    def _as_dual(self, problem: Problem, subject: Subject, doubt: str) -> Outcome:
        setting, dual = self.setting, subject.derivation.dual
        parts = [problem.objective, *(side for each in self.constraints for side in each.sides)]
        names = {name for name, _ in setting.premises.closure(*parts)}
        defined = [each.relation.rhs for each in setting.premises.behind(problem.objective)]
        in_objective = {name for name, _ in setting.premises.closure(problem.objective)}
        if in_objective & {each.name for each in subject.unknowns} or leaf_of(problem.objective):
            return skipped("its objective is not written in the multipliers alone")
        if caution.numbered(*parts) or not any(each.has(Sum) for each in (problem.objective, *defined)):
            return skipped("it is about some of the multipliers, as an example or a subproblem is")
        if reason := caution.stranger(parts, setting):
            return skipped(reason)
        definitions = [
            each for each in setting.premises.behind(*parts) if not isinstance(each.relation.lhs, KernelValue)
        ]
        unknowns = tuple(
            each
            for each in subject.declarations.values()
            if each.symbol in subject.multipliers and each.name in names
        )
        claimed = replace(problem, unknowns=unknowns)
        is_bare = bool(dual.constraints) and not (self.constraints or self.required)
        if is_bare:
            claimed = replace(claimed, unknowns=dual.unknowns, constraints=dual.constraints)
        known = [each.relation for each in definitions]
        verdict = compare_dual(claimed, subject.derivation, known)
        if not verdict.proved and 0 < self.led < len(self.constraints):
            stated = replace(claimed, constraints=claimed.constraints[: self.led])
            verdict = found if (found := compare_dual(stated, subject.derivation, known)).proved else verdict
        for other in () if verdict.proved else rivals(setting):
            is_rival = names <= {*other.declarations, "K", "m"}
            if is_rival and (found := compare_dual(claimed, other.derivation, known)).proved:
                verdict, subject = found, other
        if verdict.proved and is_bare and not self.optimum.in_chain:
            return skipped("its objective is the dual's, but no constraints stand with it")
        if verdict.proved:
            return replace(outcome_of(verdict, definitions), reason=f"it is the dual of {subject.name}")
        if doubt or (self.optimum.in_chain and not verdict.refuted):
            return skipped(doubt or "it continues a chain of problems")
        return outcome_of(verdict, definitions)

    def _as_primal(self, problem: Problem, subject: Subject) -> Outcome:
        """Constraints that only the prose attaches may belong to something else."""
        setting, counts = self.setting, (len(self.constraints), self.announced or len(self.constraints))
        for stated in (replace(problem, constraints=problem.constraints[:k]) for k in dict.fromkeys(counts)):
            sides = (side for each in stated.constraints for side in each.relation.sides)
            others = builtins_over({symbol.name for symbol in symbols_in(stated.objective, *sides)}, setting)
            readings = (subject, *subtracting(subject, setting))
            for other in chain(readings, (each for each in others if each.name != subject.name)):
                if self._is_primal_of(stated, other):
                    own = variant(self._in_terms_of(stated, other), other) if setting.default else None
                    setting.treat(own or other)
                    sequel = ", by which the next lines are judged" * (other.name != subject.name)
                    return Outcome("proved", f"it is equivalent to the primal of {other.name}{sequel}")
        for other in (subject, *rivals(setting), *companion(setting, set())):
            if condition := restates_primal(self._in_terms_of(problem, other), other):
                return Outcome("proved", f"it is equivalent to the primal of {other.name}", (condition,))
        if self.required:
            own_problem = self._in_terms_of(problem, subject)
            return outcome_of(compare_problems(own_problem, subject.derivation.model.problem))
        reason = f"it was not shown to be equivalent to the primal of {subject.name}"
        for other in (subject, *rivals(setting)) if setting.default else ():
            if own := variant(self._in_terms_of(problem, other), other):
                setting.treat(own)
                return skipped(f"{reason}, so the next lines are judged by this problem too")
        return skipped(reason)

    def _is_primal_of(self, problem: Problem, subject: Subject) -> bool:
        parts = [problem.objective, *(side for each in problem.constraints for side in each.relation.sides)]
        definitions = [each.relation for each in self.setting.premises.behind(*parts)]
        return compare_primal(
            self._in_terms_of(problem, subject), subject.derivation.model, definitions
        ).proved

    def _in_terms_of(self, problem: Problem, subject: Subject) -> Problem:
        parts = [problem.objective, *(side for each in problem.constraints for side in each.relation.sides)]
        used = symbols_in(*parts, *(each.relation.rhs for each in self.setting.premises.behind(*parts)))
        own: dict[Expr, Expr] = {
            s: subject.declarations[s.name].symbol for s in used if s.name in subject.declarations
        }
        own |= {subject.negated: negative(subject.negated)} if subject.negated else {}
        variables = self._variables() or [s.name for s in used if own.get(s) in subject.unknowns]
        unknowns = [
            subject.declarations.get(name) or Declaration(s)
            for s in used
            if (name := s.name) in variables or own.get(s) in subject.unknowns
        ]
        constraints = tuple(
            Constraint(each.relation.map(lambda side: substitute(side, own))) for each in problem.constraints
        )
        return Problem(problem.sense, substitute(problem.objective, own), tuple(unknowns), constraints)
