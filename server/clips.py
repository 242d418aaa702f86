"""The last seconds of the picture, for a slow replay or for saving a throw. They are kept only in memory."""

import io
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, groupby, pairwise
from typing import NamedTuple

from ..core.frames import Frame
from ..core.photos import as_jpeg, decode_photo
from ..core.pictures import resized, shrink
from ..core.reading import Reading
from ..datasets.expected import Setup
from ..vision.scene.model import SceneModel
from ..vision.scene.motion import differ

_PREVIEW_SIDE = 1280
_SECONDS = 10.0
_EXACT_SECONDS = 0.3  # The frames that a verdict is read from are kept whole.
_REPLAY_SECONDS, _REPLAY_SIDE, _SLOWDOWN, _LAST_FRAME_MILLISECONDS = 1.6, 480, 3, 2500


@dataclass(frozen=True, eq=False)
class View:
    """A frame as the screens show it."""

    frame: Frame
    reading: Reading
    is_flipped: bool  # by the switch. A mirror that was only noticed is in the reading.

    @cached_property
    def jpeg(self) -> bytes:
        """Encoded once, for every screen, the slow replay and the log."""
        return as_jpeg(shrink(self.frame.pixels, _PREVIEW_SIDE / max(self.frame.size)), 80)


class Moment(NamedTuple):
    """One frame, and how things stood with the follower after it."""

    time: float
    jpeg: bytes  # While the table is still, many share one.
    setup: Setup
    scene: SceneModel
    is_calm: bool  # no hand in view, and nothing rolling
    pigs: int


@dataclass(frozen=True, eq=False)
class Clip:
    moments: tuple[Moment, ...]
    exact: tuple[Frame, ...]  # the last few again, as the follower had them

    def frames(self, start: float) -> Iterator[Frame]:
        """From that time on, at full size."""
        earlier = [moment for moment in self.moments if start <= moment.time < self.exact[0].time]
        for frame in _decoded(earlier):
            yield Frame(resized(frame.pixels, self.exact[0].size), frame.time)
        yield from (frame for frame in self.exact if frame.time >= start)

    @cached_property
    def webp(self) -> bytes:
        from PIL import Image

        last = [moment for moment in self.moments if moment.time >= self.moments[-1].time - _REPLAY_SECONDS]
        frames = [Frame(shrink(f.pixels, _REPLAY_SIDE / max(f.pixels.shape)), f.time) for f in _decoded(last)]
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
    """The newest frames that are of one size and the same way round."""

    def __init__(self) -> None:
        self._moments, self._exact = deque[Moment](), deque[Frame]()

    def add(self, frame: Frame, moment: Moment) -> None:
        moments, exact = self._moments, self._exact
        if moments and (exact[-1].size, moments[-1].setup.flips) != (frame.size, moment.setup.flips):
            moments.clear()
            exact.clear()
        moments.append(moment)
        exact.append(frame)
        while moments[0].time < frame.time - _SECONDS:
            moments.popleft()
        while exact[0].time < frame.time - _EXACT_SECONDS:
            exact.popleft()

    def clip(self, since: float) -> Clip:
        """`since` is the time of one of its frames, or earlier."""
        return Clip(tuple(moment for moment in self._moments if moment.time >= since), tuple(self._exact))


def _decoded(moments: Sequence[Moment]) -> Iterator[Frame]:
    for jpeg, sharing in groupby(moments, lambda moment: moment.jpeg):
        pixels = decode_photo(jpeg, "clip")
        yield from (Frame(pixels, moment.time) for moment in sharing)
