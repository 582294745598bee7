"""A model: a primal problem with the data that it is stated over."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from sympy import Expr, Symbol

from symsvm.derivations.algebra.nodes import Index
from symsvm.derivations.errors import Place
from symsvm.derivations.statements import Declaration, Problem


@dataclass(frozen=True)
class Space:
    """Vectors that meet in inner products, and so share a kernel. `kernel` is that kernel's name."""

    kernel: Symbol
    givens: tuple[Declaration, ...]
    unknowns: tuple[Declaration, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A parsed `.primal` file. In `decision`, an indexed given vector with no index is the new point."""

    name: str
    description: str
    text: str
    source: str
    indices: tuple[Index, ...]
    givens: tuple[Declaration, ...]
    problem: Problem
    spaces: tuple[Space, ...]
    decision: Expr | None
    #: Where each part of each formula was written.
    places: Mapping[Expr, Place]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and (self.text, self.source) == (other.text, other.source)

    def __hash__(self) -> int:
        return hash((self.text, self.source))

    def __repr__(self) -> str:
        return f"<Model {self.name}>"

    def __reduce__(self) -> tuple[Callable[[str, str], "Model"], tuple[str, str]]:
        # SymPy would evaluate the formulas on unpickling, and lose their order.
        from symsvm.derivations.language.models import parse_model

        return parse_model, (self.text, self.source)

    @cached_property
    def declarations(self) -> dict[str, Declaration]:
        """Every given, unknown and named multiplier."""
        multipliers = (c.multiplier for c in self.problem.constraints if c.multiplier)
        return {each.name: each for each in (*self.givens, *self.problem.unknowns, *multipliers)}

    @cached_property
    def features(self) -> Declaration | None:
        """The given that takes a table's features."""
        return next((given for given in self.givens if given.kind == "vector" and given.indices), None)

    @cached_property
    def target(self) -> Declaration | None:
        """The given that takes a table's target: the first indexed label, or else the first indexed real."""
        rows = self.features.indices[0].size if self.features else None
        columns = [g for g in self.givens if len(g.indices) == 1 and rows in (None, g.indices[0].size)]
        return next((given for kind in ("label", "real") for given in columns if given.kind == kind), None)
