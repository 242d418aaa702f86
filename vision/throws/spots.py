"""Pigs that lie still now, and the spots where they lay when the table last settled."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from ...core.frames import Frame
from ...core.geometry import Box
from ...core.reading import HogReading
from ..scene.motion import Snapshot
from .changes import Changes

# A pig that ends further than this many lengths from where it lay has gone somewhere. Toppling moves it less.
NEAR = 0.6
_KEPT_SECONDS = 0.3
_MOMENT = 0.15  # seconds


@dataclass(eq=False)
class _Seen:
    hog: HogReading
    snapshot: Snapshot

    @property
    def box(self) -> Box:
        return self.hog.box


@dataclass(eq=False)
class StillPig(_Seen):
    since: float
    lay_there: bool  # before anything last moved, so it has only been noticed


class StillPigs:
    """Found now and then by the networks, and checked in every frame against how they looked."""

    def __init__(self) -> None:
        self.pigs: list[StillPig] = []
        self._frames: deque[Frame] = deque()  # the newest first

    def keep(self, frame: Frame) -> None:
        self._frames.appendleft(frame)
        while self._frames[-1].time < frame.time - _KEPT_SECONDS:
            self._frames.pop()

    def check(self) -> None:
        self.pigs = [pig for pig in self.pigs if pig.snapshot.matches(self._frames[0].pixels)]

    def add(self, hogs: Sequence[HogReading], before: Frame) -> list[StillPig]:
        """Take in, and give back, the pigs of the newest frame. `before` is the table when last quiet."""
        others, found = list(self.pigs), []
        for hog in hogs:
            twin = max(others, key=lambda pig: pig.box.iou(hog.box), default=None)
            if twin and twin.box.iou(hog.box) > 0.5:
                others.remove(twin)
                twin.hog = hog
                found.append(twin)
            else:
                snapshot = Snapshot(self._frames[0].pixels, hog.box)
                found.append(
                    StillPig(hog, snapshot, self._still_since(snapshot), snapshot.matches(before.pixels))
                )
        # One that is not found again where another now is, was a poor outline of the same pigs.
        self.pigs = found + [
            pig for pig in others if all(pig.box.shared_area(hog.box) < 0.5 * pig.box.area for hog in hogs)
        ]
        return found

    def _still_since(self, snapshot: Snapshot) -> float:
        since = self._frames[0].time
        for frame in self._frames:
            if not snapshot.matches(frame.pixels):
                break
            since = frame.time
        return since


@dataclass(eq=False)
class Spot(_Seen):
    """Where a pig came to rest, and what has been seen there since."""

    left_at: float = math.inf  # when it stopped looking as it did
    touched: bool = False  # by a hand, as it did so
    vacated: bool = False  # seen with neither the pig nor a hand there

    def watch(self, frame: Frame, changes: Changes, glimpsed: Sequence[Box] | None) -> None:
        """`glimpsed` is where the networks see pigs, if they have looked at this frame."""
        if self.snapshot.matches(frame.pixels):
            if not self.vacated:
                self.left_at, self.touched = math.inf, False
            return
        self.left_at = min(self.left_at, frame.time)
        if frame.time - self.left_at < _MOMENT:
            self.touched |= changes.hand_near(self.box, 0.3)
        elif glimpsed is not None and not changes.hand_near(self.box, 0):
            self.vacated |= all(box.apart(self.box) > NEAR for box in glimpsed)
