"""Kernels that are sums of terms with mixed signs, and are positive only when taken together."""

from collections import defaultdict
from math import factorial

from sympy import Add, Dummy, Expr, Mul, Poly, S, cancel, default_sort_key, exp

from symsvm.derivations.kernels.squares import sum_of_squares
from symsvm.derivations.kernels.validity_scalars import (
    DISTANCE,
    INNER,
    LEFT,
    RIGHT,
    VARIABLES,
    algebraically,
    is_constant,
    mirrored,
    multiplied_out,
)

LONGEST_SERIES = 300
_RADIUS = Dummy("radius")


def separate(product: Expr) -> tuple[Expr, Expr, Expr, Expr]:
    """A product as a constant, a function of x, a function of z, and the factors that need both."""
    groups: list[list[Expr]] = [[], [], [], []]
    for factor in Mul.make_args(product):
        used = factor.free_symbols.intersection(VARIABLES)
        groups[0 if not used else 1 if used == {LEFT} else 2 if used == {RIGHT} else 3].append(factor)
    constant, left, right, joint = (Mul(*group) for group in groups)
    return constant, left, right, joint


def weighted_squares(form: Expr) -> list[tuple[Expr, Expr, Expr]] | None:
    """Triples (d, f, k) with d ≥ 0 and form = Σ d·f(x)·k·f(z). The form is already multiplied out."""
    matrices: dict[Expr, dict[Expr, dict[Expr, Expr]]] = defaultdict(lambda: defaultdict(dict))
    for term in Add.make_args(form):
        constant, left, right, joint = separate(term)
        row = matrices[joint][left]
        row[mirrored(right)] = row.get(mirrored(right), S.Zero) + constant
    triples = []
    for joint in sorted(matrices, key=default_sort_key):
        rows = matrices[joint]
        squares = sum_of_squares({key: rows[key] for key in sorted(rows, key=default_sort_key)})
        if squares is None:
            return None
        triples += [(d, Add(*(c * key for key, c in vector.items())), joint) for d, vector in squares]
    return triples


def exponential_series(form: Expr) -> tuple[Expr, Expr, Dummy] | None:
    """Find u, and a function g(v) = Σ a·exp(c·v) + polynomial with no negative Taylor coefficient.

    Returns (u, g, v) with form = g(u). The form is already multiplied out.
    """
    arguments = sorted((part.args[0] for part in form.atoms(exp) if not is_constant(part)), key=str)
    if not arguments:
        return None
    first = max(arguments, key=lambda argument: not argument.could_extract_minus_sign())
    inner = INNER if is_constant(first / INNER) else first
    variable, rest = Dummy("v"), S.Zero
    rates: dict[Expr, Expr] = defaultdict(lambda: S.Zero)
    for term in Add.make_args(form):
        weight, varying = term.as_independent(*VARIABLES, as_Add=False)
        if isinstance(varying, exp):
            rates[algebraically(cancel, varying.args[0] / inner)] += weight
        else:
            rest += term.xreplace({inner: variable})
    if not (all(rate.is_Rational for rate in rates) and is_constant(rest) and rest.is_polynomial(variable)):
        return None
    if not _has_no_negative_coefficient(dict(rates), Poly(rest, variable).all_coeffs()[::-1]):
        return None
    return inner, rest + Add(*(weight * exp(rate * variable) for rate, weight in rates.items())), variable


def _has_no_negative_coefficient(rates: dict[Expr, Expr], polynomial: list[Expr]) -> bool:
    """Test the coefficients one by one, until the fastest exponential outweighs the rest for good."""
    settled = 0
    for n in range(LONGEST_SERIES):
        terms: dict[Expr, Expr] = defaultdict(lambda: S.Zero)
        for rate, weight in rates.items():
            terms[abs(rate)] += weight * rate**n
        extra = polynomial[n] * factorial(n) if n < len(polynomial) else 0
        if not (Add(*terms.values()) + extra).is_nonnegative:
            return False
        *slower, fastest = [S.Zero, *(terms[rate] for rate in sorted(terms) if terms[rate] != 0)]
        outweighs = n >= len(polynomial) and (fastest - Add(*map(abs, slower))).is_nonnegative
        # Two in a row settle both the even and the odd coefficients.
        settled = settled + 1 if outweighs else 0
        if settled == 2:
            return True
    return False


def is_hyperbolic_cosine(form: Expr) -> bool:
    """Whether form = a·cosh(c‖x − z‖) with a > 0, which is an infinite product of factors 1 + cₙ‖x − z‖²."""
    weight, growth = form.args[0].as_independent(*VARIABLES, as_Add=False) if form.is_Add else (S.Zero, form)
    is_radial = isinstance(growth, exp) and is_constant(growth.args[0] / DISTANCE)
    return bool(is_radial and weight.is_positive and form == weight * growth + weight / growth)


def is_matern_mixture(form: Expr) -> bool:
    """Whether form = exp(−r)·Σ aₙθₙ(r), with aₙ ≥ 0, r = c‖x − z‖ and θₙ a reverse Bessel polynomial."""
    decays = [part for part in form.atoms(exp) if not is_constant(part)]
    if len(decays) != 1 or form.has(INNER, LEFT, RIGHT):
        return False
    rate = -decays[0].args[0] / DISTANCE
    if not (is_constant(rate) and rate.is_positive):
        return False
    rest = multiplied_out(form / decays[0]).xreplace({DISTANCE: _RADIUS / rate})
    if not rest.is_polynomial(_RADIUS):
        return False
    bessel = [S.One, 1 + _RADIUS]
    for n in range(2, Poly(rest, _RADIUS).degree() + 1):
        bessel.append(multiplied_out((2 * n - 1) * bessel[-1] + _RADIUS**2 * bessel[-2]))
    for degree, polynomial in reversed(list(enumerate(bessel))):
        weight = multiplied_out(rest).coeff(_RADIUS, degree)
        if not weight.is_nonnegative:
            return False
        rest -= weight * polynomial
    return True
