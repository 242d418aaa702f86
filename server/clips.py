"""The last seconds of the picture, for a slow replay or for saving a throw. They are kept only in memory."""

import io
import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, pairwise
from typing import NamedTuple

from ..core.frames import Frame
from ..core.geometry import Array
from ..core.photos import decode_photo
from ..core.pictures import shrink
from ..vision.motion import differ, thumbnail

_SECONDS, _LEAST_PAUSE = 6.0, 1 / 35
_LINGER, _STILL_PAUSE = 0.5, 0.5  # Once the table has been still this long, pictures are kept this far apart.
_REPLAY_SECONDS, _REPLAY_SIDE, _SLOWDOWN, _LAST_FRAME_MILLISECONDS = 1.6, 480, 3, 2500


class Still(NamedTuple):
    time: float
    jpeg: bytes


@dataclass(frozen=True, eq=False)
class Clip:
    stills: tuple[Still, ...]

    def frames(self, seconds: float = math.inf) -> Iterator[Frame]:
        """The last so many."""
        wanted = (still for still in self.stills if still.time >= self.stills[-1].time - seconds)
        return (Frame(decode_photo(jpeg, "clip"), time - self.stills[0].time) for time, jpeg in wanted)

    @cached_property
    def webp(self) -> bytes:
        from PIL import Image

        frames = [
            Frame(shrink(f.pixels, _REPLAY_SIDE / max(f.pixels.shape)), f.time)
            for f in self.frames(_REPLAY_SECONDS)
        ]
        start = thumbnail(frames[0].pixels)
        frames = list(dropwhile(lambda frame: not differ(thumbnail(frame.pixels), start), frames)) or frames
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
        self._look: Array | None = None
        self._changed_at = 0.0

    def add(self, frame: Frame, jpeg: Callable[[], bytes]) -> None:
        small = thumbnail(frame.pixels)
        if self._look is None or differ(small, self._look):
            if self._look is not None and self._look.shape != small.shape:
                self._stills.clear()
            self._look, self._changed_at = small, frame.time
        pause = _LEAST_PAUSE if frame.time - self._changed_at < _LINGER else _STILL_PAUSE
        if not self._stills or frame.time - self._stills[-1].time >= pause:
            self._stills.append(Still(frame.time, jpeg()))
        while self._stills[0].time < frame.time - _SECONDS:
            self._stills.popleft()

    def clip(self, since: float) -> Clip:
        return Clip(tuple(still for still in self._stills if still.time >= since) or (self._stills[-1],))
