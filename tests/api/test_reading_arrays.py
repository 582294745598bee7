"""Lists, arrays, sparse matrices and data frames."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy
from scipy import sparse

from symsvm import InputError, read_data
from symsvm.datasets import as_table

POINTS = [[0.1, 0], [2, -3.5], [0, 4]]


@pytest.mark.parametrize(
    "kind", [list, np.array, sparse.csr_matrix, sparse.coo_array, pd.DataFrame, np.float32]
)
def test_every_container_gives_the_same_exact_points(kind):
    table = as_table(kind(POINTS), ["b", "a", "b"])
    assert table.exact_features.tolist() == [[Fraction(1, 10), 0], [2, Fraction(-7, 2)], [0, 4]]
    assert table.signs.tolist() == [1, -1, 1]


def test_every_kind_of_number_is_exact():
    table = as_table([Fraction(1, 3), "2/3", Decimal("0.1"), sympy.Rational(1, 7), True], [0, 1, 0, 1, 0])
    assert table.exact_features[:, 0].tolist() == [
        Fraction(*pair) for pair in [(1, 3), (2, 3), (1, 10), (1, 7), (1, 1)]
    ]


def test_a_data_frame_has_roles_like_a_file():
    frame = pd.DataFrame(
        {"id": [1, 2, 3], "kind": pd.Categorical(["u", "v", "u"]), "a": pd.array([1, None, 3])}
    )
    table = read_data(frame, target="kind", drop_missing=True)
    assert (table.feature_names, table.features.tolist(), table.dropped) == (("a",), [[1], [3]], (1,))
    with pytest.raises(InputError, match="row 1, a: this value is missing"):
        read_data(frame, target="kind")


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([[1, 2], [3]], [0, 1], "row 1 has 1 value, but row 0 has 2"),
        ([[1, 2], [3, np.nan]], [0, 1], "row 1, x2: this value is missing"),
        ([[1, 2], [3, "four"]], [0, 1], "row 1, x2: `four` is not a finite real number"),
        ([[1, 2], [3, 1j]], [0, 1], "not a finite real number"),
        ([[1, 2], [3, 4]], [0, 1, 1], "one value for each of the 2 rows"),
        ([[1, 2], [3, 4]], ["a", None], r"y\[1\]: this value is missing"),
        ([[1, 2], [3, 4]], [1, 1], "two classes are needed"),
        ([], [], "no data"),
        ({"a": [1, 2]}, [0, 1], "a dict has no rows"),
    ],
)
def test_a_fault_is_refused_with_its_place(x, y, message):
    with pytest.raises(InputError, match=message):
        table = as_table(x, y)
        _ = table.features, table.signs
