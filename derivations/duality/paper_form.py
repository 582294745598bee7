"""The dual as a paper prints it: squares kept as products of brackets, and constraints as bounds."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement

from sympy import Add, Expr, Mul, Pow, S, Sum

from symsvm.derivations.algebra.atoms import is_group
from symsvm.derivations.algebra.factoring import content, reduced
from symsvm.derivations.algebra.nodes import Dot, Index, KernelValue, Norm, is_vector, summed, symbol_of
from symsvm.derivations.algebra.normal import Normal, normal_form, term
from symsvm.derivations.algebra.signs import is_positive
from symsvm.derivations.algebra.tidy import Style, expand, write
from symsvm.derivations.algebra.written import (
    free_indices,
    leading_positive,
    plus,
    power,
    rebuild,
    substitute,
    symbols_in,
    times,
)
from symsvm.derivations.derivation import DualRow
from symsvm.derivations.duality.squares import involves, without
from symsvm.derivations.model import Model
from symsvm.derivations.statements import Constraint, Declaration, Relation, Sign

#: An unknown, its curvature, and its minimiser with the other unknowns at zero.
Square = tuple[Declaration, Normal, Normal]


def dual_objective(function: Normal, squares: list[Square], style: Style) -> Expr:
    """Each eliminated unknown leaves -curvature/2 * ‖minimiser‖², and the rest is linear."""
    products: dict[Expr, Normal] = {}
    for unknown, curvature, minimiser in squares:
        for coefficient, body in _square(unknown, minimiser, style):
            weight = reduced(curvature * coefficient).scaled(Fraction(-1, 2))
            if unknown.indices:
                weight, body = _summed_over(weight, body, unknown, style)
            products[body] = products.get(body, Normal()) + weight
    quadratic = [times(write(weight, style), body) for body, weight in products.items() if not weight.is_zero]
    rest = function - normal_form(plus(*quadratic))
    # Terms over different denominators can cancel without merging.
    return leading_positive(plus(write(reduced(rest), style), *quadratic))


def _constant_factor(form: Normal, style: Style) -> Normal:
    """The positive number and the constants that all terms share."""
    number, common, _ = content(form)
    shared = (f for f in common if is_group(f[0]) or all(f in monomial.factors for monomial in form.terms))
    constant = tuple(f for f in shared if style.variables.isdisjoint(symbols_in(f[0])))
    return term((), constant).scaled(number if len({abs(c) for c in form.terms.values()}) == 1 else 1)


def _square(unknown: Declaration, minimiser: Normal, style: Style) -> Iterator[tuple[Normal, Expr]]:
    if not involves(minimiser, style.variables):
        return
    if unknown.kind != "vector":
        # The first multiplier leads the bracket, with no constant in front of it.
        ordered = sorted(minimiser.terms.items(), key=lambda item: style.lead(item[0]))
        scale = _constant_factor(Normal(ordered[:1]), style).scaled(1 if ordered[0][1] > 0 else -1)
        bracket = reduced(Normal(ordered) * scale**-1)
        yield scale * scale, power(write(bracket, style, around=unknown.indices), 2)
        return
    scale = _constant_factor(minimiser, style)
    written = write(reduced(minimiser * scale**-1), style)
    pieces = [piece for piece in Add.make_args(written) if not style.variables.isdisjoint(symbols_in(piece))]
    pieces.sort(
        key=lambda piece: min(map(style.order.index, style.variables.intersection(symbols_in(piece))))
    )
    for first, second in combinations_with_replacement(pieces, 2):
        coefficient, body = _inner(first, second, style)
        yield (scale * scale * coefficient).scaled(1 if first == second else 2), body


def _inner(first: Expr, second: Expr, style: Style) -> tuple[Normal, Expr]:
    """The inner product of two sums of multiples of vectors, as a constant times one multiple sum."""
    outside: list[Expr] = []
    inside: list[Expr] = []
    vectors: list[Expr] = []
    bound: tuple[Index, ...] = ()
    for piece in (first, second):
        for factor in Mul.make_args(piece):
            parts = [factor]
            if isinstance(factor, Sum) and is_vector(factor):
                own = tuple(reversed(factor.variables))
                fresh = style.binders(own, bound)
                parts = list(Mul.make_args(substitute(factor.function, dict(zip(own, fresh, strict=True)))))
                bound += fresh
            for part in parts:
                constant = part is factor and style.variables.isdisjoint(symbols_in(part))
                (vectors if is_vector(part) else outside if constant else inside).append(part)
    plain = write(normal_form(times(*(part for part in inside if not free_indices(part)))), style)
    indexed = [part for part in inside if free_indices(part)]
    return normal_form(times(*outside)), times(plain, summed(style.product(*indexed, Dot(*vectors)), *bound))


def _summed_over(weight: Normal, body: Expr, unknown: Declaration, style: Style) -> tuple[Normal, Expr]:
    if not any(monomial.free for monomial in weight.terms):
        return weight, summed(body, *unknown.indices)
    number, common, rest = content(weight)
    constant = term((), tuple(f for f in common if not free_indices(f[0]))).scaled(number)
    sign = -1 if all(coefficient < 0 for coefficient in rest.terms.values()) else 1
    inside = write((weight * constant**-1).scaled(sign), style, around=unknown.indices)
    divides = isinstance(inside, Pow) and inside.exp.is_negative
    summand = times(body, inside) if divides else times(inside, body)
    return constant.scaled(sign), summed(summand, *unknown.indices)


def row_relation(form: Normal, relation: Sign, unknown: Declaration, style: Style) -> Relation:
    """Multipliers on the left, led by a positive term, and constants on the right."""
    constant = without(form, style.variables)
    varying = form - constant
    if not varying.terms:
        return Relation.of(write(form, style), relation, S.Zero)
    number, common, _ = content(varying)
    shared = (f for f in common if all(f in monomial.factors for monomial in varying.terms))
    positive = tuple(f for f in shared if style.variables.isdisjoint(symbols_in(f[0])) and is_positive(f[0]))
    leading = min(varying.terms, key=lambda monomial: (-len(monomial.free), style.lead(monomial)))
    sign = 1 if varying.terms[leading] > 0 else -1
    scale = term((), positive).scaled(sign * number) ** -1
    if relation == ">=" and not constant.terms:
        # This gives alpha[i] <= beta, rather than alpha[i] - beta <= 0.
        constant = varying.only(lambda monomial: form.terms[monomial] * sign < 0)
        varying = varying - constant
    left, right = (
        write(reduced(side * scale), style, around=unknown.indices) for side in (varying, -constant)
    )
    return Relation.of(left, "<=" if relation == ">=" and sign < 0 else relation, right)


def dual_constraints(
    rows: tuple[DualRow, ...], signed: list[Declaration], style: Style
) -> tuple[Constraint, ...]:
    """The rows, then each multiplier's sign, joined with its upper bound where it has one."""
    relations = [
        row_relation(normal_form(row.expression), row.sign, row.unknown, style)
        for row in sorted(rows, key=lambda row: row.sign != "=")
    ]
    bounds = []
    for multiplier in signed:
        upper = next((each for each in relations if is_upper_bound(each, multiplier)), None)
        if upper is None:
            bounds.append(Relation.of(multiplier.entry, ">=", S.Zero))
        else:
            relations.remove(upper)
            bounds.append(Relation((S.Zero, *upper.sides), ("<=", "<=")))
    return tuple(Constraint(relation) for relation in dict.fromkeys((*relations, *bounds)))


def is_upper_bound(relation: Relation, multiplier: Declaration) -> bool:
    own = free_indices(relation.lhs)
    whole = symbol_of(relation.lhs) == multiplier.symbol and len(own) == len(multiplier.indices)
    return whole and relation.sign == "<=" and set(relation.indices) == set(own)


def kernel_form(expression: Expr, model: Model) -> Expr:
    """Every inner product of given vectors, read as its space's kernel."""
    kernels = {given.symbol: space.kernel for space in model.spaces for given in space.givens}

    def visit(part: Expr) -> Expr:
        if isinstance(part, Pow) and isinstance(part.base, Norm):
            return power(visit(Dot(*part.base.args * 2)), part.exp / 2)
        if isinstance(part, Norm):
            return power(visit(Dot(*part.args * 2)), S.Half)
        if not isinstance(part, Dot):
            return rebuild(part, visit)
        left, right = part.args
        if symbol_of(left) in kernels and symbol_of(right) in kernels:
            return KernelValue(kernels[symbol_of(left)], left, right)
        expanded = expand(part)
        return part if expanded == part or isinstance(expanded, Pow) else visit(expanded)

    return visit(expression)
