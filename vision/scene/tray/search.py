"""The trays that one picture showed, and whether a later picture needs searching again."""

import cv2
import numpy as np

from ....core.geometry import Array
from ....core.pictures import thumbnail
from ....core.tray import Tray
from ..motion import Snapshot, changed_pixels

# Two pigs and their shadows change less than these shares of the picture, and of a tray's rim.
_MOST_CHANGED, _MOST_OF_RIM = 0.05, 0.05


class TraySearch:
    def __init__(self, picture: Array, trays: tuple[Tray, ...]) -> None:
        self.trays, self._thumbnail = trays, thumbnail(picture)
        self._look = Snapshot(picture, trays[0].box) if trays else None
        scale, rims = len(self._thumbnail) / len(picture), np.zeros(self._thumbnail.shape[:2], np.uint8)
        outlines = [np.multiply(tray.mouth, scale).astype(np.int32) for tray in trays]
        self._rims = cv2.polylines(rims, outlines, True, (1,), 2) > 0

    def stands_for(self, picture: Array) -> bool:
        small = thumbnail(picture)
        if small.shape != self._thumbnail.shape:
            return False
        changed = changed_pixels(small, self._thumbnail)
        return changed.mean() < _MOST_CHANGED and changed[self._rims].sum() <= _MOST_OF_RIM * self._rims.sum()

    def is_still_shown_in(self, picture: Array) -> bool:
        """Whether the largest tray is, in whatever light."""
        return self._look is not None and self._look.matches(picture)
