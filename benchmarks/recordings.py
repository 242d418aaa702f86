"""Do recordings replay as they were seen? python benchmarks/recordings.py FOLDER FILM.mp4...

Each film plays unpaced through a real table, which records it and saves every throw as it is called. Every
other film is recorded only from its second throw. Part-way the tray is drawn and the mirror's switch is set,
and the first pigs that are put down by hand are counted. Then `hogeye replay --expect` checks each file.
"""

import subprocess
import sys
import time
from collections.abc import Generator, Iterator
from pathlib import Path
from statistics import mean
from threading import Thread
from unittest.mock import patch

import numpy as np
from served import HOGEYE

from hogeye.core.frames import Frame
from hogeye.core.tray_choice import NO_TRAY, TrayChoice
from hogeye.server.log.referee import Referee
from hogeye.server.log.store import Store
from hogeye.server.table import Status, Table
from hogeye.vision.capture import sources
from hogeye.vision.reader import Reader

RECORDS_LATE, DRAWS_THE_TRAY, SETS_THE_MIRROR = 1, 5, 8  # after so many verdicts
TAP_DELAY = 0.5  # seconds


class Host:
    """Works the table's controls, between two frames."""

    def __init__(self, table: Table) -> None:
        self._table, self._saved, self._set_down_at, self._has_tapped = table, None, None, False
        self.save_seconds = list[float]()

    def attend(self, frames: Iterator[Frame]) -> Generator[Frame, None, None]:
        for frame in frames:
            yield frame
            self._count_set_down(frame.time)
            self.save_new_throw()

    def save_new_throw(self) -> None:
        table = self._table
        if table.recorder.last_throw is self._saved:
            return
        self._saved, start = table.recorder.last_throw, time.process_time()
        table.recorder.save_last_throw()
        self.save_seconds.append(time.process_time() - start)
        if (verdicts := len(self.save_seconds)) == RECORDS_LATE:
            table.recorder.is_wanted = True
        elif verdicts == DRAWS_THE_TRAY:
            table.choose_tray(self._drawn_tray())
        elif verdicts == SETS_THE_MIRROR:
            table.set_mirrored(table.state.mirrored)

    def _drawn_tray(self) -> TrayChoice:
        if not ((view := self._table.view) and view.reading.tray):
            return NO_TRAY
        shares = np.clip(np.divide(view.reading.tray.floor, view.frame.size), 0, 1)
        return TrayChoice(mode="drawn", floor=shares.tolist())

    def _count_set_down(self, now: float) -> None:
        set_down = self._table.state.set_down
        self._set_down_at = (self._set_down_at or now) if set_down else None
        if self._set_down_at and now - self._set_down_at >= TAP_DELAY and not self._has_tapped:
            self._has_tapped = True
            Thread(target=self._table.count_set_down, args=[set_down]).start()


def play(film: Path, folder: Path, reader: Reader, records_from_the_start: bool) -> list[float]:
    """Gives the processor's seconds for each save."""
    table = Table(reader, Referee(Store(None)), folder, lambda line: None)
    table.recorder.is_wanted, host = records_from_the_start, Host(table)
    with patch.object(sources, "_paced", host.attend):
        table.start(str(film))
        while table.state.status not in (Status.ENDED, Status.FAILED):
            time.sleep(0.2)
    assert table.state.status is Status.ENDED, table.state.problem
    host.save_new_throw()
    table.stop()
    return host.save_seconds


def replays_as_seen(video: Path) -> bool:
    done = subprocess.run(
        [HOGEYE, "replay", video, "--expect", video.with_suffix(".jsonl")], capture_output=True, text=True
    )
    if done.returncode:
        print(f"{video}: {done.stdout}{done.stderr}", end="", flush=True)
    return not done.returncode


def main() -> None:
    folder, *films = map(Path, sys.argv[1:])
    reader, results, saves = Reader(threads=1), dict[Path, bool](), list[float]()
    for number, film in enumerate(films):
        saves += play(film, folder / film.stem, reader, records_from_the_start=not number % 2)
        results |= {video: replays_as_seen(video) for video in sorted((folder / film.stem).rglob("*.mkv"))}
        print(f"After {film.name}: {sum(results.values())} of {len(results)}", flush=True)
    for kind in ("game", "throw"):
        videos = [video for video in results if video.name.startswith(kind)]
        sizes = [video.stat().st_size / 1e6 for video in videos]
        print(
            f"{kind}: {sum(results[video] for video in videos)} of {len(videos)} replay as seen; "
            f"{mean(sizes):.1f} MB on average, and {max(sizes):.1f} at most"
        )
    print(f"Saving a throw: {mean(saves):.1f} s of a core on average, and {max(saves):.1f} at most")


if __name__ == "__main__":
    main()
