"""Saying what is wrong: a counterexample's values, and the terms in which two sides differ."""

from collections.abc import Sequence
from itertools import product

from flint import ctx
from sympy import Expr, S

from symsvm.derivations.algebra.nodes import Vector, symbol_of
from symsvm.derivations.algebra.normal import Monomial, Normal, normal_form
from symsvm.derivations.algebra.tidy import Style, write
from symsvm.derivations.algebra.written import substitute, symbols_in
from symsvm.derivations.checking.components import Entry, Value
from symsvm.derivations.checking.definitions import defines_name
from symsvm.derivations.checking.examples import Example, Question
from symsvm.derivations.checking.facts import Budget
from symsvm.derivations.checking.points import BITS, Point, number_text
from symsvm.derivations.checking.proofs import ALLOWANCE, FEW, Way
from symsvm.derivations.checking.settings import Premise
from symsvm.derivations.checking.verdicts import Counterexample
from symsvm.derivations.errors import InputError
from symsvm.derivations.language.writing import formula_text
from symsvm.derivations.statements import Relation

MOST_NAMED = 6
LONGEST = 300


def described(question: Question, example: Example) -> Counterexample:
    point = example.point
    left, right = point.sides(question.claim, example.at)
    values = {symbol.name: str(size) for symbol, size in point.shape.sizes.items()}
    values |= {index.name: str(value) for index, value in example.at.items()}
    for symbol in symbols_in(*question.sides):
        for indices in sorted({entry.indices for entry in point.values if entry.symbol == symbol}):
            name = f"{symbol.name}[{', '.join(map(str, indices))}]" if indices else symbol.name
            parts = [point.leaf(Entry(symbol, indices, k)) for k in range(_width(symbol, point))]
            values[name] = number_text(tuple(parts) if isinstance(symbol, Vector) else parts[0])
    images: dict[str, list[Value]] = {}
    for (name, arguments, component), value in sorted(
        point.applications.items(), key=lambda item: item[0][2] or 0
    ):
        head = name if component is None else "φ" if name == "K" else f"φ_{name}"
        images.setdefault(f"{head}({', '.join(arguments)})", []).append(value)
    for name, parts in images.items():
        values[name] = number_text(tuple(parts) if name.startswith("φ") else parts[0])
    with ctx.workprec(BITS):
        digits = next((each for each in (10, 30) if number_text(left, each) != number_text(right, each)), 90)
        return Counterexample(values, number_text(left, digits), number_text(right, digits))


def _width(symbol: Expr, point: Point) -> int:
    return point.shape.dimension if isinstance(symbol, Vector) else 1


def differing_terms(claim: Relation, premises: Sequence[Premise]) -> list[str]:
    """What only the left of an equation has, and what only the right has, once definitions are put in."""
    if claim.sign != "=":
        return []
    style, forms = Style.of(*claim.sides), [claim]
    for link in (premise.link for premise in reversed(premises) if defines_name(premise.link)):
        if symbol_of(link.lhs) in symbols_in(*forms[-1].sides) and len(forms) < MOST_NAMED:
            forms.append(forms[-1].map(lambda side, known=link: substitute(side, {known.lhs: known.rhs})))  # type: ignore[misc]
    try:
        # The last form with definitions put in is the one whose terms can be compared.
        left, right = map(normal_form, forms[-1].sides)
        equations = [each for each in premises if each.link.sign == "=" and not defines_name(each.link)]
        left, right = (_without_vanishing(side, left - right, equations) for side in (left, right))
        if (
            left.terms
            and right.terms
            and all(_likeness(*pair) < 0.5 for pair in product(left.terms, right.terms))
        ):
            return []
        return term_differences(left, right, style, "the left side", "the right side")
    except InputError:
        return []


def _without_vanishing(side: Normal, difference: Normal, equations: Sequence[Premise]) -> Normal:
    """A term that the premises make zero is not at fault."""
    budget = Budget(ALLOWANCE)

    def vanishes(monomial: Monomial) -> bool:
        claim = Relation.of(monomial.expression(), "=", S.Zero)
        return Way(substitutes=False).attempt(claim, equations[-FEW:], budget) is not None

    checked = equations and len(difference.terms) <= 2 * MOST_NAMED
    return side.only(
        lambda each: not (checked and each.bound and each in difference.terms and vanishes(each))
    )


def term_differences(
    first: Normal, second: Normal, style: Style, first_name: str, second_name: str
) -> list[str]:
    """The terms that the two forms do not share, if they are few enough to help."""

    def text(form: Normal, monomial: Monomial) -> str:
        return formula_text(write(form.only(monomial.__eq__), style))

    if len((first - second).terms) > MOST_NAMED:
        return _grouped(first, second, style, first_name, second_name)
    ours = [each for each in first.terms if first.terms[each] != second.terms.get(each)]
    theirs = [each for each in second.terms if second.terms[each] != first.terms.get(each)]
    findings = []
    for mine, other in sorted(product(ours, theirs), key=lambda pair: -_likeness(*pair)):
        if mine in ours and other in theirs and _likeness(mine, other) >= 0.5:
            findings.append(
                f"{first_name} has {text(first, mine)} where {second_name} has {text(second, other)}"
            )
            ours.remove(mine)
            theirs.remove(other)
    findings += [f"only {first_name} has the term {text(first, each)}" for each in ours]
    return findings + [f"only {second_name} has the term {text(second, each)}" for each in theirs]


def _grouped(first: Normal, second: Normal, style: Style, first_name: str, second_name: str) -> list[str]:
    if len((first - second).terms) > 4 * MOST_NAMED:
        return []
    text = formula_text(write(first - second, style))
    return [f"{first_name} minus {second_name} is {text}"] if len(text) <= LONGEST else []


def _likeness(left: Monomial, right: Monomial) -> float:
    """The share of their symbols that two terms have in common; more for the same term."""
    ours, theirs = ({*symbols_in(each.body())} for each in (left, right))
    return 2 if left == right else len(ours & theirs) / max(1, len(ours | theirs))
