"""The perceptron's three rules, and the numbers that they take."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, get_args

from symsvm.derivations.errors import InputError

RuleName = Literal["rate", "plain", "radius"]
RULES: tuple[RuleName, ...] = get_args(RuleName)
DEFAULT_RATE, DEFAULT_THRESHOLD = Fraction(1, 10), Fraction(1, 2)


@dataclass(frozen=True)
class Rule:
    """On a mistake, w gains rate·y·x and b gains rate·y, times R² under `radius`.

    With targets of 0 and 1, the error of a mistake is the label y = ±1, so one update serves every rule.
    """

    name: RuleName
    rate: Fraction = Fraction(1)
    threshold: Fraction = Fraction(0)

    @classmethod
    def named(cls, name: str, rate: Fraction | None = None, threshold: Fraction | None = None) -> "Rule":
        """A rule with its defaults, after checking what a user gave."""
        known = next((rule for rule in RULES if rule == name), None)
        if known is None:
            raise InputError(f"there is no rule named `{name}`. Choose rate, plain or radius.")
        if known != "rate":
            if rate is not None or threshold is not None:
                raise InputError(
                    f"the rule {known} has no rate or threshold. Leave them out, or use the rule rate."
                )
            return cls(known)
        if rate is not None and rate <= 0:
            raise InputError(f"the rate must be positive, not {rate}.")
        return cls(known, rate or DEFAULT_RATE, DEFAULT_THRESHOLD if threshold is None else threshold)

    @property
    def forgives_ties(self) -> bool:
        """Whether a sum equal to the threshold is right for the lower class. It never is for the upper."""
        return self.name == "rate"

    def lift(self, squared_radius: Any, one: int = 1) -> Any:
        """The square of the constant coordinate that turns b into one more weight."""
        return squared_radius if self.name == "radius" else one
