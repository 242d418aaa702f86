"""Recordings: a video, and beside it a file of its throws that follows the table's corrections."""

import shutil
import time
from collections.abc import Iterable
from itertools import count, takewhile
from pathlib import Path
from queue import Queue
from threading import Thread

from ..core.errors import HogEyeError
from ..core.frames import Frame
from ..core.tray_choice import TrayChoice
from ..datasets.expected import SUFFIX, Expected, ExpectedThrow
from .log.position import Position

FOLDER = "recordings"
MOST_GIGABYTES, _SPARE_GIGABYTES = 20, 1
_QUEUED_FRAMES, _FRAMES_BETWEEN_CHECKS = 30, 100


class Transcript:
    """The throws of one video. Rulings and undoing don't change what the camera should have seen."""

    def __init__(self, folder: Path, name: str, tray: TrayChoice) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        stems = (
            f"{name}-{time.strftime('%Y%m%d-%H%M%S')}{f'-{number}' * bool(number)}" for number in count()
        )
        self.video = next(
            path for stem in stems if not (path := folder / f"{stem}.mkv").with_suffix(SUFFIX).exists()
        )
        self._tray, self._times = tray, dict[tuple[object, int], float]()
        self._lines = dict[tuple[object, int], ExpectedThrow | None]()
        self._write()

    def note(self, here: Position, throw: int, time: float) -> None:
        self._times[_game_of(here), throw] = time
        self.follow(here, throw)

    def follow(self, here: Position, since: int) -> None:
        """Take up any change in the throws from that one on."""
        game, before = _game_of(here), dict(self._lines)
        for record in takewhile(lambda record: record.id >= since, here.records()):
            if (key := (game, record.id)) in self._times:
                truth = ExpectedThrow.of(record.corrected(with_rulings=False), self._times[key])
                self._lines[key] = None if record.was_imagined else truth
        if self._lines != before:
            self._write()

    def _write(self) -> None:
        throws = [line for key in self._times if (line := self._lines.get(key))]
        Expected(self._tray, throws).write(self.video.with_suffix(SUFFIX))


class Recording:
    """Frames are encoded on another thread, straight into a file that stays readable if it is cut off."""

    def __init__(self, transcript: Transcript, start: float) -> None:
        self.transcript, self.start = transcript, start
        self.problem: str | None = None
        self._frames = Queue[Frame | None](_QUEUED_FRAMES)
        self._thread = Thread(target=self._encode, daemon=True)
        self._thread.start()

    def add(self, frame: Frame) -> None:
        self._frames.put(Frame(frame.pixels, frame.time - self.start))

    def close(self) -> None:
        self._frames.put(None)
        self._thread.join()

    def _encode(self) -> None:
        frames = iter(self._frames.get, None)
        try:
            write_recording(self.transcript.video, frames)
        except (HogEyeError, OSError) as error:
            self.problem = f"The recording has stopped: {error}"
            for _ in frames:
                pass


def write_recording(path: Path, frames: Iterable[Frame]) -> None:
    from ..core.video_writing import recording_writer

    with recording_writer(path) as write:
        for number, frame in enumerate(frames):
            write(frame)
            if number % _FRAMES_BETWEEN_CHECKS:
                continue
            if shutil.disk_usage(path.parent).free < _SPARE_GIGABYTES * 1e9:
                raise HogEyeError(f"the disk has under {_SPARE_GIGABYTES} GB free")
            if path.exists() and path.stat().st_size > MOST_GIGABYTES * 1e9:
                raise HogEyeError(f"it has reached {MOST_GIGABYTES} GB")


def _game_of(here: Position) -> object:
    return here.store, here.game_id
