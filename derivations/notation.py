r"""A user's notation, such as `w=\theta, b=\theta_0, dot=transpose`: documents write it and notes use it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from symsvm.derivations.errors import InputError, Place

LONGEST_NOTATION = 4000

# The keys are words of the model language, so no symbol has their names. The first style is the default.
STYLES = {
    "dot": ("angle", "cdot", "transpose"),
    "index": ("sub", "super"),
    "vector": ("plain", "bold", "arrow"),
}

# A comma inside braces belongs to a subscript.
_ENTRY = re.compile(r"(?:[^,{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|[{}])+")


@dataclass(frozen=True)
class Notation:
    """`names` takes a symbol's name to its LaTeX, as the user typed it. Nobody has vetted that LaTeX."""

    names: Mapping[str, str] = field(default_factory=dict)
    dot: str = "angle"
    index: str = "sub"
    vector: str = "plain"


def parse_notation(text: str, place: Place | None = None) -> Notation:
    """Read `NAME=LATEX` and `STYLE=CHOICE` entries, separated by commas."""
    place = place or Place("--notation")
    if len(text) > LONGEST_NOTATION:
        raise InputError(f"a notation can have at most {LONGEST_NOTATION} characters.", place)
    entries: dict[str, str] = {}
    for entry in filter(None, map(str.strip, _ENTRY.findall(text))):
        name, value = _split(entry, place)
        if name in entries:
            raise InputError(f"`{name}` is set twice. Keep one of the two.", place)
        entries[name] = value
    styles = {key: _style(key, entries.pop(key), place) for key in STYLES if key in entries}
    return Notation(entries, **styles)


def _split(entry: str, place: Place) -> tuple[str, str]:
    name, _, value = (part.strip() for part in entry.partition("="))
    name, value = name.removeprefix("\\"), value.strip("$ ")
    if not name.isidentifier() or not value:
        raise InputError(rf"cannot read `{entry}`. Write NAME=SYMBOL, as in w=\theta, b=\theta_0.", place)
    return name, value


def _style(key: str, choice: str, place: Place) -> str:
    if choice not in STYLES[key]:
        options = ", ".join(f"{key}={option}" for option in STYLES[key])
        raise InputError(f"`{choice}` is not a style of `{key}`. Choose one of {options}.", place)
    return choice
