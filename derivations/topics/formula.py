"""A formula that is both a SymPy expression and a NumPy function."""

from collections.abc import Callable
from functools import cached_property
from numbers import Rational
from typing import Any

import numpy as np
from sympy import Expr, Indexed, Symbol

from symsvm.derivations.algebra.nodes import Index, Vector, entry, size_symbol, symbol_of
from symsvm.derivations.algebra.written import free_indices, substitute, walk
from symsvm.derivations.errors import InputError
from symsvm.derivations.language.writing import formula_text
from symsvm.derivations.numeric.evaluate import evaluate

ROW = Index("_row", size_symbol("_rows"))


class Formula:
    """Call it with each symbol by name. An argument with one more axis gives one result a row.

    The result is exact when some argument holds fractions and none holds a float.
    """

    def __init__(self, name: str, expression: Expr | Callable[[], Expr]) -> None:
        """A function in place of `expression` derives it when it is first needed."""
        self.name = name
        self._source = expression

    @cached_property
    def expression(self) -> Expr:
        return self._source if isinstance(self._source, Expr) else self._source()

    @cached_property
    def _axes(self) -> dict[Symbol, int]:
        """How many axes one value of each symbol has."""
        leaves = (part for part in walk(self.expression) if isinstance(part, Symbol | Indexed))
        return {
            symbol_of(leaf): len(getattr(leaf, "indices", ())) + isinstance(symbol_of(leaf), Vector)
            for leaf in leaves
            if not isinstance(leaf, Index)
        }

    def __call__(self, **arguments: Any) -> Any:
        values = self._arrays(arguments)
        rows = {s: entry(s, ROW) for s, axes in self._axes.items() if values[s.name].ndim > axes}
        numbers = [n for array in values.values() if array.dtype == object for n in array.flat]
        exact = bool(numbers) and all(isinstance(n, Rational | Expr) for n in numbers)
        exact = exact and not any(array.dtype.kind == "f" for array in values.values())
        indices = (*([ROW] if rows else []), *free_indices(self.expression))
        typed = {name: array.astype(object if exact else float) for name, array in values.items()}
        return evaluate(substitute(self.expression, rows), typed, indices, exact=exact)

    def _arrays(self, arguments: dict[str, Any]) -> dict[str, Any]:
        names = [symbol.name for symbol in self._axes]
        if set(arguments) != set(names):
            raise InputError(
                f"{self.name} takes {', '.join(names)} by name, and got {', '.join(arguments) or 'none'}."
            )
        values = {name: np.asarray(value) for name, value in arguments.items()}
        for symbol, axes in self._axes.items():
            array = values[symbol.name]
            if array.dtype.kind not in "biufO" or array.ndim not in (axes, axes + 1):
                kind = "a vector" if isinstance(symbol, Vector) else "a number"
                raise InputError(f"In {self.name}, {symbol.name} must be {kind}, or one for each row.")
        widths = {values[s.name].shape[-1] for s in self._axes if isinstance(s, Vector)}
        rows = {len(values[s.name]) for s, axes in self._axes.items() if values[s.name].ndim > axes}
        if len(widths) > 1 or len(rows) > 1:
            shapes = ", ".join(f"{name} {values[name].shape}" for name in names)
            raise InputError(f"The shapes of the arguments of {self.name} do not agree: {shapes}.")
        return values

    def __repr__(self) -> str:
        return f"{self.name} = {formula_text(self.expression)}"
