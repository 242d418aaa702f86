"""An evaluation's folder: its figures, each picture's result, and a page of the failures."""

import base64
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import jinja2
import numpy as np

from ..core.errors import HogEyeError
from ..core.geometry import Box
from ..core.photos import as_jpeg, read_photo
from ..core.pictures import shrink
from .evaluation import MarkedPhoto
from .figures import Figures

PAGE, RESULTS, SUMMARY = "failures.html", "results.jsonl", "summary.json"
_MOST_SHOWN = 200
_PICTURE_SIDE = 480
_LABELLED_COLOUR, _READ_COLOUR = (255, 255, 255), (0, 215, 255)


def prepare(out: Path, dataset: Path) -> None:
    """Make the folder, or take over an earlier report's. Others' files are never overwritten."""
    if out.resolve().is_relative_to(dataset.resolve()):
        raise HogEyeError(f"{out}: is inside the dataset, which is never written to; choose another folder")
    present = [name for name in (PAGE, RESULTS, SUMMARY) if (out / name).exists()]
    if 0 < len(present) < 3:
        raise HogEyeError(f"{out}: holds a {present[0]} that isn't a report's; choose another folder")
    out.mkdir(parents=True, exist_ok=True)


def write_report(
    out: Path, title: str, photos: Sequence[MarkedPhoto], figures: Figures, summary: dict[str, Any]
) -> None:
    # The worst first: wrong and sure, then wrong but asked, then right but asked.
    failures = [photo for photo in photos if not photo.right or photo.reading.doubts]
    failures.sort(key=lambda photo: (photo.right, bool(photo.reading.doubts)))
    template = jinja2.Template(Path(__file__).with_name(PAGE).read_text("utf-8"), autoescape=True)
    shown = [(photo, _picture(photo)) for photo in failures[:_MOST_SHOWN]]
    texts = {
        PAGE: template.render(title=title, figures=figures, shown=shown, failures=len(failures)),
        RESULTS: "".join(json.dumps(photo.as_json()) + "\n" for photo in photos),
        SUMMARY: json.dumps(summary) + "\n",
    }
    for name, text in texts.items():
        (out / name).write_text(text, "utf-8", "backslashreplace")


def _picture(photo: MarkedPhoto) -> str:
    """The part around the pigs, with the labelled boxes and the outlines read, as a JPEG in base 64."""
    picture = read_photo(photo.photo.path)
    labelled = [pig.box for pig in photo.pigs if pig.box]
    boxes, origin = labelled + [hog.box for hog in photo.reading.hogs], np.zeros(2, int)
    if boxes and all(pig.box or pig.hog is not None for pig in photo.pigs):
        around, margin = Box.around(np.array(boxes).reshape(-1, 2)), max(box.span for box in boxes)
        origin = np.clip(np.subtract(around[:2], margin), 0, np.array(picture.shape[1::-1]) - 1).astype(int)
        right, bottom = np.maximum(np.add(around[2:], margin), origin + 1).astype(int)
        picture = picture[origin[1] : bottom, origin[0] : right]
    scale = _PICTURE_SIDE / max(picture.shape)
    picture = shrink(picture, scale) if scale < 1 else cv2.resize(picture, None, fx=scale, fy=scale)
    for box in labelled:
        start, end = ((np.reshape(box, (2, 2)) - origin) * scale).clip(-1, _PICTURE_SIDE).astype(int).tolist()
        cv2.rectangle(picture, start, end, _LABELLED_COLOUR)
    outlines = [((np.array(hog.outline) - origin) * scale).astype(np.int32) for hog in photo.reading.hogs]
    cv2.polylines(picture, outlines, True, _READ_COLOUR, 1, cv2.LINE_AA)
    return base64.b64encode(as_jpeg(picture)).decode()
