"""The trays that one picture showed, and whether a later picture needs searching again."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ....core.geometry import Array
from ....core.pictures import thumbnail
from ....core.tray import Tray
from ..motion import Snapshot, changed_pixels

# Two pigs and their shadows change less than these shares of the picture, and of a tray's rim.
_MOST_CHANGED, _MOST_OF_RIM = 0.05, 0.05


@dataclass(frozen=True, eq=False)
class TraySearch:
    picture: Array
    trays: tuple[Tray, ...]

    def stands_for(self, picture: Array) -> bool:
        small = thumbnail(picture)
        if small.shape != self._thumbnail.shape:
            return False
        changed = changed_pixels(small, self._thumbnail)
        return changed.mean() < _MOST_CHANGED and changed[self._rims].sum() <= _MOST_OF_RIM * self._rims.sum()

    def is_still_shown_in(self, picture: Array) -> bool:
        """Whether the largest tray is, in whatever light."""
        return bool(self.trays) and Snapshot(self.picture, self.trays[0].box).matches(picture)

    @cached_property
    def _thumbnail(self) -> Array:
        return thumbnail(self.picture)

    @cached_property
    def _rims(self) -> Array:
        scale, rims = len(self._thumbnail) / len(self.picture), np.zeros(self._thumbnail.shape[:2], np.uint8)
        outlines = [np.multiply(tray.mouth, scale).astype(np.int32) for tray in self.trays]
        return cv2.polylines(rims, outlines, True, (1,), 2) > 0
