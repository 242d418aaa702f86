"""What is known of the table's slant: a chance for each normal that it may have, with each lens.

A pose and a rotation together imply a normal. A snouter and a leaning jowler can look alike, but imply
normals 35 degrees apart, so the slant tells which it is. Each pig that is read tells the slant in turn.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import cv2
import numpy as np

from ...core.geometry import Array, unit, view_turn
from ...core.pig import REAL_UP, RESTING_SLACK
from ...rules.hogs import RESTING_POSES, Pose

# Focal lengths, over the picture's longer side: from a wide webcam to a zoomed or cropped photo.
_LENSES = np.array([0.55, 0.75, 1.05, 1.8])
_LENS_CHANCES = np.array([0.15, 0.3, 0.3, 0.25])
_DIRECTIONS = 2400  # over the half of the sphere that faces the camera: about 3 degrees apart

_UPS = np.array([REAL_UP[pose] for pose in RESTING_POSES])
_SLACK = np.array([RESTING_SLACK[pose] for pose in RESTING_POSES])
# An implied normal is mostly within its spread, at times much further off, and rarely anywhere.
_WIDE, _WIDE_SHARE, _BLUNDER_SHARE = 2.5, 0.04, 0.002
# What props a pig may be out of sight, so however it looks, one that misfits a known table is in doubt.
_LEAST_CHANCES = np.array([0.02 * (pose is Pose.OTHER) for pose in Pose])
_MOVED_CHANCE = 0.002  # that the camera was moved between two throws


@dataclass(frozen=True, eq=False)
class PoseEvidence:
    """How one pig lies, as far as its own crop shows."""

    pose_chances: Array  # in the order of Pose, if every slant were as likely
    rotation: Array
    error: float  # degrees by which the rotation is expected to be off
    offset: Array  # of the pig from the picture's middle, over the picture's longer side

    @cached_property
    def fits(self) -> Array:
        """For each Pose, how well it fits each lens and normal. Over all normals, that averages about 1."""
        turns = np.array([view_turn(np.array([*self.offset, lens])) for lens in _LENSES])
        implied = (turns @ self.rotation @ _UPS.T).transpose(2, 0, 1).reshape(-1, 3).astype(np.float32)
        apart = (implied @ _normals().T).reshape(len(_UPS), -1) - 1
        variance = np.radians(np.hypot(_SLACK, self.error * 0.6)).astype(np.float32)[:, None] ** 2
        fits = np.full((len(Pose), apart.shape[1]), _BLUNDER_SHARE, np.float32)
        for share, spread in ((1 - _WIDE_SHARE, variance), (_WIDE_SHARE, variance * _WIDE**2)):
            # The floor keeps the exponentials from underflowing, which is slow.
            fits[:-1] += cv2.exp(cv2.max(apart / spread, -30.0)) * (share / spread)
        # A propped pig fits any slant from which it is in no pose.
        fits[-1] = apart.max(axis=0) < math.cos(0.3) - 1
        return fits


@dataclass(frozen=True, eq=False)
class Plane:
    chances: Array  # for each lens and normal

    @classmethod
    @cache
    def unknown(cls) -> Self:
        return cls(_usual_slants())

    @cached_property
    def normal(self) -> Array:
        """The best estimate, in the camera's frame."""
        return unit(self.chances.sum(axis=0) @ _normals())

    @cached_property
    def lens(self) -> float:
        """The best estimate of the focal length, over the picture's longer side."""
        return float(np.exp(self.chances.sum(axis=1) @ np.log(_LENSES)))

    @cached_property
    def is_known(self) -> bool:
        return bool(self.chances.sum(axis=0) @ (_normals() @ self.normal > np.cos(np.radians(8))) > 0.9)

    def weigh(self, pigs: Sequence[PoseEvidence]) -> tuple[list[Array], Self]:
        """Each pig's chance of each Pose, given the others; and the slant that the next throw can assume."""
        fits = [pig.fits for pig in pigs]
        least = _LEAST_CHANCES * self.is_known
        looks = [np.maximum(pig.pose_chances, least).astype(np.float32) for pig in pigs]
        support = [look @ fit + 1e-6 for look, fit in zip(looks, fits, strict=True)]
        learned = self.chances.ravel() * math.prod(support)
        learned /= learned.sum()
        poses = [
            look * (fit @ (learned / own)).astype(float)
            for look, fit, own in zip(looks, fits, support, strict=True)
        ]
        # Never certain: when pigs keep contradicting what was learned, the usual slants take over again.
        after = (1 - _MOVED_CHANCE) * learned.reshape(self.chances.shape) + _MOVED_CHANCE * _usual_slants()
        return [chances / chances.sum() for chances in poses], type(self)(after)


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
