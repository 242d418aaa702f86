"""Placing the pig's known shape where a picture shows it, and measuring the gap between two pigs."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from ..core.geometry import Array, Box, view_turn
from ..core.outlines import evenly
from ..core.pig import MIDDLE, balls

_OUTLINE_POINTS = 64
_ROUNDS = 4
_OUTLINE_ERROR = 0.6  # millimetres
_TURN_STIFFNESS = 10.0


@dataclass(frozen=True)
class Lens:
    reach: float  # the focal length, over the picture's longer side
    size: tuple[int, int]  # the picture's width and height

    @property
    def focal(self) -> float:
        return self.reach * max(self.size)

    def rays(self, pixels: Array) -> Array:
        return np.column_stack([(pixels - np.divide(self.size, 2)) / self.focal, np.ones(len(pixels))])

    def pixel_of(self, point: Array) -> tuple[float, float]:
        x, y = (point[:2] / point[2] * self.focal + np.divide(self.size, 2)).tolist()
        return x, y


@dataclass(frozen=True, eq=False)
class Placed:
    """A pig in the camera's frame."""

    rotation: Array
    position: Array  # of its middle, in millimetres

    @classmethod
    def fitted(cls, outline: Array, rotation: Array, lens: Lens) -> Self:
        """`rotation` is as the pig's crop sees it."""
        rays = lens.rays(evenly(outline, _OUTLINE_POINTS))
        to_camera = view_turn(rays.min(axis=0) + rays.max(axis=0))
        rays = rays @ to_camera
        slopes, radii = rays[:, :2] / rays[:, 2:], balls()[:, 3]
        own = (balls()[:, :3] - MIDDLE) @ rotation.T
        low, high = (own[:, :2] - radii[:, None]).min(axis=0), (own[:, :2] + radii[:, None]).max(axis=0)
        distance = np.linalg.norm(high - low) / np.linalg.norm(np.ptp(slopes, axis=0))
        position = np.append(
            (slopes.min(axis=0) + slopes.max(axis=0)) / 2 * distance - (low + high) / 2, distance
        )
        turn = np.zeros(3)
        for _ in range(_ROUNDS):
            step = _step(slopes, own @ cv2.Rodrigues(turn)[0].T, position, radii, turn)
            turn, position = turn + step[:3], position + step[3:] * (1, 1, position[2])
        return cls(to_camera @ cv2.Rodrigues(turn)[0] @ rotation, to_camera @ position)

    @property
    def centres(self) -> Array:
        """Of its balls."""
        return (balls()[:, :3] - MIDDLE) @ self.rotation.T + self.position

    def box(self, lens: Lens) -> Box:
        """Around the whole of it, hidden or not."""
        scales = lens.focal / self.centres[:, 2:]
        middles, radii = self.centres[:, :2] * scales + np.divide(lens.size, 2), balls()[:, 3:] * scales
        return Box.around(np.vstack([middles - radii, middles + radii]))

    def floor(self, normal: Array) -> float:
        """The height of the pig's lowest point, above the camera: a negative number."""
        return float((self.centres @ normal - balls()[:, 3]).min())


def gap_between(first: Placed, second: Placed, normal: Array) -> float:
    """Millimetres, negative for an overlap. Size tells distance only roughly, but both are on the table."""
    scale = first.floor(normal) / second.floor(normal)
    ours, theirs, radii = (
        first.centres - first.position,
        second.centres * scale - first.position,
        balls()[:, 3],
    )
    squares = (ours**2).sum(axis=1)[:, None] + (theirs**2).sum(axis=1) - 2 * ours @ theirs.T
    return float((np.sqrt(np.abs(squares)) - radii[:, None] - radii * scale).min())


def _step(slopes: Array, own: Array, position: Array, radii: Array, turn: Array) -> Array:
    """A Gauss-Newton step in turn, shift and share of distance, so that each ray grazes its nearest ball."""
    centres = own + position
    offsets = slopes[:, None] * centres[:, 2:] - centres[:, :2]
    lengths = np.hypot(offsets[..., 0], offsets[..., 1]) + 1e-9
    nearest = np.arange(len(slopes)), (lengths - radii).argmin(axis=1)
    gaps, outward = lengths[nearest] - radii[nearest[1]], offsets[nearest] / lengths[nearest][:, None]
    by_shift = np.column_stack([-outward, (outward * slopes).sum(axis=1)])
    jacobian = np.column_stack([np.cross(own[nearest[1]], by_shift), by_shift * (1, 1, position[2])])
    # Where the other pig hides this one, the outline is far inside the shape, and hardly counts.
    weights = 1 / (1 + (gaps / (2 * _OUTLINE_ERROR)) ** 2)
    stiffness = np.diag([_TURN_STIFFNESS**2] * 3 + [0.1, 0.1, 10])
    weighted = jacobian.T * weights
    return -np.linalg.solve(
        weighted @ jacobian + stiffness, weighted @ gaps + stiffness @ np.append(turn, np.zeros(3))
    )
