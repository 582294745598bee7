"""From the widest margin to a quadratic program."""

from functools import cache

from sympy import S

from symsvm.derivations.algebra.nodes import Index, Norm, entry, size_symbol
from symsvm.derivations.algebra.written import substitute
from symsvm.derivations.chains.problems import ProblemChain
from symsvm.derivations.language.writing import formula_text
from symsvm.derivations.topics.margin import HAS_NORMAL, geometric_margin, w, x, y


def _widest_margin() -> str:
    i = Index("i", size_symbol("m"))
    each_margin = substitute(geometric_margin.expression, {x: entry(x, i), y: entry(y, i)})
    return f"""
        index i in 1..m
        given vector x[i], label y[i]
        find vector w, b, M
        maximize M
        alpha: {formula_text(each_margin)} >= M
    """


@cache
def reformulation() -> ProblemChain:
    """F > 0 is the premise that the classes are separable."""
    return (
        ProblemChain(_widest_margin(), assume=[HAS_NORMAL, "F > 0"], key="max-margin.why-start")
        .change_unknown("M", "F/norm(w)")
        .multiply_constraint("alpha", Norm(w))
        .fix_scale("F")
        .reciprocal()
        .square(S.Half)
        .move_left("alpha")
    )
