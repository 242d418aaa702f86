"""Finding each pig once: the detector proposes, and the crop network confirms and outlines."""

from itertools import product

import cv2
import numpy as np

from ...core.geometry import Array, Box, unit
from ...models.crop_network import CropNetwork, Segmentation
from ...models.detector import Detection, Detector
from ...models.pose_network import PoseNetwork
from ..scene.model import SceneModel

# A crisp mask makes up for a weak detection, as of a pig among dice, and a strong one for a blurred pig.
_DETECTOR_WEIGHT, _LEAST_BELIEF, _LONE_BELIEF = 0.6, 0.55, 0.67
_NEW_THING_SCORE = 0.3  # having just arrived counts as a detection this good
_FAINT_BELIEF, _VOUCHED_CHANCE, _VOUCHED_ERROR = 0.35, 0.99, 20
_LEAST_PIG_CHANCE = 0.9
_LEAST_PIXELS = 24  # smaller than this, specks pass for pigs
_CONFIDENT = 0.5  # a detection this good is looked at even where a pig has been found already
_SAME_PIG_OVERLAP = 0.55
_WELL_FRAMED = 0.75  # the IoU of a box with the outline found in it
_MOST_LOOKS = 4
_CRISP, _TOO_CRISP = 0.55, 0.85  # a real pig's mask lies between these
_FAIRLY_CRISP = 0.45
_WORTH_A_GLANCE = 0.1  # A weaker detection is left for a full search.
_PILED_OVERLAP = 0.1  # of two boxes
_LEAST_PILE_SCORE = 0.3
_PIG_IN_PILE = 0.62  # one pig's span, over that of a pile
_SIZE_RATIO = 2.5  # how much larger one pig can look than another on the same table


class PigFinder:
    def __init__(self, quick: Detector, exact: Detector, crops: CropNetwork, poses: PoseNetwork) -> None:
        self._quick, self._exact, self._crop_network, self._pose_network = quick, exact, crops, poses

    def find(self, picture: Array, scene: SceneModel, thorough: bool) -> tuple[list[Segmentation], list[Box]]:
        """The pigs, the likeliest first; and where a missing one is suspected, but can't be made out."""
        likely = [each for each in self._quick.skim(picture, scene.pig_span) if each.score >= _WORTH_A_GLANCE]
        hunt = _Search(self._crop_network, self._pose_network, picture, scene, likely)
        if thorough and not hunt.is_settled():
            search = _Search(
                self._crop_network, self._pose_network, picture, scene, self._exact.search(picture)
            )
            found = search.finish()
            # Now and then the small copy shows a pig that the large one doesn't. But two vague ones
            # that overlap may be the halves of one.
            pair = hunt.pigs[:2]
            if len(search.pigs) >= 2 or len(pair) < 2 or (_are_piled(*pair) and not _are_fairly_crisp(pair)):
                return found
        return hunt.finish()


class _Search:
    """Looking at likely places in one picture."""

    def __init__(
        self,
        crops: CropNetwork,
        poses: PoseNetwork,
        picture: Array,
        scene: SceneModel,
        detections: list[Detection],
    ) -> None:
        self._crop_network, self._pose_network, self._picture, self._scene = crops, poses, picture, scene
        self._detections, self._beliefs = detections, dict[Segmentation, float]()
        self.pigs: list[Segmentation] = []
        # The likeliest two are nearly always the pigs, and cost less when they are looked at together.
        first = [box for box, _ in detections[:2] if self._is_wanted(box)]
        self._looks = dict(zip(first, crops.look_at_each(picture, first), strict=True))
        for box, score in detections:
            if box.span >= 0.7 * _LEAST_PIXELS and (score >= _CONFIDENT or self._is_wanted(box)):
                self._consider(box, score)

    def is_settled(self) -> bool:
        """Whether there are two plain pigs, in no pile, and no sign of a third."""
        if len(self.pigs) != 2 or not _are_fairly_crisp(self.pigs) or _are_piled(*self.pigs):
            return False
        others = (
            self._frame(box) for box, score in self._detections if score < _CONFIDENT and self._is_new(box)
        )
        return not any(
            each and each.pig_chance >= _LEAST_PIG_CHANCE and self._is_new(each.box) for each in others
        )

    def finish(self) -> tuple[list[Segmentation], list[Box]]:
        self._look_for_the_missing()
        suspects = [box for box, score in self._detections if score >= _CONFIDENT and self._is_wanted(box)]
        return self.pigs, [box for box in suspects if all(_same_size(box, pig.box) for pig in self.pigs)]

    def _is_wanted(self, box: Box) -> bool:
        return len(self.pigs) < 2 and self._is_new(box)

    def _is_new(self, box: Box) -> bool:
        is_clear = all(box.shared_area(pig.box) <= 0.7 * box.area for pig in self.pigs)
        return is_clear and not self._scene.rules_out(box)

    def _look_for_the_missing(self) -> None:
        # The detector may miss a pig on a busy cloth, which a fixed camera sees arrive all the same.
        for box in self._scene.new_things(self._picture) if len(self.pigs) < 2 else []:
            if self._is_wanted(box):
                self._consider(box, _NEW_THING_SCORE)
        # It may take a pile for one pig, where the crop network sees the other beside it.
        if len(self.pigs) == 1:
            self._until_two(_where_another_may_be(self.pigs[0]), _CONFIDENT)
        # Or both may. A closer look at each end of the pile parts them.
        if len(self.pigs) < 2 and (pile := _likely_pile(self.pigs, self._detections)):
            self._until_two(_ends_of(pile), max(self._detections[0].score, _CONFIDENT))
        # One box may take in a pig's shadow or reflection, which blurs its mask. One end of it does not.
        for box, score in self._detections[:2] if len(self.pigs) == 1 else []:
            if score >= _LEAST_PILE_SCORE and self._is_wanted(box):
                self._until_two(_ends_of(box), score)
        if len(self.pigs) == 1:
            self.pigs = self._two_or_vouched(self.pigs[0])
        # A shadow or a reflection is shaped like a pig too, so a third has to be plainly seen.
        self.pigs[2:] = [pig for pig in self.pigs[2:] if pig.crispness >= _CRISP]

    def _until_two(self, boxes: list[Box], score: float) -> None:
        for box in boxes:
            if len(self.pigs) < 2:
                self._consider(box, score)

    def _consider(self, box: Box, score: float) -> None:
        segmentation = None if self._scene.rules_out(box) else self._frame(box)
        if (
            segmentation
            and segmentation.pig_chance >= _LEAST_PIG_CHANCE
            and segmentation.box.span >= _LEAST_PIXELS
            and not self._scene.rules_out(segmentation.box)  # The outline may have led to a spare pig.
        ):
            self._beliefs[segmentation] = segmentation.crispness + _DETECTOR_WEIGHT * score
            self.pigs = _distinct(self._beliefs)

    def _two_or_vouched(self, pig: Segmentation) -> list[Segmentation]:
        """A throw has two pigs, so a faint second one is accepted, but a vague lone one must be confirmed."""
        beliefs = self._beliefs
        others = (other for other in beliefs if beliefs[other] >= _FAINT_BELIEF and _is_another(other, pig))
        partner = max(others, key=lambda other: beliefs[other], default=None)
        if partner and self._vouched(partner):
            return [pig, partner]
        is_plain = _CRISP <= pig.crispness <= _TOO_CRISP
        is_likely = pig.neighbour or beliefs[pig] >= _LONE_BELIEF  # The top of a pile has a vague mask.
        return [pig] if is_plain or (is_likely and self._vouched(pig)) else []

    def _vouched(self, pig: Segmentation) -> bool:
        study = self._pose_network.study(self._picture, pig, pig.rotation, thorough=False)
        return study.pig_chance >= _VOUCHED_CHANCE and study.error <= _VOUCHED_ERROR

    def _frame(self, box: Box) -> Segmentation | None:
        """Follow the outline until it fills its crop, as in training. One that never does is no pig."""
        for _ in range(_MOST_LOOKS):
            if box not in self._looks:
                self._looks[box] = self._crop_network.look(self._picture, box)
            if (segmentation := self._looks[box]) is None or segmentation.box.iou(box) > _WELL_FRAMED:
                return segmentation
            box = segmentation.box
        return None


def _distinct(beliefs: dict[Segmentation, float]) -> list[Segmentation]:
    """The likeliest segmentation of each pig that is believed in."""
    pigs: list[Segmentation] = []
    for segmentation in sorted(beliefs, key=lambda known: -beliefs[known]):
        if beliefs[segmentation] >= _LEAST_BELIEF and all(_is_another(segmentation, pig) for pig in pigs):
            pigs.append(segmentation)
    return pigs


def _are_fairly_crisp(pigs: list[Segmentation]) -> bool:
    return all(_FAIRLY_CRISP <= pig.crispness <= _TOO_CRISP for pig in pigs)


def _are_piled(first: Segmentation, second: Segmentation) -> bool:
    return first.box.shared_area(second.box) >= _PILED_OVERLAP * min(first.box.area, second.box.area)


def _where_another_may_be(pig: Segmentation) -> list[Box]:
    """The crop may show only an end of the other pig, so a whole pig's box further that way is tried too."""
    if pig.neighbour is None:
        return []
    span = pig.box.span
    centre = pig.box.centre + unit(np.subtract(pig.neighbour.centre, pig.box.centre)) * span * 0.7
    return [pig.neighbour, Box(*(centre - span / 2), *(centre + span / 2))]


def _likely_pile(pigs: list[Segmentation], detections: list[Detection]) -> Box | None:
    """A good detection that holds no pig, or has room for another; or else a pig with a vague mask."""
    if not detections:
        return None
    box, score = detections[0]
    roomy = all(0.8 * pig.box.area < box.shared_area(pig.box) < 0.65 * box.area for pig in pigs)
    if roomy and score >= _LEAST_PILE_SCORE:
        return box
    return pigs[0].box if pigs and pigs[0].crispness < _CRISP else None


def _ends_of(pile: Box) -> list[Box]:
    """One pig's box in each corner of the pile's, or at each end if that is narrow."""
    half = _PIG_IN_PILE * pile.span / 2
    reach = np.array([pile.width, pile.height]) / 2 - half
    shifts = product(*((-way, way) if way > 0.2 * half else (0,) for way in reach))
    return [Box(*(centre - half), *(centre + half)) for centre in np.add(pile.centre, list(shifts))]


def _is_another(segmentation: Segmentation, pig: Segmentation) -> bool:
    return _same_size(segmentation.box, pig.box) and _overlap(segmentation, pig) < _SAME_PIG_OVERLAP


def _same_size(first: Box, second: Box) -> bool:
    return 1 / _SIZE_RATIO < first.span / second.span < _SIZE_RATIO


def _overlap(first: Segmentation, second: Segmentation) -> float:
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
