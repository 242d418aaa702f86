"""Placing the pig's known shape where a picture shows it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from ...core.geometry import Array, Box, view_turn
from ...core.outlines import evenly
from ...core.pig import MIDDLE, balls

_OUTLINE_POINTS = 64
ROUNDS = 4
_OUTLINE_ERROR = 0.6  # millimetres
_STIFFNESS = np.diag([100, 100, 100, 0.1, 0.1, 10])  # against each part of a step
_UNTURNED = np.eye(2)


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
class FittedShape:
    """A pig in the camera's frame."""

    rotation: Array
    position: Array  # of its middle, in millimetres
    lens: Lens  # that it was fitted through

    @classmethod
    def fitted(cls, outline: Array, rotation: Array, lens: Lens, rounds: int = ROUNDS) -> Self:
        """`rotation` is as the pig's crop sees it. With no rounds, the shape only fills the outline's box."""
        return cls.fitted_to_points(evenly(outline, _OUTLINE_POINTS), rotation, lens, rounds)

    @classmethod
    def fitted_to_points(cls, points: Array, rotation: Array, lens: Lens, rounds: int = ROUNDS) -> Self:
        rays = lens.rays(points)
        to_camera = view_turn(rays.min(axis=0) + rays.max(axis=0))
        rays = rays @ to_camera
        slopes, radii = rays[:, :2] / rays[:, 2:], balls()[:, 3]
        own = (balls()[:, :3] - MIDDLE) @ rotation.T
        low, high = (own.T[:2] - radii).min(axis=1), (own.T[:2] + radii).max(axis=1)
        distance = np.linalg.norm(high - low) / np.linalg.norm(np.ptp(slopes, axis=0))
        position = np.append(
            (slopes.min(axis=0) + slopes.max(axis=0)) / 2 * distance - (low + high) / 2, distance
        )
        turn = np.zeros(3)
        for _ in range(rounds):
            step = _step(slopes, own @ cv2.Rodrigues(turn)[0].T, position, radii, turn)
            turn, position = turn + step[:3], position + step[3:] * (1, 1, position[2])
        return cls(to_camera @ cv2.Rodrigues(turn)[0] @ rotation, to_camera @ position, lens)

    @cached_property
    def centres(self) -> Array:
        """Of its balls."""
        return (balls()[:, :3] - MIDDLE) @ self.rotation.T + self.position

    @property
    def crop_rotation(self) -> Array:
        """Its rotation for a camera aimed straight at it."""
        return view_turn(self.position).T @ self.rotation

    @property
    def pixel(self) -> tuple[float, float]:
        """Of its middle."""
        return self.lens.pixel_of(self.position)

    def box(self, turn: Array = _UNTURNED) -> Box:
        """Around the whole of it, hidden or not, in the picture once that is given this turn."""
        scales = self.lens.focal / self.centres[:, 2:]
        middles = (self.centres[:, :2] * scales + np.divide(self.lens.size, 2)) @ turn.T
        radii = balls()[:, 3:] * scales
        return Box.around(np.vstack([middles - radii, middles + radii]))

    def through(self, lens: Lens) -> Self:
        """Where another lens would have to see it, to show the same outline."""
        position = self.position * (1, 1, lens.reach / self.lens.reach)
        return type(self)(view_turn(position) @ self.crop_rotation, position, lens)

    def floor(self, normal: Array) -> float:
        """The height of the pig's lowest point, above the camera: a negative number."""
        return float((self.centres @ normal - balls()[:, 3]).min())


def grazes(rays: Array, centres: Array) -> tuple[Array, Array, Array]:
    """For each unit ray: the ball that it passes nearest, by how much it misses that, and how far along."""
    depths = rays @ centres.T
    misses = np.sqrt(np.abs((centres * centres).sum(axis=1) - depths * depths)) - balls()[:, 3]
    nearest = np.arange(len(rays)), misses.argmin(axis=1)
    return nearest[1], misses[nearest], depths[nearest]


def _step(slopes: Array, own: Array, position: Array, radii: Array, turn: Array) -> Array:
    """A Gauss-Newton step in turn, shift and share of distance, so that each ray grazes its nearest ball."""
    x, y, z = (own + position).T.astype(np.float32)
    across, down = slopes.T.astype(np.float32)
    offsets = across[:, None] * z - x, down[:, None] * z - y
    lengths = cv2.magnitude(*offsets)
    nearest = np.arange(len(slopes)), (lengths - radii).argmin(axis=1)
    length, (x, y, z) = lengths[nearest] + 1e-9, own[nearest[1]].T
    gaps, by_x, by_y = (
        length - radii[nearest[1]],
        -offsets[0][nearest] / length,
        -offsets[1][nearest] / length,
    )
    by_z = -(by_x * across + by_y * down)
    by_turn = y * by_z - z * by_y, z * by_x - x * by_z, x * by_y - y * by_x
    jacobian = np.array([*by_turn, by_x, by_y, by_z * position[2]])
    # Where the other pig hides this one, the outline is far inside the shape, and hardly counts.
    weighted = jacobian * (_OUTLINE_POINTS / len(slopes)) / (1 + (gaps / (2 * _OUTLINE_ERROR)) ** 2)
    pull = weighted @ gaps + _STIFFNESS[:, :3] @ turn
    return -np.linalg.solve(weighted @ jacobian.T + _STIFFNESS, pull)
