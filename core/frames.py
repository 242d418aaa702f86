"""A picture with its time. All later steps take the time from here, so a replay is repeatable."""

from copy import copy
from functools import cached_property
from typing import Self

from .geometry import Array
from .pictures import thumbnail, unmirrored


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

    def at(self, time: float) -> Self:
        """The same picture, on another clock."""
        moved = copy(self)
        moved.time = time
        return moved

    def unmirrored(self) -> "Frame":
        return Frame(unmirrored(self.pixels), self.time)
