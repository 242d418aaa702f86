"""Video files and streams, through PyAV. Imported only for those: on macOS its libraries overlap OpenCV's."""

from collections.abc import Generator, Iterable
from itertools import chain
from pathlib import Path
from typing import Self

import av
import numpy as np
from av.error import EOFError as EndOfFile
from av.error import ExitError, FFmpegError, InvalidDataError

from .errors import HogEyeError
from .frames import Frame
from .geometry import Array
from .photos import SUFFIXES

_STREAM_TIMEOUT = 8.0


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


def write_video(path: Path, pictures: Iterable[Array], rate: int) -> None:
    """H.264, in the container that the suffix names."""
    pictures = iter(pictures)
    first = next(pictures)
    with av.open(f"file:{path}", "w") as container:
        stream = container.add_stream("libx264", rate, {"crf": "22"})
        assert isinstance(stream, av.VideoStream)
        stream.height, stream.width = first.shape[:2]
        for picture in chain([first], pictures):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="bgr24")))
        container.mux(stream.encode())
