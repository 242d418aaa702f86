"""Cheap tests of what has moved, so that the networks run only when they have something new to see."""

from dataclasses import replace

import cv2
import numpy as np

from ...core.crop import Window
from ...core.geometry import Array, Box

_NOISE_LEVELS = 14
_PATCH = 36
_MARGIN, _SLACK = 4, 1  # the pig is the patch less its margin, and may shift by the slack
_SAME_LOOK, _SLID_LOOK = 0.93, 0.85


def changed_pixels(first: Array, second: Array) -> Array:
    """Of two small pictures: where they differ by more than noise."""
    return np.maximum.reduce(cv2.split(cv2.absdiff(first, second))) > _NOISE_LEVELS


def differ(first: Array, second: Array) -> bool:
    """Whether two thumbnails differ by more than noise."""
    return (
        first.shape != second.shape or int(np.count_nonzero(cv2.absdiff(first, second) > _NOISE_LEVELS)) > 2
    )


class Snapshot:
    """How one pig looked, to tell later whether it has moved. Exposure and a slight shake don't count."""

    def __init__(self, picture: Array, box: Box) -> None:
        crop = Window.around(box)
        scale = _PATCH / crop.size
        self._window = Window(crop.linear * scale, crop.offset * scale, _PATCH)
        self._pig = _inner(picture, self._window, _MARGIN)

    def matches(self, picture: Array) -> bool:
        return self._likeness(picture, self._window, _MARGIN - _SLACK) > _SAME_LOOK

    def matches_near(self, picture: Array, box: Box) -> bool:
        """Whether it has only slid, to about where the box is."""
        window = replace(self._window, offset=_PATCH / 2 - self._window.linear @ box.centre)
        return self._likeness(picture, window, 1) > _SLID_LOOK

    def _likeness(self, picture: Array, window: Window, margin: int) -> float:
        return float(
            cv2.matchTemplate(_inner(picture, window, margin), self._pig, cv2.TM_CCOEFF_NORMED).max()
        )


def _inner(picture: Array, window: Window, margin: int) -> Array:
    return cv2.GaussianBlur(window.cut(picture), (3, 3), 0.6)[margin:-margin, margin:-margin]
