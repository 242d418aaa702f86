"""Bringing photos, videos and the camera's frames into a dataset, where the model proposes labels."""

import re
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from functools import cache
from itertools import takewhile
from pathlib import Path
from threading import Event, Thread

from ...core.errors import HogEyeError
from ...core.frames import Frame
from ...core.geometry import Box
from ...core.photos import SUFFIXES, as_jpeg, photos_in, read_photo
from ...core.reading import Reading
from ...datasets.collection import Collection, Conflict, Incoming, Picture
from ...datasets.formats.importing import recording_of
from ...datasets.labels import LabelledHog, Labels, Status
from ...vision.reader import Reader
from ...vision.rests import frames_at_rest
from ...vision.sources import open_any_camera, open_source

VIDEO_SUFFIXES = {".mp4", ".mov", ".m4v", ".mkv", ".webm", ".avi", ".ts"}
_BATCH = 20


class Intake:
    def __init__(self, collection: Collection, open_reader: Callable[[], Reader], source: str | None) -> None:
        self._collection, self._source = collection, source
        self._news, self._filming = Event(), Event()
        self.problems = deque[str](maxlen=5)
        self.jobs = list[str]()  # what is being taken in
        Thread(target=self._propose_for_ever, args=[open_reader], daemon=True).start()

    @property
    def is_filming(self) -> bool:
        return self._filming.is_set()

    def add_file(self, path: Path, parts: tuple[str, ...]) -> None:
        """`parts` are its own name, and those of the folders that it came in."""
        if Path(parts[-1]).suffix.lower() in SUFFIXES:
            self._collection.add([Incoming.of(path, read_photo(path), parts[-1], recording_of(parts))])
            self._news.set()
        else:
            from ...core.video import Video

            self._add_frames(Video.from_file(path).frames(), Path(parts[-1]).stem)

    def add_later(self, paths: Iterable[Path]) -> None:
        """Files and folders on this computer. One that can't be read is told of, and passed over."""

        def add_all() -> None:
            for path in paths:
                videos = (file for file in path.rglob("[!.]*") if file.suffix.lower() in VIDEO_SUFFIXES)
                for file in [*photos_in(path), *sorted(videos)] if path.is_dir() else [path]:
                    self._guarded(
                        lambda file=file, path=path: self.add_file(file, file.parts[len(path.parts) - 1 :])
                    )

        self._start("files", add_all)

    def film(self, wanted: bool) -> None:
        """While it is wanted, the camera gives a frame each time that the table comes to rest."""

        def follow() -> None:
            try:
                source = open_source(self._source) if self._source else open_any_camera(None)
                with closing(source.frames) as frames:
                    self._add_frames(
                        takewhile(lambda _: self.is_filming, frames), time.strftime("camera-%Y%m%d-%H%M%S")
                    )
            finally:
                self._filming.clear()

        if not wanted:
            self._filming.clear()
        elif "camera" not in self.jobs:
            self._filming.set()
            self._start("camera", follow)

    def _add_frames(self, frames: Iterable[Frame], name: str) -> None:
        recording = re.sub(r"[_\s]+", "-", name)  # An underscore would end it, in a picture's name.
        for frame in frames_at_rest(frames):
            name = f"{recording}_{round(1000 * frame.time):07}.jpg"
            self._collection.add([Incoming.of(as_jpeg(frame.pixels), frame.pixels, name, recording)])
            self._news.set()

    def _start(self, job: str, work: Callable[[], None]) -> None:
        def run() -> None:
            try:
                self._guarded(work)
            finally:
                self.jobs.remove(job)

        self.jobs.append(job)
        Thread(target=run, daemon=True).start()

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            work()
        except (HogEyeError, OSError) as error:
            self.problems.append(str(error))

    def _propose_for_ever(self, open_reader: Callable[[], Reader]) -> None:
        """The networks are opened only once there is a picture for them, so the page doesn't wait."""
        reader = cache(open_reader)
        while True:
            self._news.clear()
            for picture in (unread := self._collection.pictures(Status.UNREAD, most=_BATCH)):
                self._propose(reader, picture)
            if not unread:
                self._news.wait(2)  # Another process may add some too.

    def _propose(self, reader: Callable[[], Reader], picture: Picture) -> None:
        try:
            reading = reader().read(read_photo(picture.path))
        except HogEyeError as error:
            self.problems.append(str(error))
            reading = Reading()
        with suppress(Conflict):  # A person got there first.
            self._collection.label(
                picture.id, picture.version, labels_of(reading), Status.PROPOSED, _sureness(reading)
            )


def labels_of(reading: Reading) -> Labels:
    hogs = (
        LabelledHog(pose=hog.pose, box=Box(*map(round, hog.box)), place=hog.place) for hog in reading.hogs
    )
    floor = tuple((round(x), round(y)) for x, y in reading.tray.floor) if reading.tray else ()
    return Labels(hogs=tuple(hogs), contact=reading.contact, tray=floor)


def _sureness(reading: Reading) -> float:
    """A picture with no pig found may hold one that was missed."""
    return min((hog.confidence for hog in reading.hogs), default=0) / (1 + len(reading.doubts))
