"""Batches for the change network: a table as it was, and as it is with hands, shadows and other light."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from ..core.geometry import Array
from ..datasets.sim.camera_faults import degrade
from ..datasets.sim.chance import Rng, log_uniform, pick
from ..datasets.sim.sprites import Sprite
from ..datasets.sim.surfaces import smooth_noise
from .augment import recolour, somewhere_in
from .cutouts import Cutouts, placed
from .tray_renders import TrayRenders

_SIDE = 96
_SCALES = (0.25, 1.3)  # pixels to the millimetre


@dataclass(frozen=True)
class ChangeSamples:
    views: TrayRenders
    cutouts: Cutouts
    tables: Sequence[Array]  # real pictures with no hand
    hands: Sequence[Array]  # real pictures of hands, for their skin

    def batch(self, rng: Rng, size: int) -> dict[str, Array]:
        pictures, masks = zip(*(self._sample(rng) for _ in range(size)), strict=True)
        return {"crop": np.stack(pictures), "masks": np.stack(masks)}

    def _sample(self, rng: Rng) -> tuple[Array, Array]:
        scale = log_uniform(rng, *_SCALES) * (2.5 if rng.random() < 0.04 else 1)
        before, (hands, things) = self._table(rng), np.zeros((2, _SIDE, _SIDE), np.uint8)
        self._drop(before, rng, scale, rng.poisson(1))  # these stay
        now = before.copy()
        self._drop(before, rng, scale, rng.poisson(0.6))  # these go
        if rng.random() < 0.1:  # a hand that has gone, or only moved on
            gone = self._hand(rng, scale)
            gone.lay_on(before)
            if rng.random() < 0.3:
                gone.moved(rng.normal(0, 12 * scale, 2) + 2).lay_on(now, mask=hands)
        for picture, share in ((now, 0.35), (before, 0.1)):
            if rng.random() < share:
                _shade(picture, self._hand(rng, scale * rng.uniform(0.8, 2)), rng)
        self._drop(now, rng, scale, rng.poisson(1.3), things)
        if rng.random() < 0.55:
            streak = rng.normal(0, 10 * scale, 2) if rng.random() < 0.3 else None
            self._hand(rng, scale).lay_on(now, streak, hands)
            things = cv2.subtract(things, hands)
            self._drop(now, rng, scale, rng.poisson(0.6), things)
        before = _relit(_jolted(before, rng), rng)
        both = recolour(np.vstack([now, before]), rng)
        pair = [degrade(half, rng, most_blur=0.8, shake_share=0.05) for half in np.split(both, 2)]
        masks = [cv2.resize(mask, None, fx=0.5, fy=0.5) for mask in (hands, cv2.add(things, things // 2))]
        return np.dstack(pair), np.stack(masks)

    def _table(self, rng: Rng) -> Array:
        if rng.random() < 0.4 and self.tables:
            return somewhere_in(pick(rng, self.tables), rng, _SIDE, (0, 1))
        return somewhere_in(self.views.any(rng)[0], rng, _SIDE, (0.3, 1))

    def _drop(self, picture: Array, rng: Rng, scale: float, count: int, mask: Array | None = None) -> None:
        for _ in range(count):
            stock = self.cutouts.pigs if rng.random() < 0.75 else self.cutouts.things
            streak = rng.normal(0, 14 * scale, 2) if mask is not None and rng.random() < 0.3 else None
            placed(pick(rng, stock), rng, rng.uniform(0, _SIDE, 2), scale).lay_on(picture, streak, mask)

    def _hand(self, rng: Rng, scale: float) -> Sprite:
        hand, kind = pick(rng, self.cutouts.hands), rng.random()
        if kind < 0.45 and self.hands:  # Real skin, rings, gloves and sleeves are richer than rendered ones.
            layers, side = hand.layers.copy(), max(hand.layers.shape)
            skin = somewhere_in(pick(rng, self.hands), rng, side, (0.3, 1.6))[
                : len(layers), : layers.shape[1]
            ]
            skin = skin * (layers[..., 3:4] / np.float32(255) * rng.uniform(0.35, 1))
            layers[..., :3] = cv2.addWeighted(skin.astype(np.uint8), 0.7, layers[..., :3], 0.3, 0)
            hand = replace(hand, layers=layers)
        reach = 30 + 25 * scale
        return placed(hand, rng, _SIDE / 2 + rng.normal(0, reach / 2, 2), scale * rng.uniform(0.6, 1.3))


def _shade(picture: Array, hand: Sprite, rng: Rng) -> None:
    """The shadow of a hand that is out of view."""
    cover = cv2.warpAffine(hand.layers[..., 3], hand.to_picture, (_SIDE, _SIDE))
    cover = cv2.GaussianBlur(cover, (0, 0), log_uniform(rng, 0.7, 8))[..., None] / np.float32(255)
    picture[:] = picture * (
        1 - cover * (rng.uniform(0.1, 0.6) * rng.uniform(0.88, 1.12, 3)).astype(np.float32)
    )


def _jolted(picture: Array, rng: Rng) -> Array:
    if rng.random() < 0.7:
        return picture
    warp = cv2.getRotationMatrix2D((_SIDE / 2, _SIDE / 2), rng.normal(0, 0.7), 1)
    warp[:, 2] += rng.normal(0, log_uniform(rng, 0.4, 6), 2)
    return cv2.warpAffine(picture, warp, (_SIDE, _SIDE), borderMode=cv2.BORDER_REFLECT)


def _relit(picture: Array, rng: Rng) -> Array:
    """A change of exposure, or a lamp switched, which also moves the shadows."""
    if rng.random() < 0.45:
        return picture
    amount = rng.random() ** 1.5
    uneven = smooth_noise(rng, (3, 3), (_SIDE, _SIDE)) * 0.15
    if rng.random() < 0.3:
        uneven += np.clip(smooth_noise(rng, (4, 4), (_SIDE, _SIDE)) * 6, -1, 1) * 0.2
    level = (rng.normal(0, 0.45) + rng.normal(0, 0.1, 3)).astype(np.float32)
    return cv2.convertScaleAbs(picture * np.exp((uneven[..., None] + level) * amount))
