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
    margin: float = 4.0  # The wait is so many times the longest repeat that was no freeze,
    memory: float = 30.0  # until the feed has gone for so long without repeating.


PATIENCE = Patience()


class FreezeDetector:
    """A sensor's noise makes each frame differ, but compression or denoising may repeat a still table.

    So a feed is given longer once a still picture has repeated and then gone on with no jump.
    """

    def __init__(self) -> None:
        self._patience = PATIENCE.least
        self._picture: Frame | None = None  # the first frame that showed the present picture
        self._was_moving = False  # just before it
        self._repeats_at_rest = False
        self._has_shown_noise = False
        self._repeated_for = self._repeat_ended_at = 0.0

    @property
    def is_frozen(self) -> bool:
        return self._repeated_for >= self._patience

    def admits(self, frame: Frame) -> bool:
        """Whether to follow this frame. Those of a freeze are left out, so that they count as lost."""
        if not self._picture or not _are_identical(frame, self._picture):
            self._take_new(frame)
            return True
        if self._picture.is_black:  # That has its own advice on the page.
            return True
        self._repeated_for = frame.time - self._picture.time
        # Pigs that are frozen in mid-air would pass for pigs at rest.
        return not self.is_frozen and (self._repeats_at_rest or not self._was_moving)

    def _take_new(self, frame: Frame) -> None:
        has_moved = bool(self._picture and differ(frame.thumbnail, self._picture.thumbnail))
        if self._repeated_for >= PATIENCE.pause:
            self._repeat_ended_at = frame.time
            # A jump shows a real freeze, except in a feed with no noise, where only a movement ends a repeat.
            if not self._was_moving and not (has_moved and self._has_shown_noise):
                wait = min(PATIENCE.margin * self._repeated_for, PATIENCE.most)
                self._repeats_at_rest, self._patience = True, max(self._patience, wait)
        elif frame.time - self._repeat_ended_at >= PATIENCE.memory:
            self._repeats_at_rest, self._patience = False, PATIENCE.least
        self._has_shown_noise |= bool(self._picture and not has_moved)
        self._was_moving = has_moved
        self._picture, self._repeated_for = frame, 0.0


def _are_identical(first: Frame, second: Frame) -> bool:
    """A few rows tell nearly all frames apart, at a thirtieth of the cost."""
    return all(np.array_equal(first.pixels[::step], second.pixels[::step]) for step in (32, 1))
