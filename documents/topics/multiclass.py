"""The chapter on one-versus-rest and one-versus-one."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from symsvm.derivations.topics import multiclass as theory
from symsvm.documents.content import Block, Display, Inline, Rounded, Section, Steps, Table, formula, say
from symsvm.documents.figures.regions import draw_regions
from symsvm.documents.figures.scene import Floats, Names
from symsvm.documents.topics.experiments import clouds, confirm, decisions, panels, solved
from symsvm.solvers.multiclass import Multiclass, Scheme, Split, solve_multiclass, votes
from symsvm.solvers.solution import Solution

#: The second class lies among the others, where no line cuts it off from them all.
CENTRES = ((-3, -2), (0, 0), (3, -2), (0, 3.5))
POINTS, CLASSES = clouds(CENTRES, each=15, spread=0.6, seed=3)
COUNT, COST = len(CENTRES), 1
NEW_POINT = (1.0, 1.0)


def trained(scheme: Scheme) -> Multiclass[Solution]:
    def solve_one(split: Split) -> Solution:
        return solved("soft-margin", x=POINTS[split.rows], y=split.signs, C=COST)

    return solve_multiclass(CLASSES, COUNT, scheme, solve_one)


def _decisions(machines: Multiclass[Solution], points: Any) -> Floats:
    return np.column_stack([decisions(machine, points) for machine in machines.machines])


def classify(machines: Multiclass[Solution], points: Any) -> Any:
    return machines.classify(_decisions(machines, points))


def chapter() -> Section:
    rest, pairs = trained("ovr"), trained("ovo")
    confirm(len(pairs.machines) == theory.one_versus_one_machines(k=COUNT), "the number of pairs")
    return Section(
        say("multiclass.title"), [say("multiclass.opening"), _rest(), _pairs(), _example(rest, pairs)]
    )


def _rest() -> Section:
    rule = Display([formula("y_hat = argmax(j, dot(w[j], x) + b[j])")])
    blocks: list[Block] = [
        say("multiclass.rest"),
        rule,
        say("multiclass.convex"),
        Steps(theory.convexity().steps),
        say("multiclass.convex-end"),
    ]
    return Section(say("multiclass.rest-title"), blocks)


def _pairs() -> Section:
    return Section(
        say("multiclass.pairs-title"),
        [say("multiclass.pairs"), Steps(theory.pair_count().steps), say("multiclass.vote")],
    )


def _example(rest: Multiclass[Solution], pairs: Multiclass[Solution]) -> Section:
    schemes = [(say("multiclass.rest-title"), rest), (say("multiclass.pairs-title"), pairs)]
    rows: list[list[Inline]] = [
        [name, len(each.machines), len(each.splits[0].rows), int((classify(each, POINTS) != CLASSES).sum())]
        for name, each in schemes
    ]
    header = [say(f"multiclass.{key}") for key in ("scheme", "machines", "rows-each", "errors")]
    painters = [
        (name, partial(draw_regions, POINTS, CLASSES, partial(classify, each), Names()))
        for name, each in schemes
    ]
    middle = CLASSES == 1
    confirm(bool((decisions(rest.machines[1], POINTS[middle]) <= 0).all()), "the middle class claims a point")
    return Section(
        say("multiclass.example-title"),
        [
            say("multiclass.example", count=COUNT, rows=len(POINTS), cost=COST),
            Table(header, rows),
            panels("multiclass", say("multiclass.caption"), painters, size=(5.8, 3.2)),
            say("multiclass.middle", size=int(middle.sum())),
            *_ballot(pairs),
        ],
    )


def _ballot(pairs: Multiclass[Solution]) -> list[Block]:
    values = _decisions(pairs, [NEW_POINT])
    tally, (winner,) = votes(values, COUNT)[0], pairs.classify(values)
    duels = [(split.negative or 0, split.positive) for split in pairs.splits]
    header = [say("multiclass.pair"), *(tuple(k + 1 for k in duel) for duel in duels)]
    rows: list[list[Inline]] = [
        [say("multiclass.decision"), *(Rounded(value, 2) for value in values[0])],
        [
            say("multiclass.choice"),
            *(duel[int(value > 0)] + 1 for duel, value in zip(duels, values[0], strict=True)),
        ],
    ]
    return [
        say("multiclass.ballot", x=NEW_POINT, winner=winner + 1, count=int(tally[winner])),
        Table(header, rows),
    ]
