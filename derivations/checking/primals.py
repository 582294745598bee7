"""Proving that an optimisation problem has the same solutions as a model's primal."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from sympy import Expr, Max, S, Symbol

from symsvm.derivations.algebra.atoms import is_nonnegative_atom
from symsvm.derivations.algebra.calculus import differentiate
from symsvm.derivations.algebra.nodes import is_vector, symbol_of
from symsvm.derivations.algebra.normal import Normal, atom, mentions, normal_form
from symsvm.derivations.algebra.written import extremum, negative, substitute, symbols_in, times, walk
from symsvm.derivations.checking.claims import follows
from symsvm.derivations.checking.definitions import defines_name, is_name
from symsvm.derivations.checking.scales import likely_scales, split_constants
from symsvm.derivations.checking.steps import linear, linearised
from symsvm.derivations.checking.verdicts import Verdict, undecided
from symsvm.derivations.errors import InputError
from symsvm.derivations.model import Model
from symsvm.derivations.statements import Problem, Relation

MOST_CONSTRAINTS = 30


def compare_primal(problem: Problem, model: Model, premises: Iterable[Relation] = ()) -> Verdict:
    """Proved if the feasible sets are equal and the objectives rank them alike, with or without slacks."""
    known = tuple(premise.map(linear) for premise in premises)
    givens = {given.symbol for given in model.givens}
    ours, theirs = Minimum.of(linearised(problem)), Minimum.of(model.problem)
    try:
        if len(ours.constraints) <= MOST_CONSTRAINTS and (
            ours.is_like(theirs, known, givens)
            or ours.without_slacks(givens).is_like(theirs.without_slacks(givens), known, givens)
        ):
            return Verdict("proved")
    except InputError as error:
        return undecided(error.cause.rstrip("."))
    return undecided(f"it was not shown to be equivalent to the primal of {model.name}")


@dataclass(frozen=True)
class Minimum:
    objective: Expr
    constraints: tuple[Relation, ...]

    @classmethod
    def of(cls, problem: Problem) -> "Minimum":
        objective = problem.objective if problem.sense == "minimize" else negative(problem.objective)
        return cls(objective, tuple(link for each in problem.constraints for link in each.relation.links))

    @property
    def symbols(self) -> tuple[Symbol, ...]:
        return symbols_in(self.objective, *(side for link in self.constraints for side in link.sides))

    def _substituted(self, values: Mapping[Expr, Expr]) -> "Minimum":
        change = partial(substitute, replacements=values)
        return Minimum(change(self.objective), tuple(link.map(change) for link in self.constraints))

    def in_the_names_of(
        self, other: "Minimum", known: Sequence[Relation], unknowns: set[Symbol]
    ) -> "Minimum":
        """Without the names that `other` lacks: those that a premise defines, and a mere scale."""
        gone = [symbol for symbol in self.symbols if symbol not in other.symbols]
        values = {each.lhs: each.rhs for each in known if each.lhs in gone and defines_name(each)}
        for symbol in unknowns.intersection(gone).difference(values):
            is_positive = not is_vector(symbol) and follows(Relation.of(symbol, ">", S.Zero), known)
            if is_positive and not values and self._is_scale_free(unknowns):
                values[symbol] = S.One
        return self._substituted(values)

    def _is_scale_free(self, unknowns: set[Symbol]) -> bool:
        scale = Symbol("#scale", positive=True)
        entries = (part for link in self.constraints for side in link.sides for part in walk(side))
        parts = (*walk(self.objective), *entries)
        scaled = self._substituted(
            {p: times(scale, p) for p in parts if is_name(p) and symbol_of(p) in unknowns}
        )
        return follows(Relation.of(scaled.objective, "=", self.objective), ()) and all(
            any(follows(Relation.of(new.surplus, "=", times(scale**k, old.surplus)), ()) for k in (1, 0, 2))
            for new, old in zip(scaled.constraints, self.constraints, strict=True)
        )

    def is_like(self, other: "Minimum", known: Sequence[Relation], givens: set[Symbol]) -> bool:
        return (
            self.ranks_like(other, (*known, *other.constraints), givens)
            and all(follows(link, (*known, *other.constraints)) for link in self.constraints)
            and all(follows(link, (*known, *self.constraints)) for link in other.constraints)
        )

    def ranks_like(self, other: "Minimum", premises: Sequence[Relation], givens: set[Symbol]) -> bool:
        ours, theirs = normal_form(self.objective), normal_form(other.objective)
        if (trend := _trend(ours)) is not None and trend == _trend(theirs):
            return True
        return any(
            follows(Relation.of(self.objective, "=", times(scale.expression(), other.objective)), premises)
            for scale in likely_scales(ours, theirs, 1, frozenset(symbols_in(other.objective)) - givens)
        )

    def without_slacks(self, givens: set[Symbol]) -> "Minimum":
        """Each family that the objective wants small, and that constraints only bound below, at its bound."""
        entries = (part for part in walk(self.objective) if part.args and is_name(part))
        for slack in (entry for entry in entries if symbol_of(entry) not in givens):
            own = [link for link in self.constraints if symbol_of(slack) in symbols_in(*link.sides)]
            values = [_lower_bound(link, slack) for link in own]
            if not values or None in values:
                continue
            value = values[0] if len(values) == 1 else extremum(Max, *values)
            slope = differentiate(normal_form(self.objective), slack).expression()
            defined = len(own) == 1 and own[0].sign == "="
            if defined or (
                all(link.sign != "=" for link in own) and follows(Relation.of(slope, ">=", S.Zero), own)
            ):
                rest = tuple(link for link in self.constraints if link not in own)
                return Minimum(substitute(self.objective, {slack: value}), rest).without_slacks(givens)
        return self


def _lower_bound(link: Relation, slack: Expr) -> Expr | None:
    """The value that the constraint holds the slack at, or above."""
    symbol = symbol_of(slack)
    (entry, *others) = {part for side in link.sides for part in walk(side) if symbol_of(part) == symbol}
    if (
        others
        or not is_name(entry)
        or len(entry.args) != len(slack.args)
        or set(link.indices) != set(entry.indices)
    ):
        return None
    form = normal_form(link.surplus)
    rest = form.only(lambda monomial: not mentions(monomial, [symbol]))
    slope = ((form - rest) * atom(entry, -1)).constant
    if not slope or link.sign in ("<", ">", "!=") or (slope < 0 and link.sign != "="):
        return None
    return substitute(
        rest.scaled(-1 / slope).expression(), dict(zip(entry.indices, slack.indices, strict=True))
    )


def _trend(form: Normal) -> tuple[Expr, bool] | None:
    """For a multiple of a power of one nonnegative quantity: that quantity, and whether it rises."""
    if len(form.terms) != 1:
        return None
    ((monomial, coefficient),) = form.terms.items()
    varying = split_constants(monomial)[0].factors
    if monomial.bound or len(varying) != 1 or not is_nonnegative_atom(varying[0][0]):
        return None
    return varying[0][0], coefficient * varying[0][1] > 0
