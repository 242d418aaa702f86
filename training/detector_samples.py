"""Batches for the quick detector, and for rounding both: parts of the detector's tiles."""

from pathlib import Path

import numpy as np

from ..core.crop import Window
from ..core.geometry import Array, Box, turn_about_z
from ..core.photos import read_photo
from ..datasets.sim.chance import Rng, log_uniform, pick
from ..models.detector import PADDING
from .augment import recolour
from .detector_tiles import TILE, read_tiles

_SIDE, _MOST_PIGS = 128, 12
_LEAST_IN_VIEW = 0.3


class DetectorSamples:
    def __init__(self, tiles: Path) -> None:
        self._tiles = list(read_tiles(tiles).items())

    def batch(self, rng: Rng, size: int) -> dict[str, Array]:
        """`boxes` are centres and sizes, as shares of the side. Rows of zeros fill the rest."""
        crops, boxes = zip(*(self._sample(rng) for _ in range(size)), strict=True)
        return {"crop": np.stack(crops), "boxes": np.stack(boxes)}

    def _sample(self, rng: Rng) -> tuple[Array, Array]:
        photo, pigs = pick(rng, self._tiles)
        least = max([_SIDE / TILE, *(min(1, 10 / pig.span) for pig in pigs)])
        # A box doesn't care which side is which, so here a pig may be mirrored.
        scales = log_uniform(rng, least, 1.2) * np.exp(rng.normal(0, 0.05, 2)) * (pick(rng, (-1, 1)), 1)
        linear = turn_about_z(pick(rng, (0, 0, 0, 1, 2, 3)) * np.pi / 2)[:2, :2] * scales
        reach = _SIDE / 2 / abs(scales) - 4
        middle = rng.uniform(0, TILE, 2)
        if pigs and rng.random() < 0.6:
            middle = pick(rng, pigs).centre + rng.uniform(-0.7, 0.7, 2) * reach
        window = Window(linear, _SIDE / 2 - linear @ np.clip(middle, reach, TILE - reach), _SIDE)
        crop = recolour(window.cut(read_photo(photo)), rng)
        width, height = (_SIDE - int(rng.integers(32) * (rng.random() < 0.1)) for _ in range(2))
        crop[height:] = crop[:, width:] = PADDING
        boxes = np.zeros((_MOST_PIGS, 4), np.float32)
        for row, pig in zip(boxes, pigs, strict=False):
            corners = np.reshape(pig, (2, 2)) @ linear.T + window.offset
            shown = Box.around(corners.clip(0, (width, height)))
            if shown.area > _LEAST_IN_VIEW * Box.around(corners).area:
                row[:] = np.divide((*shown.centre, shown.width, shown.height), _SIDE)
        return crop, boxes
