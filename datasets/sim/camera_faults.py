"""From linear light to the picture that a real camera would give."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from ...core.geometry import Array
from .chance import Rng
from .surfaces import smooth_noise


@dataclass(frozen=True, eq=False)
class Exposure:
    """Uneven light, white balance, exposure and a tone curve."""

    gain: Array  # for each pixel and colour
    gamma: float

    @classmethod
    def chosen_for(cls, light: Array, rng: Rng) -> Self:
        size = light.shape[1::-1]
        gain = np.exp(smooth_noise(rng, (2, 3), size) * rng.uniform(0, 0.3))[..., None]
        if rng.random() < 0.2:  # the shadow of a player or of the camera
            edge = np.clip(smooth_noise(rng, (3, 3), size) * rng.uniform(1, 8), 0, 1)
            gain *= (1 - edge * rng.uniform(0.3, 0.75))[..., None]
        brightness = (light[::4, ::4] * gain[::4, ::4]).max(axis=2)
        # A camera exposes for the average, but not so far that a pig on dark felt is all white.
        level = max(float(brightness.mean()) / 0.36, float(np.quantile(brightness, 0.98)) / 1.05, 0.25)
        balance = np.exp(rng.normal(-0.15, 0.35) + rng.normal(0, 0.05, 3)).astype(np.float32) / level
        return cls(gain * balance, rng.uniform(0.42, 0.58))

    def develop(self, light: Array) -> Array:
        """Gives 8-bit BGR."""
        return tone(light * self.gain, self.gamma)


def tone(light: Array, gamma: float) -> Array:
    rolled_off = light / np.sqrt(np.sqrt(1 + np.square(np.square(light)) * 0.8))
    return cv2.cvtColor(cv2.convertScaleAbs(cv2.pow(rolled_off, gamma), alpha=255), cv2.COLOR_RGB2BGR)


def degrade(picture: Array, rng: Rng, most_blur: float, shake_share: float = 0.15) -> Array:
    """Soft focus, shake, sharpening, noise and compression. `most_blur` is in pixels."""
    picture = cv2.GaussianBlur(picture, (0, 0), 0.35 + most_blur * rng.random() ** 3)
    if rng.random() < shake_share:
        streak = np.zeros((15, 15), np.float32)
        reach = np.rint(rng.uniform(-1, 1, 2) * min(7, 2 * most_blur)).astype(int)
        cv2.line(streak, (7 - reach).tolist(), (7 + reach).tolist(), (1,))
        picture = cv2.filter2D(picture, -1, streak / streak.sum())
    if rng.random() < 0.3:
        sharpening = rng.uniform(0.3, 1.3)
        picture = cv2.addWeighted(picture, 1 + sharpening, cv2.blur(picture, (5, 5)), -sharpening, 0)
    if rng.random() < 0.6:
        noise = rng.integers(0, 256, picture.shape, np.uint8)
        strength = 0.12 * rng.random() ** 2
        picture = cv2.addWeighted(picture, 1, noise, strength, -127.5 * strength)
    if rng.random() < 0.6:
        _, compressed = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.uniform(30, 95))])
        picture = np.asarray(cv2.imdecode(compressed, cv2.IMREAD_COLOR))
    return picture
