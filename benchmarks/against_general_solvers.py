"""Fitting beside general solvers that are handed the dual: CVXPY with Clarabel, and plain SLSQP."""

import cvxpy as cp
import numpy as np
from against_libsvm import certified
from real_data import load
from scipy.optimize import minimize
from sklearn.metrics.pairwise import rbf_kernel
from timing import best_time, duration, factor, geometric_mean, print_table

import symsvm

OWN_MODEL = """index i in 1..m
given vector x[i], label y[i]
find vector w, b
minimize 1/2*norm(w)^2 + sum(i, {loss})
decision dot(w, x) + b"""
U = "(1 - y[i]*(dot(w, x[i]) + b))"

#: Each loss, and by hand the rest of its dual: terms to add, and constraints on the coefficients `a`.
LOSSES = {
    "pinball": (f"max({U}, -{U}/2)", lambda a, y: (0, [a >= -1 / 2, a <= 1])),
    "two costs": (f"(2 + y[i])*max(0, {U})", lambda a, y: (0, [a >= 0, a <= 2 + y])),
    "hinge plus square": (
        f"max(0, {U}) + max(0, {U})^2",
        lambda a, y: (-cp.sum_squares(cp.pos(a - 1)) / 4, [a >= 0]),
    ),
    "insensitive": (f"max(0, abs({U}) - 1/10)", lambda a, y: (-cp.norm1(a) / 10, [a >= -1, a <= 1])),
    "reject option": (f"max(0, {U}, 3*{U} - 2)", lambda a, y: (-cp.sum(cp.pos(a - 1)), [a >= 0, a <= 3])),
}


def own_models(name):
    x, y = load(name, 800)
    rows, ratios = [], []
    for title, (loss, rest) in LOSSES.items():
        model = symsvm.parse_model(OWN_MODEL.format(loss=loss))
        symsvm.derive(model)
        ours, fit = best_time(lambda model=model: symsvm.solve(model, x=x, y=y, kernel="rbf"), 0.6)
        theirs, value = best_time(lambda rest=rest: clarabel(x, y, rest), 0)
        if fit.status != "optimal" or not np.isclose(fit.primal_objective, value, rtol=1e-6):
            raise RuntimeError(f"{title}: {fit.status} at {fit.primal_objective}, and Clarabel has {value}")
        ratios.append(theirs / ours)
        errors = f"{fit.gap:.0e}", f"{abs(value / fit.primal_objective - 1):.0e}"
        rows.append((title, duration(ours), duration(theirs), factor(ratios[-1]), *errors))
    header = ("Loss", "symsvm", "CVXPY", "Speed-up", "Our gap", "CVXPY's error")
    print_table(f"A user's own model, Gaussian kernel, 800 rows of {name}", header, rows)
    return geometric_mean(ratios)


def clarabel(x, y, rest):
    a = cp.Variable(len(y))
    terms, constraints = rest(a, y)
    objective = cp.sum(a) - cp.quad_form(a, cp.psd_wrap(_hessian(x, y))) / 2 + terms
    return cp.Problem(cp.Maximize(objective), [y @ a == 0, *constraints]).solve(cp.CLARABEL)


def plain_slsqp(names):
    rows, ratios = [], []
    for name in names:
        x, y = load(name, 400)
        ours, fit = best_time(lambda x=x, y=y: certified(x, y, 1, "rbf"))
        theirs, value = best_time(lambda x=x, y=y: slsqp(x, y), 0)
        ratios.append(theirs / ours)
        errors = f"{fit.gap:.0e}", f"{abs(value / fit.primal_objective - 1):.0e}"
        rows.append((name, duration(ours), duration(theirs), factor(ratios[-1]), *errors))
    header = ("Data", "symsvm", "SLSQP", "Speed-up", "Our gap", "SLSQP's error")
    print_table("Fit at 400 rows, Gaussian kernel, C = 1", header, rows)
    return geometric_mean(ratios)


def slsqp(x, y):
    hessian = _hessian(x, y)
    result = minimize(
        lambda a: a @ hessian @ a / 2 - a.sum(),
        np.zeros(len(y)),
        jac=lambda a: hessian @ a - 1,
        bounds=[(0, 1)] * len(y),
        constraints={"type": "eq", "fun": lambda a: y @ a, "jac": lambda _: y},
        method="SLSQP",
    )
    return -result.fun


def _hessian(x, y):
    return rbf_kernel(x, gamma=1 / (x.shape[1] * x.var())) * np.outer(y, y)
