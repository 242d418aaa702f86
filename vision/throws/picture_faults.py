"""Naming what is wrong with a picture, where it is too bad to follow throws in."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from .trails import Sample

_LEAST_SAMPLES = 8
_MOST_SHAKE = 0.13  # pig spans from one frame to the next
_DEEPEST_BANDS = 0.45
_LONGEST_PAUSE = 0.2  # seconds between frames


def picture_fault(samples: Sequence[Sample]) -> str | None:
    """By the median, so that a bump or a flash is no fault."""
    if len(samples) < _LEAST_SAMPLES:
        return None
    span = samples[-1].pig_span or max(samples[-1].changes.size) / 20
    if (
        median(math.dist(one.changes.shift, later.changes.shift) for one, later in pairwise(samples))
        > _MOST_SHAKE * span
    ):
        return "The camera shakes too much to follow throws: prop it up."
    if median(sample.changes.bands for sample in samples) > _DEEPEST_BANDS:
        return "Dark bands may hide throws: change the lamp, or set the camera's anti-flicker."
    if median(sample.pause for sample in samples) > _LONGEST_PAUSE:
        return "Under 5 frames a second may miss throws: add light, or lower the camera's resolution."
    return None
