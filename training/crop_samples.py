"""Batches for the crop network: renders, real pigs, and real pictures with no pig."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ..core.crop import CROP_SIZE, Window
from ..core.geometry import Array, Box, turn_about_z
from ..core.pictures import shrink
from ..core.progress import Progress
from ..datasets.sim.chance import Rng, pick
from ..models.crop_network import CropNetwork
from ..rules.hogs import Pose
from .augment import roughen, striking_spot, turned_and_stretched
from .real_pigs import RealPig, redress
from .renders import Renders

NO_PIG = len(Pose)
UNKNOWN = -1
_REAL_SHARE, _NEGATIVE_SHARE, _MISFRAMED_SHARE, _HARD_SHARE = 0.08, 0.07, 0.09, 0.4
_MASK_SIZE = CROP_SIZE // 2


@dataclass(frozen=True)
class CropSamples:
    close_ups: Renders
    pose_views: Renders
    negatives: Sequence[Array]
    real_pigs: Sequence[RealPig] = ()
    backgrounds: Sequence[Path] = ()
    hard_views: Sequence[int] = ()  # numbers of pose views to draw far more often

    def batch(self, rng: Rng, size: int) -> dict[str, Array]:
        samples = [_BLANK | self._sample(rng) for _ in range(size)]
        for sample in samples:
            sample["crop"] = roughen(sample["crop"], rng)
        return {key: np.stack([sample[key] for sample in samples]) for key in samples[0]}

    def _sample(self, rng: Rng) -> dict[str, Any]:
        kind = rng.random()
        if kind < _NEGATIVE_SHARE and self.negatives:
            picture = pick(rng, self.negatives)
            return {"crop": _window(striking_spot(picture, rng), rng.uniform(0, 7), rng).cut(picture)}
        if kind > 1 - _REAL_SHARE and self.real_pigs:
            return self._real(pick(rng, self.real_pigs), rng)
        if rng.random() < _HARD_SHARE and self.hard_views:
            return self._render(self.pose_views, pick(rng, self.hard_views), rng)
        renders = pick(rng, (self.close_ups, self.pose_views))
        return self._render(renders, int(rng.integers(len(renders.labels))), rng)

    def _render(self, renders: Renders, number: int, rng: Rng) -> dict[str, Any]:
        picture, labels = renders.picture(number), renders.labels[number]
        if labels is None:
            return {"crop": _window(np.array([(0.2, 0.2), (0.8, 0.8)]) * len(picture), 0, rng).cut(picture)}
        if labels.layers[..., 0].mean() < 11:  # hidden behind something
            return self._sample(rng)
        angle = rng.uniform(0, 2 * np.pi)
        misframed = rng.random() < _MISFRAMED_SHARE
        window = _window(_part_of(labels.hull, rng) if misframed else labels.hull, angle, rng)
        half_size = Window(window.linear, window.offset / 2, _MASK_SIZE)
        masks, points = (half_size.cut(layers) for layers in np.split(labels.layers, [2], axis=2))
        sample = {"crop": window.cut(picture), "masks": masks.transpose(2, 0, 1) / np.float32(255)}
        if misframed:
            return sample | {"pose": UNKNOWN}
        turn, points = turn_about_z(angle), cv2.resize(points, None, fx=0.5, fy=0.5)
        return sample | {
            "pose": labels.pose,
            "contact": labels.contact,
            "rotation": (turn @ labels.rotation).ravel().astype(np.float32),
            "normal": (turn @ labels.normal).astype(np.float32),
            "points": points.transpose(2, 0, 1) / np.float32(127.5) - 1,
        }

    def _real(self, pig: RealPig, rng: Rng) -> dict[str, Any]:
        window = _window(pig.outline, rng.uniform(0, 2 * np.pi), rng)
        crop = window.cut(pig.picture)
        if rng.random() < 0.55:
            crop = redress(crop, window.cut(pig.mask), rng, self.backgrounds)
        return {"crop": crop, "pose": list(Pose).index(pig.pose), "contact": 0, "exact_masks": np.float32(0)}


_BLANK: dict[str, Any] = {
    "pose": NO_PIG,
    "contact": UNKNOWN,
    "rotation": np.zeros(9, np.float32),
    "normal": np.zeros(3, np.float32),
    "masks": np.zeros((2, _MASK_SIZE, _MASK_SIZE), np.float32),
    "exact_masks": np.float32(1),
    "points": np.zeros((3, _MASK_SIZE // 2, _MASK_SIZE // 2), np.float32),
}


def hardest_views(renders: Renders, network: CropNetwork, progress: Progress) -> list[int]:
    """The tenth that the network outlines worst when small: mostly pigs like their table or their shadow."""
    scores = {}
    for number, labels in enumerate(renders.labels):
        if labels and labels.in_view > 0.8:
            small, box = shrink(renders.picture(number), 0.6), Box.around(labels.hull * 0.6)
            sighting = network.look(cv2.GaussianBlur(small, (0, 0), 0.8), box)
            scores[number] = sighting.box.iou(box) * sighting.crispness if sighting else 0
        progress("Finding hard renders", number + 1, len(renders.labels))
    return sorted(scores, key=lambda number: scores[number])[: len(scores) // 10]


def _part_of(hull: Array, rng: Rng) -> Array:
    """One end of a pig, as a detector may box it. The mask should then lead on to the rest."""
    end = hull[rng.integers(len(hull))]
    return end + (hull - end) * rng.uniform(0.4, 0.75)


def _window(outline: Array, angle: float, rng: Rng) -> Window:
    """The window that a detector's slightly wrong box would give, in the picture turned by `angle`."""
    linear = turned_and_stretched(rng, angle)
    box = Box.around(outline @ linear.T)
    centre = box.centre + rng.normal(0, 0.035, 2) * box.span
    half = box.span / 2 * np.exp(rng.normal(0.01, 0.08))
    upright = Window.around(Box(*(centre - half), *(centre + half)))
    return Window(upright.linear @ linear, upright.offset)
