"""`ModelClassifier` and `ModelRegressor`: any model as an estimator."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import gen_batches
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from symsvm.data.arrays import as_array
from symsvm.derivations.errors import InputError
from symsvm.derivations.language.models import load_model
from symsvm.estimators.certified import Certified
from symsvm.rules import Array, Task, task_of
from symsvm.solvers.multiclass import class_scores
from symsvm.solving import solve
from symsvm.training import Training, given_named

_STEP = 2.0**200


class ModelEstimator(Certified):
    """Each of the model's givens is a parameter of the estimator, once it has been given a value."""

    _task: ClassVar[Task]
    model: Any
    kernel: Any
    solver: Any
    given: Mapping[str, Any] | None
    _parameters: dict[str, Any]

    def __getattr__(self, name: str) -> Any:
        if name in vars(self).get("_parameters", ()):
            return self._parameters[name]
        return object.__getattribute__(self, name)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = True
        return tags

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {**super().get_params(deep=False), **{name: getattr(self, name) for name in self._parameters}}

    def set_params(self, **parameters: Any) -> Self:
        """Set the estimator's own parameters, and the model's givens."""
        own = self._get_param_names()
        if givens := parameters.keys() - own:
            _require_givens(parameters.get("model", self.model), givens)
        self._parameters = dict(self._parameters)  # A shallow copy of the estimator shares it.
        for name, value in parameters.items():
            (self.__dict__ if name in own or name in vars(self) else self._parameters)[name] = value
        return self

    def _fit(self, X: Any, targets: Array, givens: Mapping[str, Any], **options: Any) -> Self:
        model = load_model(self.model)
        if task_of(model) != self._task or model.features is None or model.decision is None:
            needs = "a label" if self._task == "classification" else "a real target"
            cause = f"{type(self).__name__} needs a model with features, {needs} and a `decision` line"
            raise InputError(f"{cause}, and {model.name} is not one.")
        assert model.target is not None
        values = {**(self.given or {}), **{name: getattr(self, name) for name in self._parameters}, **givens}
        values |= {model.features.name: as_array(X, "X"), model.target.name: targets}
        for name in values:
            given_named(model, name)
        fit = solve(model, kernel=self.kernel, solver=self.solver, given=values, **options)
        self._accept(fit.solutions)
        self.fit_ = replace(fit, training=self._with_names(fit.training))
        self.support_ = np.array(fit.support, dtype=np.int32)
        return self

    def _with_names(self, training: Training) -> Training:
        """The solver saw only arrays and class numbers, but a saved fit needs the caller's names."""
        names = tuple(self.feature_names_in_) if hasattr(self, "feature_names_in_") else None
        labels = training.labels and replace(training.labels, classes=self.classes_)
        return replace(training, column_names=names, labels=labels)

    def _decisions(self, X: Any, givens: Mapping[str, Any]) -> Array:
        check_is_fitted(self)
        points = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        return self.fit_.rule.decide({self.fit_.rule.inputs[0]: points, **givens})

    def _affine(self) -> tuple[Array, Array]:
        """The slope and the intercept of each machine's decision."""
        check_is_fitted(self)
        rule, width = self.fit_.rule, self.n_features_in_
        if len(rule.inputs) == 1 and all(kernel.is_linear for kernel in self.fit_.solutions[0].kernels):
            origin = rule.decision(np.zeros((1, width))).reshape(-1, 1)
            # A step so long that the intercept costs the slope no digits.
            steps = (
                _STEP * np.eye(rows.stop - rows.start, width, rows.start) for rows in gen_batches(width, 256)
            )
            ahead, behind = np.concatenate(
                [[rule.decision(step), rule.decision(-step)] for step in steps], axis=1
            )
            if np.allclose(ahead.T - origin, origin - behind.T):
                return (ahead.T - origin) / _STEP, origin.ravel()
        raise AttributeError("coef_ and intercept_ need a linear kernel and a decision that is affine")

    @property
    def coef_(self) -> Array:
        return self._affine()[0]

    @property
    def intercept_(self) -> Array:
        return self._affine()[1]


def _require_givens(model: Any, names: Iterable[str]) -> None:
    try:
        loaded = load_model(model)
    except InputError:  # scikit-learn leaves it to `fit` to refuse a parameter's value.
        return
    for name in names:
        given_named(loaded, name)


class ModelClassifier(ClassifierMixin, ModelEstimator):
    """A classifier from a built-in model's name, the path of a `.primal` file or a parsed model.

    Its other keywords are the model's givens: `ModelClassifier("my.primal", kernel="rbf(sigma=2)", C=10)`.
    `given` holds those whose names are taken.
    """

    _task = "classification"

    def __init__(
        self,
        model: Any = "soft-margin",
        *,
        kernel: Any = "linear",
        multiclass: str = "ovo",
        solver: str = "auto",
        given: Mapping[str, Any] | None = None,
        **parameters: Any,
    ) -> None:
        self.model, self.kernel, self.solver, self.given = model, kernel, solver, given
        self.multiclass = multiclass
        self._parameters = parameters

    def fit(self, X: Any, y: Any, **givens: Any) -> Self:
        """Fit. `givens` are those with a value for each sample, such as the weights `s`."""
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("The number of classes has to be greater than one; got 1 class.")
        return self._fit(X, codes, givens, multiclass=self.multiclass)

    def decision_function(self, X: Any, **givens: Any) -> Array:
        """One value for two classes, and otherwise one for each class."""
        decisions = self._decisions(X, givens)
        is_paired = decisions.ndim == 2 and self.fit_.rule.scheme == "ovo"
        return class_scores(decisions, len(self.classes_)) if is_paired else decisions

    def predict(self, X: Any, **givens: Any) -> Array:
        scores = self.decision_function(X, **givens)
        return np.asarray(
            self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)]
        )


class ModelRegressor(RegressorMixin, ModelEstimator):
    """A regressor from any model with a real target. It takes its parameters as `ModelClassifier` does."""

    _task = "regression"

    def __init__(
        self,
        model: Any = "svr",
        *,
        kernel: Any = "linear",
        solver: str = "auto",
        given: Mapping[str, Any] | None = None,
        **parameters: Any,
    ) -> None:
        self.model, self.kernel, self.solver, self.given = model, kernel, solver, given
        self._parameters = parameters

    def fit(self, X: Any, y: Any, **givens: Any) -> Self:
        """Fit. `givens` are those with a value for each sample."""
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64, y_numeric=True)
        return self._fit(X, y, givens)

    def predict(self, X: Any, **givens: Any) -> Array:
        return self._decisions(X, givens)
