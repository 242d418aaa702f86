"""Marking the throws that were followed in a video against its script."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from ..datasets.expected import ExpectedHog
from ..datasets.script import Act, Script
from ..rules.hogs import Contact


class ReplayedThrow(BaseModel):
    """A line of `hogeye replay --json`."""

    time: float
    hogs: list[ExpectedHog]
    contact: Contact
    doubts: list[object]


@dataclass(frozen=True)
class MarkedAct:
    act: Act
    throws: list[ReplayedThrow]  # whose final verdicts were given from its start until the next act's

    @property
    def fault(self) -> str | None:
        if self.act.rest is None:
            return "imagined" if self.throws else None
        return {0: "missed", 1: None}.get(len(self.throws), "doubled")

    @property
    def delay(self) -> float | None:
        """From the last movement to the verdict."""
        return self.throws[-1].time - self.act.rest if self.throws and self.act.rest is not None else None

    @property
    def thrown_right(self) -> bool:
        """Whether a pig that was left in the pen is known as such."""
        read, real = (
            sum(not hog.thrown for hog in hogs[:2]) for hogs in (self.throws[-1].hogs, self.act.hogs)
        )
        return read == real

    @property
    def landing_right(self) -> bool:
        throw = self.throws[-1]
        if len(throw.hogs) < 2 or throw.contact is not self.act.contact:
            return False
        read, real = (
            Counter((hog.pose, hog.place) for hog in hogs[:2]) for hogs in (throw.hogs, self.act.hogs)
        )
        return read == real or throw.contact is not Contact.APART


def mark_film(script: Script, throws: Sequence[ReplayedThrow]) -> list[MarkedAct]:
    starts = [0, *(act.start for act in script.acts[1:]), float("inf")]
    return [
        MarkedAct(act, [throw for throw in throws if start <= throw.time < end])
        for act, start, end in zip(script.acts, starts, starts[1:], strict=False)
    ]
