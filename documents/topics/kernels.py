"""The chapter on feature maps, Mercer's condition and the classic kernels."""

from __future__ import annotations

from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np
from sympy import Expr, Integer, Rational

from symsvm.derivations.algebra.written import negative, plus
from symsvm.derivations.errors import InputError
from symsvm.derivations.kernels.catalogue import parse_kernel
from symsvm.derivations.kernels.validity import Definiteness, Validity, judge_kernel
from symsvm.derivations.topics import kernels as theory
from symsvm.documents.content import (
    Block,
    Code,
    Display,
    Items,
    Labeller,
    Rounded,
    Section,
    Series,
    Steps,
    Table,
    Theorem,
    formula,
    say,
    signed,
)
from symsvm.documents.figures.plane import frame, scatter_classes, shade_decision
from symsvm.documents.figures.scene import Names
from symsvm.documents.kernel_report import witness_blocks
from symsvm.documents.topics.experiments import agreement, clouds, confirm, decisions, machine, panels, solved
from symsvm.solvers.solution import Solution

if TYPE_CHECKING:
    from matplotlib.axes import Axes

XOR_POINTS, XOR_LABELS = ((1, 1), (-1, -1), (-1, 1), (1, -1)), (1, 1, -1, -1)
CLOSURE_RULES = ("sum", "multiple", "conjugate", "product", "exponential")
SIZES = ((2, 2), (3, 2), (2, 10), (3, 10))
SERIES_POINTS, SERIES_LENGTHS = (Integer(1), Rational(1, 2)), (1, 2, 4, 8)
COST = 10
COMPARED = {
    "polynomial": "polynomial(degree=2, coef0=1)",
    "gaussian": "rbf(sigma=1)",
    "perceptron": "perceptron",
    "sigmoid": "sigmoid(gamma=1/2, theta=1)",
}


def chapter() -> Section:
    opening: list[Block] = [
        say("kernels.opening"),
        Theorem(
            "definition", [say("kernels.definition"), Display([formula("K(x, z) = dot(phi(x), phi(z))")])]
        ),
        say("kernels.trick"),
    ]
    sections = [_mercer(), _polynomial(), _xor(), _gaussian(), _perceptron(), _sigmoid(), _comparison()]
    return Section(say("kernels.title"), [*opening, *sections])


def _judged(kernel: str | Expr, expected: Definiteness) -> Validity:
    validity = judge_kernel(parse_kernel(kernel) if isinstance(kernel, str) else kernel)
    confirm(validity.definiteness == expected, f"{kernel} came out {validity.definiteness}")
    return validity


def _refutation(kernel: str, expected: Definiteness = "indefinite") -> list[Block]:
    witness = _judged(kernel, expected).witness
    assert witness is not None
    return witness_blocks(witness)[:-1]


def _mercer() -> Section:
    condition = Display([formula("sum(i, j, c[i]*c[j]*K(x[i], x[j])) >= 0")])
    return Section(
        say("kernels.mercer-title"),
        [
            say("kernels.mercer-opening"),
            Theorem("theorem", [say("kernels.mercer"), condition], say("kernels.mercer-name")),
            say("kernels.necessary"),
            Steps(theory.gram_is_positive().steps),
            say("kernels.sufficient"),
            Items([say(f"kernels.rule-{rule}") for rule in CLOSURE_RULES]),
            Theorem("careful", [say("kernels.trials")]),
        ],
    )


def _polynomial() -> Section:
    def features(kernel: Expr) -> list[Block]:
        components = theory.polynomial_map(kernel, 2, 2).components
        return [
            Display([formula("phi(x) = {phi}", phi=components)]),
            say("kernels.multiplied"),
            Steps(theory.features_multiplied(kernel, 2, 2).steps),
        ]

    kernels = (theory.HOMOGENEOUS, theory.POLYNOMIAL)
    counts = [
        [*size, *(len(theory.polynomial_map(kernel, *size).components) for kernel in kernels)]
        for size in SIZES
    ]
    return Section(
        say("kernels.polynomial-title"),
        [
            say("kernels.polynomial", homogeneous=kernels[0], shifted=kernels[1]),
            Steps([theory.gradient(kernel) for kernel in kernels]),
            say("kernels.polynomial-valid"),
            Steps(_judged(theory.POLYNOMIAL, "positive").steps),
            say("kernels.homogeneous-map"),
            *features(theory.HOMOGENEOUS),
            say("kernels.shifted-map"),
            *features(theory.POLYNOMIAL),
            say("kernels.counts"),
            Table(
                [say("kernels.degree"), say("kernels.dimension"), *kernels],
                counts,
                say("kernels.counts-caption"),
            ),
            Theorem("careful", [say("kernels.negative-constant"), *_refutation("polynomial(coef0=-1)")]),
        ],
    )


def _xor() -> Section:
    features = theory.polynomial_map(theory.HOMOGENEOUS, 2, 2)
    solution = solved("hard-margin", "polynomial(degree=2)", True, x=XOR_POINTS, y=XOR_LABELS)
    assert solution.predictor is not None and solution.margin is not None
    lifted = features(XOR_POINTS)[:, :2]
    line = solved("hard-margin", x=lifted, y=XOR_LABELS)
    agreement(line.margin or 0, solution.margin, 1e-9, "XOR's margins with the kernel and with its features")

    def in_attributes(axes: Axes, label: Labeller) -> None:
        frame(axes, XOR_POINTS, Names().axes(2, label), padding=0.25)
        shade_decision(axes, partial(decisions, solution))
        scatter_classes(axes, XOR_POINTS, np.array(XOR_LABELS) > 0, Names().legend(2, label))

    def in_features(axes: Axes, label: Labeller) -> None:
        frame(axes, lifted, [label(component) for component in features.components[:2]], padding=0.25)
        shade_decision(axes, partial(decisions, line))
        scatter_classes(axes, lifted, np.array(XOR_LABELS) > 0, Names().legend(2, label))

    painters = [(say("kernels.attributes"), in_attributes), (say("kernels.features"), in_features)]
    rows = [
        [point, signed(label), features.at(point)]
        for point, label in zip(XOR_POINTS, XOR_LABELS, strict=True)
    ]
    return Section(
        say("kernels.xor-title"),
        [
            say("kernels.xor"),
            Table([formula("x"), formula("y"), formula("phi(x)")], rows, align="crc"),
            say("kernels.xor-solved", decision=solution.predictor.formula(), margin=solution.margin),
            panels("kernel-xor", say("kernels.xor-caption"), painters, (5.4, 3.1), shared=False),
        ],
    )


def _gaussian() -> Section:
    kernel = theory.gaussian()
    terms = theory.gaussian_terms(4)
    series = formula("exp(dot(x, z)/sigma^2) = {terms} + ...", terms=plus(*terms))
    x, z = SERIES_POINTS
    exact = float(parse_kernel("rbf(sigma=1)").block(np.array([[float(x)]]), np.array([[float(z)]]))[0, 0])
    outer, powers = theory.gaussian_parts(4)
    features = theory.gaussian_features(max(SERIES_LENGTHS))
    products = [feature(x=float(x), sigma=1) * feature(x=float(z), sigma=1) for feature in features]
    sums = [float(sum(products[:count])) for count in SERIES_LENGTHS]
    agreement(sums[-1], exact, 1e-6, "the Gaussian kernel and its series")
    rows = [
        [count, Rounded(total, 7), Rounded(exact - total, 2)]
        for count, total in zip(SERIES_LENGTHS, sums, strict=True)
    ]
    header = [say("kernels.feature-count"), formula("dot(phi(x), phi(z))"), say("kernels.missing")]
    return Section(
        say("kernels.gaussian-title"),
        [
            say("kernels.gaussian", kernel=kernel),
            Steps([theory.gradient(kernel)]),
            say("kernels.gaussian-valid"),
            Steps(_judged(kernel, "positive").steps),
            say("kernels.gaussian-series"),
            Display([series]),
            say("kernels.gaussian-map"),
            Display([formula("phi(x) = {outer}*({first}, ...)", outer=outer, first=Series(powers, ""))]),
            say("kernels.gaussian-check", x=x, z=z, value=Rounded(exact, 7)),
            Table(header, rows),
        ],
    )


def _perceptron() -> Section:
    kernel = parse_kernel("perceptron").expression
    try:
        solved("no-bias", "perceptron", x=XOR_POINTS, y=XOR_LABELS)
    except InputError:
        pass
    else:
        confirm(False, "the perceptron kernel was accepted without an offset")
    return Section(
        say("kernels.perceptron-title"),
        [
            say("kernels.perceptron"),
            Steps([theory.gradient(negative(kernel))]),
            Theorem("careful", [say("kernels.distance-indefinite"), *_refutation("norm(x - z)")]),
            say("kernels.minus-distance"),
            *_refutation("perceptron", "conditional"),
            say("kernels.conditional"),
            Steps(theory.distance_is_negative().steps),
            say("kernels.schoenberg"),
            Steps(_judged("perceptron", "conditional").steps),
            say("kernels.enough", solved=kernel),
        ],
    )


def _sigmoid() -> Section:
    confirm(
        _compared("sigmoid").status == "stationary", "the sigmoid kernel gave more than a stationary point"
    )
    return Section(
        say("kernels.sigmoid-title"),
        [
            say("kernels.sigmoid", kernel=theory.sigmoid()),
            Steps([theory.gradient(theory.sigmoid())]),
            Theorem("careful", [say("kernels.sigmoid-indefinite"), *_refutation("sigmoid")]),
            say("kernels.stationary"),
        ],
    )


@cache
def _compared(name: str) -> Solution:
    """One cloud of the upper class, between two of the lower."""
    points, cloud = clouds([(-1.6, 0.9), (0, -0.3), (1.6, 0.9)], each=12, spread=0.45, seed=3)
    return solved("soft-margin", COMPARED[name], x=points, y=np.where(cloud == 1, 1, -1), C=COST)


def _comparison() -> Section:
    solutions = {name: _compared(name) for name in COMPARED}
    rows = [
        [
            say(f"kernels.{name}-name"),
            each.kernels[0].expression,
            Code(judge_kernel(each.kernels[0]).definiteness),
            Code(each.status),
            len(each.support),
        ]
        for name, each in solutions.items()
    ]
    header = [
        say("kernels.kernel"),
        formula("K(x, z)"),
        say("kernels.verdict"),
        say("kernels.status"),
        say("kernels.support"),
    ]
    painters = [(say(f"kernels.{name}-name"), machine(each)) for name, each in solutions.items()]
    return Section(
        say("kernels.comparison-title"),
        [
            say("kernels.comparison", rows=solutions["gaussian"].rows, cost=COST),
            Table(header, rows, align="llllr"),
            panels("kernel-regions", say("kernels.regions-caption"), painters, (5.6, 4.6), rows=2),
        ],
    )
