"""Times a reading, and each command as users call it: python benchmarks/speed.py"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from hogeye.core.geometry import Array
from hogeye.core.photos import photos_in, read_photo
from hogeye.core.video import Video
from hogeye.vision.reader import Reader
from hogeye.vision.sources import DEMO_CLIP

HOGEYE = str(shutil.which("hogeye", path=Path(sys.executable).parent))


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def command(*arguments: str | Path) -> float:
    run = partial(subprocess.run, [HOGEYE, *arguments], check=True, capture_output=True)
    return float(np.median([seconds(run) for _ in range(3)]))


def time_readings(name: str, reader: Reader, pictures: Iterable[Array], find_tray: bool = True) -> None:
    times = [1000 * seconds(partial(reader.read, picture, find_tray)) for picture in pictures]
    print(f"{name}: median {np.median(times):.1f} ms, 95% within {np.percentile(times, 95):.1f} ms")


def main() -> None:
    reader = Reader()
    pictures = [
        frame.pixels for number, frame in enumerate(Video.from_file(DEMO_CLIP).frames()) if number % 4 == 0
    ]
    pictures = [picture for picture in pictures if len(reader.read(picture, False).hogs) == 2]
    time_readings("Two pigs at 720p, with no tray looked for", reader, pictures, find_tray=False)
    for name, scale in (("720p", 1), ("1080p", 1.5), ("4K", 3)):
        resized = (cv2.resize(picture, None, fx=scale, fy=scale) for picture in pictures)
        time_readings(f"Two pigs at {name}", reader, resized)

    if real := os.environ.get("HOGEYE_REAL_PHOTOS"):
        # With no pig to stop at, the crop network checks every die that the detector suspects.
        trays = [cv2.resize(read_photo(path), (1280, 720)) for path in photos_in(Path(real, "trays"))]
        time_readings("Real trays of dice at 720p", reader, trays * 5)

    with tempfile.TemporaryDirectory() as folder:
        for number in range(300):
            cv2.imwrite(f"{folder}/{number}.jpg", pictures[number % len(pictures)])
        print(f"hogeye read, one 720p JPEG: {command('read', f'{folder}/0.jpg'):.2f} s")
        print(f"hogeye read, 300 of them: {command('read', folder):.2f} s")
    print(f"hogeye replay, the demo: {command('replay', 'demo'):.2f} s")
    print(f"hogeye score: {command('score', 'side', 'trotter'):.2f} s")


if __name__ == "__main__":
    main()
