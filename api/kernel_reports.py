"""`symsvm.kernel`: whether a formula is a valid kernel, and what its feature map is."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Integral
from typing import Any

from sympy import Expr

from symsvm.derivations.errors import InputError
from symsvm.derivations.kernels.catalogue import Kernel, read_kernel
from symsvm.derivations.kernels.feature_maps import MOST_DIMENSIONS, FeatureMap, TooManyFeatures, feature_map
from symsvm.derivations.kernels.validity import Definiteness, Validity, judge_kernel
from symsvm.derivations.kernels.validity_witness import Witness
from symsvm.derivations.statements import Step
from symsvm.documents.content import Document
from symsvm.documents.kernel_report import kernel_document
from symsvm.writing import Documented

DEFAULT_DIM = 2


@dataclass(frozen=True, repr=False)
class KernelReport(Documented):
    """The verdict on a kernel. `feature_map` is None unless the kernel is a positive polynomial."""

    expression: Expr
    dim: int | None
    validity: Validity
    feature_map: FeatureMap | None
    #: Whether the map was left out for its size.
    too_many_features: bool = False

    @property
    def definiteness(self) -> Definiteness:
        return self.validity.definiteness

    @property
    def witness(self) -> Witness | None:
        return self.validity.witness

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.validity.steps

    def __repr__(self) -> str:
        return f"<KernelReport {self.validity.summary()}>"

    def document(self) -> Document:
        unmapped = (self.dim or DEFAULT_DIM) if self.too_many_features else None
        return kernel_document(self.expression, self.validity, self.feature_map, self.dim, unmapped)

    def to_json(self, *, lang: str = "en", notation: str | None = None) -> dict[str, Any]:
        from symsvm.deriving import steps_json

        witness, asymmetry = self.witness, self.validity.asymmetry
        return {
            "definiteness": self.definiteness,
            "witness": witness
            and {
                "points": _coordinates(witness.points),
                "coefficients": list(witness.coefficients),
                "value": float(witness.value.evalf(17, maxn=1000)),
            },
            "asymmetry": asymmetry
            and {"points": _coordinates(asymmetry.points), "values": [*map(float, asymmetry.values)]},
            "feature_map": self.feature_map and [*map(str, self.feature_map.components)],
            "too_many_features": self.too_many_features,
            "dim": self.dim,
            "positive_up_to": self.validity.positive_up_to,
            "steps": steps_json(self.steps, lang=lang, notation=notation),
        }


def _coordinates(points: tuple[tuple[Expr, ...], ...]) -> list[list[float]]:
    """A witness has binary fractions for coordinates, so these numbers are exact."""
    return [[int(c) if c.is_Integer else float(c) for c in point] for point in points]


def kernel(formula: str | Kernel, dim: int | None = None) -> KernelReport:
    """Prove or refute that a built-in kernel, or a formula in x and z, is positive semidefinite.

    With `dim`, the verdict and the feature map are for points with that many coordinates. Without it, the
    verdict is for all dimensions at once, and the feature map for two.
    """
    if dim is not None and (
        isinstance(dim, bool) or not isinstance(dim, Integral) or not 1 <= dim <= MOST_DIMENSIONS
    ):
        raise InputError(
            f"the dimension must be a whole number from 1 to {MOST_DIMENSIONS:,}, not {dim}. "
            "Leave it out for a verdict on all dimensions at once."
        )
    dim = dim and int(dim)
    parsed = read_kernel(formula.strip()) if isinstance(formula, str) else formula
    if not isinstance(parsed, Kernel) or parsed.expression is None:
        raise InputError(
            'only a formula can be judged. Give a name such as rbf, or text such as "exp(dot(x, z))".'
        )
    validity, features = judge_kernel(parsed, dim), None
    if validity.definiteness == "positive" or (dim and validity.definiteness == "unknown"):
        try:
            features = feature_map(parsed, dim or DEFAULT_DIM)
        except TooManyFeatures:
            return KernelReport(parsed.expression, dim, validity, None, validity.definiteness == "positive")
    if features and validity.definiteness == "unknown":
        # Some polynomials are kernels only in few dimensions, and then the map itself is the proof.
        validity = Validity("positive")
    return KernelReport(parsed.expression, dim, validity, features)
