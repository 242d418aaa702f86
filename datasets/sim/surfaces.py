"""What the table, a tray's floor and printed cards look like."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from ...core.geometry import Array, turn_about_z
from ...core.photos import read_photo
from .chance import Rng, log_uniform, pick
from .mesh import Paint
from .paint import any_colour, colour_among, linear

WOODS = np.array([(215, 180, 135), (190, 135, 80), (140, 85, 50), (80, 50, 35), (200, 170, 145)])
_TO_LINEAR = linear(np.arange(256))


@dataclass(frozen=True, eq=False)
class Surface:
    """An sRGB picture laid on the table, mirrored to fill it or cut to a convex, anticlockwise outline."""

    picture: Array
    to_pixels: Array  # 2 x 3, from the table's x and y
    tint: Array
    outline: Array | None = None

    def colours(self, x: Array, y: Array, pixel_size: float) -> Array:
        """Linear RGB at a grid of points that lie about `pixel_size` apart."""
        picture, to_pixels = self.picture, self.to_pixels.astype(np.float32)
        while np.hypot(*to_pixels[0, :2]) * pixel_size > 2 and min(picture.shape[:2]) > 8:
            picture, to_pixels = cv2.pyrDown(picture), to_pixels / 2
        across, down = (row[0] * x + row[1] * y + row[2] for row in to_pixels)
        sampled = cv2.remap(picture, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
        return cv2.LUT(sampled, np.outer(_TO_LINEAR, self.tint).astype(np.float32)[None])

    def cut(self, outline: Array) -> Self:
        return replace(self, outline=outline)

    def paint(self, brightness: float) -> Paint:
        """The same stuff on a body, smeared up its sides."""
        picture, levels = cv2.pyrDown(self.picture), (self.tint * brightness).astype(np.float32)
        size = np.array(picture.shape[1::-1])

        def paint(points: Array) -> Array:
            spots = (points[:, :2] + points[:, 2:] * 0.7) @ self.to_pixels[:, :2].T + self.to_pixels[:, 2]
            x, y = np.minimum(np.abs((spots / 2 + size) % (2 * size) - size), size - 1).astype(int).T
            return linear(picture[y, x]) * levels

        return paint

    def covers(self, x: Array, y: Array) -> Array:
        inside = np.ones(x.shape, bool)
        corners = [] if self.outline is None else self.outline.tolist()
        for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True):
            inside &= (x1 - x0) * (y - y0) >= (y1 - y0) * (x - x0)
        return inside


def random_surface(
    rng: Rng,
    photos: Sequence[Path],
    unseen: bool = False,
    photo_share: float = 0.55,
    dark_share: float = 0.0,
    widths: tuple[float, float] = (70, 600),
) -> Surface:
    """Wood, cloth, paper or plastic, or one of `photos` if there are any. `unseen` patterns are for tests."""
    first = 100 * unseen
    tint, width = np.ones(3), log_uniform(rng, *widths)
    if photos and rng.random() < photo_share:
        picture = _photo(pick(rng, photos))
        tint = np.exp(rng.normal(0, 0.12, 3) + rng.normal(-0.1, 0.3))
    elif rng.random() < 0.3:
        picture, tint = wood(first + int(rng.integers(24))), colour_among(WOODS, rng) * 1.6
    else:
        picture = _grain(first + int(rng.integers(32)))
        tint = 1.6 * (any_colour(rng) if rng.random() < 0.55 else linear(rng.normal(225, 7, 3)))
        if rng.random() < dark_share:  # black, or a deep dye
            dye = np.exp(rng.normal(0, 0.15, 3)) if rng.random() < 0.45 else rng.permutation([15, 0.2, 1.5])
            tint = dye * log_uniform(rng, 0.008, 0.06) * np.exp(rng.normal(0, 0.3, 3) * (dye.max() > 9))
    to_pixels = turn_about_z(rng.uniform(0, 7))[:2] * picture.shape[1] / width
    to_pixels[:, 2] = rng.uniform(0, picture.shape[1], 2)
    return Surface(picture, to_pixels, tint)


def printed_card(rng: Rng, silhouettes: Sequence[Array], centre: Array) -> Surface:
    """A score card or box lid: lines of print, and ink drawings traced from the shaded `silhouettes`."""
    paper = np.array([245, 243, 235]) if rng.random() < 0.6 else rng.uniform(60, 255, 3)
    picture = np.full((288, 384, 3), paper, np.uint8)
    ink, fill = rng.uniform(0, 70, 3).tolist(), rng.normal((240, 175, 180), (8, 18, 18)).clip(0, 255)
    for row in range(3):
        for column in range(3):
            shade = pick(rng, silhouettes)
            cell = picture[row * 96 :, column * 128 :][: shade.shape[0], : shade.shape[1]]
            cell[shade > 0] = fill * np.where(shade[shade > 0] > 110, 1, rng.uniform(0.75, 1))[:, None]
            cell[cv2.dilate(cv2.Canny(shade, 120, 260), np.ones((2, 2), np.uint8)) > 0] = ink
            words = "".join(rng.choice(list("aeionrstlpg  0125"), 14))
            cv2.putText(picture, words, (column * 128 + 4, row * 96 + 92), 0, 0.42, ink, 1, cv2.LINE_AA)
    pixel_size, turn = rng.uniform(0.2, 0.45), turn_about_z(rng.uniform(0, 7))[:2, :2]
    to_pixels = np.column_stack([turn, (192 * pixel_size, 144 * pixel_size) - turn @ centre]) / pixel_size
    corners = np.array([(-192, -144), (192, -144), (192, 144), (-192, 144)]) * pixel_size @ turn + centre
    # The table's y runs up the page.
    return Surface(picture[::-1].copy(), to_pixels, np.ones(3), corners)


def smooth_noise(rng: Rng, cells: tuple[int, int], size: tuple[int, int]) -> Array:
    return cv2.resize(rng.standard_normal(cells, np.float32), size, interpolation=cv2.INTER_CUBIC)


@cache
def wood(variant: int) -> Array:
    rng, size = np.random.default_rng(variant), (512, 512)
    rings = np.sin(np.arange(512)[:, None] * rng.uniform(0.1, 0.5) + smooth_noise(rng, (9, 3), size) * 5)
    fibres = smooth_noise(rng, (300, 14), size) + smooth_noise(rng, (30, 3), size)
    return _grey(rings * rng.uniform(2, 14) + fibres * rng.uniform(3, 10))


@cache
def _grain(variant: int) -> Array:
    rng, size = np.random.default_rng(variant), (512, 512)
    layers = [smooth_noise(rng, (cells, cells), size) * rng.random() ** 3 for cells in (6, 30, 150, 500)]
    sparkle = (rng.random(size) < 0.02) * 150 * (variant % 5 == 0)
    return _grey(np.sum(layers, axis=0) * 14 + sparkle, middle=120 if variant % 5 == 0 else 205)


def _grey(offsets: Array, middle: int = 205) -> Array:
    return cv2.cvtColor(np.clip(offsets + middle, 0, 255).astype(np.uint8), cv2.COLOR_GRAY2RGB)


@cache
def _photo(path: Path) -> Array:
    picture = cv2.cvtColor(read_photo(path), cv2.COLOR_BGR2RGB)
    shrink = min(1.0, 640 / max(picture.shape))
    return cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
