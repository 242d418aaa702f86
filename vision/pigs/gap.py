"""Measuring the gap between two pigs, by fitting both shapes at once as resting on the table's plane."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ...core.geometry import Array, squared_distances, turn_between, unit
from ...core.pig import MIDDLE, RESTING_FACES, balls
from .shape_fit import FittedShape, grazes


@dataclass(frozen=True)
class _Errors:
    """What is expected of each kind of evidence. A smaller error gives it more say against the others."""

    outline: float = 0.7  # millimetres, at each point
    stray: float = 0.45  # millimetres from the shape, at which a point of an outline counts for half
    rotation: float = math.radians(6)  # as the networks give it
    resting: float = math.radians(2.5)  # between a resting pig's up and the plane's normal
    propped: float = math.radians(6)  # the same angle, at which it counts for half: the pig may be propped
    floor: float = 0.15  # millimetres between a pig's lowest point and the plane
    stretch: float = 0.025  # of this edition against our sculpt, along each axis


_ERRORS = _Errors()
OUTLINE_POINTS = 128
_OVERLAP = 1.0  # millimetres around the nearer pig, in which the other's outline may not be its own
_ROUNDS = 3
_UPS = np.array([face.up for face in RESTING_FACES])
# The unknowns: each pig's turn and shift, the edition's stretch, and the plane's tilt.
_TURNS, _SHIFTS = (slice(0, 3), slice(6, 9)), (slice(3, 6), slice(9, 12))
_STRETCH, _TILT, _UNKNOWNS = slice(12, 15), slice(15, 17), 17


@dataclass(frozen=True)
class Gap:
    """In millimetres."""

    size: float  # negative for an overlap
    spread: float  # how far off it may be if the shapes fit: most where one pig is behind the other
    misfit: float  # the mean distance from an outline to its shape, for the pig that fits worse


def measure_gap(
    shapes: Sequence[FittedShape], outlines: Sequence[Array], normal: Array, normal_error: float
) -> Gap:
    """Each pig has a first fit, and OUTLINE_POINTS points on its outline. `normal_error` is in degrees."""
    fit = _PairFit(shapes, outlines, normal, math.radians(normal_error))
    for _ in range(_ROUNDS):
        fit.step()
    return fit.gap()


class _PairFit:
    """Reweighted Gauss-Newton. A row of evidence holds its derivatives by the unknowns, then its residual."""

    def __init__(
        self, shapes: Sequence[FittedShape], outlines: Sequence[Array], normal: Array, error: float
    ) -> None:
        self._rays = [unit(shapes[0].lens.rays(own)) for own in outlines]
        # Size tells distance only roughly, but both pigs are on the table.
        level = np.mean([shape.floor(normal) for shape in shapes])
        self._positions = [shape.position * level / shape.floor(normal) for shape in shapes]
        self._rotations = [shape.rotation for shape in shapes]
        self._between = np.mean(self._positions, axis=0)
        self._pivot = self._between + (level - self._between @ normal) * normal
        self._normal, self._level_axes = normal, turn_between(np.array([0, 0, -1.0]), normal)[:, :2]
        self._change, self._misfits = np.zeros(_UNKNOWNS), [0.0, 0.0]
        errors = [*[_ERRORS.rotation] * 3, *[100] * 3] * 2 + [_ERRORS.stretch] * 3 + [error] * 2
        self._prior = self._information = np.diag(np.power(errors, -2.0))

    def step(self) -> None:
        centres, normal = self._centres(), unit(self._normal + self._level_axes @ self._change[_TILT])
        rows = np.vstack(
            [self._outline_rows(pig, centres) for pig in (0, 1)]
            + [self._resting_rows(pig, centres[pig], normal) for pig in (0, 1)]
        )
        jacobian, residuals = rows[:, :-1], rows[:, -1]
        self._information = jacobian.T @ jacobian + self._prior
        step = -np.linalg.solve(self._information, jacobian.T @ residuals + self._prior @ self._change)
        self._change += step
        for pig in (0, 1):
            self._rotations[pig] = cv2.Rodrigues(step[_TURNS[pig]])[0] @ self._rotations[pig]
            self._positions[pig] = self._positions[pig] + step[_SHIFTS[pig]]

    def gap(self) -> Gap:
        first, second = (centres - self._between for centres in self._centres())
        gaps = np.sqrt(squared_distances(first, second)) - balls()[:, 3:] - balls()[:, 3]
        ours, theirs = np.divmod([gaps.argmin()], len(gaps))
        heading = unit(first[ours] - second[theirs])
        slope = (self._rows(0, ours, heading) - self._rows(1, theirs, heading))[0, :-1]
        spread = math.sqrt(slope @ np.linalg.solve(self._information, slope))
        return Gap(float(gaps.min()), spread, max(self._misfits))

    def _centres(self) -> list[Array]:
        own = (balls()[:, :3] - MIDDLE) * (1 + self._change[_STRETCH])
        return [own @ self._rotations[pig].T + self._positions[pig] for pig in (0, 1)]

    def _rows(self, pig: int, which: Array, headings: Array) -> Array:
        """How far each of these balls moves along its heading."""
        own, rows = balls()[which, :3] - MIDDLE, np.zeros((len(which), _UNKNOWNS + 1))
        rows[:, _TURNS[pig]] = np.cross(own @ self._rotations[pig].T, headings)
        rows[:, _SHIFTS[pig]], rows[:, _STRETCH] = headings, headings @ self._rotations[pig] * own
        return rows

    def _outline_rows(self, pig: int, centres: Sequence[Array]) -> Array:
        """Each ray through an outline should graze its pig, unless the other pig hides it there."""
        rays = self._rays[pig]
        which, misses, depths = grazes(rays, centres[pig])
        _, other_misses, other_depths = grazes(rays, centres[1 - pig])
        shown = (misses > 0) | (other_misses > _OVERLAP) | (other_depths > depths)
        self._misfits[pig] = float(np.abs(misses[shown]).mean()) if shown.any() else _OVERLAP
        rows = self._rows(pig, which, unit(centres[pig][which] - rays * depths[:, None]))
        rows[:, -1] = misses
        return rows * (shown / _ERRORS.outline / np.hypot(1, misses / _ERRORS.stray))[:, None]

    def _resting_rows(self, pig: int, centres: Array, normal: Array) -> Array:
        """Its lowest point should be on the plane, and its nearest face flat on it."""
        heights = (centres - self._pivot) @ normal - balls()[:, 3]
        lowest = heights.argmin(keepdims=True)
        floor = self._rows(pig, lowest, normal[None])
        floor[:, _TILT], floor[:, -1] = (centres[lowest] - self._pivot) @ self._level_axes, heights[lowest]
        ups = _UPS @ self._rotations[pig].T
        up, flat = ups[(ups @ normal).argmax()], np.zeros((2, _UNKNOWNS + 1))
        flat[:, _TURNS[pig]], flat[:, _TILT] = np.cross(up, self._level_axes.T), -np.eye(2)
        flat[:, -1] = (up - normal) @ self._level_axes
        flat /= _ERRORS.resting * math.hypot(1, math.dist(up, normal) / _ERRORS.propped)
        return np.vstack([floor / _ERRORS.floor, flat])
