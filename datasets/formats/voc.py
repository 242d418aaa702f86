"""Pascal VOC's XML, a file for each picture; and CVAT's own, one for all."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from xml.etree.ElementTree import Element, ElementTree, SubElement, fromstring, indent

from ...core.errors import HogEyeError
from ...core.files import read_within
from ...core.geometry import Box
from ..collection import Picture
from ..yolo import read_text
from .source import Annotated, Shape, Source, box_around, split_in

_EDGES = ("xmin", "ymin", "xmax", "ymax")


def read(source: Source, path: Path, splits: Mapping[str, str]) -> Iterator[Annotated]:
    root = fromstring(read_within(path))
    if root.tag == "annotation":
        photo = _photo_of(source, path, root)
        boxes = ((thing, thing.find("bndbox")) for thing in root.findall("object"))
        shapes = [
            Shape(thing.findtext("name", ""), Box(*(float(box.findtext(edge, "")) for edge in _EDGES)))
            for thing, box in boxes
            if box is not None
        ]
        size = float(root.findtext("size/width") or 0), float(root.findtext("size/height") or 0)
        yield Annotated(
            photo, shapes, size if all(size) else None, splits.get(path.stem) or source.split_of(photo)
        )
    elif root.tag == "annotations":
        if root.find("track") is not None:
            raise HogEyeError(f"{path}: holds a video's tracks; export it as CVAT for images")
        for image in root.findall("image"):
            photo, size = (
                source.photo(image.attrib["name"], path),
                (float(image.attrib["width"]), float(image.attrib["height"])),
            )
            shapes = [
                Shape(shape.attrib["label"], _cvat_box(shape))
                for shape in image
                if shape.tag in ("box", "polygon")
            ]
            yield Annotated(
                photo, shapes, size, split_in([image.get("subset", "")]) or source.split_of(photo)
            )


def listed_splits(source: Source) -> dict[str, str]:
    """By each picture's stem."""
    lists = (path for path in source.ending(".txt") if path.parent.name == "Main" and "_" not in path.name)
    return {
        line.strip(): split
        for path in lists
        if (split := split_in([path.name]))
        for line in read_text(path).splitlines()
    }


def write(folder: Path, pictures: Mapping[PurePosixPath, Picture]) -> None:
    for name in ("Annotations", "ImageSets/Main"):
        (folder / name).mkdir(parents=True)
    for place, each in pictures.items():
        root = _with(Element("annotation"), folder=place.parent.name, filename=place.name)
        _with(SubElement(root, "size"), width=each.width, height=each.height, depth=3)
        for hog in each.labels.hogs:
            thing = _with(SubElement(root, "object"), name=hog.pose, truncated=0, difficult=0)
            _with(SubElement(thing, "bndbox"), **dict(zip(_EDGES, map(round, hog.box), strict=True)))
        indent(root)
        ElementTree(root).write(folder / "Annotations" / f"{place.stem}.xml", "utf-8")
    for split in {each.split or "train" for each in pictures.values()}:
        stems = (f"{place.stem}\n" for place, each in pictures.items() if (each.split or "train") == split)
        (folder / "ImageSets/Main" / f"{split}.txt").write_text("".join(stems), "utf-8")


def _photo_of(source: Source, path: Path, root: Element) -> Path:
    """Files are often renamed with their pictures, and the name inside left as it was."""
    with suppress(HogEyeError):
        return source.photo(path.stem + ".jpg", path)
    return source.photo(root.findtext("filename", path.stem), path)


def _cvat_box(shape: Element) -> Box:
    if shape.tag == "polygon":
        return box_around([float(value) for value in re.split("[,;]", shape.attrib["points"])])
    return Box(*(float(shape.attrib[edge]) for edge in ("xtl", "ytl", "xbr", "ybr")))


def _with(parent: Element, /, **fields: object) -> Element:
    for tag, value in fields.items():
        SubElement(parent, tag).text = str(value)
    return parent
