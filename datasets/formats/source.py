"""What each format's reader is given, and gives back."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ...core.errors import HogEyeError
from ...core.geometry import Box
from ...core.photos import SUFFIXES

_SPLIT = re.compile(r"(?<![a-z])(train|val|test)(?:ing|id|idation)?(?![a-z])")


class Shape(NamedTuple):
    kind: str  # the class's name
    box: Box


@dataclass(frozen=True)
class Annotated:
    path: Path
    shapes: Sequence[Shape]
    size: tuple[float, float] | None  # what the boxes are measured in, if not the upright picture's pixels
    split: str = ""

    def __post_init__(self) -> None:
        if not all(isinstance(shape.kind, str | int) for shape in self.shapes):
            raise ValueError(f"a class of {self.path.name} has no name")
        if not all(1 <= side < math.inf for side in self.size or ()):
            raise ValueError(f"the size of {self.path.name} is no size")


def box_around(coordinates: Sequence[float]) -> Box:
    """Of x, y, x, y and so on."""
    across, down = coordinates[::2], coordinates[1::2]
    return Box(min(across), min(down), max(across), max(down))


def split_in(names: Iterable[str]) -> str:
    """The split that the last of these names mentions."""
    return next((match[1] for name in list(names)[::-1] if (match := _SPLIT.search(name.lower()))), "")


class Source:
    """A folder's files. A name in an annotation is only ever looked up among them, never opened."""

    def __init__(self, root: Path) -> None:
        self.root = root
        paths = (path for path in root.rglob("*") if path.is_file())
        self.files = sorted(path for path in paths if not any(_is_hidden(part) for part in self.parts(path)))
        self.photos = [path for path in self.files if path.suffix.lower() in SUFFIXES]
        self._by_stem = defaultdict[str, list[Path]](list)
        for photo in self.photos:
            self._by_stem[_plain(photo.stem)].append(photo)

    def parts(self, path: Path) -> tuple[str, ...]:
        return path.parts[len(self.root.parts) :]

    def ending(self, *suffixes: str) -> Iterator[Path]:
        return (path for path in self.files if path.name.lower().endswith(suffixes))

    def split_of(self, photo: Path, *others: Path) -> str:
        """By its folders, or else by the names of the files that list it."""
        return split_in(self.parts(photo)[:-1]) or split_in(
            part for path in others for part in self.parts(path)
        )

    def photo(self, name: str, listed_in: Path) -> Path:
        """The one whose path ends most like the name, and then the one nearest to the list."""
        wanted = PurePosixPath(name.replace("\\", "/"))
        # Label Studio puts eight digits before the name of a file that was uploaded to it.
        stem = _plain(wanted.stem if wanted.suffix.lower() in SUFFIXES else wanted.name)
        namesakes = self._by_stem.get(stem) or self._by_stem.get(re.sub(r"^[0-9a-f]{8}-", "", stem), [])
        split = split_in(self.parts(listed_in))

        def merit(photo: Path) -> tuple[int, ...]:
            in_split = split_in(self.parts(photo)[:-1]) == split
            return (
                _in_common(photo.parts[::-1], wanted.parts[::-1]),
                _in_common(photo.parts, listed_in.parts),
                in_split,
            )

        ranked = sorted(namesakes, key=merit, reverse=True)
        if not ranked:
            raise HogEyeError(
                f"{listed_in}: the picture {name} isn't there; "
                "export with the images, or put them in that folder"
            )
        if ranked[1:] and merit(ranked[0]) == merit(ranked[1]):
            raise HogEyeError(f"{listed_in}: {name} may be {ranked[0]} or {ranked[1]}")
        return ranked[0]


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()  # macOS stores accents apart from their letters.


def _in_common(first: Sequence[str], second: Sequence[str]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False)))
