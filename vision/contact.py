"""Whether two pigs touch. Their outlines must meet; the crop network then tells touching from overlapping."""

import cv2
import numpy as np

from ..core.geometry import Array
from ..models.crop_network import Sighting
from ..rules.hogs import Contact

# Outlines further apart than this share of a pig's length show table between the pigs.
_CLEAR_GAP = 0.1


def contact_chances(first: Sighting, second: Sighting) -> Array:
    """The chance of each Contact."""
    if _outline_gap(first.outline, second.outline) > _CLEAR_GAP * max(first.box.span, second.box.span):
        return np.array([contact is Contact.APART for contact in Contact], float)
    chances = np.sqrt(first.contact_chances * second.contact_chances)
    return chances / chances.sum()


def _outline_gap(first: Array, second: Array) -> float:
    return min(
        -cv2.pointPolygonTest(outline, point, measureDist=True)
        for outline, points in ((first.astype(np.float32), second), (second.astype(np.float32), first))
        for point in points.tolist()
    )
