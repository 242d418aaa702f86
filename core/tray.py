"""A tray, as a picture shows it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from .geometry import Array, Box

Outline = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Tray:
    """Both outlines are convex, and run clockwise on the screen."""

    whole_floor: Outline  # with the part that the near wall hides
    mouth: Outline  # the wall's inner top edge
    size: tuple[int, int]  # of the picture

    @classmethod
    def around(cls, floor: Array, mouth: Array, size: tuple[int, int]) -> Self:
        return cls(_hull(floor), _hull(mouth), size)

    @cached_property
    def floor(self) -> Outline:
        """As much of it as can be seen through the mouth."""
        if self.mouth == self.whole_floor:
            return self.mouth
        # OpenCV's intersection fails on shared edges, as along the picture's border.
        mouth = _points(self.mouth)
        area, shared = cv2.intersectConvexConvex(
            _points(self.whole_floor), mouth + (mouth - mouth.mean(0)) / 1e3
        )
        if area <= 0:
            return self.whole_floor
        return _hull(cv2.approxPolyDP(shared, 0.003 * self.box.span, closed=True)[:, 0])

    @cached_property
    def box(self) -> Box:
        return Box.around(np.array(self.whole_floor + self.mouth))

    @property
    def area(self) -> float:
        return cv2.contourArea(_points(self.floor))

    def holds(self, point: tuple[float, float]) -> bool:
        return cv2.pointPolygonTest(_points(self.mouth), point, measureDist=False) >= 0

    def depth_of(self, point: tuple[float, float]) -> float:
        """How many pixels within the floor's edge it lies."""
        return cv2.pointPolygonTest(_points(self.floor), point, measureDist=True)

    @property
    def runs_out_of_view(self) -> bool:
        return bool(self.on_edges(self.floor).any())

    def is_shifted(self, earlier: Self) -> bool:
        """Whether this is that tray, whole, in another place."""
        now, before = (np.array([Box.around(np.array(tray.floor)), tray.box]) for tray in (self, earlier))
        moves = (now - before).reshape(4, 2) / earlier.box.span
        return bool(np.ptp(moves, axis=0).max() < 0.025 and np.linalg.norm(moves.mean(axis=0)) > 0.015)

    def on_edges(self, outline: Outline) -> Array:
        """For each corner, whether it is on the picture's left, top, right and bottom edge."""
        return np.hstack([outline, np.subtract(self.size, outline)]) < 0.004 * max(self.size)


def _points(outline: Outline) -> Array:
    return np.array(outline, np.float32)


def _hull(points: Array) -> Outline:
    return tuple(map(tuple, cv2.convexHull(points.astype(np.float32))[:, 0].tolist()))
