"""Giving each pig at rest to a track, and saying how it got there."""

import math
from collections.abc import Sequence
from enum import StrEnum
from itertools import permutations
from typing import NamedTuple

import numpy as np

from ...core.geometry import Array
from .resting import RestingPig
from .thresholds import FLIGHT, REACH
from .tracks import Track

_SLID_LOOK = 0.8  # the likeness of a pig that has only slid


class How(StrEnum):
    STAYED = "lies where it lay"
    KNOCKED = "moved without being picked up"
    TURNED = "was turned by a hand"
    FLEW = "flew"
    CARRIED = "was carried there"
    FROM_HAND = "turned up from a hand"
    APPEARED = "turned up with no hand near"
    AFTER_GAP = "turned up after lost frames"


class Arrival(NamedTuple):
    track: Track
    pig: RestingPig
    how: How

    @property
    def is_new(self) -> bool:
        """Whether it has been away, and come back."""
        return self.how not in (How.STAYED, How.KNOCKED, How.TURNED)

    def __str__(self) -> str:
        return f"{self.track.name} {self.how}" + (
            f" {self.pig.approach.flight.length:.1f} lengths" if self.how is How.FLEW else ""
        )


def arrivals_of(
    tracks: Sequence[Track], pigs: Sequence[RestingPig], picture: Array, is_relit: bool
) -> list[Arrival]:
    """One for each of the first two pigs, in their order."""
    pigs = pigs[:2]
    owners = min(permutations(tracks, len(pigs)), key=lambda owners: sum(map(_distance, owners, pigs)))
    pairs = list(zip(owners, pigs, strict=True))
    alike = [_looks_the_same(track, pig, picture, is_relit) for track, pig in pairs]
    if len(pigs) == sum(track.spot is not None for track in tracks) and all(alike) and _slid_together(pairs):
        return [Arrival(track, pig, How.STAYED) for track, pig in pairs]
    hows = [_how(*pair, owners, is_alike) for pair, is_alike in zip(pairs, alike, strict=True)]
    arrivals = list(map(Arrival, owners, pigs, hows))
    if not any(each.is_new or each.how is How.TURNED for each in arrivals):
        arrivals = _with_none_thrown(arrivals)
    if len(arrivals) == 2 and all(each.how is not How.STAYED for each in arrivals):
        # A hand that only turns one pig leaves the other as it lay.
        arrivals = [each._replace(how=How.FROM_HAND) if each.how is How.TURNED else each for each in arrivals]
    return arrivals


def _with_none_thrown(arrivals: list[Arrival]) -> list[Arrival]:
    """No pig came to knock the others. A hand moved them, or a picture that froze hid their throw."""
    jumps = [
        each.pig.box.apart(each.track.spot.box) - FLIGHT.topple_speed * each.track.pause
        for each in arrivals
        if each.how is How.KNOCKED and each.track.spot and each.pig.since <= each.track.left_at
    ]
    # From one frame to the next a pig may topple, but not far, and it moves only a pig that it touches.
    are_apart = len(jumps) == 2 and not arrivals[0].pig.box.shared_area(arrivals[1].pig.box)
    has_frozen = are_apart or sum(jumps) > REACH.topple
    return [
        each._replace(how=How.TURNED if each.track.touched else How.AFTER_GAP if has_frozen else each.how)
        if each.how is How.KNOCKED
        else each
        for each in arrivals
    ]


def _how(track: Track, pig: RestingPig, owners: Sequence[Track], is_alike: bool) -> How:
    if pig.lay_there or (track.spot is pig and not track.is_away):
        return How.STAYED
    if how := _without_being_picked_up(track, pig, owners, is_alike):
        return how
    if pig.approach.flight.length >= (FLIGHT.sure if pig.approach.visit is None else FLIGHT.sure_by_hand):
        return How.FLEW
    if pig.approach.visit is not None:
        return (
            How.CARRIED
            if pig.approach.was_carried and not pig.approach.follows_lost_frames
            else How.FROM_HAND
        )
    return How.AFTER_GAP if pig.approach.follows_lost_frames else How.APPEARED


def _without_being_picked_up(
    track: Track, pig: RestingPig, owners: Sequence[Track], is_alike: bool
) -> How | None:
    """How the pig got here from its track's last place, unless it was away in between."""
    flight = pig.approach.flight
    launch = min(flight.start, pig.since)
    absence = launch - track.left_at
    was_away = track.emptied_at < launch - 0.1 and absence > REACH.brief
    if not (spot := track.spot) or (was_away and (track.touched or pig.approach.visit is not None)):
        return None
    distance = pig.box.apart(spot.box)
    is_near = distance < REACH.topple and (flight.length < FLIGHT.sure or absence < REACH.brief)
    if is_near and is_alike and not (track.touched and distance > REACH.nudge):
        return How.STAYED
    was_left_lying = any(other.emptied_at < track.left_at for other in owners)
    # The hand that throws one pig often hides the other just as that is hit.
    if was_left_lying and absence < 2 * REACH.brief and distance < REACH.knock:
        return How.KNOCKED
    if track.pause > FLIGHT.lost_throw or (pig.approach.follows_lost_frames and absence > FLIGHT.lost_throw):
        return None
    if (
        track.touched
        and len(owners) == 2
        and distance < 1
        and pig.hog.pose is spot.hog.pose
        and flight.length < FLIGHT.sure
    ):
        return How.KNOCKED  # A pig that is thrown seldom lands on its own place in its own pose.
    if track.touched:
        return How.TURNED if is_near else None
    return How.KNOCKED if (is_near and not was_away) or absence < REACH.brief else None


def _distance(track: Track, pig: RestingPig) -> float:
    """A pig is likeliest to have come from a place that is near, that wasn't seen empty, and in its pose."""
    if track.spot is None or (track.touched and track.emptied_at < pig.since - 0.1):
        return math.sqrt(REACH.knock)
    distance = pig.box.apart(track.spot.box)
    was_there_already = distance > REACH.topple and pig.since < track.left_at
    return (
        math.sqrt(distance) + 10 * was_there_already + 0.3 * (pig.hog.pose is not track.spot.hog.pose) - 0.3
    )


def _looks_the_same(track: Track, pig: RestingPig, picture: Array, is_relit: bool) -> bool:
    if not (spot := track.spot):
        return False
    # Other light, poor focus or a neighbour that has moved all change its look, but not its box.
    is_obscured, overlap = is_relit or (track.is_away and not track.touched), spot.box.iou(pig.box)
    if (is_obscured and overlap > 0.7) or (pig.hog.pose is spot.hog.pose and overlap > 0.8):
        return True
    return spot.first_look.find(picture, pig.box.centre, 0.15)[0] > _SLID_LOOK


def _slid_together(pairs: Sequence[tuple[Track, RestingPig]]) -> bool:
    """With a nudged tray or a knocked camera, the pigs are soon found again, and have all moved alike."""
    moves = [
        np.subtract(pig.box.centre, track.spot.box.centre) / pig.box.span
        for track, pig in pairs
        if track.spot and not (track.is_away and pig.since - track.left_at > 2 * REACH.brief)
    ]
    return 0 < len(moves) == len(pairs) and bool(np.linalg.norm(moves[0] - moves[-1]) < 0.5)
