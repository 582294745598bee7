"""Splitting classes into binary problems, and combining the machines' decisions."""

import numpy as np

from symsvm.solvers.multiclass import class_scores, classify, splits

CODES = np.array([2, 0, 1, 0, 2])


def described(scheme):
    return [
        (each.negative, each.positive, each.rows.tolist(), each.signs.tolist())
        for each in splits(CODES, 3, scheme)
    ]


def test_each_pair_takes_its_own_rows_and_the_later_class_is_positive():
    assert described("ovo") == [
        (0, 1, [1, 2, 3], [-1, 1, -1]),
        (0, 2, [0, 1, 3, 4], [1, -1, -1, 1]),
        (1, 2, [0, 2, 4], [1, -1, 1]),
    ]


def test_each_class_against_the_rest_takes_every_row():
    assert described("ovr")[1] == (None, 1, [0, 1, 2, 3, 4], [-1, -1, 1, -1, -1])


def test_votes_decide_and_every_tie_goes_to_the_earlier_class():
    decisions = np.array([[1, 1, 1], [1, 1, 0], [0, 0, 0], [-1, 5, -1]])
    assert classify(decisions, 3, "ovo").tolist() == [2, 1, 0, 0]
    assert classify(decisions, 3, "ovr").tolist() == [0, 0, 0, 1]


def test_confidence_breaks_a_tie_and_never_overturns_a_vote():
    assert class_scores(np.array([[-1, 5, -1], [-1e-9, -1e-9, 1e9]]), 3).argmax(axis=1).tolist() == [2, 0]
