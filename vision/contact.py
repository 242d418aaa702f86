"""Whether two pigs touch: by their outlines, the gap between their shapes, and the crop network's opinion."""

import cv2
import numpy as np

from ..core.geometry import Array
from ..rules.hogs import Contact, Pose
from .placing import Placed, gap_between
from .poses import Posed
from .slant import Slant

# Outlines further apart than this share of a pig's length show table between the pigs.
_CLEAR_GAP = 0.1
# The log odds of touching, fitted on simulated pairs that lie within 5 mm.
_AT_NO_GAP, _PER_MILLIMETRE, _NETWORK_WEIGHT = 0.7, -1.1, 0.7
_GAP_RANGE = (-1.5, 4)  # a measurement beyond this may be a bad fit, so it counts for no more


def contact_chances(first: Posed, second: Posed, slant: Slant, size: tuple[int, int]) -> Array:
    """The chance of each Contact. `size` is the picture's width and height."""
    ours, theirs = first.sighting, second.sighting
    if _outline_gap(ours.outline, theirs.outline) > _CLEAR_GAP * max(ours.box.span, theirs.box.span):
        return np.array([contact is Contact.APART for contact in Contact], float)
    apart, touching, piggyback = np.sqrt(ours.contact_chances * theirs.contact_chances)
    middle, focal = np.array(size) / 2, slant.lens * max(size)
    shapes = [Placed.fitted(pig.sighting.outline - middle, pig.rotation, focal) for pig in (first, second)]
    gap = np.clip(gap_between(shapes[0], shapes[1], slant.normal), *_GAP_RANGE)
    # The gap is measured with both pigs on the table, which a propped pig may not be.
    resting = 1 - max(pig.chances[list(Pose).index(Pose.OTHER)] for pig in (first, second))
    odds = (touching / apart) ** _NETWORK_WEIGHT * np.exp(_AT_NO_GAP + _PER_MILLIMETRE * gap * resting)
    level = (apart + touching) / (1 + odds)
    return np.array([level, level * odds, piggyback]) / (apart + touching + piggyback)


def _outline_gap(first: Array, second: Array) -> float:
    return min(
        -cv2.pointPolygonTest(outline, point, measureDist=True)
        for outline, points in ((first.astype(np.float32), second), (second.astype(np.float32), first))
        for point in points.tolist()
    )
