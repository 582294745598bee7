"""Numbers and arrays at a length that a page can hold."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
from sympy import Expr, Float, ImmutableMatrix, Integer, Rational, sympify

from symsvm.derivations.algebra.nodes import entry
from symsvm.derivations.algebra.written import rebuild
from symsvm.derivations.statements import Declaration
from symsvm.documents.content import Block, Display, Inline, Rounded, Series, Table, formula, say
from symsvm.documents.maths.shown import as_expression

#: A fraction whose two parts take more bits than this, about 20 digits, is shown as a decimal.
LONGEST_FRACTION = 66
MOST_COMPONENTS = 8
MOST_LISTED = 12
#: In characters.
WIDEST_MATRIX = 56


def brief(value: Any) -> Expr:
    """A number or a formula, with whole floats as integers and very long fractions as decimals."""
    if not isinstance(value, Expr | float):
        value = as_expression(value)
    if isinstance(value, float | Float):
        return (
            Integer(int(value)) if abs(value) < 1e12 and value == int(value) else sympify(value, strict=True)
        )
    if not value.is_number:
        return rebuild(value, brief)
    bits = sum(each.p.bit_length() + each.q.bit_length() for each in value.atoms(Rational))
    return value.evalf(15) if bits > LONGEST_FRACTION else value


def datum(value: Any) -> Inline:
    """A number of the user's, with all its digits if it is a short decimal."""
    typed = Decimal(repr(float(value)))
    digits = len(typed.normalize().as_tuple().digits)
    is_short = digits <= 12 and (isinstance(value, float) or Rational(*typed.as_integer_ratio()) == value)
    return Rounded(float(value), max(digits, 6)) if is_short else brief(value)


def with_decimal(value: Any) -> Inline:
    """`√5/2 ≈ 1.11803`, for an exact number that is not whole."""
    shown = brief(value)
    if shown.is_Float or shown.is_Integer:
        return shown
    is_equal = Rational(f"{float(shown):.6g}") == shown
    return formula(f"{{exact}} {'=' if is_equal else '~'} {{decimal}}", exact=shown, decimal=float(shown))


def point(components: Any, show: Callable[[Any], Inline] = brief) -> Inline:
    if len(components) == 1:
        return show(components[0])
    if len(components) > MOST_COMPONENTS:
        return (*map(show, components[:3]), formula("..."), show(components[-1]))
    return tuple(map(show, components))


def entry_at(declaration: Declaration, place: Sequence[int]) -> Expr:
    """The entry at a place that counts from 0, as print numbers it."""
    return entry(declaration.symbol, *(Integer(each + 1) for each in place))


def row_numbers(rows: Sequence[int]) -> Series:
    """Rows counted from 1. A long list is cut short."""
    numbers: list[Inline] = [int(row) + 1 for row in rows[:MOST_LISTED]]
    more = [say("solution.more", count=len(rows) - MOST_LISTED)] if len(rows) > MOST_LISTED else []
    return Series([*numbers, *more])


def grid(values: Any, rows: Sequence[Inline], columns: Sequence[Inline]) -> Block:
    """A matrix, or a table with named rows and columns where a matrix would be too wide."""
    cells = [[brief(value) for value in row] for row in np.asarray(values)]
    lengths = (
        [len(f"{float(c):.6g}" if c.is_Float else str(c)) for c in column]
        for column in zip(*cells, strict=True)
    )
    if sum(max(column) + 2 for column in lengths) <= WIDEST_MATRIX:
        return Display([ImmutableMatrix(cells)])
    return Table(["", *columns], [[name, *row] for name, row in zip(rows, cells, strict=True)])
