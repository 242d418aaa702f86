"""Batches for the edge network: strips along rendered trays, with outlines as rough as the tray network's."""

from dataclasses import dataclass

import cv2
import numpy as np

from ..core.geometry import Array, Box
from ..core.outlines import evenly, outward_normals, smoothed
from ..core.strip import COLUMNS_PER_ANSWER, Strip, edge_inputs
from ..datasets.sim.camera_faults import degrade
from ..datasets.sim.chance import Rng, log_uniform, pick
from .augment import recolour
from .cutouts import Cutouts, placed
from .tray_renders import TrayRenders

_LEAST_SPAN = 110  # pixels
_POINTS = 128
_OFF_THE_STRIP = -900.0


@dataclass(frozen=True)
class EdgeSamples:
    views: tuple[TrayRenders, ...]
    cutouts: Cutouts

    def batch(self, rng: Rng, size: int) -> dict[str, Array]:
        inputs, rows = zip(*(self._sample(rng) for _ in range(size // 2)), strict=True)
        return {"crop": np.concatenate(inputs), "rows": np.concatenate(rows)}

    def _sample(self, rng: Rng) -> tuple[Array, Array]:
        picture, outlines = self._tray(rng)
        size, span = np.array(picture.shape[1::-1]), Box.around(outlines[0]).span
        scale = span / rng.uniform(110, 260)
        for _ in range(rng.integers(5)):
            spot = evenly(outlines[0], _POINTS)[rng.integers(_POINTS)]
            spot = spot + (outlines[0].mean(axis=0) - spot) * rng.uniform(0.03, 0.2)
            stock = self.cutouts.pigs if rng.random() < 0.4 else self.cutouts.things
            placed(pick(rng, stock), rng, spot, scale).lay_on(picture)
        picture = degrade(picture, rng, most_blur=span / 200, shake_share=0)
        strips = Strip.pair(*(np.clip(_roughly(outline, span, rng), 0, size) for outline in outlines))
        inputs, rows = edge_inputs(picture, *strips), []
        for layers, strip, outline in zip(inputs, strips, outlines, strict=True):
            layers[..., :3] = recolour(np.ascontiguousarray(layers[..., rng.permutation(3)]), rng)
            points = strip.points_at(true_rows := strip.rows_of(outline))
            true_rows[np.minimum(points, size - points).min(axis=1) < 0] = _OFF_THE_STRIP
            rows.append(true_rows.reshape(-1, COLUMNS_PER_ANSWER).mean(axis=1))
        return inputs, np.array(rows, np.float32)

    def _tray(self, rng: Rng) -> tuple[Array, list[Array]]:
        """A picture, mirrored at times, and the floor and mouth of a tray that is mostly in it."""
        picture, trays = pick(rng, self.views).any(rng)
        if not trays or Box.around(np.clip(trays[0][0], 0, len(picture))).span < _LEAST_SPAN:
            return self._tray(rng)
        outlines = trays[0].astype(np.float32)
        if rng.random() < 0.5:
            picture, outlines = cv2.transpose(picture), outlines[..., ::-1].copy()
        return cv2.GaussianBlur(picture, (3, 3), 0.5), [cv2.convexHull(edge)[:, 0] for edge in outlines]


def _roughly(outline: Array, span: float, rng: Rng) -> Array:
    """With its corners worn, and too far in or out: all round, by sides, and here and there."""
    points = smoothed(evenly(outline, _POINTS), rng.uniform(0.3, 2.2))
    waves = [smoothed(rng.normal(size=_POINTS), blur) * 1.9 * blur**0.5 for blur in (14, 4)]
    error = log_uniform(rng, 0.003, 0.022) * span
    shifts = error * (0.7 * rng.normal() + 0.7 * waves[0] + 0.25 * waves[1])
    return np.roll(points + outward_normals(points) * shifts[:, None], rng.integers(_POINTS), axis=0)
