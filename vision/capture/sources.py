"""Where live play gets its frames: a camera, a stream, a video file or the demo."""

import re
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from threading import Condition, Thread

from ...core.errors import HogEyeError
from ...core.frames import Frame
from ...core.geometry import Array
from .cameras import NO_CAMERA, Camera, find_camera, list_cameras, open_camera

DEMO = "demo"
DEMO_CLIP = Path(__file__).with_name("demo.mp4")
_FIRST_PICTURE_SECONDS, _STALL_SECONDS = 15.0, 3.0
_DEVICE = re.compile(r"^/dev/video(?=\d+$)")
_HOST = r"([\w.-]+|\[[\w:.]+\])(:\d+)?"


@dataclass(frozen=True)
class Source:
    name: str  # safe to show: no password
    frames: Generator[Frame, None, None]  # at their real pace
    live: bool
    camera: Camera | None = None
    granted: str | None = None  # a camera's size, format and rate


def open_source(wanted: str) -> Source:
    """`wanted` is `demo`, a URL, a file, or a camera's index or name."""
    if "://" in wanted:
        return _stream(wanted)
    if not means_a_camera(wanted):
        return _file(DEMO_CLIP if wanted == DEMO else Path(wanted), wanted)
    wanted = _DEVICE.sub("", wanted)
    if camera := find_camera(wanted):
        return _camera(camera)
    kinds = "camera" if wanted.isdecimal() else "file or camera"
    raise HogEyeError(
        f"{wanted}: no such {kinds}; `hogeye cameras` lists cameras, and `--source demo` needs none"
    )


def means_a_camera(wanted: str | None) -> bool:
    if wanted is None or wanted.isdecimal() or _DEVICE.match(wanted):
        return True
    return wanted != DEMO and "://" not in wanted and not Path(wanted).exists()


def open_any_camera(preferred: str | None) -> Source:
    """The first camera that opens, trying the one with the preferred name first."""
    failures = []
    for camera in sorted(list_cameras(), key=lambda camera: camera.name != preferred):
        try:
            return _camera(camera)
        except HogEyeError as error:
            failures.append(error)
    raise failures[0] if failures else HogEyeError(NO_CAMERA)


def reopen_camera(known: Camera) -> Source:
    """By name, since its number may have changed. Of two with that name, the one with its old number."""
    namesakes = [camera for camera in list_cameras() if camera.name == known.name]
    if not namesakes:
        raise HogEyeError(f"{known.name} is unplugged: plug it back in, and play goes on")
    return _camera(known if known in namesakes else namesakes[0])


def public_name(url: str) -> str:
    """A URL without the parts where cameras take passwords: the user, the path and the query."""
    scheme, _, rest = url.partition("://")
    # An @ after the host may be inside a password, and then what follows it is no host.
    ambiguous = re.match(rf"([^/]*@)?{_HOST}[/?#].*@", rest)
    plain = re.fullmatch(rf"([^=?]*@)?(?P<host>{_HOST})([/?#][^@]*)?", rest)
    return f"{scheme}://{plain['host'] if plain and not ambiguous else '...'}"


def _camera(camera: Camera) -> Source:
    pictures, granted = open_camera(camera)
    return Source(camera.name, _newest(pictures, camera.name), live=True, camera=camera, granted=granted)


def _file(path: Path, name: str) -> Source:
    from ...core.video import Video

    return Source(name, _paced(Video.from_file(path).frames(paced=True)), live=False)


def _stream(url: str) -> Source:
    from ...core.video import Video

    name = public_name(url)
    video = Video(url, name)
    if video.duration:
        return Source(name, _paced(video.frames(paced=True)), live=False)
    return Source(name, _newest((frame.pixels for frame in video.frames()), name), live=True)


def _paced(frames: Iterator[Frame]) -> Generator[Frame, None, None]:
    """None is dropped, so a file gives the same throws in play as in a replay."""
    start = time.perf_counter()
    for frame in frames:
        time.sleep(max(0, start + frame.time - time.perf_counter()))
        yield frame


def _newest(pictures: Generator[Array, None, None], name: str) -> Generator[Frame, None, None]:
    """Stamp pictures as they arrive, and skip those that come while the reader is busy, so no lag grows."""
    news, start = Condition(), time.perf_counter()
    latest: list[Frame] = []
    endings: list[Exception] = []

    def receive() -> None:
        ending: Exception = HogEyeError(f"{name}: the stream ended")
        try:
            with closing(pictures):
                for picture in pictures:
                    with news:
                        if endings:
                            break
                        latest[:] = [Frame(picture, time.perf_counter() - start)]
                        news.notify()
        except Exception as error:
            ending = error
        with news:
            endings.append(ending)
            news.notify()

    receiver = Thread(target=receive, daemon=True)
    receiver.start()
    try:
        patience = _FIRST_PICTURE_SECONDS
        while True:
            with news:
                if not news.wait_for(lambda: latest or endings, patience):
                    raise HogEyeError(f"{name} has sent no picture for {patience:g} seconds")
                patience = _STALL_SECONDS
                if not latest:
                    raise endings[0]
                frame = latest.pop()
            yield frame
    finally:
        endings.append(EOFError())
        receiver.join(1)  # so that the camera is free for whoever opens it next
