"""Boxes in a picture, and directions in a camera's frame: x right, y down, z into the scene."""

import math
from typing import Any, NamedTuple, Self

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
_UNTURNED = np.eye(3)


class Box(NamedTuple):
    """Pixel edges, so a box around the single top-left pixel is (0, 0, 1, 1)."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, points: Array) -> Self:
        return cls(*points.min(axis=0).tolist(), *points.max(axis=0).tolist())

    @classmethod
    def of_mask(cls, mask: Array) -> Self | None:
        columns, rows = np.flatnonzero(mask.any(axis=0)), np.flatnonzero(mask.any(axis=1))
        if not len(rows):
            return None
        return cls(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def span(self) -> float:
        return max(self.width, self.height)

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def widened(self, share: float) -> "Box":
        """By this share of its span on every side."""
        margin = share * self.span
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def shifted(self, shift: Array) -> "Box":
        across, down = shift.tolist()
        return Box(self.left + across, self.top + down, self.right + across, self.bottom + down)

    def apart(self, other: "Box") -> float:
        """How far their centres are from each other, in spans of the larger."""
        return math.dist(self.centre, other.centre) / max(self.span, other.span)

    def shared_area(self, other: "Box") -> float:
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.bottom, other.bottom) - max(self.top, other.top)
        return max(width, 0) * max(height, 0)

    def iou(self, other: "Box") -> float:
        shared = self.shared_area(other)
        return shared / (self.area + other.area - shared) if shared else 0.0


def unit(vectors: Array) -> Array:
    return vectors / np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True) + 1e-20)


def sigmoid(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def squared_distances(ours: Array, theirs: Array) -> Array:
    """From each of our points to each of theirs."""
    return np.abs((ours**2).sum(axis=1)[:, None] + (theirs**2).sum(axis=1) - 2 * ours @ theirs.T)


def turn_between(start: Array, end: Array) -> Array:
    """The smallest rotation that takes one direction to another. They must not be opposite."""
    start, end = start / math.hypot(*start.tolist()), end / math.hypot(*end.tolist())
    skew = end[:, None] * start
    skew = skew - skew.T
    return _UNTURNED + skew + skew @ skew / (1 + start @ end)


def turn_about_z(angle: float) -> Array:
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def view_turn(ray: Array) -> Array:
    """The rotation from a crop's own frame, which looks along `ray`, to the camera's."""
    x, y, z = (ray / math.hypot(*ray.tolist())).tolist()
    bend = 1 / (1 + z)
    return np.array([[1 - bend * x * x, -bend * x * y, x], [-bend * x * y, 1 - bend * y * y, y], [-x, -y, z]])


def nearest_rotation(matrix: Array) -> Array:
    _, left, right = cv2.SVDecomp(matrix)
    left[:, 2] *= math.copysign(1, cv2.determinant(left @ right))
    return left @ right


def fill(outline: Array, side: int) -> Array:
    """A square 8-bit mask of the polygon."""
    corners = np.rint((np.clip(outline, -1e4, 1e4) - 0.5) * 16).astype(np.int32)
    return cv2.fillPoly(np.zeros((side, side), np.uint8), [corners], (255,), shift=4)
