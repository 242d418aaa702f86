"""The pose network: a second, closer look at a pig that has been found, and at its shadow."""

from dataclasses import dataclass

import numpy as np

from ..core.crop import POSE_REACH, Window, levelling_turn
from ..core.geometry import Array, nearest_rotation, turn_about_z
from .crop_network import Segmentation
from .runtime import HandedNetwork, softmax

OUTPUTS = ("pig", "pose", "rotation", "error", "hidden")
# Copies of the crop, each turned (in radians) and widened a little, whose answers are averaged.
_VIEWS = ((0, 1), (0.15, 1.06), (-0.15, 0.96), (0.07, 0.94), (-0.07, 1.08))
# From the length of the difference between two rotation matrices to the degrees between them.
_TO_DEGREES = np.degrees(0.5**0.5)


@dataclass(frozen=True, eq=False)
class Study:
    pig_chance: float
    pose_chances: Array  # in the order of Pose, if every slant of the camera were as likely
    rotation: Array  # from the pig's frame to that of a camera aimed straight at it
    error: float  # how many degrees the rotation is expected to be off
    hidden: float  # about what share of the pig can't be seen


class PoseNetwork(HandedNetwork):
    outputs = OUTPUTS

    def study(self, picture: Array, pig: Segmentation, rotation: Array, thorough: bool) -> Study:
        """`rotation` is the best guess so far: it decides which way round the pig is shown."""
        angles = [levelling_turn(rotation) + turn for turn, _ in (_VIEWS if thorough else _VIEWS[:1])]
        # A mirrored crop is flipped top to bottom, which keeps the pig's lean to the right.
        down = -1 if self.mirrored else 1
        crops = [
            Window.turned(pig.outline, angle, POSE_REACH * widening).cut(picture)[::down]
            for angle, (_, widening) in zip(angles, _VIEWS, strict=False)
        ]
        is_pig, pose, turned, log_error, hidden = self.run(np.stack(crops))
        rotations = np.array([turn_about_z(-down * angle) for angle in angles]) @ turned.reshape(-1, 3, 3)
        mean = nearest_rotation(rotations.sum(axis=0))
        spread = np.linalg.norm(rotations - mean, axis=(1, 2)).mean()
        return Study(
            _chance(is_pig),
            softmax(pose.mean(axis=0)),
            np.diag([1, down, 1]) @ mean,
            float(max(np.exp(log_error.mean()), spread) * _TO_DEGREES),
            _chance(hidden),
        )


def _chance(logits: Array) -> float:
    return float(softmax(np.array([logits.mean(), 0]))[0])
