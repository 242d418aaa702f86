"""Exporting a dataset's confirmed pictures, with their labels."""

import re
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import cv2

from ...core.errors import HogEyeError
from ...core.photos import exif_turn, read_photo
from ...core.progress import Progress
from ..collection import Collection, Picture
from ..labels import Status
from . import coco, label_studio, voc, yolo
from .names import Format

_WRITERS: dict[Format, Callable[[Path, Mapping[PurePosixPath, Picture]], None]] = {
    Format.YOLO: yolo.write,
    Format.COCO: coco.write,
    Format.VOC: voc.write,
    Format.LABEL_STUDIO: label_studio.write,
}
_COMMON = (".jpg", ".jpeg", ".png")


def export_dataset(collection: Collection, format: Format, out: Path, progress: Progress) -> int:
    """The folder appears only once it is whole."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise HogEyeError(f"{out}: already holds something; choose a new or empty folder")
    if not (pictures := collection.pictures(Status.CONFIRMED)):
        raise HogEyeError(f"{collection.folder}: has no confirmed picture to export")
    out = out.resolve()
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out.parent, prefix=".") as scratch:
        folder, placed, taken = Path(scratch, "export"), dict[PurePosixPath, Picture](), set[str]()
        for done, each in enumerate(pictures, 1):
            stem = re.sub(r'[\\/:*?"<>|\x00-\x1f]|^\.', "-", Path(each.name).stem)
            while stem.casefold() in taken:
                stem += f"-{each.id}"
            taken.add(stem.casefold())
            home = PurePosixPath("JPEGImages" if format is Format.VOC else f"images/{each.split or 'train'}")
            (folder / home).mkdir(parents=True, exist_ok=True)
            placed[home / _write_picture(each, folder / home, stem)] = each
            progress("Exporting", done, len(pictures))
        _WRITERS[format](folder, placed)
        if out.exists():
            out.rmdir()
        folder.rename(out)
    return len(pictures)


def _write_picture(picture: Picture, folder: Path, stem: str) -> str:
    """Tools differ on EXIF turns and on rarer formats, so such a picture is written upright, without loss."""
    if picture.path.suffix in _COMMON and exif_turn(picture.path) == 1:
        return shutil.copyfile(picture.path, folder / f"{stem}{picture.path.suffix}").name
    (folder / f"{stem}.png").write_bytes(cv2.imencode(".png", read_photo(picture.path))[1].tobytes())
    return f"{stem}.png"
