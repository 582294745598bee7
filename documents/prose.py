"""The sentences of each language. A key `area.name` is `name` in the file `texts/<language>/<area>.toml`."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "es")
TEXTS = Path(__file__).with_name("texts")


@cache
def areas() -> frozenset[str]:
    return frozenset(path.stem for path in (TEXTS / LANGUAGES[0]).glob("*.toml"))


@cache
def sentences(language: str, area: str) -> Mapping[str, str]:
    """An area's sentences, by their whole keys."""
    if area not in areas():
        return {}
    return dict(_flatten(area, tomllib.loads((TEXTS / language / f"{area}.toml").read_text("utf-8"))))


def _flatten(prefix: str, table: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for name, value in table.items():
        if isinstance(value, str):
            yield f"{prefix}.{name}", " ".join(value.split("\n")).strip()
        else:
            yield from _flatten(f"{prefix}.{name}", value)


def find_sentence(language: str, key: str, count: object = None) -> str | None:
    """The sentence for `key`. Where it has a singular and a plural, `count` chooses."""
    known = sentences(language, key.partition(".")[0])
    return known.get(key) or known.get(f"{key}.{'one' if count == 1 else 'other'}")
