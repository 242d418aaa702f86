"""Finding pictures that are nearly the same."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from ..core.geometry import Array, squared_distances
from ..core.pictures import resized

_SIDE = 32
_MOST_DIFFERENCE = 12  # grey levels in any cell: a pig that has moved makes more
_BATCH = 1000


def look_of(picture: Array) -> bytes:
    grey = cv2.cvtColor(resized(picture, (4 * _SIDE, 4 * _SIDE)), cv2.COLOR_BGR2GRAY)
    return cv2.resize(grey, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA).tobytes()


def twins_across(looks: Sequence[bytes], groups: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The index of each picture that has a twin in another group, and of its closest one."""
    cells = np.frombuffer(b"".join(looks), np.uint8).reshape(len(looks), _SIDE**2).astype(np.float32)
    cells -= cells.mean(axis=1, keepdims=True)  # so that exposure doesn't count
    group = np.unique(groups, return_inverse=True)[1]
    for start in range(0, len(looks), _BATCH):
        some = slice(start, start + _BATCH)
        distances = np.where(group[some, None] == group, np.inf, squared_distances(cells[some], cells))
        closest = distances.argmin(axis=1)
        are_twins = (group[some] != group[closest]) & (
            np.abs(cells[some] - cells[closest]).max(axis=1) <= _MOST_DIFFERENCE
        )
        yield from ((start + index, int(closest[index])) for index in np.flatnonzero(are_twins).tolist())
