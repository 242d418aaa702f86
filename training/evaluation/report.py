"""An evaluation's folder: its figures, each picture's or act's result, and a page of the failures."""

import base64
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import jinja2
import numpy as np

from ...core.errors import HogEyeError
from ...core.geometry import Array, Box
from ...core.photos import as_jpeg, read_photo
from ...core.pictures import shrink
from .film_figures import FilmFigures
from .film_marks import Fault, MarkedAct
from .photo_figures import Figures
from .photo_marks import MarkedPhoto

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


def write_photo_report(
    out: Path, title: str, photos: Sequence[MarkedPhoto], figures: Figures, summary: dict[str, Any]
) -> None:
    # The worst first: wrong and sure, then wrong but asked, then right but asked.
    failures = [photo for photo in photos if not photo.right or photo.reading.doubts]
    failures.sort(key=lambda photo: (photo.right, bool(photo.reading.doubts)))
    shown = [(photo, _picture(photo)) for photo in failures[:_MOST_SHOWN]]
    page = _page("photos", title=title, figures=figures, shown=shown, failures=len(failures))
    _write(out, page, [photo.as_json() for photo in photos], summary)


def write_film_report(
    out: Path, folder: Path, marks: Sequence[MarkedAct], figures: FilmFigures, summary: dict[str, Any]
) -> None:
    failures = sorted(figures.faults, key=lambda mark: list(Fault).index(mark.fault or Fault.ASKED))
    shown = failures[:_MOST_SHOWN]
    stills = _stills(folder, shown)
    pictures = [(mark, stills.get((mark.film, mark.time))) for mark in shown]
    page = _page("films", title=str(folder), figures=figures, shown=pictures, failures=len(failures))
    results = [
        mark.as_json() | {"act": mark.act.model_dump(), "throws": [each.model_dump() for each in mark.throws]}
        for mark in marks
    ]
    _write(out, page, results, summary)


def _page(name: str, **contents: Any) -> str:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    return jinja2.Environment(loader=loader, autoescape=True).get_template(f"{name}.html").render(contents)


def _write(out: Path, page: str, results: Sequence[dict[str, Any]], summary: dict[str, Any]) -> None:
    lines = "".join(json.dumps(result) + "\n" for result in results)
    for name, text in {PAGE: page, RESULTS: lines, SUMMARY: json.dumps(summary) + "\n"}.items():
        (out / name).write_text(text, "utf-8", "backslashreplace")


def _stills(folder: Path, marks: Sequence[MarkedAct]) -> dict[tuple[str, float], str]:
    """By film and time: the frame at each mark, with the script's boxes and those that were read."""
    from ...core.video import Video  # only for films: on macOS, PyAV's libraries overlap OpenCV's

    stills = {}
    for film in {mark.film for mark in marks}:
        waiting = sorted((mark for mark in marks if mark.film == film), key=lambda mark: mark.time)
        for frame in Video.from_file(folder / film).frames():
            while waiting and frame.time >= waiting[0].time - 0.001:
                mark = waiting.pop(0)
                labelled = [Box(*hog.box) for hog in mark.act.hogs if hog.box]
                read = [hog.box for throw in mark.throws[-1:] for hog in throw.hogs if hog.box]
                outlines = [np.array(box)[[[0, 1], [2, 1], [2, 3], [0, 3]]] for box in read]
                stills[film, mark.time] = _annotated(frame.pixels, labelled, outlines, crop=False)
            if not waiting:
                break
    return stills


def _picture(photo: MarkedPhoto) -> str:
    labelled = [pig.box for pig in photo.pigs if pig.box]
    outlines = [np.array(hog.outline) for hog in photo.reading.hogs]
    all_located = all(pig.box or pig.hog is not None for pig in photo.pigs)
    return _annotated(read_photo(photo.photo.path), labelled, outlines, crop=all_located)


def _annotated(picture: Array, labelled: list[Box], outlines: list[Array], crop: bool) -> str:
    """With the labelled boxes and the outlines read, as a JPEG in base 64."""
    boxes, origin = labelled + [Box.around(outline) for outline in outlines], np.zeros(2, int)
    if boxes and crop:
        around, margin = Box.around(np.array(boxes).reshape(-1, 2)), max(box.span for box in boxes)
        origin = np.clip(np.subtract(around[:2], margin), 0, np.array(picture.shape[1::-1]) - 1).astype(int)
        right, bottom = np.maximum(np.add(around[2:], margin), origin + 1).astype(int)
        picture = picture[origin[1] : bottom, origin[0] : right]
    scale = _PICTURE_SIDE / max(picture.shape)
    picture = shrink(picture, scale) if scale < 1 else cv2.resize(picture, None, fx=scale, fy=scale)
    for box in labelled:
        start, end = ((np.reshape(box, (2, 2)) - origin) * scale).clip(-1, _PICTURE_SIDE).astype(int).tolist()
        cv2.rectangle(picture, start, end, _LABELLED_COLOUR)
    outlines = [((outline - origin) * scale).astype(np.int32) for outline in outlines]
    cv2.polylines(picture, outlines, True, _READ_COLOUR, 1, cv2.LINE_AA)
    return base64.b64encode(as_jpeg(picture)).decode()
