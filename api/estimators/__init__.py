"""scikit-learn estimators over derived models. They need the extra: `pip install "symsvm[sklearn]"`."""

try:
    import sklearn  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'symsvm.estimators needs scikit-learn: pip install "symsvm[sklearn]"'
    ) from error

from symsvm.estimators.any_model import ModelClassifier, ModelRegressor
from symsvm.estimators.classifiers import SVC, NuSVC
from symsvm.estimators.novelty import OneClassSVM
from symsvm.estimators.regressors import SVR, NuSVR

__all__ = ["SVC", "SVR", "ModelClassifier", "ModelRegressor", "NuSVC", "NuSVR", "OneClassSVM"]
