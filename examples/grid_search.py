"""A parallel grid search over the parameters of a model of your own.

    python examples/grid_search.py           # on this machine's cores
    python examples/grid_search.py --dask    # on a local Dask cluster; needs the package `distributed`

The wine data ships with scikit-learn, and is due to M. Forina and others.
"""

import sys

import joblib
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

import symsvm
from symsvm.estimators import ModelClassifier

ELASTIC = symsvm.parse_model("""
# A classifier that pays for each miss, and for its square
index i in 1..m
given vector x[i], label y[i], positive C = 1, positive D = 1
find vector w, b, xi[i]
minimize 1/2*norm(w)^2 + C*sum(i, xi[i]) + D/2*sum(i, xi[i]^2)
alpha: y[i]*(dot(w, x[i]) + b) >= 1 - xi[i]
mu: xi[i] >= 0
decision dot(w, x) + b
""")


def search() -> GridSearchCV:
    pipeline = Pipeline([("scale", StandardScaler()), ("svm", ModelClassifier(ELASTIC))])
    grid = {"svm__C": [0.01, 1], "svm__D": [0.1, 10], "svm__kernel": ["linear", "rbf(sigma=3)"]}
    return GridSearchCV(pipeline, grid, cv=3, n_jobs=2, error_score="raise").fit(*load_wine(return_X_y=True))


def search_on_dask() -> GridSearchCV:
    """For many machines, give `Client` the address of their scheduler."""
    from distributed import Client, LocalCluster

    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster), joblib.parallel_config(backend="dask"):
        return search()


if __name__ == "__main__":
    result = search_on_dask() if "--dask" in sys.argv[1:] else search()
    print(f"Best of {len(result.cv_results_['params'])}: {result.best_params_}")
    print(f"Cross-validated accuracy: {result.best_score_:.3f}")
    print("Status of the refit:", result.best_estimator_["svm"].status_)
