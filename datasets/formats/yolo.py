"""YOLO, as Ultralytics, Roboflow, CVAT and Label Studio each lay it out."""

from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from ...core.errors import HogEyeError
from ...core.files import read_within
from ...core.geometry import Box
from ...core.photos import SUFFIXES
from ...rules.hogs import Pose
from .. import yolo
from ..collection import Picture
from .source import Annotated, Shape, Source, split_in

_NAME_LISTS = (".names", "classes.txt", "_darknet.labels")


def read(source: Source) -> Iterator[Annotated]:
    """A picture with no label file holds no pig, as in Ultralytics."""
    descriptions = [
        path for path in source.ending(".yaml", ".yml") if b"names" in read_within(path).replace(b"\0", b"")
    ]
    lists = {path.parent: path for path in (*source.ending(*_NAME_LISTS), *descriptions)}
    classes, texts, used = (
        {folder: _class_names(path) for folder, path in lists.items()},
        set(source.ending(".txt")),
        set(),
    )
    listed = _listed_splits(source, descriptions)
    for photo in source.photos if lists else ():
        names = next(
            (classes[folder] for folder in photo.parents if folder in classes), next(iter(classes.values()))
        )
        label = next((path for path in _label_files(photo) if path in texts), None)
        shapes = [Shape(name, box) for name, box in yolo.read_shapes(label, names)] if label else []
        used.add(label)
        split = next(
            (listed[key] for key in (photo, *photo.parents) if key in listed), source.split_of(photo)
        )
        yield Annotated(photo, shapes, (1, 1), split)
    for path in sorted(texts - used - set(lists.values())) if lists else ():
        if "labels" in source.parts(path) or path.parent.name.startswith("obj_"):
            raise HogEyeError(f"{path}: its picture isn't there; export with the images")
    if used == {None}:
        raise HogEyeError(f"{source.root}: no picture has a label file beside it, or in a `labels` folder")


def write(folder: Path, pictures: Mapping[PurePosixPath, Picture]) -> None:
    for place, picture in pictures.items():
        (path := folder.joinpath("labels", *place.with_suffix(".txt").parts[1:])).parent.mkdir(
            parents=True, exist_ok=True
        )
        boxes = [(list(Pose).index(hog.pose), Box(*hog.box)) for hog in picture.labels.hogs]
        yolo.write_labels(path, boxes, picture.width, picture.height)
    splits = {place.parent.name: str(place.parent) for place in pictures}
    fallback = next(iter(splits.values()))  # Ultralytics needs both of these two.
    yolo.write_description(folder, list(Pose), **{"train": fallback, "val": fallback} | splits)


def _class_names(path: Path) -> dict[int, str]:
    if path.suffix.lower() in (".yaml", ".yml"):
        return yolo.class_names(path)
    return dict(enumerate(filter(None, map(str.strip, yolo.read_text(path).splitlines()))))


def _label_files(photo: Path) -> Iterator[Path]:
    parts = photo.with_suffix(".txt").parts
    for index in range(len(parts) - 2, -1, -1):
        if parts[index] == "images":
            yield Path(*parts[:index], "labels", *parts[index + 1 :])
    yield Path(*parts)


def _listed_splits(source: Source, descriptions: list[Path]) -> dict[Path, str]:
    """Of the folders that a description names, and the pictures in lists such as `train.txt`."""
    listed = {}
    for path in source.ending("test.txt", "val.txt", "valid.txt", "validation.txt", "train.txt"):
        for line in yolo.read_text(path).splitlines() if "labels" not in source.parts(path) else ():
            if line.strip().lower().endswith(tuple(SUFFIXES)):
                listed[source.photo(line.strip(), path)] = split_in([path.name])
    for path in descriptions:
        description = yolo.read_description(path)
        for split in ("test", "val", "train"):
            if isinstance(named := description.get(split), str):
                listed[
                    path.parent.joinpath(
                        *(part for part in PurePosixPath(named).parts if part not in ("..", "/"))
                    )
                ] = split
    return listed
