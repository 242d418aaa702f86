"""The trays in view, learned over every search since they last moved, and when to search again."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from ....core.crop import Window
from ....core.geometry import Array
from ....core.outlines import reaches
from ....core.pictures import thumbnail
from ....core.tray import Tray
from ..motion import changed_pixels
from .shape import shaped_tray

# Two pigs and their shadows change less than these shares of the picture, and of a tray's rim.
_MOST_CHANGED, _MOST_OF_RIM = 0.05, 0.05
_MOST_OUTLINES = 7
_SAME_TRAY_IOU = 0.7
# A tray's edges are compared in a square of this side, where a pixel is about a millimetre.
_EDGE_SIDE, _EDGE_SHIFT = 224, 4
# Of its rim, for a tray to count as unmoved. Lower bears more change of light, but may keep one that is gone.
_LIKENESS, _LIKENESS_IF_LOST = 0.5, 0.7
_HEADINGS = np.exp(2j * np.pi * np.arange(1024) / 1024).view(float).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class TraySearch:
    picture: Array
    trays: tuple[Tray, ...]
    earlier: tuple[Tray, ...] = ()  # the largest tray, as each search has outlined it since it last moved

    def followed_by(self, picture: Array, found: tuple[Tray, ...]) -> Self:
        """One search may be misled by the light, or a pig at the wall. Several of a still tray seldom are."""
        if not self.trays or picture.shape != self.picture.shape:
            return type(self)(picture, found)
        likeness = self._rim_likeness(picture)
        if not found and likeness >= _LIKENESS_IF_LOST:  # In poorer light, the network may lose it.
            return type(self)(picture, self.trays, self.earlier)
        if not found or likeness < _LIKENESS or found[0].box.iou(self.trays[0].box) < _SAME_TRAY_IOU:
            return type(self)(picture, found)
        outlines = (*(self.earlier or self.trays[:1]), found[0])[-_MOST_OUTLINES:]
        return type(self)(picture, (_median(outlines), *found[1:]), outlines)

    def stands_for(self, picture: Array) -> bool:
        small = thumbnail(picture)
        if small.shape != self._thumbnail.shape:
            return False
        changed = changed_pixels(small, self._thumbnail)
        return changed.mean() < _MOST_CHANGED and changed[self._rims].sum() <= _MOST_OF_RIM * self._rims.sum()

    def _rim_likeness(self, picture: Array) -> float:
        """How well the edges along the largest tray's rim match, up to 1. If it has moved at all, 0."""
        tray, crop = self.trays[0], Window.around(self.trays[0].box)
        window = Window(
            crop.linear * _EDGE_SIDE / crop.size, crop.offset * _EDGE_SIDE / crop.size, _EDGE_SIDE
        )
        mouth = (tray.mouth @ window.linear.T + window.offset).astype(np.int32)
        rim = cv2.polylines(
            np.zeros((_EDGE_SIDE, _EDGE_SIDE), np.uint8), [mouth], True, (1,), 3 * _EDGE_SHIFT
        )
        before, now = (_edges(window.cut(each)) for each in (self.picture, picture))
        inner = np.s_[_EDGE_SHIFT:-_EDGE_SHIFT, _EDGE_SHIFT:-_EDGE_SHIFT]
        likeness = cv2.matchTemplate(now, before[inner], cv2.TM_CCOEFF_NORMED, mask=rim[inner])
        unmoved = float(likeness[_EDGE_SHIFT, _EDGE_SHIFT])
        return unmoved if likeness.max() <= unmoved < np.inf else 0.0

    @cached_property
    def _thumbnail(self) -> Array:
        return thumbnail(self.picture)

    @cached_property
    def _rims(self) -> Array:
        scale, rims = len(self._thumbnail) / len(self.picture), np.zeros(self._thumbnail.shape[:2], np.uint8)
        outlines = [np.multiply(tray.mouth, scale).astype(np.int32) for tray in self.trays]
        return cv2.polylines(rims, outlines, True, (1,), 2) > 0


def _edges(crop: Array) -> Array:
    grey = cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY).astype(np.float32)
    return np.sqrt(cv2.magnitude(*(cv2.Sobel(grey, -1, *order) for order in ((1, 0), (0, 1)))))


def _median(trays: Sequence[Tray]) -> Tray:
    """Each edge is as far from the tray's middle, in each direction, as the middle one of theirs."""
    edges = []
    for outlines in ([tray.whole_floor for tray in trays], [tray.mouth for tray in trays]):
        middle = np.mean([np.mean(outline, axis=0) for outline in outlines], axis=0)
        radii = np.median(
            [reaches(np.array(outline), middle[None], _HEADINGS) for outline in outlines], axis=0
        )
        edges.append(middle + radii[:, None] * _HEADINGS)
    return shaped_tray(edges[0], edges[1], trays[-1].size)
