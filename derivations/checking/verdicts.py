"""The three answers to a claim: proved, refuted or undecided."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from symsvm.derivations.language.writing import relation_text
from symsvm.derivations.statements import Relation


@dataclass(frozen=True)
class Counterexample:
    """Values that satisfy every premise, and what each side of the claim is there."""

    values: Mapping[str, str]
    left: str
    right: str

    def as_dict(self) -> dict[str, object]:
        return {"values": dict(self.values), "left": self.left, "right": self.right}

    def __str__(self) -> str:
        sides = f"the left side is {self.left} and the right side is {self.right}"
        values = ", ".join(f"{name} = {value}" for name, value in self.values.items())
        return f"at {values}, {sides}" if values else sides


@dataclass(frozen=True)
class Verdict:
    """What became of a claim.

    A proof lists the premises that it `uses`, and `labels` says whether it needs y² = 1. `findings` name the
    terms or constraints at fault, or say why nothing was decided.
    """

    kind: Literal["proved", "refuted", "undecided"]
    uses: tuple[Relation, ...] = ()
    labels: bool = False
    counterexample: Counterexample | None = None
    findings: tuple[str, ...] = ()

    @property
    def proved(self) -> bool:
        return self.kind == "proved"

    @property
    def refuted(self) -> bool:
        return self.kind == "refuted"

    def __str__(self) -> str:
        used = [*map(relation_text, self.uses), *(["y² = 1 for labels"] if self.labels else [])]
        head = f"{self.kind} using {'; '.join(used)}" if used else self.kind
        details = [*self.findings, *([str(self.counterexample)] if self.counterexample else [])]
        return f"{head}: {'; '.join(details)}" if details else head


def undecided(*findings: str) -> Verdict:
    return Verdict("undecided", findings=findings)
