"""What a webcam makes of a film's pictures: its lens, its sensor, and the frames that never arrive."""

import cv2
import numpy as np

from ...core.geometry import Array, Box
from ..script import FilmConditions
from .chance import Rng, log_uniform
from .stage import SIZE

_MIDDLE = np.divide(SIZE, 2)
_SWAY_ZOOM = 1.04  # keeps the edges of a swaying picture filled


class RollingBands:
    """Mains light flickers while the sensor is read row by row, so light and dark bands drift through."""

    def __init__(self, depth: float, size: tuple[int, int], rng: Rng) -> None:
        width, self._height = size
        self._period = round(self._height * rng.uniform(0.2, 0.6))
        self._drift = log_uniform(rng, 0.2, 10) * rng.choice([-1, 1])  # bands a second
        gains = 1 + depth * np.sin(np.arange(self._height + self._period) * 2 * np.pi / self._period)
        self._gains = np.tile(np.rint(gains * 200).astype(np.uint8)[:, None, None], (1, width, 3))

    def over(self, picture: Array, time: float) -> Array:
        top = round(time * self._drift * self._period) % self._period
        return cv2.multiply(picture, self._gains[top : top + self._height], scale=1 / 200)


def lost_spans(rng: Rng, seconds: float) -> list[tuple[float, float]]:
    """A poor connection: every few seconds, 0.3 to 1.5 s of frames are missing."""
    spans, end = [], 0.0
    while (start := end + rng.uniform(2, 8)) < seconds:
        end = start + rng.uniform(0.3, 1.5)
        spans.append((round(start, 3), round(end, 3)))
    return spans


class WebcamFeed:
    def __init__(self, conditions: FilmConditions, pig_pixels: float, rng: Rng) -> None:
        # These change during a film: the exposure, the loss of focus, and how far the camera was knocked.
        self.gain, self.blur, self.knock = 1.0, 0.0, np.zeros(2)
        self._conditions, self._rng = conditions, rng
        self._softness = rng.uniform(0.5, 0.5 + pig_pixels / 70)
        noise = rng.normal(0, rng.uniform(0.5, 4), (SIZE[1] + 64, SIZE[0], 3))
        self._noise = np.rint(noise + 128).astype(np.uint8)
        self._bands = RollingBands(conditions.bands, SIZE, rng) if conditions.bands else None
        # A hand drifts slowly and trembles a little: four waves each for x, y and roll.
        self._sway_rates = np.array([0.15, 0.4, 1.1, 4]) * rng.uniform(0.7, 1.4, (3, 4))
        self._sway_phases = rng.uniform(0, 2 * np.pi, (3, 4))
        pixels = np.dstack(np.meshgrid(*map(np.arange, SIZE))) - _MIDDLE
        sources = (pixels * self._shrinking(pixels) + _MIDDLE).astype(np.float32)
        self._lens = cv2.convertMaps(sources[..., 0], sources[..., 1], cv2.CV_16SC2)
        self._last: tuple[Array, tuple[float, ...], Array] | None = None

    def picture(self, scene: Array, time: float) -> Array:
        """`scene` is the ideal picture. It must not be drawn on afterwards."""
        shift = self._shift(time)
        state = (self.blur, *shift.ravel())
        if not (self._last and self._last[0] is scene and self._last[1] == state):
            self._last = scene, state, self._through_lens(scene, shift)
        picture = self._bands.over(self._last[2], time) if self._bands else self._last[2]
        return cv2.addWeighted(picture, self.gain, self._noise[self._rng.integers(64) :][: SIZE[1]], 1, -128)

    def pixels_of(self, ideal: Array, time: float) -> Array:
        """Where points of the ideal picture are in the video."""
        shift = self._shift(time)
        pixels = shifted = ideal @ shift[:, :2].T + shift[:, 2] - _MIDDLE
        for _ in range(6):
            pixels = shifted / self._shrinking(pixels.clip(-1.2 * _MIDDLE, 1.2 * _MIDDLE))
        return pixels * (-1 if self._conditions.mirror else 1, 1) + _MIDDLE

    def box_of(self, ideal: Array, time: float) -> Box:
        return Box.around(self.pixels_of(ideal, time).round(1))

    def loses(self, time: float) -> bool:
        return self._conditions.loses(time)

    def _through_lens(self, picture: Array, shift: Array) -> Array:
        if not np.array_equal(shift, np.eye(2, 3)):
            picture = cv2.warpAffine(picture, shift, SIZE, borderMode=cv2.BORDER_REPLICATE)
        if self._conditions.distortion:
            picture = cv2.remap(picture, *self._lens, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        picture = cv2.GaussianBlur(picture, (0, 0), self._softness + self.blur)
        return cv2.flip(picture, 1) if self._conditions.mirror else picture

    def _shrinking(self, offsets: Array) -> Array:
        """From offsets from the video's middle to those of the ideal picture. The corners stay put."""
        barrel, reach = self._conditions.distortion, (offsets**2).sum(axis=-1, keepdims=True)
        return (1 + barrel * reach / (_MIDDLE @ _MIDDLE)) / (1 + barrel)

    def _shift(self, time: float) -> Array:
        """The affine map by which knocks and sway have moved the picture."""
        if not self._conditions.sway:
            return np.column_stack([np.eye(2), self.knock])
        waves = np.sin(2 * np.pi * self._sway_rates * time + self._sway_phases)
        x, y, roll = self._conditions.sway * waves @ (1.2, 0.7, 0.25, 0.04)
        turn = cv2.getRotationMatrix2D(tuple(_MIDDLE), roll * 0.05, _SWAY_ZOOM)
        return turn + np.column_stack([np.zeros((2, 2)), self.knock + np.array([x, y])])
