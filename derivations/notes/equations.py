"""Judging the links of a statement: proving is generous, and refuting needs a clear role."""

from __future__ import annotations

from dataclasses import dataclass, field

from sympy import S
from sympy.core.function import AppliedUndef

from symsvm.derivations.algebra.nodes import Gradient, Label, is_vector, symbol_of
from symsvm.derivations.algebra.written import free_indices, negative, symbols_in, walk
from symsvm.derivations.checking.verdicts import Counterexample
from symsvm.derivations.latex import marks
from symsvm.derivations.notes import caution
from symsvm.derivations.notes.claims import Outcome, skipped
from symsvm.derivations.notes.lagrangians import judge_lagrangian, with_model_lagrangian
from symsvm.derivations.notes.links import Link
from symsvm.derivations.notes.premises import Leaf, Premise, leaf_of, leaves
from symsvm.derivations.notes.setting import Setting
from symsvm.derivations.statements import Relation


@dataclass
class Run:
    """Equations with no prose between them. They are a derivation once one follows from the one before."""

    previous: list[Premise] = field(default_factory=list)
    is_derivation: bool = False


@dataclass(frozen=True)
class Statement:
    """`required` is a display marked `claim`. A statement that `follows` may be the next line of a run."""

    links: list[Link]
    setting: Setting
    run: Run
    required: bool = False
    follows: bool = True
    displayed: bool = True

    def judge(self) -> list[Outcome]:
        outcomes: list[Outcome] = []
        standing: list[Premise] = []
        for link in self.links:
            outcome = skipped(link.unread) if link.unread else self._judge(link)
            outcomes.append(outcome)
            is_tainted = any(each.kind == "refuted" for each in outcomes) and outcome.kind != "proved"
            if not (link.unread or is_tainted or link.mixes_kinds):
                standing += self._keep(link, outcome)
        self._remember_value(outcomes)
        if not self.follows:
            self.run.previous += standing
            del self.run.previous[:-8]
        elif all(outcome.kind != "refuted" for outcome in outcomes):
            self.run.previous = standing
        return outcomes

    def keep_definition(self) -> None:
        """A display that is not judged may hold a deliberate mistake, so it lends only a new name."""
        link, premises = self.links[0], self.setting.premises
        if not link.unread and (name := self._defined(link)) and name not in premises.definitions:
            self._keep(link, skipped(""))

    def _judge(self, link: Link) -> Outcome:
        setting, premises = self.setting, self.setting.premises
        if setting.subject:
            if link.position == 0 and (outcome := judge_lagrangian(link, setting, setting.subject)):
                return outcome
            link = link.between(
                *(with_model_lagrangian(s, setting, setting.subject) for s in link.relation.sides)
            )
        relation = link.relation
        earlier = next((each for each in premises.stated if each.relation == relation), None)
        if earlier and not self.required and not earlier.is_proved:
            return skipped(f"it repeats {earlier.origin}")
        proof = None if link.mixes_kinds or self._is_new_name(link) else self._prove(relation)
        if proof:
            return self._hollow_derivative(link, proof) or proof
        if reason := self._caution(link):
            return Outcome("undecided", reason) if self.required else skipped(reason)
        if link.mixes_kinds:
            kinds = ["a vector" if is_vector(side) else "a number" for side in relation.sides]
            return Outcome("refuted", counterexample=Counterexample({}, *kinds))
        return premises.refute_in_reach(relation)

    def _prove(self, relation: Relation) -> Outcome | None:
        premises, run = self.setting.premises, self.run
        if run.previous and self.follows and not run.is_derivation and relation.sign == "=":
            sides = [side for each in run.previous for side in each.relation.sides]
            near = [*dict.fromkeys((*premises.behind(*relation.sides, *sides), *run.previous))]
            if proof := premises.prove(relation, near):
                run.is_derivation = any(each.origin in proof.uses for each in run.previous)
                return proof
        proof = premises.prove(relation, premises.available(relation))
        if proof and any(each.origin in proof.uses for each in premises.of_model):
            self.setting.has_used_stationarity = True
        return proof

    def _is_new_name(self, link: Link) -> bool:
        """Whether the left side is a name that nothing has mentioned, of which nothing can be proved."""
        name, premises = self._defined(link), self.setting.premises
        if name is None or name in premises.definitions or name[0] == "K":
            return False
        known = (*premises.stated, *premises.assumed, *premises.behind(link.relation.rhs))
        return name not in leaves(*(side for premise in known for side in premise.relation.sides))

    def _hollow_derivative(self, link: Link, proof: Outcome) -> Outcome | None:
        """A wrong derivative must not pass because, at the optimum, it and the right one both vanish."""
        premises, relation = self.setting.premises, link.relation
        if not _states_derivative(relation) or link.set_to_zero or link.doubt or not proof.uses:
            return None
        plain = [*premises.behind(*relation.sides), *premises.assumed]
        vanishes = Relation.of(relation.lhs, "=", S.Zero)
        if premises.prove(relation, plain) or not premises.prove(vanishes, [*plain, *premises.of_model]):
            return None
        refutation = premises.refute(relation, plain)
        return refutation if refutation.kind == "refuted" and not self._caution(link) else None

    def _caution(self, link: Link) -> str:
        """Why the link may not be refuted; nothing where it may."""
        relation, setting = link.relation, self.setting
        if link.mixes_kinds and (link.doubt or caution.stranger([*relation.sides], setting)):
            return "one side is a vector and the other a number"
        if self.required:
            name = self._defined(link)
            is_unknown = name and self._is_new_name(link) and not setting.is_declared(symbol_of(relation.lhs))
            reason = f"nothing says what `{name[0]}` is" if name and is_unknown else ""
        else:
            reason = self._unclear_role(link)
        reason = reason or link.doubt or caution.unknown_function(relation, setting) or self._opaque(relation)
        return reason or ("" if self.required else caution.positivity_caution(relation, setting))

    def _unclear_role(self, link: Link) -> str:
        relation, setting = link.relation, self.setting
        if link.sign.text == marks.DEFINES:
            return "it is a definition"
        if _states_derivative(relation):
            opposite = Relation.of(relation.lhs, "=", negative(relation.rhs))
            if link.set_to_zero and setting.premises.prove(
                opposite, setting.premises.behind(*relation.sides)
            ):
                return "its sign is wrong, which does no harm once it is set to zero"
            return caution.one_sided_name(relation, setting)
        if any(isinstance(side, Gradient) for side in relation.sides):
            return "it is a condition on a derivative"
        if link.position == 0 and self._gives_unknown(relation):
            return caution.stranger([relation.rhs], setting)
        if link.position == 0 and self._continues_derivation(link):
            return ""
        if name := self._defined(link):
            return f"it defines `{name[0]}`"
        if link.in_chain and relation.sign == "=":
            return (
                "one side is a vector and the other a number"
                if link.mixes_kinds
                else caution.chain_caution(relation, setting)
            )
        if relation.sign != "=":
            return "it is a constraint, or a bound that was not proved: mark it `claim` to have it judged"
        return "it is a condition, or does not follow from the premises: mark it `claim` to have it judged"

    def _gives_unknown(self, relation: Relation) -> bool:
        subject = self.setting.subject
        if subject is None or relation.sign != "=":
            return False
        for name, value in (relation.sides, relation.sides[::-1]):
            used = set(symbols_in(value))
            is_formula = used & subject.multipliers and symbol_of(name) not in used
            own = subject.declarations.get(str(symbol_of(name)))
            if (
                symbol_of(name) in subject.determined
                and is_formula
                and own
                and len(own.indices) == len(free_indices(name))
            ):
                return True
        return False

    def _continues_derivation(self, link: Link) -> bool:
        run, relation = self.run, link.relation
        if (
            not (run.is_derivation and self.follows and run.previous and relation.sign == "=")
            or link.mixes_kinds
        ):
            return False
        before = [side for each in run.previous for side in each.relation.sides]
        if any(map(is_vector, before)) and not any(
            is_vector(part) for side in relation.sides for part in walk(side)
        ):
            # Σ α_i y_i = 0 under w = Σ α_i y_i x_i is the next item of a list.
            return False
        is_update = symbol_of(relation.lhs) in symbols_in(relation.rhs)
        return not is_update and leaves(*relation.sides) <= self.setting.premises.closure(*before)

    def _opaque(self, relation: Relation) -> str:
        premises = self.setting.premises
        for gradient in (
            part for side in relation.sides for part in walk(side) if isinstance(part, Gradient)
        ):
            function, variable = gradient.args
            is_assumed = any(leaf_of(each.relation.lhs) == leaf_of(function) for each in premises.assumed)
            if leaf_of(function) and not is_assumed and leaf_of(variable) not in premises.closure(function):
                return f"nothing says how `{function}` depends on `{variable}`"
        return ""

    def _defined(self, link: Link) -> Leaf | None:
        """The lone symbol or function that the link gives a value."""
        name, value = link.relation.sides
        leaf, subject = leaf_of(name), self.setting.subject
        if (
            leaf is None
            or link.position
            or link.relation.sign != "="
            or link.conditional
            or leaf in leaves(value)
        ):
            return None
        if name.is_Symbol or name.is_Indexed:
            is_fixed = isinstance(symbol_of(name), Label) or (subject and symbol_of(name) in subject.symbols)
            is_case = name.is_Indexed and not (free_indices(value) and free_indices(name))
            return None if is_fixed or is_case or leaf[0] in self.setting.vocabulary.sizes else leaf
        arguments = name.args if isinstance(name, AppliedUndef) else name.args[1:]
        is_general = all(leaf_of(each) or each.is_Symbol for each in arguments) and leaves(
            *arguments
        ) & leaves(value)
        return leaf if is_general else None

    def _keep(self, link: Link, outcome: Outcome) -> list[Premise]:
        """Add the link to the premises, unless it is an update or says nothing new."""
        setting, premises, relation = self.setting, self.setting.premises, link.relation
        is_proved, name = outcome.kind == "proved", self._defined(link)
        premise = Premise(relation, link.origin, self._is_local(link, name) and not is_proved, is_proved)
        is_named_anew = (
            name not in premises.definitions and link.left.value.is_Symbol and bool(outcome.reason)
        )
        if name and (not is_proved or is_named_anew or self._is_dual_function(link)):
            premises.define(name, premise)
            if isinstance(relation.lhs, AppliedUndef):
                setting.vocabulary.functions[name[0]] = relation.lhs.args
            return [premise]
        is_update = leaf_of(relation.lhs) in leaves(relation.rhs) and not relation.lhs.is_Function
        is_on_size = any(side.is_integer and side.is_Symbol for side in relation.sides)
        if not is_proved and (is_update or is_on_size or (relation.sign == "!=" and not self.displayed)):
            return []
        if not is_proved or outcome.uses:
            premises.state(premise)
        return [premise]

    def _is_dual_function(self, link: Link) -> bool:
        """Whether this is `L(α) = …`, after which L depends on α alone."""
        subject, listed = self.setting.subject, link.left.arguments
        return bool(subject and listed and all(symbol_of(each) in subject.multipliers for each in listed))

    def _is_local(self, link: Link, name: Leaf | None) -> bool:
        """Whether an unproved statement on sample i may be meant for some samples only."""
        left, right = link.relation.sides
        if name:
            return not set(free_indices(right)) <= set(free_indices(left))
        is_case = left.is_Indexed and not free_indices(right) and link.relation.sign == "="
        return bool(link.relation.indices) and bool(is_case or link.conditional or self.setting.subject)

    def _remember_value(self, outcomes: list[Outcome]) -> None:
        first, last = self.links[0], self.links[-1]
        name = leaf_of(first.left.value) if first.left.value is not None else None
        if name and first.position == 0:
            self.setting.named = name
        elif first.position == 0:
            self.setting.named = None
        if self.setting.named and last.right.value is not None and last.sign.text in ("=", marks.DEFINES):
            self.setting.latest[self.setting.named] = last.right.value
            if any(outcome.kind == "refuted" for outcome in outcomes):
                del self.setting.latest[self.setting.named]


def _states_derivative(relation: Relation) -> bool:
    """`∂L/∂w = 0` states none: it is a condition."""
    return relation.sign == "=" and isinstance(relation.lhs, Gradient) and relation.rhs != 0
