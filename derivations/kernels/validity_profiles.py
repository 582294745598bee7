"""Kernels that are known by their profile: a function of one cosine, or of a distance up to a cut-off."""

from sympy import Abs, Add, Dummy, Expr, Mul, Poly, Pow, S, asin, cancel, cos, factor, sqrt

from symsvm.derivations.kernels.validity_scalars import (
    DISTANCE,
    INNER,
    LEFT,
    RIGHT,
    is_constant,
    is_small,
    multiplied_out,
)

MOST_DERIVATIVES = 8
HIGHEST_DEGREE = 40
COSINE = Dummy("cosine", real=True)
_SINE, _ANGLE, _GAP = Dummy("sine", positive=True), Dummy("angle"), Dummy("gap")


def angular_series(form: Expr) -> tuple[Expr, Expr, Expr] | None:
    """(a, u, g) with form = a·g(u), where g has no negative Taylor coefficient, as in arc-cosine kernels.

    The factor a has no inner product, and g is a polynomial in `COSINE`, its arcsine and √(1 − COSINE²).
    """
    cosines = {part.args[0] for part in form.atoms(asin) if not is_constant(part)}
    u = cosines.pop() if cosines else INNER / (LEFT * RIGHT)
    slope = u.diff(INNER)
    if cosines or form.has(DISTANCE) or slope == 0 or slope.has(INNER):
        return None
    form = form.xreplace({asin(u): _ANGLE, cos(asin(u)): _SINE})
    form = form.xreplace({INNER: (COSINE - u.xreplace({INNER: S.Zero})) / slope})
    roots = (part for part in form.atoms(Pow) if part.has(COSINE) and (2 * part.exp).is_odd)
    scales = {root: cancel(root.base / (1 - COSINE**2)) for root in roots if root.base.is_polynomial(COSINE)}
    if any(scale.has(COSINE) or not scale.is_nonnegative for scale in scales.values()):
        return None
    form = form.xreplace(
        {root: (sqrt(factor(scale)) * _SINE) ** (2 * root.exp) for root, scale in scales.items()}
    )
    if not (form.has(_ANGLE, _SINE) and form.is_polynomial(COSINE, _SINE, _ANGLE) and is_small(form)):
        return None
    first = Poly(form, COSINE, _SINE, _ANGLE).LC()
    outside = factor(first).as_independent(LEFT, RIGHT, as_Add=False)[1]
    terms = Poly(form, COSINE, _SINE, _ANGLE).terms()
    profile = Add(*(cancel(c / outside) * Mul(*map(Pow, (COSINE, _SINE, _ANGLE), n)) for n, c in terms))
    if not (is_constant(profile) and _has_no_negative_coefficient(profile)):
        return None
    return outside, u, profile.xreplace({_ANGLE: asin(COSINE), _SINE: sqrt(1 - COSINE**2)})


def _has_no_negative_coefficient(profile: Expr) -> bool:
    """Differentiate until only the arcsine, the cosine and 1/sine are left, which have none themselves."""
    for _ in range(MOST_DERIVATIVES):
        profile = multiplied_out(multiplied_out(profile).subs(COSINE**2, 1 - _SINE**2))
        weights = profile.as_coefficients_dict(COSINE, _SINE, _ANGLE)
        if all(c.is_nonnegative and term.as_coeff_exponent(_SINE)[1] <= 0 for term, c in weights.items()):
            return True
        if not profile.xreplace({COSINE: S.Zero, _ANGLE: S.Zero, _SINE: S.One}).is_nonnegative:
            return False
        profile = profile.diff(COSINE) + (profile.diff(_ANGLE) - COSINE * profile.diff(_SINE)) / _SINE
    return False


def compact_rule(form: Expr, dim: int) -> str | None:
    """The theorem, if any, by which a polynomial in the distance, cut off at 0, is a kernel in `dim`."""
    kinks = {part for part in form.atoms(Abs) if not is_constant(part)}
    if form.free_symbols != {DISTANCE} or len(kinks) != 1 or not is_small(form):
        return None
    (kink,) = kinks
    slope, start = kink.args[0].diff(DISTANCE), kink.args[0].xreplace({DISTANCE: S.Zero})
    if not (is_constant(slope) and (start * slope).is_negative):
        return None
    # The distance is measured in units of the cut-off.
    near, far = (
        multiplied_out(
            form.xreplace({kink: side * abs(start) * (1 - _GAP)}).subs(DISTANCE, -start / slope * _GAP)
        )
        for side in (1, -1)
    )
    if (
        far != 0
        or not near.is_polynomial(_GAP)
        or not 0 < (profile := Poly(near, _GAP)).degree() <= HIGHEST_DEGREE
    ):
        return None
    return "askey" if _is_askey(profile, dim) else "overlap" if _is_overlap(profile, dim) else None


def _is_askey(profile: Poly, dim: int) -> bool:
    """Askey's powers (1 − r)ⁿ with 2n > dim, or Wendland's p, where −p′(r)/r is a kernel in dim + 2."""
    weights = profile.compose(Poly(1 - _GAP, _GAP)).terms()
    if all(weight.is_nonnegative and 2 * power > dim for (power,), weight in weights):
        return True
    descent, rest = (-profile.diff()).div(Poly(_GAP, _GAP))
    return bool(rest.is_zero and not descent.is_zero and _is_askey(descent, dim + 2))


def _is_overlap(profile: Poly, dim: int) -> bool:
    """The volume common to two balls in an odd number of dimensions, which must be at least `dim`."""
    half = (profile.degree() - 1) // 2
    slope = profile.diff().eval(0)
    is_lens = (profile.diff() - Poly(slope * (1 - _GAP**2) ** half, _GAP)).is_zero
    return bool(is_lens and slope.is_negative and 2 * half + 1 >= dim)
