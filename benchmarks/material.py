"""Pictures and videos for the speed benchmarks. They are made once, from seeds, and kept in `runs/speed`."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import av
import cv2
import numpy as np
from served import HOGEYE

from hogeye.core.files import replacing
from hogeye.core.photos import as_jpeg, photos_in, read_photo
from hogeye.core.video import Video
from hogeye.vision.capture.sources import DEMO_CLIP

FOLDER = Path(__file__).parents[1] / "runs" / "speed"
SIZES = {"720p": (1280, 720), "1080p": (1920, 1080), "4K": (3840, 2160)}
_MEGABITS = {"720p": 2.5, "1080p": 6, "4K": 20}  # a second: about what a stream is sent at
RATE, ROUND_SECONDS, ROUND_THROWS = 30, 48, 4
_DEMO_RESTS = (100, 216, 332, 448)  # frames in which its pigs lie still


def simulated_photos() -> Path:
    """Twenty games of 720p throws, on a seed that nothing was tuned on."""
    folder = FOLDER / "simulated"
    command = [HOGEYE, "simulate", folder, "--webcam", "kern", "--count", "1000", "--seed", "77"]
    subprocess.run(command, check=True, capture_output=True)
    return folder


def real_photos() -> Path | None:
    """The real pairs, each widened to a 720p frame, many times over."""
    if not (real := os.environ.get("HOGEYE_REAL_PHOTOS")):
        return None
    (folder := FOLDER / "real").mkdir(parents=True, exist_ok=True)
    for path in photos_in(Path(real, "pairs")):
        photo = read_photo(path)
        photo = cv2.resize(photo, (min(720 * photo.shape[1] // photo.shape[0], 1280), 720))
        jpeg = as_jpeg(cv2.copyMakeBorder(photo, 0, 0, 0, 1280 - photo.shape[1], cv2.BORDER_REPLICATE), 90)
        for copy in range(60):
            (folder / f"{copy}-{path.stem}.jpg").write_bytes(jpeg)
    return folder


def game(size: str, rounds: int, megabits: float | None = None) -> Path:
    """The demo's throws at a game's pace, one every 12 s, through a webcam's noise; so many times over."""
    return _repeated(_filmed("round", size, megabits or _MEGABITS[size], _round()), rounds)


def still_table() -> Path:
    rest = next(picture for number, picture in enumerate(_round()) if number == _DEMO_RESTS[0])
    return _repeated(_filmed("still", "720p", _MEGABITS["720p"], iter([rest] * 5 * RATE)), 24)


def _round() -> Iterator[np.ndarray]:
    frames = list(Video.from_file(DEMO_CLIP).frames())
    pause = (ROUND_SECONDS * RATE - len(frames)) // len(_DEMO_RESTS)
    for number, frame in enumerate(frames):
        yield from [frame.pixels] * (1 + pause * (number in _DEMO_RESTS))


def _filmed(name: str, size: str, megabits: float, pictures: Iterator[np.ndarray]) -> Path:
    if (path := FOLDER / f"{name}-{size}-at-{1000 * megabits:.0f}.mp4").exists():
        return path
    FOLDER.mkdir(parents=True, exist_ok=True)
    (width, height), rng = SIZES[size], np.random.default_rng(0)
    grain = cv2.resize(rng.normal(128, 4, (800, 1280, 3)).astype(np.uint8), (width, height * 10 // 9))
    with replacing(path) as unfinished, av.open(unfinished, "w", "mp4") as out:
        stream = out.add_stream("libx264", RATE, {"preset": "veryfast", "g": str(2 * RATE)})
        stream.cctx.width, stream.cctx.height, stream.cctx.bit_rate = width, height, round(megabits * 1e6)
        for picture in pictures:
            noise = grain[rng.integers(height // 9) :][:height]
            noisy = cv2.addWeighted(cv2.resize(picture, (width, height)), 1, noise, 1, -128)
            out.mux(stream.encode(av.VideoFrame.from_ndarray(noisy, "bgr24")))
        out.mux(stream.encode())
    return path


def _repeated(clip: Path, times: int) -> Path:
    if not (path := clip.with_stem(f"{clip.stem}-{times}")).exists():
        with replacing(path) as unfinished, av.open(unfinished, "w", "mp4") as out:
            for number in range(times):
                with av.open(clip) as source:
                    video = source.streams.video[0]
                    stream = out.streams[0] if number else out.add_stream_from_template(video)
                    shift = round(number * video.frames / RATE / video.time_base)
                    for packet in source.demux(video):
                        if packet.size:
                            packet.pts, packet.dts, packet.stream = (
                                packet.pts + shift,
                                packet.dts + shift,
                                stream,
                            )
                            out.mux(packet)
    return path
