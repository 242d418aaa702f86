"""Making pictures smaller, quickly and without aliasing, and undoing a mirror."""

import cv2

from .geometry import Array

_THUMBNAIL_SIDE = 160


def thumbnail(picture: Array) -> Array:
    return resized(picture, thumbnail_size(picture.shape[1::-1]))


def thumbnail_size(size: tuple[int, int]) -> tuple[int, int]:
    width, height = (max(1, round(side * min(_THUMBNAIL_SIDE / max(size), 1))) for side in size)
    return width, height


def unmirrored(picture: Array) -> Array:
    return cv2.flip(picture, 1)


def shrink(picture: Array, scale: float) -> Array:
    """The picture at `scale` times its size, or as it is if that would enlarge it."""
    if scale >= 1:
        return picture
    return resized(
        picture, (max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale)))
    )


def resized(picture: Array, size: tuple[int, int]) -> Array:
    return cv2.resize(halved(picture, size), size)


def halved(picture: Array, size: tuple[int, int]) -> Array:
    """Until within twice that size. Halving averages exactly, and is far faster than other area resizes."""
    while picture.shape[1] > 2 * size[0] and picture.shape[0] > 2 * size[1]:
        picture = cv2.resize(picture, (picture.shape[1] // 2, picture.shape[0] // 2))
    return picture
