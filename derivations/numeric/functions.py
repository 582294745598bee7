"""A derived problem as the functions that `scipy.optimize.minimize` takes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from symsvm.derivations.derivation import Derivation
from symsvm.derivations.errors import InputError
from symsvm.derivations.numeric.arithmetic import FLOATING
from symsvm.derivations.numeric.dual import lower_dual
from symsvm.derivations.numeric.givens import bind
from symsvm.derivations.numeric.instances import instantiate, values_in
from symsvm.derivations.numeric.primal import lower_primal
from symsvm.derivations.numeric.program import Array, Program
from symsvm.derivations.numeric.spaces import KernelChoice, choose_kernels

#: SciPy's solvers take dense matrices.
MAX_VARIABLES = 10_000


@dataclass(frozen=True)
class Functions:
    """A minimisation. For the dual, `fun` is the negative of the function that the dual maximises."""

    fun: Callable[[Array], float]
    jac: Callable[[Array], Array]
    hess: Callable[[Array], Array]
    x0: Array
    bounds: list[tuple[float | None, float | None]]
    constraints: list[dict[str, Any]]
    #: From a point to its multipliers or unknowns, by name.
    unpack: Callable[[Array], dict[str, Any]]


def lambdify(
    derivation: Derivation, givens: Mapping[str, object], kernels: KernelChoice = None, form: str = "dual"
) -> Functions:
    """The dual or the primal on the given data, with the derived gradients."""
    require_form(form)
    values = values_in(bind(derivation.model, givens), FLOATING)
    instance = instantiate(derivation, choose_kernels(derivation.model, kernels, values), values, FLOATING)
    if form == "dual":
        dual = lower_dual(instance)
        return _functions(dual.program, dual.layout.split)
    primal = lower_primal(instance)
    return _functions(primal.program, primal.unknowns)


def require_form(form: str) -> None:
    if form not in ("dual", "primal"):
        raise InputError(f"there is no form named `{form}`. Use dual or primal")


def _functions(program: Program, unpack: Callable[[Array], dict[str, Any]]) -> Functions:
    size = max(program.size, len(program.targets))
    if size > MAX_VARIABLES:
        raise InputError(
            f"the problem has {size:,} variables or constraints, and lambdify writes dense matrices "
            f"for at most {MAX_VARIABLES:,}. Use solve"
        )
    hessian = program.block()
    program = replace(program, kernels=())

    def gradient(point: Array) -> Array:
        return np.asarray(hessian @ point + program.linear)

    rows = program.rows.dense()
    kinds = (("eq", program.is_equality), ("ineq", ~program.is_equality))
    return Functions(
        fun=lambda point: float(program.objective(np.asarray(point), gradient(point))),
        jac=gradient,
        hess=lambda _: hessian,
        x0=np.zeros(program.size).clip(program.lower, program.upper),
        bounds=[(_end(low), _end(high)) for low, high in zip(program.lower, program.upper, strict=True)],
        constraints=[_rows(kind, rows[mask], program.targets[mask]) for kind, mask in kinds if mask.any()],
        unpack=lambda point: unpack(np.asarray(point, float)),
    )


def _end(bound: float) -> float | None:
    return float(bound) if np.isfinite(bound) else None


def _rows(kind: str, matrix: Array, targets: Array) -> dict[str, Any]:
    return {"type": kind, "fun": lambda point: matrix @ point - targets, "jac": lambda _: matrix}
