"""Writing videos, through PyAV."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from fractions import Fraction
from pathlib import Path

import av
import cv2
from av.video.reformatter import Colorspace

from .errors import HogEyeError
from .files import replacing
from .frames import Frame
from .geometry import Array

_CONTAINERS = {".mp4": "mp4", ".mov": "mov", ".mkv": "matroska", ".ts": "mpegts"}
_TICK = Fraction(1, 6000)  # seconds: a whole number of these makes a frame at the usual rates
_EACH_SECOND = {"cluster_time_limit": "1000", "flush_packets": "1"}  # so that a crash loses no more than that


def write_video(path: Path, frames: Iterable[Frame], preset: str = "veryfast") -> None:
    with video_writer(path, preset) as write:
        for frame in frames:
            write(frame)


@contextmanager
def video_writer(path: Path, preset: str = "veryfast") -> Iterator[Callable[[Frame], None]]:
    """H.264, in the container that the suffix names. Each frame keeps its time."""
    if path.suffix.lower() not in _CONTAINERS:
        raise HogEyeError(f"{path}: a video's name must end in {', '.join(_CONTAINERS)}")
    if path.is_dir() or not path.parent.is_dir():
        raise HogEyeError(f"{path}: " + ("is a folder" if path.is_dir() else "its folder doesn't exist"))
    with (
        replacing(path) as unfinished,
        _encoder(unfinished, _CONTAINERS[path.suffix.lower()], preset, 22) as write,
    ):
        yield write


def recording_writer(path: Path) -> AbstractContextManager[Callable[[Frame], None]]:
    """Quick, nearly lossless, and in Matroska, which can be read as far as it was written."""
    return _encoder(path, "matroska", "ultrafast", 18)


@contextmanager
def _encoder(path: Path, format: str, preset: str, loss: int) -> Iterator[Callable[[Frame], None]]:
    options = _EACH_SECOND if format == "matroska" else {}
    with av.open(f"file:{path}", "w", format, container_options=options) as container:
        stream, stamp = container.add_stream("libx264", 30, {"crf": str(loss), "preset": preset}), -1
        assert isinstance(stream, av.VideoStream)
        stream.cctx.colorspace = Colorspace.ITU601  # as OpenCV converts
        stream.time_base = stream.cctx.time_base = _TICK

        def write(frame: Frame) -> None:
            nonlocal stamp
            height, width = frame.pixels.shape[:2]
            even = cv2.copyMakeBorder(frame.pixels, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
            if stamp < 0:
                stream.cctx.height, stream.cctx.width = even.shape[:2]
            planes: Array = cv2.cvtColor(even, cv2.COLOR_BGR2YUV_I420)
            picture = av.VideoFrame.from_numpy_buffer(planes, "yuv420p")
            picture.pts = stamp = max(round(frame.time / _TICK), stamp + 1)
            picture.time_base = _TICK
            container.mux(stream.encode(picture))

        yield write
        container.mux(stream.encode())
