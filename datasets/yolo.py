"""YOLO folders: `images/SPLIT/NAME.jpg`, with a line for each pig in `labels/SPLIT/NAME.txt`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
import yaml

from ..core.errors import HogEyeError
from ..core.files import read_within
from ..core.geometry import Box
from ..core.photos import photos_in
from ..rules.hogs import Pose

DESCRIPTION_FILE = "data.yaml"
_MOST_DESCRIPTION_MEGABYTES = 0.2
_OTHER_NAME = {"val": "valid", "valid": "val"}
_OVERHANG = 0.5  # how far past the picture a share may reach, and still not be a number of pixels
_POSES = {pose.replace("_", ""): pose for pose in Pose} | {
    "jowler": Pose.LEANING_JOWLER,
    "dotup": Pose.SIDE_DOT,
    "sidedotup": Pose.SIDE_DOT,
    "dotdown": Pose.SIDE,
    "sidedotdown": Pose.SIDE,
    "sidenodot": Pose.SIDE,
}
Class = TypeVar("Class")


@dataclass(frozen=True)
class LabelledPig:
    pose: Pose
    shares: Box  # of the picture's width and height

    def box(self, width: int, height: int) -> Box:
        left, top, right, bottom = self.shares
        return Box(left * width, top * height, right * width, bottom * height)


def read_split(folder: Path, split: str) -> dict[Path, list[LabelledPig]]:
    """Each photo of a split, with its pigs. Classes are matched to poses by their names in `data.yaml`."""
    poses, splits = _class_poses(folder / DESCRIPTION_FILE), _splits(folder)
    found = splits.get(split) or splits.get(_OTHER_NAME.get(split, split))
    if found is None:
        raise HogEyeError(f"{folder}: has no split named {split}; it has {', '.join(splits) or 'none'}")
    images, labels = found
    photos = photos_in(images)
    if not photos:
        raise HogEyeError(f"{images}: no photos there")
    if not labels.is_dir():
        raise HogEyeError(f"{labels}: missing, so the photos have no labels")
    return {
        photo: _read_labels((labels / photo.relative_to(images)).with_suffix(".txt"), poses)
        for photo in photos
    }


def split_to_test(folder: Path) -> str:
    """A split that isn't for training, if there is one."""
    splits = _splits(folder)
    return next(
        (name for name in ("val", "valid", "test", *sorted(splits, key="train".__eq__)) if name in splits),
        "val",
    )


def standard_spelling(name: object) -> str:
    """`Leaning jowler` is `leaning_jowler`."""
    return re.sub(r"[\s_-]+", "_", str(name).strip().lower())


def pose_named(name: object) -> Pose | None:
    """However it is spaced or capitalised."""
    return _POSES.get(re.sub(r"[\W_]+", "", str(name).lower()))


def write_labels(path: Path, boxes: Iterable[tuple[int, Box]], width: int, height: int) -> None:
    lines = [
        f"{kind} {box.centre[0] / width:.6f} {box.centre[1] / height:.6f} "
        f"{box.width / width:.6f} {box.height / height:.6f}\n"
        for kind, box in boxes
    ]
    path.write_text("".join(lines))


def write_description(
    folder: Path, names: Sequence[str], train: str | list[str], val: str, **more: str
) -> Path:
    path, classes = folder / DESCRIPTION_FILE, dict(enumerate(map(str, names)))
    path.write_text(yaml.safe_dump({"train": train, "val": val, **more, "names": classes}))
    return path


def _splits(folder: Path) -> dict[str, tuple[Path, Path]]:
    """Each split's folders of photos and of labels: `images/SPLIT`, `SPLIT/images`, or just `images`."""
    splits = {path.name: (path, folder / "labels" / path.name) for path in folder.glob("images/*/")}
    splits |= {path.parent.name: (path, path.with_name("labels")) for path in folder.glob("*/images/")}
    splits = {name: splits[name] for name in sorted(splits) if not name.startswith(".")}
    unsplit = {"all": (folder / "images", folder / "labels")} if (folder / "images").is_dir() else {}
    return splits or unsplit


def read_description(path: Path) -> dict[object, object]:
    try:
        description = yaml.safe_load(read_within(path, _MOST_DESCRIPTION_MEGABYTES))
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise HogEyeError(f"{path}{line}: not YAML ({error.problem})") from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise HogEyeError(f"{path}: not YAML in UTF-8 ({str(error).splitlines()[0]})") from error
    return description if isinstance(description, dict) else {}


def class_names(path: Path) -> dict[int, str]:
    names = read_description(path).get("names")
    numbered = dict(enumerate(names)) if isinstance(names, list) else names
    # A name that is a list may be a vast one, made of a few aliases.
    if not isinstance(numbered, dict) or not all(
        str(number).isdecimal() and not isinstance(name, list | dict | set)
        for number, name in numbered.items()
    ):
        raise HogEyeError(f"{path}: `names` must list poses among {', '.join(Pose)}")
    return {int(number): str(name) for number, name in numbered.items()}


def read_text(path: Path) -> str:
    try:
        return read_within(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise HogEyeError(f"{path}: not text in UTF-8; save it as that") from error


def read_shapes(path: Path, classes: Mapping[int, Class]) -> list[tuple[Class, Box]]:
    """Each line's class, and its box or the box around its polygon, in shares of the picture."""
    shapes = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if not line.strip():
            continue
        try:
            kind, *shares = line.split()
            shapes.append((classes[int(kind)], _box(list(map(float, shares)))))
        except (KeyError, ValueError) as error:
            raise HogEyeError(
                f"{path}, line {number}: not a known class and a box or a polygon in shares from 0 to 1"
            ) from error
    return shapes


def _box(shares: list[float]) -> Box:
    if not all(-_OVERHANG <= share <= 1 + _OVERHANG for share in shares):
        raise ValueError("in pixels, or no number")
    if len(shares) >= 6 and not len(shares) % 2:
        return Box.around(np.reshape(shares, (-1, 2)))
    x, y, width, height = shares[:4] if len(shares) == 5 else shares  # A fifth is a prediction's confidence.
    return Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)


def _class_poses(description: Path) -> dict[int, Pose]:
    poses = {}
    for number, name in class_names(description).items():
        if not (pose := pose_named(name)):
            raise HogEyeError(f"{description}: rename the class `{name}` as one of {', '.join(Pose)}")
        poses[number] = pose
    return poses


def _read_labels(path: Path, poses: dict[int, Pose]) -> list[LabelledPig]:
    """As in Ultralytics, a picture with no label file holds nothing."""
    return [LabelledPig(*shape) for shape in read_shapes(path, poses)] if path.exists() else []
