"""Picking the frames of a video that are worth labelling: one for each rest, and no near twins."""

from collections import deque
from collections.abc import Iterable, Iterator

import cv2

from ...core.frames import Frame
from ...core.geometry import Array
from ..scene.motion import changed_pixels

_REST_SECONDS = 0.4
_HAND_HELD_SECONDS = 4.0  # with no rest for this long, the steadiest frame is taken
_LEAST_CHANGE = 5  # pixels of a thumbnail
_REMEMBERED = 200


def frames_at_rest(frames: Iterable[Frame]) -> Iterator[Frame]:
    taken = deque[Array](maxlen=_REMEMBERED)
    for frame in _steady(frames):
        small = frame.thumbnail
        if all(_has_changed(small, earlier) for earlier in taken):
            taken.append(small)
            yield frame


def _steady(frames: Iterable[Frame]) -> Iterator[Frame]:
    anchor = last = steadiest = None
    still_since = rested_at = least_shake = 0.0
    for frame in frames:
        small = frame.thumbnail
        shake = cv2.norm(small, last, cv2.NORM_L1) if last is not None and last.shape == small.shape else 1e9
        if anchor is None or _has_changed(small, anchor):
            anchor, still_since = small, frame.time
        if steadiest is None or shake < least_shake:
            steadiest, least_shake = frame, shake
        if frame.time - still_since >= _REST_SECONDS:
            if rested_at <= still_since:
                yield frame
            steadiest, rested_at = None, frame.time
        elif frame.time - rested_at >= _HAND_HELD_SECONDS:
            yield steadiest
            steadiest, rested_at = None, frame.time
        last = small
    if steadiest:
        yield steadiest


def _has_changed(small: Array, earlier: Array) -> bool:
    return small.shape != earlier.shape or changed_pixels(small, earlier).sum() >= _LEAST_CHANGE
