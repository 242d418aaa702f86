"""A track for each pig in play: its state, the evidence that moved it there, and where it last lay."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from ...core.geometry import Box
from .changes import Changes
from .resting import RestingPig
from .thresholds import FLIGHT, REACH
from .trails import MotionHistory

Explain = Callable[[str], None]


class TrackState(StrEnum):
    RESTING = "resting"
    HIDDEN = "hidden"  # covered, blurred or moved: its place hasn't been seen empty
    HELD = "held"
    FLYING = "flying"
    GONE = "gone"


@dataclass(eq=False)
class Track:
    name: str
    explain: Explain
    state: TrackState = TrackState.GONE
    spot: RestingPig | None = None  # as it lay at the last decision
    put_down_at: float = -math.inf  # if a hand left it there
    # What has been seen since the last decision.
    left_at: float = -math.inf  # when it stopped looking as it did
    emptied_at: float = -math.inf  # when its place was first seen with neither it nor a hand there
    touched: bool = False  # by a hand, as it left
    pause: float = 0.0  # between the two frames in which it did so
    flew_at: float = -math.inf  # when something last flew that may have been it

    @property
    def is_away(self) -> bool:
        return self.state not in (TrackState.RESTING, TrackState.HIDDEN)

    @property
    def is_taken(self) -> bool:
        return self.touched and self.is_away

    def rest(self, pig: RestingPig, reason: str) -> None:
        self.spot, self.touched, self.left_at, self.emptied_at = pig, False, math.inf, math.inf
        self.flew_at = -math.inf
        self._become(TrackState.RESTING, reason)

    def lose(self, reason: str) -> None:
        self.spot, self.touched, self.flew_at = None, False, -math.inf
        self.left_at = self.emptied_at = -math.inf
        self._become(TrackState.GONE, reason)

    def update(
        self, time: float, changes: Changes, motion: MotionHistory, glimpsed: Sequence[Box] | None
    ) -> None:
        """`glimpsed` is where the networks see pigs, if they have looked at this frame."""
        if (spot := self.spot) and spot.is_visible:
            if not self.is_taken:
                self.rest(spot, "it lies as it did")
        elif spot and not self.is_away:
            if self.state is TrackState.RESTING:
                self.left_at, self.pause = time, motion.samples[-1].pause
            self.touched |= changes.hand_gap(spot.box) < REACH.touch
            self._become(
                TrackState.HIDDEN, "a hand covers it" if self.touched else "it doesn't look as it did"
            )
            if (
                glimpsed is not None
                and spot.may_have_gone(changes)
                and all(box.apart(spot.box) > REACH.topple for box in glimpsed)
            ):
                self.emptied_at = time
                if self.touched:
                    self._become(TrackState.HELD, "a hand has left its place empty")
                else:
                    self._become(TrackState.GONE, "its place is empty, and no hand was seen there")
        if self.is_away and motion.flight_at == time > self.emptied_at + 0.1:
            self.flew_at = time
            self._become(TrackState.FLYING, "something is moving clear of any hand")
        elif self.state is TrackState.FLYING and time - self.flew_at > FLIGHT.longest:
            self._become(TrackState.HELD if self.touched else TrackState.GONE, "no pig has landed")

    def _become(self, state: TrackState, reason: str) -> None:
        if state is not self.state:
            self.state = state
            self.explain(f"{self.name}: {state}, as {reason}")
