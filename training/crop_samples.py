"""Batches for the crop network: renders, real pigs, and real pictures with no pig."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from ..core.crop import CROP_SIZE, Window
from ..core.geometry import Array, Box, turn_about_z
from ..datasets.sim.camera_faults import degrade
from ..datasets.sim.chance import Rng, pick
from ..datasets.sim.dataset import file_of
from ..rules.hogs import Contact, Pose
from .augment import random_turn, recolour, turned_and_stretched
from .real_pigs import RealPig, redress

NO_PIG = len(Pose)
UNKNOWN = -1
_REAL_SHARE, _NEGATIVE_SHARE, _MISFRAMED_SHARE = 0.14, 0.05, 0.07
_MASK_SIZE = CROP_SIZE // 2


@dataclass(frozen=True)
class CropSamples:
    close_ups: Path
    close_up_count: int
    negatives: Sequence[Array]
    real_pigs: Sequence[RealPig] = ()
    backgrounds: Sequence[Path] = ()

    def batch(self, rng: Rng, size: int) -> dict[str, Array]:
        samples = [_BLANK | self._sample(rng) for _ in range(size)]
        for sample in samples:
            sample["crop"] = _roughen(sample["crop"], rng)
        return {key: np.stack([sample[key] for sample in samples]) for key in samples[0]}

    @cached_property
    def _labels(self) -> list["_Labels | None"]:
        """20 kB each. Read in one go, since small arrays kept between batches would fragment the heap."""
        return [_read_labels(self.close_ups, number) for number in range(self.close_up_count)]

    def _sample(self, rng: Rng) -> dict[str, Any]:
        kind = rng.random()
        if kind < _NEGATIVE_SHARE and self.negatives:
            return _negative(pick(rng, self.negatives), rng)
        if kind > 1 - _REAL_SHARE and self.real_pigs:
            return self._real(pick(rng, self.real_pigs), rng)
        return self._render(int(rng.integers(self.close_up_count)), rng)

    def _render(self, number: int, rng: Rng) -> dict[str, Any]:
        picture, labels = _read(self.close_ups, "images", number), self._labels[number]
        if labels is None:
            return {"crop": _window(np.array([(0.2, 0.2), (0.8, 0.8)]) * len(picture), 0, rng).cut(picture)}
        if labels.layers[..., 0].mean() < 13:  # hidden behind the other pig
            return self._render((number + 1) % self.close_up_count, rng)
        angle = random_turn(rng, upright_share=0.62)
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
        window = _window(pig.outline, random_turn(rng, upright_share=0.45), rng)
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


class _Labels(NamedTuple):
    pose: int
    contact: int
    rotation: Array
    normal: Array
    hull: Array
    layers: Array  # at half size: this pig's mask, the other's, and the point on the pig


def _read_labels(folder: Path, number: int) -> _Labels | None:
    truth = json.loads(file_of(folder, "truth", number).read_bytes())
    if not truth["hogs"]:
        return None
    owner, hog = _read(folder, "masks", number), truth["hogs"][0]
    layers = np.dstack(
        [(owner == 1) * np.uint8(255), (owner == 2) * np.uint8(255), _read(folder, "points", number)]
    )
    pixels = np.argwhere(owner == 1)[:, ::-1].astype(np.int32)
    return _Labels(
        list(Pose).index(hog["pose"]),
        list(Contact).index(truth["contact"]),
        np.array(hog["rotation"]),
        np.array(hog["table_normal"]),
        cv2.convexHull(pixels)[:, 0] + 0.5 if len(pixels) else pixels,
        cv2.resize(layers, None, fx=0.5, fy=0.5),
    )


def _read(folder: Path, kind: str, number: int) -> Array:
    content = np.frombuffer(file_of(folder, kind, number).read_bytes(), np.uint8)
    return np.asarray(cv2.imdecode(content, cv2.IMREAD_UNCHANGED))


def _part_of(hull: Array, rng: Rng) -> Array:
    """One end of a pig, as a detector may box it. The mask should then lead on to the rest."""
    end = hull[rng.integers(len(hull))]
    return end + (hull - end) * rng.uniform(0.4, 0.75)


def _negative(picture: Array, rng: Rng) -> dict[str, Any]:
    """Of several random squares, the one whose middle stands out most: that is what fools a detector."""
    size = np.array(picture.shape[1::-1])
    halves = np.maximum(10, size.min() * np.exp(rng.uniform(-3.5, -0.8, (10, 1, 1))))
    centres = rng.uniform(0.1, 0.9, (10, 1, 2)) * size
    ring = np.exp(1j * np.arange(8) * np.pi / 4).view(float).reshape(8, 2)

    def colours(reach: float) -> Array:
        x, y = np.clip(centres + halves * ring * reach, 0, size - 1).astype(int).transpose(2, 0, 1)
        return np.median(picture[y, x], axis=1)

    best = np.abs(colours(0.45) - colours(1.25)).sum(axis=1).argmax()
    corners = centres[best] + halves[best] * [(-1, 0), (1, 0), (0, -1), (0, 1)]
    return {"crop": _window(corners, rng.uniform(0, 7), rng).cut(picture)}


def _window(outline: Array, angle: float, rng: Rng) -> Window:
    """The window that a detector's slightly wrong box would give, in the picture turned by `angle`."""
    linear = turned_and_stretched(rng, angle)
    box = Box.around(outline @ linear.T)
    centre = box.centre + rng.normal(0, 0.035, 2) * box.span
    half = box.span / 2 * np.exp(rng.normal(0.01, 0.08))
    upright = Window.around(Box(*(centre - half), *(centre + half)))
    return Window(upright.linear @ linear, upright.offset)


def _roughen(crop: Array, rng: Rng) -> Array:
    crop = recolour(crop, rng)
    if rng.random() < 0.3:  # a pig 28 to 65 pixels long, enlarged
        small = cv2.resize(crop, (int(rng.uniform(38, 90)),) * 2, interpolation=cv2.INTER_AREA)
        return cv2.resize(degrade(small, rng, most_blur=0.6), (CROP_SIZE, CROP_SIZE))
    return degrade(crop, rng, most_blur=1.6)
