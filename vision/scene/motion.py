"""Cheap tests of what has moved, so that the networks run only when they have something new to see."""

import cv2
import numpy as np

from ...core.crop import Window
from ...core.geometry import Array, Box

_NOISE_LEVELS = 14
_PIG_SIDE = 28  # of a snapshot, in its own pixels
_SHADING = 17  # Changes of brightness wider than this many pixels are shadows or bands, not the pig.
SAME_LOOK = 0.9  # a likeness


def changed_pixels(first: Array, second: Array) -> Array:
    """Of two small pictures: where they differ by more than noise."""
    return np.maximum.reduce(cv2.split(cv2.absdiff(first, second))) > _NOISE_LEVELS


def differ(first: Array, second: Array) -> bool:
    """Whether two thumbnails differ by more than noise."""
    return (
        first.shape != second.shape or int(np.count_nonzero(cv2.absdiff(first, second) > _NOISE_LEVELS)) > 2
    )


class Snapshot:
    """How one thing looked, to tell later whether it has moved. Exposure and shading don't count."""

    def __init__(self, picture: Array, box: Box) -> None:
        self._scale, self._centre = _PIG_SIDE / (1.05 * max(box.span, 1)), box.centre
        self._template = self._patch(picture, box.centre, 3)[3:-3, 3:-3]

    def matches(self, picture: Array) -> bool:
        return self.find(picture, self._centre, 0.05)[0] > SAME_LOOK

    def find(self, picture: Array, near: tuple[float, float], reach: float) -> tuple[float, Array]:
        """Its best likeness within `reach` spans of a point, from -1 to 1; and how far from there that is."""
        margin = round(reach * _PIG_SIDE)
        scores = cv2.matchTemplate(self._patch(picture, near, margin), self._template, cv2.TM_CCOEFF_NORMED)
        _, likeness, _, (x, y) = cv2.minMaxLoc(scores)
        (across, gain_across), (down, gain_down) = _peak(scores[y], x), _peak(scores[:, x], y)
        return likeness + gain_across + gain_down, (np.array([across, down]) - margin) / self._scale

    def _patch(self, picture: Array, centre: tuple[float, float], margin: int) -> Array:
        side = _PIG_SIDE + 2 * margin
        window = Window(np.eye(2) * self._scale, side / 2 - np.multiply(centre, self._scale), side)
        patch = cv2.GaussianBlur(window.cut(picture).astype(np.float32), (5, 5), 0.9) + 8
        # Dividing along rows alone takes out rolling bands, however narrow.
        return cv2.divide(patch, cv2.blur(patch, (_SHADING, 1)))


def _peak(scores: Array, index: int) -> tuple[float, float]:
    """The top of a parabola through a maximum and its neighbours: where it is, and how much higher."""
    if not 0 < index < len(scores) - 1:
        return index, 0
    before, top, after = scores[index - 1 : index + 2].tolist()
    shift = (after - before) / (2 * (2 * top - before - after) + 1e-9)
    return index + shift, shift * (after - before) / 4
