"""Noticing that a camera or stream has frozen: it still sends frames, but always the same one."""

from dataclasses import dataclass

import numpy as np

from ...core.frames import Frame
from ..scene.motion import differ


@dataclass(frozen=True)
class Patience:
    """Seconds of identical frames. Less names a freeze sooner; more spares a feed that repeats by nature."""

    least: float = 5.0
    most: float = 60.0
    pause: float = 0.5  # A shorter repeat is only a slow camera filling a faster stream.


PATIENCE = Patience()
_BLACK_LEVEL = 10


class FreezeDetector:
    """A sensor's noise makes each frame differ, but compression or denoising may repeat a still table.

    So each time that a still picture repeats and then goes on, the feed is given twice as long.
    """

    def __init__(self) -> None:
        self._patience = PATIENCE.least
        self._picture: Frame | None = None  # the first frame that showed the present picture
        self._was_moving = False  # just before it
        self._repeats_at_rest = False
        self._repeated_for = 0.0

    @property
    def is_frozen(self) -> bool:
        return self._repeated_for >= self._patience

    def admits(self, frame: Frame) -> bool:
        """Whether to follow this frame. Those of a freeze are left out, so that they count as lost."""
        if not self._picture or not _are_identical(frame, self._picture):
            self._take_new(frame)
            return True
        if self._picture.thumbnail.max() < _BLACK_LEVEL:  # That has its own advice on the page.
            return True
        self._repeated_for = frame.time - self._picture.time
        # Pigs that are frozen in mid-air would pass for pigs at rest.
        return not self.is_frozen and (self._repeats_at_rest or not self._was_moving)

    def _take_new(self, frame: Frame) -> None:
        if self._repeated_for >= PATIENCE.pause and not self._was_moving:
            self._repeats_at_rest, self._patience = True, min(2 * self._patience, PATIENCE.most)
        self._was_moving = bool(self._picture and differ(frame.thumbnail, self._picture.thumbnail))
        self._picture, self._repeated_for = frame, 0.0


def _are_identical(first: Frame, second: Frame) -> bool:
    """A few rows tell nearly all frames apart, at a thirtieth of the cost."""
    return all(np.array_equal(first.pixels[::step], second.pixels[::step]) for step in (32, 1))
