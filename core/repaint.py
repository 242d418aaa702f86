"""A change of a picture's colours, which makes an oddly painted pig look like those the networks know."""

from dataclasses import dataclass

import cv2
import numpy as np

from .geometry import Array

Row = tuple[float, float, float, float]


@dataclass(frozen=True)
class Repaint:
    """Levels from 0 to 1 are raised to `gamma`. Then each row mixes blue, green, red and 1 into a channel."""

    mix: tuple[Row, Row, Row]
    gamma: float = 1.0

    @classmethod
    def of(cls, mix: Array, gamma: float = 1.0) -> "Repaint":
        blue, green, red = map(tuple, mix.round(4).tolist())
        return cls((blue, green, red), round(gamma, 4))

    def applied_to(self, picture: Array) -> Array:
        curve = np.rint(np.linspace(0, 1, 256) ** self.gamma * 255).astype(np.uint8)
        return cv2.transform(cv2.LUT(picture, curve), np.multiply(self.mix, (1, 1, 1, 255)))


def hue_turn(angle: float) -> Array:
    return cv2.Rodrigues(np.full(3, angle / 3**0.5))[0]
