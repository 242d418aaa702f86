"""The guided lesson, whose pictures go into the dataset of the owner's pigs."""

import time
from pathlib import Path
from threading import Lock

import numpy as np

from ..core.errors import HogEyeError
from ..core.geometry import Array, Box
from ..core.photos import as_jpeg
from ..core.pictures import unmirrored
from ..core.repaint import Repaint, hue_turn
from ..datasets.collection import OWN_PIGS, Collection, replace_in
from ..datasets.labels import LabelledHog, Labels
from ..rules.hogs import RESTING_POSES, Pose
from ..training.lessons import Lessons, Report, teach, undo_lesson
from ..vision.reader import Reader
from ..vision.scene.model import SceneModel
from .own_pigs import LabelledPicture

# None is the table with no pig on it.
STEPS: tuple[Pose | None, ...] = (None, *(pose for pose in RESTING_POSES for _ in range(3)))
_OTHER_HUES = [Repaint.of(np.pad(hue_turn(turn * np.pi / 2), ((0, 0), (0, 1)))) for turn in (1, 2, 3)]


class Teaching:
    def __init__(self, reader: Reader, data_dir: Path) -> None:
        self._reader, self._data_dir = reader, data_dir
        self._dataset, self._lock = data_dir / OWN_PIGS, Lock()
        self._bare, self._recording = SceneModel(), ""
        self._pictures, self._camera_mirrors = dict[int, LabelledPicture](), False
        self.step = self.open_pages = 0
        self.result: Report | None = None

    @property
    def has_lesson(self) -> bool:
        return bool(Lessons.load(self._data_dir).kept)

    def take(self, step: int, pixels: Array, camera_mirrors: bool) -> None:
        """The picture for that step, the right way round. After the last one, it learns."""
        with self._lock:
            if step != self.step:
                return
            if step and camera_mirrors != self._camera_mirrors:
                self._flip_earlier_pictures()
            self._camera_mirrors = camera_mirrors
            if pose := STEPS[step]:
                hogs = tuple(LabelledHog(pose=pose, box=box) for box in self._two_pigs_in(pixels))
                self._keep(step, LabelledPicture(as_jpeg(pixels), Labels(hogs=hogs)))
            else:
                self._bare = SceneModel().having_seen(pixels, [])
                self._recording = time.strftime("lesson-%Y%m%d-%H%M%S")
            self.step, self.result = (step + 1) % len(STEPS), None
        if not self.step:
            self.learn()

    def go_back(self) -> None:
        with self._lock:
            self.step = max(self.step - 1, 0)
            if self.step:
                replace_in(self._dataset, self._name(self.step), None)

    def learn(self) -> None:
        with self._lock:
            Collection(self._dataset, create=True).close()
            self.result = teach(self._reader, self._dataset, self._data_dir)

    def undo(self) -> None:
        with self._lock:
            undo_lesson(self._reader, self._data_dir)
            self.result = None

    def _flip_earlier_pictures(self) -> None:
        """The mirror has been noticed only now, or the switch has been set."""
        if (background := self._bare.background) is not None:
            self._bare = SceneModel(background=unmirrored(background))
        for step in range(1, self.step):
            self._keep(step, self._pictures[step].flipped())

    def _keep(self, step: int, picture: LabelledPicture) -> None:
        picture.keep(self._dataset, self._name(step))
        self._pictures[step] = picture

    def _name(self, step: int) -> str:
        return f"{self._recording}_{step:02}.jpg"

    def _two_pigs_in(self, pixels: Array) -> list[Box]:
        """Pigs that need teaching may be found only in other colours, or as what is new on the table."""
        for repaint in (self._reader.repaint, *_OTHER_HUES):
            if (
                len(hogs := self._reader.repainting(repaint).glance(pixels, self._bare, thorough=True).hogs)
                == 2
            ):
                return [hog.box for hog in hogs]
        things = self._bare.new_things(pixels)
        if len(things) < 2 or any(thing.area > things[1].area / 3 for thing in things[2:]):
            raise HogEyeError(
                "HogEye can't make out two pigs. Lay them well apart, and take your hands away."
            )
        return things[:2]
