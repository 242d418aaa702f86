"""From a decoder's pictures to upright frames in ordinary colours. Only those that are looked at are made."""

from functools import cached_property, lru_cache, partial
from threading import Lock

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from .frames import Frame
from .geometry import Array
from .hdr import HLG, PQ, as_standard_range
from .pictures import thumbnail_size


class FrameConverter:
    def __init__(self, first: av.VideoFrame, pixel_width: float = 1.0) -> None:
        """`pixel_width` is a pixel's width over its height."""
        tag = first.side_data.get("DISPLAYMATRIX")
        # It takes a stored point (x, y) to (ax + cy, bx + dy), which may mirror it as well as turn it.
        a, b, _, c, d = np.frombuffer(bytes(tag), np.int32)[:5].tolist() if tag else (1, 0, 0, 0, 1)
        self._is_sideways = abs(b) > abs(a)
        self._steps = [-1 if way < 0 else 1 for way in ((b, c) if self._is_sideways else (d, a))]
        self._pixel_width = pixel_width
        self._converters, self._lock = (VideoReformatter(), VideoReformatter()), Lock()
        # A decoded picture is half the size, so older frames keep only that.
        self.pixels_of = lru_cache(3)(partial(self.convert, is_thumbnail=False))

    def frame_of(self, decoded: av.VideoFrame, time: float) -> Frame:
        width, height = round(decoded.width * min(max(self._pixel_width, 0.5), 2)), decoded.height
        return _VideoFrame(self, decoded, (height, width) if self._is_sideways else (width, height), time)

    def convert(self, decoded: av.VideoFrame, size: tuple[int, int], is_thumbnail: bool) -> Array:
        width, height = size[::-1] if self._is_sideways else size
        with self._lock:
            converted = self._converters[is_thumbnail].reformat(
                decoded,
                width,
                height,
                "bgr24",
                interpolation="AREA",
                src_color_range=decoded.color_range,
                threads=1,
            )
        picture = converted.to_ndarray()
        if decoded.color_trc in (HLG, PQ):
            picture = as_standard_range(picture, decoded.color_trc)
        picture = cv2.transpose(picture) if self._is_sideways else picture
        for axis, step in enumerate(self._steps):
            picture = cv2.flip(picture, axis) if step < 0 else picture
        return np.ascontiguousarray(picture)


class _VideoFrame(Frame):
    def __init__(
        self, converter: FrameConverter, decoded: av.VideoFrame, size: tuple[int, int], time: float
    ) -> None:
        self._converter, self._decoded, self.size, self.time = converter, decoded, size, time

    @property
    def pixels(self) -> Array:
        return self._converter.pixels_of(self._decoded, self.size)

    @cached_property
    def thumbnail(self) -> Array:
        return self._converter.convert(self._decoded, thumbnail_size(self.size), is_thumbnail=True)
