"""A proof by closure rules, as a tree of facts and as steps to print."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from sympy import Expr

from symsvm.derivations.kernels.validity_scalars import Named, scalar_form, vector_form
from symsvm.derivations.statements import Relation, Step

#: A "negative" function ψ has Σ cᵢcⱼψ(xᵢ, xⱼ) ≤ 0 whenever Σ cᵢ = 0, as the squared distance does.
Kind = Literal["positive", "negative"]

#: The rules that rest on an integral, which algebra cannot close.
CITED = frozenset(
    {"schoenberg", "inverse_power", "fractional_power", "logarithm", "matern", "secant", "askey", "overlap"}
)


@dataclass(frozen=True, eq=False)
class Fact:
    """By `rule`, the function that `recipe` makes from the premises' functions is of this kind."""

    kind: Kind
    rule: str
    recipe: Callable[..., Expr]
    premises: tuple[Fact, ...] = ()

    @property
    def value(self) -> Expr:
        return self.recipe(*(premise.value for premise in self.premises))


def axiom(kind: Kind, rule: str, value: Expr) -> Fact:
    return Fact(kind, rule, lambda: value)


def proof_steps(fact: Fact, expression: Expr) -> tuple[Step, ...]:
    """One step a fact, premises first. The last one reaches `expression` as its author wrote it."""
    meanings: dict[tuple[Kind, Expr], Relation] = {}
    steps = []
    for each in _premises_first(fact):
        if (each.kind, each.value) in meanings:
            continue
        number = 1 + sum(kind == each.kind for kind, _ in meanings)
        name = Named(f"{'K' if each.kind == 'positive' else 'psi'}_{number}", real=True)
        parts = [meanings[premise.kind, premise.value] for premise in each.premises]
        recipe, value = vector_form(each.recipe(*(part.lhs for part in parts))), vector_form(each.value)
        meanings[each.kind, each.value] = Relation.of(name, "=", value)
        line = Relation((name, recipe, value), ("=", "=")) if parts else Relation.of(name, "=", value)
        uses = tuple(dict.fromkeys((*parts, Relation.of(name, "=", recipe))))
        steps.append(
            Step(line, f"validity.{each.rule}", "cited" if each.rule in CITED else "proved", uses=uses)
        )
    last = meanings[fact.kind, fact.value]
    if fact.kind == "negative":
        steps.append(
            Step(Relation.of(expression, "=", -last.lhs), "validity.conditional", "proved", uses=(last,))
        )
    elif fact.value != scalar_form(expression) or _is_respelled(expression):
        steps.append(Step(Relation.of(expression, "=", last.lhs), "validity.same", "proved", uses=(last,)))
    return tuple(steps)


def _is_respelled(expression: Expr) -> bool:
    """Whether the scalar form does more than reorder the formula."""
    return bool(vector_form(scalar_form(expression)).doit() != expression.doit())


def _premises_first(fact: Fact) -> Iterator[Fact]:
    for premise in fact.premises:
        yield from _premises_first(premise)
    yield fact
