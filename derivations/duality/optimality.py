"""The KKT conditions of a derivation: complementary slackness, its cases, and recovering the offsets."""

from collections.abc import Iterator
from dataclasses import dataclass

from sympy import Add, Expr, S, Sum

from symsvm.derivations.algebra.nodes import symbol_of
from symsvm.derivations.algebra.normal import Normal, atom, normal_form
from symsvm.derivations.algebra.signs import is_positive, possible_signs
from symsvm.derivations.algebra.tidy import Style, write
from symsvm.derivations.algebra.written import leading_positive, plus, substitute, symbols_in, times, walk
from symsvm.derivations.derivation import Derivation, DualRow
from symsvm.derivations.duality.paper_form import is_upper_bound, row_relation
from symsvm.derivations.duality.reductions import require_equal
from symsvm.derivations.duality.squares import involves, without
from symsvm.derivations.duality.stationarity import surplus_of
from symsvm.derivations.statements import Constraint, Declaration, Implication, Relation, Sign, Step

_REVERSED: dict[Sign, Sign] = {">=": "<=", "<=": ">="}


def complementary(constraint: Constraint, derivation: Derivation) -> Relation:
    """multiplier * surplus = 0, with a removed multiplier at its value."""
    assert constraint.multiplier is not None
    values = {each.subject: each.value for each in derivation.removed}
    factor = values.get(constraint.multiplier, constraint.multiplier.entry)
    return Relation.of(times(leading_positive(factor), surplus_of(constraint.relation)), "=", S.Zero)


@dataclass(frozen=True)
class _Slack:
    """An indexed unknown of one constraint, which sits on its lower bound while its row is not tight."""

    entry: Expr
    bound: Expr
    room: Relation
    premises: tuple[Relation, ...]


@dataclass(frozen=True)
class Conditions:
    """What the KKT conditions say about one constraint whose multiplier stays in the dual."""

    derivation: Derivation
    constraint: Constraint
    multiplier: Declaration
    style: Style

    def cases(self) -> Iterator[Step]:
        """The rows of the KKT table."""
        relation, alpha = self.constraint.relation, self.multiplier.entry
        if relation.sign == "=":
            return
        slack, about = self._slack(), {"multiplier": alpha}
        at_zero, positive = Relation.of(alpha, "=", S.Zero), Relation.of(alpha, ">", S.Zero)
        if slack is None:
            idle = self._settled(relation).map(lambda side: substitute(side, {alpha: S.Zero}))
            yield self._step([at_zero], [idle], "case-zero", about)
            yield self._step([positive], [self._tight()], "case-positive", about)
            return
        resting = Relation.of(slack.entry, "=", slack.bound)
        held = self._at_rest(relation, slack)
        boxed = is_upper_bound(Relation.of(slack.room.lhs, "<=", slack.room.rhs), self.multiplier)
        boxed = boxed and slack.room.sign == "<"
        has_room = [] if boxed and is_positive(slack.room.rhs, self.derivation.conditions) else [slack.room]
        yield self._step([at_zero, *has_room], [resting, held], "case-zero", about)
        yield self._step(self._free(slack), [resting, self._tight(slack)], "case-free", about)
        full = Relation.of(slack.room.lhs, "=", slack.room.rhs)
        beyond = Relation(held.sides, (_REVERSED[held.sign],))
        paid = self._solved(self._tight(), slack.entry)
        yield self._step([full, *([positive] if has_room else [])], [*paid, beyond], "case-bound", about)

    def recovery(self) -> Iterator[Step]:
        """The equation that a free support vector gives for the unknowns that left a row."""
        slack = self._slack()
        offsets = [row.unknown for row in self.derivation.rows]
        values = {each.unknown.entry: each.value for each in self.derivation.eliminated}
        tight = self._tight(slack)
        present = [each for each in offsets if each.symbol in symbols_in(*tight.sides)]
        when = [] if self.constraint.relation.sign == "=" else self._free(slack)
        known = tight.map(lambda side: substitute(side, values))
        solved = self._solved(known, present[0].entry) if len(present) == 1 else []
        if solved:
            yield self._step(when, solved, "recover-offset", {"unknown": present[0].entry}, "recovery")
        elif present:
            equation = known.map(lambda side: self._written(normal_form(side)))
            yield self._step(
                when, [equation], "recover-jointly", {"multiplier": self.multiplier.entry}, "recovery"
            )

    def _free(self, slack: _Slack | None) -> list[Relation]:
        alpha = self.multiplier.entry
        if slack and slack.room.lhs == alpha and slack.room.sign == "<":
            return [Relation((S.Zero, alpha, slack.room.rhs), ("<", "<"))]
        return [Relation.of(alpha, ">", S.Zero), *([slack.room] if slack else [])]

    def _slack(self) -> _Slack | None:
        surplus = normal_form(self.constraint.relation.surplus)
        entries = dict.fromkeys(part for side in self.constraint.relation.sides for part in walk(side))
        found = [
            (row, entry)
            for row in self.derivation.rows
            for entry in entries
            if row.absorbed and row.unknown.indices and symbol_of(entry) == row.unknown.symbol
        ]
        if len(found) != 1 or self.constraint.relation.sign == "=":
            return None
        row, entry = found[0]
        slope = _slope(surplus, entry)
        if slope is None or not is_positive(slope.expression()) or not is_positive(row.slope):
            return None
        return self._slack_of(row, entry)

    def _slack_of(self, row: DualRow, entry: Expr) -> _Slack:
        here = dict(zip(row.unknown.indices, entry.indices, strict=True))
        own = next(each for each in self.derivation.primal.constraints if each.multiplier == row.absorbed)
        relation = row_relation(normal_form(row.expression), ">=", row.unknown, self.style).map(
            lambda side: substitute(side, here)
        )
        room = Relation(relation.sides, ("<" if relation.sign == "<=" else ">",))
        bound = write(-normal_form(row.offset) * normal_form(row.slope) ** -1, self.style)
        return _Slack(
            entry, substitute(bound, here), room, (own.relation, complementary(own, self.derivation))
        )

    def _settled(self, relation: Relation) -> Relation:
        """The relation with its eliminated slacks at their values."""
        values = {
            each.unknown.entry: each.value for each in self.derivation.eliminated if each.unknown.indices
        }
        return relation.map(lambda side: substitute(side, values))

    def _at_rest(self, relation: Relation, slack: _Slack) -> Relation:
        rest = self._settled(relation).map(lambda side: substitute(side, {slack.entry: slack.bound}))
        # `0 >= 1 - y f` reads better from the other side.
        return Relation(rest.sides[::-1], (_REVERSED[rest.sign],)) if rest.lhs == 0 else rest

    def _tight(self, slack: _Slack | None = None) -> Relation:
        relation = self.constraint.relation
        return Relation((self._at_rest(relation, slack) if slack else self._settled(relation)).sides, ("=",))

    def _solved(self, equation: Relation, entry: Expr) -> list[Relation]:
        if equation.lhs == entry and symbol_of(entry) not in symbols_in(equation.rhs):
            return [equation]
        form = normal_form(equation.surplus)
        slope = _slope(form, entry)
        if slope is None or 0 in possible_signs(slope.expression(), self.derivation.conditions):
            return []
        value = self._written(-without(form, [symbol_of(entry)]) * slope**-1)
        solved = Relation.of(entry, "=", _moved(equation, entry) or value)
        require_equal(equation, (solved,))
        return [solved]

    def _written(self, form: Normal) -> Expr:
        return leading_positive(write(form, self.style, around=self.multiplier.indices))

    def _step(
        self, when: list[Relation], then: list[Relation], why: str, about: dict[str, Expr], stage: str = "kkt"
    ) -> Step:
        slack = self._slack()
        used = symbols_in(*self.constraint.relation.sides)
        eliminated = [e for e in self.derivation.eliminated if e.unknown.symbol in used]
        premises = (
            *self.derivation.conditions,
            *(
                Relation.of(e.unknown.entry, "=", e.value)
                for e in eliminated
                if stage != "kkt" or e.unknown.indices
            ),
            self.constraint.relation,
            *(
                []
                if self.constraint.relation.sign == "="
                else [complementary(self.constraint, self.derivation)]
            ),
            *(slack.premises if slack else ()),
        )
        statement = Implication(tuple(when), tuple(then)) if when else then[0]
        return Step(statement, why, "proved", about, premises, stage=stage)


def _slope(form: Normal, entry: Expr) -> Normal | None:
    """The coefficient of `entry`, if the form is affine in it and holds no other entry of its family."""
    symbols = [symbol_of(entry)]
    slope = (form - without(form, symbols)) * atom(entry, -1)
    return None if involves(slope, symbols) or not slope.terms else slope


def _moved(equation: Relation, entry: Expr) -> Expr | None:
    """The value of an entry that is a whole term, with the other terms kept as they were typed."""
    terms = Add.make_args(surplus_of(equation))
    for sign in (S.One, S.NegativeOne):
        others = [term for term in terms if term != times(sign, entry)]
        alone = len(others) == len(terms) - 1 and symbol_of(entry) not in symbols_in(*others)
        if alone and not any(isinstance(part, Sum) for term in others for part in walk(term)):
            return leading_positive(plus(*(times(-sign, term) for term in others)))
    return None
