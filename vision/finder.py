"""Finding each pig once: the detector proposes, and the crop network confirms and outlines."""

import cv2
import numpy as np

from ..core.geometry import Array, Box, unit
from ..models.crop_network import CropNetwork, Sighting
from ..models.detector import Detector

# A crisp mask makes up for a weak detection, as of a pig among dice, and a strong one for a blurred pig.
_DETECTOR_WEIGHT, _LEAST_BELIEF = 0.6, 0.55
_LEAST_PIG_CHANCE = 0.9
_LEAST_PIXELS = 24  # smaller than this, specks pass for pigs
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
        beliefs: dict[Sighting, float] = {}

        def consider(box: Box, score: float) -> list[Sighting]:
            sighting = self._frame(picture, box)
            if sighting and sighting.pig_chance >= _LEAST_PIG_CHANCE and sighting.box.span >= _LEAST_PIXELS:
                beliefs[sighting] = sighting.crispness + _DETECTOR_WEIGHT * score
            return _distinct(beliefs)

        pigs: list[Sighting] = []
        for box, score in self._detector.find(picture):
            if box.span < 0.7 * _LEAST_PIXELS:
                continue
            part_of_known = any(box.shared_area(pig.box) > 0.7 * box.area for pig in pigs)
            if score >= _CONFIDENT or (len(pigs) < 2 and not part_of_known):
                pigs = consider(box, score)
        # The detector may take a pile for one pig, where the crop network sees the other beside it.
        for box in _where_another_may_be(pigs[0]) if len(pigs) == 1 else []:
            if len(pigs := consider(box, _CONFIDENT)) > 1:
                break
        return pigs

    def _frame(self, picture: Array, box: Box) -> Sighting | None:
        """Follow the outline until it fills its crop, as in training. One that never does is no pig."""
        for _ in range(_MOST_LOOKS):
            sighting = self._crop_network.look(picture, box)
            if sighting is None or sighting.box.iou(box) > _WELL_FRAMED:
                return sighting
            box = sighting.box
        return None


def _distinct(beliefs: dict[Sighting, float]) -> list[Sighting]:
    """The likeliest sighting of each pig that is believed in."""
    pigs: list[Sighting] = []
    for sighting in sorted(beliefs, key=lambda known: -beliefs[known]):
        if beliefs[sighting] >= _LEAST_BELIEF and all(_is_another(sighting, pig) for pig in pigs):
            pigs.append(sighting)
    return pigs


def _where_another_may_be(pig: Sighting) -> list[Box]:
    """The crop may show only an end of the other pig, so a whole pig's box further that way is tried too."""
    if pig.neighbour is None:
        return []
    span = pig.box.span
    centre = pig.box.centre + unit(np.subtract(pig.neighbour.centre, pig.box.centre)) * span * 0.7
    return [pig.neighbour, Box(*(centre - span / 2), *(centre + span / 2))]


def _is_another(sighting: Sighting, pig: Sighting) -> bool:
    same_size = 1 / _SIZE_RATIO < sighting.box.span / pig.box.span < _SIZE_RATIO
    return same_size and _overlap(sighting, pig) < _SAME_PIG_OVERLAP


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
