"""Which vectors of a model share a space."""

from collections.abc import Iterable

from sympy import Add, Expr, Mul, Sum, Symbol

from symsvm.derivations.algebra.nodes import Dot, Norm, is_vector, symbol_of
from symsvm.derivations.algebra.written import walk
from symsvm.derivations.model import Space
from symsvm.derivations.statements import Declaration


def find_spaces(
    givens: tuple[Declaration, ...],
    unknowns: tuple[Declaration, ...],
    expressions: Iterable[Expr],
    taken: set[str],
) -> tuple[Space, ...]:
    """The spaces, starting with that of the first indexed given vector."""
    vectors = [each for each in (*givens, *unknowns) if each.kind == "vector"]
    groups = {
        each.symbol: frozenset([each.symbol]) for each in sorted(vectors, key=lambda each: not each.indices)
    }
    for part in (part for expression in expressions for part in walk(expression)):
        if isinstance(part, Dot | Norm):
            joined = frozenset().union(
                *(groups[symbol] for side in part.args for symbol in _directions(side))
            )
            groups.update(dict.fromkeys(joined, joined))
    spaces: list[Space] = []
    for group in dict.fromkeys(groups.values()):
        first = next(symbol for symbol in groups if symbol in group)
        name = f"K_{first.name}" if spaces else "K"
        while name in taken:
            name += "_prime"
        members = (tuple(each for each in role if each.symbol in group) for role in (givens, unknowns))
        spaces.append(Space(Symbol(name), *members))
    return tuple(spaces)


def _directions(vector: Expr) -> set[Symbol]:
    """The symbols that a vector expression is a combination of."""
    if isinstance(vector, Add | Mul):
        return {symbol for part in vector.args if is_vector(part) for symbol in _directions(part)}
    return _directions(vector.function) if isinstance(vector, Sum) else {symbol_of(vector)}
