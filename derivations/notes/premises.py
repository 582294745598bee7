"""What a statement may rest on: the model's conditions, assumptions, definitions and earlier equations."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sympy import Expr, Indexed, Symbol
from sympy.core.function import AppliedUndef

from symsvm.derivations.algebra.nodes import Feature, Index, KernelValue, symbol_of
from symsvm.derivations.algebra.written import walk
from symsvm.derivations.checking.claims import prove, refute, satisfiable
from symsvm.derivations.checking.verdicts import Verdict
from symsvm.derivations.notes.claims import Outcome
from symsvm.derivations.statements import Relation

#: How far back stated equations and chains of definitions reach. This keeps the time per statement constant.
REACH = 24

#: A name, and whether it is indexed: the new point x is not one of the samples x[i].
Leaf = tuple[str, bool]


@dataclass(frozen=True, eq=False)
class Premise:
    """A `local` premise speaks of one sample, as `α_i = 0` does, and not of all."""

    relation: Relation
    origin: str
    local: bool = False
    is_proved: bool = False


def leaf_of(expression: Expr) -> Leaf | None:
    """The name of a lone symbol, entry or function value."""
    if isinstance(expression, AppliedUndef):
        return expression.name, False
    if isinstance(expression, KernelValue | Feature):
        return expression.args[0].name, False
    if isinstance(symbol_of(expression), Symbol) and not isinstance(expression, Index):
        return symbol_of(expression).name, isinstance(expression, Indexed)
    return None


def leaves(*expressions: Expr) -> set[Leaf]:
    return {leaf for expression in expressions for part in walk(expression) if (leaf := leaf_of(part))}


class Premises:
    def __init__(self) -> None:
        self.of_model: list[Premise] = []
        self.assumed: list[Premise] = []
        self.definitions: dict[Leaf, Premise] = {}
        self.stated: deque[Premise] = deque(maxlen=REACH)
        #: The symbols that vary in a derivative, whatever equations give them a value.
        self.variables: frozenset[Symbol] = frozenset()

    def state(self, premise: Premise) -> None:
        self._forget([each for each in self.stated if each.relation == premise.relation])
        self.stated.append(premise)

    def define(self, leaf: Leaf, premise: Premise) -> None:
        """What was said of the name under its old definition no longer holds."""
        if leaf in self.definitions:
            self._forget([each for each in self.stated if leaf in leaves(*each.relation.sides)])
        self.definitions[leaf] = premise
        self.state(premise)

    def _forget(self, premises: list[Premise]) -> None:
        for premise in premises:
            self.stated.remove(premise)

    def behind(self, *expressions: Expr) -> list[Premise]:
        """The definitions that the expressions rest on, directly or not."""
        found: dict[Leaf, Premise] = {}
        waiting = sorted(leaves(*expressions))
        while waiting and len(found) < REACH:
            if (leaf := waiting.pop(0)) in self.definitions and leaf not in found:
                found[leaf] = self.definitions[leaf]
                waiting += sorted(leaves(found[leaf].relation.rhs))
        return [*found.values()][::-1]

    def closure(self, *expressions: Expr) -> set[Leaf]:
        return leaves(*expressions, *(premise.relation.rhs for premise in self.behind(*expressions)))

    def available(self, claim: Relation) -> list[Premise]:
        """Oldest first."""
        sides = [
            *claim.sides,
            *(side for each in (*self.assumed, *self.stated) for side in each.relation.sides),
        ]
        older = [
            each for each in (*self.behind(*sides), *self.behind(*claim.sides)) if each not in self.stated
        ]
        return [*dict.fromkeys((*older, *self.stated, *self.of_model, *self.assumed))]

    def prove(self, claim: Relation, premises: Sequence[Premise]) -> Outcome | None:
        general, local = _relations(premises)
        verdict = prove(claim, general, here=local, variables=self.variables)
        return outcome_of(verdict, premises) if verdict.proved else None

    def refute(self, claim: Relation, premises: Sequence[Premise]) -> Outcome:
        general, local = _relations(premises)
        return outcome_of(refute(claim, general, here=local, variables=self.variables), premises)

    def refute_in_reach(self, claim: Relation) -> Outcome:
        """Notes write both `… = 0` and `… = 1`, so of premises that conflict only the later is in reach."""
        firm = [*dict.fromkeys((*self.behind(*claim.sides), *self.of_model, *self.assumed))]
        near = [each for each in self._near(claim) if each not in firm]
        near = [
            each
            for each in (*self.behind(*(s for p in near for s in p.relation.sides)),)
            if each not in (*firm, *near)
        ] + near
        outcome = self.refute(claim, [*near, *firm])
        if outcome.kind == "refuted" or not near or _hold([*near, *firm]):
            return outcome
        kept: list[Premise] = []
        for premise in reversed(near):
            if _hold([premise, *kept, *firm]):
                kept.insert(0, premise)
            elif not _hold([premise]):
                return outcome
        return self.refute(claim, [*kept, *firm])

    def _near(self, claim: Relation) -> list[Premise]:
        """The stated premises, but for those on points and quantities that have no link to the claim."""
        shared = {("w", False), ("b", False)} | leaves(*(s for p in self.of_model for s in p.relation.sides))
        linked, near = self.closure(*claim.sides), list[Premise]()
        while True:
            own = {each: leaves(*each.relation.sides) - shared for each in self.stated if each not in near}
            more = [each for each, names in own.items() if not names or names & linked]
            if not more:
                return [each for each in self.stated if each in near]
            near += more
            linked = linked.union(*(own[each] for each in more))


def _relations(premises: Sequence[Premise]) -> tuple[list[Relation], list[Relation]]:
    return [each.relation for each in premises if not each.local], [
        each.relation for each in premises if each.local
    ]


def _hold(premises: Sequence[Premise]) -> bool:
    return satisfiable(each.relation for each in premises)


def outcome_of(verdict: Verdict, premises: Iterable[Premise] = ()) -> Outcome:
    origins = {premise.relation: premise.origin for premise in premises}
    uses = [origins[relation] for relation in verdict.uses if relation in origins]
    uses += ["y² = 1"] * verdict.labels
    return Outcome(
        verdict.kind, "; ".join(verdict.findings), tuple(dict.fromkeys(uses)), verdict.counterexample
    )
