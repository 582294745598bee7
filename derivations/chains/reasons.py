"""The reason that stands beside a line of a chain."""

from typing import Any, TypedDict

from symsvm.derivations.chains.facts import Uses
from symsvm.derivations.statements import Check, Step


class Reason(TypedDict, total=False):
    """`why` is your own words. `key` names a sentence that the documents have in each language."""

    why: str
    key: str


def step_of(statement: Any, check: Check, uses: Uses, default: str, reason: Reason, /, **about: Any) -> Step:
    """A step with the move's own reason, unless the caller gave another."""
    if unknown := reason.keys() - Reason.__annotations__.keys():
        raise TypeError(f"a move takes no argument {min(unknown)!r}. Give a reason as why=.")
    if "why" in reason:
        return Step(statement, "chains.own", check, {"words": str(reason["why"])}, uses)
    return Step(statement, reason.get("key", f"chains.{default}"), check, about, uses)
