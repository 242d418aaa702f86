"""What `hogeye play` costs a laptop: python benchmarks/evening.py [HOURS]. It needs the `bench` extra.

A file stands in for the camera. Five screens are connected throughout, three of them with the picture.
"""

import json
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

import av
import httpx
import material
import psutil
from served import HOGEYE, served, socket_address
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

WITH_PICTURE, PHONES = ("table", "swineherd", "overlay"), ("player.1", "player.2")
# `hogeye`, but a file plays as fast as it can.
UNPACED = (
    sys.executable,
    "-c",
    "import os; os.environ['OPENBLAS_NUM_THREADS'] = '1'\n"
    "import hogeye.vision.capture.sources as s; s._paced = lambda frames: frames\n"
    "from hogeye.cli.main import main; main()",
)


@dataclass
class Evening:
    process: psutil.Process
    client: httpx.Client
    first_picture_after: float
    throws: list[tuple[float, dict]]  # each with the time at which it reached a screen

    def cores_over(self, seconds: float) -> float:
        self.process.cpu_percent()
        time.sleep(seconds)
        return self.process.cpu_percent() / 100

    @property
    def megabytes(self) -> float:
        return self.process.memory_info().rss / 1e6


@contextmanager
def playing(video: Path, *options: str, program: tuple[object, ...] = (HOGEYE,)) -> Iterator[Evening]:
    start, has_picture, throws = time.perf_counter(), Event(), []
    with (
        TemporaryDirectory() as folder,
        served(folder, "--source", video, *options, program=program) as (process, client),
    ):

        def screen(path: str) -> None:
            with suppress(ConnectionClosed), connect(socket_address(client, path), proxy=None) as messages:
                for message in messages:
                    if isinstance(message, bytes):
                        has_picture.set()
                    elif path == "/api/throws":
                        throws.append((time.perf_counter(), json.loads(message)))

        client.get("/swineherd").raise_for_status()
        paths = [f"/live/picture?key={key}" for key in WITH_PICTURE]
        for path in (*paths, *(f"/live?key={key}" for key in WITH_PICTURE + PHONES), "/api/throws"):
            Thread(target=screen, args=[path], daemon=True).start()
        has_picture.wait()
        yield Evening(psutil.Process(process.pid), client, time.perf_counter() - start, throws)


def decoding_cores(video: Path) -> float:
    """At a camera's pace, which costs more for each frame than decoding flat out."""
    with av.open(video) as container:
        start = time.process_time()
        for _ in islice(container.decode(video=0), 10 * material.RATE):
            time.sleep(1 / material.RATE)
        return (time.process_time() - start) / 10


def still_table() -> None:
    decoding = decoding_cores(video := material.still_table())
    with playing(video) as evening:
        print(f"From `hogeye play` to its first picture: {evening.first_picture_after:.2f} s")
        time.sleep(4)
        print(f"A still table: {evening.cores_over(20):.1%} of a core, of which decoding is {decoding:.1%}")
        start = time.perf_counter()
        evening.process.send_signal(signal.SIGINT)
        evening.process.wait()
        print(f"From Ctrl-C to its exit: {time.perf_counter() - start:.2f} s")


def live(name: str, video: Path, seconds: float, *options: str) -> None:
    with playing(video, *options) as evening:
        cores = evening.cores_over(seconds)
        lags = [shown - throw["time"] for shown, throw in evening.throws]
        print(
            f"{name}: {cores:.0%} of a core and {evening.megabytes:.0f} MB. "
            f"Of {len(lags)} verdicts, the last lagged the first by {1000 * (lags[-1] - lags[0]):+.0f} ms"
        )


def whole_evening(hours: float) -> None:
    rounds = round(hours * 3600 / material.ROUND_SECONDS)
    with playing(material.game("720p", rounds), program=UNPACED) as evening:
        peaks = dict[int, float]()
        while evening.client.get("/api/state").json()["status"] != "ended":
            half_hour = int(evening.throws[-1][1]["time"] // 1800) if evening.throws else 0
            peaks[half_hour] = max(peaks.get(half_hour, 0), evening.megabytes)
            time.sleep(1)
        called = len({throw["id"] for _, throw in evening.throws})
    print(f"{hours:g} hours of frames: {called} of {rounds * material.ROUND_THROWS} throws called")
    print("  The most MB in each half hour:", *map(round, peaks.values()))


if __name__ == "__main__":
    still_table()
    live("A game", material.game("720p", 6), material.ROUND_SECONDS)
    live("A game, recorded", material.game("720p", 6), material.ROUND_SECONDS, "--record")
    live("A game at 1080p", material.game("1080p", 6), 30)
    live("A throw every 4 s", Path(material.DEMO_CLIP), 15)
    if hours := float(sys.argv[1]) if sys.argv[1:] else 4:
        whole_evening(hours)
