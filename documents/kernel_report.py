"""A kernel's verdict as a document: the proof or the witness, and the feature map."""

from __future__ import annotations

from sympy import Expr, ImmutableMatrix

from symsvm.derivations.kernels.feature_maps import FeatureMap
from symsvm.derivations.kernels.validity import Validity
from symsvm.derivations.kernels.validity_witness import Witness
from symsvm.documents.content import (
    Block,
    Code,
    Display,
    Document,
    Inline,
    Paragraph,
    Section,
    Series,
    Steps,
    Table,
    formula,
    say,
)

#: A longer feature map is a table, and a still longer one is cut short.
MOST_IN_A_LINE, MOST_LISTED = 10, 200
MOST_IN_A_MATRIX = 4


def kernel_document(
    expression: Expr, validity: Validity, features: FeatureMap | None, dim: int | None, unmapped: int | None
) -> Document:
    """`unmapped` is the dimension in which the feature map was too long to compute, if it was."""
    scope = say("validity.in-dimension", count=dim) if dim else say("validity.in-all")
    verdict = "asymmetric" if validity.asymmetry else validity.definiteness
    blocks: list[Block] = [
        Display([formula("K(x, z) = {k}", k=expression)]),
        say(f"validity.verdict.{verdict}", scope=scope),
    ]
    if most := validity.positive_up_to:
        blocks.append(say("validity.fewer", count=most, command=Code(f"--dim {most}")))
    if validity.steps:
        title = "proof" if validity.definiteness == "positive" else "conditional-proof"
        blocks.append(Section(say(f"validity.{title}"), proof_blocks(validity)))
    if validity.witness:
        blocks.append(Section(say("validity.witness"), witness_blocks(validity.witness)))
    if validity.asymmetry:
        (first, second), values = (
            map(_point, validity.asymmetry.points),
            map(brief, validity.asymmetry.values),
        )
        blocks.append(say("validity.asymmetry", first=first, second=second, values=Series([*values])))
    if validity.undefined_at:
        blocks.append(say("validity.undefined", points=Series([*map(_point, validity.undefined_at)])))
    if features:
        blocks.append(Section(say("validity.feature-map"), feature_blocks(features)))
    if unmapped:
        blocks.append(Section(say("validity.feature-map"), [say("validity.too-many", dim=unmapped)]))
    return Document(say("validity.title"), blocks, numbered=False)


def proof_blocks(validity: Validity) -> list[Block]:
    names = {str(step.statement.lhs).partition("_")[0].lower() for step in validity.steps}  # type: ignore[union-attr]
    legend = [say(f"validity.legend-{name}") for name in ("k", "psi") if name in names]
    return [Paragraph(legend), Steps(validity.steps)]


def witness_blocks(witness: Witness) -> list[Block]:
    value = witness.value
    exact = value.is_Rational and brief(value) == value
    total = formula(
        f"sum(i, j, c[i]*c[j]*K(x[i], x[j])) {'=' if exact else '~'} {{v}} < 0",
        v=value if exact else value.evalf(6, maxn=1000),
    )
    balance = say("validity.balanced" if sum(witness.coefficients) == 0 else "validity.unbalanced")
    points = [*map(_point, witness.points)]
    if len(points) > MOST_IN_A_MATRIX:
        rows = [(i, *pair) for i, pair in enumerate(zip(points, witness.coefficients, strict=True), 1)]
        table = Table([formula("i"), formula("x[i]"), formula("c[i]")], rows)
        return [say("validity.many-points", count=len(points)), table, Display([total]), balance]
    gram = ImmutableMatrix([[brief(entry) for entry in row] for row in witness.gram])
    return [
        say("validity.points", count=len(points), points=Series(points)),
        Display([formula("K = {gram}", gram=gram)]),
        say("validity.weights", c=_point(witness.coefficients)),
        Display([total]),
        balance,
    ]


def feature_blocks(features: FeatureMap) -> list[Block]:
    components = features.components
    opening = say("validity.features", count=len(components), dim=len(features.variables))
    if len(components) <= MOST_IN_A_LINE:
        return [
            opening,
            Display([formula("phi(x) = {phi}", phi=components)]),
            say("validity.features-proved"),
        ]
    table = Table([formula("j"), formula("phi[j](x)")], [*enumerate(components[:MOST_LISTED], 1)], align="rl")
    cut = [say("validity.features-cut", count=MOST_LISTED)] if len(components) > MOST_LISTED else []
    return [opening, table, Paragraph([*cut, say("validity.features-proved")])]


def brief(number: Expr) -> Expr:
    """The number itself if it is short to write, and otherwise six digits of it."""
    is_short = number.count_ops() < 8 and all(
        max(abs(n.p), n.q) < 10**9 for n in number.atoms() if n.is_Rational
    )
    return number if is_short else number.evalf(6, maxn=1000)


def _point(coordinates: tuple[Expr, ...]) -> Inline:
    return coordinates[0] if len(coordinates) == 1 else coordinates
