"""Derivatives of indexed sums and inner products, at every size and dimension at once."""

from sympy import Abs, Expr, Function, Indexed, KroneckerDelta, Pow, log
from sympy.core.function import AppliedUndef

from symsvm.derivations.algebra.atoms import is_group
from symsvm.derivations.algebra.nodes import Dot, Feature, Gradient, Vector, is_vector, symbol_of
from symsvm.derivations.algebra.normal import ONE, ZERO, Normal, apart, atom, normal_form, term
from symsvm.derivations.algebra.written import free_indices, symbols_in
from symsvm.derivations.errors import InputError

_DIRECTION = Vector("#direction")


def derivative(expression: Expr, wrt: Expr) -> Expr:
    """The gradient in a vector such as `w`, or the derivative in a number such as `b` or `alpha[k]`."""
    from symsvm.derivations.algebra.tidy import tidy

    return tidy(Gradient(expression, wrt))


def differentiate(form: Normal, wrt: Expr) -> Normal:
    """`derivative` on normal forms. A derivative that is not known stays, as a `Gradient` atom."""
    change = _change(form, wrt)
    if not is_vector(wrt):
        return change
    parts = []
    # The change along a direction h is ⟨h, gradient⟩, and each term holds h once.
    for monomial, coefficient in change.terms.items():
        factors = tuple(
            (base.args[base.args[0] == _DIRECTION], 1)
            if isinstance(base, Dot) and _DIRECTION in base.args
            else (base, exponent)
            for base, exponent in monomial.factors
        )
        if sum(is_vector(base) for base, _ in factors) != 1 or (_DIRECTION, 1) in factors:
            raise InputError("the gradient of a vector is a matrix, which the algebra does not have.")
        parts.append(term(monomial.bound, factors).scaled(coefficient))
    return Normal.total(parts)


def _change(form: Normal, wrt: Expr) -> Normal:
    parts = []
    for original, coefficient in form.terms.items():
        monomial = apart(original, set(free_indices(wrt)))
        for base, exponent in monomial.factors:
            if symbol_of(wrt) in symbols_in(base):
                others = term((), (*monomial.factors, (base, -1)))
                parts.append(
                    (others * _change_of_atom(base, wrt))
                    .summed(*monomial.bound)
                    .scaled(coefficient * exponent)
                )
    return Normal.total(parts)


def _change_of_atom(base: Expr, wrt: Expr) -> Normal:
    if symbol_of(wrt) not in symbols_in(base):
        return ZERO
    if symbol_of(base) == symbol_of(wrt) and len(base.args) == len(wrt.args):
        change = atom(_DIRECTION) if is_vector(wrt) else ONE
        for pair in zip(base.indices, wrt.indices, strict=True) if isinstance(base, Indexed) else ():
            change = change * normal_form(Expr.__new__(KroneckerDelta, *pair))
        return change
    if isinstance(base, Dot) and all(_is_plain(side, wrt) for side in base.args):
        left, right = base.args
        return _change_of_atom(left, wrt).dot(atom(right)) + atom(left).dot(_change_of_atom(right, wrt))
    if is_group(base):
        return _change(normal_form(base), wrt)
    if isinstance(base, Abs):
        inside = normal_form(base.args[0])
        return inside * atom(base, -1) * _change(inside, wrt)
    if isinstance(base, Pow):
        lower, upper = normal_form(base.base), normal_form(base.exp)
        relative = upper * lower**-1 * _change(lower, wrt)
        growth = _change(upper, wrt)
        return atom(base) * (relative + growth * normal_form(log(base.base)) if growth.terms else relative)
    if isinstance(base, Function) and not isinstance(base, AppliedUndef) and len(base.args) == 1:
        return normal_form(base.fdiff()) * _change(normal_form(base.args[0]), wrt)
    unknown = atom(Gradient(base, wrt))
    return atom(_DIRECTION).dot(unknown) if is_vector(wrt) else unknown


def _is_plain(vector: Expr, wrt: Expr) -> bool:
    """Whether a side of an inner product is `wrt` itself, or does not depend on it."""
    if symbol_of(wrt) not in symbols_in(vector):
        return True
    return not isinstance(vector, Feature | Gradient) and len(vector.args) == len(wrt.args)
