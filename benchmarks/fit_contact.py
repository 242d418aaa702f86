"""Fits the weights of vision/pigs/contact.py, and shows how well the present ones are calibrated.

hogeye simulate gaps --webcam gaps --count 1200 --seed 7001
hogeye simulate piles --webcam piles --count 240 --seed 7002
python benchmarks/fit_contact.py gaps piles
"""

import sys
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np

from hogeye.core.geometry import Array
from hogeye.core.photos import read_photo
from hogeye.datasets.labelled import read_dataset
from hogeye.models import runtime
from hogeye.models.contact_network import ContactNetwork
from hogeye.models.crop_network import CropNetwork
from hogeye.models.detector import Detector
from hogeye.models.pose_network import PoseNetwork
from hogeye.rules.hogs import Contact
from hogeye.vision.pigs.contact import CLEAR_GAP, TOUCH_GAP, ContactCall, ContactEvidence
from hogeye.vision.pigs.finder import PigFinder
from hogeye.vision.pigs.landing import LandingReader
from hogeye.vision.scene.model import SceneModel

GAP_BANDS = (0, TOUCH_GAP, 0.5, 1, CLEAR_GAP, 2.5, 4, 10)
CHANCE_BANDS = (0, 0.01, 0.04, 0.2, 0.4, 0.6, 0.8, 1)


def measured(folder: Path) -> Iterator[tuple[float, ContactEvidence | None]]:
    """Each pair's true gap, and the evidence for it. Piggybacks are the network's alone, and are left out."""
    weights = runtime.SHIPPED_WEIGHTS
    crops = CropNetwork(weights / runtime.CROP_NETWORK_FILE, 1)
    poses = PoseNetwork(weights / runtime.POSE_NETWORK_FILE, 1)
    quick, exact = (
        Detector(weights / name, 1) for name in (runtime.QUICK_DETECTOR_FILE, runtime.DETECTOR_FILE)
    )
    finder = PigFinder(quick, exact, crops, poses)
    landings = LandingReader(crops, poses, ContactNetwork(weights / runtime.CONTACT_NETWORK_FILE, 1))
    for _, game in groupby(read_dataset(folder, None).photos, lambda photo: photo.path.parent):
        scene = SceneModel()
        for photo in game:
            picture = read_photo(photo.path)
            pigs, evidence, scene = landings.measure(
                [picture], finder.find(picture, scene, True)[0], scene, ()
            )
            if len(pigs) == 2 and photo.contact is not Contact.PIGGYBACK:
                yield photo.gap or 0.0, evidence


def logistic_weights(cues: Array, outcomes: Array) -> Array:
    """By Newton's method, with a slight pull towards nothing."""
    weights = np.zeros(cues.shape[1])
    for _ in range(30):
        chances = (1 + np.tanh(cues @ weights / 2)) / 2
        curvature = (cues.T * chances * (1 - chances)) @ cues + 0.3 * np.eye(len(weights))
        weights += np.linalg.solve(curvature, cues.T @ (outcomes - chances) - 0.3 * weights)
    return weights


def report(pairs: list[tuple[float, ContactEvidence | None]]) -> None:
    gaps = np.array([gap for gap, each in pairs if each and each.gap])
    cues = np.array([each.cues(each.gap) for _, each in pairs if each and each.gap])
    for name, outcomes in (("_TOUCH_WEIGHTS", gaps <= TOUCH_GAP), ("_CLEAR_WEIGHTS", gaps >= CLEAR_GAP)):
        print(name, "=", tuple(logistic_weights(cues, outcomes).round(2).tolist()))

    print("\nTrue gap, mm   Pairs  Touching  Asked  Apart")
    for low, high in pairwise(GAP_BANDS):
        calls = [each.call if each else ContactCall() for gap, each in pairs if low < (gap or 1e-9) <= high]
        sure = [call.contact is not Contact.APART for call in calls if not call.rival]
        counts = np.array([sum(sure), len(calls) - len(sure), len(sure) - sum(sure)])
        print(
            f"{low:4} to {high:<4} {len(calls):7}",
            *(f"{share:7.0%}" for share in counts / max(len(calls), 1)),
        )

    print("\nChance of a touch   Pairs  Touched")
    for low, high in pairwise(CHANCE_BANDS):
        touched = [gap <= TOUCH_GAP for gap, each in pairs if each and low < each.touch_and_clear[0] <= high]
        print(f"{low:4} to {high:<4} {len(touched):12} {sum(touched) / max(len(touched), 1):8.1%}")


if __name__ == "__main__":
    report([pair for folder in sys.argv[1:] for pair in measured(Path(folder))])
