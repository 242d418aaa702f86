"""The band around a rough outline of a tray, unrolled for the edge network. Training cuts it here too."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from .geometry import Array, Box, unit
from .outlines import evenly, outward_normals, reaches, smoothed
from .pictures import shrink

ROWS, COLUMNS = 48, 256
COLUMNS_PER_ANSWER = 4
_ROW_HEIGHT = 0.0025  # of the floor's span
_SAMPLES_PER_COLUMN = 3


@dataclass(frozen=True, eq=False)
class Strip:
    """Its columns run round the tray, and its rows outward. The rough outline is its middle row."""

    middles: Array
    headings: Array
    row_height: float  # in the picture's pixels

    @classmethod
    def pair(cls, floor: Array, mouth: Array) -> tuple[Self, Self]:
        def along(edge: Array) -> Self:
            middles = smoothed(evenly(cv2.convexHull(edge.astype(np.float32))[:, 0], COLUMNS), 1.5)
            headings = unit(smoothed(outward_normals(middles), 4))
            return cls(middles, headings, _ROW_HEIGHT * Box.around(floor).span)

        return along(floor), along(mouth)

    def rows_of(self, outline: Array) -> Array:
        """Where a convex outline crosses each column."""
        return reaches(outline, self.middles, self.headings) / self.row_height + (ROWS - 1) / 2

    def points_at(self, rows: Array) -> Array:
        """In the picture, for a row in each column."""
        return self.middles + self.headings * ((rows - (ROWS - 1) / 2) * self.row_height)[..., None]

    def cut(self, picture: Array) -> Array:
        small = shrink(picture, 1.3 / self.row_height)
        points = self.points_at(np.arange(ROWS)[:, None]) * np.divide(small.shape, picture.shape)[1::-1] - 0.5
        finer = cv2.resize(points.astype(np.float32), (COLUMNS * _SAMPLES_PER_COLUMN, ROWS))
        samples = cv2.remap(small, finer[..., 0], finer[..., 1], cv2.INTER_LINEAR)
        return cv2.resize(samples, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA)


def edge_inputs(picture: Array, floor: Strip, mouth: Strip) -> Array:
    """For each: its pixels, how far each is beyond the other outline, and whether it is the mouth's."""
    inputs = np.zeros((2, ROWS, COLUMNS, 5), np.uint8)
    for layers, strip, other in zip(inputs, (floor, mouth), (mouth, floor), strict=True):
        layers[..., :3] = strip.cut(picture)
        beyond = np.arange(ROWS)[:, None] - strip.rows_of(other.middles[::2])
        layers[..., 3] = np.clip(128 + 3 * beyond, 0, 255)
    inputs[1, ..., 4] = 255
    return inputs
