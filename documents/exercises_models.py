"""Exercises on a random model: derive its dual, or find the one wrong step of a derivation."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from random import Random

from sympy import Add, Expr, Indexed, Mul, S

from symsvm.derivations.algebra.nodes import Label, symbol_of
from symsvm.derivations.algebra.written import negative, plus, rebuild, times, walk
from symsvm.derivations.checking.claims import refute
from symsvm.derivations.checking.verdicts import Counterexample
from symsvm.derivations.derivation import Derivation
from symsvm.derivations.duality.dualize import derive_model
from symsvm.derivations.language.models import parse_model
from symsvm.derivations.statements import Problem, Relation, Step

#: What is given, the loss, and the constraints, of each family of models.
_FAMILIES = (
    ("label y[i]", "xi[i]", "alpha: y[i]*({score}) >= {level} - xi[i]\nmu: xi[i] >= 0"),
    ("label y[i]", "xi[i]^2", "alpha: y[i]*({score}) >= {level} - xi[i]"),
    ("label y[i]", "xi[i]^2", "alpha: y[i]*({score}) = {level} - xi[i]"),
    ("t[i]", "xi[i]", "alpha: {score} >= t[i] - {level} - xi[i]\nmu: xi[i] >= 0"),
)
_LINES = ("lagrangian", "stationary-value", "stationary-equality", "dual")


@dataclass(frozen=True)
class DualQuestion:
    derivation: Derivation

    @property
    def identity(self) -> Hashable:
        return self.derivation.model.text


@dataclass(frozen=True)
class Slip:
    """A wrong version of a line. It is an error if `claim` can fail where the `premises` hold."""

    kind: str
    statement: Relation | Problem
    claim: Relation
    premises: tuple[Relation, ...] = ()


@dataclass(frozen=True)
class ErrorQuestion:
    """`lines` are right. The sheet shows `slip` in place of the one at `place`."""

    derivation: Derivation
    lines: tuple[Step, ...]
    place: int
    slip: Slip
    counterexample: Counterexample

    @property
    def identity(self) -> Hashable:
        return self.derivation.model.text

    @property
    def shown(self) -> tuple[Step, ...]:
        wrong = replace(self.lines[self.place], statement=self.slip.statement, check="given")
        return (*self.lines[: self.place], wrong, *self.lines[self.place + 1 :])


def derive_dual(random: Random) -> DualQuestion:
    given, loss, constraints = random.choice(_FAMILIES)
    offset = random.choice(("free", "free", "penalised") + (() if given == "t[i]" else ("none",)))
    penalty = f" + {random.choice(('1/2', '1', '2'))}*b^2" if offset == "penalised" or given == "t[i]" else ""
    score = "dot(w, x[i])" if offset == "none" else "dot(w, x[i]) + b"
    weight, cost = random.choice(("1/2", "1", "3/2", "2")), random.randint(1, 9)
    lines = (
        "index i in 1..m",
        f"given vector x[i], {given}",
        f"find vector w, {'' if offset == 'none' else 'b, '}xi[i]",
        f"minimize {weight}*norm(w)^2{penalty} + {cost}*sum(i, {loss})",
        constraints.format(score=score, level=random.randint(1, 3)),
    )
    return DualQuestion(derive_model(parse_model("\n".join(lines) + "\n")))


def find_the_error(random: Random) -> ErrorQuestion | None:
    derivation = derive_dual(random).derivation
    lines = tuple(step for step in derivation.steps if step.why in _LINES)
    conditions = [s.statement for s in lines[1:] if isinstance(s.statement, Relation)]
    multipliers = (c.multiplier for c in derivation.primal.constraints if c.multiplier)
    signs = [Relation.of(each.entry, ">=", S.Zero) for each in multipliers if derivation.is_signed(each)]
    # The dual has the most to get wrong, so it is drawn more often.
    place = min(random.randrange(len(lines) + 2), len(lines) - 1)
    slips = list(_slips(lines[place], (*signs, *(conditions if place else ()))))
    random.shuffle(slips)
    for slip in slips:
        if counterexample := refute(slip.claim, slip.premises).counterexample:
            return ErrorQuestion(derivation, lines, place, slip, counterexample)
    return None


def _slips(line: Step, conditions: tuple[Relation, ...]) -> Iterator[Slip]:
    right = line.statement
    if isinstance(right, Problem):
        region = tuple(constraint.relation for constraint in right.constraints)
        for kind, wrong in _miswritten(right.objective):
            yield Slip(
                kind, replace(right, objective=wrong), Relation.of(wrong, "=", right.objective), region
            )
        for lost in right.constraints:
            kept = tuple(each for each in right.constraints if each is not lost)
            yield Slip(
                "constraint", replace(right, constraints=kept), lost.relation, tuple(c.relation for c in kept)
            )
        return
    assert isinstance(right, Relation)
    for kind, wrong in _miswritten(right.rhs):
        statement = Relation.of(right.lhs, "=", wrong)
        if line.why != "lagrangian":
            yield Slip(kind, statement, statement, conditions)
        elif kind != "factor":
            # A factor could pass for another scale of the multiplier, which is no error.
            yield Slip(kind, statement, Relation.of(wrong, "=", right.rhs), conditions)
    for kind, wrong in _miswritten(right.lhs) if line.why == "stationary-equality" else ():
        statement = Relation.of(wrong, "=", right.rhs)
        yield Slip(kind, statement, statement, conditions)


def _miswritten(expression: Expr) -> Iterator[tuple[str, Expr]]:
    """The slips of the pen that students make: a sign, a factor of 2, a lost label."""
    terms = Add.make_args(expression)
    for place, term in enumerate(terms):
        changes = [("sign", negative(term)), ("factor", times(_half_or_double(term), term))]
        labels = [
            part for part in walk(term) if isinstance(part, Indexed) and isinstance(symbol_of(part), Label)
        ]
        for kind, changed in [*changes, *([("label", _without_labels(term))] if labels else [])]:
            if changed != term:
                yield kind, plus(*terms[:place], changed, *terms[place + 1 :])


def _half_or_double(term: Expr) -> Expr:
    number = Mul.make_args(term)[0]
    return S.Half if number.is_Integer and number.p % 2 == 0 else S(2)


def _without_labels(expression: Expr) -> Expr:
    if isinstance(expression, Indexed):
        return S.One if isinstance(symbol_of(expression), Label) else expression
    return rebuild(expression, _without_labels)
