"""The tray, edge and change networks: each gives masks of a picture."""

import numpy as np

from ..core.geometry import Array
from .runtime import Network

STRIDE = 32


class MaskNetwork(Network):
    def masks(self, pictures: Array) -> Array:
        """For each of a batch, log odds at half its size."""
        return self.run(pictures)[0]


def fitting_size(picture: Array, pixels: int) -> tuple[int, int]:
    """A width and height that the networks take, of about this many pixels and the picture's shape."""
    sides = np.array(picture.shape[1::-1])
    cells = np.clip(np.rint(sides * np.sqrt(pixels / sides.prod()) / STRIDE), 2, 16)
    width, height = (cells * STRIDE).astype(int).tolist()
    return width, height
