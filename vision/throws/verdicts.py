"""Calling throws: whether what has just settled is a new one, more of the last, or none."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...core.reading import SURE, Doubt, HogReading, Reading, Throw
from ...rules.hogs import Place
from .arrivals import Arrival

# Seconds after a verdict in which the same throw may go on: with any pig, a missing one, or one that topples.
_SOONEST_RETHROW, _LATEST_SECOND_PIG, _LATEST_TOPPLE = 0.6, 1.8, 4.0
_USUAL_ROLL = 1.0  # seconds: after a longer one, as in slow motion, those are longer too


@dataclass(frozen=True)
class Course:
    """What was seen to happen since the table last settled."""

    arrivals: Sequence[Arrival]  # of each pig at rest
    exits: int = 0  # how many things flew out of view
    lost: bool = False  # a pig flew, but came to rest nowhere in sight
    picked_up: bool = False
    rolled_for: float = 0.0  # seconds


class Caller:
    def __init__(self) -> None:
        self.next_id = 1
        self.set_down = False  # whether pigs have been moved by hand since the last throw
        self._last: Throw | None = None
        self._slowness = 1.0  # of the last throw

    def call(self, time: float, reading: Reading, course: Course) -> Throw | None:
        arrivals, exits = course.arrivals, course.exits
        last, flew = self._last, Arrival.THROWN in arrivals
        by_hand = Arrival.PLACED in arrivals or Arrival.TURNED in arrivals
        if last and not course.picked_up and not self.set_down:
            since, was_short = time - last.time, len(last.reading.hogs) < min(len(reading.hogs), 2)
            fell = Arrival.KNOCKED in arrivals or _lie_otherwise(reading.hogs, last.reading.hogs)
            toppled = (fell or (exits > 0 and len(reading.hogs) < 2)) and not flew and not by_hand
            latest = _LATEST_TOPPLE if toppled else _LATEST_SECOND_PIG if was_short else _SOONEST_RETHROW
            if since < latest * self._slowness and (flew or toppled or (was_short and by_hand)):
                amended = _amended(last, time, _accounted(reading, exits + last.reading.gone), flew)
                self._last = amended or last
                return amended
        if not flew and not course.lost:
            self.set_down |= by_hand
            return None
        # A pig that the hand hid as it fell came with the one that was seen to fly.
        thrown = [arrival in (Arrival.THROWN, Arrival.PLACED) for arrival in arrivals]
        self._last = _throw(
            self.next_id, time, _accounted(reading, exits), thrown, Arrival.KNOCKED in arrivals
        )
        self.next_id, self.set_down = self.next_id + 1, False
        self._slowness = max(course.rolled_for / _USUAL_ROLL, 1)
        return self._last


def _throw(number: int, time: float, reading: Reading, thrown: Sequence[bool], jostled: bool) -> Throw:
    flags = (*thrown, *[False] * len(reading.hogs[2:]), *[True] * reading.gone)
    return Throw(number, time, reading, flags, jostled)


def _lie_otherwise(now: Sequence[HogReading], before: Sequence[HogReading]) -> bool:
    """A pig may tip over so slowly that it looks the same from each rest to the next."""
    is_sure = len(now) == len(before) and all(hog.confidence >= SURE for hog in now)
    return is_sure and sorted(hog.pose for hog in now) != sorted(hog.pose for hog in before)


def _accounted(reading: Reading, exits: int) -> Reading:
    """With the pigs that aren't seen put down as flown out of view, or else asked about."""
    missing = 2 - len(reading.hogs)
    if missing <= 0:
        return reading
    doubts = [doubt for doubt in reading.doubts if doubt.about != "count"]
    if exits < missing:
        ask = Doubt(
            "count", None, "Where is the other pig?" if missing - exits == 1 else "Where are the pigs?"
        )
        doubts.append(next((doubt for doubt in reading.doubts if doubt.about == "count"), ask))
    elif reading.tray and reading.tray.runs_out_of_view:
        question = "Is the pig that left the picture still in the tray?"
        doubts.append(Doubt("place", len(reading.hogs), question, (Place.ESCAPED, Place.INSIDE)))
    return replace(reading, gone=min(missing, exits), doubts=tuple(doubts))


def _amended(last: Throw, time: float, reading: Reading, flew_on: bool) -> Throw | None:
    """The last throw as it now lies, if that differs."""
    before, hogs = last.reading.hogs[:2], reading.hogs[:2]
    if len(hogs) + reading.gone < len(before):  # Something is in the way.
        return None
    origins = [min(before, key=lambda old: old.box.apart(hog.box), default=None) for hog in hogs]
    moved = [old is None or hog.box.iou(old.box) < 0.85 for hog, old in zip(hogs, origins, strict=True)]

    def differs(hog: HogReading, old: HogReading | None, has_moved: bool) -> bool:
        # A pig that has not moved may only have been read otherwise.
        if old is None or not has_moved:
            return old is None or (hog.pose is not old.pose and hog.confidence >= SURE)
        return (hog.pose, hog.place) != (old.pose, old.place) or hog.box.apart(old.box) > 1

    recounted = len(hogs) != len(before) or (any(moved) and reading.contact is not last.reading.contact)
    if not (flew_on or recounted or any(map(differs, hogs, origins, moved))):
        return None
    stayed = next((old for old, thrown in zip(before, last.thrown, strict=False) if not thrown), None)
    left_there = stayed and min(hogs, key=lambda hog: hog.box.apart(stayed.box), default=None)
    jostled = last.jostled or any(
        has_moved and hog is left_there for hog, has_moved in zip(hogs, moved, strict=True)
    )
    return _throw(last.id, time, reading, [hog is not left_there for hog in hogs], jostled)
