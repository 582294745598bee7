"""The chapter on Novikoff's bound: its proof for each rule, and its test on real runs."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from symsvm.derivations.numeric.program import Array
from symsvm.derivations.topics import novikoff as theory
from symsvm.documents.content import (
    Block,
    Code,
    Display,
    Inline,
    Labeller,
    Rounded,
    Section,
    Steps,
    Table,
    Theorem,
    formula,
    say,
)
from symsvm.documents.figures.perceptrons import draw_squeeze
from symsvm.documents.figures.style import INK, LINES, class_style
from symsvm.documents.perceptron_run import brief, decimal
from symsvm.documents.topics.experiments import confirm, panels
from symsvm.documents.topics.perceptron import gate
from symsvm.solvers.perceptron import Number, train
from symsvm.solvers.perceptron_audit import audit
from symsvm.solvers.perceptron_bound import BOUNDS
from symsvm.solvers.perceptron_rules import RULES, Rule
from symsvm.solvers.perceptron_study import Study, study

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DATA_SETS, ORDERS = 30, 3
TIGHT = ((1, -1), (1, -1))
NEAR_THE_ORIGIN = ((Fraction(1, 10), Fraction(1, 5)), (-1, 1))


def chapter() -> Section:
    bound = Display([formula("n <= {bound}", bound=theory.plain_bound.expression)])
    opening: list[Block] = [
        say("novikoff.opening"),
        say("novikoff.lifting"),
        Display([theory.INSIDE, theory.SEPARATES]),
        say("novikoff.margin-solver"),
        Theorem("theorem", [say("novikoff.theorem"), bound], say("novikoff.theorem-name")),
    ]
    return Section(say("novikoff.title"), [*opening, _proof(), _rate(), _radius(), _experiment(), _limits()])


def _proof() -> Section:
    proof = theory.proof(theory.PLAIN)
    picture = gate("OR", "plain")
    assert picture.guarantee is not None
    caption = say(
        "novikoff.squeeze-caption", mistakes=picture.run.mistakes, bound=brief(picture.guarantee.bound)
    )
    return Section(
        say("novikoff.proof-title"),
        [
            say("novikoff.grows", update=theory.PLAIN.update),
            Steps([*proof.grows.steps, *proof.long.steps]),
            say("novikoff.creeps", mistake=theory.PLAIN.mistake),
            Steps([*proof.creeps.steps, *proof.short.steps]),
            say("novikoff.squeeze"),
            Steps(proof.squeeze.steps),
            say("novikoff.ends"),
            panels(
                "novikoff-squeeze",
                caption,
                [("", lambda axes, label: draw_squeeze(axes, picture, label))],
                (4.6, 2.9),
            ),
            Theorem("careful", [say("novikoff.unit-length", **_unnormalised(picture))]),
        ],
    )


def _unnormalised(picture: Study) -> dict[str, Inline]:
    """The would-be bound if the separator with functional margin 1 were taken to have margin 1."""
    assert picture.guarantee is not None
    wrong = picture.guarantee.squared_radius
    confirm(picture.run.mistakes > wrong, "a functional margin gave a true bound")
    return {"wrong": brief(wrong), "mistakes": picture.run.mistakes}


def _rate() -> Section:
    proof, nand = theory.proof(theory.RATE), gate("NAND")
    guarantee, rule = nand.guarantee, nand.run.rule
    assert guarantee is not None
    numbers = (guarantee.squared_radius, guarantee.squared_margin, rule.rate, rule.threshold, guarantee.bound)
    blanks = dict(zip(("radius", "margin", "rate", "threshold", "bound"), map(brief, numbers), strict=True))
    return Section(
        say("novikoff.rate-title"),
        [
            say("novikoff.rate", update=theory.RATE.update, mistake=theory.RATE.mistake),
            Steps([*proof.grows.steps, *proof.long.steps]),
            say("novikoff.rate-creeps"),
            Steps([*proof.creeps.steps, *proof.short.steps]),
            say("novikoff.rate-squeeze"),
            Steps(proof.squeeze.steps),
            say("novikoff.rate-nand", mistakes=nand.run.mistakes, **blanks),
        ],
    )


def _radius() -> Section:
    upper, lower = theory.offset_limits()
    return Section(
        say("novikoff.radius-title"),
        [
            say("novikoff.radius", lifted=theory.LIFTED_RADIUS),
            Steps([*upper.steps, *lower.steps]),
            say("novikoff.radius-margin"),
            Steps(theory.lifted_margin().steps),
            say("novikoff.radius-bound"),
            Steps(theory.radius_proof().steps),
        ],
    )


def separable_data(seed: int) -> tuple[Array, Array]:
    """A few points with one decimal, in one to three dimensions, and their sides of a random hyperplane."""
    random = np.random.RandomState(seed)
    while True:
        dimension, reach = random.randint(1, 4), random.choice([3, 10, 30])
        whole = random.randint(-reach, reach + 1, (random.randint(3, 11), dimension))
        sides = np.sign(2 * whole @ random.randint(-3, 4, dimension) + 2 * random.randint(-reach, reach) + 1)
        if len(set(sides)) == 2:
            return whole.astype(object) * Fraction(1, 10), sides


@cache
def trials(name: str) -> list[tuple[int, Number]]:
    """The mistakes and the bound of each seeded run, once every one of its updates has been audited."""
    results = []
    for seed in range(DATA_SETS):
        points, signs = separable_data(seed)
        guarantee = study(points, signs, Rule.named(name)).guarantee
        assert guarantee is not None
        for shuffle in range(ORDERS):
            order = np.random.RandomState(shuffle).permutation(len(signs))
            run = train(points[order], signs[order], Rule.named(name), max_passes=int(guarantee.bound) + 1)
            shuffled = replace(guarantee, functional_margins=guarantee.functional_margins[order])
            audited = audit(run, shuffled)
            confirm(
                run.converged and audited.holds and len(audited.updates) == run.mistakes + 1,
                "a run broke its bound",
            )
            results.append((run.mistakes, guarantee.bound))
    return results


def _experiment() -> Section:
    rows = []
    for name in RULES:
        shares = [float(mistakes / bound) for mistakes, bound in trials(name)]
        updates = sum(mistakes for mistakes, _ in trials(name))
        rows.append(
            [
                Code(name),
                BOUNDS[name].expression,
                updates,
                Rounded(float(np.median(shares)), 2),
                Rounded(max(shares), 2),
            ]
        )
    header = [say(f"novikoff.column-{key}") for key in ("rule", "bound", "updates", "median", "largest")]
    return Section(
        say("novikoff.experiment-title"),
        [
            say("novikoff.experiment", sets=DATA_SETS, orders=ORDERS),
            Table(header, rows, align="lcrrr"),
            panels("novikoff-trials", say("novikoff.trials-caption"), [("", _draw_trials)], (4.6, 3.3)),
        ],
    )


def _draw_trials(axes: Axes, label: Labeller) -> None:
    for number, name in enumerate(RULES):
        mistakes, bounds = np.array(trials(name), float).T
        style: dict[str, Any] = {**class_style(number), "s": 12, "linewidths": 0.6}
        axes.scatter(bounds, mistakes, label=name, **style)
    axes.set(
        xscale="log",
        yscale="log",
        xlabel=label(say("training.the-bound")),
        ylabel=label(say("training.mistakes-axis")),
    )
    top = axes.get_ylim()[1]
    axes.plot(
        [1, top], [1, top], color=INK, linestyle=LINES[1], linewidth=0.9, label=label(say("novikoff.equal"))
    )


def _limits() -> Section:
    tight = study(*TIGHT, Rule.named("plain"))
    plain, radius = (study(*NEAR_THE_ORIGIN, Rule.named(name)) for name in ("plain", "radius"))
    assert tight.guarantee is not None and plain.guarantee is not None and radius.guarantee is not None
    confirm(tight.run.mistakes == tight.guarantee.bound, "the tight case does not meet its bound")
    confirm(plain.run.mistakes > radius.guarantee.bound, "the rule plain kept the bound of radius")
    met = say(
        "novikoff.tight",
        radius=brief(tight.guarantee.squared_radius),
        margin=brief(tight.guarantee.squared_margin),
        bound=brief(tight.guarantee.bound),
        mistakes=tight.run.mistakes,
    )
    first, second = NEAR_THE_ORIGIN[0]
    misquoted = say(
        "novikoff.misquoted",
        first=first,
        second=second,
        quoted=brief(radius.guarantee.bound),
        radius=radius.run.mistakes,
        plain=plain.run.mistakes,
        bound=decimal(plain.guarantee.bound),
    )
    return Section(say("novikoff.limits-title"), [met, Theorem("careful", [misquoted])])
