"""Reads each shoot of real pigs with networks that never saw it: python benchmarks/unseen_shoots.py RUN

RUN is the folder of a `hogeye train` with the default effort and seed. HOGEYE_REAL_PHOTOS names its photos.
"""

import os
import sys
from pathlib import Path

from hogeye.cli.output import progress_bars
from hogeye.datasets.labelled import read_dataset
from hogeye.training.evaluation.photo_figures import Figures
from hogeye.training.evaluation.photo_marks import MarkedPhoto, evaluate
from hogeye.training.evaluation.shares import Share
from hogeye.training.real_pigs import shoot_of
from hogeye.training.run import Run
from hogeye.vision.reader import Reader


def report(name: str, photos: list[MarkedPhoto]) -> None:
    shares = Figures(photos).shares
    print(
        name, *(f"{key}: {shares[key]}" for key in ("pose_accuracy", "wrong_and_sure", "asked")), sep="\n  "
    )


def main() -> None:
    real = Path(os.environ["HOGEYE_REAL_PHOTOS"])
    photos = [photo for split in ("train", "val") for photo in read_dataset(real / "pigs", split).photos]
    marked: list[MarkedPhoto] = []
    with progress_bars(quiet_in_logs=True) as progress:
        run = Run(Path(sys.argv[1]), real, 1.0, 0, progress)
        for shoot in sorted({shoot_of(photo.path) for photo in photos}):
            own = [photo for photo in photos if shoot_of(photo.path) == shoot]
            marked += evaluate(own, Reader(run.weights_without(shoot)), False, progress)
            report(f"Shoot {shoot}", marked[-len(own) :])
    report("All shoots", marked)
    pigs = [pig for photo in marked for pig in photo.pigs if pig.confidence]
    for low, high in ((0, 0.7), (0.7, 0.9), (0.9, 0.99), (0.99, 1)):
        right = Share.true_among(pig.right for pig in pigs if low < pig.confidence <= high)
        print(f"Right, at a confidence of {low} to {high}: {right}")


if __name__ == "__main__":
    main()
