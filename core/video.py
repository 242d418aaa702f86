"""Reading video files and streams, through PyAV.

Import this only for those: on macOS, PyAV's libraries overlap OpenCV's.
"""

from collections.abc import Generator, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Self

import av
from av.error import EOFError as EndOfFile
from av.error import ExitError, FFmpegError, InvalidDataError
from av.stream import Disposition

from .cores import read_ahead
from .cut_off import is_cut_off
from .errors import HogEyeError
from .frames import Frame
from .photos import SUFFIXES
from .video_frames import FrameConverter

MAX_MEGAPIXELS = 40  # 8K has 33
_PIXELS_AHEAD, _EASY_PIXELS = 100_000_000, 1920 * 1088
_STREAM_TIMEOUT = 8.0
# Others are playlists, which name more files and addresses, or no videos at all.
_FILE_FORMATS = "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,h264,hevc,mjpeg,mpjpeg,jpeg_pipe,gif,yuv4mpegpipe"


class Video:
    def __init__(self, location: Path | str, name: str) -> None:
        """`name` stands for the location in messages, since a URL may hold a password."""
        self._name, self._path = name, location if isinstance(location, Path) else None
        address, timeout = (f"file:{location}", None) if self._path else (location, _STREAM_TIMEOUT)
        # The margin lets a first frame that is a little too large be named as that.
        options = {"max_pixels": str(4 * MAX_MEGAPIXELS * 10**6)}
        options |= {"format_whitelist": _FILE_FORMATS} if self._path else {"rtsp_flags": "prefer_tcp"}
        try:
            self._container = av.open(address, options=options, timeout=timeout)
        except (InvalidDataError, EndOfFile, ValueError) as error:
            raise HogEyeError(f"{name}: not a video, or cut off before its index") from error
        except ExitError as error:
            raise HogEyeError(f"{name}: no answer within {timeout:g} seconds") from error
        except FFmpegError as error:
            raise HogEyeError(f"{name}: {error.strerror}") from error
        try:
            self._stream = self._usable_stream()
        except HogEyeError:
            self._container.close()
            raise
        self.duration = self._container.duration / av.time_base if self._container.duration else None
        self._is_damaged, self._read_to = False, 0

    @classmethod
    def from_file(cls, path: Path) -> Self:
        if path.is_file() and not path.stat().st_size:
            raise HogEyeError(f"{path}: the file is empty")
        if path.is_file() and path.suffix.lower() in SUFFIXES:
            raise HogEyeError(f"{path}: a photo, not a video; `hogeye read` reads photos")
        return cls(path, str(path))

    def frames(self, paced: bool = False) -> Generator[Frame, None, None]:
        """Every frame that can be decoded, once; and then an error, if any couldn't. It closes the video."""
        # Threads that each hold a frame cost memory, and delay a stream. At its real pace only 4K needs them.
        is_easy = paced and self._stream.cctx.width * self._stream.cctx.height <= _EASY_PIXELS
        self._stream.cctx.thread_type = "SLICE" if is_easy or not (self._path or self.duration) else "AUTO"
        # Times are summed as fractions, so that no rounding error builds up over hours.
        rate, unit = self._stream.guessed_rate or 30, self._stream.time_base or 0
        pause, tick = Fraction(rate.denominator, rate.numerator), Fraction(unit.numerator, unit.denominator)
        time, last, converter, format = -pause, None, None, self._container.format.name.split(",")[0]
        with self._container:
            for frame in self._decoded():
                stamp = frame.dts if format == "avi" else frame.pts  # AVI keeps only the order of decoding.
                # Time runs on where a stamp is missing, or where joined clips each start from nothing.
                ticks, last = 0 if stamp is None or last is None else stamp - last, stamp
                time += ticks * tick if ticks > 0 else pause
                converter = converter or FrameConverter(frame, float(self._stream.sample_aspect_ratio or 1))
                yield converter.frame_of(frame, round(float(time), 6))
        if converter is None:
            raise HogEyeError(f"{self._name}: holds no frame that can be decoded")
        if self._path and self._path.is_file() and is_cut_off(self._path, format, self._read_to):
            raise HogEyeError(f"{self._name}: cut off after {float(time):.1f} s")
        if self._is_damaged:
            raise HogEyeError(f"{self._name}: damaged or cut off: some frames were lost")

    def frames_ahead(self) -> Iterator[Frame]:
        """The same, decoded on another thread: for a reader that is slow only now and then."""
        count = _PIXELS_AHEAD // max(self._stream.cctx.width * self._stream.cctx.height, 1)
        return read_ahead(map(_with_thumbnail, self.frames()), min(max(count, 2), 120))

    def _usable_stream(self) -> av.VideoStream:
        moving = (
            each for each in self._container.streams.video if Disposition.attached_pic not in each.disposition
        )
        if not (stream := next(moving, None)):
            raise HogEyeError(f"{self._name}: holds no video")
        if not stream.cctx:
            raise HogEyeError(f"{self._name}: its video is in a coding that FFmpeg can't decode")
        if stream.cctx.width * stream.cctx.height > MAX_MEGAPIXELS * 1e6:
            raise HogEyeError(f"{self._name}: larger than the limit of {MAX_MEGAPIXELS} megapixels a frame")
        stream.cctx.options = {"max_pixels": str(MAX_MEGAPIXELS * 10**6)}  # for later frames
        return stream

    def _decoded(self) -> Iterator[av.VideoFrame]:
        try:
            for packet in self._container.demux():
                self._read_to = max(self._read_to, (packet.pos or 0) + packet.size)
                if packet.stream is self._stream and packet.size:
                    yield from self._decode(packet)
        except FFmpegError:
            self._is_damaged = True
        yield from self._decode(None)

    def _decode(self, packet: av.Packet | None) -> list[av.VideoFrame]:
        try:
            return self._stream.decode(packet)
        except FFmpegError:
            self._is_damaged = True
            return []


def _with_thumbnail(frame: Frame) -> Frame:
    _ = frame.thumbnail  # which it keeps
    return frame
