"""Standard inequalities, stated for the expressions that a claim and its premises mention."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, permutations, product

from sympy import Abs, Add, Expr, Max, Min, Pow, S, Sum, exp, log, tanh
from sympy.core.function import AppliedUndef

from symsvm.derivations.algebra.atoms import is_nonnegative_atom
from symsvm.derivations.algebra.nodes import Dot, Feature, KernelValue, Norm, is_vector, sum_over
from symsvm.derivations.algebra.normal import ONE, Factors, Monomial, Normal, normal_form, term
from symsvm.derivations.algebra.written import free_indices, minus, negative, plus, power, times, walk
from symsvm.derivations.checking.examples import sizes_in
from symsvm.derivations.checking.facts import Fact, generalised
from symsvm.derivations.checking.goals import Split

MOST_VECTORS = 6
MOST_HALVES = 10


def lemmas(expressions: Sequence[Expr]) -> list[Fact]:
    """Squares, Cauchy-Schwarz, the triangle inequality, and bounds on max, abs, exp, log and tanh."""
    parts = list(dict.fromkeys(part for expression in expressions for part in walk(expression)))
    lengths = [part.args[0] for part in parts if isinstance(part, Norm)][:MOST_VECTORS]
    pairs = [
        *(_sides(part) for part in parts if isinstance(part, Dot | KernelValue)),
        *combinations(lengths, 2),
    ]
    nonnegative = [
        *(bound for part in parts for bound in _bounds(part)),
        *(bound for pair in pairs for bound in _cauchy_schwarz(*pair)),
        *(bound for triple in combinations(lengths, 3) for bound in _triangle(*triple)),
    ]
    whole = dict.fromkeys((*parts, *sizes_in(expressions)))
    nonnegative += [minus(p, S.One) for p in whole if p.is_Symbol and p.is_integer and p.is_positive]
    positive = [plus(S.One, times(S(sign), p)) for p in parts if isinstance(p, tanh) for sign in (1, -1)]
    facts = [
        *(Fact(normal_form(generalised(each)), ">=") for each in nonnegative),
        *(Fact(normal_form(generalised(each)), ">") for each in positive),
    ]
    return [fact for fact in dict.fromkeys(facts) if fact.form.terms]


def _sides(inner: Expr) -> tuple[Expr, ...]:
    return inner.args if isinstance(inner, Dot) else tuple(Feature(inner.args[0], x) for x in inner.args[1:])


def _bounds(part: Expr) -> Iterator[Expr]:
    is_square = isinstance(part, Pow) and part.exp.is_Integer and part.exp.p % 2 == 0 and part.exp.p > 0
    if is_square or (isinstance(part, Dot) and part.args[0] == part.args[1]):
        yield part
    elif isinstance(part, Max | Min):
        yield from (minus(part, each) if isinstance(part, Max) else minus(each, part) for each in part.args)
    elif isinstance(part, exp):
        yield minus(part, plus(S.One, part.args[0]))
    elif isinstance(part, log):
        yield minus(part.args[0], plus(S.One, part))
    elif isinstance(part, Abs | Norm):
        inside = part.args[0]
        size = partial(Norm) if isinstance(part, Norm) else partial(Abs, evaluate=False)
        yield from (power(part, 2),) if isinstance(part, Norm) else (plus(part, inside), minus(part, inside))
        if isinstance(inside, Add):
            yield minus(plus(*map(size, inside.args)), part)
        if isinstance(inside, Sum):
            yield minus(sum_over(size(inside.function), *inside.limits), part)


def _cauchy_schwarz(left: Expr, right: Expr) -> Iterator[Expr]:
    lengths, inner = times(Norm(left), Norm(right)), Dot(left, right)
    yield from (minus(lengths, inner), plus(lengths, inner))
    yield minus(times(Dot(left, left), Dot(right, right)), power(inner, 2))


def _triangle(*sides: Expr) -> Iterator[Expr]:
    first, second, third = map(normal_form, sides)
    if any(first == second.scaled(a) + third.scaled(b) for a, b in product((1, -1), repeat=2)):
        yield from (plus(Norm(a), Norm(b), negative(Norm(c))) for a, b, c in permutations(sides))


def monotone_splits(expressions: Sequence[Expr]) -> list[Split]:
    """An increasing function keeps the order of its arguments, and any function keeps their equality."""
    origins = {exp: (S.Zero, S.One), log: (S.One, S.Zero), tanh: (S.Zero, S.Zero)}
    graphs: dict[object, dict[tuple[Expr, Expr], None]] = {}
    free = set(free_indices(*expressions))
    for part in (part for each in expressions for part in walk(each) if set(free_indices(part)) <= free):
        if isinstance(part, exp | log | tanh):
            graphs.setdefault(part.func, {})[part.args[0], part] = None
        elif isinstance(part, Pow) and part.exp.is_Rational and part.exp.p > 0 and part.exp.q > 1:
            graphs.setdefault(part.exp, {})[part.base, part] = None
        elif isinstance(part, Norm):
            graphs.setdefault(S.Half, {})[power(part, 2), part] = None
        elif isinstance(part, AppliedUndef) and len(part.args) == 1 and not is_vector(part.args[0]):
            graphs.setdefault(part.name, {})[part.args[0], part] = None
    splits: list[Split] = []
    for head, graph in graphs.items():
        for first, second in combinations(
            [*list(graph)[:3], *([origins[head]] if head in origins else [])], 2
        ):
            run, rise = (normal_form(minus(a, b)) for a, b in zip(first, second, strict=True))
            ordered = [(Fact(run.scaled(sign), ">"), Fact(rise.scaled(sign), ">")) for sign in (1, -1)]
            unequal = (case[:1] if isinstance(head, str) else case for case in ordered)
            splits.append((*unequal, (Fact(run, "="), Fact(rise, "="))))
    return splits


def squares(form: Normal) -> list[Fact]:
    """Squares that might add up to `form`: completed squares, and (a ± b)² for its terms a² and b²."""
    halves = [half for monomial in form.terms if (half := _half(monomial)) is not None][:MOST_HALVES]
    halves.sort(key=lambda half: half == ONE)
    found = [*halves]
    for position, half in enumerate(halves):
        later = [other for other in halves[position + 1 :] if _is_vector(other) == _is_vector(half)]
        found += [half + other.scaled(sign) for other in later for sign in (1, -1)]
        if (weight := _coefficient(form, _product(half, half))) > 0:
            shifts = (
                other.scaled(_coefficient(form, _product(half, other)) / (2 * weight)) for other in later
            )
            found.append(Normal.total([half, *shifts]))
            form -= _product(found[-1], found[-1]).scaled(weight)
    return [Fact(_product(each, each), ">=") for each in found]


def _is_vector(form: Normal) -> bool:
    return any(is_vector(base) for monomial in form.terms for base, _ in monomial.factors)


def _product(left: Normal, right: Normal) -> Normal:
    return left.dot(right) if _is_vector(left) else left * right


def _coefficient(form: Normal, single: Normal) -> Fraction:
    monomial, scale = next(iter(single.terms.items()))
    return form.terms.get(monomial, Fraction(0)) / scale


def _half(monomial: Monomial) -> Normal | None:
    """The number or vector whose square is this term, such as Σ a[i] x[i] for Σ Σ a[i] a[j] ⟨x[i], x[j]⟩."""
    bound = monomial.bound
    for mine in combinations(bound, len(bound) // 2) if len(bound) % 2 == 0 else ():
        theirs = set(bound) - set(mine)
        factors: Factors = ()
        for base, exponent in monomial.factors:
            indices = set(free_indices(base))
            if (
                isinstance(base, Dot)
                and exponent == 1
                and (indices & theirs if bound else len(set(base.args)) == 1)
            ):
                if indices & set(mine) or not bound:
                    factors += tuple((s, 1) for s in base.args if theirs.isdisjoint(free_indices(s)))[:1]
            elif indices.isdisjoint(bound) and (exponent % 2 == 0 or is_nonnegative_atom(base)):
                factors += ((base, Fraction(exponent) / 2),)
            elif indices.isdisjoint(theirs):
                factors += ((base, exponent),)
        if sum(is_vector(base) for base, _ in factors) < 2:
            half = term(mine, factors)
            if len(half.terms) == 1 and set(_product(half, half).terms) == {monomial}:
                return half
    return None
