"""The chapter on the perceptron: the unit, its three rules, the logic gates and XOR."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from symsvm.derivations.kernels.catalogue import parse_kernel
from symsvm.derivations.topics import perceptron as theory
from symsvm.documents.content import (
    Block,
    Code,
    Display,
    Items,
    Labeller,
    Section,
    Steps,
    Table,
    Theorem,
    formula,
    say,
)
from symsvm.documents.figures.perceptrons import draw_boundary, updates_figure
from symsvm.documents.figures.plane import frame, scatter_classes
from symsvm.documents.figures.scene import Names
from symsvm.documents.figures.style import ACCENT, INK, LINES, class_colour, class_tint
from symsvm.documents.perceptron_run import (
    brief,
    compact_table,
    cycle_sentence,
    overlap_blocks,
    point,
    rule_sentence,
    trace_blocks,
    weight_blocks,
)
from symsvm.documents.topics.experiments import Painter, confirm, panels
from symsvm.solvers.perceptron import as_fractions
from symsvm.solvers.perceptron_rules import RULES, Rule
from symsvm.solvers.perceptron_study import Study, study

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CORNERS = ((0, 0), (0, 1), (1, 0), (1, 1))
GATES = {"AND": (0, 0, 0, 1), "OR": (0, 1, 1, 1), "NAND": (1, 1, 1, 0), "XOR": (0, 1, 1, 0)}
KERNEL = "polynomial(degree=2, coef0=1)"
UPDATES_DRAWN = 6


@cache
def gate(name: str, rule: str = "rate", kernel: str | None = None) -> Study:
    signs = [2 * target - 1 for target in GATES[name]]
    return study(CORNERS, signs, Rule.named(rule), parse_kernel(kernel) if kernel else None)


def chapter() -> Section:
    unit: list[Block] = [
        say("perceptron.opening"),
        panels("perceptron-unit", say("perceptron.unit-caption"), [("", _draw_unit)], (5.0, 2.0)),
        say("perceptron.offset"),
    ]
    return Section(
        say("perceptron.title"), [*unit, _rules(), _nand(), _gates(), _xor(), _layers(), _kernel()]
    )


def _draw_unit(axes: Axes, label: Labeller) -> None:
    def node(place: tuple[float, float], text: str, shape: str = "circle", tinted: bool = False) -> None:
        colour = class_tint(1) if tinted else "white"
        box = {"boxstyle": f"{shape},pad=0.55", "edgecolor": INK, "facecolor": colour, "linewidth": 0.8}
        axes.text(*place, text, ha="center", va="center", bbox=box)

    def arrow(start: tuple[float, float], end: tuple[float, float], gap: float) -> None:
        style = {"arrowstyle": "-|>", "color": INK, "linewidth": 0.8, "shrinkB": gap}
        axes.annotate("", end, start, arrowprops=style, zorder=1)

    for height, index in ((1.0, "1"), (0.2, "2"), (-1.0, "p")):
        arrow((0, height), (2.3, 0), 23)
        node((0, height), label(formula(f"x_{index}")))
        axes.text(0.85, 0.63 * height + (0.12 if height > 0 else -0.3), label(formula(f"w_{index}")))
    axes.scatter([0] * 3, [-0.28, -0.4, -0.52], color=INK, s=2)
    arrow((2.3, 0), (4.3, 0), 25)
    arrow((4.3, 0), (6.2, 0), 21)
    node((2.3, 0), label(formula("dot(w, x)")), tinted=True)
    node((4.3, 0), label(formula("... > u")), "square", tinted=True)
    axes.text(6.2, 0, label(say("perceptron.zero-or-one")), ha="center", va="center")
    for across, name in ((0, "inputs"), (1, "weights"), (2.3, "sum"), (4.3, "threshold"), (6.2, "output")):
        axes.text(across, -1.65, label(say(f"perceptron.{name}")), ha="center", style="italic")
    axes.set(xlim=(-0.5, 6.8), ylim=(-1.75, 1.35))
    axes.set_axis_off()


def _rules() -> Section:
    run = gate("NAND").run
    ties = sum(sample.sum == run.rule.threshold for sample in run.trace())
    return Section(
        say("perceptron.rules-title"),
        [
            say("perceptron.rules"),
            Items([rule_sentence(Rule.named(name)) for name in RULES]),
            say("perceptron.helps"),
            Steps(theory.update_helps().steps),
            say("perceptron.helps-after"),
            Theorem("careful", [say("perceptron.zero-target")]),
            Theorem(
                "careful",
                [say("perceptron.ties", ties=ties, samples=run.samples, rounded=repr(0.1 + 0.1 + 0.1))],
            ),
        ],
    )


def _nand() -> Section:
    nand = gate("NAND")
    run = nand.run
    assert nand.guarantee is not None and run.w is not None
    numbers = {"mistakes": run.mistakes, "passes": run.passes, "bound": brief(nand.guarantee.bound)}
    last = range(run.mistakes - UPDATES_DRAWN + 1, run.mistakes + 1)
    return Section(
        say("perceptron.nand-title"),
        [
            say("perceptron.nand", w=point(run.w), b=brief(run.b), **numbers),
            *trace_blocks(run, run.samples),
            updates_figure(run, last),
        ],
    )


def _gates() -> Section:
    rows = []
    for name, rule in ((name, rule) for name in ("AND", "OR", "NAND") for rule in RULES):
        run, guarantee = gate(name, rule).run, gate(name, rule).guarantee
        confirm(run.converged, f"{name} was not learned")
        assert guarantee is not None and run.w is not None
        rows.append([name, Code(rule), point(run.w), brief(run.b), run.mistakes, brief(guarantee.bound)])
    names = [say(f"perceptron.{key}") for key in ("gate", "rule", "mistakes", "bound")]
    table = Table([*names[:2], formula("w"), formula("b"), *names[2:]], rows, align="llcrrr")
    return Section(say("perceptron.gates-title"), [say("perceptron.gates"), table])


def _xor() -> Section:
    xor = gate("XOR")
    run = xor.run
    assert xor.overlap is not None and run.cycle is not None
    looping = list(run.trace())[run.cycle.start * len(CORNERS) :]
    sums = (theory.diagonal_sum(*CORNERS[1:3]), theory.diagonal_sum(*CORNERS[::3]))
    confirm((sums[0].expression - sums[1].expression).expand() == 0, "the diagonals' scores differ")
    return Section(
        say("perceptron.xor-title"),
        [
            say("perceptron.xor"),
            Steps([*sums[0].steps, *sums[1].steps]),
            say("perceptron.xor-impossible"),
            *overlap_blocks(run, xor.overlap),
            say("perceptron.xor-cycle", cycle=cycle_sentence(run)),
            compact_table(run, looping, first_pass=run.cycle.start + 1),
        ],
    )


def _outputs(name: str, inputs: object) -> list[int]:
    run = gate(name).run
    return [int(total > run.rule.threshold) for total in run.sums(as_fractions(inputs))]


def _layers() -> Section:
    hidden = list(zip(_outputs("OR", CORNERS), _outputs("NAND", CORNERS), strict=True))
    outputs = _outputs("AND", hidden)
    confirm(tuple(outputs) == GATES["XOR"], "two layers do not compute XOR")
    rows = [[corner, *pair, output] for corner, pair, output in zip(CORNERS, hidden, outputs, strict=True)]
    header = [formula(text) for text in ("x", "h[1] = OR(x)", "h[2] = NAND(x)", "AND(h[1], h[2])")]
    return Section(
        say("perceptron.layers-title"),
        [say("perceptron.layers"), Table(header, rows, align="cccc"), say("perceptron.layers-after")],
    )


def _kernel() -> Section:
    learned = gate("XOR", "plain", KERNEL)
    run = learned.run
    confirm(run.converged, "the kernel perceptron did not learn XOR")
    assert run.kernel is not None and learned.guarantee is not None
    sums = tuple(map(brief, run.sums(run.points)))
    text = say(
        "perceptron.kernel-run",
        kernel=run.kernel.expression,
        mistakes=run.mistakes,
        bound=brief(learned.guarantee.bound),
    )
    painters = [
        (say("perceptron.in-the-plane"), _draw_overlap),
        (say("perceptron.with-kernel"), _boundary(learned)),
    ]
    return Section(
        say("perceptron.kernel-title"),
        [
            say("perceptron.kernel"),
            Display(
                [formula("w = sum(i, n[i]*y[i]*phi(x[i]))"), formula("s = sum(i, n[i]*y[i]*K(x[i], x)) + b")]
            ),
            text,
            *weight_blocks(run, Names())[1:],
            say("perceptron.kernel-sums", b=brief(run.b), sums=sums),
            panels("perceptron-xor", say("perceptron.xor-caption"), painters, (5.4, 3.2)),
        ],
    )


def _boundary(learned: Study) -> Painter:
    return lambda axes, label: draw_boundary(axes, learned, Names(), label)


def _draw_overlap(axes: Axes, label: Labeller) -> None:
    overlap, corners, targets = gate("XOR").overlap, np.array(CORNERS), np.array(GATES["XOR"])
    assert overlap is not None
    frame(axes, corners, Names().axes(2, label), padding=0.3)
    for target in (0, 1):
        axes.plot(*corners[targets == target].T, color=class_colour(target), linestyle=LINES[1 + target])
    scatter_classes(axes, corners, targets, Names().legend(2, label))
    name = label(say("figures.in-both-hulls"))
    across, up = np.array(overlap.point, float)
    axes.scatter(across, up, marker="*", s=70, color=ACCENT, zorder=5, label=name)
