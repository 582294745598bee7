"""Novikoff's bound holds for its own rule, and only for that rule."""

from dataclasses import replace
from fractions import Fraction as F
from functools import cache

import numpy as np
import pytest

from symsvm.derivations.kernels.catalogue import parse_kernel
from symsvm.derivations.progress import listening
from symsvm.documents.topics.novikoff import separable_data
from symsvm.solvers import perceptron_audit, perceptron_bound
from symsvm.solvers.perceptron import train
from symsvm.solvers.perceptron_audit import audit
from symsvm.solvers.perceptron_bound import bound_of, examine
from symsvm.solvers.perceptron_loop import products_of
from symsvm.solvers.perceptron_rules import RULES, Rule
from symsvm.solvers.perceptron_study import study

CORNERS = [(0, 0), (0, 1), (1, 0), (1, 1)]
SEEDS = range(1000)


@cache
def guarantee(seed, name):
    rule = Rule.named(name)
    if name == "rate":
        plain = guarantee(seed, "plain")
        return replace(plain, bound=bound_of(rule, plain.squared_radius, plain.squared_margin))
    points, signs = separable_data(seed)
    return examine(points, signs, rule, None, products_of(points, None))


@cache
def run(seed, name):
    return train(*separable_data(seed), Rule.named(name), max_passes=10**6)


@pytest.mark.parametrize("name", RULES)
def test_each_bound_holds_on_a_thousand_separable_data_sets(name):
    broken = [
        s for s in SEEDS if not (run(s, name).converged and audit(run(s, name), guarantee(s, name)).holds)
    ]
    assert broken == []


@pytest.mark.parametrize(
    ("trained", "bound"), [("plain", "radius"), ("rate", "radius"), ("rate", "plain"), ("radius", "plain")]
)
def test_the_same_check_fails_for_the_wrong_rule(trained, bound):
    def fails(seed):
        mixed = replace(guarantee(seed, trained), bound=guarantee(seed, bound).bound)
        return not audit(run(seed, trained), mixed).holds

    assert any(map(fails, SEEDS))


def test_an_audit_notices_a_run_that_broke_an_inequality():
    honest = study(CORNERS, [1, 1, 1, -1], Rule("plain"))
    stuck = replace(honest.run, history=(3,) * 5, counts=np.array([0, 0, 0, 5]))
    assert audit(stuck, honest.guarantee).failure == 2
    # The first mistake is on (0, 0), where the best separator scores 3.
    narrow = replace(honest.guarantee, functional_margins=honest.guarantee.functional_margins / 4)
    assert audit(honest.run, narrow).failure == 1


def test_an_audit_of_a_long_run_ends_on_its_last_weights(monkeypatch):
    monkeypatch.setattr(perceptron_audit, "MOST_AUDITED", 3)
    result = study([F(1, 10), F(1, 5)], [-1, 1], Rule("plain"))
    assert result.audit.updates == (0, 1, 2, 3, 105)
    assert result.audit.squared_lengths[-1] == result.run.w[0] ** 2 + result.run.b**2


@pytest.mark.parametrize(
    ("points", "labels", "name", "mistakes", "bound"),
    [
        (CORNERS, [1, 1, 1, -1], "rate", 20, 221),
        ([1, -1], [1, -1], "plain", 2, 2),
        ([F(1, 10), F(1, 5)], [-1, 1], "radius", 9, 64),
        # The best separator is (b, w) = (-3, 20), and the longest point is (1, 1/5).
        ([F(1, 10), F(1, 5)], [-1, 1], "plain", 105, F(26, 25) * 409),
    ],
)
def test_the_syllabus_values(points, labels, name, mistakes, bound):
    result = study(points, labels, Rule.named(name))
    assert (result.status, result.run.mistakes, result.guarantee.bound) == ("converged", mistakes, bound)


@pytest.mark.parametrize("name", RULES)
def test_a_kernel_has_the_bound_of_its_features(name):
    line, labels = [-2, 0, 1, 3], [1, -1, -1, 1]
    explicit = study([(2, 2 * x, x * x) for x in line], labels, Rule.named(name))
    implicit = study(line, labels, Rule.named(name), parse_kernel("(2 + dot(x, z))^2"))
    assert (implicit.guarantee.bound, implicit.run.history) == (
        explicit.guarantee.bound,
        explicit.run.history,
    )


@pytest.mark.parametrize("name", ["plain", "radius"])
def test_many_rows_get_the_same_exact_bound_from_their_support_vectors(name, monkeypatch):
    points = np.random.default_rng(0).integers(-20, 21, (40, 2))
    labels = np.sign(points @ [2, 4] + 9)
    whole = study(points, labels, Rule(name)).guarantee
    monkeypatch.setattr(perceptron_bound, "MOST_SOLVED_AT_ONCE", 5)
    part = study(points, labels, Rule(name)).guarantee
    assert (part.bound, list(part.functional_margins)) == (whole.bound, list(whole.functional_margins))


@pytest.mark.parametrize("rows", [8, 150])
def test_overlapping_classes_stop_with_a_point_in_both_hulls(rows):
    chance = np.random.default_rng(rows)
    points, labels = chance.integers(0, 4, (rows, 2)).astype(object), np.array([1, -1] * (rows // 2))
    result = study(points, labels, Rule.named("rate"))
    assert result.status == "not separable"
    for sign in (-1, 1):
        weights = result.overlap.weights[labels == sign]
        assert (min(weights) >= 0, sum(weights), tuple(weights @ points[labels == sign])) == (
            True,
            1,
            result.overlap.point,
        )


def test_a_long_run_is_announced_first_reports_progress_and_stops_at_its_limit():
    events = []
    with listening(lambda activity, done, total: total == 30_000 and events.append(done)):
        result = study([1000, 1001], [-1, 1], Rule("plain"), max_passes=30_000, announce=events.append)
    assert f"{(1 + 1001**2) * (2001**2 + 2**2):.3g} mistakes" in events[0] and "30,000 passes" in events[0]
    assert len(events) > 1 and events[1:] == sorted(events[1:])
    assert (result.status, result.run.passes) == ("stopped", 30_000)


def noise(rows):
    chance = np.random.default_rng(0)
    return chance.integers(-999, 1000, (rows, 2)) / 1000, chance.choice([-1, 1], rows)


def test_a_part_of_the_data_proves_an_overlap_in_feature_space():
    points, signs = noise(450)
    overlap = study(points, signs, Rule("plain"), parse_kernel("(1 + dot(x, z))^2"), max_passes=1).overlap
    signed = overlap.weights * signs
    assert abs(signed @ (1 + points @ points.T) ** 2).max() < 1e-7
    assert [overlap.weights[signs == sign].sum() for sign in (-1, 1)] == pytest.approx([1, 1])


def test_a_margin_too_narrow_for_floats_is_given_up_unless_a_point_has_both_labels():
    points, signs = noise(450)
    gaussian = parse_kernel("rbf(gamma=1)")
    found = study(points, signs, Rule("plain"), gaussian, max_passes=1)
    assert (found.status, found.guarantee) == ("stopped", None)
    points[2], signs[2] = points[1], -signs[1]
    assert study(points, signs, Rule("plain"), gaussian, max_passes=1).status == "not separable"
