"""A clock: an obstacle, a threat or a mystery, filled a segment at a time."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from ..play import Moment

SIZES = (4, 6, 8)


class Kind(StrEnum):
    OBSTACLE = "obstacle"
    THREAT = "threat"
    MYSTERY = "mystery"


_WHEN_FULL = {
    Kind.OBSTACLE: "the pigs have overcome it",
    Kind.THREAT: "it happens",
    Kind.MYSTERY: "something stirs",
}


@dataclass(frozen=True)
class Clock:
    id: int
    name: str
    kind: Kind
    size: int
    filled: int = 0
    after: int | None = None  # it starts once that clock is full

    @property
    def is_full(self) -> bool:
        return self.filled == self.size

    @property
    def public_name(self) -> str:
        return "A mystery" if self.kind is Kind.MYSTERY else self.name

    def moved(self, steps: int) -> Self:
        return replace(self, filled=min(max(self.filled + steps, 0), self.size))

    def announce(self, now: Moment) -> None:
        """Where it has just moved to."""
        if self.is_full:
            now.say(f"“{self.public_name}” is full: {_WHEN_FULL[self.kind]}!", "clock_full")
        elif not self.filled:
            now.say(f"“{self.public_name}” has emptied!", "clock_empty")
        else:
            now.say(f"“{self.public_name}” is at {self.filled} of {self.size}.", "tick")
