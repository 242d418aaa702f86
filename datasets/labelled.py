"""Labelled photos: a dataset, a YOLO folder, or folders that each list their photos in `labels.json`."""

import json
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, FiniteFloat, TypeAdapter, ValidationError

from ..core.errors import HogEyeError
from ..core.files import read_within, replacing
from ..core.geometry import Box
from ..rules.hogs import Contact, Place, Pose
from . import collection, yolo
from .labels import Status

LIST_FILE = "labels.json"


class NotADataset(HogEyeError):
    """It holds no labels of any kind."""


@dataclass(frozen=True)
class LabelledPhoto:
    path: Path
    poses: tuple[Pose | None, ...]  # one for each pig, None where it isn't labelled
    # From the picture's width and height to each pig's box, if they are labelled.
    boxes: Callable[[int, int], list[Box]] | None
    contact: Contact | None = None
    places: tuple[Place, ...] = ()
    recording: str | None = None  # if its folder doesn't say
    leans: tuple[float, ...] = ()  # degrees by which each pig leans on a wall
    wall_gaps: tuple[float | None, ...] = ()  # millimetres, for each pig that is in a tray
    gap: float | None = None  # millimetres between the two


@dataclass(frozen=True)
class Dataset:
    split: str | None
    photos: list[LabelledPhoto]


_ANY_SPELLING = BeforeValidator(yolo.standard_spelling)


class _Entry(BaseModel):
    poses: list[Annotated[Pose, _ANY_SPELLING]] | None  # null for a pile of two, whose poses don't count
    boxes: list[tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]] | None = None
    contact: Annotated[Contact, _ANY_SPELLING] | None = None
    places: list[Annotated[Place, _ANY_SPELLING]] = []
    leans: list[FiniteFloat] = []
    wall_gaps: list[FiniteFloat | None] = []
    gap: FiniteFloat | None = None


def read_dataset(folder: Path, split: str | None) -> Dataset:
    if folder.is_file():
        raise NotADataset(f"{folder}: is a file, and labelled photos are given by their folder")
    if not folder.is_dir():
        raise HogEyeError(f"{folder}: no such folder")
    if (folder / collection.FILE).exists():
        return _from_collection(folder, split)
    if (folder / yolo.DESCRIPTION_FILE).exists():
        split = split or yolo.split_to_test(folder)
        return Dataset(split, [_from_yolo(*photo) for photo in yolo.read_split(folder, split).items()])
    lists = sorted([*folder.glob(LIST_FILE), *folder.glob(f"*/{LIST_FILE}")])
    if not lists:
        raise NotADataset(f"{folder}: not a dataset: it has no {yolo.DESCRIPTION_FILE} and no {LIST_FILE}")
    if split and not (lists := [path for path in lists if path.parent.name == split]):
        raise HogEyeError(f"{folder}: has no split named {split}")
    return Dataset(split, [photo for path in lists for photo in _read_list(path)])


def write_list(folder: Path, entries: Mapping[str, object]) -> None:
    with replacing(folder / LIST_FILE) as unfinished:
        unfinished.write_text(json.dumps(entries))


def from_picture(picture: collection.Picture) -> LabelledPhoto:
    hogs, boxes = picture.labels.hogs, [Box(*hog.box) for hog in picture.labels.hogs]
    places = tuple(hog.place for hog in hogs if hog.place)
    contact = picture.labels.contact if len(hogs) >= 2 else None
    poses = tuple(hog.pose for hog in hogs)
    return LabelledPhoto(
        picture.path, poses, lambda *_: boxes, contact, places * (len(places) == len(hogs)), picture.recording
    )


def confirmed_in(folder: Path) -> list[collection.Picture]:
    with closing(collection.Collection(folder)) as dataset:
        return dataset.pictures(Status.CONFIRMED)


def _from_collection(folder: Path, split: str | None) -> Dataset:
    pictures = confirmed_in(folder)
    split = split or next(
        (name for name in ("val", "test") if any(each.split == name for each in pictures)), None
    )
    if not (pictures := [each for each in pictures if split in (None, each.split, "all")]):
        raise HogEyeError(f"{folder}: has no confirmed picture" + (f" in {split}" if split else ""))
    return Dataset(split, list(map(from_picture, pictures)))


def _from_yolo(path: Path, pigs: list[yolo.LabelledPig]) -> LabelledPhoto:
    poses = tuple(pig.pose for pig in pigs)
    return LabelledPhoto(path, poses, lambda width, height: [pig.box(width, height) for pig in pigs])


def _read_list(path: Path) -> list[LabelledPhoto]:
    try:
        entries = TypeAdapter(dict[str, _Entry]).validate_python(json.loads(read_within(path)))
    except ValidationError as error:
        fault = error.errors()[0]
        raise HogEyeError(f"{path}: {' > '.join(map(str, fault['loc']))}: {fault['msg']}") from error
    except (ValueError, RecursionError) as error:
        raise HogEyeError(f"{path}: not JSON ({error})") from error
    if not entries:
        raise HogEyeError(f"{path}: lists no photos")
    return [_from_entry(path, name, entry) for name, entry in sorted(entries.items())]


def _from_entry(listed_in: Path, name: str, entry: _Entry) -> LabelledPhoto:
    poses = (None, None) if entry.poses is None else tuple(entry.poses)
    boxes = [Box(*edges) for edges in entry.boxes or ()]
    each_pig = {"boxes": boxes, "places": entry.places, "leans": entry.leans, "wall_gaps": entry.wall_gaps}
    for kind, labels in each_pig.items():
        if labels and len(labels) != len(poses):
            raise HogEyeError(f"{listed_in}: {name}: has {len(labels)} {kind} for {len(poses)} pigs")
    boxes_of = (lambda *_: boxes) if boxes else None
    return LabelledPhoto(
        listed_in.parent / name,
        poses,
        boxes_of,
        entry.contact,
        tuple(entry.places),
        leans=tuple(entry.leans),
        wall_gaps=tuple(entry.wall_gaps),
        gap=entry.gap,
    )
