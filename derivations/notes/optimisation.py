"""Gathering a problem with its constraints, and judging it as the model's dual or primal."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from sympy import Expr, Symbol

from symsvm.derivations.algebra.nodes import KernelValue
from symsvm.derivations.algebra.written import free_indices, negative, substitute, symbols_in
from symsvm.derivations.checking.problems import compare_dual, compare_primal
from symsvm.derivations.errors import InputError
from symsvm.derivations.language.models import builtin_models, load_model
from symsvm.derivations.latex import marks
from symsvm.derivations.latex.clauses import Clause
from symsvm.derivations.latex.problems import Optimum, constraint_of
from symsvm.derivations.latex.sides import Side, read_sides
from symsvm.derivations.latex.tokens import LimitError, Token
from symsvm.derivations.notes import caution
from symsvm.derivations.notes.claims import Outcome, skipped
from symsvm.derivations.notes.links import in_setting
from symsvm.derivations.notes.premises import leaf_of, outcome_of
from symsvm.derivations.notes.setting import Setting, subject_of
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

    def __post_init__(self) -> None:
        self.tokens += [self.optimum.token, *self.optimum.objective.tokens]
        for clause in self.optimum.bounds:
            self._add(clause)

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
        self.words = ""
        return self._add(clause)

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
        if any(sign.text not in marks.SIGNS for sign in clause.signs):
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
        return bool(used & subject.multipliers) and not used & subject.unknowns and not is_case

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

    def judge(self) -> Outcome:
        subject = self.setting.subject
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
            return self._as_dual(problem, subject, self.doubt or next(iter(objective.doubts), ""))
        return self._as_primal(problem, subject)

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
        if names & {each.name for each in subject.unknowns} or leaf_of(problem.objective):
            return skipped("its objective is not written in the multipliers alone")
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
        for other in setting.treated.values() if setting.default and not verdict.proved else ():
            is_rival = other.name != subject.name and names <= {*other.declarations, "K", "m"}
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
        default = self.setting.default
        if self._is_primal_of(problem, subject):
            return Outcome("proved", f"it is equivalent to the primal of {subject.name}")
        used = {
            symbol.name
            for symbol in symbols_in(problem.objective, *(s for c in self.constraints for s in c.sides))
        }
        for name in builtin_models() if default else ():
            model = load_model(name)
            if (
                name != subject.name
                and used - {"m"} <= model.declarations.keys()
                and {g.name for g in model.givens} <= used
            ):
                other = default if default and default.name == name else subject_of(model)
                if self._is_primal_of(problem, other):
                    self.setting.treat(other)
                    return Outcome(
                        "proved", f"it is the primal of {name}, by which the next lines are judged"
                    )
        return skipped(f"it was not shown to be equivalent to the primal of {subject.name}")

    def _is_primal_of(self, problem: Problem, subject: Subject) -> bool:
        parts = [problem.objective, *(side for each in self.constraints for side in each.sides)]
        definitions = [each.relation for each in self.setting.premises.behind(*parts)]
        used = symbols_in(*parts, *(each.rhs for each in definitions))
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
            Constraint(each.map(lambda side: substitute(side, own))) for each in self.constraints
        )
        stated = Problem(problem.sense, substitute(problem.objective, own), tuple(unknowns), constraints)
        return compare_primal(stated, subject.derivation.model, definitions).proved
