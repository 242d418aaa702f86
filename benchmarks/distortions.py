"""Mirrored and stretched photos: python benchmarks/distortions.py {fit,measure} DATASET...

`fit` prints the weights for vision/scene/mirror.py and stretch.py. `measure` reads each photo as it is and
distorted, and counts the verdicts that change. A DATASET is any that `hogeye evaluate` takes, undistorted.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np

from hogeye.core.geometry import Array
from hogeye.core.photos import read_photo
from hogeye.core.pictures import unmirrored
from hogeye.datasets.labelled import read_dataset
from hogeye.models import runtime
from hogeye.models.crop_network import CropNetwork
from hogeye.models.detector import Detector
from hogeye.models.pose_network import PoseNetwork
from hogeye.vision.pigs.finder import PigFinder
from hogeye.vision.pigs.shape_fit import Lens
from hogeye.vision.reader import Reader
from hogeye.vision.scene.distortion import shape_misfit, verdict_of
from hogeye.vision.scene.mirror import MirrorJudge, quick_gains
from hogeye.vision.scene.model import SceneModel
from hogeye.vision.scene.stretch import STRETCHES, stretch_cues

RIDGE = 0.001
# The last cue is held back: simulated pigs have exactly the fitted shape, and other editions don't.
FULL_RIDGE = np.array([1, 1, 1, 1, 15]) * RIDGE


def stretched(stretch: float) -> Callable[[Array], Array]:
    return lambda picture: cv2.resize(picture, None, fx=stretch, fy=1, interpolation=cv2.INTER_AREA)


DISTORTIONS = {"mirrored": unmirrored, "wide": stretched(STRETCHES[0]), "narrow": stretched(STRETCHES[1])}


def pictures_in(folder: Path) -> Iterator[Array]:
    return (read_photo(photo.path) for photo in read_dataset(folder, None).photos)


def logistic_weights(cues: Array, ridge: Array | float = RIDGE) -> Array:
    """Newton's method. Each row has been given the sign that should make its log odds positive."""
    weights, penalty = np.zeros(cues.shape[1]), len(cues) * np.diag(ridge * cues.var(axis=0))
    for _ in range(30):
        wrong = 1 / (1 + np.exp(cues @ weights))
        curvature = (cues.T * wrong * (1 - wrong)) @ cues + penalty
        weights += np.linalg.solve(curvature, cues.T @ wrong - penalty @ weights)
    return weights


def fit(folders: list[Path]) -> None:
    shipped = runtime.SHIPPED_WEIGHTS
    crops = CropNetwork(shipped / runtime.CROP_NETWORK_FILE, 1)
    poses = PoseNetwork(shipped / runtime.POSE_NETWORK_FILE, 1)
    quick, exact = (
        Detector(shipped / name, 1) for name in (runtime.QUICK_DETECTOR_FILE, runtime.DETECTOR_FILE)
    )
    finder, judge, scene = PigFinder(quick, exact, crops, poses), MirrorJudge(crops, poses), SceneModel()
    rows, misfits = defaultdict[str, list[Array]](list), defaultdict[str, list[float]](list)
    for original in (picture for folder in folders for picture in pictures_in(folder)):
        for name, distort in {"plain": np.asarray, **DISTORTIONS}.items():
            picture = distort(original)
            lens, sign = Lens(scene.plane.lens, picture.shape[1::-1]), -1 if name == "plain" else 1
            for pig in finder.find(picture, scene, thorough=True)[0][:2]:
                box = pig.cropped_around or pig.box
                if name in ("plain", "mirrored") and (flipped := crops.for_mirror().look(picture, box)):
                    rows["mirror, quick"].append(sign * quick_gains(pig, flipped))
                    rows["mirror, full"].append(sign * judge.full_gains(picture, pig, flipped, lens))
                if name != "mirrored":
                    misfits[name].append(misfit := shape_misfit(pig.outline, pig.rotation, lens))
                    for stretch, cues in zip(
                        ("wide", "narrow"), stretch_cues(pig, lens, misfit), strict=True
                    ):
                        if name in ("plain", stretch):
                            rows["stretch: per gain, at no gain"].append(sign * cues)
    for name, cues in rows.items():
        weights = logistic_weights(np.array(cues), FULL_RIDGE if name == "mirror, full" else RIDGE)
        right = np.mean(np.array(cues) @ weights > 0)
        print(f"{name}: {weights.round(2).tolist()}; {right:.1%} of {len(cues)} pigs point the right way")
    for name, each in misfits.items():
        print(f"Misfit in mm, {name}: 1%, 50% and 90% are under", np.percentile(each, (1, 50, 90)).round(2))


def measure(folders: list[Path]) -> None:
    reader = Reader(threads=1)
    for folder in folders:
        counts = defaultdict[str, Counter[str]](Counter)
        for picture in pictures_in(folder):
            plain = reader.read(picture, find_tray=False)
            readings = {name: reader.read(distort(picture), False) for name, distort in DISTORTIONS.items()}
            for name, reading in {"plain": plain, **readings}.items():
                changed = verdict_of(reading) != verdict_of(plain)
                counts[name].update(
                    photos=1,
                    judged_mirrored=reading.mirrored,
                    asked=bool(reading.doubts),
                    changed=changed,
                    changed_and_sure=changed and not reading.doubts,
                    both_sure=changed and not reading.doubts and not plain.doubts,
                )
        print(folder)
        for name, count in counts.items():
            print(f"  {name}:", ", ".join(f"{key.replace('_', ' ')} {each:d}" for key, each in count.items()))


if __name__ == "__main__":
    {"fit": fit, "measure": measure}[sys.argv[1]](list(map(Path, sys.argv[2:])))
