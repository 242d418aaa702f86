"""Whether two pigs touch: by their outlines, the gap between their shapes, and the crop network's opinion."""

from dataclasses import replace

import cv2
import numpy as np

from ..core.geometry import Array
from ..rules.hogs import Contact, Pose
from .placing import Lens, Placed, gap_between
from .poses import Posed

# Outlines further apart than this share of a pig's length show table between the pigs.
_CLEAR_GAP = 0.1
# The log odds of touching, fitted on simulated pairs that lie within 5 mm.
_AT_NO_GAP, _PER_MILLIMETRE, _NETWORK_WEIGHT = 0.7, -1.1, 0.7
_GAP_RANGE = (-1.5, 4)  # a measurement beyond this may be a bad fit, so it counts for no more


def contact_chances(first: Posed, second: Posed, normal: Array, lens: Lens) -> Array:
    """The chance of each Contact."""
    ours, theirs = first.sighting, second.sighting
    if _outline_gap(ours.outline, theirs.outline) > _CLEAR_GAP * max(ours.box.span, theirs.box.span):
        return np.array([contact is Contact.APART for contact in Contact], float)
    apart, touching, piggyback = np.sqrt(ours.contact_chances * theirs.contact_chances)
    shapes = [Placed.fitted(pig.sighting.outline, pig.rotation, lens) for pig in (first, second)]
    gap = np.clip(gap_between(shapes[0], shapes[1], normal), *_GAP_RANGE)
    # The gap is measured with both pigs on the table, which a propped pig may not be.
    resting = 1 - max(pig.chances[list(Pose).index(Pose.OTHER)] for pig in (first, second))
    odds = (touching / apart) ** _NETWORK_WEIGHT * np.exp(_AT_NO_GAP + _PER_MILLIMETRE * gap * resting)
    level = (apart + touching) / (1 + odds)
    return np.array([level, level * odds, piggyback]) / (apart + touching + piggyback)


def pig_beneath(pigs: list[Posed]) -> list[Posed]:
    """From above, a pig that carries another hardly shows. It stands where its rider is seen."""
    if len(pigs) != 1 or list(Contact)[pigs[0].sighting.contact_chances.argmax()] is not Contact.PIGGYBACK:
        return []
    return [replace(pigs[0], hidden=1.0)]


def _outline_gap(first: Array, second: Array) -> float:
    return min(
        -cv2.pointPolygonTest(outline, point, measureDist=True)
        for outline, points in ((first.astype(np.float32), second), (second.astype(np.float32), first))
        for point in points.tolist()
    )
