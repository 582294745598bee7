"""Fitting and predicting beside scikit-learn's `SVC`, which is LIBSVM at its default tolerance."""

import warnings
from functools import partial

import numpy as np
from real_data import load, load_classes
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC
from timing import best_time, duration, factor, geometric_mean, print_table

import symsvm
from symsvm import estimators

PENALTIES = (1, 100)
#: Keeps the run short. A fit that reaches it is marked, and its time counts as if it had finished.
MOST_PEER_ITERATIONS = 1_000_000
PREDICTED_ROWS = 2_000


def fitting(names, kernel):
    """Print each case, and return the geometric mean of the speed-ups."""
    rows, ratios = [], []
    for name in names:
        x, y = load(name)
        for C in PENALTIES:
            ours, fit = best_time(partial(certified, x, y, C, kernel))
            theirs, peer = best_time(partial(libsvm, x, y, C, kernel))
            ratios.append(theirs / ours)
            cut = "> " if peer.n_iter_[0] >= MOST_PEER_ITERATIONS else ""
            times = duration(ours), cut + duration(theirs), cut + factor(ratios[-1])
            gaps = f"{fit.gap:.0e}", f"{peer_gap(peer, x, y):.0e}"
            rows.append((name, f"{x.shape[0]} × {x.shape[1]}", C, *times, *gaps))
    header = ("Data", "Size", "C", "symsvm", "SVC", "Speed-up", "Our gap", "SVC's gap")
    print_table(f"Fit, {kernel} kernel", header, rows)
    return geometric_mean(ratios)


def predicting(names):
    """Print each case, and return the geometric mean of the speed-ups under each kernel."""
    rows, ratios = [], {"linear": [], "rbf": []}
    for name in names:
        x, y = load(name)
        new = np.resize(x, (PREDICTED_ROWS, x.shape[1]))
        rows.append([name])
        for kernel, found in ratios.items():
            fit, peer = certified(x, y, 1, kernel), libsvm(x, y, 1, kernel)
            ours, theirs = (best_time(partial(m.predict, new), 0.1)[0] for m in (fit, peer))
            found.append(theirs / ours)
            rows[-1] += [duration(ours), duration(theirs), factor(found[-1])]
    header = ("Data", "Linear: symsvm", "SVC", "Speed-up", "Gaussian: symsvm", "SVC", "Speed-up")
    print_table(f"Predict {PREDICTED_ROWS:,} rows, C = 1", header, rows)
    return {kernel: geometric_mean(found) for kernel, found in ratios.items()}


def multiclass(names):
    """One-versus-one, through `solve` and the estimator. Return the geometric means for fit and predict."""
    rows, fit_ratios, predict_ratios = [], [], []
    for name, (x, y) in ((name, load_classes(name)) for name in names):
        for kernel in ("linear", "rbf") if y.max() > 1 else ():
            jobs = (certified, estimator, libsvm)
            times, fits = zip(*(best_time(partial(job, x, y, 1, kernel)) for job in jobs), strict=True)
            new = np.resize(x, (PREDICTED_ROWS, x.shape[1]))
            later = [best_time(partial(fit.predict, new), 0.1)[0] for fit in fits]
            fit_ratios.append(times[2] / times[0])
            predict_ratios.append(later[2] / later[0])
            rows.append((name, len(y), y.max() + 1, kernel, *map(duration, (*times, *later))))
    sides = ("`solve`", "our `SVC`", "their `SVC`")
    columns = [f"{job}: {side}" for job in ("Fit", "Predict") for side in sides]
    title = f"More than two classes, C = 1, predicting {PREDICTED_ROWS:,} rows"
    print_table(title, ("Data", "Rows", "Classes", "Kernel", *columns), rows)
    return geometric_mean(fit_ratios), geometric_mean(predict_ratios)


def hard_cases(names):
    """No peer: the question is whether each case is certified, and soon."""
    rows = []
    for name in names:
        x, y = load(name, 3_000)
        repeated = np.r_[: len(y), : len(y) : 2]
        rows.append([name, len(repeated)])
        for kernel in ("linear", "rbf"):
            job = partial(symsvm.solve, x=x[repeated], y=y[repeated], C=10_000, kernel=kernel)
            seconds, fit = best_time(job, 0)
            rows[-1] += [duration(seconds), fit.status]
    header = ("Data", "Rows", "Linear", "Status", "Gaussian", "Status")
    print_table("Every second row repeated, C = 10,000", header, rows)


def estimator(x, y, C, kernel):
    return estimators.SVC(kernel=kernel, C=C).fit(x, y)


def certified(x, y, C, kernel, **options):
    fit = symsvm.solve("soft-margin", x=x, y=y, C=C, kernel=kernel, **options)
    if fit.status != "optimal":
        raise RuntimeError(f"a fit on {x.shape} with C = {C} and the {kernel} kernel ended {fit.status}")
    return fit


def libsvm(x, y, C, kernel):
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return SVC(kernel=kernel, C=C, max_iter=MOST_PEER_ITERATIONS).fit(x, y)


def peer_gap(peer, x, y):
    """(P - D) / P, at the peer's own multipliers and offset."""
    coefficients, options = peer.dual_coef_[0], {"gamma": 1 / (x.shape[1] * x.var()), "filter_params": True}
    products = pairwise_kernels(x, peer.support_vectors_, metric=peer.kernel, **options) @ coefficients
    half_square = coefficients @ products[peer.support_] / 2
    primal = half_square + peer.C * np.maximum(0, 1 - y * (products + peer.intercept_)).sum()
    return (primal - (abs(coefficients).sum() - half_square)) / primal
