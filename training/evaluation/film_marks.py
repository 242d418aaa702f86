"""Marking the throws that were followed in a film against its script. docs/evaluating.md has the rules."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from pydantic import BaseModel

from ...core.geometry import Box
from ...datasets.script import Act, Script, ScriptedHog
from ...rules.hogs import Contact, Hog, Landing, Place, Pose
from ...rules.points import SIDES, pile_in
from .wall_figures import WallCall

SOON = 0.28  # seconds from rest to verdict
_LATEST = 4.0  # seconds into the next act, until which a verdict on a throw's pigs is still that throw's
_LEAST_IOU = 0.1
_LEAST_FLIGHT = 0.15  # seconds in plain view: a shorter flight counts as hidden
_LEAST_SHOWN = 0.65


class ReplayedHog(BaseModel):
    pose: Pose | None
    place: Place = Place.INSIDE
    thrown: bool = True
    box: tuple[float, float, float, float] | None = None


class ReplayedDoubt(BaseModel):
    about: str


class ReplayedThrow(BaseModel):
    """A line of `hogeye replay --json`."""

    time: float
    hogs: list[ReplayedHog]
    contact: Contact = Contact.APART
    doubts: list[ReplayedDoubt] = []

    @property
    def is_unsure(self) -> bool:
        """Whether it may be no throw at all. That asks nothing of the table."""
        return any(doubt.about == "throw" for doubt in self.doubts)

    @property
    def asks_about(self) -> list[str]:
        return sorted({doubt.about for doubt in self.doubts} - {"throw"})


Landed = Act | ReplayedThrow  # what really lay there, or what was read
AnyHog = ScriptedHog | ReplayedHog


class Fault(StrEnum):
    """The worst first."""

    WRONG_AND_SURE = "wrong_and_sure"
    FALSE_SURE_THROW = "false_sure_throw"
    MISSED = "missed"
    DOUBLED = "doubled"
    ASKED = "asked"
    FALSE_UNSURE_THROW = "false_unsure_throw"


@dataclass(frozen=True)
class MarkedAct:
    film: str
    script: Script
    act: Act
    throws: list[ReplayedThrow]  # the verdicts that it gave rise to

    @property
    def is_throw(self) -> bool:
        return self.act.rest is not None

    @property
    def hides_a_pig(self) -> bool:
        """Whether one that is still in play ends up largely behind a wall or the picture's edge."""
        return any(hog.place is not Place.ESCAPED and hog.shown < _LEAST_SHOWN for hog in self.act.hogs)

    @property
    def fault(self) -> Fault | None:
        if not self.is_throw:
            if not self.throws:
                return None
            is_unsure = all(throw.is_unsure for throw in self.throws)
            return Fault.FALSE_UNSURE_THROW if is_unsure else Fault.FALSE_SURE_THROW
        if len(self.throws) != 1:
            return Fault.DOUBLED if self.throws else Fault.MISSED
        if self.throws[0].asks_about:
            return Fault.ASKED
        return Fault.WRONG_AND_SURE if self.error else None

    @property
    def error(self) -> str | None:
        """What its last verdict got wrong, by the rulings."""
        real, read = self.act, self.throws[-1]
        if len(read.hogs) < 2:
            return "a pig not found"
        if pile_of(real) is not pile_of(read):
            return "contact"
        if _differ(real, read, lambda hog: hog.place is Place.ESCAPED):
            return "escape"
        if pile_of(real):  # A pile scores the same however its pigs lie.
            return "which were thrown" if _differ(real, read, lambda hog: hog.thrown) else None
        if _differ(real, read, is_propped):
            more = sum(map(is_propped, read.hogs[:2])) > sum(map(is_propped, real.hogs))
            return "a flat pig called propped" if more else "a propped pig called flat"
        if _differ(real, read, lie_of):
            only_sides = not _differ(real, read, lambda hog: lie_of(hog) in SIDES or lie_of(hog))
            return "which side is up" if only_sides else "pose"
        return "which were thrown" if _differ(real, read, lambda hog: (lie_of(hog), hog.thrown)) else None

    @property
    def cause(self) -> str | None:
        match self.fault:
            case None:
                return None
            case Fault.MISSED:
                return self._why_hard_to_see()
            case Fault.WRONG_AND_SURE:
                return self.error
            case Fault.ASKED:
                notes = ["wrong" if self.error else "right", *["a pig hidden"] * self.hides_a_pig]
                return f"{' and '.join(self.throws[0].asks_about)} ({', '.join(notes)})"
            case _:
                return self.act.kind

    @property
    def delay(self) -> float | None:
        """From the last movement to the verdict, for a throw whose pigs were in view all that while."""
        rest, act = self.act.rest, self.act
        if rest is None or len(self.throws) != 1 or (act.uncovered or rest) > rest:
            return None
        in_view = all(hog.pose and hog.shown >= _LEAST_SHOWN for hog in act.hogs)
        frozen = self.script.conditions.loses(rest, rest + SOON)
        return self.throws[0].time - rest if in_view and not frozen else None

    @property
    def wall_calls(self) -> list[WallCall]:
        calls = []
        for hog in self.act.hogs if self.is_throw and self.throws else ():
            if hog.wall_gap is not None:
                read = _on_its_spot(hog, self.throws[-1].hogs)
                calls.append(
                    WallCall(hog.place, hog.lean, hog.wall_gap, read and read.place, read and read.pose)
                )
        return calls

    @property
    def time(self) -> float:
        """The moment to look at."""
        return self.throws[-1].time if self.throws else self.act.uncovered or self.act.rest or self.act.start

    def as_json(self) -> dict[str, Any]:
        when = {"film": self.film, "time": round(self.time, 2), "kind": self.act.kind}
        return when | {"fault": self.fault, "cause": self.cause}

    def _why_hard_to_see(self) -> str:
        act, thrown = self.act, [hog for hog in self.act.hogs if hog.thrown]
        if not any(hog.pose for hog in thrown):
            return "landed out of view"
        if self.script.conditions.loses(act.start, (act.rest or 0) + SOON):
            return "lost frames"
        if all(hog.flight_seen is not None and hog.flight_seen < _LEAST_FLIGHT for hog in thrown):
            return "flight hidden, one pig" if len(thrown) == 1 else "flight hidden, both pigs"
        return "flight in view"


def mark_film(
    script: Script, throws: Iterable[ReplayedThrow | Mapping[str, Any]], film: str = ""
) -> list[MarkedAct]:
    """`throws` are the lines of `hogeye replay --json`. Each is put down to one act."""
    throws = [ReplayedThrow.model_validate(throw) for throw in throws]
    marks = [MarkedAct(film, script, act, []) for act in script.acts]
    # Until the pigs leave the hand, a verdict can only be about the act before.
    starts = [act.release or act.start for act in script.acts]
    for throw in throws if marks else ():
        number = max(bisect_right(starts, throw.time) - 1, 0)
        is_late = number > 0 and _is_late_verdict(throw, marks[number - 1], marks[number].act)
        marks[number - is_late].throws.append(throw)
    return marks


def landing_of(landed: Landed) -> Landing | None:
    hogs = [Hog(hog.pose, hog.place) for hog in landed.hogs]
    return Landing((hogs[0], hogs[1]), landed.contact) if len(hogs) >= 2 else None


def pile_of(landed: Landed) -> Contact | None:
    return (landing := landing_of(landed)) and pile_in(landing)


def is_propped(hog: AnyHog) -> bool:
    """On a wall or on nothing that shows: every game has such a pig thrown again."""
    return hog.place is Place.WALL or (hog.place is Place.INSIDE and hog.pose is Pose.OTHER)


def lie_of(hog: AnyHog) -> Pose | Place | None:
    """All that any game makes of how one pig lies."""
    return hog.place if hog.place is Place.ESCAPED else Pose.OTHER if is_propped(hog) else hog.pose


def _differ(real: Landed, read: Landed, aspect: Callable[[AnyHog], object]) -> bool:
    """The pigs look alike, so their order means nothing."""
    return Counter(map(aspect, real.hogs[:2])) != Counter(map(aspect, read.hogs[:2]))


def _on_its_spot(hog: AnyHog, others: Sequence[AnyHog]) -> AnyHog | None:
    def overlap(other: AnyHog) -> float:
        return Box(*hog.box).iou(Box(*other.box)) if hog.box and other.box else 0

    return max((other for other in others if overlap(other) >= _LEAST_IOU), key=overlap, default=None)


def _is_late_verdict(throw: ReplayedThrow, before: MarkedAct, now: Act) -> bool:
    """Whether it is the last throw's, given or amended after play had gone on, with a pig still there."""
    if not before.is_throw or before.throws or now.rest is not None or throw.time > now.start + _LATEST:
        return False
    seen = [hog for hog in throw.hogs if hog.box]
    return not seen or any(_on_its_spot(hog, before.act.hogs) for hog in seen)
