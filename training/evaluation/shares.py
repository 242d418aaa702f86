"""So many out of so many, with its uncertainty."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

_Z = 1.96  # for 95%


@dataclass(frozen=True)
class Share:
    count: int
    of: int

    @classmethod
    def true_among(cls, outcomes: Iterable[bool]) -> Self:
        outcomes = list(outcomes)
        return cls(sum(outcomes), len(outcomes))

    @property
    def value(self) -> float | None:
        return self.count / self.of if self.of else None

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, which stays honest near 0 and 1."""
        middle = self.count + _Z**2 / 2
        reach = _Z * math.sqrt(self.count * (1 - (self.value or 0)) + _Z**2 / 4)
        return max(0, (middle - reach) / (self.of + _Z**2)), min(1, (middle + reach) / (self.of + _Z**2))

    def __str__(self) -> str:
        if not self.of:
            return "no such cases to measure"
        low, high = self.interval
        return f"{self.count} of {self.of}, {self.value:.1%} ({low:.1%} to {high:.1%})"


def spoken(name: str) -> str:
    """A figure's name in JSON, as a label for people."""
    return name.replace("_", " ").capitalize()
