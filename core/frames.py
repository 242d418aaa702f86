"""A picture with its time. All later steps take the time from here, so a replay is repeatable."""

import math
from copy import copy
from functools import cached_property
from typing import Self

from .geometry import Array
from .pictures import thumbnail, unmirrored

_BLACK_LEVEL = 10


class Frame:
    def __init__(self, pixels: Array, time: float) -> None:
        self._pixels = pixels
        self.time = time  # seconds since the first frame
        self.size: tuple[int, int] = pixels.shape[1::-1]  # width and height

    @property
    def pixels(self) -> Array:
        """Upright, 8-bit BGR."""
        return self._pixels

    @cached_property
    def thumbnail(self) -> Array:
        """For telling whether anything has moved. A video's frame gives it without making its `pixels`."""
        return thumbnail(self.pixels)

    @property
    def is_black(self) -> bool:
        """As from a closed shutter, or a camera that is still waking."""
        return bool(self.thumbnail.max() < _BLACK_LEVEL)

    def has_shape_of(self, size: tuple[int, int]) -> bool:
        """Whether it can be scaled to that size without being stretched."""
        return math.isclose(self.size[0] / self.size[1], size[0] / size[1], rel_tol=0.02)

    def at(self, time: float) -> Self:
        """The same picture, on another clock."""
        moved = copy(self)
        moved.time = time
        return moved

    def unmirrored(self) -> "Frame":
        return Frame(unmirrored(self.pixels), self.time)
