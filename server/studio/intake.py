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
from ...core.files import VIDEO_SUFFIXES
from ...core.frames import Frame
from ...core.geometry import Box
from ...core.photos import SUFFIXES, as_jpeg, photos_in, read_photo
from ...core.reading import Reading
from ...datasets.collection import Collection, Conflict, Incoming, Picture
from ...datasets.formats.importing import recording_of
from ...datasets.labels import LabelledHog, Labels, Status
from ...vision.capture.sources import open_any_camera, open_source
from ...vision.capture.still_frames import frames_at_rest
from ...vision.reader import Reader
from ...vision.scene.mirror import is_mirrored
from ...vision.scene.model import SceneModel
from ..settings import Settings


class Intake:
    def __init__(
        self,
        collection: Collection,
        open_reader: Callable[[], Reader],
        source: str | None,
        settings: Settings,
    ) -> None:
        self._collection, self._source, self._settings = collection, source, settings
        self._reader = cache(open_reader)  # only once there is a picture for it, so the page doesn't wait
        self._news, self._filming, self._stopped = Event(), Event(), Event()
        self._threads = list[Thread]()
        self.problems = deque[str](maxlen=200)
        self.jobs = list[str]()  # what is being taken in

    def start(self) -> None:
        self._spawn(self._propose_until_stopped)

    def stop(self) -> None:
        """Free the camera, and leave no network running as the process ends."""
        self._stopped.set()
        self._filming.clear()
        self._news.set()
        for thread in self._threads:
            thread.join(1)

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

            self._add_frames(Video.from_file(path).frames(), Path(parts[-1]).stem, None)

    def add_later(self, paths: Iterable[Path]) -> None:
        """Files and folders on this computer. One that can't be read is told of, and passed over."""

        def add_all() -> None:
            for path in paths:
                videos = (file for file in path.rglob("[!.]*") if file.suffix.lower() in VIDEO_SUFFIXES)
                for file in [*photos_in(path), *sorted(videos)] if path.is_dir() else [path]:
                    if self._stopped.is_set():
                        return
                    self._guarded(
                        lambda file=file, path=path: self.add_file(file, file.parts[len(path.parts) - 1 :])
                    )

        self._start("files", add_all)

    def film(self, wanted: bool) -> None:
        """While it is wanted, the camera gives a frame each time that the table comes to rest."""

        def follow() -> None:
            try:
                source = open_source(self._source) if self._source else open_any_camera(self._settings.camera)
                with closing(source.frames):
                    frames = takewhile(lambda _: self.is_filming, source.frames)
                    mirrored = self._settings.is_mirrored(source.name)
                    self._add_frames(frames, time.strftime("camera-%Y%m%d-%H%M%S"), mirrored)
            finally:
                self._filming.clear()

        if not wanted:
            self._filming.clear()
        elif "camera" not in self.jobs:
            self._filming.set()
            self._start("camera", follow)

    def _add_frames(self, frames: Iterable[Frame], name: str, mirrored: bool | None) -> None:
        """They are kept the right way round. With None, that is judged from their pigs."""
        scene = SceneModel()
        recording = re.sub(r"[_\s]+", "-", name)  # An underscore would end it, in a picture's name.
        for frame in frames_at_rest(takewhile(lambda _: not self._stopped.is_set(), frames)):
            if mirrored is None:
                scene = self._reader().judge([frame.pixels], scene)[1]
            frame = frame.unmirrored() if mirrored or is_mirrored(scene) else frame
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
        self._spawn(run)

    def _spawn(self, work: Callable[[], None]) -> None:
        self._threads = [*filter(Thread.is_alive, self._threads), thread := Thread(target=work, daemon=True)]
        thread.start()

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            work()
        except (HogEyeError, OSError) as error:
            self.problems.append(str(error))

    def _propose_until_stopped(self) -> None:
        while not self._stopped.is_set():
            self._news.clear()
            if unread := self._collection.pictures(Status.UNREAD, most=1, least_sure_first=True):
                self._propose(unread[0])
            elif not self._stopped.is_set():
                self._news.wait(2)  # Another process may add some too.

    def _propose(self, picture: Picture) -> None:
        try:
            reading = self._reader().read(read_photo(picture.path))
        except HogEyeError as error:
            self.problems.append(str(error))
            reading = Reading()
        if reading.mirrored:
            self.problems.append(f"{picture.name} looks mirrored. If it is, discard it and add it flipped.")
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
