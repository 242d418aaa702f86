"""Naming what is wrong with a picture, where it is too bad to follow throws in."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from .trails import Moment

_LEAST_MOMENTS = 8
_MOST_SHAKE = 0.13  # pig spans from one frame to the next
_DEEPEST_BANDS = 0.45
_LONGEST_PAUSE = 0.2  # seconds between frames


def picture_fault(moments: Sequence[Moment]) -> str | None:
    """By the median, so that a bump or a flash is no fault."""
    if len(moments) < _LEAST_MOMENTS:
        return None
    span = moments[-1].pig_span or max(moments[-1].changes.size) / 20
    if (
        median(math.dist(one.changes.shift, later.changes.shift) for one, later in pairwise(moments))
        > _MOST_SHAKE * span
    ):
        return "The camera shakes too much to follow throws: prop it up."
    if median(moment.changes.bands for moment in moments) > _DEEPEST_BANDS:
        return "Dark bands may hide throws: change the lamp, or set the camera's anti-flicker."
    if median(moment.pause for moment in moments) > _LONGEST_PAUSE:
        return "Under 5 frames a second may miss throws: add light, or lower the camera's resolution."
    return None
