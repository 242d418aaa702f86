"""The tray and change networks: each gives two masks of a picture."""

from pathlib import Path

import numpy as np

from ..core.geometry import Array
from .runtime import open_network

_STRIDE = 32


class MaskNetwork:
    def __init__(self, path: Path) -> None:
        self._session = open_network(path)

    def masks(self, pictures: Array) -> Array:
        """For each of a batch, log odds at half its size."""
        return np.asarray(self._session.run(None, {"crops": pictures})[0])


def fitting_size(picture: Array, pixels: int) -> tuple[int, int]:
    """A width and height that the networks take, of about this many pixels and the picture's shape."""
    sides = np.array(picture.shape[1::-1])
    cells = np.clip(np.rint(sides * np.sqrt(pixels / sides.prod()) / _STRIDE), 2, 16)
    width, height = (cells * _STRIDE).astype(int).tolist()
    return width, height
