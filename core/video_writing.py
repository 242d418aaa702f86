"""Writing videos, through PyAV."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
import cv2
from av.video.reformatter import Colorspace

from .errors import HogEyeError
from .files import replacing
from .frames import Frame
from .geometry import Array
from .video_frames import FrameConverter

_CONTAINERS = {".mp4": "mp4", ".mov": "mov", ".mkv": "matroska", ".ts": "mpegts"}
_TICK = Fraction(1, 6000)  # seconds: a whole number of these makes a frame at the usual rates
_MATROSKA_TICK = Fraction(1, 1000)  # It keeps no finer times.
_EACH_SECOND = {"cluster_time_limit": "1000", "flush_packets": "1"}  # so that a crash loses no more than that
# With zero latency, each frame's packet comes out of the encoder before the next frame goes in.
_NEARLY_LOSSLESS = {"crf": "18", "preset": "ultrafast", "tune": "zerolatency"}
_LOSSLESS = {"qp": "0", "preset": "veryfast", "tune": "zerolatency"}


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
    format, options = _CONTAINERS[path.suffix.lower()], {"crf": "22", "preset": preset}
    with replacing(path) as unfinished, _Encoder(unfinished, format, options, _TICK) as encoder:
        yield encoder.write


@contextmanager
def recording_writer(path: Path) -> Iterator[Callable[[Frame], Frame]]:
    """Quick, nearly lossless, and in Matroska, which can be read as far as it was written.

    Writing a frame gives it back just as `Video` will read it: the same pixels, at the same time.
    """
    decoder, converter = av.CodecContext.create("h264", "r"), None
    decoder.thread_type = "SLICE"  # Threads that each take a frame would hold frames back.
    with _Encoder(path, "matroska", _NEARLY_LOSSLESS, _MATROSKA_TICK) as encoder:

        def write(frame: Frame) -> Frame:
            nonlocal converter
            [packet] = encoder.encode(frame)
            if not converter:
                decoder.extradata = encoder.stream.cctx.extradata
            [decoded] = decoder.decode(packet)
            encoder.container.mux(packet)
            converter = converter or FrameConverter(decoded)
            return converter.frame_of(decoded, float(encoder.stamp * _MATROSKA_TICK))

        yield write


def write_clip(path: Path, frames: Iterable[Frame], lossless_from: float) -> None:
    """As a recording, but frames from that time on keep every pixel."""
    lossless = av.CodecContext.create("libx264rgb", "w")
    assert isinstance(lossless, av.VideoCodecContext)
    lossless.options, lossless.pix_fmt, lossless.time_base = dict(_LOSSLESS), "bgr24", _MATROSKA_TICK
    with _Encoder(path, "matroska", _NEARLY_LOSSLESS, _MATROSKA_TICK) as encoder:
        for frame in frames:
            if frame.time < lossless_from or encoder.stamp < 0:  # The first frame sets up the stream.
                encoder.write(frame)
                continue
            # H.264 may change its coding at any key frame, so a second encoder carries on the stream.
            picture = av.VideoFrame.from_ndarray(_even(frame.pixels), "bgr24")
            if not lossless.is_open:
                lossless.width, lossless.height = picture.width, picture.height
            for packet in lossless.encode(encoder.stamped(picture, frame.time)):
                packet.stream = encoder.stream
                encoder.container.mux(packet)


class _Encoder:
    """A file with one H.264 stream, of the size of its first frame."""

    def __init__(self, path: Path, format: str, options: dict[str, str], tick: Fraction) -> None:
        muxing = _EACH_SECOND if format == "matroska" else {}
        self.container = av.open(f"file:{path}", "w", format, container_options=muxing)
        stream = self.container.add_stream("libx264", 30, dict(options))
        assert isinstance(stream, av.VideoStream)
        stream.cctx.colorspace = Colorspace.ITU601  # as OpenCV converts
        stream.time_base = stream.cctx.time_base = self._tick = tick
        self.stream, self.stamp = stream, -1  # the last frame's time, in ticks

    def __enter__(self) -> "_Encoder":
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with self.container:
            if not failure:
                self.container.mux(self.stream.encode())

    def write(self, frame: Frame) -> None:
        self.container.mux(self.encode(frame))

    def encode(self, frame: Frame) -> list[av.Packet]:
        even = _even(frame.pixels)
        if self.stamp < 0:
            self.stream.cctx.height, self.stream.cctx.width = even.shape[:2]
        planes: Array = cv2.cvtColor(even, cv2.COLOR_BGR2YUV_I420)
        return self.stream.encode(
            self.stamped(av.VideoFrame.from_numpy_buffer(planes, "yuv420p"), frame.time)
        )

    def stamped(self, picture: av.VideoFrame, time: float) -> av.VideoFrame:
        picture.pts = self.stamp = max(round(time / self._tick), self.stamp + 1)
        picture.time_base = self._tick
        return picture


def _even(pixels: Array) -> Array:
    """Colour is kept for blocks of two pixels by two."""
    height, width = pixels.shape[:2]
    if not height % 2 and not width % 2:
        return pixels
    return cv2.copyMakeBorder(pixels, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
