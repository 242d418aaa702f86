"""One roll: what was declared, how the hogs lie, and what each further throw costs."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from ..hogs import Contact, Hog, Landing, Motion, Place, Toss
from ..play import require
from .pig import Attribute, Item
from .score import POINTS, Outcome, points_of, score

_PILES = (Outcome.ULTRA_PIG, Outcome.PIGTASTROPHE)


class Purpose(StrEnum):
    ACTION = "action"
    FORTUNE = "fortune"  # Fortune Favours the Hog
    QUICK = "quick"  # with no characters, so nothing limits its re-rolls


def is_against_wall(hog: Hog, strict_wall: bool) -> bool:
    """It leans on the wall or, under the house rule, only touches it."""
    return hog.place is Place.WALL or (strict_wall and hog.touches_wall)


@dataclass(frozen=True)
class Roll:
    purpose: Purpose
    pig: int | None = None
    attribute: Attribute | None = None
    rating: int = 0
    items: tuple[Item, ...] = ()
    helper: int | None = None
    clock: int | None = None
    reduces: bool = False  # success empties that clock, rather than filling it
    landing: Landing | None = None
    throw: int = 0  # the id of its latest
    spent: int = 0
    ruled: Outcome | None = None  # by the swineherd, whatever the hogs say
    ended: bool = False
    clock_moved: int = 0  # by this roll, to be taken back if it reopens
    strict_wall: bool = False  # the house rule, as it stood while this roll was open

    @property
    def bonus(self) -> int:
        return sum(item.bonus for item in self.items)

    @property
    def rerolls_left(self) -> int:
        return 1 if self.purpose is Purpose.QUICK else self.rating + (self.helper is not None) - self.spent

    @property
    def live(self) -> set[int]:
        """The hogs that have not escaped."""
        return {index for index, hog in enumerate(self._hogs) if hog.place is not Place.ESCAPED}

    @property
    def loose(self) -> set[int]:
        """The hogs that have to be thrown again, for free: against the wall, or in no pose."""
        piled = self.landing is not None and self.landing.contact is not Contact.APART
        if self.ruled or (piled and self.purpose is not Purpose.FORTUNE):
            return set()
        hogs = {index: self._hogs[index] for index in self.live}
        return {
            index
            for index, hog in hogs.items()
            if is_against_wall(hog, self.strict_wall) or not (piled or hog.pose in POINTS)
        }

    @property
    def total(self) -> int:
        return points_of(self.landing) + self.bonus if self.landing and self.live else 0

    @property
    def outcome(self) -> Outcome | None:
        if self.ruled or not self.landing or self.loose or self.purpose is Purpose.FORTUNE:
            return self.ruled
        result = score(self.landing, self.bonus)
        return result and result.outcome

    @property
    def is_final(self) -> bool:
        """Whether nothing more can be thrown."""
        stuck = self.ruled or not self.live or self.outcome in _PILES or not self.rerolls_left
        return bool(self.landing and not self.loose and stuck)

    def after(self, toss: Toss) -> Self:
        """With this throw made."""
        if self.landing is None:
            require(len(toss.thrown) == 2 or toss.anyway, "A roll starts with both hogs. Throw them both.")
            return self._landed(toss, toss.landing.hogs, 0)
        hogs, thrown = list(self._hogs), toss.thrown
        require(thrown, "Neither hog was thrown.")
        if len(self.live) == 1:
            # One that the camera can't find is the one that got away.
            thrown = {index for index in thrown if toss.motions[index] is Motion.THROWN} or {min(thrown)}
            require(len(thrown) == 1 or toss.anyway, "One hog has escaped for this roll. Throw just one.")
        if len(self.live) == len(thrown) == 1:  # The hogs look alike, so whichever it was is the live one.
            hogs[min(self.live)], thrown = toss.landing.hogs[min(thrown)], self.live
        else:
            moved = (motion is not Motion.STAYED for motion in toss.motions)
            hogs = [
                new if has_moved else old
                for old, new, has_moved in zip(hogs, toss.landing.hogs, moved, strict=True)
            ]
        is_free = thrown <= self.loose
        require(
            is_free or self.rerolls_left or toss.anyway,
            "No re-roll is left. Throw only the hog that is free.",
        )
        return self._landed(toss, (hogs[0], hogs[1]), 0 if is_free else min(1, self.rerolls_left))

    @property
    def _hogs(self) -> tuple[Hog, ...]:
        return self.landing.hogs if self.landing else ()

    def _landed(self, toss: Toss, hogs: tuple[Hog, Hog], cost: int) -> Self:
        escaped = any(hog.place is Place.ESCAPED for hog in hogs)
        landing = Landing(hogs, Contact.APART if escaped else toss.landing.contact)
        return replace(self, landing=landing, throw=toss.id, spent=self.spent + cost, ruled=None)
