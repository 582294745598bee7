"""What every estimator keeps of its solutions, and what it does when there is none."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from symsvm.derivations.errors import InputError
from symsvm.explanations import failure
from symsvm.solvers.solution import Solution
from symsvm.trained import worst_status


class Certified(BaseEstimator):
    """An estimator whose fit has a `status_`, a `certificate_` (one for each machine) and a `derivation_`."""

    def _accept(self, solutions: Sequence[Solution]) -> None:
        for solution in solutions:
            if solution.predictor is None:
                raise InputError(f"{type(self).__name__} cannot be fitted: {failure(solution)}")
        self.status_ = worst_status(solutions)
        certificates = tuple(solution.certificate for solution in solutions)
        self.certificate_ = certificates[0] if len(certificates) == 1 else certificates
        self._model = solutions[0].derivation.model
        if self.status_ == "uncertified":
            warnings.warn(
                "The fit could not be proved optimal. Scale the data.", ConvergenceWarning, stacklevel=3
            )

    @property
    def derivation_(self) -> Any:
        """The checked derivation of the dual that was solved."""
        from symsvm.deriving import derive

        check_is_fitted(self)
        return derive(self._model)
