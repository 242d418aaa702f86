"""Times HogEye beside stock YOLO26n, and its commands beside decoding: python benchmarks/speed.py [PART...]

The parts are `readings`, `replays` and `commands`. It needs the `bench` extra.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean, median, quantiles
from tempfile import TemporaryDirectory

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the `hogeye` command sets it

import av
import cv2
import material
from served import HOGEYE

from hogeye.core.photos import photos_in, read_photo
from hogeye.vision.capture.sources import DEMO_CLIP
from hogeye.vision.reader import Reader
from hogeye.vision.scene.model import SceneModel


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def command(*arguments: object, runs: int = 3) -> float:
    run = partial(subprocess.run, [HOGEYE, *map(str, arguments)], check=True, capture_output=True)
    return median(seconds(run) for _ in range(runs))


def peer(folder: Path) -> dict[str, float]:
    """The fastest export's seconds: for boxes (`median`, `mean`), and with decoding (`file`)."""
    script, timings = Path(__file__).with_name("peer.py"), {}
    for kind in ("torch", "onnx", "openvino"):
        timings[kind] = json.loads(
            subprocess.check_output([sys.executable, script, kind, folder]).splitlines()[-1]
        )
    print(
        "  YOLO26n's boxes:",
        *(f"{kind} {1000 * each['median']:.1f} ms;" for kind, each in timings.items()),
    )
    return min(timings.values(), key=lambda each: each["median"])


def report(what: str, times: list[float], rival: dict[str, float]) -> None:
    print(
        f"  {what}: median {1000 * median(times):.1f} ms ({rival['median'] / median(times):.1f} times), "
        f"mean {1000 * mean(times):.1f} ms ({rival['mean'] / mean(times):.1f}), "
        f"95% within {1000 * quantiles(times, n=20)[-1]:.1f} ms"
    )


def in_play(reader: Reader, photos: list[Path]) -> list[float]:
    """Each folder is a game, whose tray and table are looked at between throws."""
    times, scenes = [], dict[Path, SceneModel]()
    for photo in photos:
        scene = reader.find_trays(picture := read_photo(photo), scenes.get(photo.parent, SceneModel()))
        start = time.perf_counter()
        reading, scene = reader.judge([picture], scene)
        reading.as_json("")
        times.append(time.perf_counter() - start)
        scenes[photo.parent] = scene.having_seen(picture, [hog.box for hog in reading.hogs])
    return times


def on_their_own(reader: Reader, photos: list[Path], find_tray: bool, size: str = "720p") -> list[float]:
    pictures = (cv2.resize(read_photo(photo), material.SIZES[size]) for photo in photos)
    return [
        seconds(lambda picture=picture: reader.read(picture, find_tray).as_json("")) for picture in pictures
    ]


def readings() -> None:
    reader = Reader()
    for name, folder in (("Simulated", material.simulated_photos()), ("Real", material.real_photos())):
        if not folder:
            continue
        print(f"{name} 720p JPEGs, {len(photos := photos_in(folder))} of them")
        rival = peer(folder)
        if name == "Simulated":
            report("A reading in play", in_play(reader, photos), rival)
        report("A photo, with no tray looked for", on_their_own(reader, photos, False), rival)
        for size in material.SIZES:
            report(f"A photo at {size}, with its tray", on_their_own(reader, photos[::13], True, size), rival)
        for options in (["--no-tray"], []):
            each = command("read", folder, "--json", *options) / len(photos)
            print(
                f"  hogeye read {' '.join(options)}: {1000 * each:.1f} ms a photo with start-up, "
                f"{rival['file'] / each:.1f} times the peer's {1000 * rival['file']:.1f} ms without"
            )


def decoding(path: Path, to_pictures: bool) -> None:
    with av.open(path) as container:
        container.streams.video[0].cctx.thread_type = "AUTO"
        for frame in container.decode(video=0):
            if to_pictures:
                frame.to_ndarray(format="bgr24")


def replays() -> None:
    games = {f"A game at {size}": material.game(size, 2 if size == "4K" else 6) for size in material.SIZES}
    games |= {"A game at 720p, much compressed": material.game("720p", 6, 0.25), "The demo": DEMO_CLIP}
    for name, path in games.items():
        bare, pictures = (seconds(partial(decoding, path, to_pictures)) for to_pictures in (False, True))
        took = command("replay", path, runs=1)
        with av.open(path) as container:
            print(
                f"{name}, {container.duration / 1e6:.0f} s at {container.bit_rate / 1e6:.1f} Mbit/s: "
                f"{took:.1f} s, {pictures / took:.0%} of the speed of decoding to pictures, "
                f"{bare / took:.0%} of bare decoding"
            )


def commands() -> None:
    photos = material.simulated_photos()
    print(f"hogeye --help: {command('--help', runs=9):.2f} s")
    print(f"hogeye score: {command('score', 'side', 'trotter', runs=9):.2f} s")
    print(f"hogeye read, one JPEG: {command('read', photos_in(photos)[0]):.2f} s")
    for folder in (photos / "game000", photos):
        took = command("evaluate", folder, "--fixed-camera", runs=1)
        print(f"hogeye evaluate, {len(photos_in(folder))} throws: {took:.1f} s")
    for count in (10, 100):
        with TemporaryDirectory() as folder:
            took = command("simulate", folder, "--count", count, runs=1)
        print(f"hogeye simulate, {count} pictures: {took:.0f} s")


if __name__ == "__main__":
    for part in (readings, replays, commands):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
