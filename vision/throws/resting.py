"""The pigs that lie still. The networks find them, and from then on they are followed by their look alone."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...core.frames import Frame
from ...core.geometry import Box
from ...core.reading import HogReading
from ..scene.motion import SAME_LOOK, Snapshot
from .changes import Changes
from .thresholds import PACE, REACH
from .trails import Approach, MotionHistory

_KEPT_SECONDS = 0.3
_OTHER_LOOK = 0.7  # a likeness
_SWAY, _SWAY_UNSEEN = 0.1, 0.3  # spans that a pig may drift in a frame, and while it is covered


class RestingPig:
    def __init__(self, hog: HogReading, frames: Sequence[Frame]) -> None:
        """`frames` are the last few, the newest first: they tell how long it has been still."""
        self.hog, self.snapshot = hog, Snapshot(frames[0].pixels, hog.box)
        self.first_look = self.snapshot  # kept while it stays, so that a slow topple adds up
        self.likeness, self.since, self.seen_at = 1.0, frames[0].time, frames[0].time
        self.approach = Approach()
        self.lay_there = False  # at the last decision already, so that it has only been noticed
        self._centre = centre = np.array(hog.box.centre)
        for frame in frames[1:]:
            likeness, shift = self.snapshot.find(frame.pixels, tuple(centre), _SWAY)
            if likeness <= SAME_LOOK:
                break
            self.since, centre = frame.time, centre + shift

    @property
    def box(self) -> Box:
        return self.hog.box

    @property
    def is_visible(self) -> bool:
        return self.likeness > SAME_LOOK

    @property
    def may_be_there(self) -> bool:
        return self.is_visible or self.seen_at - self.since >= PACE.rest

    def may_have_gone(self, changes: Changes) -> bool:
        """Whether its place is in plain view, and looks quite different."""
        return self.likeness < _OTHER_LOOK and changes.hand_gap(self.box) > 0.6

    def follow(self, frame: Frame) -> None:
        reach = _SWAY if self.is_visible else _SWAY_UNSEEN
        self.likeness, shift = self.snapshot.find(frame.pixels, tuple(self._centre), reach)
        self.seen_at = frame.time if self.is_visible else self.seen_at
        if self.is_visible and np.abs(shift).max() > 0.02 * self.box.span:
            outline = tuple(map(tuple, (self.hog.outline + shift).tolist()))
            self.hog = replace(self.hog, box=self.box.shifted(shift), outline=outline)
            self._centre = self._centre + shift

    def overlaps(self, box: Box) -> bool:
        return self.box.shared_area(box) > 0.6 * min(self.box.area, box.area)


class RestingPigs:
    def __init__(self, first: Frame, warm_up: float) -> None:
        self.frames = deque[Frame]()  # the newest first
        self.settled, self._warm_until = first, first.time + warm_up  # the frame of the last decision
        self.spares: list[RestingPig] = []  # pigs that are not in play, and things that pass for pigs
        self._pigs: list[RestingPig] = []  # in sight, or covered for now

    @property
    def visible(self) -> list[RestingPig]:
        return [pig for pig in self._pigs if pig.is_visible]

    def keep(self, frame: Frame) -> None:
        self.frames.appendleft(frame)
        while self.frames[-1].time < frame.time - _KEPT_SECONDS:
            self.frames.pop()

    def follow(self, spots: Sequence[RestingPig], motion: MotionHistory, changes: Changes) -> None:
        """`spots` are the pigs as they lay at the last decision, unless they are known to have gone."""
        frame, pigs = self.frames[0], list(dict.fromkeys([*self._pigs, *spots]))
        covered = [pig for pig in pigs if not pig.is_visible]
        for pig in pigs + self.spares:
            pig.follow(frame)
            if frame.time - pig.since < PACE.rest:  # Then it is kept, however long the decision waits.
                pig.approach = motion.approach_to(pig.box, pig.since)
        # A pig that looks as it did outranks what was made of it while it was partly covered.
        sure = [pig for pig in covered if pig.is_visible]
        sure += spots if sum(spot.is_visible for spot in spots) == 2 else []
        pigs = [pig for pig in pigs if pig in sure or not any(each.overlaps(pig.box) for each in sure)]
        self._pigs = [
            pig for pig in pigs if pig.may_be_there and frame.time - pig.seen_at < PACE.for_covered_pig
        ]
        self.spares = [pig for pig in self.spares if pig.is_visible or not pig.may_have_gone(changes)]

    def forget(self, pig: RestingPig) -> None:
        self._pigs = [each for each in self._pigs if each is not pig]

    def take_in(
        self, hogs: Sequence[HogReading], spots: Sequence[RestingPig], motion: MotionHistory
    ) -> list[RestingPig]:
        """The pig for each hog that the networks see in the newest frame."""
        others, found = self.visible, []
        for hog in hogs:
            pig = max(others, key=lambda pig: pig.box.iou(hog.box), default=None)
            if pig and pig.box.iou(hog.box) > 0.5:
                others.remove(pig)
                pig.hog = pig.hog if pig in spots else hog
            else:
                pig = RestingPig(hog, list(self.frames))
                pig.approach = motion.approach_to(pig.box, pig.since)
                pig.lay_there = pig.since <= self._warm_until or (
                    not is_at(pig, spots) and self._was_there(pig, motion)
                )
            found.append(pig)
        # One in sight that is not found again where another now is, was a poor outline of the same pigs.
        poor = [pig for pig in others if any(pig.overlaps(hog.box) for hog in hogs)]
        self._pigs = found + [pig for pig in self._pigs if pig not in found + poor]
        return found

    def _was_there(self, pig: RestingPig, motion: MotionHistory) -> bool:
        has_arrived = any(pig.overlaps(thing) for thing in motion.samples[-1].changes.things)
        likeness, _ = pig.snapshot.find(self.settled.pixels, pig.box.centre, _SWAY_UNSEEN)
        return likeness > SAME_LOOK and not has_arrived

    def set_aside(self, spares: Sequence[RestingPig]) -> None:
        self._pigs, self.spares = [pig for pig in self._pigs if pig not in spares], [*self.spares, *spares]

    def settle(self, in_play: Sequence[RestingPig]) -> None:
        self.spares += [pig for pig in self.visible if pig not in in_play and len(in_play) == 2]
        self._pigs, self.settled = list(in_play), self.frames[0]


def is_at(pig: RestingPig, spots: Sequence[RestingPig]) -> bool:
    return any(spot.box.apart(pig.box) < REACH.topple for spot in spots)
