"""Outlining and fitting a pig again, as exactly as the frames allow, for a close call."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...core.crop import CROP_REACH, CROP_SIZE, Window
from ...core.geometry import Array, Box, turn_about_z
from ...core.outlines import evenly
from ...models.crop_network import CropNetwork
from ...models.pose_network import PoseNetwork
from .gap import OUTLINE_POINTS
from .poses import PoseEstimate
from .shape_fit import FittedShape

# The network errs in other ways on each turned copy of a crop, as noise does in each frame.
_TURNS = [turn_about_z(math.radians(degrees)) for degrees in (0, 180, 90, 270, 45, 225)]
_FRAMED = Box(0, 0, CROP_SIZE, CROP_SIZE).widened((1 / CROP_REACH - 1) / 2)  # a pig, in its own crop
_POSE_NETWORK_WEIGHT = 2  # in the rotation, against all the turned crops together


@dataclass(frozen=True)
class CloserLook:
    crops: CropNetwork
    poses: PoseNetwork

    def at(
        self, pictures: Sequence[Array], pig: PoseEstimate, shape: FittedShape
    ) -> tuple[FittedShape, Array]:
        """A better shape, and points on its outline."""
        # A first outline often stops short where two pigs meet. A crop around the whole shape gets the rest.
        whole = self.crops.look(pictures[0], shape.box()) or pig.segmentation
        rotation = self.poses.study(pictures[0], whole, pig.rotation, thorough=False).rotation
        views = self._turned_views(pictures, FittedShape.fitted(whole.outline, rotation, shape.lens))
        outlines, rotations = zip(*views or [(whole.outline, rotation)], strict=True)
        # No sign is put right here: in a mirrored picture, these are reflections.
        left, _, right = np.linalg.svd(_POSE_NETWORK_WEIGHT * rotation + np.mean(rotations, axis=0))
        points = np.vstack(
            [evenly(each, OUTLINE_POINTS)[index :: len(outlines)] for index, each in enumerate(outlines)]
        )
        return FittedShape.fitted_to_points(points, left @ right, shape.lens), points

    def _turned_views(self, pictures: Sequence[Array], shape: FittedShape) -> list[tuple[Array, Array]]:
        """The outline and rotation from each turned crop. The frames take turns."""
        windows = [_turned_window(shape, turn[:2, :2]) for turn in _TURNS]
        # The crops lie side by side in one picture, so that they are looked at in one batch.
        strip = np.hstack(
            [window.cut(pictures[index % len(pictures)]) for index, window in enumerate(windows)]
        )
        lefts = range(0, strip.shape[1], CROP_SIZE)
        looks = self.crops.look_at_each(strip, [Box(*np.add(_FRAMED, (left, 0, left, 0))) for left in lefts])
        return [
            (window.to_picture(look.outline - (left, 0)), turn.T @ look.rotation)
            for look, window, turn, left in zip(looks, windows, _TURNS, lefts, strict=True)
            if look
        ]


def _turned_window(shape: FittedShape, turn: Array) -> Window:
    upright = Window.around(shape.box(turn))
    return replace(upright, linear=upright.linear @ turn)
