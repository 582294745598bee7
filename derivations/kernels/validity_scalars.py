"""A kernel formula as an ordinary function of four numbers: ⟨x, z⟩, ‖x‖, ‖z‖ and ‖x − z‖."""

from collections.abc import Callable
from functools import lru_cache, reduce
from math import comb, prod

from sympy import (
    Abs,
    Dummy,
    Expr,
    Function,
    Max,
    Min,
    Pow,
    Rational,
    S,
    Symbol,
    acos,
    asin,
    cos,
    cosh,
    exp,
    expand,
    log,
    ordered,
    sin,
    sinh,
)

from symsvm.derivations.algebra.nodes import Dot, Norm
from symsvm.derivations.algebra.written import minus, plus, power, times, walk
from symsvm.derivations.kernels import lambdified
from symsvm.derivations.kernels.lambdified import X, Z

INNER = Dummy("a_inner", real=True)
LEFT, RIGHT, DISTANCE = (Dummy(name, nonnegative=True) for name in ("b_left", "c_right", "d_distance"))
VARIABLES = (INNER, LEFT, RIGHT, DISTANCE)
SQUARED_DISTANCE = LEFT**2 - 2 * INNER + RIGHT**2

MOST_TERMS = 600
_LENGTH = Dummy("length", positive=True)
_PRIMITIVES = dict(zip(lambdified.PRIMITIVES, (INNER, LEFT**2, RIGHT**2, DISTANCE**2), strict=True))
_MEANINGS = {INNER: Dot(X, Z), LEFT: Norm(X), RIGHT: Norm(Z), DISTANCE: Norm(minus(X, Z))}


class Named(Symbol):  # type: ignore[misc]
    """The name that a proof gives to a function of x and z."""

    __slots__ = ()


@lru_cache(maxsize=1024)
def scalar_form(expression: Expr) -> Expr:
    """The formula in `VARIABLES`. A sum that depends on the distance alone is written in the distance."""
    return _from_primitives(lambdified.in_primitives(expression))


def partial_parts(expression: Expr) -> tuple[Expr, ...]:
    """The written quotients, roots and the like. Simplifying can hide the points where they have no value."""
    return tuple(
        scalar_form(part)
        for part in dict.fromkeys(walk(expression))
        if isinstance(part, log | asin | acos)
        or (part.is_Pow and not (part.exp.is_Integer and part.exp >= 0))
    )


def _from_primitives(form: Expr) -> Expr:
    if not form.args:
        return Rational(str(form)) if form.is_Float else _PRIMITIVES.get(form, form)
    parts = [_from_primitives(part) for part in form.args]
    if isinstance(form, Max | Min):
        sign = 1 if isinstance(form, Max) else -1
        return reduce(lambda a, b: (a + b + sign * Abs(a - b)) / 2, parts)
    if isinstance(form, acos):
        return S.Pi / 2 - asin(*parts)
    if isinstance(form, sinh | cosh):
        return (exp(*parts) + (1 if isinstance(form, cosh) else -1) * exp(-parts[0])) / 2
    if form.is_Pow and form.exp == 2 and isinstance(parts[0], sin) and parts[0].has(DISTANCE):
        return (1 - cos(2 * parts[0].args[0])) / 2
    return _by_distance(form.func(*parts))


def _by_distance(form: Expr) -> Expr:
    if not (form.is_Add and form.free_symbols >= {INNER, LEFT, RIGHT} and is_small(form)):
        return form
    radial = multiplied_out(form.xreplace({INNER: (LEFT**2 + RIGHT**2 - DISTANCE**2) / 2}))
    return form if radial.has(LEFT, RIGHT) else radial


def vector_form(form: Expr) -> Expr:
    """A scalar form as a formula in x and z again, in an order fit to print."""
    if form.is_Add:
        terms = sorted(form.as_ordered_terms(), key=lambda term: term.could_extract_minus_sign())
        return plus(*map(vector_form, terms))
    if form.is_Mul:
        return times(*map(vector_form, sorted(form.as_ordered_factors(), key=_place_in_product)))
    if form.is_Pow:
        return power(*map(vector_form, form.args))
    if form.args:
        return form.func(*map(vector_form, form.args), evaluate=False)
    return _MEANINGS.get(form, form)


def _place_in_product(factor: Expr) -> int:
    """Constants come first, then f(x)·k·f(z), where k may be the name of a kernel."""
    used = factor.free_symbols.intersection(VARIABLES)
    if not used:
        return 2 if isinstance(factor, Named) else 0
    return 1 if used == {LEFT} else 3 if used == {RIGHT} else 2


def is_constant(form: Expr) -> bool:
    return not form.has(*VARIABLES)


def mirrored(form: Expr) -> Expr:
    """k(z, x)."""
    return form.xreplace({LEFT: RIGHT, RIGHT: LEFT})


def diagonal(form: Expr) -> Expr:
    """k(x, x), away from the origin."""
    return form.xreplace({INNER: _LENGTH**2, LEFT: _LENGTH, RIGHT: _LENGTH, DISTANCE: S.Zero})


def at_origin(form: Expr) -> Expr:
    """k(x, 0)."""
    return form.xreplace({INNER: S.Zero, RIGHT: S.Zero, DISTANCE: LEFT})


def without_distance(form: Expr) -> Expr:
    """The same function with each even power of the distance written out."""
    powers = [part for part in form.atoms(Pow) if part.base == DISTANCE and part.exp.is_even]
    return form.xreplace(
        {part: SQUARED_DISTANCE ** (part.exp / 2) for part in powers if part.exp.is_positive}
    )


def multiplied_out(form: Expr) -> Expr:
    """Products and whole powers expanded. Exponentials and logarithms stay whole."""
    return expand(form, power_exp=False, power_base=False, log=False)


def algebraically(change: Callable[[Expr], Expr], form: Expr) -> Expr:
    """A polynomial algorithm with every function hidden, since SymPy reads exp(1000·u) as of degree 1000."""
    opaque = [part for part in form.atoms(Function, Pow) if not (part.is_Pow and part.exp.is_Rational)]
    names = {part: Dummy() for part in ordered(opaque)}
    return change(form.xreplace(names)).xreplace({name: part for part, name in names.items()})


def is_small(form: Expr) -> bool:
    """Whether multiplying out is quick."""
    return _term_count(form) <= MOST_TERMS


def _term_count(form: Expr) -> int:
    counts = [_term_count(part) for part in form.args]
    if max(counts, default=0) > MOST_TERMS:
        return MOST_TERMS + 1
    if form.is_Add:
        return sum(counts)
    if form.is_Mul:
        return prod(counts)
    if form.is_Pow and form.exp.is_Rational and not form.base.is_number:
        degree = int(abs(form.exp))
        return comb(counts[0] + degree - 1, degree) if degree <= 100 else MOST_TERMS + 1
    return 1
