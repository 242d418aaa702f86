"""A picture with its time. All later steps take the time from here, so a replay is repeatable."""

from dataclasses import dataclass

from .geometry import Array


@dataclass(frozen=True, eq=False)
class Frame:
    pixels: Array  # upright, 8-bit BGR
    time: float  # seconds since the first frame
