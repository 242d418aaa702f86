"""The one decision on what has just settled: a throw, an unsure one, more of the last, or none."""

import math
from enum import StrEnum
from typing import NamedTuple

from ...rules.hogs import Place
from .arrivals import Arrival, How
from .evidence import Evidence
from .thresholds import AMENDING, FLIGHT, PACE, REACH


class Call(StrEnum):
    THROWN = "thrown"
    UNSURE = "unsure"
    SAME_THROW = "the same throw"
    HANDLED = "handled"
    UNCHANGED = "no throw"
    WAIT = "waiting"


class Decision(NamedTuple):
    call: Call
    reason: str


class OpenThrow(NamedTuple):
    """The last throw, which may still go on."""

    time: float = -math.inf  # of its verdict
    slowness: float = 1.0  # of its roll
    visit: int | None = None  # of the hand that was in view then


def decide(evidence: Evidence, last: OpenThrow) -> Decision:
    decision = _by_arrivals(evidence, last)
    # However a hand seems to have left the pigs, a flight at that time speaks against it.
    if decision.call is Call.HANDLED and _has_flown(evidence):
        return Decision(Call.UNSURE, "A hand was at the pigs, but something flew as well.")
    return decision


def _has_flown(evidence: Evidence) -> bool:
    if any(each.how is How.CARRIED for each in evidence.arrivals):
        return False
    return any(evidence.time - track.flew_at < FLIGHT.lately for track in evidence.tracks)


def _by_arrivals(evidence: Evidence, last: OpenThrow) -> Decision:
    arrivals = evidence.arrivals
    new, hows = [each for each in arrivals if each.is_new], {each.how for each in arrivals}
    if evidence.is_in_reach and hows & {How.FROM_HAND, How.CARRIED, How.TURNED} and How.FLEW not in hows:
        return Decision(Call.WAIT, "A hand is still at a pig.")
    if reason := _why_it_goes_on(evidence, last):
        return Decision(Call.SAME_THROW, reason)
    if len(new) == 2 and _lie_as_if_set_down(*new):
        return Decision(Call.UNSURE, "The hand hid the pigs as they fell, and they lie as if set down.")
    if How.FLEW in hows:
        return Decision(Call.THROWN, "A pig was seen to fly.")
    if len(new) == 2 and How.APPEARED not in hows and not _came_together(*new):
        if hows == {How.FROM_HAND} and _came_together(*new, one_visit=REACH.slow_visit):
            return Decision(Call.UNSURE, "One hand uncovered the pigs slowly, and no flight was seen.")
        return Decision(Call.HANDLED, "The pigs were set down one at a time.")
    if How.AFTER_GAP in hows:
        return Decision(Call.UNSURE, "The picture skipped, so no flight was seen.")
    if new and all(each.how is How.CARRIED for each in new):
        return Decision(Call.HANDLED, "A hand was seen to carry the pigs.")
    if new:
        return _both_turned_up(*new) if len(new) == 2 else _one_turned_up(new[0], evidence)
    is_a_pig = any(track.is_taken for track in evidence.tracks) or (
        arrivals and any(each.is_pig for each in evidence.strays)
    )
    if is_a_pig and sum(trail.flight().length for trail in evidence.strays) > FLIGHT.lost:
        if evidence.calm < PACE.for_clear_look:
            return Decision(Call.WAIT, "Something flew, and may yet land.")
        if any(each.is_pig and each.has_left_the_view for each in evidence.strays):
            return Decision(Call.THROWN, "A pig flew out of view.")
        return Decision(Call.UNSURE, "Something flew, but no pig was seen to land.")
    if evidence.has_extra_pig:
        return Decision(Call.UNSURE, "More pigs were thrown in beside the two that lay there.")
    if How.TURNED in hows:
        return Decision(Call.HANDLED, "A pig was turned where it lay.")
    return Decision(Call.UNCHANGED, "No pig has been picked up and come back.")


def _why_it_goes_on(evidence: Evidence, last: OpenThrow) -> str | None:
    new, hows = [each for each in evidence.arrivals if each.is_new], {each.how for each in evidence.arrivals}
    taken = [track for track in evidence.tracks if track.is_taken and track.left_at > last.time]
    since = (evidence.time - last.time) / last.slowness
    if since > AMENDING.topple or hows & {How.TURNED, How.CARRIED}:
        return None
    if evidence.time - last.time < AMENDING.any_pig and How.FLEW in hows:
        return "A pig has rolled on."
    if taken or any(each.track.left_at > last.time for each in new):
        return None
    if not new:  # A hand that has come since may have moved a pig without seeming to touch it.
        return (
            "No pig has been picked up since the verdict." if evidence.visit in (None, last.visit) else None
        )
    if How.FROM_HAND in hows:
        is_thrower = all(each.pig.approach.visit in (last.visit, None) for each in new)
        return "The hand has uncovered the missing pig." if is_thrower else None
    return "The missing pig has turned up." if since < AMENDING.second_pig else None


def _both_turned_up(first: Arrival, second: Arrival) -> Decision:
    if How.APPEARED in (first.how, second.how):
        if _came_together(first, second) or first.how is second.how:
            return Decision(Call.THROWN, "A pig came to rest where no hand had been.")
        return Decision(Call.UNSURE, "One pig came from a hand, and no flight was seen.")
    return Decision(Call.THROWN, "Both pigs came from one visit of a hand, too far apart to be set down.")


def _lie_as_if_set_down(first: Arrival, second: Arrival) -> bool:
    """Side by side, from one hand at one time, after no more of a flight than an opening hand gives."""
    pigs = first.pig, second.pig
    return (
        first.pig.box.apart(second.pig.box) < REACH.one_hand
        and _came_together(first, second)
        and any(pig.approach.visit is not None for pig in pigs)
        and all(pig.approach.flight.length < FLIGHT.sure_by_hand for pig in pigs)
    )


def _came_together(first: Arrival, second: Arrival, *, one_visit: float = REACH.one_visit) -> bool:
    one, other = first.pig.approach, second.pig.approach
    if one.follows_lost_frames and other.follows_lost_frames:
        return True
    is_one_visit = len({one.visit, other.visit} - {None}) < 2
    return abs(one.free_at - other.free_at) < (one_visit if is_one_visit else REACH.together)


def _one_turned_up(new: Arrival, evidence: Evidence) -> Decision:
    spot, other = new.track.spot, next((each for each in evidence.arrivals if each is not new), None)
    if not other:
        if any(trail.has_left_the_view or trail.flight().length > FLIGHT.lost for trail in evidence.strays):
            return Decision(Call.THROWN, "One pig turned up as the other flew out of sight.")
        is_same_visit = evidence.visit == new.pig.approach.visit
        most = PACE.most_for_visit if is_same_visit and evidence.visit else PACE.most_for_second_pig
        if evidence.calm < PACE.for_second_pig and evidence.waited < most and not _has_flown(evidence):
            return Decision(Call.WAIT, "One pig has turned up with no flight seen; the other may follow.")
        return Decision(Call.UNSURE, "Only one pig turned up, and no flight was seen.")
    if new.how is How.APPEARED:
        if new.track.touched or new.pig.approach.flight.length:
            return Decision(Call.THROWN, "A pig came to rest where no hand had been.")
        return Decision(Call.UNSURE, "A pig turned up, but no flight was seen.")
    if other.track.put_down_at > new.track.left_at:
        return Decision(Call.HANDLED, "The pigs were set down one at a time.")
    if other.how is not How.KNOCKED and (spot is None or spot.hog.place is Place.ESCAPED):
        return Decision(Call.HANDLED, "An escaped pig was fetched back.")
    return Decision(Call.UNSURE, "The hand hid the pig as it fell.")
