"""Batches for the tray network: rendered trays strewn with things, and real pictures with no tray."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ..core.crop import Window
from ..core.geometry import Array, Box, fill, turn_about_z
from ..datasets.sim.camera_faults import degrade
from ..datasets.sim.chance import Rng, log_uniform, pick
from ..datasets.sim.surfaces import smooth_noise
from .augment import recolour, somewhere_in
from .cutouts import Cutouts, placed
from .tray_renders import TrayRenders

_SIDE = 160
_NEGATIVE_SHARE, _ZOOMED_SHARE = 0.08, 0.55


@dataclass(frozen=True)
class TraySamples:
    views: TrayRenders
    cutouts: Cutouts
    negatives: Sequence[Array]

    def batch(self, rng: Rng, size: int) -> dict[str, Array]:
        pictures, masks = zip(*(self._sample(rng) for _ in range(size)), strict=True)
        return {"crop": np.stack(pictures), "masks": np.stack(masks)}

    def _sample(self, rng: Rng) -> tuple[Array, Array]:
        if rng.random() < _NEGATIVE_SHARE and self.negatives:
            picture, trays = somewhere_in(pick(rng, self.negatives), rng, _SIDE, (-0.2, 0.5)), []
        else:
            picture, trays = self._render(rng)
        scale = Box.around(trays[0][0]).span / rng.uniform(110, 260) if trays else log_uniform(rng, 0.3, 2)
        self._strew(picture, trays, np.clip(scale, 0.2, 2), rng)
        if rng.random() < 0.25:  # glare
            glare = np.clip(smooth_noise(rng, (5, 5), (_SIDE, _SIDE)) - 0.6, 0, 1.5) * rng.uniform(15, 70)
            picture = cv2.add(picture, (glare[..., None] * rng.uniform(0.7, 1, 3)).astype(np.uint8))
        if rng.random() < 0.2:  # a camera that crushes its blacks, and makes colours garish
            picture = cv2.addWeighted(picture, rng.uniform(1.1, 1.9), picture, 0, -rng.uniform(10, 70))
        picture = np.ascontiguousarray(picture[..., rng.permutation(3)]) if rng.random() < 0.3 else picture
        return degrade(recolour(picture, rng), rng, most_blur=0.7, shake_share=0), _masks(trays)

    def _render(self, rng: Rng) -> tuple[Array, list[Array]]:
        """A picture, and the floor and mouth of each tray in it."""
        picture, trays = self.views.any(rng)
        side = len(picture)
        # A box lid looks much like a closed box or a mat, and is the likelier thing to lie under the camera.
        if not trays and rng.random() < 0.8:
            return self._render(rng)
        half = side / 2 * rng.uniform(0.72, 1, 2)
        centre = rng.uniform(half, side - half)
        if trays and rng.random() < _ZOOMED_SHARE:  # as for the second look
            box = Box.around(np.clip(trays[0].reshape(-1, 2), 0, side))
            half = np.maximum([box.width, box.height], max(box.span / 3, 40)) / 2 * rng.uniform(1.05, 1.4, 2)
            centre = box.centre + rng.normal(0, 0.04, 2) * half
        turn = turn_about_z(rng.integers(4) * np.pi / 2 * (rng.random() < 0.35))[:2, :2]
        linear = turn @ np.diag(_SIDE / 2 / half * (rng.choice([1, -1]), 1))
        window = Window(linear, _SIDE / 2 - linear @ centre, _SIDE)
        smooth = cv2.GaussianBlur(picture, (3, 3), 0.55)
        return window.cut(smooth), [tray @ linear.T + window.offset for tray in trays]

    def _strew(self, picture: Array, trays: list[Array], scale: float, rng: Rng) -> None:
        for _ in range(rng.integers(14) if rng.random() < 0.7 else 0):
            spot = rng.uniform(0, _SIDE, 2)
            if trays and rng.random() < 0.8:
                floor = trays[0][0]
                spot = (
                    floor.mean(axis=0) + (pick(rng, floor) - floor.mean(axis=0)) * rng.random() ** 0.6 * 0.9
                )
            stock = self.cutouts.pigs if rng.random() < 0.2 else self.cutouts.things
            placed(pick(rng, stock), rng, spot, scale).lay_on(picture)
        if rng.random() < 0.12:
            placed(pick(rng, self.cutouts.hands), rng, rng.uniform(-20, _SIDE + 20, 2), scale).lay_on(picture)


def _masks(trays: list[Array]) -> Array:
    """The whole floor, and the mouth. Neighbours are kept apart by a clear line."""
    masks = np.zeros((2, _SIDE // 2, _SIDE // 2), np.uint8)
    for tray in trays[::-1]:
        for mask, outline in zip(masks, tray, strict=True):
            own = cv2.resize(fill(outline * 2, _SIDE * 2), mask.shape, interpolation=cv2.INTER_AREA)
            mask[cv2.dilate(own, np.ones((3, 3), np.uint8)) > 0] = 0
            np.maximum(mask, own, out=mask)
    return masks
