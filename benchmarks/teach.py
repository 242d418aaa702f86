"""Teaches HogEye simulated pigs of odd paints, and tests it on others: python benchmarks/teach.py [REAL]"""

import json
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from hogeye.core.photos import as_jpeg
from hogeye.datasets.collection import Collection, Incoming
from hogeye.datasets.labels import LabelledHog, Labels
from hogeye.datasets.sim.camera_faults import degrade
from hogeye.datasets.sim.mesh import Paint
from hogeye.datasets.sim.paint import linear, mottle, over, plain
from hogeye.datasets.sim.stage import Stage
from hogeye.rules.hogs import RESTING_POSES

SEED, TAUGHT, TESTED = 70, 5, 10  # pictures of each pose


def pattern(first: tuple[int, ...], second: tuple[int, ...], cover: Paint) -> Paint:
    return lambda points: over(
        plain(linear(np.array(first)))(points), linear(np.array(second)), 8 * cover(points)
    )


PATCHES = mottle(np.random.default_rng(SEED), 3.5)
PAINTS = {
    "lime": plain(linear(np.array([120, 220, 30]))),
    "teal": plain(linear(np.array([0, 150, 160]))),
    "purple": plain(linear(np.array([90, 20, 190]))),
    "red and green patches": pattern((220, 30, 30), (30, 170, 60), PATCHES),
    "black and white patches": pattern((240, 240, 235), (30, 25, 25), PATCHES),
    "orange and black stripes": pattern(
        (250, 140, 20), (20, 20, 20), lambda points: np.sin(1.5 * points[:, 0])
    ),
}


def photograph(stage: Stage, folder: Path, each: int, rng: np.random.Generator) -> None:
    """Of one pig."""
    collection = Collection(folder, create=True)
    for number, pose in enumerate(RESTING_POSES * each):
        while not stage.shows(pig := stage.litter.resting(rng.normal(0, 40, 3), pose)) or not stage.is_in_pen(
            pig
        ):
            pass
        picture = degrade(
            stage.with_pigs([pig], rng), np.random.default_rng(SEED), stage.pig_pixels / 35, shake_share=0
        )
        labels = Labels(hogs=(LabelledHog(pose=pose, box=stage.box_of(pig)),))
        collection.add([Incoming.of(as_jpeg(picture), picture, f"{number}.jpg", "", labels=labels)])


def hogeye(*arguments: object) -> Any:
    command = [Path(sys.executable).with_name("hogeye"), *map(str, arguments), "--json"]
    return json.loads(subprocess.check_output(command))


def wrong(dataset: Path, *options: object) -> int:
    with TemporaryDirectory() as report:
        hogeye("evaluate", dataset, "--out", Path(report, "out"), *options)
        return sum(
            not json.loads(line)["right"]
            for line in Path(report, "out/results.jsonl").read_text().splitlines()
        )


def main() -> None:
    others = [Path(real, name) for real in sys.argv[1:] for name in ("pigs", "pairs")]
    for number, (name, paint) in enumerate(PAINTS.items()):
        rng = np.random.default_rng([SEED, number])
        stage = Stage.random(rng, [], most_tilt=45, tray_share=0.7, framed=False)
        stage.litter.body = replace(stage.litter.body, paint=paint)
        with TemporaryDirectory() as scratch:
            lesson, test, data = (Path(scratch, part) for part in ("lesson", "test", "data"))
            photograph(stage, lesson, TAUGHT, rng)
            photograph(stage, test, TESTED, rng)
            start = time.perf_counter()
            kept, seconds = hogeye("teach", lesson, "--data-dir", data)["kept"], time.perf_counter() - start
            taught = "--taught", "--data-dir", data
            print(
                f"{name}: {'kept' if kept else 'not kept'} after {seconds:.1f} s;",
                f"{wrong(test)} of {6 * TESTED} wrong before, {wrong(test, *taught)} after;",
                *(f"{other.name}: {wrong(other, *taught)} wrong;" for other in others),
                flush=True,
            )


if __name__ == "__main__":
    main()
