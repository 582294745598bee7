"""Training agrees with the rules as a textbook states them."""

from fractions import Fraction as F

import numpy as np
import pytest

from symsvm import formulas
from symsvm.derivations.kernels.catalogue import parse_kernel
from symsvm.solvers import perceptron, perceptron_loop
from symsvm.solvers.perceptron import train
from symsvm.solvers.perceptron_rules import Rule

CORNERS = [(0, 0), (0, 1), (1, 0), (1, 1)]


def dot(x, z):
    return sum(a * b for a, b in zip(x, z, strict=True))


def by_the_book(points, labels, rule, passes, kernel=dot):
    """Each sample's row, sum and offset, and the last coefficients, in Fractions and with no shortcut."""
    coefficients, b, samples = [F(0)] * len(points), F(0), []
    for _ in range(passes):
        before = list(coefficients)
        for row, (x, y) in enumerate(zip(points, labels, strict=True)):
            s = sum(c * kernel(z, x) for c, z in zip(coefficients, points, strict=True) if c) + b
            step = (
                rule.rate * (int(y > 0) - int(s > rule.threshold))
                if rule.name == "rate"
                else y * (y * s <= 0)
            )
            coefficients[row] += step
            b += step * (max(kernel(z, z) for z in points) if rule.name == "radius" else 1)
            samples.append((row, s, b))
        if coefficients == before:
            break
    return samples, coefficients


KERNELS = {
    "(1/2 + dot(x, z))^2": lambda x, z: (F(1, 2) + dot(x, z)) ** 2,
    "(dot(x, z)/3 - 1)^3": lambda x, z: (dot(x, z) / 3 - 1) ** 3,
    "1/(1 + norm(x - z)^2)": lambda x, z: 1 / (1 + dot(x, x) - 2 * dot(x, z) + dot(z, z)),
}
RULES = [
    Rule.named("rate"),
    Rule.named("rate", F(2, 3), F(-4, 3)),
    Rule.named("rate", F(1), F(0)),
    Rule.named("plain"),
    Rule.named("radius"),
]


@pytest.mark.parametrize("rule", RULES, ids=str)
@pytest.mark.parametrize("unit", [F(1), F(1, 3), F(10**20 + 1, 10**20)], ids=["ties", "thirds", "long"])
@pytest.mark.parametrize("engine", ["sums", "weights", *KERNELS])
def test_every_engine_follows_the_rule_sample_by_sample(rule, unit, engine, monkeypatch):
    monkeypatch.setattr(perceptron_loop, "MOST_SUMS", 0 if engine == "weights" else 100)
    monkeypatch.setattr(perceptron_loop, "_FOLLOWED", 3)
    kernel = parse_kernel(engine) if engine in KERNELS else None
    for seed in range(3):
        chance = np.random.default_rng(seed)
        points, labels = (
            (chance.integers(-2, 3, (6, 2)).astype(object) * unit).tolist(),
            chance.choice([-1, 1], 6).tolist(),
        )
        run = train(points, labels, rule, kernel, max_passes=5)
        samples, coefficients = by_the_book(points, labels, rule, 5, KERNELS.get(engine, dot))
        assert [(sample.row, sample.sum, sample.b) for sample in run.trace()] == samples
        assert list(run.coefficients) == coefficients
        assert run.b == samples[-1][2]
        assert kernel or list(run.w) == [dot(coefficients, column) for column in zip(*points, strict=True)]


def test_sums_that_outgrow_a_machine_word_stay_exact():
    points, labels = [(F(2**31),), (F(2**31 + 1),), (F(-(2**31)),)], [1, -1, 1]
    run = train(points, labels, Rule("radius"), max_passes=40)
    assert list(run.coefficients) == by_the_book(points, labels, Rule("radius"), 40)[1]


def test_a_float_means_its_shortest_decimal():
    assert train([0.1, 0.2], [-1, 1], Rule("plain")).mistakes == 105


def test_an_irrational_kernel_trains_in_floats():
    run = train(CORNERS, [-1, 1, 1, -1], Rule("plain"), parse_kernel("rbf(gamma=1)"))
    samples, _ = by_the_book(
        CORNERS, [-1, 1, 1, -1], Rule("plain"), 20, lambda x, z: np.exp(-np.sum(np.subtract(x, z) ** 2))
    )
    assert run.converged and not run.products.exact
    assert [sample.sum for sample in run.trace()] == pytest.approx([s for _, s, _ in samples])


def test_a_cycle_is_a_true_repetition():
    run = train(CORNERS, [-1, 1, 1, -1], Rule.named("rate"), watch=True)
    ends = [(sample.w, sample.b) for sample in run.trace() if sample.row == 3]
    assert (
        ends[run.cycle.start - 1] == ends[run.cycle.start + run.cycle.length - 1] == ((F(-1, 10), 0), F(3, 5))
    )
    assert len(set(ends)) == len(ends) - 1


def test_a_long_run_remembers_only_its_beginning_but_counts_everything(monkeypatch):
    monkeypatch.setattr(perceptron, "MOST_REMEMBERED", 10)
    monkeypatch.setattr(perceptron, "_TALLY", 7)
    run = train([F(1, 10), F(1, 5)], [-1, 1], Rule("plain"))
    samples, _ = by_the_book([(F(1, 10),), (F(1, 5),)], [-1, 1], Rule("plain"), 1000)
    assert (len(run.history), run.mistakes, run.samples) == (10, 105, len(samples))
    assert [sample.sum for sample in run.trace()] == [s for _, s, _ in samples[: run.remembered]]


def test_rounding_breaks_no_tie():
    # On positive numbers this kernel is x·z/10, but it is evaluated in floats.
    points, labels, rule = [(1,), (2,), (3,), (7,)], [-1, -1, 1, 1], Rule.named("rate")
    rounded = train(points, labels, rule, parse_kernel("norm(x)*norm(z)/10"))
    samples, _ = by_the_book(points, labels, rule, 1000, lambda x, z: F(dot(x, z), 10))
    assert not rounded.products.exact and any(s == rule.threshold for _, s, _ in samples)
    assert [sample.sum for sample in rounded.trace()] == pytest.approx([s for _, s, _ in samples])


def test_each_sum_of_the_integer_loop_is_the_books_score():
    run = train(CORNERS, [1, 1, 1, -1], Rule.named("rate"))
    w, b = (F(0), F(0)), F(0)
    for sample in run.trace():
        assert sample.sum == formulas.score(w=w, b=b, x=CORNERS[sample.row])
        w, b = sample.w, sample.b
