"""Random changes of framing and colour. None mirrors: the pig's left and right differ."""

import cv2
import numpy as np

from ..core.crop import CROP_SIZE, Window
from ..core.geometry import Array, turn_about_z
from ..datasets.sim.camera_faults import degrade
from ..datasets.sim.chance import Rng


def random_turn(rng: Rng, upright_share: float) -> float:
    """Most pictures are upright, which hints at the table's slant. The rest may be any way up."""
    return rng.normal(0, 0.17) if rng.random() < upright_share else rng.uniform(0, 2 * np.pi)


def turned_and_stretched(rng: Rng, angle: float, stretch: float = 0.04) -> Array:
    """A 2 x 2 map. The stretch is what the edge of a wide lens does."""
    axes = turn_about_z(rng.uniform(0, np.pi))[:2, :2]
    return turn_about_z(angle)[:2, :2] @ axes @ np.diag([1, np.exp(rng.normal(0, stretch))]) @ axes.T


def somewhere_in(picture: Array, rng: Rng, side: int, log_zooms: tuple[float, float]) -> Array:
    """A square of it, turned any way. Unzoomed, that is as wide as the picture's shorter side."""
    size = np.array(picture.shape[1::-1])
    linear = (
        turned_and_stretched(rng, rng.uniform(0, 7)) * side / size.min() * np.exp(rng.uniform(*log_zooms))
    )
    window = Window(linear, side / 2 - linear @ (size * rng.uniform(0.25, 0.75, 2)), side)
    return window.cut(picture, cv2.BORDER_REFLECT)


def recolour(picture: Array, rng: Rng) -> Array:
    saturation = np.exp(rng.normal(0, 0.25)) if rng.random() < 0.97 else 0
    picture = cv2.transform(picture, np.eye(3) * saturation + (1 - saturation) / 3)
    levels = np.linspace(0, 1, 256)[:, None] ** np.exp(rng.normal(0.03, 0.2))
    haze = rng.normal(0, 0.05)
    levels = haze + (1 - haze) * levels * np.exp(rng.normal(-0.04, 0.15) + rng.normal(0, 0.05, 3))
    return cv2.LUT(picture, np.clip(levels * 255, 0, 255).astype(np.uint8)[None])


def roughen(crop: Array, rng: Rng, smallest: int = 38, most_blur: float = 1.6) -> Array:
    crop = recolour(crop, rng)
    if rng.random() < 0.4:  # a small pig, enlarged
        side = int(rng.uniform(smallest, 90))
        small = cv2.resize(crop, (side, side), interpolation=cv2.INTER_AREA)
        return cv2.resize(degrade(small, rng, most_blur=side / 50), (CROP_SIZE, CROP_SIZE))
    return degrade(crop, rng, most_blur)


def striking_spot(picture: Array, rng: Rng) -> Array:
    """The outline of the one of several random spots that stands out most: that is what fools a detector."""
    size = np.array(picture.shape[1::-1])
    halves = np.maximum(10, size.min() * np.exp(rng.uniform(-3.5, -0.8, (10, 1, 1))))
    centres = rng.uniform(0.1, 0.9, (10, 1, 2)) * size
    ring = np.exp(1j * np.arange(8) * np.pi / 4).view(float).reshape(8, 2)

    def colours(reach: float) -> Array:
        x, y = np.clip(centres + halves * ring * reach, 0, size - 1).astype(int).transpose(2, 0, 1)
        return np.median(picture[y, x], axis=1)

    best = np.abs(colours(0.45) - colours(1.25)).sum(axis=1).argmax()
    return centres[best] + halves[best] * [(-1, 0), (1, 0), (0, -1), (0, 1)]
