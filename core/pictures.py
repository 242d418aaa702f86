"""Making pictures smaller, quickly and without aliasing."""

import cv2

from .geometry import Array


def shrink(picture: Array, scale: float) -> Array:
    """The picture at `scale` times its size, or as it is if that would enlarge it."""
    if scale >= 1:
        return picture
    return resized(
        picture, (max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale)))
    )


def resized(picture: Array, size: tuple[int, int]) -> Array:
    # Halving averages exactly, and is several times faster than an area resize by any other factor.
    while picture.shape[1] > 2 * size[0] and picture.shape[0] > 2 * size[1]:
        picture = cv2.resize(picture, (picture.shape[1] // 2, picture.shape[0] // 2))
    return cv2.resize(picture, size)
