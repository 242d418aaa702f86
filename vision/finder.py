"""Finding each pig once: the detector proposes, and the crop network confirms and outlines."""

from collections.abc import Sequence

import cv2
import numpy as np

from ..core.geometry import Array, Box
from ..models.crop_network import CropNetwork, Sighting
from ..models.detector import Detector

_LEAST_BELIEF = 0.25  # the detector's score times the crop network's chance of a pig
_LEAST_PIG_CHANCE = 0.8
_CONFIDENT = 0.5  # a detection this good is looked at even where a pig has been found already
_SAME_PIG_OVERLAP = 0.55
_WELL_FRAMED = 0.75  # the IoU of a box with the outline found in it
_MOST_LOOKS = 4
_SIZE_RATIO = 2.5  # how much larger one pig can look than another on the same table


class PigFinder:
    def __init__(self, detector: Detector, crop_network: CropNetwork) -> None:
        self._detector, self._crop_network = detector, crop_network

    def find(self, picture: Array) -> list[Sighting]:
        """The pigs, the likeliest first."""
        pigs: list[Sighting] = []
        for box, score in self._detector.find(picture):
            part_of_known = any(box.shared_area(pig.box) > 0.7 * box.area for pig in pigs)
            if score < _CONFIDENT and (part_of_known or len(pigs) >= 2):
                continue
            sighting = self._frame(picture, box)
            if sighting and score * sighting.pig_chance >= _LEAST_BELIEF and _belongs(sighting, pigs):
                pigs.append(sighting)
        # The detector may take a pile for one pig, where the crop network sees the other beside it.
        if len(pigs) == 1 and pigs[0].neighbour:
            sighting = self._frame(picture, pigs[0].neighbour)
            if sighting and _belongs(sighting, pigs):
                pigs.append(sighting)
        return pigs

    def _frame(self, picture: Array, box: Box) -> Sighting | None:
        """Follow the outline until it fills its crop, as in training. One that never does is no pig."""
        for _ in range(_MOST_LOOKS):
            [sighting] = self._crop_network.look(picture, [box])
            if sighting is None or sighting.box.iou(box) > _WELL_FRAMED:
                return sighting
            box = sighting.box
        return None


def _belongs(sighting: Sighting, pigs: Sequence[Sighting]) -> bool:
    """Whether this is a pig, of the same size as those found, and none of them."""
    return sighting.pig_chance >= _LEAST_PIG_CHANCE and all(
        1 / _SIZE_RATIO < sighting.box.span / pig.box.span < _SIZE_RATIO
        and _overlap(sighting, pig) < _SAME_PIG_OVERLAP
        for pig in pigs
    )


def _overlap(first: Sighting, second: Sighting) -> float:
    """The share of the smaller outline that lies in the other. Boxes can't tell a pile from a repeat."""
    if not first.box.shared_area(second.box):
        return 0.0
    both = np.vstack([first.outline, second.outline])
    origin, scale = both.min(axis=0), 96 / np.ptp(both, axis=0).max()
    ours, theirs = (
        cv2.fillPoly(np.zeros((97, 97), np.uint8), [((outline - origin) * scale).astype(np.int32)], (1,))
        for outline in (first.outline, second.outline)
    )
    return float(np.minimum(ours, theirs).sum() / min(ours.sum(), theirs.sum()))
