"""Reading back the simulator's square pictures of one pig, with their labels."""

import json
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from ..core.geometry import Array
from ..datasets.sim.dataset import file_of
from ..rules.hogs import Contact, Pose


class Labels(NamedTuple):
    pose: int
    contact: int
    rotation: Array
    normal: Array
    in_view: float
    gap: float | None
    hull: Array
    other_hull: Array
    layers: Array  # at half size: this pig's mask, the other's, and the point on the pig or in its shadow


class Renders:
    def __init__(self, folder: Path, count: int) -> None:
        self._folder = folder
        # 20 kB each. Read in one go, since small arrays kept between batches would fragment the heap.
        self.labels = [self._read_labels(number) for number in range(count)]

    def without_pigs(self) -> list[Array]:
        return [self.picture(number) for number, labels in enumerate(self.labels[:30_000]) if labels is None]

    def picture(self, number: int) -> Array:
        return self._read("images", number)

    def _read(self, kind: str, number: int) -> Array:
        content = np.frombuffer(file_of(self._folder, kind, number).read_bytes(), np.uint8)
        return np.asarray(cv2.imdecode(content, cv2.IMREAD_UNCHANGED))

    def _read_labels(self, number: int) -> Labels | None:
        """None for a picture with no pig."""
        truth = json.loads(file_of(self._folder, "truth", number).read_bytes())
        if not truth["hogs"]:
            return None
        owner, hog = self._read("masks", number), truth["hogs"][0]
        masks = [(owner == pig) * np.uint8(255) for pig in (1, 2)]
        return Labels(
            list(Pose).index(hog["pose"]),
            list(Contact).index(truth["contact"]),
            np.array(hog["rotation"]),
            np.array(hog["table_normal"]),
            hog["in_view"],
            truth["gap"],
            _hull(masks[0]),
            _hull(masks[1]),
            cv2.resize(np.dstack([*masks, self._read("points", number)]), None, fx=0.5, fy=0.5),
        )


def _hull(mask: Array) -> Array:
    return cv2.convexHull(cv2.findNonZero(mask)).reshape(-1, 2) + 0.5 if mask.any() else np.zeros((0, 2))
