"""Why an update helps, and why no hyperplane computes XOR."""

from functools import cache

from sympy import Integer

from symsvm.derivations.algebra.nodes import real
from symsvm.derivations.algebra.written import minus, plus, substitute, times
from symsvm.derivations.chains.chain import Chain
from symsvm.derivations.statements import Relation
from symsvm.derivations.topics.margin import b, functional_margin, w, x, y


@cache
def update_helps() -> Chain:
    """What the rule `plain` adds to the functional margin of the point that it has just got wrong."""
    before = functional_margin.expression
    after = substitute(before, {w: plus(w, times(y, x)), b: plus(b, y)})
    return Chain(minus(after, before)).simplify(key="perceptron.why-multiply")


@cache
def diagonal_sum(*corners: tuple[int, int]) -> Chain:
    """The sum of the scores at some corners of the unit square."""
    names = [real(f"s_{first}{second}") for first, second in corners]
    chain = Chain(plus(*names))
    for name, corner in zip(names, corners, strict=True):
        terms = (times(Integer(value), real(f"w{j}")) for j, value in enumerate(corner, 1))
        chain = chain.substitute(name, plus(*terms, b))
    collected = plus(*chain.expression.doit().as_ordered_terms())
    return chain.cite(Relation.of(chain.expression, "=", collected), key="chains.simplify")
