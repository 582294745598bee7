"""Assertions about formulas, for a test suite.

A formula is model-language text, LaTeX between `$` signs, or a SymPy expression. A claim that is refuted or
undecided raises `AssertionError`, and one that cannot be read raises `InputError`.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from math import isfinite
from numbers import Real
from typing import Any

from sympy import Basic

from symsvm.derivations.checking.claims import judge
from symsvm.derivations.checking.inputs import Source, read_dual, read_kernel_formula, read_together, related
from symsvm.derivations.checking.problems import compare_dual
from symsvm.derivations.checking.verdicts import Verdict
from symsvm.derivations.duality.dualize import derive_model
from symsvm.derivations.errors import InputError
from symsvm.derivations.language.formulas import parse_declarations
from symsvm.derivations.language.models import load_model
from symsvm.derivations.language.writing import formula_text, relation_text
from symsvm.derivations.model import Model
from symsvm.derivations.statements import Declaration, Relation

__all__ = [
    "Verdict",
    "assert_dual",
    "assert_identity",
    "assert_implements",
    "assert_inequality",
    "assert_kernel",
    "assert_optimal",
]

# pytest leaves this module's frames out of a failure's traceback.
__tracebackhide__ = True

ModelSource = Model | str | os.PathLike[str]


def assert_identity(lhs: Source, rhs: Source = None, *, assume: Source = (), given: str = "") -> Verdict:
    """Prove `lhs = rhs` for every size and dimension, under the relations in `assume`.

    The equation may also come whole, as one argument. `given` declares names, as in "vector u, positive c".
    The verdict that is returned says which assumptions the proof used.
    """
    claim, premises = _claim(lhs, "=", rhs, assume, given)
    if set(claim.signs) != {"="}:
        raise InputError(f"`{relation_text(claim)}` is not an equation. Use assert_inequality.")
    return _proved(judge(claim, premises), f"`{relation_text(claim)}`")


def assert_inequality(lhs: Source, rhs: Source = None, *, assume: Source = (), given: str = "") -> Verdict:
    """Prove an inequality such as "0 <= a < b" or, given two formulas, `lhs <= rhs`."""
    claim, premises = _claim(lhs, "<=", rhs, assume, given)
    return _proved(judge(claim, premises), f"`{relation_text(claim)}`")


def assert_dual(model: ModelSource, claimed: Source, constraints: Source = ()) -> Verdict:
    """Prove that `claimed` is the model's dual, in any equivalent spelling.

    `claimed` is a whole problem in the model language or LaTeX, or a SymPy objective to be maximised.
    `constraints` are added to its own.
    """
    derivation = derive_model(_model(model))
    problem = read_dual(claimed, _numbered("constraint", constraints), derivation)
    return _proved(compare_dual(problem, derivation), f"The claimed dual of {derivation.model.name}")


def assert_kernel(formula: Source, *, dim: int | None = None, given: str = "") -> Verdict:
    """Prove that a built-in kernel, or a formula in x and z, is positive semidefinite.

    That is in every dimension, or for points with `dim` coordinates. `given` declares parameters' signs.
    """
    from symsvm.kernel_reports import kernel

    validity = kernel(read_kernel_formula(formula, _declared(given)), dim).validity
    if validity.definiteness == "positive":
        return Verdict("proved")
    kind = "undecided" if validity.definiteness == "unknown" else "refuted"
    raise AssertionError(f"That `{formula}` is a kernel is {kind}. {validity.summary()}")


def assert_implements(
    function: Callable[..., Any], formula: Source, *, assume: Source = (), given: str = "", tol: float = 1e-8
) -> None:
    """Check a NumPy function against a formula on seeded inputs. This is a test, not a proof.

    The function is called with the formula's names as keywords. `x[i]` is passed as a matrix of rows, and a
    formula with a free index is compared with an array.
    """
    from symsvm.derivations.checking.implementations import disagreement

    (expression,), premises = read_together(
        {"formula": formula}, _numbered("assume", assume), _declared(given)
    )
    if found := disagreement(function, expression, premises, _tolerance(tol)):
        name = getattr(function, "__name__", "The function")
        raise AssertionError(f"{name} does not implement `{formula_text(expression)}`: {found}.")


def assert_optimal(
    model: ModelSource,
    values: Mapping[str, Any],
    *,
    tol: float = 1e-6,
    kernel: Any = None,
    given: Mapping[str, Any] | None = None,
    **givens: Any,
) -> None:
    """Check a solver's unknowns, its multipliers or both against the optimality conditions.

    `values` are by their names in the model, and the data is passed as to `symsvm.solve`. `tol` is relative.
    """
    from symsvm.solvers import claims
    from symsvm.training import gather

    if not isinstance(values, Mapping):
        raise InputError('give the values by name, as in {"w": w, "b": b} or {"alpha": alpha}.')
    derivation = derive_model(_model(model))
    training = gather(derivation, None, {**(given or {}), **givens}, False, False)
    if training.labels is not None and len(training.labels.classes) > 2:
        raise InputError("one solution belongs to two classes. Check each binary machine on its own rows.")
    if violation := claims.judge(derivation, values, training.givens, kernel, _tolerance(tol)):
        raise AssertionError(f"The values are not optimal for {derivation.model.name}. {violation.message}")


def _claim(
    lhs: Source, sign: str, rhs: Source, assume: Source, given: str
) -> tuple[Relation, list[Relation]]:
    premises = _numbered("assume", assume)
    if rhs is None:
        claim, *assumed = read_together({}, {"claim": lhs, **premises}, _declared(given))[1]
        return claim, assumed
    (left, right), assumed = read_together({"lhs": lhs, "rhs": rhs}, premises, _declared(given))
    return related(left, sign, right), assumed


def _numbered(name: str, sources: Source) -> dict[str, Source]:
    several = isinstance(sources, Iterable) and not isinstance(sources, str | Basic)
    listed = sources if several else [] if sources is None else [sources]
    return {f"{name} {number}": source for number, source in enumerate(listed, 1)}


def _declared(given: str | Iterable[str] | None) -> dict[str, Declaration]:
    parts = list(_numbered("given", given).values())
    if not all(isinstance(part, str) for part in parts) or isinstance(given, Mapping):
        raise InputError('`given` is text that declares names, such as "vector u, positive c".')
    text = ", ".join(parts).strip()
    return parse_declarations(text) if text else {}


def _model(model: ModelSource) -> Model:
    return load_model(getattr(model, "model", model))


def _tolerance(tol: float) -> float:
    if not (isinstance(tol, Real) and isfinite(tol) and tol > 0):
        raise InputError(f"tol is a positive number such as 1e-6, not {tol!r}.")
    return float(tol)


def _proved(verdict: Verdict, subject: str) -> Verdict:
    if not verdict.proved:
        raise AssertionError(f"{subject} is {verdict}.")
    return verdict
