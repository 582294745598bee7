"""The behaviour of stock SymPy that the engine avoids. If one of these fails, SymPy has changed."""

import pytest
from sympy import IndexedBase, Piecewise, Sum, expand, lambdify, simplify, symbols

a, y = IndexedBase("a"), IndexedBase("y")
i, j, k, m = symbols("i j k m", integer=True)
b = symbols("b")


def test_differentiating_by_the_bound_index_keeps_the_sum():
    assert Sum(a[i] * y[i], (i, 1, m)).diff(a[i]).doit() == Sum(y[i], (i, 1, m))


def test_differentiating_by_a_free_index_leaves_cases():
    assert Sum(a[i] * y[i], (i, 1, m)).diff(a[k]).doit().has(Piecewise)


def test_substitution_captures_an_index():
    assert Sum(a[i] * b, (i, 1, m)).subs(b, y[i]) == Sum(a[i] * y[i], (i, 1, m))


def test_a_product_of_sums_never_becomes_a_double_sum():
    difference = Sum(a[i], (i, 1, m)) * Sum(y[j], (j, 1, m)) - Sum(a[i] * y[j], (i, 1, m), (j, 1, m))
    assert expand(difference) != 0


def test_renamed_indices_are_missed():
    assert simplify(Sum(a[i] * y[i], (i, 1, m)) - Sum(a[j] * y[j], (j, 1, m))) != 0


def test_a_lambdified_sum_overruns_its_array():
    with pytest.raises(IndexError):
        lambdify((a, m), Sum(a[i], (i, 1, m)))([1.0, 2.0], 2)
