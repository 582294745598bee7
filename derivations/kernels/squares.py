"""Writing a symmetric bilinear form as a sum of squares, in exact arithmetic."""

from collections.abc import Hashable, Mapping
from typing import TypeVar

from sympy import Expr, S

Key = TypeVar("Key", bound=Hashable)


def sum_of_squares(matrix: Mapping[Key, Mapping[Key, Expr]]) -> list[tuple[Expr, dict[Key, Expr]]] | None:
    """Pairs (d, v) with d ≥ 0 and matrix = Σ d·v·vᵀ, or None unless it is shown to be positive semidefinite.

    The matrix is sparse, row by row, and is eliminated in the order of its rows.
    """
    rows = {
        key: {column: value for column, value in row.items() if value != 0} for key, row in matrix.items()
    }
    if any(rows.get(j, {}).get(i) != value for i, row in rows.items() for j, value in row.items()):
        return None
    squares = []
    for key, row in rows.items():
        if not row:
            continue
        pivot = row.get(key, S.Zero)
        if not (pivot.is_positive or (len(row) == 1 and pivot.is_nonnegative)):
            return None
        squares.append((pivot, {column: value / pivot for column, value in row.items()}))
        others = {column: value for column, value in row.items() if column != key}
        for i, first in others.items():
            del rows[i][key]
            for j, second in others.items():
                rows[i][j] = (rows[i].get(j, S.Zero) - first * second / pivot).expand()
                if rows[i][j] == 0:
                    del rows[i][j]
    return squares
