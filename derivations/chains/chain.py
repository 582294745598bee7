"""The moves of a chain. The first line is given; moves compute and check the others."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from typing import Self, Unpack

from sympy import Expr, S

from symsvm.derivations.algebra.calculus import derivative
from symsvm.derivations.algebra.nodes import Gradient, Index, is_vector
from symsvm.derivations.algebra.written import negative, plus, walk
from symsvm.derivations.chains import deductions, inequalities, rewriting
from symsvm.derivations.chains.facts import (
    Claim,
    Term,
    Uses,
    joined,
    swapped,
)
from symsvm.derivations.chains.lines import Lines, one_link, read_premises
from symsvm.derivations.chains.reasons import Reason
from symsvm.derivations.chains.replacing import replace_by, same
from symsvm.derivations.checking.claims import refute
from symsvm.derivations.errors import InputError
from symsvm.derivations.language.writing import formula_text, relation_text
from symsvm.derivations.statements import Check, Relation


class Chain(Lines):
    """A checked derivation. Every move returns a longer chain and leaves this one as it is.

    From an expression it is a run such as A = B <= C. From a relation, or from the result of another chain,
    each line is a relation that follows from the line before.
    """

    def expand(self, **reason: Unpack[Reason]) -> Self:
        """Open every bracket."""
        return self._rewritten(rewriting.expanded, "expand", reason)

    def distribute(self, **reason: Unpack[Reason]) -> Self:
        """Open inner products by linearity, and cancel nothing."""
        return self._rewritten(rewriting.distribute, "distribute", reason)

    def simplify(self, **reason: Unpack[Reason]) -> Self:
        """Expand, and collect like terms."""
        return self._rewritten(rewriting.simplified, "simplify", reason)

    def factor(self, **reason: Unpack[Reason]) -> Self:
        """Write as a product, in lowest terms."""
        return self._rewritten(rewriting.factor, "factor", reason)

    def cancel(self, **reason: Unpack[Reason]) -> Self:
        """Cancel equal factors, and open no bracket."""
        return self._rewritten(rewriting.cancel, "cancel", reason)

    def complete_square(self, unknown: Term, **reason: Unpack[Reason]) -> Self:
        """Gather everything that depends on `unknown` into one square."""
        symbol, line = self.facts.term(unknown), self._term("complete_square")
        result = rewriting.complete_square(line, symbol)
        return self._then(result, 0, self.facts.identity(line, result), "square-up", reason, unknown=symbol)

    def differentiate(self, variable: Term, **reason: Unpack[Reason]) -> Self:
        """Start a new run from the gradient of the last line."""
        line, symbol = self._term("differentiate"), self.facts.term(variable)
        slope = rewriting.simplified(derivative(line, symbol))
        if slope.has(Gradient):
            raise InputError(f"{formula_text(line)} has a corner, where it has no derivative.")
        fresh = copy(self)
        fresh.line = fresh._first = Gradient(line, symbol)
        fresh._rise = 0
        return fresh._rewritten(lambda _: slope, "differentiate", reason)

    def substitute(
        self, old: Term | Claim | Chain, new: Term | None = None, **reason: Unpack[Reason]
    ) -> Self:
        """Replace `old` by `new`, on the premise that they are equal. One argument is that equation."""
        if new is None:
            (premise,) = read_premises([old], self.facts)
        else:
            premise = Relation.of(self.facts.term(old), "=", self.facts.term(new))
        if premise.signs != ("=",):
            raise InputError(f"{relation_text(premise)} is not an equation. Apply an inequality with use().")
        return self._using(premise, (premise,), "substitute", reason)

    def use(self, premise: Claim | Chain, reverse: bool = False, **reason: Unpack[Reason]) -> Self:
        """Replace the premise's left side by its right, or with `reverse` its right side by its left."""
        (relation,) = read_premises([premise], self.facts)
        directed = swapped(one_link(relation)) if reverse else one_link(relation)
        return self._using(directed, (relation,), "use", reason)

    def cite(self, theorem: Claim, **reason: Unpack[Reason]) -> Self:
        """Use a theorem that follows from the premises. It is tried on numbers, and proved if it can be."""
        relation = one_link(self.facts.relation(theorem))
        if (uses := self.facts.proof(relation)) is not None:
            return self._using(relation, uses, "use", reason)
        if (verdict := refute(relation, self.facts.premises)).refuted:
            raise InputError(f"{relation_text(relation)} is false, so it cannot be cited. {verdict}")
        return self._using(relation, (relation,), "use", reason, "cited")

    def cauchy_schwarz(self, left: Term, right: Term, **reason: Unpack[Reason]) -> Self:
        """Bound dot(left, right), its absolute value or its square by means of norm(left)*norm(right)."""
        *wrapped, plain = inequalities.cauchy_schwarz(*self._vectors(left, right))
        sides = self.line.sides if isinstance(self.line, Relation) else [self.line]
        parts = [part for side in sides for part in walk(side)]
        present = (f for f in wrapped if any(p.func is f.lhs.func and same(p, f.lhs) for p in parts))
        return self._using(next(present, plain), (), "cauchy-schwarz", reason)

    def triangle(self, left: Term, right: Term, **reason: Unpack[Reason]) -> Self:
        """Bound norm(left + right) by norm(left) + norm(right)."""
        return self._using(inequalities.triangle(*self._vectors(left, right)), (), "triangle", reason)

    def drop(self, term: Term | int, **reason: Unpack[Reason]) -> Self:
        """Leave out a term whose sign is known."""
        line, part = self._term("drop"), self.facts.term(term)
        rest = rewriting.without(line, part)
        direction, uses = self.facts.sign(part, "Dropping a term", strict=False)
        return self._then(
            rest, -direction, joined(uses, self.facts.identity(line, plus(rest, part))), "drop", reason
        )

    def add(self, term: Term, **reason: Unpack[Reason]) -> Self:
        """Add to both sides of a relation, or add a term of known sign to the last line of a run."""
        part = self.facts.term(term)
        if isinstance(self.line, Relation):
            return self._deduced(deductions.add(self.line, part), "add", reason, term=part)
        direction, uses = self.facts.sign(part, "Adding a term to one side", strict=False)
        return self._then(plus(self.line, part), direction, uses, "shift", reason)

    def subtract(self, term: Term, **reason: Unpack[Reason]) -> Self:
        return self.add(negative(self.facts.term(term)), **reason)

    def multiply(self, scale: Term, **reason: Unpack[Reason]) -> Self:
        """Multiply both sides. An inequality turns round if `scale` is negative."""
        term = self.facts.term(scale)
        return self._deduced(
            deductions.multiply(self.result, term, self.facts), "multiply", reason, term=term
        )

    def divide(self, scale: Term, **reason: Unpack[Reason]) -> Self:
        term = self.facts.term(scale)
        return self._deduced(deductions.divide(self.result, term, self.facts), "divide", reason, term=term)

    def square(self, **reason: Unpack[Reason]) -> Self:
        return self._deduced(deductions.raise_to(self.result, S(2), self.facts), "square", reason)

    def sqrt(self, **reason: Unpack[Reason]) -> Self:
        return self._deduced(deductions.raise_to(self.result, S.Half, self.facts), "sqrt", reason)

    def swap(self, **reason: Unpack[Reason]) -> Self:
        """Read the relation from right to left."""
        return self._deduced((swapped(self.result), ()), "swap", reason)

    def solve(self, unknown: Term, **reason: Unpack[Reason]) -> Self:
        """Isolate an unknown in which the relation is linear."""
        symbol = self.facts.term(unknown)
        return self._deduced(
            deductions.solve(self.result, symbol, self.facts), "solve", reason, unknown=symbol
        )

    def telescope(self, index: Term, last: Term | None = None, **reason: Unpack[Reason]) -> Self:
        """From f(k) >= f(k - 1) + c for every k, conclude f(n) >= f(0) + n*c. By default n is the last k."""
        counter = self._index(index)
        end = counter.size if last is None else self._index_value(last, counter)
        deduced = deductions.telescope(self.result, counter, end, self.facts)
        return self._deduced(deduced, "telescope", reason, index=counter, last=end)

    def at(self, index: Term, value: Term, **reason: Unpack[Reason]) -> Self:
        """A relation that holds for every `index`, at one value."""
        counter = self._index(index)
        place = self._index_value(value, counter)
        return self._deduced(
            deductions.instantiate(self.result, counter, place), "at", reason, index=counter, value=place
        )

    def _index(self, source: Term) -> Index:
        index = next((each for each in self.result.indices if each.name == str(source)), None)
        if index is None:
            raise InputError(f"{source} is not a free index of {relation_text(self.result)}.")
        return index

    def _index_value(self, source: Term, index: Index) -> Expr:
        if isinstance(source, str) and source.isidentifier():
            return index.size if source == str(index.size) else Index(source, index.size)
        return self.facts.term(source)

    def _vectors(self, *sources: Term) -> list[Expr]:
        terms = [self.facts.term(source) for source in sources]
        if number := next((formula_text(term) for term in terms if not is_vector(term)), None):
            raise InputError(f'{number} is not a vector. Declare vectors as in given="vector u".')
        return terms

    def _term(self, move: str) -> Expr:
        if isinstance(self.line, Relation):
            raise InputError(f"{move}() works on an expression, and this chain has reached a relation.")
        return self.line

    def _rewritten(self, change: Callable[[Expr], Expr], default: str, reason: Reason) -> Self:
        if not isinstance(self.line, Relation):
            result = change(self.line)
            return self._then(result, 0, self.facts.identity(self.line, result), default, reason)
        relation = self.line.map(change)
        uses = joined(*map(self.facts.identity, self.line.sides, relation.sides))
        return self._deduced((relation, uses), default, reason)

    def _using(
        self, premise: Relation, uses: Uses, default: str, reason: Reason, check: Check = "proved"
    ) -> Self:
        self.facts.require_same_kinds(premise)
        self.facts.require_possible(premise)
        if is_vector(premise.lhs) != is_vector(premise.rhs) and premise.rhs != 0:
            raise InputError(f"{relation_text(premise)} has a vector on one side and a number on the other.")
        if isinstance(self.line, Relation):
            relation, needed = deductions.weaken(self.line, premise, self.facts)
            return self._deduced((relation, joined(uses, needed)), default, reason, check, premise=premise)
        change = replace_by(premise, self.line, self.facts)
        if not change.found:
            raise InputError(f"{formula_text(premise.lhs)} does not occur in {formula_text(self.line)}.")
        return self._then(
            change.result, change.rise, joined(uses, change.uses), default, reason, check, premise=premise
        )
