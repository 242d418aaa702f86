"""Gathering all that a decision rests on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from ..scene.motion import changed_pixels
from .arrivals import Arrival, arrivals_of
from .changes import Changes
from .observer import Observer
from .resting import RestingPig
from .thresholds import FLIGHT, PACE, REACH
from .tracks import Track
from .trails import Trail

_RELIT = 0.4  # the share of the picture that has changed


@dataclass(frozen=True)
class Evidence:
    time: float
    tracks: Sequence[Track]
    arrivals: Sequence[Arrival]
    strays: Sequence[Trail]  # of things that flew, and didn't end as one of those pigs
    rolled_for: float  # the seconds of the longest flight
    calm: float  # seconds with no hand in view and nothing flying
    waited: float  # seconds since the first of the pigs came to rest
    visit: int | None  # of the hand that is in view
    is_in_reach: bool  # whether a hand is still at a pig that has moved
    has_extra_pig: bool  # whether a third one flew in

    @classmethod
    def of(cls, observer: Observer, pigs: Sequence[RestingPig], is_final: bool) -> Self:
        """Where it `is_final`, there is nothing more to wait for."""
        frame, settled, motion, tracks = (
            observer.frame,
            observer.resting.settled,
            observer.motion,
            observer.tracks,
        )
        is_relit = bool(changed_pixels(frame.thumbnail, settled.thumbnail).mean() > _RELIT)
        moved = [pig for pig in pigs if pig.since > settled.time]
        # What moved before a hand had taken any pig was the hand's doing.
        taken_at = min((track.emptied_at for track in tracks if track.is_taken), default=-math.inf)
        rested_at = min((pig.since for pig in moved), default=motion.flight_at)
        start = max(settled.time, taken_at, rested_at - FLIGHT.longest)
        flights = {trail: trail.flight().start for trail in motion.trails if trail.moved_at > settled.time}
        calm = frame.time - max(motion.hand_at, motion.flight_at, rested_at)
        return cls(
            frame.time,
            tracks,
            arrivals_of(tracks, pigs, frame.pixels, is_relit),
            strays=[
                trail
                for trail, launch in flights.items()
                if start < launch < math.inf and all(trail.box.apart(pig.box) > 1 for pig in pigs)
            ],
            rolled_for=max((pig.since - pig.approach.flight.start for pig in moved), default=0),
            calm=math.inf if is_final else calm,
            waited=math.inf if is_final else frame.time - rested_at,
            visit=motion.visit if observer.changes.has_hand else None,
            is_in_reach=not is_final
            and any(_is_in_reach(pig, observer.changes, frame.time) for pig in moved),
            has_extra_pig=any(pig in moved and pig.approach.flight.length > FLIGHT.sure for pig in pigs[2:]),
        )


def _is_in_reach(pig: RestingPig, changes: Changes, time: float) -> bool:
    """A hand that stays beside a pig is soon passed over, but not a palm that is all around it."""
    is_awaited = time - pig.since < PACE.most_for_hand or changes.is_a_hand(pig.box.widened(0.7))
    return is_awaited and changes.hand_gap(pig.box) < REACH.touch
