"""Random changes of framing and colour. None mirrors: the pig's left and right differ."""

import cv2
import numpy as np

from ..core.geometry import Array, turn_about_z
from ..datasets.sim.chance import Rng


def random_turn(rng: Rng, upright_share: float) -> float:
    """Most pictures are upright, which hints at the table's slant. The rest may be any way up."""
    return rng.normal(0, 0.17) if rng.random() < upright_share else rng.uniform(0, 2 * np.pi)


def turned_and_stretched(rng: Rng, angle: float) -> Array:
    """A 2 x 2 map. The stretch is what the edge of a wide lens does."""
    axes = turn_about_z(rng.uniform(0, np.pi))[:2, :2]
    return turn_about_z(angle)[:2, :2] @ axes @ np.diag([1, np.exp(rng.normal(0, 0.04))]) @ axes.T


def recolour(picture: Array, rng: Rng) -> Array:
    saturation = np.exp(rng.normal(0, 0.25)) if rng.random() < 0.97 else 0
    picture = cv2.transform(picture, np.eye(3) * saturation + (1 - saturation) / 3)
    levels = np.linspace(0, 1, 256)[:, None] ** np.exp(rng.normal(0.03, 0.2))
    haze = rng.normal(0, 0.05)
    levels = haze + (1 - haze) * levels * np.exp(rng.normal(-0.04, 0.15) + rng.normal(0, 0.05, 3))
    return cv2.LUT(picture, np.clip(levels * 255, 0, 255).astype(np.uint8)[None])
