"""Showing the background as the camera would see it now: after a sway, and under this frame's bands.

Mains light flickers, and a rolling shutter turns that into bands which drift across the picture.
"""

from typing import NamedTuple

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


class Fitted(NamedTuple):
    background: Array
    changed: Array  # a mask of what still differs from it
    shift: tuple[float, float] = (0, 0)  # of the camera, in pixels of the background
    bands: float = 0  # the share by which they brighten and darken the picture


def as_seen_in(now: Array, background: Array) -> Fitted:
    fitted = Fitted(background, unlike(now, background))
    for explain in (_swayed, _banded, _banded_sideways):
        if (cv2.resize(fitted.changed, (8, 8), interpolation=cv2.INTER_AREA) > 4).mean() < _WIDESPREAD:
            break
        changed = unlike(now, (explained := explain(fitted, now)).background)
        if cv2.countNonZero(changed) < _CLEARLY_FEWER * cv2.countNonZero(fitted.changed):
            fitted = explained._replace(changed=changed)
    return fitted


def _swayed(fitted: Fitted, now: Array) -> Fitted:
    before, after = (picture[..., 1].astype(np.float32) for picture in (fitted.background, now))
    (across, down), _ = cv2.phaseCorrelate(before - cv2.blur(before, (9, 9)), after - cv2.blur(after, (9, 9)))
    warp = np.array([(1, 0, across), (0, 1, down)])
    shifted = cv2.warpAffine(fitted.background, warp, now.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    return fitted._replace(background=shifted, shift=(across, down))


def _banded(fitted: Fitted, now: Array) -> Fitted:
    """Each row takes the median gain of its pixels that have changed only in brightness."""
    before, after = (np.log(picture[:, ::8] + np.float32(4)) for picture in (fitted.background, now))
    blue, green, red = cv2.split(after - before)
    is_grey = (np.abs(blue - green) < _GREY) & (np.abs(red - green) < _GREY)
    rows = np.flatnonzero((counts := is_grey.sum(axis=1)) > 3)
    if not len(rows):
        return fitted
    medians = np.sort(np.where(is_grey, green, np.inf))[rows, counts[rows] // 2]
    gains = np.exp(np.interp(np.arange(len(now)), rows, medians)).astype(np.float32)
    banded = cv2.convertScaleAbs(fitted.background * gains[:, None, None])
    return fitted._replace(background=banded, bands=float(gains.std() / gains.mean()))


def _banded_sideways(fitted: Fitted, now: Array) -> Fitted:
    """As from a phone that is held upright."""
    turned = _banded(fitted._replace(background=cv2.transpose(fitted.background)), cv2.transpose(now))
    return turned._replace(background=cv2.transpose(turned.background))
