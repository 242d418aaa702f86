"""The last seconds of the picture, for a slow replay or for saving a throw. They are kept only in memory."""

import io
import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, pairwise
from typing import NamedTuple

from ..core.frames import Frame
from ..core.photos import decode_photo
from ..core.pictures import shrink
from ..vision.scene.motion import differ

_SECONDS = 6.0
_REPLAY_SECONDS, _REPLAY_SIDE, _SLOWDOWN, _LAST_FRAME_MILLISECONDS = 1.6, 480, 3, 2500


class Still(NamedTuple):
    time: float
    size: tuple[int, int]
    jpeg: bytes


@dataclass(frozen=True, eq=False)
class Clip:
    stills: tuple[Still, ...]

    def frames(self, seconds: float = math.inf) -> Iterator[Frame]:
        """The last so many."""
        wanted = (still for still in self.stills if still.time >= self.stills[-1].time - seconds)
        return (Frame(decode_photo(jpeg, "clip"), time - self.stills[0].time) for time, _, jpeg in wanted)

    @cached_property
    def webp(self) -> bytes:
        from PIL import Image

        frames = [
            Frame(shrink(f.pixels, _REPLAY_SIDE / max(f.pixels.shape)), f.time)
            for f in self.frames(_REPLAY_SECONDS)
        ]
        start = frames[0].thumbnail
        frames = list(dropwhile(lambda frame: not differ(frame.thumbnail, start), frames)) or frames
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
        self._stills = deque[Still]()

    def add(self, still: Still) -> None:
        stills = self._stills
        while stills and (stills[0].time < still.time - _SECONDS or stills[0].size != still.size):
            stills.popleft()
        stills.append(still)

    def clip(self, since: float) -> Clip:
        return Clip(tuple(still for still in self._stills if still.time >= since) or (self._stills[-1],))
