"""Rewriting inner products, so that a kernel or a list of components can stand for them."""

from collections.abc import Mapping
from functools import lru_cache

from sympy import Expr, Indexed, Pow, S, Symbol

from symsvm.derivations.algebra.nodes import Dot, Index, Norm, entry, is_vector, real, summed, symbol_of
from symsvm.derivations.algebra.normal import normal_form
from symsvm.derivations.algebra.written import power, rebuild, symbols_in, times


@lru_cache(maxsize=4096)
def bilinear(expression: Expr) -> Expr:
    """The same formula with every inner product between two named vectors. Nothing else is multiplied out."""
    if isinstance(expression, Norm):
        return power(bilinear(Dot(expression.args[0], expression.args[0])), S.Half)
    if isinstance(expression, Pow) and isinstance(expression.base, Norm):
        vector = expression.base.args[0]
        return power(bilinear(Dot(vector, vector)), expression.exp / 2)
    if isinstance(expression, Dot) and not all(isinstance(v, Symbol | Indexed) for v in expression.args):
        return normal_form(expression).expression()
    return rebuild(expression, bilinear)


def componentwise(expression: Expr, components: Mapping[str, Index], unknowns: frozenset[str]) -> Expr:
    """The formula in numbers: a vector gets one more index, and a product with one of `unknowns` a sum."""

    def visit(part: Expr) -> Expr:
        if isinstance(part, Dot):
            names = [symbol.name for symbol in symbols_in(part)]
            if unknowns.isdisjoint(names):
                return part
            return summed(times(*map(visit, part.args)), components[names[0]])
        if isinstance(part, Symbol | Indexed) and is_vector(part):
            name = symbol_of(part).name
            return entry(real(name), *(part.indices if isinstance(part, Indexed) else ()), components[name])
        return rebuild(part, visit)

    return visit(bilinear(expression))
