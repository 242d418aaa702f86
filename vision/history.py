"""The last few seconds of hands and loose things, and what they tell of how a pig got where it is."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.geometry import Box
from .changes import Changes

_SECONDS = 4.0
# In pig lengths: how far a hand is from a pig that it may hold, and from a thing that it surely doesn't.
_REACH, _CLEAR = 0.4, 0.15
_JUST_LEFT = 0.35  # seconds after a hand, in which a pig that turns up was under it
_IN_ITS_PATH = 0.17  # seconds before or after a hand, in which a thing at the same place was a fingertip
_LONGEST_ROLL = 1.5  # seconds before its rest, in which a pig's flight is looked for
_SHORTEST_FLIGHT = 0.06  # seconds: less may be a flicker


@dataclass(frozen=True)
class Hop:
    """A loose thing, clear of any hand, that was gone from there in the next picture."""

    time: float
    next_time: float
    box: Box
    leaving: bool  # it was heading out of the picture, and wasn't seen again


class History:
    def __init__(self) -> None:
        self._seen: deque[tuple[float, Changes]] = deque()
        self.hops: list[Hop] = []

    def add(self, time: float, changes: Changes, lying: Sequence[Box], comparable: bool) -> None:
        """Changes from a new backdrop aren't `comparable` with the last: what it took in has not moved."""
        if self._seen and comparable:
            then, before = self._seen[-1]
            self.hops += [
                Hop(then, time, thing, self._is_leaving(thing, changes))
                for thing in before.things
                if not _is_among(thing, changes.things)
                and all(pig.apart(thing) > 0.5 for pig in lying)
                and self._was_clear(thing, then)
            ]
        self._seen.append((time, changes))
        while self._seen[0][0] < time - _SECONDS:
            self._seen.popleft()
        self.hops = [
            hop
            for hop in self.hops
            if hop.time > time - _SECONDS
            and not (hop.time > time - _IN_ITS_PATH and changes.hand_near(hop.box, 0))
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
        seconds = sum({hop.time: min(hop.next_time - hop.time, 0.1) for hop in hops}.values())
        # Hops far away are this pig's only if they lead somewhere.
        leads_on = any(
            hop.box.apart(pig) < 3 or any(hop.next_time == other.time for other in hops) for hop in hops
        )
        return seconds >= _SHORTEST_FLIGHT and leads_on

    def came_from_a_hand(self, pig: Box, rest: float) -> bool:
        """Whether a hand was at the pig as it stopped, or it was there as soon as a hand had gone."""
        touches = [time for time, seen in self._seen if time <= rest + 0.1 and seen.hand_near(pig, _REACH)]
        if not touches:
            return False
        # The networks may be slow to make out a pig that has lain there ever since.
        between = [_is_among(pig, seen.things) for time, seen in self._seen if touches[-1] < time < rest]
        return rest - touches[-1] < _JUST_LEFT or sum(between) >= 0.7 * len(between) > 0

    def _was_clear(self, thing: Box, time: float) -> bool:
        lately = (seen for then, seen in self._seen if then > time - _IN_ITS_PATH)
        return not self._seen[-1][1].hand_near(thing, _CLEAR) and not any(
            seen.hand_near(thing, 0) for seen in lately
        )

    def _is_leaving(self, thing: Box, after: Changes) -> bool:
        now, earlier = self._seen[-1][1].things, self._seen[-2][1].things if len(self._seen) > 1 else ()
        origins = [other for other in earlier if not _is_among(other, now)]
        origin = min(origins, key=lambda other: math.dist(other.centre, thing.centre), default=None)
        if origin is None:
            return False
        step = np.subtract(thing.centre, origin.centre)
        ahead = np.reshape(thing.widened(0.3), (2, 2)) + 1.5 * step
        heads_out = ((ahead[0] < 0) & (step < 0)) | ((ahead[1] > after.size) & (step > 0))
        reach = 1.5 * np.linalg.norm(step) + thing.span
        next_ones = (other for other in after.things if not _is_among(other, now))
        return bool(heads_out.any()) and all(
            math.dist(other.centre, thing.centre) > reach for other in next_ones
        )


def _is_among(thing: Box, others: tuple[Box, ...]) -> bool:
    return any(thing.apart(other) < 0.3 for other in others)
