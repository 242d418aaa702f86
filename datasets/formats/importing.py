"""Importing a folder or a zip. All of it is read and checked before the dataset is touched."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree.ElementTree import ParseError

import numpy as np
from pydantic import ValidationError

from ...core.cores import side_by_side
from ...core.errors import HogEyeError
from ...core.files import read_within
from ...core.geometry import Box
from ...core.photos import exif_turn, read_photo
from ...core.progress import Progress
from ...rules.hogs import Pose
from ..collection import Collection, Incoming
from ..labels import MOST_HOGS, LabelledHog, Labels
from ..yolo import pose_named, standard_spelling
from . import coco, label_studio, voc, yolo
from .archive import unpack
from .source import Annotated, Source, split_in

IGNORE = "ignore"
_MALFORMED = ValueError, ParseError, RecursionError, LookupError, TypeError, AttributeError, ArithmeticError
_PLAIN_FOLDERS = {"images", "jpegimages", "data", "default"}
# For each EXIF orientation that swaps the sides: whether the upright picture's x and y then run backwards.
_FLIPS = {5: (False, False), 6: (True, False), 7: (True, True), 8: (False, True)}


def import_dataset(path: Path, into: Path, mapping: Mapping[str, str], progress: Progress) -> tuple[int, int]:
    """`mapping` takes classes to poses, or to `ignore`. Gives how many pictures it had, and how many new."""
    with _opened(path, progress) as source:
        annotated, incoming = _annotations(source), []
        poses = _poses(path, {shape.kind for each in annotated.values() for shape in each.shapes}, mapping)
        with side_by_side(
            lambda photo: _incoming(source, photo, annotated.get(photo), poses), source.photos
        ) as checked:
            for each in checked:
                incoming.append(each)
                progress("Checking", len(incoming), len(source.photos))

        def copied() -> Iterator[Incoming]:
            for done, each in enumerate(incoming, 1):
                yield each
                progress("Copying", done, len(incoming))

        is_new = not into.exists()
        try:
            with closing(Collection(into, create=True)) as collection:
                return len(incoming), len(collection.add(copied()))
        except BaseException:
            if is_new:
                shutil.rmtree(into, ignore_errors=True)
            raise


def recording_of(parts: tuple[str, ...]) -> str:
    """A picture's folders, and its name up to the first underscore: frames of one video share those."""
    folders = [part for part in parts[:-1] if part.lower() not in _PLAIN_FOLDERS and not split_in([part])]
    return "/".join([*folders, parts[-1].split("_")[0] if "_" in parts[-1] else ""])


@contextmanager
def _opened(path: Path, progress: Progress) -> Iterator[Source]:
    if not path.exists():
        raise HogEyeError(f"{path}: no such folder or zip")
    if path.is_dir():
        yield Source(path)
        return
    with TemporaryDirectory() as folder:
        unpack(path, Path(folder), progress)
        try:
            yield Source(Path(folder))
        except HogEyeError as error:
            raise HogEyeError(str(error).replace(folder, str(path))) from error


@np.errstate(all="raise", under="ignore")
def _annotations(source: Source) -> dict[Path, Annotated]:
    found, splits = list[Annotated](), voc.listed_splits(source)
    for path in source.ending(".json", ".xml"):
        try:
            if path.suffix.lower() == ".xml":
                found += voc.read(source, path, splits)
                continue
            document = json.loads(read_within(path))
            for format in (coco, label_studio):
                found += format.read(source, path, document) if format.is_in(document) else ()
        except _MALFORMED as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise HogEyeError(f"{path}: not annotations that HogEye can read ({cause})") from error
    annotated = dict[Path, Annotated]()
    for each in found or yolo.read(source):
        if annotated.setdefault(each.path, each).shapes != each.shapes:
            raise HogEyeError(f"{each.path}: is labelled twice, and differently")
    if not annotated:
        raise HogEyeError(
            f"{source.root}: holds no YOLO, COCO, VOC, CVAT or Label Studio labels; "
            "`hogeye label --add` takes plain photos"
        )
    return annotated


def _poses(path: Path, kinds: set[str], mapping: Mapping[str, str]) -> dict[str, Pose | None]:
    mapped = {standard_spelling(old): new for old, new in mapping.items()}
    names = {kind: mapped.get(standard_spelling(kind), kind) for kind in kinds}
    if unknown := sorted(
        str(kind) for kind, name in names.items() if name != IGNORE and not pose_named(name)
    ):
        raise HogEyeError(
            f"{path}: no pose is called {' or '.join(f'`{kind}`' for kind in unknown)}; "
            f'add --map "{unknown[0]}=POSE", where POSE is one of {", ".join(Pose)}, or {IGNORE}'
        )
    return {kind: pose_named(name) for kind, name in names.items()}


def _incoming(
    source: Source, photo: Path, annotated: Annotated | None, poses: Mapping[str, Pose | None]
) -> Incoming:
    pixels, labels = read_photo(photo), None
    if annotated:
        try:
            boxes = (
                (poses[kind], _upright(box, annotated, pixels.shape[1::-1])) for kind, box in annotated.shapes
            )
            labels = Labels(hogs=tuple(LabelledHog(pose=pose, box=box) for pose, box in boxes if pose))
        except ValidationError as error:
            too_many = error.errors()[0]["type"] == "too_long"
            fault = f"more than {MOST_HOGS} boxes" if too_many else "a box that isn't four numbers"
            raise HogEyeError(f"{photo}: has {fault}") from error
    split = annotated.split if annotated else source.split_of(photo)
    return Incoming.of(
        photo, pixels, photo.name, recording_of(source.parts(photo)), labels=labels, split=split
    )


@np.errstate(all="ignore")  # A box that is no number is refused as a label.
def _upright(box: Box, annotated: Annotated, size: tuple[int, int]) -> Box:
    """A tool that ignores EXIF gives itself away by stating the picture's sides the other way round."""
    shares = np.reshape(box, (2, 2)) / (annotated.size or size)
    if annotated.size == size[::-1] != size and (flips := _FLIPS.get(exif_turn(annotated.path))):
        shares = np.where(flips, 1 - shares[::-1, ::-1], shares[:, ::-1])
    return Box(*(shares * size).round(2).ravel().tolist())
