"""The search for a proof that a function is a kernel, by the rules under which kernels are closed.

Every statement holds on the points where the function is defined.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from sympy import (
    Abs,
    Add,
    Expr,
    Mul,
    Pow,
    S,
    apart,
    asin,
    cancel,
    cos,
    exp,
    expand,
    factor,
    factor_terms,
    log,
    powsimp,
    sin,
)

from symsvm.derivations.kernels.validity_profiles import COSINE, angular_series, compact_rule
from symsvm.derivations.kernels.validity_proofs import Fact, Kind, axiom
from symsvm.derivations.kernels.validity_scalars import (
    DISTANCE,
    INNER,
    LEFT,
    RIGHT,
    VARIABLES,
    algebraically,
    at_origin,
    diagonal,
    is_constant,
    is_small,
    mirrored,
    multiplied_out,
    without_distance,
)
from symsvm.derivations.kernels.validity_series import (
    exponential_series,
    is_hyperbolic_cosine,
    is_matern_mixture,
    separate,
    weighted_squares,
)

MOST_GOALS = 1500
#: How many goals may be multiplied out, factored and regrouped, which is the slow part of a search.
MOST_REARRANGED = 60
_LONGEST_FACTORING = 150

Attempts = Iterator[Fact | None]


def find_proof(form: Expr, dim: int | None) -> Fact | None:
    """A proof that the form is positive or, failing that, that minus the form is negative."""
    return _Search(dim).positive(form) or _Search(dim).negative(-form)


class _Search:
    def __init__(self, dim: int | None) -> None:
        self.dim = dim
        self.goals: dict[tuple[Kind, Expr], Fact | None] = {}
        self.rearranged = 0

    def positive(self, form: Expr) -> Fact | None:
        return self._settle("positive", form, self._positive_attempts)

    def negative(self, form: Expr) -> Fact | None:
        return self._settle("negative", form, self._negative_attempts)

    def _settle(self, kind: Kind, form: Expr, attempts: Callable[[Expr], Attempts]) -> Fact | None:
        if (kind, form) not in self.goals and len(self.goals) < MOST_GOALS:
            # An open goal counts as unproved, so that no proof runs in a circle.
            self.goals[kind, form] = None
            self.goals[kind, form] = next(filter(None, attempts(form)), None)
        return self.goals.get((kind, form))

    def _may_rearrange(self, form: Expr) -> bool:
        if not (form.is_Add or form.is_Mul or form.is_Pow) or not is_small(form):
            return False
        self.rearranged += 1
        return self.rearranged <= MOST_REARRANGED

    def _positive_attempts(self, form: Expr) -> Attempts:
        if is_constant(form):
            yield axiom("positive", "constant", form) if form.is_nonnegative else None
            return
        if form == INNER:
            yield axiom("positive", "inner_product", form)
        elif isinstance(form, exp):
            yield from self._exponential(form.args[0])
        elif isinstance(form, log):
            yield self._logarithmic_series(1 / form.args[0])
        elif isinstance(form, asin):
            # Its Taylor coefficients are not negative, and the series converges wherever it is defined.
            fact = self.positive(form.args[0])
            yield fact and Fact("positive", "series", asin, (fact,))
        elif isinstance(form, cos):
            yield self._cosine(form.args[0])
        elif form.is_Pow:
            yield from self._power(form.base, form.exp)
        elif form.is_Mul:
            yield self._product(form)
        elif form.is_Add:
            yield _sum("positive", map(self.positive, form.as_ordered_terms()))
        if not diagonal(form).is_negative and self._may_rearrange(form):
            yield from self._taken_together(form)

    def _cosine(self, angle: Expr) -> Fact | None:
        """cos(f(x) − f(z)) has the two features cos f and sin f."""
        if self.dim == 1 and is_constant(angle / DISTANCE):
            return axiom("positive", "wave", cos(angle))
        phase = at_origin(angle)
        if not is_small(angle) or multiplied_out(angle - phase + mirrored(phase)) != 0:
            return None
        return _sum("positive", (_conjugated(wave(phase), None) for wave in (cos, sin)))

    def _product(self, form: Expr) -> Fact | None:
        constant, left, right, joint = separate(form)
        if left != 1 or right != 1:
            ratio = mirrored(right) / left
            constant *= ratio if is_constant(ratio) or not is_small(ratio) else algebraically(cancel, ratio)
        factors = []
        for part in _factors(joint):
            fact = self.positive(part)
            if fact is None and not part.is_Mul:
                fact, constant = self.positive(_opposite(part)), -constant
            if fact is None:
                return self._negated_factor(joint) if form == -joint else self._scaled_whole(form)
            factors.append(fact)
        if not (is_constant(constant) and constant.is_nonnegative):
            return None
        return _scaled(constant, _conjugated(left, _multiplied(factors)))

    def _negated_factor(self, part: Expr) -> Fact | None:
        return self._logarithmic_series(part.args[0]) if isinstance(part, log) else None

    def _scaled_whole(self, form: Expr) -> Fact | None:
        """Factors that are not kernels one by one, as in a Matérn kernel, may be one together."""
        constant, left, right, joint = separate(form)
        if joint == form or not joint.is_Mul or mirrored(right) != left or not constant.is_nonnegative:
            return None
        fact = self.positive(joint)
        return fact and _scaled(constant, _conjugated(left, fact))

    def _power(self, base: Expr, exponent: Expr) -> Attempts:
        if not is_constant(exponent):
            yield self.positive(exp(exponent * log(base))) if base.is_positive else None
        elif exponent.is_integer and exponent.is_nonnegative:
            fact = self.positive(base) or (self.positive(-base) if exponent.is_even else None)
            yield fact and Fact("positive", "power", lambda k: k**exponent, (fact,))
        elif exponent.is_negative:
            yield axiom("positive", "secant", base**exponent) if is_hyperbolic_cosine(base) else None
            for candidate in (base, -base) if exponent.is_even else (base,):
                # A fractional negative power has a value only where its base is positive.
                is_positive = diagonal(candidate).is_positive or (
                    exponent.is_integer is False
                    and candidate.xreplace(dict.fromkeys(VARIABLES, S.Zero)).is_positive
                )
                fact = self.negative(candidate) if is_positive else None
                yield fact and Fact("positive", "inverse_power", lambda psi: psi**exponent, (fact,))

    def _exponential(self, argument: Expr) -> Attempts:
        def series(fact: Fact) -> Fact:
            return Fact("positive", "exponential", exp, (fact,))

        fact = self.positive(argument)
        yield fact and series(fact)
        if split := _split_off_singles(argument):
            single, joint = split
            fact = self.positive(joint)
            yield fact and _conjugated(exp(single), series(fact) if joint != 0 else None)
        fact = self.negative(-argument)
        yield fact and Fact("positive", "schoenberg", lambda psi: exp(-psi), (fact,))

    def _logarithmic_series(self, argument: Expr) -> Fact | None:
        """−log(argument), where argument = 1 − k and k(x, x) < 1."""
        fact = self.positive(1 - argument) if diagonal(argument).is_positive else None
        return fact and Fact("positive", "series", lambda k: -log(1 - k), (fact,))

    def _taken_together(self, form: Expr) -> Attempts:
        if diagonal(form) == 0 and not form.has(INNER, LEFT, RIGHT):
            return
        expanded = multiplied_out(form)
        yield self.positive(expanded)
        if is_small(written_out := without_distance(form)):
            for spelling in dict.fromkeys((expanded, multiplied_out(written_out))):
                yield self._squares(spelling)
        if series := exponential_series(expanded):
            inner, function, variable = series
            fact = self.positive(inner)
            yield fact and Fact("positive", "series", lambda k: function.xreplace({variable: k}), (fact,))
        if is_matern_mixture(expanded):
            yield axiom("positive", "matern", form)
        if self.dim and (rule := compact_rule(form, self.dim)):
            yield axiom("positive", rule, form)
        yield self._anchored(form)
        yield self._angular(form)
        yield from map(self.positive, _respellings(form))

    def _angular(self, form: Expr) -> Fact | None:
        if not (series := angular_series(form)):
            return None
        outside, cosine, profile = series
        scale, fact = self.positive(outside), self.positive(cosine)
        if not (scale and fact):
            return None
        summed = Fact("positive", "series", lambda k: profile.xreplace({COSINE: k}), (fact,))
        return summed if outside == 1 else _multiplied([scale, summed])

    def _squares(self, form: Expr) -> Fact | None:
        triples = weighted_squares(form)
        if triples is None:
            return None
        if not triples:
            return axiom("positive", "constant", S.Zero)
        terms = []
        for weight, function, joint in triples:
            fact = self.positive(joint)
            if fact is None:
                return None
            terms.append(_scaled(weight, _conjugated(function, fact if joint != 1 else None)))
        return _sum("positive", terms)

    def _anchored(self, form: Expr) -> Fact | None:
        """ψ(x, 0) + ψ(0, z) − ψ(x, z) − ψ(0, 0) is positive for every negative ψ."""
        edge = at_origin(form)
        rest = edge + mirrored(edge) - edge.xreplace({LEFT: S.Zero})
        if not form.is_Add or rest.has(S.NaN, S.ComplexInfinity) or not is_constant(rest):
            return None
        fact = self.negative(-form) if rest.is_nonnegative else None
        if fact is None:
            return None
        anchored = Fact("positive", "anchored", lambda psi: -psi - rest, (fact,))
        return _sum("positive", [anchored, self.positive(rest)] if rest != 0 else [anchored])

    def _negative_attempts(self, form: Expr) -> Attempts:
        if form == DISTANCE**2:
            yield axiom("negative", "squared_distance", form)
        if is_constant(form) and form.is_real:
            yield axiom("negative", "any_constant", form)
        constant, varying = form.as_independent(INNER, LEFT, RIGHT, DISTANCE, as_Add=False)
        if form.is_Mul and constant != 1 and constant.is_nonnegative:
            fact = self.negative(varying)
            yield fact and _scaled(constant, fact)
        elif form.is_Add:
            yield _sum("negative", map(self.negative, form.as_ordered_terms()))
        elif isinstance(form, log):
            fact = self.negative(form.args[0]) if diagonal(form.args[0]).is_positive else None
            yield fact and Fact("negative", "logarithm", log, (fact,))
        else:
            yield self._root(*form.as_base_exp())
        fact = self.positive(-form)
        yield fact and Fact("negative", "opposite", lambda k: -k, (fact,))
        if split := _split_off_singles(form):
            yield self._beside_singles(*split)
        if self._may_rearrange(form):
            yield self.negative(multiplied_out(form))
            yield from map(self.negative, _respellings(form))

    def _root(self, base: Expr, exponent: Expr) -> Fact | None:
        if base == DISTANCE or isinstance(base, Abs):
            base, exponent = base**2, exponent / 2
        if not (is_constant(exponent) and exponent.is_positive and (1 - exponent).is_positive):
            return None
        fact = self.negative(base) if diagonal(base).is_nonnegative else None
        return fact and Fact("negative", "fractional_power", lambda psi: psi**exponent, (fact,))

    def _beside_singles(self, single: Expr, joint: Expr) -> Fact | None:
        singles = axiom("negative", "additive", single + mirrored(single))
        return singles if joint == 0 else _sum("negative", [singles, self.negative(joint)])


def _sum(kind: Kind, attempts: Iterable[Fact | None]) -> Fact | None:
    facts = []
    for fact in attempts:
        if fact is None:
            return None
        facts.append(fact)
    return facts[0] if len(facts) == 1 else Fact(kind, f"{kind}_sum", Add, tuple(facts))


def _multiplied(facts: list[Fact]) -> Fact | None:
    return Fact("positive", "product", Mul, tuple(facts)) if len(facts) > 1 else next(iter(facts), None)


def _scaled(constant: Expr, fact: Fact) -> Fact:
    if constant == 1:
        return fact
    if not fact.premises and fact.rule == "constant":
        return axiom("positive", "constant", constant * fact.value)
    return Fact(fact.kind, f"{fact.kind}_multiple", lambda k: constant * k, (fact,))


def _conjugated(function: Expr, fact: Fact | None) -> Fact:
    """f(x)·k·f(z), where no fact stands for k = 1."""
    outside = function * mirrored(function)
    if fact is None:
        return axiom("positive", "constant" if is_constant(outside) else "separable", outside)
    return fact if function == 1 else Fact("positive", "conjugate", lambda k: outside * k, (fact,))


def _factors(joint: Expr) -> list[Expr]:
    """The factors to prove one by one. Those of the distance alone stay together if others stand by them."""
    factors = [] if joint == 1 else joint.as_ordered_factors()
    radial = [part for part in factors if not part.has(INNER, LEFT, RIGHT)]
    return (
        factors
        if radial == factors or not radial
        else [Mul(*radial), *(f for f in factors if f not in radial)]
    )


def _opposite(part: Expr) -> Expr:
    return (-part.base) ** part.exp if part.is_Pow and part.exp.is_odd and part.base.is_Add else -part


def _split_off_singles(form: Expr) -> tuple[Expr, Expr] | None:
    """(f, rest) with form = f(x) + f(z) + rest, where f holds half of any constant."""
    written_out = without_distance(form)
    if not is_small(written_out):
        return None
    terms = Add.make_args(multiplied_out(written_out))
    constant = Add(*(term for term in terms if is_constant(term)))
    left = Add(*(term for term in terms if not term.has(INNER, RIGHT, DISTANCE))) - constant
    right = Add(*(term for term in terms if not term.has(INNER, LEFT, DISTANCE))) - constant
    if mirrored(left) != right or left + constant == 0:
        return None
    return left + constant / 2, Add(*terms) - left - right - constant


def _has_joint_root(form: Expr) -> bool:
    """Factoring a sum with such a root in it can take seconds."""
    return any(part.exp.is_integer is False and part.base.has(INNER) for part in form.atoms(Pow))


def _respellings(form: Expr) -> Iterator[Expr]:
    yield powsimp(form, combine="exp")
    if form.count_ops() <= _LONGEST_FACTORING and not any(map(_has_joint_root, form.atoms(Add))):
        if form.is_Add and form.has(exp) and is_small(written_out := without_distance(form)):
            yield algebraically(factor_terms, expand(written_out, log=False))
        yield algebraically(partial(factor, deep=True), form)
        if form.free_symbols == {DISTANCE} and form.is_rational_function() and not form.is_polynomial():
            yield algebraically(partial(apart, x=DISTANCE), form)
