"""What a pig's shadow says of its pose.

Each pose puts the table in another place under the pig. The shape's shadow is cast on that table, from
whichever lamp matches the picture best, and the poses are compared by what is left unexplained.
"""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate

import cv2
import numpy as np

from ...core.crop import Window
from ...core.geometry import Array, squared_distances, turn_between
from ...core.pig import MIDDLE, REAL_UP, balls
from ...rules.hogs import Pose
from .shape_fit import FittedShape, Lens

_SIDE = 56  # of the patch around the pig, in cells of a millimetre
_WEIGHT = 24.0  # log odds for each factor of e between two misfits: docs/poses.md
_OPAQUE = 2.2  # millimetres of pig that make a full shadow; thinner edges are partly lit
_LAYER_TOPS = (4, 10)
# Lamps from hard to soft: how far each blurs the shadow of the pig's low, middle and high parts.
_SOFTNESSES = ((0.6, 0.6, 0.7), (0.7, 1.2, 1.5), (1.2, 2.5, 3), (1.5, 3, 5))
# A lamp is how far along the table a point's shadow falls, for each millimetre of its height.
_RINGS = ((0.25, 6), (0.5, 10), (0.75, 14), (1, 18), (1.3, 20), (1.7, 22), (2.2, 24), (3, 24))
_LAMPS = np.hstack([reach * np.exp(2j * np.pi * np.arange(count) / count) for reach, count in _RINGS])
_NUDGES = np.add.outer((-1, 0, 1), (-1j, 0, 1j)).ravel()
_REFINEMENTS = 5
_NO_SHADOW = 0.75  # a misfit past which the odds come out even


def shadow_odds(picture: Array, outline: Array, rotation: Array, lens: float, poses: Sequence[Pose]) -> Array:
    """How much the shadow favours each of `poses`. With no clear shadow, all are favoured alike."""
    patch = _Patch(picture, outline, rotation, lens)
    tables = [_Table(patch, pose) for pose in poses]
    if all(table.rough_misfit > _NO_SHADOW for table in tables):
        return np.ones(len(poses))
    misfits = np.array([table.least_misfit() for table in tables])
    return (misfits.min() / misfits) ** (_WEIGHT * (1 - misfits.min()) ** 2)


class _Patch:
    """The table around a pig, less its own gentle changes of brightness."""

    def __init__(self, picture: Array, outline: Array, rotation: Array, lens: float) -> None:
        size = np.array(picture.shape[1::-1])
        self.pig = FittedShape.fitted(outline, rotation, Lens(lens, picture.shape[1::-1]))
        scale = self.pig.position[2] / (lens * size.max())
        window = Window(np.eye(2) * scale, _SIDE / 2 - self.pig.position[:2] - size / 2 * scale, _SIDE)
        corners = np.rint((outline * scale + window.offset - 0.5) * 16).astype(np.int32)
        covered = cv2.fillPoly(np.zeros((_SIDE, _SIDE), np.uint8), [corners], (1,), shift=4)
        y, x = (np.indices((_SIDE, _SIDE), np.float32).reshape(2, -1) + 0.5) * 2 / _SIDE - 1
        self._weights = (cv2.dilate(covered, np.ones((3, 3))).ravel() == 0) * np.exp(-(x * x + y * y) / 2)
        self._trends = np.linalg.qr((np.stack([x**0, x, y, x * x, x * y, y * y]) * self._weights).T)[0]
        # Red alone: a pig tints the table beside it, which in green and blue looks like a second shadow.
        red = window.cut(picture)[..., 2].ravel() * self._weights
        red -= self._trends @ (red @ self._trends)
        self._red = red / (np.linalg.norm(red) + 1)

    def to_cells(self, offsets: Array) -> Array:
        """From millimetres beside the pig's middle, in the camera's frame, to x + iy."""
        x, y, z = (offsets + self.pig.position).T
        return (x + 1j * y) * self.pig.position[2] / z - complex(*self.pig.position[:2])

    def misfits(self, shadows: Array) -> Array:
        """The share of the patch's contrast that each shadow, as dark as suits it, leaves unexplained."""
        shadows = shadows.reshape(-1, _SIDE**2) * self._weights
        lengths = (shadows**2).sum(axis=1) - ((shadows @ self._trends) ** 2).sum(axis=1)
        return 1 - np.minimum(shadows @ self._red, 0) ** 2 / (lengths + 0.5)


class _Table:
    """The table that one pose implies."""

    def __init__(self, patch: _Patch, pose: Pose) -> None:
        pig, self._patch = patch.pig, patch
        up, points = pig.rotation @ REAL_UP[pose], _filling() @ pig.rotation.T
        self._heights = (points + pig.position) @ up - pig.floor(up)
        feet = points - self._heights[:, None] * up
        self._feet, self._layers = patch.to_cells(feet), np.digitize(self._heights, _LAYER_TOPS)
        along = turn_between(np.array([0, 0, -1.0]), up)[:, :2].T
        self._axes = patch.to_cells(feet.mean(axis=0) + along) - patch.to_cells(feet.mean(axis=0))
        self._foreshortening = max(abs((self._axes[0].conjugate() * self._axes[1]).imag), 0.2)
        # A first search, among all the lamps.
        rough = np.minimum(self._thickness(_LAMPS, rough=True)[0], 1)
        misfits = patch.misfits(_blurred(rough, 1.3))
        self._lamp, self.rough_misfit = _LAMPS[misfits.argmin()], float(misfits.min())

    def least_misfit(self) -> float:
        """Every softness is tried at the start, and again once the lamp's place is known."""
        lamp, softnesses = self._lamp, _SOFTNESSES
        for step in 0.16 * max(1, abs(lamp)) * 0.6 ** np.arange(_REFINEMENTS):
            lamps = lamp + _NUDGES * step
            softness, best = divmod(int(self._misfits(lamps, softnesses).argmin()), len(lamps))
            lamp, softnesses = lamps[best], [softnesses[softness]]
        return float(self._misfits(np.array([lamp]), _SOFTNESSES).min())

    def _misfits(self, lamps: Array, softnesses: Sequence[Sequence[float]]) -> Array:
        thickness = self._thickness(lamps, rough=False)
        smooth = cv2.GaussianBlur(thickness.reshape(-1, _SIDE), (3, 3), 0.6).reshape(thickness.shape)
        low, middle, high = (np.minimum(up_to, 1) for up_to in accumulate(smooth))
        layers = low, middle - low, high - middle
        return self._patch.misfits(np.array([sum(map(_blurred, layers, soft)) for soft in softnesses]))

    def _thickness(self, lamps: Array, rough: bool) -> Array:
        """For each layer, lamp and cell, how much pig is in the light's way. 1 is opaque."""
        # A rough one has one layer, cells twice as wide, and a third of the points.
        layers, count, cell, every = (0, 1, 2, 3) if rough else (self._layers, len(_LAYER_TOPS) + 1, 1, 1)
        slants = (self._axes @ _parts(lamps) / cell).astype(np.complex64)
        feet, heights = self._feet[::every] / cell, self._heights[::every]
        spots = feet.astype(np.complex64) + np.outer(slants, heights.astype(np.float32))
        side = _SIDE // cell + 2  # with a margin, to take what falls outside
        x, y = (np.clip(axis + side / 2, 0, side - 1).astype(int) for axis in _parts(spots))
        cells = ((layers * len(lamps) + np.arange(len(lamps))[:, None]) * side + y) * side + x
        counts = np.bincount(cells.ravel(), minlength=count * len(lamps) * side**2).astype(np.float32)
        scales = self._foreshortening * np.hypot(1, abs(lamps)) / _OPAQUE * every / cell**2
        return counts.reshape(count, -1, side, side)[..., 1:-1, 1:-1] * np.float32(scales[:, None, None])


def _parts(points: Array) -> tuple[Array, Array]:
    return np.real(points), np.imag(points)


def _blurred(patches: Array, spread: float) -> Array:
    """And enlarged to the patch's own cells, if theirs are wider."""
    blur = _blur(spread, side := patches.shape[-1])
    across = patches.reshape(-1, side) @ blur.T  # One large product is quicker than a stack of them.
    return blur @ across.reshape(-1, side, _SIDE)


@cache
def _blur(spread: float, side: int) -> Array:
    apart = np.subtract.outer(np.arange(_SIDE) + 0.5, (np.arange(side) + 0.5) * _SIDE / side) / spread
    weights = np.exp(-(apart**2) / 2) * (abs(apart) < 4)
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


@cache
def _filling() -> Array:
    """A point for each cubic millimetre of the pig, from its middle."""
    grid = np.mgrid[-13:13, -8:8, 0:16].reshape(3, -1).T + 0.5
    return grid[(squared_distances(grid, balls()[:, :3]) < balls()[:, 3] ** 2).any(axis=1)] - MIDDLE
