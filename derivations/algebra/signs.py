"""Proving the sign of an expression from the kinds of its symbols."""

from collections.abc import Iterable
from itertools import product

from sympy import Add, Expr, Max, Min, Mul, Pow, S, Sum

from symsvm.derivations.algebra.atoms import is_label, is_nonnegative_atom, is_positive_atom
from symsvm.derivations.algebra.factoring import content
from symsvm.derivations.algebra.nodes import Norm
from symsvm.derivations.algebra.normal import Normal, normal_form, term
from symsvm.derivations.algebra.written import free_indices, substitute
from symsvm.derivations.statements import Relation

Signs = frozenset[int]
_ANY = frozenset({-1, 0, 1})
_NONNEGATIVE = frozenset({0, 1})
_POSITIVE = frozenset({1})
_MAX_LABELS = 4


def is_positive(expression: Expr, assuming: Iterable[Relation] = ()) -> bool:
    return possible_signs(expression, assuming) <= _POSITIVE


def is_nonnegative(expression: Expr, assuming: Iterable[Relation] = ()) -> bool:
    return possible_signs(expression, assuming) <= _NONNEGATIVE


def possible_signs(expression: Expr, assuming: Iterable[Relation] = ()) -> Signs:
    """The signs, of -1, 0 and 1, that could not be ruled out."""
    facts = [
        (link.surplus, _POSITIVE if link.sign in ("<", ">") else _NONNEGATIVE)
        for relation in assuming
        for link in relation.links
        if link.sign not in ("=", "!=")
    ]
    return _Signer(facts).of(expression)


def _of_sum(parts: Iterable[Signs]) -> Signs:
    result = frozenset({0})
    for signs in parts:
        result = frozenset(s for a in result for b in signs for s in (_ANY if a * b < 0 else {a or b}))
    return result


def _of_product(parts: Iterable[Signs]) -> Signs:
    result = _POSITIVE
    for signs in parts:
        result = frozenset(a * b for a in result for b in signs)
    return result


def _of_power(signs: Signs, numerator: int, denominator: int) -> Signs:
    defined = signs - {0} if numerator < 0 else signs
    result = frozenset(abs(s) if numerator % 2 == 0 or denominator > 1 else s for s in defined)
    return result or _ANY


class _Signer:
    def __init__(self, facts: list[tuple[Expr, Signs]]) -> None:
        self.facts = facts

    def of(self, expression: Expr) -> Signs:
        signs = self._as_written(expression)
        if len(signs) > 1 and expression.args:
            signs &= self._multiplied_out(normal_form(expression))
        return signs & self._assumed(expression) if len(signs) > 1 else signs

    def _as_written(self, expression: Expr) -> Signs:
        if expression.is_Rational:
            return frozenset({(expression.p > 0) - (expression.p < 0)})
        if isinstance(expression, Add):
            return _of_sum(map(self.of, expression.args))
        if isinstance(expression, Mul):
            return _of_product(map(self.of, expression.args))
        if isinstance(expression, Sum):
            # An index set is never empty, but a sum between other limits may be.
            body = self.of(expression.function)
            occupied = all(first is S.One and is_positive_atom(last) for _, first, last in expression.limits)
            return _of_sum([body, body]) | (set() if occupied else {0})
        if isinstance(expression, Pow) and expression.exp.is_Rational:
            return _of_power(self.of(expression.base), expression.exp.p, expression.exp.q)
        if isinstance(expression, Max | Min):
            choose = max if isinstance(expression, Max) else min
            options = [self.of(part) for part in expression.args]
            return frozenset(range(choose(map(min, options)), choose(map(max, options)) + 1))
        if is_positive_atom(expression):
            return _POSITIVE
        if is_label(expression):
            return frozenset({-1, 1})
        return _NONNEGATIVE if isinstance(expression, Norm) or is_nonnegative_atom(expression) else _ANY

    def _multiplied_out(self, form: Normal) -> Signs:
        labels = list({b: None for m in form.terms if not m.bound for b, _ in m.factors if is_label(b)})
        if labels and len(labels) <= _MAX_LABELS and not any(m.bound for m in form.terms):
            cases = (
                dict(zip(labels, values, strict=True)) for values in product((1, -1), repeat=len(labels))
            )
            return frozenset().union(*(self._of_terms(_at(form, case)) for case in cases))
        signs = self._of_terms(form)
        if len(form.terms) > 1 and signs == _ANY:
            _, common, rest = content(form)
            bracket = (
                self._of_terms(rest) & self._assumed(rest.expression())
                if self.facts
                else self._of_terms(rest)
            )
            return _of_product([self._of_terms(term((), common)), bracket])
        return signs

    def _of_terms(self, form: Normal) -> Signs:
        parts = []
        for monomial, coefficient in form.terms.items():
            powers = [
                _of_power(self._as_written(base) & self._assumed(base), each.numerator, each.denominator)
                for base, each in monomial.factors
            ]
            signs = _of_product([frozenset({1 if coefficient > 0 else -1}), *powers])
            if monomial.bound:
                occupied = all(is_positive_atom(index.size) for index in monomial.bound)
                signs = _of_sum([signs, signs]) | (set() if occupied else {0})
            parts.append(signs)
        return _of_sum(parts)

    def _assumed(self, expression: Expr) -> Signs:
        """What a fact says, if `expression` is a rational multiple of it."""
        result = _ANY
        for surplus, signs in self.facts:
            form = normal_form(expression)
            fact = normal_form(_at_indices_of(surplus, expression))
            if fact.terms and form.terms.keys() == fact.terms.keys():
                ratios = {form.terms[monomial] / coefficient for monomial, coefficient in fact.terms.items()}
                if len(ratios) == 1:
                    result &= signs if ratios.pop() > 0 else frozenset(-s for s in signs)
        return result or _ANY


def _at_indices_of(fact: Expr, expression: Expr) -> Expr:
    """A fact holds for every value of its free indices, so it may take those of `expression`."""
    own, wanted = free_indices(fact), free_indices(expression)
    if own != wanted and [index.size for index in own] == [index.size for index in wanted]:
        return substitute(fact, dict(zip(own, wanted, strict=True)))
    return fact


def _at(form: Normal, labels: dict[Expr, int]) -> Normal:
    parts = []
    for monomial, coefficient in form.terms.items():
        known = {base for base, exponent in monomial.factors if base in labels and exponent == 1}
        flips = sum(labels[base] < 0 for base in known)
        rest = tuple(factor for factor in monomial.factors if factor[0] not in known)
        parts.append(term((), rest).scaled(coefficient * (-1) ** flips))
    return Normal.total(parts)
