"""The owner's pigs at the table: a guided lesson and the camera's misreads both go into one dataset."""

import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from threading import Lock

import numpy as np

from ..core.errors import HogEyeError
from ..core.geometry import Array, Box
from ..core.photos import as_jpeg, decode_photo
from ..core.repaint import Repaint, hue_turn
from ..datasets.collection import OWN_PIGS, Collection, Incoming
from ..datasets.labels import LabelledHog, Labels, Status
from ..rules.hogs import RESTING_POSES, Pose
from ..training.lessons import Lessons, Report, teach, undo_lesson
from ..vision.memory import Memory
from ..vision.reader import Reader
from .log.referee import Referee

# None is the table with no pig on it.
STEPS: tuple[Pose | None, ...] = (None, *(pose for pose in RESTING_POSES for _ in range(3)))
_OTHER_HUES = [Repaint.of(np.pad(hue_turn(turn * np.pi / 2), ((0, 0), (0, 1)))) for turn in (1, 2, 3)]


class Teaching:
    def __init__(
        self, reader: Reader, referee: Referee, data_dir: Path, report: Callable[[str], None]
    ) -> None:
        self._reader, self._referee, self._data_dir, self._report = reader, referee, data_dir, report
        self._dataset, self._lock = data_dir / OWN_PIGS, Lock()
        self._bare, self._recording, self._followed = Memory(), "", referee.position.at
        self.step = self.open_pages = 0
        self.result: Report | None = None
        referee.listeners.add(self._follow_misreads)

    @property
    def has_lesson(self) -> bool:
        return bool(Lessons.load(self._data_dir).kept)

    def take(self, step: int, pixels: Array) -> None:
        """The picture for that step. After the last one, it learns."""
        with self._lock:
            if step != self.step:
                return
            if pose := STEPS[step]:
                hogs = tuple(LabelledHog(pose=pose, box=box) for box in self._two_pigs_in(pixels))
                self._replace(
                    self._name(step),
                    Incoming.of(
                        as_jpeg(pixels), pixels, self._name(step), self._recording, labels=Labels(hogs=hogs)
                    ),
                )
            else:
                self._bare, self._recording = (
                    Memory().having_seen(pixels, []),
                    time.strftime("lesson-%Y%m%d-%H%M%S"),
                )
            self.step, self.result = (step + 1) % len(STEPS), None
        if not self.step:
            self.learn()

    def go_back(self) -> None:
        with self._lock:
            self.step = max(self.step - 1, 0)
            if self.step:
                self._replace(self._name(self.step), None)

    def learn(self) -> None:
        with self._lock:
            Collection(self._dataset, create=True).close()
            self.result = teach(self._reader, self._dataset, self._data_dir)

    def undo(self) -> None:
        with self._lock:
            undo_lesson(self._reader, self._data_dir)
            self.result = None

    def _name(self, step: int) -> str:
        return f"{self._recording}_{step:02}.jpg"

    def _two_pigs_in(self, pixels: Array) -> list[Box]:
        """Pigs that need teaching may be found only in other colours, or as what is new on the table."""
        for repaint in (self._reader.repaint, *_OTHER_HUES):
            if len(hogs := self._reader.repainting(repaint).glance(pixels, self._bare).hogs) == 2:
                return [hog.box for hog in hogs]
        things = self._bare.new_things(pixels)
        if len(things) < 2 or any(thing.area > things[1].area / 3 for thing in things[2:]):
            raise HogEyeError(
                "HogEye can't make out two pigs. Lay them well apart, and take your hands away."
            )
        return things[:2]

    def _follow_misreads(self) -> None:
        here = self._referee.position
        is_news, self._followed = here.at != self._followed, here.at
        if self._referee.is_demo or not is_news or (id := here.just_corrected) is None:
            return
        throws = (step.event.throw for step in here.store.lately(here.entry.head))
        record = next((throw for throw in throws if throw and throw.id == id), None)
        if not (record and record.size and (jpeg := here.store.picture(record.picture or 0))):
            return
        truth, name, incoming = (
            record.corrected(with_rulings=False).landing,
            f"game-{here.game_id}_{id:05}.jpg",
            None,
        )
        boxes = [record.box_of(index) for index in (0, 1)]
        # A pig that the camera missed has no box, and a third has no label.
        is_whole = len(record.seen.hogs) <= 2 and all(
            bool(box) == bool(hog.pose) for box, hog in zip(boxes, truth.hogs, strict=True)
        )
        if truth != record.toss.landing and is_whole and not record.was_imagined:
            pixels = decode_photo(jpeg, name)
            scale = pixels.shape[1] / record.size[0]
            hogs = (
                LabelledHog(pose=hog.pose, box=Box(*(edge * scale for edge in box)), place=hog.place)
                for box, hog in zip(boxes, truth.hogs, strict=True)
                if box and hog.pose
            )
            labels = Labels(hogs=tuple(hogs), contact=truth.contact)
            incoming = Incoming.of(jpeg, pixels, name, name.split("_")[0], labels=labels)
        try:
            if incoming or self._dataset.exists():
                self._replace(name, incoming)
        except (HogEyeError, OSError) as error:
            self._report(str(error))

    def _replace(self, name: str, incoming: Incoming | None) -> None:
        with closing(Collection(self._dataset, create=True)) as collection:
            for old in collection.named(name):
                collection.label(old.id, old.version, old.labels, Status.DISCARDED)
            collection.add([incoming] if incoming else [])
