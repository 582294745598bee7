"""Derive, check and solve support vector machines from their primal problem."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from symsvm.derivations.errors import InputError

if TYPE_CHECKING:
    from symsvm.derivations.language.models import parse_model as parse_model

# Names load on first use, so that `symsvm --help` does not wait for SymPy.
_HOMES = {
    "book": "symsvm.books",
    "check": "symsvm.checks",
    "derive": "symsvm.deriving",
    "exercise": "symsvm.exercises",
    "kernel": "symsvm.kernel_reports",
    "list_builtins": "symsvm.listing",
    "load": "symsvm.saved_fits",
    "margin": "symsvm.margins",
    "parse_model": "symsvm.derivations.language.models",
    "perceptron": "symsvm.perceptrons",
    "predict": "symsvm.predicting",
    "read_data": "symsvm.datasets",
    "solve": "symsvm.solving",
}

__all__ = ["InputError", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'symsvm' has no attribute {name!r}")
    globals()[name] = getattr(import_module(_HOMES[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
