"""The built-in models' primals and duals, typed from the textbooks and evaluated in fractions.

A feasible primal and a feasible dual with one value satisfy every KKT condition. Nothing here uses symsvm.
"""

from fractions import Fraction

import numpy as np

CLASSIFIERS = (
    "hard-margin",
    "soft-margin",
    "weighted",
    "no-bias",
    "squared-hinge",
    "least-squares",
    "nu-svc",
)
REGRESSORS = ("svr", "nu-svr", "kernel-ridge")
DETECTORS = ("one-class", "svdd")


def fractions(values):
    return np.vectorize(lambda value: Fraction(str(value)), otypes=[object])(values)[()]


def gram(x, kernel):
    return x @ x.T if kernel == "linear" else (x @ x.T + 1) ** 2


def expansion(model, given, value):
    """The c in w = Σ cᵢ φ(xᵢ)."""
    alpha = value["alpha"]
    if model == "kernel-ridge":
        return alpha / (2 * given["lambda"])
    if model in CLASSIFIERS:
        return alpha * given["y"]
    return alpha - value["alpha_star"] if model in REGRESSORS else alpha


def decisions(model, given, kernel, value):
    matrix, c = gram(given["x"], kernel), expansion(model, given, value)
    if model == "svdd":
        return value["r"] - (matrix.diagonal() - 2 * matrix @ c + c @ matrix @ c)
    return matrix @ c + (-value["rho"] if model == "one-class" else value.get("b", 0))


def squared_norm(model, given, kernel, value):
    c = expansion(model, given, value)
    return c @ gram(given["x"], kernel) @ c


def primal(model, given, kernel, value):
    """The objective, or None at a point that is not feasible."""
    f, half = decisions(model, given, kernel, value), squared_norm(model, given, kernel, value) / 2
    m, C, nu = len(f), given.get("C"), given.get("nu")
    plus = lambda amounts: np.maximum(amounts, 0)  # noqa: E731
    match model:
        case "hard-margin":
            return half if min(given["y"] * f) >= 1 else None
        case "soft-margin" | "weighted" | "no-bias":
            return half + C * sum(given.get("s", 1) * plus(1 - given["y"] * f))
        case "squared-hinge":
            return half + C * sum(plus(1 - given["y"] * f) ** 2)
        case "least-squares":
            return half + C / 2 * sum((1 - given["y"] * f) ** 2)
        case "nu-svc":
            rho = value["rho"]
            return half - nu * rho + Fraction(sum(plus(rho - given["y"] * f)), m) if rho >= 0 else None
        case "svr":
            return half + C * sum(plus(abs(given["t"] - f) - given["epsilon"]))
        case "nu-svr":
            misses = Fraction(sum(plus(abs(given["t"] - f) - value["epsilon"])), m)
            return half + C * (nu * value["epsilon"] + misses) if value["epsilon"] >= 0 else None
        case "kernel-ridge":
            return 2 * given["lambda"] * half + sum((given["t"] - f) ** 2)
        case "one-class":
            return half - value["rho"] + sum(plus(-f)) / (nu * m)
    return value["r"] + C * sum(plus(-f))


def dual(model, given, kernel, value):
    """The objective, or None at a point that is not feasible."""
    alpha, c = value["alpha"], expansion(model, given, value)
    half, m, C, nu = squared_norm(model, given, kernel, value) / 2, len(c), given.get("C"), given.get("nu")
    both = np.concatenate([alpha, value.get("alpha_star", [])])
    signed, balanced = min(both) >= 0, sum(c) == 0
    match model:
        case "hard-margin":
            feasible, objective = signed and balanced, sum(alpha) - half
        case "soft-margin" | "weighted" | "no-bias":
            feasible = signed and all(alpha <= C * given.get("s", 1)) and (balanced or model == "no-bias")
            objective = sum(alpha) - half
        case "squared-hinge":
            feasible, objective = signed and balanced, sum(alpha) - half - alpha @ alpha / (4 * C)
        case "least-squares":
            feasible, objective = balanced, sum(alpha) - half - alpha @ alpha / (2 * C)
        case "nu-svc":
            feasible, objective = signed and balanced and m * max(alpha) <= 1 and sum(alpha) >= nu, -half
        case "svr":
            feasible = signed and balanced and max(both) <= C
            objective = given["t"] @ c - given["epsilon"] * sum(both) - half
        case "nu-svr":
            feasible = signed and balanced and m * max(both) <= C and sum(both) <= C * nu
            objective = given["t"] @ c - half
        case "kernel-ridge":
            feasible, objective = True, given["t"] @ alpha - alpha @ alpha / 4 - 2 * given["lambda"] * half
        case "one-class":
            feasible, objective = signed and sum(alpha) == 1 and nu * m * max(alpha) <= 1, -half
        case _:
            feasible = signed and sum(alpha) == 1 and max(alpha) <= C
            objective = alpha @ gram(given["x"], kernel).diagonal() - 2 * half
    return objective if feasible else None


def limit_of_boundedness(model, given):
    """The parameter, and the ends of the values for which the primal has a minimum."""
    m = len(given["x"])
    if model == "svdd":
        return "C", Fraction(1, m), None
    if model == "nu-svc":
        return "nu", None, Fraction(2 * min(sum(given["y"] > 0), sum(given["y"] < 0)), m)
    return ("nu", None, Fraction(1)) if model == "one-class" else None
