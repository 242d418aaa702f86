"""Follows videos that have scripts beside them: python benchmarks/follow_films.py FOLDER/game*.json"""

import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from served import HOGEYE

from hogeye.datasets.script import Script
from hogeye.training.figures import Share
from hogeye.training.film_marks import ReplayedThrow, mark_film

SOON = 0.28


def replayed(script: Path) -> list[ReplayedThrow]:
    command = [HOGEYE, "replay", script.with_suffix(".mp4"), "--json"]
    return list(map(ReplayedThrow.model_validate_json, subprocess.check_output(command).splitlines()))


def main() -> None:
    paths, marks, delays = list(map(Path, sys.argv[1:])), [], []
    for path, seen in zip(paths, ThreadPoolExecutor(2).map(replayed, paths), strict=True):
        script = Script.model_validate_json(path.read_bytes())
        for mark in mark_film(script, seen):
            marks.append(mark)
            if mark.fault:
                print(f"{path.stem} at {mark.act.start:.1f} s, {mark.act.kind}: {mark.fault}", flush=True)
            if script.rate == 30 and mark.delay is not None:
                delays.append(mark.delay)
    found = [mark for mark in marks if mark.delay is not None]
    asked = [bool(mark.throws[-1].doubts) for mark in found]
    throws = sum(mark.act.rest is not None for mark in marks)
    print(
        f"{throws} throws, {len(marks) - throws} distractions:",
        dict(Counter(filter(None, (mark.fault for mark in marks)))),
    )
    print(
        f"Verdict within {SOON} s, at 30 frames a second:",
        Share.true_among(delay <= SOON for delay in delays),
    )
    print("Right about which pigs were thrown:", Share.true_among(mark.thrown_right for mark in found))
    print("Poses, places and contact all right:", Share.true_among(mark.landing_right for mark in found))
    print("Asked:", Share.true_among(asked))
    sure_and_wrong = (not mark.landing_right and not ask for mark, ask in zip(found, asked, strict=True))
    print("Wrong and sure:", Share.true_among(sure_and_wrong))


if __name__ == "__main__":
    main()
