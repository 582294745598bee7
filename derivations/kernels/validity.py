"""Whether a formula in x and z is a kernel: proved by closure rules, or refuted by a witness."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from typing import TYPE_CHECKING, Literal

from sympy import Abs, Expr, S, Symbol, cos

from symsvm.derivations.algebra.written import substitute, walk
from symsvm.derivations.errors import CheckFailed, InputError
from symsvm.derivations.kernels.validity_proofs import Fact, proof_steps
from symsvm.derivations.kernels.validity_rules import find_proof
from symsvm.derivations.kernels.validity_scalars import (
    DISTANCE,
    VARIABLES,
    mirrored,
    partial_parts,
    scalar_form,
)
from symsvm.derivations.statements import Step

if TYPE_CHECKING:
    from symsvm.derivations.kernels.catalogue import Kernel
    from symsvm.derivations.kernels.validity_witness import Asymmetry, Witness

Definiteness = Literal["positive", "conditional", "indefinite", "unknown"]
#: A cited theorem is also tried on this many sets of points.
_SPOT_CHECKS = 5
#: The dimensions in which a formula that fails as asked is tried instead.
_MOST_TRIED = 9


@dataclass(frozen=True)
class Validity:
    """A verdict with its evidence. `steps` prove positivity, or else conditional positivity."""

    definiteness: Definiteness
    steps: tuple[Step, ...] = ()
    witness: Witness | None = None
    asymmetry: Asymmetry | None = None
    #: Two points, perhaps the same, at which an undecided formula has no real value.
    undefined_at: tuple[tuple[Expr, ...], ...] = ()
    #: The most coordinates with which a formula that is not positive as asked is proved to be.
    positive_up_to: int | None = None

    def summary(self) -> str:
        """The verdict in one sentence."""
        if self.asymmetry:
            return f"The formula is not a kernel: {_describe(self.asymmetry)}."
        if self.witness:
            points = ", ".join(map(_point, self.witness.points))
            evidence = (
                f"at the points {points}, the coefficients c = {_point(self.witness.coefficients)} "
                f"give c'Kc = {self.witness.value.evalf(6, maxn=1000)} < 0"
            )
            kind = "only conditionally positive definite" if self.steps else "indefinite"
            return f"The kernel is {kind}: {evidence}."
        if self.definiteness == "positive":
            return "The kernel is positive semidefinite."
        return "No closure rule proves that the formula is a kernel, and no witness was found against it."


def guarantee(kernel: Kernel | Expr) -> Literal["positive", "conditional"] | None:
    """What the closure rules prove. "conditional" is cᵀKc ≥ 0 whenever Σ cᵢ = 0."""
    expression = kernel if isinstance(kernel, Expr) else _by_signs(kernel)
    proof = None if expression is None else _proof(expression)
    if proof is None:
        return None
    return "positive" if proof.kind == "positive" else "conditional"


def _by_signs(kernel: Kernel) -> Expr | None:
    """The kernel with only the signs of its parameters, so that one proof serves a whole grid search."""
    if kernel.formula is None:
        return None
    kept = _exponents(kernel.formula)
    signs = ((s, v if s in kept else (float(v) > 0) - (float(v) < 0)) for s, v in kernel.parameters.items())
    return _signed(kernel.formula, tuple(signs))


@lru_cache(maxsize=256)
def _exponents(formula: Expr) -> frozenset[Expr]:
    return frozenset(part.exp for part in walk(formula) if part.is_Pow)


@lru_cache(maxsize=256)
def _signed(formula: Expr, signs: tuple[tuple[Symbol, Expr | int], ...]) -> Expr:
    kept = _exponents(formula)
    return substitute(formula, {s: v if s in kept else v * Symbol(s.name, positive=True) for s, v in signs})


def require_symmetric(kernel: Kernel | Expr) -> None:
    expression = expression_of(kernel)
    if expression is not None and (asymmetry := _asymmetry(expression, None)):
        raise InputError(
            f"this formula is not a kernel: {_describe(asymmetry)}. Make it symmetric in x and z."
        )


def judge_kernel(kernel: Kernel | Expr, dim: int | None = None) -> Validity:
    """Prove or refute that every Gram matrix is positive semidefinite, in `dim` dimensions or in all."""
    expression = expression_of(kernel)
    return Validity("unknown") if expression is None else _judge(expression, dim)


def expression_of(kernel: Kernel | Expr) -> Expr | None:
    return kernel if isinstance(kernel, Expr) else kernel.expression


@lru_cache(maxsize=256)
def _proof(expression: Expr, dim: int | None = None) -> Fact | None:
    form = scalar_form(expression)
    return None if form.has(S.ImaginaryUnit, S.NaN, S.ComplexInfinity) else find_proof(form, dim)


@lru_cache(maxsize=256)
def _judge(expression: Expr, dim: int | None) -> Validity:
    from symsvm.derivations.kernels.validity_witness import Values, find_undefined, find_witness

    proof = _proof(expression, dim)
    steps = _checked_steps(proof, expression, dim) if proof else ()
    if proof and proof.kind == "positive":
        return Validity("positive", steps)
    values = Values(scalar_form(expression), partial_parts(expression))
    if values.form.free_symbols.difference(VARIABLES):
        return Validity("unknown", steps)
    if asymmetry := _asymmetry(expression, dim):
        return Validity("indefinite", asymmetry=asymmetry)
    witness, most = find_witness(values, dim, balanced=False), _positive_up_to(expression, dim)
    if witness is None:
        return Validity("unknown", steps, undefined_at=find_undefined(values, dim), positive_up_to=most)
    if proof:
        return Validity("conditional", steps, witness)
    # Coefficients that sum to zero refute conditional positivity as well, so they say more.
    return Validity(
        "indefinite", witness=find_witness(values, dim, balanced=True) or witness, positive_up_to=most
    )


def _positive_up_to(expression: Expr, dim: int | None) -> int | None:
    """Only the rules for waves and for cut-off distances depend on the dimension."""
    form = scalar_form(expression)
    if not any(part.has(DISTANCE) for part in form.atoms(Abs, cos)):
        return None
    proofs = (_proof(expression, fewer) for fewer in range(1, min(dim or _MOST_TRIED + 1, _MOST_TRIED + 1)))
    return len(list(takewhile(lambda proof: proof and proof.kind == "positive", proofs))) or None


def _checked_steps(proof: Fact, expression: Expr, dim: int | None) -> tuple[Step, ...]:
    """The proof's steps, once the function that they build is seen to agree with the formula."""
    from symsvm.derivations.kernels.validity_witness import Values, find_witness, sample_pairs

    built = proof.value if proof.kind == "positive" else -proof.value
    forms = (built, scalar_form(expression))
    ones = dict.fromkeys(set().union(*(form.free_symbols for form in forms)).difference(VARIABLES), S.One)
    ours, theirs = (Values(form.xreplace(ones)) for form in forms)
    if not all(ours(*pair).overlaps(theirs(*pair)) for pair in sample_pairs(None)):
        raise CheckFailed("the closure rules built a function other than the kernel.")
    steps = proof_steps(proof, expression)
    is_cited = any(step.check == "cited" for step in steps)
    if is_cited and find_witness(theirs, dim, balanced=proof.kind == "negative", tries=_SPOT_CHECKS):
        raise CheckFailed("a Gram matrix contradicts the theorem that the proof cites.")
    return steps


def _asymmetry(expression: Expr, dim: int | None) -> Asymmetry | None:
    form = scalar_form(expression)
    if mirrored(form) == form:
        return None
    from symsvm.derivations.kernels.validity_witness import Values, find_asymmetry

    return find_asymmetry(Values(form, partial_parts(expression)), dim)


def _describe(asymmetry: Asymmetry) -> str:
    (first, second), (there, back) = map(_point, asymmetry.points), asymmetry.values
    return f"at x = {first} and z = {second} it is {there}, but with the two swapped it is {back}"


def _point(coordinates: tuple[Expr, ...]) -> str:
    return f"({', '.join(map(str, coordinates))})"
