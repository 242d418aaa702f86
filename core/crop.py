"""The squares around a pig that the networks see. Training and reading both cut them here."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from .geometry import Array, Box, turn_about_z
from .pictures import resized
from .pig import LEAN

CROP_SIZE = 96
CROP_REACH = 1.35  # the crop's side, over the longer side of the pig's box
POSE_REACH = 1.6  # the pose network's crop over the pig's widest extent: wide enough to show its shadow


def levelling_turn(rotation: Array) -> float:
    """The turn of the picture that shows every pig the same way round: with its lean to the right."""
    x, y, _ = rotation @ LEAN
    return -float(np.arctan2(y, x))


@dataclass(frozen=True, eq=False)
class Window:
    """A square part of a picture: `linear @ point + offset` takes the picture's coordinates to its own."""

    linear: Array
    offset: Array
    size: int = CROP_SIZE

    @classmethod
    def around(cls, box: Box) -> Self:
        scale = CROP_SIZE / (CROP_REACH * max(box.span, 1))
        return cls(np.eye(2) * scale, CROP_SIZE / 2 - np.array(box.centre) * scale)

    @classmethod
    def around_pair(cls, outlines: Sequence[Array]) -> Self:
        """For the contact network: around one or two pigs. It may cut off their far ends."""
        both, longest = Box.around(np.vstack(outlines)), max(Box.around(outline).span for outline in outlines)
        scale = CROP_SIZE / (0.85 * longest + 0.55 * both.span + 1e-9)
        return cls(np.eye(2) * scale, CROP_SIZE / 2 - np.array(both.centre) * scale)

    @classmethod
    def turned(cls, outline: Array, angle: float, reach: float = POSE_REACH) -> Self:
        centre, radius = cv2.minEnclosingCircle(outline.astype(np.float32))
        linear = turn_about_z(angle)[:2, :2] * CROP_SIZE / (2 * reach * max(radius, 1))
        return cls(linear, CROP_SIZE / 2 - linear @ centre)

    def to_picture(self, points: Array) -> Array:
        return (points - self.offset) @ cv2.invert(self.linear.T)[1]

    def cut(self, picture: Array, border: int = cv2.BORDER_REPLICATE) -> Array:
        linear, offset = self.linear, self.offset
        step = 2 ** math.floor(math.log2(1.25 / math.sqrt(abs(cv2.determinant(linear)))))
        if step > 1:  # Average blocks of pixels first, or a large pig would alias.
            corners = self.to_picture(np.array([(0, 0), (1, 0), (0, 1), (1, 1)]) * self.size)
            limit = np.array(picture.shape[1::-1])
            start = np.clip(corners.min(axis=0) - step, 0, np.maximum(limit - step, 0)).astype(int)
            end = np.clip(corners.max(axis=0) + step, start + 1, limit).astype(int)
            blocks = np.maximum((end - start) // step, 1)
            end = start + blocks * step
            part = picture[start[1] : end[1], start[0] : end[0]]
            picture = resized(part, tuple(blocks.tolist()))
            linear, offset = linear * step, offset + linear @ start
        # OpenCV counts from pixel centres, not from their edges.
        warp = np.column_stack([linear, offset + linear @ (0.5, 0.5) - 0.5])
        return cv2.warpAffine(
            picture, warp, (self.size, self.size), flags=cv2.INTER_LINEAR, borderMode=border
        )
