"""A semismooth Newton method with an exact line search, which converges from anywhere.

Each stage minimises the objective plus damping/2 ‖v - centre‖², then moves the centre there and lowers the
damping. A stage's dual is a convex piecewise quadratic: for an SVM, the primal with a rounded hinge. Its
Newton step is the minimum on the face that the current gradient points to.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import sqrt

import numpy as np

from symsvm.derivations.numeric.program import Array
from symsvm.solvers.faces import Face, Faces, Iterate, Step

#: A stage ends when its error is this share of its move. The damping then falls by the given factor.
INEXACTNESS, FALL = 0.3, 3
#: After this many steps in a row that are this short, the damping has fallen too soon.
MOST_CRAWLS, CRAWL = 3, 0.02
#: An error, relative to the gradient, that no later stage needs to improve.
NEGLIGIBLE = 1e-11


class _Stage:
    def __init__(self, faces: Faces, centre: Array, damping: float) -> None:
        self.faces, self.centre, self.damping = faces, centre, damping
        self.ridge, self.drive = faces.diagonal + damping, damping * centre

    def response(self, here: Iterate) -> Array:
        """Where each variable would go under the gradient at `here`, if it had no bounds."""
        response: Array = (self.drive - here.gradient + here.prices.dot(self.faces.rows)) / self.ridge
        return response

    def face(self, response: Array) -> Face:
        values = self.faces.clip(response)
        return Face(values == response, values)

    def line_search(self, here: Iterate, target: Iterate, start: Array, end: Array, reached: Face) -> float:
        """The best fraction of the way to `target`. The responses at the two ends are `start` and `end`."""
        faces, program = self.faces, self.faces.program
        values, bend = faces.clip(start), target.gradient - here.gradient
        slope = bend.dot(here.point - values)
        slope += (target.prices - here.prices).dot(faces.rows.dot(values) - program.targets)
        if not slope < 0:
            return 0.0
        # The slope grows at the rate of Q's curvature, and faster for as long as a variable is free.
        passing = (reached.values != values).nonzero()[0]
        origin = start[passing]
        speed = end[passing] - origin
        weights = speed * speed * self.ridge[passing]
        entries, exits = (values[passing] - origin) / speed, (reached.values[passing] - origin) / speed
        knots = np.concatenate([(0.0, 1.0), entries, exits])
        order = knots.argsort()
        rates = np.concatenate([(bend.dot(target.point - here.point), 0), weights, -weights])[order[:-1]]
        knots, gains = knots[order], np.zeros(len(knots))
        gains[1:] = (np.maximum(rates.cumsum(), 0) * (knots[1:] - knots[:-1])).cumsum()
        return float(np.interp(-slope, gains, knots))


def newton(faces: Faces, start: Step, least_damping: float) -> Iterator[Step]:
    """Steps from `start`, for as long as they are asked for."""
    here = target = start.here
    face, stage, crawls = start.face, _Stage(faces, start.face.values, start.damping), 0
    response, is_carried = stage.response(here), True
    while True:
        last = Iterate(target.point, target.gradient, here.prices)
        target = faces.minimise(last, face, stage.centre, stage.damping)
        end = stage.response(target)
        reached = stage.face(end)
        is_wrong = (face.is_free > reached.is_free) | ((reached.values != face.values) > face.is_free)
        corrections, fraction = int(np.count_nonzero(is_wrong)), 1.0
        if corrections and here is not faces.origin:
            fraction = stage.line_search(here, target, response, end, reached)
        if fraction > 0.95:
            here, response, face = target, end, reached
        else:
            here = Iterate(*[old + fraction * (new - old) for old, new in zip(here, target, strict=True)])
            response = response + fraction * (end - response)
            face = stage.face(response)
        # From the stage's own face, only rounding can leave no way down, or cut a full step by a hair.
        if (fraction == 0 and not is_carried) or 1 - 1e-9 < fraction < 1:
            corrections = 0
        error, move = (_length(face.values - other) for other in (here.point, stage.centre))
        step = Step(here, face, stage.damping, stage.damping * (error + move), corrections)
        yield step

        crawls = crawls + 1 if fraction < CRAWL else 0
        is_carried = not corrections or (
            error <= INEXACTNESS * move and not _is_last(faces, step, least_damping)
        )
        if is_carried:
            # The next step keeps this face: the new stage's own would bind too many variables.
            damping = stage.damping / (FALL if corrections else FALL**2)
            stage = _Stage(faces, face.values, max(damping, least_damping))
            response = stage.response(here)
        elif crawls >= MOST_CRAWLS:
            stage, crawls = _Stage(faces, stage.centre, stage.damping * FALL), 0
            response = stage.response(here)
            face = stage.face(response)


def _is_last(faces: Faces, step: Step, least_damping: float) -> bool:
    """Whether to solve the stage exactly. Where Q is singular to rounding, its optimum is the answer."""
    if step.damping > 1e-5 * faces.stiffness:
        return False
    return step.damping <= least_damping or step.error <= NEGLIGIBLE * faces.scale(step.here)


def _length(vector: Array) -> float:
    return sqrt(vector.dot(vector))
