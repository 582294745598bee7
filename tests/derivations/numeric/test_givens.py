from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from scipy.sparse import csr_array
from solved import solved
from sympy import Rational, sqrt

from symsvm import InputError

GOOD = {"x": [[0, 1], [2, 3]], "y": [-1, 1]}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"x": None}, "needs `x`"),
        ({"c": 1}, "Did you mean `C`"),
        ({"w": [1, 1]}, "finds `w`"),
        ({"x": [[0, 1], [2]]}, "not all of one length"),
        ({"x": np.zeros((2, 2, 2))}, "shape (2, 2, 2)"),
        ({"x": np.zeros((0, 2))}, "empty"),
        ({"x": [[0, 1], [2, np.nan]]}, "nan at entry [1, 1]"),
        ({"x": [[0, "one"], [2, 3]]}, "'one' at entry [0, 1]"),
        ({"x": [[0, "1/0"], [2, 3]]}, "finite number"),
        ({"x": [[0, 1j], [2, 3]]}, "real numbers"),
        ({"x": [[0, 1e200], [2, 3]]}, "past the limit"),
        ({"x": [[0, "1e-999999999"], [2, 3]], "exact": True}, "exponent"),
        ({"y": [1, -1, 1]}, "3 entries along the index i, but `x` has 2"),
        ({"y": [0, 1]}, "-1 or +1, but it is 0 at row 0"),
        ({"C": 0}, "must be positive"),
        ({"C": np.inf}, "finite"),
        ({"C": [1, 2]}, "one number"),
        ({"C": sqrt(2), "exact": True}, "exact mode does not apply"),
        ({"kernel": {"z": "rbf"}}, "no vector"),
        ({"kernel": "rbf", "form": "primal"}, "needs the linear kernel"),
        ({"form": "both"}, "dual or primal"),
    ],
)
def test_bad_input_is_named(change, words):
    with pytest.raises(InputError) as raised:
        solved("soft-margin", **GOOD | change)
    assert words in str(raised.value)


@pytest.mark.parametrize(
    "tenth", [0.1, "0.1", "1/10", Fraction(1, 10), Decimal("0.1"), Rational(1, 10), np.float32(0.1)]
)
def test_every_spelling_of_a_number_is_read_exactly(tenth):
    assert solved("soft-margin", x=[0, 2], y=[-1, 1], C=tenth, exact=True).primal_objective == Rational(9, 50)


def test_sparse_rows_a_column_of_labels_and_one_weight_for_all():
    solution = solved("weighted", x=csr_array([[0.0], [2.0]]), y=[[-1], [1]], s=0.1)
    assert solution.primal_objective == pytest.approx(9 / 50)


def test_vectors_of_one_space_need_one_dimension():
    model = "index i in 1..m\ngiven vector x[i], vector u\nfind vector w\n"
    model += "minimize norm(w - u)^2\ndot(w, x[i]) >= 1"
    with pytest.raises(InputError, match="one space"):
        solved(model, x=[[1, 2]], u=[1, 2, 3])


@pytest.mark.parametrize("exact", [False, True])
def test_a_model_that_divides_by_zero_is_refused(exact):
    model = "index i in 1..m\ngiven t[i], q\nfind b\nminimize sum(i, abs(t[i]/q - b))"
    with pytest.raises(InputError, match="undefined"):
        solved(model, t=[1, 2], q=0, exact=exact)
