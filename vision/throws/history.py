"""The last few seconds of hands and loose things, and what they tell of how a pig got where it is."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...core.geometry import Box, unit
from .changes import Changes

_SECONDS = 4.0
# In pig lengths: how far a hand is from a pig that it may hold, and from a thing that it surely doesn't.
_REACH, _CLEAR = 0.4, 0.15
_JUST_LEFT = 0.35  # seconds after a hand, in which a pig that turns up was under it
# Seconds before and after a hand, in which a thing at the same place was a fingertip, or held by one.
_AHEAD_OF_IT, _BEHIND_IT = 0.45, 0.17
_LONGEST_ROLL = 1.5  # seconds before its rest, in which a pig's flight is looked for
_LONGEST_LEG, _HEADS_THERE = 0.21, 0.75  # seconds between two hops of a flight, and a cosine
_SLOW_CAMERA = 0.06  # seconds between two pictures


@dataclass(frozen=True)
class Hop:
    """A loose thing, clear of any hand, that has gone from where it was."""

    time: float
    next_time: float  # of the picture that it was gone from
    box: Box
    leaving: bool  # it was heading out of the picture, and wasn't seen again


class History:
    def __init__(self) -> None:
        self._seen: deque[tuple[float, Changes]] = deque()
        self.hops: list[Hop] = []
        # Where each thing was first seen, so that a slow one makes hops too; and where things lately were.
        self._anchors: dict[Box, Changes] = {}
        self._left: list[tuple[float, Box]] = []

    def add(self, time: float, changes: Changes, lying: Sequence[Box], comparable: bool) -> None:
        """Changes from a new backdrop aren't `comparable` with the last: what it took in has not moved."""
        then, anchors = self._seen[-1][0] if self._seen else time, self._anchors if comparable else {}
        gone, kept = (
            [box for box in anchors if _is_among(box, changes.things) is there] for there in (False, True)
        )
        new = [thing for thing in changes.things if not _is_among(thing, kept)]
        self.hops += [
            Hop(then, time, box, self._is_leaving(box, new, changes.size))
            for box in gone
            if all(pig.apart(box) > 0.5 for pig in lying)
            and self._was_clear(box, then)
            and not _went_with_a_hand(box, anchors[box], new, changes)
        ]
        self._anchors = {box: anchors[box] for box in kept} | dict.fromkeys(new, changes)
        self._left = [(when, box) for when, box in self._left if when > time - 0.15] + [
            (time, box) for box in gone
        ]
        self._seen.append((time, changes))
        while self._seen[0][0] < time - _SECONDS:
            self._seen.popleft()
        self.hops = [
            hop
            for hop in self.hops
            if hop.time > time - _SECONDS
            and not (hop.time > time - _AHEAD_OF_IT and changes.hand_near(hop.box, 0))
        ]

    def flight(self, pig: Box, rest: float) -> list[Hop]:
        """The hops that may have been this pig's, on its way to where it came to rest."""
        return [
            hop
            for hop in self.hops
            if rest - _LONGEST_ROLL < hop.time < rest
            and 0.35 < hop.box.span / pig.span < 4
            and hop.box.apart(pig) > 0.3
        ]

    def was_seen_flying(self, pig: Box, rest: float) -> bool:
        hops = self.flight(pig, rest)
        # A lone hop may be a flicker, unless it is all that a slow camera could catch, and near the pig.
        caught = any(hop.box.apart(pig) < 3 and hop.next_time - hop.time >= _SLOW_CAMERA for hop in hops)
        return caught or any(_is_a_leg(hop, later, pig) for hop in hops for later in hops)

    def has_a_trail(self) -> bool:
        """Whether three hops came in quick succession."""
        return any(
            0 < later.time - hop.time < 2 * _LONGEST_LEG
            for hop, later in zip(self.hops, self.hops[2:], strict=False)
        )

    def rolled_for(self) -> float:
        """The seconds of the last unbroken run of hops."""
        start = end = self.hops[-1].time if self.hops else 0
        for hop in reversed(self.hops):
            start = hop.time if start - hop.time < 2 * _LONGEST_LEG else start
        return end - start

    def came_from_a_hand(self, pig: Box, rest: float) -> bool:
        """Whether a hand was at the pig as it stopped, or it was there as soon as a hand had gone."""
        touches = [time for time, seen in self._seen if time <= rest + 0.1 and seen.hand_near(pig, _REACH)]
        if not touches:
            return False
        # The networks may be slow to make out a pig that has lain there ever since.
        between = [_is_among(pig, seen.things) for time, seen in self._seen if touches[-1] < time < rest]
        return rest - touches[-1] < _JUST_LEFT or sum(between) >= 0.7 * len(between) > 0

    def _was_clear(self, thing: Box, time: float) -> bool:
        lately = (seen for then, seen in self._seen if then > time - _BEHIND_IT)
        return not self._seen[-1][1].hand_near(thing, _CLEAR) and not any(
            seen.hand_near(thing, 0) for seen in lately
        )

    def _is_leaving(self, thing: Box, new: Sequence[Box], size: tuple[int, int]) -> bool:
        origin = min((box for _, box in self._left), key=thing.apart, default=None)
        if origin is None:
            return False
        step = np.subtract(thing.centre, origin.centre)
        ahead = np.reshape(thing.widened(0.4), (2, 2)) + 1.5 * step
        heads_out = ((ahead[0] < 0) & (step < 0)) | ((ahead[1] > size) & (step > 0))
        moves = (np.subtract(other.centre, thing.centre) for other in new)
        reach = 1.5 * np.linalg.norm(step) + 0.3 * thing.span
        return bool(heads_out.any()) and not any(
            move @ step > 0 and np.linalg.norm(move) < reach for move in moves
        )


def _is_a_leg(hop: Hop, later: Hop, pig: Box) -> bool:
    """Whether they may be one thing, on its way to the pig. A finger's shadow passes it by."""
    step, ahead = (unit(np.subtract(box.centre, hop.box.centre)) for box in (later.box, pig))
    is_near = later.box.apart(pig) < 3 or later.time == hop.next_time
    return 0 < later.time - hop.time < _LONGEST_LEG and is_near and bool(step @ ahead > _HEADS_THERE)


def _went_with_a_hand(thing: Box, then: Changes, new: Sequence[Box], now: Changes) -> bool:
    later = min(new, key=thing.apart, default=None)
    return later is not None and now.hand_has_moved(then, np.subtract(later.centre, thing.centre))


def _is_among(thing: Box, others: Sequence[Box]) -> bool:
    return any(thing.apart(other) < 0.3 for other in others)
