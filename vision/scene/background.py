"""Showing the background as the camera would see it now: after a sway, and under this frame's bands.

Mains light flickers, and a rolling shutter turns that into bands which drift across the picture.
"""

import cv2
import numpy as np

from ...core.geometry import Array

_ALIKE_LEVELS = 8.0
_WIDESPREAD = 0.4  # the share of the picture's cells with a change in them, which a hand rarely reaches
_CLEARLY_FEWER = 0.7  # An explanation is kept if it leaves only this share of the changed pixels.
_GREY = 0.08  # Bands dim the three colours alike, to within this log ratio. A hand doesn't.


def unlike(first: Array, second: Array) -> Array:
    """An 8-bit mask of where two small pictures differ."""
    difference = cv2.blur(cv2.absdiff(first, second), (2, 2))
    return cv2.bitwise_not(cv2.inRange(difference, np.zeros(3), np.full(3, _ALIKE_LEVELS)))


def as_seen_in(now: Array, background: Array) -> tuple[Array, Array]:
    """The background, and the mask of what still differs from it."""
    changed = unlike(now, background)
    for explain in (_swayed, _banded, _banded_sideways):
        if (cv2.resize(changed, (8, 8), interpolation=cv2.INTER_AREA) > 4).mean() < _WIDESPREAD:
            break
        left = unlike(now, explained := explain(background, now))
        if cv2.countNonZero(left) < _CLEARLY_FEWER * cv2.countNonZero(changed):
            background, changed = explained, left
    return background, changed


def _swayed(background: Array, now: Array) -> Array:
    before, after = (np.float32(picture[..., 1]) for picture in (background, now))
    shift, _ = cv2.phaseCorrelate(*(each - cv2.blur(each, (9, 9)) for each in (before, after)))
    return cv2.warpAffine(
        background, np.column_stack([np.eye(2), shift]), now.shape[1::-1], borderMode=cv2.BORDER_REPLICATE
    )


def _banded(background: Array, now: Array) -> Array:
    """Each row takes the median gain of its pixels that have changed only in brightness."""
    before, after = (np.log(picture[:, ::8] + np.float32(4)) for picture in (background, now))
    blue, green, red = cv2.split(after - before)
    is_grey = (np.abs(blue - green) < _GREY) & (np.abs(red - green) < _GREY)
    rows = np.flatnonzero((counts := is_grey.sum(axis=1)) > 3)
    if not len(rows):
        return background
    medians = np.sort(np.where(is_grey, green, np.inf))[rows, counts[rows] // 2]
    gains = np.exp(np.interp(np.arange(len(now)), rows, medians)).astype(np.float32)
    return cv2.convertScaleAbs(background * gains[:, None, None])


def _banded_sideways(background: Array, now: Array) -> Array:
    """As from a phone that is held upright."""
    return cv2.transpose(_banded(cv2.transpose(background), cv2.transpose(now)))
