"""Fitting the sculpt to the silhouettes of real pigs.

A ray through a point on a silhouette grazes the pig: its least distance to the shape is zero. The parts, and
a camera for each photo, are adjusted together until that holds as nearly as it can.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import cv2
import numpy as np
from scipy import sparse
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from ..core.crop import Window
from ..core.geometry import Array
from ..core.pig import MIDDLE
from ..core.progress import Progress
from ..datasets.sim.sculpt import PARTS, sculpt
from ..datasets.sim.solids import Solid, distance_to
from ..models.crop_network import Segmentation

_POINTS = 60
_DEPTHS = np.linspace(-13, 13, 70)
_CAMERA_ROUNDS, _SHAPE_ROUNDS = 3, 4
_OUTLINE_ERROR = 0.25  # millimetres
# How firmly a camera keeps to its first guess: its turn, shift, scale and perspective.
_CAMERA_STIFFNESS = np.array([4, 4, 1, 0.1, 0.1, 1, 60])
_PART_STIFFNESS = {"centre": 3.0, "start": 3.0, "end": 2.0, "radii": 4.0, "facing": 8.0}


@dataclass(frozen=True, eq=False)
class Silhouette:
    points: Array  # in millimetres from the pig's middle, as far as the first guess knows
    rotation: Array


def trace_silhouette(picture: Array, pig: Segmentation) -> Silhouette:
    """The network's outline is drawn towards the sculpt that taught it, so the colours redraw its edge."""
    crop = Window.around(pig.box)
    window = Window(crop.linear * 2, crop.offset * 2, crop.size * 2)
    outline = np.rint(pig.outline @ window.linear.T + window.offset).astype(np.int32)
    rough = cv2.fillPoly(np.zeros((window.size,) * 2, np.uint8), [outline], (1,))
    band = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (13, 13))
    marks = np.where(rough, cv2.GC_PR_FGD, cv2.GC_PR_BGD * cv2.dilate(rough, band)).astype(np.uint8)
    marks[cv2.erode(rough, band) > 0] = cv2.GC_FGD
    cv2.setRNGSeed(0)
    models = np.zeros((1, 65)), np.zeros((1, 65))
    cv2.grabCut(window.cut(picture), marks, (0, 0, 0, 0), *models, 2, cv2.GC_INIT_WITH_MASK)
    edge = max(cv2.findContours(marks & 1, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)[:, 0]
    centre, radius = cv2.minEnclosingCircle(edge)
    drawn = ((sculpt(0).hull.vertices - MIDDLE) @ pig.rotation.T)[:, :2].astype(np.float32)
    true_centre, true_radius = cv2.minEnclosingCircle(drawn)
    points = edge[np.linspace(0, len(edge), _POINTS, endpoint=False).astype(int)]
    return Silhouette((points - centre) * true_radius / radius + true_centre, pig.rotation)


@dataclass(frozen=True)
class Fit:
    parts: dict[str, Solid]
    silhouettes: int
    error_before: float  # mean millimetres between a silhouette and the shape
    error_after: float


def fit_sculpt(silhouettes: Sequence[Silhouette], progress: Progress) -> Fit:
    problem = _Problem(silhouettes)
    for done in range(_CAMERA_ROUNDS):
        problem.improve(shape_too=False)
        progress("Fitting the sculpt", done + 1, _CAMERA_ROUNDS + _SHAPE_ROUNDS)
    # A shadow traced as pig, or a wrong first rotation, would only mislead.
    errors = problem.errors()
    problem.keep(errors <= np.quantile(errors, 0.7))
    before = problem.errors().mean()
    for done in range(_CAMERA_ROUNDS, _CAMERA_ROUNDS + _SHAPE_ROUNDS):
        problem.improve(shape_too=True)
        progress("Fitting the sculpt", done + 1, _CAMERA_ROUNDS + _SHAPE_ROUNDS)
    return Fit(_parts(problem.changes.round(2)), len(problem.cameras), before, problem.errors().mean())


def _free_numbers() -> dict[tuple[str, str, int], Any]:
    """For each number of the sculpt that may change, a key that the numbers which change as one share."""
    keys = {}
    for name, part in PARTS.items():
        for field, values in asdict(part).items():
            if field not in _PART_STIFFNESS or name.startswith("teat"):
                continue
            is_point = field in ("centre", "start", "end")
            for axis, value in enumerate(values):
                on_midline, on_floor = axis == 1 and value == 0, axis == 2 and value < 1
                # A silhouette says little of a thin part's thickness.
                if not ((on_midline or on_floor) if is_point else (field == "radii" and value < 1)):
                    keys[name, field, axis] = (values, axis) if is_point else (name, field, axis)
    return keys


_KEYS = _free_numbers()
_UNKNOWNS = {key: _PART_STIFFNESS[field] for (_, field, _), key in _KEYS.items()}


def _parts(changes: Array) -> dict[str, Solid]:
    change_of, parts = dict(zip(_UNKNOWNS, changes.tolist(), strict=True)), dict(PARTS)
    for (name, field, axis), key in _KEYS.items():
        values = list(getattr(parts[name], field))
        values[axis] = round(values[axis] + change_of[key], 12)
        parts[name] = replace(parts[name], **{field: tuple(values)})
    return parts


class _Problem:
    def __init__(self, silhouettes: Sequence[Silhouette]) -> None:
        self._points = np.array([silhouette.points for silhouette in silhouettes])
        self._rotations = np.array([silhouette.rotation for silhouette in silhouettes])
        self.cameras = np.zeros((len(silhouettes), len(_CAMERA_STIFFNESS)))
        self.changes = np.zeros(len(_UNKNOWNS))

    def keep(self, chosen: Array) -> None:
        self._points, self._rotations = self._points[chosen], self._rotations[chosen]
        self.cameras = self.cameras[chosen]

    def errors(self) -> Array:
        return np.abs(self._along_rays().min(axis=0)).mean(axis=1)

    def improve(self, shape_too: bool) -> None:
        depths, count = _DEPTHS[self._along_rays().argmin(axis=0)], self.cameras.size
        stiffness = np.append(np.resize(_CAMERA_STIFFNESS, count), list(_UNKNOWNS.values()))
        known = np.append(self.cameras, self.changes)
        free = len(known) if shape_too else count

        def residuals(guess: Array) -> Array:
            numbers = np.append(guess, known[free:])
            gaps = self._gaps(numbers[:count].reshape(self.cameras.shape), numbers[count:], depths).ravel()
            # Far-off points count for less, as in a soft L1 loss, but the stiffness does not give way.
            return np.append(gaps / (1 + (gaps / _OUTLINE_ERROR) ** 2) ** 0.25, guess * stiffness[:free])

        own_camera = sparse.kron(sparse.eye(len(depths)), np.ones((_POINTS, len(_CAMERA_STIFFNESS))))
        depends = sparse.hstack([own_camera, np.ones((depths.size, free - count))])
        sparsity = sparse.vstack([depends, sparse.eye(free)])
        known[:free] = least_squares(
            residuals, known[:free], jac_sparsity=sparsity, max_nfev=3, x_scale="jac"
        ).x
        self.cameras, self.changes = known[:count].reshape(self.cameras.shape), known[count:]

    def _along_rays(self) -> Array:
        everywhere = np.ones(self._points.shape[:2])
        return np.array([self._gaps(self.cameras, self.changes, everywhere * depth) for depth in _DEPTHS])

    def _gaps(self, cameras: Array, changes: Array, depths: Array) -> Array:
        turn, shift, scale, perspective = np.split(cameras, [3, 5, 6], axis=1)
        spread = np.exp(scale) * (1 + (1 / 130 + perspective / 10) * depths)
        seen = np.dstack([self._points * spread[..., None] + shift[:, None], depths])
        points = seen @ (Rotation.from_rotvec(turn).as_matrix() @ self._rotations) + MIDDLE
        # Over the scale, or shrinking every silhouette would pass for fitting it.
        return np.maximum(distance_to(_parts(changes).values(), points), -points[..., 2]) / np.exp(scale)
