"""The last moments of the picture, for a rare throw's slow replay. They are only ever in memory."""

import io
from collections import deque
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, pairwise

from ..core.frames import Frame
from ..core.pictures import shrink
from ..vision.motion import differ, thumbnail

_SECONDS, _SIDE, _LEAST_PAUSE = 1.6, 480, 1 / 35
_SLOWDOWN, _LAST_FRAME_MILLISECONDS = 3, 2500


@dataclass(frozen=True, eq=False)
class Clip:
    frames: tuple[Frame, ...]

    @cached_property
    def webp(self) -> bytes:
        from PIL import Image

        start = thumbnail(self.frames[0].pixels)
        frames = (
            list(dropwhile(lambda frame: not differ(thumbnail(frame.pixels), start), self.frames))
            or self.frames
        )
        first, *rest = (Image.fromarray(frame.pixels[..., ::-1]) for frame in frames)
        pauses = [round(1000 * _SLOWDOWN * (later.time - frame.time)) for frame, later in pairwise(frames)]
        file = io.BytesIO()
        first.save(
            file,
            "webp",
            save_all=True,
            append_images=rest,
            duration=[*pauses, _LAST_FRAME_MILLISECONDS],
            method=0,
        )
        return file.getvalue()


class Rewind:
    def __init__(self) -> None:
        self._frames: deque[Frame] = deque()

    def add(self, frame: Frame) -> None:
        if not self._frames or frame.time - self._frames[-1].time >= _LEAST_PAUSE:
            self._frames.append(Frame(shrink(frame.pixels, _SIDE / max(frame.pixels.shape)), frame.time))
        while self._frames[0].time < frame.time - _SECONDS:
            self._frames.popleft()

    def clip(self) -> Clip:
        shape = self._frames[-1].pixels.shape
        return Clip(tuple(frame for frame in self._frames if frame.pixels.shape == shape))
