"""Video files and streams, through PyAV. Imported only for those: on macOS its libraries overlap OpenCV's."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import cv2
import numpy as np
from av.error import EOFError as EndOfFile
from av.error import ExitError, FFmpegError, InvalidDataError

from .errors import HogEyeError
from .files import replacing
from .frames import Frame
from .geometry import Array
from .photos import SUFFIXES

_STREAM_TIMEOUT = 8.0
_CONTAINERS = {".mp4": "mp4", ".mov": "mov", ".mkv": "matroska", ".ts": "mpegts"}
_TICK = Fraction(1, 6000)  # seconds: a whole number of these makes a frame at the usual rates


class Video:
    def __init__(self, location: str, name: str, timeout: float | None = None) -> None:
        """`name` stands for the location in messages, since a URL may hold a password."""
        self._name = name
        try:
            self._container = av.open(location, timeout=timeout, metadata_errors="replace")
        except (InvalidDataError, EndOfFile) as error:
            raise HogEyeError(f"{name}: not a video, or cut off before its index") from error
        except ExitError as error:
            raise HogEyeError(f"{name}: no answer within {timeout:g} seconds") from error
        except FFmpegError as error:
            raise HogEyeError(f"{name}: {error.strerror}") from error
        # FFmpeg would play a text file as a picture of a terminal.
        if not self._container.streams.video or self._container.format.name == "tty":
            self._container.close()
            raise HogEyeError(f"{name}: holds no video")
        self.duration = self._container.duration / av.time_base if self._container.duration else None

    @classmethod
    def from_file(cls, path: Path) -> Self:
        if path.is_file() and not path.stat().st_size:
            raise HogEyeError(f"{path}: the file is empty")
        if path.is_file() and path.suffix.lower() in SUFFIXES:
            raise HogEyeError(f"{path}: a photo, not a video; `hogeye read` reads photos")
        return cls(f"file:{path}", str(path))

    @classmethod
    def from_url(cls, url: str, name: str) -> Self:
        return cls(url, name, _STREAM_TIMEOUT)

    def frames(self) -> Generator[Frame, None, None]:
        """Every frame, once. The video is closed afterwards."""
        stream = self._container.streams.video[0]
        # Threads that each hold a frame would delay a live stream.
        stream.thread_type = "AUTO" if self.duration else "SLICE"
        rate, start, time = float(stream.guessed_rate or 30), None, 0.0
        with self._container:
            try:
                for count, frame in enumerate(self._container.decode(stream)):
                    stamp = count / rate if frame.pts is None else frame.time
                    start = stamp if start is None else start
                    time = stamp - start
                    upright = np.rot90(frame.to_ndarray(format="bgr24"), round(frame.rotation / 90))
                    yield Frame(np.ascontiguousarray(upright), time)
            except FFmpegError as error:
                raise HogEyeError(f"{self._name}: damaged or cut off after {time:.1f} s") from error
        if start is None:
            raise HogEyeError(f"{self._name}: holds no frame that can be decoded")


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
    with av.open(f"file:{path}", "w", format) as container:
        stream, stamp = container.add_stream("libx264", 30, {"crf": str(loss), "preset": preset}), -1
        assert isinstance(stream, av.VideoStream)
        stream.time_base = stream.codec_context.time_base = _TICK

        def write(frame: Frame) -> None:
            nonlocal stamp
            height, width = frame.pixels.shape[:2]
            even = cv2.copyMakeBorder(frame.pixels, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
            if stamp < 0:
                stream.height, stream.width = even.shape[:2]
            planes: Array = cv2.cvtColor(even, cv2.COLOR_BGR2YUV_I420)
            picture = av.VideoFrame.from_numpy_buffer(planes, "yuv420p")
            picture.pts = stamp = max(round(frame.time / _TICK), stamp + 1)
            picture.time_base = _TICK
            container.mux(stream.encode(picture))

        yield write
        container.mux(stream.encode())
