"""Outlining a pig again, as exactly as the frames allow, for measuring."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...core.crop import CROP_REACH, CROP_SIZE, Window
from ...core.geometry import Array, Box, turn_about_z
from ...models.crop_network import CropNetwork, Segmentation
from .shape_fit import FittedShape

# The network errs in other ways on each turned copy of a crop, as noise does in each frame.
_TURNS = [math.radians(degrees) for degrees in (0, 180, 90, 270, 45, 225)]
_FRAMED = Box(0, 0, CROP_SIZE, CROP_SIZE).widened((1 / CROP_REACH - 1) / 2)  # a pig, in its own crop


def outlined_again(network: CropNetwork, pictures: Sequence[Array], pig: FittedShape) -> list[Segmentation]:
    """In turned crops, shared among the frames. Each takes in the whole shape: a first outline may not."""
    turns = [turn_about_z(angle) for angle in _TURNS]
    windows = [_turned_window(pig, turn[:2, :2]) for turn in turns]
    # The crops lie side by side in one picture, so that they are looked at in one batch.
    strip = np.hstack([window.cut(pictures[index % len(pictures)]) for index, window in enumerate(windows)])
    lefts = CROP_SIZE * np.arange(len(windows))
    looks = network.look_at_each(strip, [Box(*np.add(_FRAMED, (left, 0, left, 0))) for left in lefts])
    return [
        replace(
            look,
            outline=window.to_picture(look.outline - (left, 0)),
            rotation=turn.T @ look.rotation,
            neighbour=None,
        )
        for look, window, turn, left in zip(looks, windows, turns, lefts, strict=True)
        if look
    ]


def mean_rotation(rotations: Sequence[Array]) -> Array:
    """They may be reflections, which place a pig in a mirrored picture."""
    left, _, right = np.linalg.svd(np.sum(rotations, axis=0))
    return left @ right


def _turned_window(pig: FittedShape, turn: Array) -> Window:
    upright = Window.around(pig.box(turn))
    return replace(upright, linear=upright.linear @ turn)
