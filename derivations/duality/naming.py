"""Customary names for the slacks and multipliers that a model leaves unnamed."""

from itertools import chain, count

from sympy import Symbol

from symsvm.derivations.algebra.nodes import Index, real
from symsvm.derivations.algebra.written import free_indices, symbols_in
from symsvm.derivations.model import Model
from symsvm.derivations.statements import Declaration

SLACKS = ("xi", "zeta", "psi", "chi")
RESIDUALS = ("e", "u", "v", "q")
MULTIPLIERS = ("alpha", "beta", "eta", "omega", "theta")
BOUND_MULTIPLIERS = ("mu", "delta", "kappa", "pi")


class Namer:
    def __init__(self, model: Model) -> None:
        sizes = (index.size for index in model.indices)
        indices = (*model.indices, *free_indices(*model.places))
        named = (*symbols_in(*sizes), *indices, *(space.kernel for space in model.spaces))
        self.taken = {*model.declarations, *(symbol.name for symbol in named)}

    def family(self, pool: tuple[str, ...], size: int) -> list[Symbol]:
        """Names that belong together: alpha; alpha and alpha_star; or alpha_1, alpha_2 and so on."""
        suffixes = ("", "_star")[:size] if size <= 2 else tuple(f"_{k + 1}" for k in range(size))
        stems = chain(pool, (f"{pool[0]}{number}" for number in count(2)))
        stem = next(s for s in stems if self.taken.isdisjoint({s, *(s + suffix for suffix in suffixes)}))
        self.taken |= {stem, *(stem + suffix for suffix in suffixes)}
        return [real(stem + suffix) for suffix in suffixes]

    def declare(self, pool: tuple[str, ...], indices: tuple[Index, ...], size: int = 1) -> list[Declaration]:
        return [Declaration(symbol, indices) for symbol in self.family(pool, size)]
