"""`symsvm.list_builtins`: what can be named without a file."""

from symsvm.data.builtin import DESCRIPTIONS
from symsvm.derivations.kernels.catalogue import builtin_kernels
from symsvm.derivations.language.models import builtin_models, load_model
from symsvm.documents.topics.registry import TOPICS


def list_builtins() -> dict[str, dict[str, str]]:
    """Under `models`, `topics`, `kernels` and `datasets`, each name with a line about it."""
    return {
        "models": {name: load_model(name).description for name in builtin_models()},
        "topics": {name: topic.summary for name, topic in TOPICS.items()},
        "kernels": builtin_kernels(),
        "datasets": dict(DESCRIPTIONS),
    }
