"""A track for each pig in play: its state, the evidence that moved it there, and where it last lay."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from ...core.frames import Frame
from ...core.geometry import Array, Box, fill
from ...core.reading import HogReading
from ..scene.motion import SAME_LOOK, Snapshot
from .changes import Changes
from .thresholds import FLIGHT, REACH
from .trails import Approach, Motion

Explain = Callable[[str], None]
# Likenesses: of a pig that has only slid, of one in other light, and of a place that no longer holds it.
_SLID_LOOK, _RELIT_LOOK, _OTHER_LOOK = 0.8, 0.4, 0.7
_SAME_OUTLINE = 0.82  # IoU


class RestingPig:
    """A pig that the networks found, followed from then on by its look alone, through any sway."""

    def __init__(self, hog: HogReading, frames: Sequence[Frame]) -> None:
        """`frames` are the last few, the newest first: they tell how long it has been still."""
        self.hog, self.snapshot = hog, Snapshot(frames[0].pixels, hog.box)
        self.first_look = self.snapshot  # kept while it stays, so that a slow topple adds up
        self.likeness, self.since = 1.0, frames[0].time
        self.lay_there = False  # at the last decision already, so that it has only been noticed
        self.approach = Approach()
        self._centre = centre = np.array(hog.box.centre)
        for frame in frames[1:]:
            likeness, shift = self.snapshot.find(frame.pixels, tuple(centre))
            if likeness <= SAME_LOOK:
                break
            self.since, centre = frame.time, centre + shift
        self.seen_at = frames[0].time

    @property
    def box(self) -> Box:
        return self.hog.box

    @property
    def is_visible(self) -> bool:
        return self.likeness > SAME_LOOK

    def follow(self, frame: Frame) -> None:
        reach = 0.1 if self.is_visible else 0.3
        self.likeness, shift = self.snapshot.find(frame.pixels, tuple(self._centre), reach)
        if self.is_visible:
            self.seen_at = frame.time
            if np.abs(shift).max() > 0.02 * self.box.span:
                outline = tuple(map(tuple, (self.hog.outline + shift).tolist()))
                self.hog = replace(self.hog, box=self.box.shifted(shift), outline=outline)
                self._centre = self._centre + shift

    def is_like(self, other: "RestingPig", picture: Array) -> bool:
        """Whether the other is this one, having only slid, or being in other light or focus."""
        likeness = self.first_look.find(picture, other.box.centre, 0.15)[0]
        if likeness > _SLID_LOOK or likeness < _RELIT_LOOK:
            return likeness > _SLID_LOOK
        ours, theirs = (
            fill((np.array(pig.hog.outline) - pig.box.centre) * 40 / self.box.span + 32, 64)
            for pig in (self, other)
        )
        return np.count_nonzero(ours & theirs) > _SAME_OUTLINE * np.count_nonzero(ours | theirs)


class State(StrEnum):
    RESTING = "resting"
    HIDDEN = "hidden"  # covered, blurred or moved: its place hasn't been seen empty
    HELD = "held"
    FLYING = "flying"
    GONE = "gone"


@dataclass(eq=False)
class Track:
    name: str
    explain: Explain
    state: State = State.GONE
    spot: RestingPig | None = None  # as it lay at the last decision
    put_down_at: float = -math.inf  # if a hand left it there
    # What has been seen since then.
    left_at: float = -math.inf  # when it stopped looking as it did
    emptied_at: float = -math.inf  # when its place was first seen with neither it nor a hand there
    touched: bool = False  # by a hand, as it left
    left_unseen: bool = False  # while frames were lost
    flew_at: float = -math.inf  # when something last flew that may have been it

    @property
    def is_away(self) -> bool:
        return self.state not in (State.RESTING, State.HIDDEN)

    def rest(self, pig: RestingPig, reason: str) -> None:
        self.spot, self.touched, self.left_at, self.emptied_at = pig, False, math.inf, math.inf
        self.flew_at = -math.inf
        self._become(State.RESTING, reason)

    def lose(self, reason: str) -> None:
        self.spot, self.touched, self.flew_at = None, False, -math.inf
        self.left_at = self.emptied_at = -math.inf
        self._become(State.GONE, reason)

    def update(self, time: float, changes: Changes, motion: Motion, glimpsed: Sequence[Box] | None) -> None:
        """`glimpsed` is where the networks see pigs, if they have looked at this frame."""
        if (spot := self.spot) and spot.is_visible:
            if not (self.touched and self.is_away):
                self.rest(spot, "it lies as it did")
        elif spot and not self.is_away:
            if self.state is State.RESTING:
                self.left_at, self.left_unseen = time, motion.moments[-1].pause > FLIGHT.lost_throw
            self.touched |= changes.hand_gap(spot.box) < REACH.touch
            self._become(State.HIDDEN, "a hand covers it" if self.touched else "it doesn't look as it did")
            if (
                glimpsed is not None
                and self.may_have_gone(changes)
                and all(box.apart(spot.box) > REACH.topple for box in glimpsed)
            ):
                self.emptied_at = time
                if self.touched:
                    self._become(State.HELD, "a hand has left its place empty")
                else:
                    self._become(State.GONE, "its place is empty, and no hand was seen there")
        if self.is_away and motion.flight_at == time > self.emptied_at + 0.1:
            self.flew_at = time
            self._become(State.FLYING, "something is moving clear of any hand")
        elif self.state is State.FLYING and time - self.flew_at > FLIGHT.longest:
            self._become(State.HELD if self.touched else State.GONE, "no pig has landed")

    def may_have_gone(self, changes: Changes) -> bool:
        """Whether its place is in plain view, and looks quite different."""
        if not (self.state is State.HIDDEN and self.spot):
            return False
        return self.spot.likeness < _OTHER_LOOK and changes.hand_gap(self.spot.box) > 0.6

    def _become(self, state: State, reason: str) -> None:
        if state is not self.state:
            self.state = state
            self.explain(f"{self.name}: {state}, as {reason}")
