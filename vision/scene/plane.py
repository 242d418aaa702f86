"""The table's plane in the camera's frame, and the camera's lens, as the pigs that rested on it show them.

A pose and a rotation together imply a normal. A snouter and a leaning jowler can look alike, but imply
normals 35 degrees apart, so the plane tells which it is. Each pig that is read tells the plane in turn.
Poses are weighed on a grid of normals and lenses, which can hold rival answers. Measuring takes the
continuous estimate that is fitted from the best of those.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Annotated, Self

import cv2
import numpy as np
from pydantic import BaseModel, Field

from ...core.geometry import Array, turn_between, unit, view_turn
from ...core.pig import RESTING_FACES
from ...rules.hogs import Pose

# Focal lengths, over the picture's longer side: from a wide webcam to a zoomed or cropped photo.
_LENSES = np.array([0.55, 0.75, 1.05, 1.8])
_LENS_CHANCES = np.array([0.15, 0.3, 0.3, 0.25])
_DIRECTIONS = 2400  # over the half of the sphere that faces the camera: about 3 degrees apart

_UPS = np.array([face.up for face in RESTING_FACES])
_SLACK = np.array([face.slack for face in RESTING_FACES])
_COMMON = np.array([not face.is_rare for face in RESTING_FACES])
_FACE_SHARES = np.array([[face.share * (face.pose is pose) for face in RESTING_FACES] for pose in Pose])
_ERROR_IN_TILT = 0.6  # the share of a rotation's error that tips its up one way
# An implied normal is mostly within its spread, at times much further off, and rarely anywhere.
_WIDE, _WIDE_SHARE, _BLUNDER_SHARE = 2.5, 0.04, 0.002
# What props a pig may be out of sight, so however it looks, one that misfits a known table is in doubt.
LEAST_PROPPED = 0.02
# Degrees from a face: a slighter lean than the first can't be told from rest, and the second is plain.
_LEANS = (11, 23)
_MOVED_CHANCE = 0.001  # that the camera was moved between two pigs
_MOST_SAMPLES = 24  # More give a finer plane, but follow a nudged camera more slowly.
_LEAST_FACE_CHANCE = 0.03
_SCALE_ERROR = 0.025  # of a pig's measured size, as a share
_MISFITS_IF_MOVED = 3  # so many pigs in a row that misfit the plane show that the camera has moved

_Number = Annotated[float, Field(ge=-1e3, le=1e3)]
_Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class ImpliedNormal(BaseModel, frozen=True):
    """The table's normal, if a pig rests on one of its faces."""

    direction: tuple[_Number, _Number, _Number]  # for a camera aimed straight at the pig
    spread: _Positive  # degrees
    chance: _Positive


class PlaneSample(BaseModel, frozen=True):
    """What one resting pig showed of the table. Recordings store these."""

    offset: tuple[_Number, _Number]  # of the pig from the picture's middle, over the picture's longer side
    normals: Annotated[tuple[ImpliedNormal, ...], Field(min_length=1)]
    view_width: _Positive | None = None  # mm that that side spans, at the pig
    height: _Number = 0.0  # of the pig's middle above the table, in mm


@dataclass(frozen=True, eq=False)
class PoseEvidence:
    """How one pig lies, as far as its own crop shows."""

    pose_chances: Array  # in the order of Pose, if every slant were as likely
    rotation: Array
    error: float  # degrees by which the rotation is expected to be off
    offset: Array  # of the pig from the picture's middle, over the picture's longer side
    least_propped: float = 0.0  # the chance of Pose.OTHER that what stands near it allows, however it looks

    @cached_property
    def fits(self) -> Array:
        """For each Pose, how well it fits each lens and normal. Over all normals, that averages about 1."""
        apart = _apart(self.offset, _UPS @ self.rotation.T)
        fits = _FACE_SHARES.astype(np.float32) @ _densities(apart, self._spreads)
        # A propped pig fits any slant from which it is on no common face. It may be held on a rare one.
        slight, plain = (math.cos(math.radians(lean)) - 1 for lean in _LEANS)
        fits[-1] = np.clip((apart[_COMMON].max(axis=0) - slight) / (plain - slight), 0, 1)
        return fits

    def sample(self, view_width: float | None = None, height: float = 0.0) -> PlaneSample | None:
        """None if it is unlikely to be resting on any face."""
        faces = zip(_UPS @ self.rotation.T, self._spreads, self.pose_chances @ _FACE_SHARES, strict=True)
        normals = tuple(
            ImpliedNormal(direction=up.round(3).tolist(), spread=round(spread, 1), chance=round(chance, 2))
            for up, spread, chance in faces
            if chance >= _LEAST_FACE_CHANCE
        )
        if sum(each.chance for each in normals) < 0.5:
            return None
        return PlaneSample(
            offset=self.offset.round(3).tolist(),
            normals=normals,
            view_width=view_width and round(view_width, 1),
            height=round(height, 1),
        )

    @property
    def _spreads(self) -> Array:
        return np.hypot(_SLACK, self.error * _ERROR_IN_TILT)


@dataclass(frozen=True, eq=False)
class Plane:
    samples: tuple[PlaneSample, ...] = ()  # the oldest first

    @property
    def normal(self) -> Array:
        """In the camera's frame, away from the table."""
        return self._fit.normal

    @property
    def normal_error(self) -> float:
        """Degrees by which that may be off, in one direction."""
        return self._fit.normal_error

    @property
    def lens(self) -> float:
        """The focal length, over the picture's longer side."""
        return self._fit.lens

    @property
    def distance(self) -> float | None:
        """The camera's height above the table, in millimetres."""
        return self._fit.distance

    @cached_property
    def is_known(self) -> bool:
        near = _normals() @ self._likeliest[0] > np.cos(np.radians(8))
        return bool(self._chances.sum(axis=0) @ near > 0.9)

    def weigh(self, pigs: Sequence[PoseEvidence]) -> list[Array]:
        """Each pig's chance of each Pose, given the others."""
        fits = [pig.fits for pig in pigs]
        looks = [pig.pose_chances.astype(np.float32) for pig in pigs]
        for look, pig in zip(looks, pigs, strict=True):
            look[-1] = max(look[-1], pig.least_propped, LEAST_PROPPED * self.is_known)
        support = [look @ fit + 1e-6 for look, fit in zip(looks, fits, strict=True)]
        joint = self._chances.ravel() * math.prod(support)
        joint /= joint.sum()
        poses = [
            look * (fit @ (joint / own)).astype(float)
            for look, fit, own in zip(looks, fits, support, strict=True)
        ]
        return [chances / chances.sum() for chances in poses]

    def taught(self, samples: Sequence[PlaneSample | None]) -> Self:
        """With these samples too. The earlier ones are forgotten once the camera has plainly moved."""
        plane = type(self)((*self.samples, *filter(None, samples))[-_MOST_SAMPLES:])
        latest, first = plane.samples[-_MISFITS_IF_MOVED:], plane._first_since_tilted()
        if len(self.samples) > _MISFITS_IF_MOVED and (_misfits(latest, self._fit) > _OUTLIER).all():
            return type(self)(latest)
        return type(self)(plane.samples[first:]) if first else plane

    def _first_since_tilted(self) -> int:
        """The first of the latest samples, if they agree better with each other than with those before."""
        together = np.ones_like(usual := _usual_slants())
        if len(self.samples) <= _MISFITS_IF_MOVED:
            return 0
        for first in range(len(self.samples) - 1, 0, -1)[: 2 * _MISFITS_IF_MOVED]:
            together = together * _support(self.samples[first])
            together /= together.max()
            tilted = _MOVED_CHANCE * np.vdot(usual, together) / np.vdot(self._history[first], together)
            if tilted > 0.5 and len(self.samples) - first >= _MISFITS_IF_MOVED:
                return first
        return 0

    @cached_property
    def _history(self) -> list[Array]:
        """The grid's chances before each sample, and after all. Never certain, as the camera may be moved."""
        history = [usual := _usual_slants()]
        for sample in self.samples:
            chances = history[-1] * _support(sample)
            history.append(chances * ((1 - _MOVED_CHANCE) / chances.sum()) + _MOVED_CHANCE * usual)
        return history

    @property
    def _chances(self) -> Array:
        return self._history[-1]

    @cached_property
    def _likeliest(self) -> tuple[Array, float]:
        """The grid's normal and lens."""
        normal = unit(self._chances.sum(axis=0) @ _normals()).astype(float)
        return normal, float(np.exp(self._chances.sum(axis=1) @ np.log(_LENSES)))

    @cached_property
    def _fit(self) -> "_Fit":
        return _fitted(self.samples, *self._likeliest)


@dataclass(frozen=True, eq=False)
class _Fit:
    normal: Array
    lens: float
    distance: float | None
    normal_error: float


_OUTLIER = 3.0  # spreads from the fit, at which a sample counts for half
_START_SPREADS = np.array([0.3, 0.3, 0.3, 10])  # of the normal's two tilts, the log lens and the log distance
_ROUNDS = 2


def _fitted(samples: Sequence[PlaneSample], normal: Array, lens: float) -> _Fit:
    """Reweighted least squares on the implied normals, and on how the pigs' size changes over the table."""
    if not samples:
        return _Fit(normal, lens, None, 30.0)
    tilts = turn_between(np.array([0, 0, -1.0]), normal)[:, :2]
    offsets, widths, heights = _columns(samples)
    directions, spreads = _nearest_normals(samples, normal, lens)
    distances = _distances(offsets, widths, heights, normal, lens)
    distance = float(np.nanmedian(distances[-8:])) if np.isfinite(distances[-8:]).any() else None

    def fit_at(change: Array, error: float = 0) -> _Fit:
        moved = distance and distance * math.exp(change[3])
        return _Fit(unit(normal + tilts @ change[:2]), lens * math.exp(change[2]), moved, error)

    def residuals(change: Array) -> Array:
        return _residuals(offsets, widths, heights, directions, spreads, fit_at(change))

    change, information = np.zeros(4), np.eye(4)
    for _ in range(_ROUNDS):
        here = residuals(change)
        jacobian = np.array([(residuals(change + step) - here).ravel() for step in np.eye(4) * 1e-4]) / 1e-4
        squares = np.column_stack([np.tile((here[:, :3] ** 2).sum(axis=1), (3, 1)).T, here[:, 3] ** 2])
        weighted = jacobian / (1 + (squares.ravel() / _OUTLIER**2) ** 2)
        information = weighted @ jacobian.T + np.diag(_START_SPREADS**-2)
        change = change - np.linalg.solve(information, weighted @ here.ravel() + change / _START_SPREADS**2)
        change = change.clip(-3 * _START_SPREADS, 3 * _START_SPREADS)
    return fit_at(change, math.degrees(math.sqrt(np.linalg.inv(information).diagonal()[:2].mean())))


def _misfits(samples: Sequence[PlaneSample], fit: _Fit) -> Array:
    """How many spreads each is from the fit."""
    nearest = _nearest_normals(samples, fit.normal, fit.lens)
    return np.linalg.norm(_residuals(*_columns(samples), *nearest, fit), axis=1)


def _residuals(
    offsets: Array, widths: Array, heights: Array, directions: Array, spreads: Array, fit: _Fit
) -> Array:
    """For each sample, in spreads: three for its normal, and one for its size."""
    tilts = (_in_camera_frame(directions, offsets, fit.lens) - fit.normal) / spreads[:, None]
    sizes = np.log(_distances(offsets, widths, heights, fit.normal, fit.lens) / (fit.distance or np.nan))
    return np.column_stack([tilts, np.nan_to_num(sizes) / _SCALE_ERROR])


def _columns(samples: Sequence[PlaneSample]) -> tuple[Array, Array, Array]:
    rows = np.array([(*sample.offset, sample.view_width or np.nan, sample.height) for sample in samples])
    return rows[:, :2], rows[:, 2], rows[:, 3]


def _distances(offsets: Array, widths: Array, heights: Array, normal: Array, lens: float) -> Array:
    """The camera's height that each pig's size implies."""
    return np.maximum(heights - widths * (offsets @ normal[:2] + lens * normal[2]), 1)


def _nearest_normals(samples: Sequence[PlaneSample], normal: Array, lens: float) -> tuple[Array, Array]:
    """Of each sample's normals, the one that this plane makes likeliest; and its spread in radians."""
    chosen = []
    for sample in samples:
        seen = (normal @ view_turn(np.array([*sample.offset, lens]))).tolist()

        def cost(each: ImpliedNormal, seen: list[float] = seen) -> float:
            return (math.dist(seen, each.direction) / math.radians(each.spread)) ** 2 / 2 - math.log(
                each.chance
            )

        chosen.append(min(sample.normals, key=cost))
    return np.array([each.direction for each in chosen]), np.radians([each.spread for each in chosen])


def _in_camera_frame(directions: Array, offsets: Array, lens: float) -> Array:
    """`view_turn` for many pigs at once."""
    rays = unit(np.column_stack([offsets, np.full(len(offsets), lens)]))
    halfway = unit(np.add(rays, (0, 0, 1)))
    mirrored = directions * (1, 1, -1)
    return mirrored - 2 * halfway * (mirrored * halfway).sum(axis=1, keepdims=True)


@lru_cache(maxsize=4 * _MOST_SAMPLES)
def _support(sample: PlaneSample) -> Array:
    """How well it fits each lens and normal."""
    apart = _apart(np.array(sample.offset), unit(np.array([each.direction for each in sample.normals])))
    densities = _densities(apart, np.array([each.spread for each in sample.normals]))
    chances = np.array([each.chance for each in sample.normals], np.float32)
    # What is left over is mostly the chance that it was propped, which fits any plane.
    return (chances @ densities + max(1 - float(chances.sum()), 0)).reshape(len(_LENSES), -1)


def _apart(offset: Array, directions: Array) -> Array:
    """For each of a crop's directions, its cosine less 1 with each lens's normals."""
    turns = np.array([view_turn(np.array([*offset, lens])) for lens in _LENSES])
    implied = (turns @ directions.T).transpose(2, 0, 1).reshape(-1, 3).astype(np.float32)
    return (implied @ _normals().T).reshape(len(directions), -1) - 1


def _densities(apart: Array, spreads: Array) -> Array:
    variance = np.radians(spreads).astype(np.float32)[:, None] ** 2
    densities = np.full(apart.shape, _BLUNDER_SHARE, np.float32)
    for share, spread in ((1 - _WIDE_SHARE, variance), (_WIDE_SHARE, variance * _WIDE**2)):
        # The floor keeps the exponentials from underflowing, which is slow.
        densities += cv2.exp(cv2.max(apart / spread, -30.0)) * (share / spread)
    return densities


@cache
def _normals() -> Array:
    """Evenly spread, along a spiral."""
    steps = np.arange(_DIRECTIONS) + 0.5
    towards, around = steps / _DIRECTIONS, steps * np.pi * (3 - np.sqrt(5))
    across = np.sqrt(1 - towards**2)
    return np.array([across * np.cos(around), across * np.sin(around), -towards], np.float32).T


@cache
def _usual_slants() -> Array:
    """People hold a camera upright, or straight overhead. Now and then a picture is any way up."""
    x, y, z = _normals().T
    tilt, forward = np.degrees(np.arccos(-z)), np.degrees(np.arctan2(-y, -z))
    # A very low camera is rarer than this, but the networks have learned as much already.
    steep = 1 / (1 + np.exp((tilt - 62) / 6)) + 1
    upright = np.exp(-((np.degrees(np.arcsin(x)) / 7.5) ** 2) / 2) * steep / (1 + np.exp(-forward / 4))
    overhead = np.exp(-((tilt / 12) ** 2) / 2)
    mixed = sum(
        share * kind / kind.sum() for share, kind in ((0.55, upright), (0.33, overhead), (0.12, steep))
    )
    return np.outer(_LENS_CHANCES, mixed).astype(np.float32)
