"""Following throws: from frames to one verdict each time that thrown pigs come to rest."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from ..core.errors import HogEyeError
from ..core.frames import Frame
from ..core.geometry import Array
from ..core.reading import SURE, Reading, SeenHog, Throw
from .memory import Memory
from .motion import Snapshot, differ, thumbnail

REST_SECONDS = 0.19
# A pig that ends further than this many lengths from where it lay was thrown. Toppling moves it less.
_THROWN_DISTANCE = 0.6
# Nobody picks a pig up and throws it again this soon, so such a move belongs to the same throw.
_SOONEST_RETHROW = 0.8
_LATEST_TOPPLE = 4.0
_GONE_SECONDS = 0.25
_DARK_LEVEL = 10


class Eye(Protocol):
    """What a follower needs of a Reader."""

    def glance(self, picture: Array, memory: Memory) -> Reading: ...

    def judge(self, picture: Array, memory: Memory) -> tuple[Reading, Memory]: ...


class Phase(StrEnum):
    READY = "ready"
    ROLLING = "rolling"
    READ = "read"


@dataclass
class _Spot:
    """Where a pig last came to rest, and what has been seen there since."""

    hog: SeenHog
    snapshot: Snapshot
    last_seen: float
    vacated: bool = False


class ThrowFollower:
    def __init__(self, reader: Eye, warm_up: float = 0.0, first_id: int = 1) -> None:
        """Pigs that lie still from the first frame, or from within `warm_up` seconds, were not thrown."""
        self._reader, self._warm_up, self._first_id = reader, warm_up, first_id
        self.reading = Reading()  # of the newest picture that needed one
        self._memory = Memory()
        self._thumbnail: Array | None = None
        self._snapshots: list[Snapshot] = []
        self._start: float | None = None
        self._changed_at = self._read_at = self._still_since = -math.inf
        self._frame: Frame | None = None
        self._found_in: Array | None = None  # the picture that `reading` came from
        self._settled = False
        self._spots: list[_Spot] = []
        self._strays = 0  # pictures since the last rest with a pig away from both spots
        self._last: Throw | None = None

    @property
    def phase(self) -> Phase:
        if self._settled and self._last:
            return Phase.READ
        moving = self._frame is not None and self._frame.time - self._still_since < REST_SECONDS
        return Phase.ROLLING if moving and self.reading.hogs else Phase.READY

    def update(self, frame: Frame) -> Throw | None:
        """Take the next frame. Gives a new throw, or an amended one under its old id, or nothing."""
        self._frame = frame
        small = thumbnail(frame.pixels)
        if self._start is None:
            if small.max() < _DARK_LEVEL:  # a camera that is still waking
                return None
            self._start = frame.time
        changed = self._thumbnail is None or differ(small, self._thumbnail)
        if changed:
            self._thumbnail, self._changed_at = small, frame.time
        # A pig missed in one frame may be found in the next, so a quiet table is looked at now and then.
        pause = 0.1 if frame.time - self._changed_at < 1 else 2.0
        if changed or frame.time - self._read_at >= pause:
            self._look(frame)
            if self._memory.bare_table is None or pause > 1:
                self._memory = self._memory.having_seen(frame.pixels, [hog.box for hog in self.reading.hogs])
        self._watch_spots(frame)
        return self._settle(frame) if frame.time - self._still_since >= REST_SECONDS else None

    def finish(self) -> Throw | None:
        """The frames have run out: give the verdict now if the pigs were still."""
        return self._settle(self._frame) if self._frame and self._frame.time > self._still_since else None

    def _look(self, frame: Frame) -> None:
        self._read_at = frame.time
        still = all(snapshot.matches(frame.pixels) for snapshot in self._snapshots)
        if still and len(self._snapshots) == 2:
            return
        self.reading = self._reader.glance(frame.pixels, self._memory)
        in_play, self._found_in = self.reading.hogs[:2], frame.pixels
        if not still or len(in_play) != len(self._snapshots):
            self._snapshots = [Snapshot(frame.pixels, hog.box) for hog in in_play]
            self._still_since, self._settled = frame.time, False
            self._strays += not all(_is_near(hog, (spot.hog for spot in self._spots)) for hog in in_play)

    def _watch_spots(self, frame: Frame) -> None:
        for spot in self._spots:
            # The networks may miss a pig that has not moved at all.
            if _is_near(spot.hog, self.reading.hogs) or spot.snapshot.matches(frame.pixels):
                spot.last_seen = frame.time
            spot.vacated |= frame.time - spot.last_seen >= _GONE_SECONDS

    def _settle(self, frame: Frame) -> Throw | None:
        if self._settled or len(self._snapshots) < 2:
            return None
        # The first still frame may have been blurred, so the verdict comes from this one.
        judged, memory = self._reader.judge(frame.pixels, self._memory)
        if len(judged.hogs) < 2 and self._found_in is not None:
            judged, memory = self._reader.judge(self._found_in, self._memory)
        self.reading = judged
        throw = self._verdict(frame.time)
        # Only a new throw teaches the slant, or pigs that lie there would count again and again.
        if throw and (self._last is None or throw.id != self._last.id):
            self._memory = memory
        self._last = throw or self._last
        self._spots = [
            _Spot(hog, Snapshot(frame.pixels, hog.box), frame.time) for hog in self.reading.hogs[:2]
        ]
        self._settled, self._strays = True, 0
        return throw

    def _verdict(self, time: float) -> Throw | None:
        hogs, last = self.reading.hogs[:2], self._last

        def throw(number: int, thrown: list[bool]) -> Throw:
            return Throw(number, time, self.reading, (*thrown, *[False] * (len(self.reading.hogs) - 2)))

        if not self._spots:
            lay_there = self._still_since - (self._start or 0) <= self._warm_up
            return None if lay_there else throw(self._first_id, [True, True])
        spots = [self._spots[index] for index in _pairing(hogs, [spot.hog for spot in self._spots])]
        thrown = list(map(self._was_thrown, hogs, spots))
        since_verdict = time - last.time if last else math.inf
        if any(thrown) and since_verdict > _SOONEST_RETHROW:
            return throw(last.id + 1 if last else self._first_id, thrown)
        handled = any(spot.vacated for spot in spots) and since_verdict > _SOONEST_RETHROW
        if last is None or since_verdict > _LATEST_TOPPLE or handled:
            return None
        order = _pairing(hogs, last.reading.hogs)
        same_poses = [hog.pose for hog in hogs] == [last.reading.hogs[index].pose for index in order]
        if same_poses and self.reading.contact is last.reading.contact and not any(thrown):
            return None
        return throw(last.id, [last.thrown[index] for index in order])

    def _was_thrown(self, hog: SeenHog, spot: _Spot) -> bool:
        if not _is_near(hog, [spot.hog]):
            return True
        # Back where it lay: it was only hidden, unless it was seen elsewhere or surely lies another way.
        turned_over = hog.pose is not spot.hog.pose and min(hog.confidence, spot.hog.confidence) >= SURE
        return spot.vacated and (self._strays >= 3 or turned_over or hog.box.iou(spot.hog.box) < 0.6)


def _distance(first: SeenHog, second: SeenHog) -> float:
    return math.dist(first.box.centre, second.box.centre) / max(first.box.span, second.box.span)


def _is_near(hog: SeenHog, others: Iterable[SeenHog]) -> bool:
    return any(_distance(hog, other) <= _THROWN_DISTANCE for other in others)


def _pairing(now: Sequence[SeenHog], before: Sequence[SeenHog]) -> tuple[int, int]:
    """Which earlier pig each of two is, such that one that stayed is paired with itself."""
    return min((0, 1), (1, 0), key=lambda order: min(map(_distance, now, (before[index] for index in order))))


def final_throws(frames: Iterable[Frame], reader: Eye) -> Iterator[Throw]:
    """Each throw once, in its final form. A video that breaks off gives its throws, and then its error."""
    follower, held, failure = ThrowFollower(reader), None, None

    def verdicts() -> Iterator[Throw | None]:
        nonlocal failure
        try:
            yield from map(follower.update, frames)
        except HogEyeError as error:
            failure = error
        yield follower.finish()

    for throw in filter(None, verdicts()):
        if held and held.id != throw.id:
            yield held
        held = throw
    if held:
        yield held
    if failure:
        raise failure
