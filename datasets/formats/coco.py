"""COCO's JSON, for detection or with polygons."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from ...core.geometry import Box
from ...rules.hogs import Pose
from ..collection import Picture
from .source import Annotated, Shape, Source, box_around


def is_in(document: Any) -> bool:
    return isinstance(document, dict) and {"images", "annotations", "categories"} <= document.keys()


def read(source: Source, path: Path, document: Any) -> Iterator[Annotated]:
    names = {str(kind["id"]): kind["name"] for kind in document["categories"]}  # An id may be quoted, or not.
    shapes = defaultdict[str, list[Shape]](list)
    for annotation in document["annotations"]:
        if (kind := str(annotation["category_id"])) not in names:
            raise ValueError(f"no category has the id {kind}")
        shapes[str(annotation["image_id"])].append(Shape(names[kind], _box(annotation)))
    for image in document["images"]:
        photo, size = source.photo(image["file_name"], path), (image.get("width"), image.get("height"))
        yield Annotated(
            photo,
            shapes[str(image["id"])],
            (float(size[0]), float(size[1])) if all(size) else None,
            source.split_of(photo, path),
        )


def write(folder: Path, pictures: Mapping[PurePosixPath, Picture]) -> None:
    categories = [{"id": id, "name": pose, "supercategory": "pig"} for id, pose in enumerate(Pose, 1)]
    (folder / "annotations").mkdir()
    for split in {place.parent.name for place in pictures}:
        images, annotations = [], []
        for place, each in ((place, each) for place, each in pictures.items() if place.parent.name == split):
            images.append(
                {"id": each.id, "file_name": place.name, "width": each.width, "height": each.height}
            )
            for hog in each.labels.hogs:
                box, kind = Box(*hog.box), list(Pose).index(hog.pose) + 1
                shape = {
                    "bbox": [box.left, box.top, box.width, box.height],
                    "area": box.area,
                    "iscrowd": 0,
                    "segmentation": [],
                }
                annotations.append(
                    {"id": len(annotations) + 1, "image_id": each.id, "category_id": kind, **shape}
                )
        document = {
            "info": {},
            "licenses": [],
            "images": images,
            "annotations": annotations,
            "categories": categories,
        }
        (folder / "annotations" / f"instances_{split}.json").write_text(json.dumps(document))


def _box(annotation: Any) -> Box:
    if not annotation.get("bbox"):
        return box_around([float(value) for polygon in annotation["segmentation"] for value in polygon])
    left, top, width, height = map(float, annotation["bbox"])
    return Box(left, top, left + width, top + height)
