"""Teaching HogEye an owner's pigs from a few pictures, and keeping what it learned."""

import hashlib
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, ValidationError

from ..core.crop import Window
from ..core.errors import HogEyeError
from ..core.files import replacing
from ..core.geometry import Box
from ..core.photos import read_photo
from ..core.repaint import Repaint
from ..datasets.collection import Collection, Picture
from ..datasets.labelled import from_picture
from ..datasets.labels import Status
from ..models.runtime import CROP_NETWORK_FILE
from ..rules.hogs import Pose
from ..rules.play import counted
from ..vision.reader import Reader
from .evaluation.photo_marks import mark
from .repainting import best_repaint

FILE = "lesson.json"
_LEAST_PICTURES, _MOST_PICTURES, _MOST_CROPS = 6, 60, 40
_ONE_TESTED_IN = 3


class Lesson(BaseModel, frozen=True):
    dataset: Path
    pictures: tuple[int, ...]  # by which it is learned again for other networks
    network: str  # the digest of the one that it suits
    repaint: Repaint


class Lessons(BaseModel, frozen=True):
    format: Literal[1] = 1
    kept: tuple[Lesson, ...] = ()  # The last is in use, and undoing it goes back to the one before.

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            return cls.model_validate_json((folder / FILE).read_text("utf-8-sig", "replace"))
        except FileNotFoundError:
            return cls()
        except ValidationError as error:
            raise HogEyeError(
                f"{folder / FILE}: damaged, or from a newer HogEye; move it away to start afresh"
            ) from error


@dataclass(frozen=True)
class Report:
    """Of pictures that it didn't learn from."""

    pigs: int
    errors_before: int
    errors_after: int
    kept: bool

    def __str__(self) -> str:
        figures = f"On {self.pigs} pigs that it didn't learn from, HogEye made "
        figures += f"{counted(self.errors_before, 'error')} before and {self.errors_after} after."
        return figures + (
            " The lesson is kept." if self.kept else " That is no better, so nothing has changed."
        )


def teach(reader: Reader, dataset: Path, folder: Path) -> Report:
    """From the dataset's newest confirmed pictures. If it helps, the reader uses it and `folder` keeps it."""
    with closing(Collection(dataset)) as collection:
        pictures = [each for each in collection.pictures(Status.CONFIRMED) if each.labels.hogs][
            -_MOST_PICTURES:
        ]
    if len(pictures) < _LEAST_PICTURES:
        raise HogEyeError(
            f"Teaching needs {_LEAST_PICTURES} confirmed pictures of pigs, and there are {len(pictures)}"
        )
    pictures.sort(key=lambda each: each.labels.hogs[0].pose)  # so that every pose is on both sides
    tested = pictures[1::_ONE_TESTED_IN]
    studied = [each for each in pictures if each not in tested]
    repaint = _learned(reader, studied)
    before, after = (_errors(reader.repainting(each), tested) for each in (reader.repaint, repaint))
    if after < before:
        ids = tuple(each.id for each in studied)
        lesson = Lesson(dataset=dataset.resolve(), pictures=ids, network=_digest(reader), repaint=repaint)
        _keep(reader, folder, (*Lessons.load(folder).kept, lesson))
    return Report(sum(len(each.labels.hogs) for each in tested), before, after, after < before)


def undo_lesson(reader: Reader, folder: Path) -> None:
    if not (kept := Lessons.load(folder).kept):
        raise HogEyeError("There is no lesson to undo")
    _keep(reader, folder, kept[:-1])
    recall_lesson(reader, folder)


def recall_lesson(reader: Reader, folder: Path) -> None:
    """One that was learned for other networks is learned again from its pictures, if they are still there."""
    if not (kept := Lessons.load(folder).kept):
        return
    *earlier, lesson = kept
    reader.repaint = lesson.repaint
    if lesson.network == _digest(reader):
        return
    try:
        with closing(Collection(lesson.dataset)) as collection:
            pictures = [
                each
                for each in collection.pictures(Status.CONFIRMED)
                if each.id in lesson.pictures and each.labels.hogs
            ]
        repaint = _learned(reader, pictures) if pictures else lesson.repaint
    except HogEyeError:
        return
    _keep(
        reader, folder, (*earlier, lesson.model_copy(update={"network": _digest(reader), "repaint": repaint}))
    )


def _keep(reader: Reader, folder: Path, kept: tuple[Lesson, ...]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / FILE) as unfinished:
        unfinished.write_text(Lessons(kept=kept).model_dump_json(), "utf-8")
    reader.repaint = kept[-1].repaint if kept else None


def _learned(reader: Reader, pictures: Sequence[Picture]) -> Repaint:
    crops, poses = [], []
    for picture in pictures:
        pixels = read_photo(picture.path)
        crops += [Window.around(Box(*hog.box)).cut(pixels) for hog in picture.labels.hogs]
        poses += [list(Pose).index(hog.pose) for hog in picture.labels.hogs]
    some = np.random.default_rng(0).permutation(len(crops))[:_MOST_CROPS]
    return best_repaint(reader.crop_network, np.array(crops)[some], np.array(poses)[some])


def _errors(reader: Reader, pictures: Sequence[Picture]) -> int:
    """Pigs that are missed, misread or imagined."""
    errors = 0
    for photo in map(from_picture, pictures):
        pixels = read_photo(photo.path)
        marked = mark(
            photo, photo.boxes and photo.boxes(*pixels.shape[1::-1]), reader.read(pixels, find_tray=False)
        )
        errors += sum(not pig.right for pig in marked.pigs) + marked.imagined
    return errors


def _digest(reader: Reader) -> str:
    return hashlib.sha256((reader.weights / CROP_NETWORK_FILE).read_bytes()).hexdigest()
