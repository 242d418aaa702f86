"""Label Studio's JSON and JSON-MIN, whose shapes are in percentages."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import parse_qs, quote, unquote, urlsplit

import numpy as np

from ...core.geometry import Box, turn_about_z
from ...core.photos import SUFFIXES
from ...rules.hogs import Pose
from ..collection import Picture
from .source import Annotated, Shape, Source

_KINDS = ("rectanglelabels", "polygonlabels")
_CONFIG = """<View>
  <Image name="image" value="$image"/>
  <RectangleLabels name="label" toName="image">
{}  </RectangleLabels>
</View>
"""


def is_in(document: Any) -> bool:
    return (
        isinstance(document, list)
        and bool(document)
        and all(isinstance(task, dict) for task in document)
        and bool(_image(document[0]))
    )


def read(source: Source, path: Path, document: Any) -> Iterator[Annotated]:
    """A task that was skipped, or has only predictions, is left unlabelled."""
    for task in document:
        photo = source.photo(_image(task), path)
        if "data" in task:
            done = [
                annotation
                for annotation in task.get("annotations", ())
                if not annotation.get("was_cancelled")
            ]
            values = (
                [result | result["value"] for result in done[-1]["result"] if "value" in result]
                if done
                else None
            )
        else:
            values = [value for field in task.values() if isinstance(field, list) for value in field]
            values = values if values or task.get("annotation_id") else None
        if values is not None:
            shapes = [
                Shape(value[kind][0], _box(value)) for value in values for kind in _KINDS if kind in value
            ]
            yield Annotated(photo, shapes, (100, 100), source.split_of(photo, path))


def write(folder: Path, pictures: Mapping[PurePosixPath, Picture]) -> None:
    tasks = [
        {
            "data": {"image": f"/data/local-files/?d={quote(str(place))}"},
            "annotations": [{"result": list(_results(each))}],
        }
        for place, each in pictures.items()
    ]
    (folder / "tasks.json").write_text(json.dumps(tasks))
    (folder / "label_config.xml").write_text(
        _CONFIG.format("".join(f'    <Label value="{pose}"/>\n' for pose in Pose))
    )


def _image(task: Any) -> str:
    fields = task["data"] if isinstance(task.get("data"), dict) else task
    for address in (urlsplit(field) for field in fields.values() if isinstance(field, str)):
        name = parse_qs(address.query).get("d", [unquote(address.path)])[0]
        if name.lower().endswith(tuple(SUFFIXES)):
            return name
    return ""


def _box(value: Any) -> Box:
    if "points" in value:
        return Box.around(np.array(value["points"], float))
    # A rectangle turns about its first corner, in pixels.
    size = np.array([value.get("original_width") or 1, value.get("original_height") or 1], float)
    corners = (
        np.array([(0, 0), (1, 0), (0, 1), (1, 1)]) * (float(value["width"]), float(value["height"])) * size
    )
    turn = turn_about_z(np.radians(float(value.get("rotation") or 0)))[:2, :2]
    return Box.around(corners @ turn.T / size + (float(value["x"]), float(value["y"])))


def _results(picture: Picture) -> Iterator[dict[str, Any]]:
    across, down = 100 / picture.width, 100 / picture.height
    for number, hog in enumerate(picture.labels.hogs):
        box = Box(*hog.box)
        shares = {
            "x": box.left * across,
            "y": box.top * down,
            "width": box.width * across,
            "height": box.height * down,
        }
        yield {
            "id": f"hog{number}",
            "type": _KINDS[0],
            "from_name": "label",
            "to_name": "image",
            "original_width": picture.width,
            "original_height": picture.height,
            "image_rotation": 0,
            "value": shares | {"rotation": 0, _KINDS[0]: [hog.pose]},
        }
