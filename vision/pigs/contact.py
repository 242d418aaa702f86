"""Whether two pigs touch: by the gap between their shapes, and the contact network's opinion."""

from dataclasses import replace

import cv2
import numpy as np

from ...core.geometry import Array
from ...models.contact_network import ContactNetwork, Meeting
from ...models.crop_network import CropNetwork, Segmentation
from ...models.pose_network import PoseNetwork
from ...rules.hogs import Contact, Pose
from .poses import PoseEstimate
from .shape_fit import FittedShape, Lens, gap_between

_CLEAR_GAP = 0.3  # outlines further apart than this share of a pig's length leave nothing to judge
_FAR_APART = 2  # spans between two middles, past which the outlines needn't be measured
# The log odds of touching, fitted on simulated pairs.
_AT_NO_GAP, _PER_MILLIMETRE, _NETWORK_WEIGHT = 2.9, -2.2, 0.77
# In play, a hair's gap is as common as a touch and looks the same. So odds of touching count for this power.
_HAIR_BREADTH = 0.5
_GAP_RANGE = (-0.5, 4)  # a measurement beyond this may be a bad fit, so it counts for no more
_SURE_PAIR = 0.9


def pigs_meeting(
    network: ContactNetwork, picture: Array, pigs: list[PoseEstimate]
) -> tuple[list[PoseEstimate], Meeting | None]:
    """The pigs, with one that a pile hides; and the network's opinion, if the first two are close."""
    outlines = [pig.segmentation.outline for pig in pigs[:2]]
    if len(pigs) == 1:
        meeting = network.look(picture, outlines, views=4)
        is_pile = meeting.pair_chance * (1 - meeting.chances[list(Contact).index(Contact.APART)]) > _SURE_PAIR
        # The one underneath has no outline of its own.
        return ([*pigs, replace(pigs[0], hidden=1.0)], meeting) if is_pile else (pigs, None)
    are_close = pigs and _are_close(pigs[0].segmentation, pigs[1].segmentation)
    return pigs, network.look(picture, outlines) if are_close else None


def looked_at_again(
    crops: CropNetwork, poses: PoseNetwork, picture: Array, pig: PoseEstimate, lens: Lens
) -> PoseEstimate:
    """An outline often stops short where two pigs meet. A crop around the fitted shape gets the rest."""
    segmentation = crops.look(picture, FittedShape.fitted(pig.segmentation.outline, pig.rotation, lens).box)
    if segmentation is None:
        return pig
    return replace(
        pig,
        segmentation=segmentation,
        rotation=poses.study(picture, segmentation, pig.rotation, False).rotation,
    )


def contact_chances(
    first: PoseEstimate, second: PoseEstimate, meeting: Meeting, normal: Array, lens: Lens
) -> Array:
    """The chance of each Contact."""
    apart, touching, piggyback = meeting.chances
    shapes = [FittedShape.fitted(pig.segmentation.outline, pig.rotation, lens) for pig in (first, second)]
    gap = np.clip(gap_between(shapes[0], shapes[1], normal), *_GAP_RANGE)
    # The gap is measured with both pigs on the table, which a propped pig may not be.
    resting = 1 - max(pig.chances[list(Pose).index(Pose.OTHER)] for pig in (first, second))
    odds = (touching / apart) ** _NETWORK_WEIGHT * np.exp(_AT_NO_GAP + _PER_MILLIMETRE * gap * resting)
    odds = min(odds, odds**_HAIR_BREADTH)
    level = (apart + touching) / (1 + odds)
    return np.array([level, level * odds, piggyback])


def _are_close(first: Segmentation, second: Segmentation) -> bool:
    clear = _CLEAR_GAP * max(first.box.span, second.box.span)
    return first.box.apart(second.box) < _FAR_APART and _outline_gap(first.outline, second.outline) < clear


def _outline_gap(first: Array, second: Array) -> float:
    return min(
        -cv2.pointPolygonTest(outline, point, measureDist=True)
        for outline, points in ((first.astype(np.float32), second), (second.astype(np.float32), first))
        for point in points.tolist()
    )
