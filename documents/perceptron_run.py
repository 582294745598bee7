"""A perceptron's run as a document: the outcome, the table of samples, and the bound or the overlap."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction

from sympy import Expr, Rational

from symsvm.documents.content import (
    Block,
    Code,
    Display,
    Document,
    Inline,
    Paragraph,
    Rounded,
    Section,
    Table,
    Text,
    formula,
    say,
    signed,
)
from symsvm.documents.figures.perceptrons import study_figure
from symsvm.documents.figures.scene import Names
from symsvm.solvers.perceptron import Number, Run, Sample
from symsvm.solvers.perceptron_bound import BOUNDS, Overlap
from symsvm.solvers.perceptron_rules import Rule
from symsvm.solvers.perceptron_study import Study

TABLE_ROWS = 60
#: The classic table has four columns a feature, and the compact one has one.
MOST_CLASSIC_FEATURES, MOST_TABULATED_FEATURES = 2, 6
MOST_IN_A_LINE, MOST_LISTED = 6, 100
_MOST_DIGITS, _SIMPLE_DENOMINATOR = 9, 20


def study_document(study: Study, source: str, names: Names, rows: int | None = None) -> Document:
    run = study.run
    blocks: list[Block] = [*rule_blocks(run), outcome(study), *weight_blocks(run, names)]
    if study.overlap:
        proof = [*overlap_blocks(run, study.overlap), cycle_sentence(run)]
        blocks.append(Section(say("training.overlap-title"), proof))
    blocks.append(Section(say("training.trace-title"), trace_blocks(run, rows or TABLE_ROWS)))
    if study.guarantee:
        blocks.append(Section(say("training.bound-title"), bound_blocks(study)))
    blocks.append(study_figure(study, names))
    return Document(say("training.title"), blocks, subtitle=Code(source), numbered=False)


def rule_sentence(rule: Rule) -> Text:
    return say(f"training.rule-{rule.name}", rate=brief(rule.rate), threshold=brief(rule.threshold))


def rule_blocks(run: Run) -> list[Block]:
    rule = Paragraph([say("training.order"), rule_sentence(run.rule)])
    if run.kernel is None:
        return [rule]
    arithmetic = say("training.kernel" if run.products.exact else "training.kernel-floats")
    return [rule, arithmetic, Display([formula("K(x, z) = {k}", k=run.kernel.expression)])]


def outcome(study: Study) -> Paragraph:
    run = study.run
    counts = {
        "mistakes": say("training.mistakes", count=run.mistakes),
        "passes": say("training.passes", count=run.passes),
    }
    sentences = [say(f"training.{study.status.replace(' ', '-')}", **counts)]
    if study.guarantee:
        sentences.append(say("training.bound", bound=decimal(study.guarantee.bound)))
    if study.status == "stopped":
        sentences.append(say("training.go-on" if study.guarantee else "training.no-promise"))
    return Paragraph(sentences)


def weight_blocks(run: Run, names: Names) -> list[Block]:
    if run.w is not None and len(run.w) <= MOST_IN_A_LINE:
        return [say("training.weights", w=point(run.w), b=brief(run.b))]
    if run.w is not None:
        features = names.features or range(1, len(run.w) + 1)
        rows = [(name, decimal(weight)) for name, weight in zip(features, run.w, strict=True)]
        return [
            say("training.offset", b=brief(run.b)),
            *_listing([say("training.feature"), formula("w")], rows),
        ]
    counted = [(row + 1, signed(run.signs[row]), int(count)) for row, count in enumerate(run.counts) if count]
    header = [say("training.row"), formula("y[i]"), formula("n[i]")]
    total = formula(
        "s = {rate}*sum(i, n[i]*y[i]*K(x[i], x)) + b"
        if run.rule.rate != 1
        else "s = sum(i, n[i]*y[i]*K(x[i], x)) + b",
        rate=brief(run.rule.rate),
    )
    return [say("training.counts", b=brief(run.b), total=total), *_listing(header, counted)]


def _listing(header: Sequence[Inline], rows: Sequence[Sequence[Inline]]) -> list[Block]:
    cut = [say("training.listing-cut", shown=MOST_LISTED, total=len(rows))] if len(rows) > MOST_LISTED else []
    return [Table(header, rows[:MOST_LISTED]), *cut]


def trace_blocks(run: Run, limit: int) -> list[Block]:
    samples = list(run.trace(limit))
    is_classic = run.rule.name == "rate" and run.w is not None and len(run.w) <= MOST_CLASSIC_FEATURES
    table = classic_table(run, samples) if is_classic else compact_table(run, samples)
    cut = (
        [say("training.trace-cut", shown=len(samples), total=run.samples)]
        if len(samples) < run.samples
        else []
    )
    return [Paragraph([say("training.classic" if is_classic else "training.compact"), *cut]), table]


def classic_rows(run: Run, samples: Iterable[Sample]) -> list[list[Number]]:
    """Inputs, target, weights, products, sum, output, error, correction and new weights, offset first."""
    rows, before = [], [Fraction(0)] * (run.points.shape[1] + 1)
    for sample in samples:
        inputs, target = [Fraction(1), *run.points[sample.row]], int(run.signs[sample.row] > 0)
        products = [value * weight for value, weight in zip(inputs, before, strict=True)]
        after = [Fraction(sample.b), *(sample.w or ())]
        verdict = [sample.sum, target - sample.error, sample.error, run.rule.rate * sample.error]
        rows.append([*inputs, target, *before, *products, *verdict, *after])
        before = after
    return rows


def classic_table(run: Run, samples: Iterable[Sample]) -> Table:
    def columns(name: str, mark: str = "") -> list[Inline]:
        return [formula(f"{name}{j}{mark}") for j in range(run.points.shape[1] + 1)]

    singles = [formula(name) for name in ("s", "o", "e", "d")]
    header = [*columns("x"), formula("z"), *columns("w"), *columns("c"), *singles, *columns("w", "_prime")]
    return Table(header, [[decimal(number) for number in row] for row in classic_rows(run, samples)])


def compact_table(run: Run, samples: Sequence[Sample], first_pass: int = 1) -> Table:
    features = len(run.w) if run.w is not None and len(run.w) <= MOST_TABULATED_FEATURES else 0
    header = [say("training.pass"), say("training.row"), formula("y"), formula("s"), say("training.mistake")]
    rows = [
        [
            first_pass + position // len(run.signs),
            sample.row + 1,
            signed(run.signs[sample.row]),
            decimal(sample.sum),
            say("training.yes" if sample.error else "training.no"),
            *map(decimal, [*(sample.w or ())[:features], sample.b]),
        ]
        for position, sample in enumerate(samples)
    ]
    return Table([*header, *(formula(f"w{j + 1}") for j in range(features)), formula("b")], rows)


def bound_blocks(study: Study) -> list[Block]:
    run, guarantee, audit = study.run, study.guarantee, study.audit
    assert guarantee is not None and audit is not None
    numbers = {"radius": brief(guarantee.squared_radius), "margin": brief(guarantee.squared_margin)}
    bound = brief(guarantee.bound)
    line = f"{{n}} <= {{formula}} {'=' if bound.is_Rational else '~'} {{bound}}"
    followed = max(updates for place, updates in enumerate(audit.updates) if updates == place)
    extent = say("training.audit-all" if followed == run.mistakes else "training.audit-first", count=followed)
    return [
        say("training.geometry" if run.rule.name == "radius" else "training.lifted-geometry", **numbers),
        Display([formula(line, n=run.mistakes, formula=BOUNDS[run.rule.name].expression, bound=bound)]),
        Paragraph([extent, say("training.audit-exact" if guarantee.exact else "training.audit-floats")]),
    ]


def overlap_blocks(run: Run, overlap: Overlap) -> list[Block]:
    is_short = run.points.shape[1] <= MOST_TABULATED_FEATURES
    header = [say("training.row"), formula("y[i]"), *([formula("x[i]")] * is_short), formula("lambda[i]")]
    rows = [
        [row + 1, signed(run.signs[row]), *([point(run.points[row])] * is_short), brief(overlap.weights[row])]
        for row in overlap.rows
    ]
    where = say("training.in-feature-space") if overlap.point is None else say("training.one-point")
    if overlap.point is not None and is_short:
        where = say("training.the-point", point=point(overlap.point))
    return [say("training.overlap", where=where), *_listing(header, rows)]


def cycle_sentence(run: Run) -> Text:
    if run.cycle is None:
        return say("training.no-cycle", passes=say("training.passes", count=run.passes))
    start, end = run.cycle.start, run.cycle.start + run.cycle.length
    return say("training.cycle" if start else "training.cycle-from-zero", start=start, end=end)


def brief(number: Number) -> Expr:
    """A short fraction as it is, and any other number to six digits."""
    exact = Rational(number)
    is_short = not isinstance(number, float) and abs(exact.p) * exact.q < 10**_MOST_DIGITS
    return exact if is_short else exact.evalf(6)


def decimal(number: Number) -> Inline:
    """As `brief`, but a fraction with a short decimal is written as that."""
    if (
        isinstance(number, float)
        or number.denominator == 1
        or 10**_MOST_DIGITS % number.denominator
        or abs(number) > 10**6
    ):
        return brief(number)
    return Rounded(float(number), len(str(abs(number * 10**_MOST_DIGITS)).rstrip("0")))


def point(coordinates: Iterable[Number]) -> Inline:
    """Simple fractions stay fractions, and measurements are written as the decimals that they were."""
    numbers = list(coordinates)
    is_simple = all(isinstance(each, float) or each.denominator <= _SIMPLE_DENOMINATOR for each in numbers)
    first, *others = map(brief if is_simple else decimal, numbers)
    return (first, *others) if others else first
