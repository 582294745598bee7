"""Rewriting max, abs and squares as polynomials in new unknowns, and refusing what is not convex."""

from sympy import Abs, Add, Expr, Indexed, Max, Min, Mul, Pow, S, Sum

from symsvm.derivations.algebra.nodes import Dot, Norm, sum_over, symbol_of
from symsvm.derivations.algebra.normal import mentions, normal_form
from symsvm.derivations.algebra.signs import is_nonnegative, is_positive
from symsvm.derivations.algebra.written import (
    flipped,
    negative,
    plus,
    power,
    symbols_in,
    times,
    walk,
)
from symsvm.derivations.duality.convexity import IN_COEFFICIENTS, NOT_POLYNOMIAL, Judge, degree, quoted
from symsvm.derivations.duality.slacks import Slacks
from symsvm.derivations.duality.squares import elimination_order, involves, split_gradient
from symsvm.derivations.errors import InputError
from symsvm.derivations.statements import Relation


class Smoother:
    """Each method takes a term with the `weight` that it has in a function that should be small."""

    def __init__(self, judge: Judge, slacks: Slacks, bounds: list[Relation]) -> None:
        self.judge = judge
        self.slacks = slacks
        self.unknowns = slacks.unknowns
        self.bounds = bounds
        #: Quadratic terms that are not convex alone, each with the error if its whole function is not.
        self.suspects: list[InputError] = []

    def smooth(self, term: Expr, weight: Expr) -> Expr:
        """A polynomial of degree two at most, that equals `term` at the optimum."""
        if degree(term, self.unknowns) <= 1:
            return term
        if isinstance(term, Add):
            return plus(*(self.smooth(part, weight) for part in term.args))
        if isinstance(term, Sum):
            return sum_over(self.smooth(term.function, weight), *term.limits)
        if isinstance(term, Mul):
            return self._product(term, weight)
        if isinstance(term, Max | Min | Abs):
            concave = isinstance(term, Min)
            if not self.judge.is_nonnegative(negative(weight) if concave else weight):
                raise self.judge.wrong_weight(term, weight, "concave" if concave else "convex")
            return flipped(self._maximum(negative(term))) if concave else self._maximum(term)
        if isinstance(term, Pow) and term.exp == 2 and not isinstance(term.base, Norm):
            return self._square(term, weight)
        if isinstance(term, Dot | Pow) and degree(term, self.unknowns) == 2:
            if isinstance(term, Dot) and term.args[0] != term.args[1]:
                self.suspects.append(self._product_refusal(term))
            elif not (self.judge.is_nonnegative(weight, strictly=True) or self.judge.is_nonnegative(weight)):
                self.suspects.append(self.judge.wrong_weight(term, weight, "convex"))
            return term
        raise self.judge.refusal(term, _unsupported(term))

    def _product(self, term: Expr, weight: Expr) -> Expr:
        varying = [part for part in term.args if degree(part, self.unknowns)]
        constants = [part for part in term.args if part not in varying]
        inner = times(weight, *constants)
        if len(varying) == 1:
            return times(*(self.smooth(part, inner) if part in varying else part for part in term.args))
        if len(varying) == 2 and normal_form(varying[0]) == normal_form(varying[1]):
            return times(*constants, self.smooth(power(varying[0], 2), inner))
        for part in varying:
            if (
                degree(part, self.unknowns) >= NOT_POLYNOMIAL
                and isinstance(part, Pow)
                and part.exp.is_negative
            ):
                raise self.judge.refusal(term, _unsupported(part))
        if degree(term, self.unknowns) != 2:
            raise self._product_refusal(term)
        self.suspects.append(self._product_refusal(term))
        return term

    def _product_refusal(self, term: Expr) -> InputError:
        factors = [part for part in Mul.make_args(term) if degree(part, self.unknowns)]
        families = {symbol_of(part) if isinstance(part, Indexed) else part for part in factors}
        if len(factors) == 2 and len(families) == 1 and term.has(Dot):
            cause = "is a quadratic form in coefficients, which is outside the supported class."
            return self.judge.refusal(term, f"{cause} {IN_COEFFICIENTS}")
        cause = "multiplies unknowns together, which is non-convex unless it is part of a square."
        return self.judge.refusal(term, f"{cause} If it is, write the square: (…)^2 or norm(…)^2.")

    def require_convex(self, *functions: Expr) -> None:
        """Clear the suspects if completing squares shows their functions to be convex as a whole."""
        unknowns = (*self.judge.model.problem.unknowns, *(slack.subject for slack in self.slacks.definitions))
        for function in functions if self.suspects else ():
            form = normal_form(function)
            for unknown in elimination_order(unknowns):
                gradient = split_gradient(form, unknown)
                if gradient is None:
                    raise self.suspects[0]
                if not gradient.curvature.terms and not involves(gradient.rest, self.unknowns):
                    continue
                if not gradient.curvature.terms or not is_nonnegative(
                    gradient.curvature.expression(), self.judge.conditions
                ):
                    raise self.suspects[0]
                form = gradient.minimised(form)
        self.suspects.clear()

    def pieces(self, term: Expr) -> list[Expr]:
        """Smooth convex functions whose maximum is `term`."""
        if degree(term, self.unknowns) < NOT_POLYNOMIAL:
            return [self.smooth(term, S.One)]
        if isinstance(term, Max):
            return [piece for part in term.args for piece in self.pieces(part)]
        if isinstance(term, Abs):
            (inside,) = term.args
            if degree(inside, self.unknowns) <= 1:
                return [inside, flipped(inside)]
            if is_nonnegative(inside):
                return self.pieces(inside)
            raise self.judge.refusal(term, "is non-convex: abs(…) needs an affine argument. Try max(0, …).")
        rough = [k for k, part in enumerate(term.args) if degree(part, self.unknowns) > 1]
        if isinstance(term, Add | Mul) and len(rough) == 1:
            before, inside, after = term.args[: rough[0]], term.args[rough[0]], term.args[rough[0] + 1 :]
            if isinstance(term, Add):
                return [plus(*before, piece, *after) for piece in self.pieces(inside)]
            factor = times(*before, *after)
            if not any(degree(part, self.unknowns) for part in (*before, *after)):
                if is_nonnegative(factor, self.judge.conditions):
                    return [times(*before, piece, *after) for piece in self.pieces(inside)]
                if isinstance(inside, Min) and is_nonnegative(negative(factor), self.judge.conditions):
                    parts = (piece for part in inside.args for piece in self.pieces(flipped(part)))
                    return [times(negative(factor), piece) for piece in parts]
        return [self.smooth(term, S.One)]

    def _maximum(self, term: Expr) -> Expr:
        base, groups = self._above_base(term)
        return plus(base, *self.slacks.above(term, groups, S.One))

    def _above_base(self, term: Expr) -> tuple[Expr, list[list[Expr]]]:
        """`term` as a base plus max(0, group) for each group. Two groups are never both positive."""
        outer, self.suspects = self.suspects, []
        pieces = list(dict.fromkeys(self.pieces(term)))
        self.require_convex(*pieces)
        self.suspects = outer
        if len(pieces) == 2 and self._opposed(*pieces):
            return S.Zero, [pieces[:1], pieces[1:]]
        # The base is subtracted from the other pieces, which stay convex only if it is affine.
        base = min(pieces, key=lambda piece: (degree(piece, self.unknowns), piece != 0))
        if degree(base, self.unknowns) > 1:
            raise self.judge.refusal(
                term, "has no affine piece, which is outside the supported class. Add one: max(0, …)."
            )
        others = [plus(piece, flipped(base)) for piece in pieces if piece != base]
        facts = (*self.judge.conditions, *self.bounds)
        if len(others) == 2 and is_nonnegative(negative(plus(*others)), facts):
            return base, [others[:1], others[1:]]
        return base, [others] if others else []

    def _opposed(self, first: Expr, second: Expr) -> bool:
        """Whether one is a negative multiple of the other, so that their maximum is never negative."""
        one, other = normal_form(first), normal_form(second)
        if not involves(one, self.unknowns) or not involves(other, self.unknowns):
            return False
        leading = next(monomial for monomial in one.terms if mentions(monomial, self.unknowns))
        varying = [f for f in leading.factors if not self.unknowns.isdisjoint(symbols_in(f[0]))]
        for candidate in other.terms:
            if not candidate.bound and not leading.bound and all(f in candidate.factors for f in varying):
                ratio = other.only(candidate.__eq__) * one.only(leading.__eq__) ** -1
                if not involves(ratio, self.unknowns) and (other - ratio * one).is_zero:
                    return is_nonnegative((-ratio).expression(), self.judge.conditions)
        return False

    def _square(self, term: Expr, weight: Expr) -> Expr:
        inside = term.base
        if isinstance(inside, Abs) and degree(inside.args[0], self.unknowns) <= 1:
            inside = inside.args[0]
        positive = self.judge.is_nonnegative(weight, strictly=True)
        affine = degree(inside, self.unknowns) <= 1
        if not positive and not self.judge.is_nonnegative(weight):
            self.suspects.append(self.judge.wrong_weight(term, weight, "convex"))
            if not affine:
                raise self.suspects[-1]
            return power(inside, 2)
        if affine and self._is_diagonal(inside):
            return power(inside, 2)
        # A weight that may be zero also multiplies the constraint, so that the dual never divides by it.
        scale = (
            S.One
            if positive
            else times(*(f for f in Mul.make_args(weight) if not is_positive(f) and not f.is_Rational))
        )
        if affine:
            return power(self.slacks.residual(term, inside, scale), 2)
        if isinstance(inside, Min) and is_nonnegative(negative(inside)):
            inside = negative(inside)
        if not is_nonnegative(inside, self.judge.conditions):
            cause = "squares something that is not affine and may be negative, which is non-convex."
            raise self.judge.refusal(term, f"{cause} Square max(0, …) instead.")
        base, groups = self._above_base(inside)
        if base != 0:
            groups = [[base, *(plus(piece, base) for group in groups for piece in group)]]
        return plus(*(power(slack, 2) for slack in self.slacks.above(term, groups, scale)))

    def _is_diagonal(self, affine: Expr) -> bool:
        """Whether its square already has the form c * unknown^2 + …, with no new unknown."""
        entries = {part for part in walk(affine) if symbol_of(part) in self.unknowns}
        if len(entries) != 1 or any(isinstance(part, Dot | Sum) for part in walk(affine)):
            return False
        (only,) = entries
        plain = only == affine or (isinstance(affine, Add) and {only, negative(only)} & set(affine.args))
        return bool(plain) and (not isinstance(only, Indexed) or len(set(only.indices)) == len(only.indices))


def _unsupported(term: Expr) -> str:
    outside = "is outside the supported class"
    if isinstance(term, Pow) and term.exp.is_negative:
        if isinstance(term.base, Norm):
            return f"is non-convex. For the widest margin, minimise {quoted(power(term.base, 2))}."
        return f"divides by an unknown, which {outside}. Multiply through, or make the divisor a given."
    norm = term.base if isinstance(term, Pow) else term
    if isinstance(norm, Norm):
        return f"{outside}: a norm of an unknown must be squared. Write {quoted(power(norm, 2))}."
    if isinstance(term, Pow):
        return f"{outside}, whose only power is the square. Use {quoted(power(term.base, 2))} or abs(…)."
    return (
        f"{outside}, where a loss is built from max(…), abs(…) and squares. The hinge loss is max(0, 1 - …)."
    )
