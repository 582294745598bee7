"""How many machines one-versus-one needs, and why one-versus-rest gives convex regions."""

from functools import cache

from sympy import KroneckerDelta, S

from symsvm.derivations.algebra.nodes import Index, size_symbol, summed
from symsvm.derivations.algebra.written import minus, times
from symsvm.derivations.chains.chain import Chain
from symsvm.derivations.topics.formula import Formula


@cache
def pair_count() -> Chain:
    """Half the number of ordered pairs of different classes."""
    first, second = (Index(name, size_symbol("k")) for name in "ij")
    pairs = times(S.Half, summed(minus(S.One, KroneckerDelta(first, second)), first, second))
    return Chain(pairs).expand(key="multiclass.why-count").factor()


@cache
def convexity() -> Chain:
    """A linear score that is nonnegative at x and z is so between them."""
    between = Chain("dot(w, t*x + (1 - t)*z) + b", assume=["0 <= t <= 1"]).distribute()
    return between.use("dot(w, x) >= -b").use("dot(w, z) >= -b").simplify()


one_versus_one_machines = Formula("one_versus_one_machines", lambda: pair_count().expression)
