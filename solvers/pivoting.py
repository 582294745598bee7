"""Block pivoting: solve on a face, bind the variables that left their range, free the worst violators.

It needs few factorisations, and kernel rows only for variables that were once free. Nothing guarantees that
it converges: it stops when the corrections grow again, and Newton's method goes on from there.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import sqrt

import numpy as np

from symsvm.solvers.faces import Face, Faces, Step
from symsvm.solvers.inverses import NotConvex

#: Variables freed at a time, or half as many as are in use if that is more.
BATCH = 96
#: How fast the damping may change from one step to the next.
FASTEST_RISE, FASTEST_FALL = 3, 30
#: Newton's method cannot take over where Q is indefinite, so pivoting goes on for longer there.
MOST_PIVOTS, MOST_INDEFINITE_PIVOTS = 60, 500
#: Near the end, more steps than this with no fewer corrections mean a cycle.
MOST_IDLE = 2
#: Its multiples spread evenly over any run of rows, such as one class.
GOLDEN = 0.6180339887498949


def pivot(faces: Faces, start: Step, least_damping: float) -> Iterator[Step]:
    """Steps from `start`, until the face is right or progress ends."""
    here, face, damping = start.here, start.face, start.damping
    fewest, ceiling, floor, is_indefinite, idle = np.inf, np.inf, 0.0, False, 0
    for count in range(MOST_INDEFINITE_PIVOTS):
        if (count == MOST_PIVOTS or (idle > MOST_IDLE and fewest < BATCH)) and not is_indefinite:
            return
        try:
            here = faces.minimise(here, face, face.values, damping)
        except NotConvex:
            # Unless rounding is the cause, only the blocks near a local minimum are definite.
            is_indefinite |= damping > 1e4 * least_damping
            damping = floor = max(3 * damping, 1e-3 * faces.stiffness)
            continue
        values = faces.clip(here.point)
        overshoot, reduced = here.point - values, faces.reduced(here, values)
        is_free = face.is_free & (overshoot == 0)
        entering = (faces.is_drawn(reduced, values) > face.is_free).nonzero()[0]
        violations = reduced[entering]
        size, staying, used = [int(np.count_nonzero(each)) for each in (face.is_free, is_free, values != 0)]
        corrections = len(entering) + size - staying
        error = sqrt(violations.dot(violations) / max(staying + len(entering), 1))
        error += damping * sqrt(overshoot.dot(overshoot) / max(size, 1))
        if not error < ceiling:
            # Too few variables were free to meet the rows, and the prices have run off.
            return
        if not corrections:
            yield Step(here, Face(is_free, values), damping, damping * abs(values - face.values).max(), 0)
            if not is_indefinite:
                return
        # Damp in proportion to the error, as Levenberg and Marquardt do.
        typical = sqrt(values.dot(values) / max(used, 1))
        wanted = error / typical if typical else damping
        damping = max(
            min(wanted, FASTEST_RISE * damping), damping / FASTEST_FALL, least_damping, floor := floor / 2
        )
        quota = max(BATCH, staying // 2, (used - staying) // 2)
        has_relapsed = len(entering) > fewest + 3 and fewest < 0.3 * max(size, quota)
        if len(entering) > quota:
            # The worst violators lie close together, and would overshoot, so chance has a say.
            lots = (entering * GOLDEN + used * GOLDEN**0.5) % 1
            entering = entering[(abs(violations) * lots).argpartition(-quota)[-quota:]]
        is_free[entering], idle = True, 0 if corrections < fewest else idle + 1
        face, fewest, ceiling = (
            Face(is_free, values),
            min(fewest, corrections),
            np.inf if is_indefinite else 1e5 * error,
        )
        if corrections:
            yield Step(here, face, damping, error, corrections)
        if (has_relapsed and not floor) or not staying + len(entering):
            return
