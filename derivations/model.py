"""A model: a primal problem with the data that it is stated over."""

from dataclasses import dataclass
from functools import cached_property

from sympy import Expr, Symbol

from symsvm.derivations.algebra.nodes import Index
from symsvm.derivations.statements import Declaration, Problem


@dataclass(frozen=True)
class Space:
    """Vectors that meet in inner products, and so share a kernel. `kernel` is that kernel's name."""

    kernel: Symbol
    givens: tuple[Declaration, ...]
    unknowns: tuple[Declaration, ...]


@dataclass(frozen=True)
class Model:
    """A parsed `.primal` file. In `decision`, an indexed given vector with no index is the new point."""

    name: str
    description: str
    text: str
    indices: tuple[Index, ...]
    givens: tuple[Declaration, ...]
    problem: Problem
    spaces: tuple[Space, ...]
    decision: Expr | None

    @cached_property
    def declarations(self) -> dict[str, Declaration]:
        """Every given, unknown and named multiplier."""
        multipliers = (c.multiplier for c in self.problem.constraints if c.multiplier)
        return {each.name: each for each in (*self.givens, *self.problem.unknowns, *multipliers)}

    @property
    def features(self) -> Declaration | None:
        """The given that takes a table's features."""
        return next((given for given in self.givens if given.kind == "vector" and given.indices), None)

    @property
    def target(self) -> Declaration | None:
        """The given that takes a table's target: the first indexed label, or else the first indexed real."""
        rows = self.features.indices[0].size if self.features else None
        columns = [g for g in self.givens if len(g.indices) == 1 and rows in (None, g.indices[0].size)]
        return next((given for kind in ("label", "real") for given in columns if given.kind == kind), None)
