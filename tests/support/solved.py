"""Solving a model by name or from its text, at the level of `symsvm.solvers`."""

from symsvm.derivations.duality.dualize import derive_model
from symsvm.derivations.language.models import load_model, parse_model
from symsvm.solvers.solve import solve

OPTIONS = ("exact", "solver", "form")
QUADRATIC = "polynomial(degree=2, coef0=1)"


def derived(model):
    return derive_model(parse_model(model) if "\n" in model else load_model(model))


def solved(model, kernel=None, **rest):
    options = {name: rest.pop(name) for name in OPTIONS if name in rest}
    return solve(derived(model), rest, kernel, **options)
