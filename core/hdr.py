"""From a phone's high dynamic range to ordinary colours, by ITU-R BT.2100 and BT.2408."""

from functools import cache

import cv2
import numpy as np

from .geometry import Array

PQ, HLG = 16, 18  # transfer characteristics, as H.273 numbers them
_WHITE_NITS, _HLG_WHITE = 203, 0.265  # where a sheet of paper sits in each
_KNEE = 0.8  # Highlights above this are squeezed in under white.
_STEPS = 4095
# From the primaries of BT.2020 to those of BT.709, for blue, green and red.
_TO_NARROW = np.array([[1.1187, -0.1006, -0.0182], [-0.0083, 1.1329, -0.1246], [-0.0728, -0.5876, 1.6605]])


def as_standard_range(picture: Array, transfer: int) -> Array:
    light: Array = cv2.transform(cv2.LUT(picture, _to_light(transfer)), _TO_NARROW)
    return _to_levels().take(light, mode="clip")


@cache
def _to_light(transfer: int) -> Array:
    """For each level, its light in `_STEPS` of twice the paper's."""
    signal = np.linspace(0, 1, 256)
    if transfer == HLG:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        light = (np.where(signal <= 0.5, signal**2 / 3, bright) / _HLG_WHITE) ** 1.2
    else:
        root = signal ** (1 / 78.84375)
        share = (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.15930176)
        light = share * 10_000 / _WHITE_NITS
    return np.rint(np.minimum(light / 2, 8) * _STEPS).astype(np.uint16)


@cache
def _to_levels() -> Array:
    light = np.linspace(0, 2, _STEPS + 1)
    squeezed = np.minimum(light, _KNEE) + (1 - _KNEE) * np.tanh(
        np.maximum(light - _KNEE, 0) / (1 - _KNEE) / 2
    )
    return np.rint(255 * squeezed ** (1 / 2.4)).astype(np.uint8)
