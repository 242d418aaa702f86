"""Poses, weighed by geometry: two pigs lie on the same table.

Each pose that a pig might be in, with its rotation, implies a table normal. A snouter and a leaning jowler
look alike from a slanted camera, but imply normals 35 degrees apart, and the other pig agrees with only one.
"""

from collections.abc import Sequence

import numpy as np

from ..core.geometry import Array, unit, view_turn
from ..core.pig import RESTING_SLACK, RESTING_UP
from ..models.crop_network import Sighting
from ..rules.hogs import RESTING_POSES

_UPS = np.array([RESTING_UP[pose] for pose in RESTING_POSES])
_SLACK = np.array([RESTING_SLACK[pose] for pose in RESTING_POSES])
_ROTATION_ERROR = 9.0  # degrees, for two pigs together
_NORMAL_SPREAD = 30.0  # degrees between the normals of two unrelated pictures
# A rotation is sometimes far off, so disagreement never overrules a pose that is plain to see.
_BLUNDER_SHARE = 0.3


def pose_chances(sightings: Sequence[Sighting], width: int, height: int) -> list[Array]:
    """For each pig, the chance of each Pose. The first two inform each other."""
    chances = [sighting.pose_chances for sighting in sightings]
    if len(sightings) < 2:
        return chances
    # The lens is unknown: a focal length of the picture's longer side is usual for webcams and phones.
    rays = [
        unit(np.append(np.subtract(sighting.box.centre, (width / 2, height / 2)), max(width, height)))
        for sighting in sightings[:2]
    ]
    first, second = (
        _UPS @ (view_turn(ray) @ pig.rotation).T for ray, pig in zip(rays, sightings, strict=False)
    )
    lens_error = 0.3 * _degrees(rays[0] @ rays[1])
    variance = _ROTATION_ERROR**2 + lens_error**2 + np.add.outer(_SLACK**2, _SLACK**2) / 2
    agreement = np.exp(-(_degrees(first @ second.T) ** 2) / (2 * variance)) * _NORMAL_SPREAD**2 / variance
    # A propped pig implies no normal, so it neither agrees nor disagrees.
    likelihood = np.pad(agreement + _BLUNDER_SHARE, (0, 1), constant_values=1)
    joint = np.outer(chances[0], chances[1]) * likelihood
    joint /= joint.sum()
    return [joint.sum(axis=1), joint.sum(axis=0), *chances[2:]]


def _degrees(cosine: Array) -> Array:
    return np.degrees(np.arccos(np.clip(cosine, -1, 1)))
