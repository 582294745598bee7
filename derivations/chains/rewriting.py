"""Ways to rewrite an expression. None is trusted: a chain proves that the result equals the original."""

from collections.abc import Callable

import sympy
from sympy import Add, Dummy, Expr, Function, Mul, Pow, S

from symsvm.derivations.algebra.calculus import derivative
from symsvm.derivations.algebra.nodes import Dot, Label, Norm, is_vector, symbol_of
from symsvm.derivations.algebra.normal import is_identically_zero
from symsvm.derivations.algebra.tidy import expand, tidy
from symsvm.derivations.algebra.written import (
    minus,
    over,
    plus,
    power,
    rebuild,
    substitute,
    symbols_in,
    times,
)
from symsvm.derivations.errors import InputError
from symsvm.derivations.language.writing import formula_text


def expanded(expression: Expr) -> Expr:
    return _as_read(expand(expression))


def simplified(expression: Expr) -> Expr:
    return _as_read(tidy(expression))


def _as_read(expression: Expr) -> Expr:
    """A vector times itself as a squared length, and an index such as k - 1 with its number last."""
    expression = rebuild(expression, _as_read)
    if isinstance(expression, Dot) and expression.args[0] == expression.args[1]:
        return power(Norm(expression.args[0]), 2)
    if isinstance(expression, Add) and expression.is_integer:
        return plus(*sorted(expression.args, key=lambda term: term.is_Number))
    return expression


def distribute(expression: Expr) -> Expr:
    """Open inner products by linearity, and nothing else."""
    expression = rebuild(expression, distribute)
    if not isinstance(expression, Dot):
        return expression
    left, right = map(_scaled_vectors, expression.args)
    return plus(*(times(a, b, Dot(u, v)) for a, u in left for b, v in right))


def _scaled_vectors(vector: Expr) -> list[tuple[Expr, Expr]]:
    """A vector as a list of (number, vector) that add up to it."""
    if isinstance(vector, Add):
        return [pair for term in vector.args for pair in _scaled_vectors(term)]
    if isinstance(vector, Mul):
        scale = times(*(factor for factor in vector.args if not is_vector(factor)))
        return [(times(scale, a), u) for a, u in _scaled_vectors(next(filter(is_vector, vector.args)))]
    return [] if vector == 0 else [(S.One, vector)]


def pull_out_scales(expression: Expr) -> Expr:
    """Take numbers out of inner products and norms."""
    expression = rebuild(expression, pull_out_scales)
    if isinstance(expression, Norm) and isinstance(expression.args[0], Mul):
        vector = next(filter(is_vector, expression.args[0].args))
        scale = times(*(factor for factor in expression.args[0].args if factor is not vector))
        return times(sympy.Abs(scale), Norm(vector))
    if isinstance(expression, Dot) and not any(isinstance(side, Add) for side in expression.args):
        return distribute(expression)
    return expression


def factor(expression: Expr) -> Expr:
    """A product of irreducible factors, in lowest terms."""
    return _over_atoms(sympy.factor, pull_out_scales(expression))


def cancel(expression: Expr) -> Expr:
    """Merge equal factors and equal terms, and open no bracket."""
    return _over_atoms(lambda plain: plain, _cancel_arguments(pull_out_scales(expression)))


def _cancel_arguments(expression: Expr) -> Expr:
    return rebuild(expression, cancel if isinstance(expression, Function) else _cancel_arguments)


class _Atoms:
    """Stands plain symbols in for everything that is not arithmetic, and puts it back in its old order."""

    def __init__(self) -> None:
        self.symbols: dict[Expr, Dummy] = {}

    def hide(self, expression: Expr) -> Expr:
        if expression.is_Number:
            return expression
        if isinstance(expression, Add | Mul) or (isinstance(expression, Pow) and expression.exp.is_Rational):
            return expression.func(*map(self.hide, expression.args))
        if isinstance(expression, Dot) and expression.args[0] == expression.args[1]:
            return self.hide(Norm(expression.args[0])) ** 2
        if expression not in self.symbols:
            known = (
                "positive"
                if expression.is_positive
                else "nonnegative"
                if expression.is_nonnegative
                else "real"
            )
            self.symbols[expression] = Dummy(**{known: True})
        return self.symbols[expression]

    def show(self, plain: Expr) -> Expr:
        if isinstance(plain, Add):
            terms = sorted(plain.args, key=self._position)
            leader = next((term for term in terms if not term.could_extract_minus_sign()), terms[0])
            return plus(*map(self.show, [leader, *(term for term in terms if term is not leader)]))
        if isinstance(plain, Mul):
            factors = [part for each in sorted(plain.args, key=self._position) for part in _signed(each)]
            return times(*sorted(map(self.show, factors), key=_weight))
        if isinstance(plain, Dummy):
            return next(atom for atom, symbol in self.symbols.items() if symbol == plain)
        return rebuild(plain, self.show)

    def _position(self, plain: Expr) -> list[int]:
        order = list(self.symbols.values())
        return sorted(order.index(symbol) for symbol in plain.free_symbols) or [len(order)]


def _signed(factor: Expr) -> tuple[Expr, ...]:
    """A bracket whose terms are all negative gives up its sign."""
    if isinstance(factor, Add) and all(term.could_extract_minus_sign() for term in factor.args):
        return S.NegativeOne, -factor
    return (factor,)


def _weight(factor: Expr) -> tuple[bool, ...]:
    """Plain numbers come first, then labels, then brackets and sums, then divisors, and last a vector."""
    base = symbol_of(factor.base if isinstance(factor, Pow) else factor)
    divides = isinstance(factor, Pow) and factor.exp.is_negative
    return is_vector(factor), bool(divides), not base.is_Atom, isinstance(base, Label)


def _over_atoms(change: Callable[[Expr], Expr], expression: Expr) -> Expr:
    atoms = _Atoms()
    return atoms.show(change(atoms.hide(expression)))


def linear_parts(expression: Expr, unknown: Expr) -> tuple[Expr, Expr]:
    """The slope and the root of an expression that is linear in `unknown`."""
    atoms = _Atoms()
    plain, name = atoms.hide(expression), symbol_of(unknown)
    if unknown not in atoms.symbols:
        plain = atoms.hide(expand(expression))
    variable = atoms.hide(unknown)
    slope = sympy.factor(plain.diff(variable))
    hidden = (atom for atom, symbol in atoms.symbols.items() if symbol != variable and plain.has(symbol))
    if slope == 0 or slope.has(variable) or name in symbols_in(*hidden):
        raise InputError(f"{formula_text(expression)} is not linear in {formula_text(unknown)}.")
    root = sympy.together(-plain.subs(variable, 0) / slope)
    return atoms.show(slope), atoms.show(root)


def complete_square(expression: Expr, unknown: Expr) -> Expr:
    """`c*|unknown - centre|^2 + rest`, for an expression that is quadratic in `unknown`."""
    try:
        slope, centre = linear_parts(tidy(derivative(expression, unknown)), unknown)
    except InputError:
        raise InputError(f"{formula_text(expression)} is not quadratic in {formula_text(unknown)}.") from None
    offset = minus(unknown, centre)
    square = times(over(slope, S(2)), power(Norm(offset) if is_vector(unknown) else offset, 2))
    return plus(square, simplified(substitute(expression, {unknown: centre})))


def without(expression: Expr, term: Expr) -> Expr:
    """The sum `expression` with one of its terms left out."""
    terms = list(Add.make_args(expression))
    place = next((k for k, each in enumerate(terms) if is_identically_zero(minus(each, term))), None)
    if place is None:
        raise InputError(f"{formula_text(term)} is not a term of {formula_text(expression)}.")
    return plus(*terms[:place], *terms[place + 1 :])
