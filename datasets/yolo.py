"""YOLO folders: `images/SPLIT/NAME.jpg`, with a line for each pig in `labels/SPLIT/NAME.txt`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml

from ..core.errors import HogEyeError
from ..core.geometry import Box
from ..core.photos import photos_in
from ..rules.hogs import Pose

DESCRIPTION_FILE = "data.yaml"
_OTHER_NAME = {"val": "valid", "valid": "val"}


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


def write_labels(path: Path, boxes: Iterable[tuple[int, Box]], width: int, height: int) -> None:
    lines = [
        f"{kind} {box.centre[0] / width:.5f} {box.centre[1] / height:.5f} "
        f"{box.width / width:.5f} {box.height / height:.5f}\n"
        for kind, box in boxes
    ]
    path.write_text("".join(lines))


def write_description(folder: Path, names: Sequence[str], train: str | list[str], val: str) -> Path:
    path = folder / DESCRIPTION_FILE
    path.write_text(yaml.safe_dump({"train": train, "val": val, "names": dict(enumerate(map(str, names)))}))
    return path


def _splits(folder: Path) -> dict[str, tuple[Path, Path]]:
    """Each split's folders of photos and of labels: `images/SPLIT`, `SPLIT/images`, or just `images`."""
    splits = {path.name: (path, folder / "labels" / path.name) for path in folder.glob("images/*/")}
    splits |= {path.parent.name: (path, path.with_name("labels")) for path in folder.glob("*/images/")}
    splits = {name: splits[name] for name in sorted(splits) if not name.startswith(".")}
    unsplit = {"all": (folder / "images", folder / "labels")} if (folder / "images").is_dir() else {}
    return splits or unsplit


def _class_poses(description: Path) -> dict[int, Pose]:
    try:
        names = yaml.safe_load(description.read_bytes())["names"]
        numbered = {
            int(number): name
            for number, name in (names.items() if isinstance(names, dict) else enumerate(names))
        }
    except OSError as error:
        raise HogEyeError(f"{description}: {error.strerror}") from error
    except yaml.YAMLError as error:
        raise HogEyeError(f"{description}: not YAML in UTF-8 ({str(error).splitlines()[0]})") from error
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise HogEyeError(f"{description}: `names` must list poses among {', '.join(Pose)}") from error
    poses = {number: standard_spelling(name) for number, name in numbered.items()}
    for number, pose in poses.items():
        if pose not in list(Pose):
            raise HogEyeError(
                f"{description}: rename the class `{numbered[number]}` as one of {', '.join(Pose)}"
            )
    return {number: Pose(pose) for number, pose in poses.items()}


def _read_labels(path: Path, poses: dict[int, Pose]) -> list[LabelledPig]:
    pigs = []
    # As in Ultralytics, a picture with no label file holds nothing.
    lines = path.read_text("utf-8-sig", "replace").splitlines() if path.exists() else []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            kind, *shares = line.split()
            x, y, width, height = map(float, shares)
            if not (0 <= x <= 1 and 0 <= y <= 1 and 0 < width <= 1 and 0 < height <= 1):
                raise ValueError("outside the picture")
            pigs.append(
                LabelledPig(
                    poses[int(kind)], Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
                )
            )
        except (KeyError, ValueError) as error:
            raise HogEyeError(
                f"{path}, line {number}: not a known class and four shares from 0 to 1"
            ) from error
    return pigs
