"""The base of the estimators that stand in for scikit-learn's own."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_array, check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data
from sympy import Rational

from symsvm.data.arrays import as_array
from symsvm.derivations.derivation import Derivation
from symsvm.derivations.duality.dualize import derive_model
from symsvm.derivations.errors import InputError
from symsvm.derivations.kernels.catalogue import Kernel, parse_kernel
from symsvm.derivations.language.models import builtin_models, load_model
from symsvm.estimators.certified import Certified
from symsvm.rules import Array
from symsvm.solvers.solution import Solution
from symsvm.solvers.solve import solve
from symsvm.solvers.working import coefficients

_KERNELS = {"rbf": "rbf(gamma=1)", "poly": "polynomial", "sigmoid": "sigmoid"}


@dataclass(frozen=True, eq=False)
class Sample:
    """Training points, or their Gram matrix, with a kernel and a weight on each."""

    points: Array
    kernel: Kernel
    weights: Array


@dataclass(frozen=True, eq=False)
class Expansion:
    """One solved machine: its decision is Σ coefficient * K(row, x) + intercept, over the caller's `rows`."""

    solution: Solution
    rows: Array
    coefficients: Array
    intercept: float
    #: The weight vector, under the linear kernel.
    normal: Array | None

    def divided(self, scale: float) -> Expansion:
        normal = None if self.normal is None else self.normal / scale
        return Expansion(self.solution, self.rows, self.coefficients / scale, self.intercept / scale, normal)


class KernelMachine(Certified):
    """Validation, kernels and the fitted attributes that all five share."""

    kernel: Any
    gamma: Any
    degree: Any
    coef0: Any
    n_iter_: Any

    def _store(self, arguments: Mapping[str, Any]) -> None:
        """Keep a constructor's arguments as they are, which is all that scikit-learn lets it do."""
        self.__dict__.update({name: value for name, value in arguments.items() if name != "self"})

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = self.kernel != "precomputed"
        return tags

    def _sample(self, X: Any, y: Any, sample_weight: Any, **y_checks: Any) -> tuple[Sample, Any]:
        if callable(self.kernel):  # Its points need not be numbers at all.
            self._training_points = X
            points = self._called(X)
            y = (
                None
                if y is None and not self.__sklearn_tags__().target_tags.required
                else validate_data(self, y=y, **y_checks)
            )
            self.shape_fit_ = X.shape if hasattr(X, "shape") else (len(X),)
        else:
            checks = {"accept_sparse": "csr" if self.kernel != "precomputed" else False, "dtype": np.float64}
            checked = validate_data(self, X, y, **checks, **y_checks)
            X, y = checked if isinstance(checked, tuple) else (checked, None)
            points, self.shape_fit_ = as_array(X, "X"), X.shape
        self._is_sparse = sparse.issparse(X)
        if y is not None and len(y) != len(points):
            raise InputError(f"X has {len(points)} samples, but y has {len(y)}.")
        weights = _weights(sample_weight, len(points))
        self._kernel = self._choose_kernel(points, weights)
        if self._kernel.name == "precomputed" and points.shape[0] != points.shape[1]:
            raise InputError(f"Precomputed matrix must be a square matrix. Input is a {points.shape} matrix.")
        return Sample(points, self._kernel, weights), y

    def _choose_kernel(self, points: Array, weights: Array) -> Kernel:
        if callable(self.kernel):
            return parse_kernel("precomputed")
        if not isinstance(self.kernel, str) or self.kernel not in _KERNELS:
            return parse_kernel(self.kernel).fitted(points, weights)
        check_scalar(self.degree, "degree", Integral, min_val=0)
        check_scalar(self.coef0, "coef0", Real)
        if self.gamma == "scale":
            (gamma,) = parse_kernel("rbf").fitted(points, weights).parameters.values()
        else:
            gamma = (
                1 / points.shape[1] if self.gamma == "auto" else positive(self.gamma, "gamma", or_zero=True)
            )
        return _kernel(self.kernel, float(gamma), int(self.degree), float(self.coef0))

    def _solve(self, model: str, sample: Sample, rows: Array, givens: Mapping[str, Any]) -> Expansion:
        """Solve on those of `rows` that have weight. An array among `givens` has an entry for each."""
        kept = sample.weights[rows] > 0
        rows = rows[kept]
        points = sample.points if len(rows) == len(sample.points) else sample.points[rows]
        if sample.kernel.name == "precomputed" and points is not sample.points:
            points = points[:, rows]
        derivation = _derivation(model)
        values = {
            name: value[kept] if isinstance(value, np.ndarray) else value for name, value in givens.items()
        }
        values |= {"x": points, "s": sample.weights[rows]}
        known = {name: value for name, value in values.items() if name in derivation.model.declarations}
        solution = solve(derivation, known, (sample.kernel,))
        if solution.predictor is None:
            self._accept([solution])
        found = np.asarray(coefficients(solution, "w")["x"], dtype=float)
        intercept = solution.values["b"] if "b" in solution.values else -solution.values["rho"]
        used = found != 0
        return Expansion(solution, rows[used], found[used], float(intercept), solution.values.get("w"))

    def _keep(self, sample: Sample, machines: Sequence[Expansion], support: Array) -> None:
        """Set the fitted attributes. `support` holds every machine's rows, in the order to report them."""
        self._accept([machine.solution for machine in machines])
        self.support_ = support.astype(np.int32)
        self.intercept_ = np.array([machine.intercept for machine in machines])
        self.fit_status_ = int(self.status_ == "uncertified")
        position = np.empty(len(sample.points), dtype=np.intp)
        position[support] = np.arange(len(support))
        self._coefficients = np.zeros((len(support), len(machines)))
        for column, machine in enumerate(machines):
            self._coefficients[position[machine.rows], column] = machine.coefficients
        is_precomputed = sample.kernel.name == "precomputed"
        self._support_points = np.empty((0, 0)) if is_precomputed else sample.points[support]
        self.support_vectors_ = self._like_input(self._support_points)
        self._normals = np.array([m.normal for m in machines]) if sample.kernel.is_linear else None

    def _keep_one(self, sample: Sample, machine: Expansion) -> None:
        self._keep(sample, [machine], machine.rows)
        self.dual_coef_ = self._like_input(self._coefficients.T)
        self.n_support_ = np.array([len(machine.rows)], dtype=np.int32)
        self.n_iter_ = max(1, machine.solution.iterations)

    def _like_input(self, array: Array) -> Any:
        return sparse.csr_matrix(array) if self._is_sparse else array

    @property
    def coef_(self) -> Any:
        """The weight vector of each machine."""
        check_is_fitted(self)
        if self._normals is None:
            raise AttributeError("coef_ is only available when using a linear kernel")
        return self._like_input(self._normals)

    def _decisions(self, X: Any) -> Array:
        """A column for each machine."""
        check_is_fitted(self)
        if callable(self.kernel):
            points = self._called(X)
        else:
            points = as_array(validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False), "X")
        if self._normals is not None:
            products = points @ self._normals.T
        elif self._kernel.name == "precomputed":
            products = points[:, self.support_] @ self._coefficients
        elif len(self.support_):
            products = self._kernel.times(points, self._support_points, self._coefficients)
        else:
            products = np.zeros((len(points), 1))
        return np.asarray(products + self.intercept_)

    def _called(self, X: Any) -> Array:
        gram = check_array(self.kernel(X, self._training_points), accept_sparse=True, dtype=np.float64)
        return as_array(gram, "the kernel's result")


def positive(value: Any, name: str, most: float = np.inf, or_zero: bool = False) -> float:
    """A parameter above 0, and at most `most`."""
    if not (
        isinstance(value, Real) and (float(value) >= 0 if or_zero else float(value) > 0) and value <= most
    ):
        bounds = f"{'at least' if or_zero else 'above'} 0" + (
            f" and at most {most:g}" if most < np.inf else ""
        )
        raise InputError(f"The '{name}' parameter must be a number {bounds}. Got {value!r} instead.")
    return float(value)


def _weights(sample_weight: Any, count: int) -> Array:
    if sample_weight is None:
        return np.ones(count)
    if isinstance(sample_weight, Real):
        sample_weight = np.full(count, sample_weight)
    weights: Array = check_array(sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
    if weights.shape != (count,):
        raise InputError(f"sample_weight has shape {weights.shape}, but X has {count} samples.")
    if weights.min() < 0 or weights.max() == 0:
        raise InputError("Sample weights must be at least 0, and must not all be zero.")
    return weights


@cache
def _derivation(name: str) -> Derivation:
    private = Path(__file__).parent / "models" / f"{name}.primal"
    return derive_model(load_model(name if name in builtin_models() else private))


@lru_cache(maxsize=256)
def _kernel(name: str, gamma: float, degree: int, coef0: float) -> Kernel:
    """scikit-learn's kernel of that name. Its sigmoid adds coef0 where ours subtracts theta."""
    template = parse_kernel(_KERNELS[name])
    if not np.isfinite([gamma, coef0]).all():
        raise InputError("The 'gamma' and 'coef0' parameters must be finite.")
    values = {"gamma": gamma, "degree": degree, "coef0": coef0, "theta": -coef0}
    return replace(
        template, parameters={symbol: Rational(repr(values[symbol.name])) for symbol in template.parameters}
    )
