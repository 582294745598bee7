"""Write docs/gallery.md from the built-in models: `python docs/make_gallery.py`."""

from pathlib import Path

import symsvm
from symsvm.derivations.language.models import builtin_models, load_model
from symsvm.documents.voice import Voice

PAGE = Path(__file__).with_name("gallery.md")
OPENING = """# The built-in models

Each primal is a file in `derivations/models/`, and adding a file there adds a model.
Each dual is derived from its primal. `python docs/make_gallery.py` writes this page.
"""


def cell(problem):
    return f"<td>\n\n```math\n{Voice().latex(problem)}\n```\n\n</td>"


def entry(name):
    model = load_model(name)
    defaults = ", ".join(
        f"{given.name} = {given.default}" for given in model.givens if given.default is not None
    )
    return (
        f"## `{name}`\n\n{model.description}.{f' Defaults: {defaults}.' if defaults else ''}\n\n"
        f"<table>\n<tr><th>Primal</th><th>Dual</th></tr>\n"
        f"<tr>{cell(model.problem)}{cell(symsvm.derive(name).dual)}</tr>\n</table>\n"
    )


def gallery():
    return "\n".join([OPENING, *map(entry, builtin_models())])


if __name__ == "__main__":
    PAGE.write_text(gallery(), encoding="utf-8")
