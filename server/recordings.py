"""Recordings: a video, and beside it a file of its throws that follows the table's corrections."""

import shutil
import time
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple

from ..core.errors import HogEyeError
from ..core.frames import Frame
from ..core.reading import Throw
from ..datasets.expected import SUFFIX, Change, Conditions, Expected, ExpectedThrow, Setup
from ..rules.hogs import Toss
from .log.position import Position

FOLDER = "recordings"
MOST_GIGABYTES, _SPARE_GIGABYTES = 20, 1
_FRAMES_BETWEEN_CHECKS = 100


class Logged(NamedTuple):
    """Where a throw is in the game's log."""

    store: object  # The demo has its own.
    game: int
    throw: int

    def stands_in(self, here: Position) -> bool:
        """Whether it is a throw of that game, and hasn't been undone."""
        return (self.store, self.game) == (here.store, here.game_id) and here.has_throw(self.throw)


class Transcript:
    """The throws of one video, as the camera saw them or as the table corrected its misreads.

    Rulings and undoing don't change what the camera should have seen. Any thread may write to it.
    """

    def __init__(self, folder: Path, name: str, conditions: Conditions) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        stems = (
            f"{name}-{time.strftime('%Y%m%d-%H%M%S')}{f'-{number}' * bool(number)}" for number in count()
        )
        self.video = next(
            path for stem in stems if not (path := folder / f"{stem}.mkv").with_suffix(SUFFIX).exists()
        )
        self.conditions, self._lock = conditions, RLock()
        # All three hold the follower's ids of throws, which aren't the game's.
        self._seen, self._ids = dict[int, ExpectedThrow](), dict[Logged, int]()
        self._corrected = dict[int, ExpectedThrow | None]()
        self._write()

    def amend_conditions(self, **changes: Any) -> None:
        with self._lock:
            self.conditions = self.conditions.model_copy(update=changes)
            self._write()

    def note(self, throw: Throw, logged: Logged | None) -> None:
        with self._lock:
            self._seen[throw.id] = ExpectedThrow.as_seen(throw)
            self._ids |= {logged: throw.id} if logged else {}
            self._write()

    def follow_correction(self, here: Position, throw: int) -> None:
        with self._lock:
            if (id := self._ids.get(Logged(here.store, here.game_id, throw))) is None:
                return
            if not (record := next((record for record in here.records() if record.id == throw), None)):
                return
            self._corrected.pop(id, None)
            if record.was_imagined:
                self._corrected[id] = None
            elif _differ(truth := record.corrected(with_rulings=False), record.toss):
                self._corrected[id] = ExpectedThrow.of(truth, self._seen[id].time)
            self._write()

    def _write(self) -> None:
        throws = [throw for throw in (self._seen | self._corrected).values() if throw]
        Expected(self.conditions, throws).write(self.video.with_suffix(SUFFIX))


class Recording:
    """A game's frames, written straight into a file that stays readable if it is cut off."""

    def __init__(self, transcript: Transcript, first: Frame) -> None:
        from ..core.video_writing import recording_writer

        self.transcript, self._start, self._size = transcript, first.time, first.size
        self._setup, self._frames, self._time = transcript.conditions.setup, 0, 0.0
        self._file = ExitStack()
        self._write = self._file.enter_context(recording_writer(transcript.video))

    def takes(self, frame: Frame) -> bool:
        """A frame of another size is scaled to fit, but not one of another shape."""
        return frame.has_shape_of(self._size)

    def add(self, frame: Frame, setup: Setup) -> Frame:
        """Gives the frame as a replay will have it."""
        if not self._frames % _FRAMES_BETWEEN_CHECKS:
            check_disk((video := self.transcript.video).parent)
            if video.exists() and video.stat().st_size > MOST_GIGABYTES * 1e9:
                raise HogEyeError(f"it has reached {MOST_GIGABYTES} GB")
        frame = self._write(frame.at(frame.time - self._start))
        self._frames, self._time = self._frames + 1, frame.time
        if setup != self._setup:
            self._setup, earlier = setup, self.transcript.conditions.changes
            self.transcript.amend_conditions(changes=(*earlier, Change(**dict(setup), time=frame.time)))
        return frame

    def note_count(self) -> None:
        """That pigs which had been put down were counted, after the last frame."""
        self.transcript.amend_conditions(counted=(*self.transcript.conditions.counted, self._time))

    def close(self, source_ended: bool) -> None:
        self._file.close()
        self.transcript.amend_conditions(ended=source_ended)


def check_disk(folder: Path) -> None:
    if shutil.disk_usage(folder).free < _SPARE_GIGABYTES * 1e9:
        raise HogEyeError(f"the disk has under {_SPARE_GIGABYTES} GB free")


def _differ(first: Toss, second: Toss) -> bool:
    return (first.landing, first.motions) != (second.landing, second.motions)
