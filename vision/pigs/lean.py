"""Whether a pig near the wall leans on it: its rotation then fits no way of resting on the table."""

import math
from collections.abc import Sequence
from dataclasses import replace

from ...core.geometry import Array
from ...core.pig import RESTING_UP
from ...rules.hogs import Pose
from ..scene.plane import Plane, PoseEvidence
from .place import WallGap
from .poses import PoseEstimate

# How readily a pig within the wall's reach is taken to be propped, as a weight beside its poses' chances.
# Higher finds slighter leans, but doubts more flat pigs. If the plane isn't known, a misfit says less.
_LEAN_WEIGHT, _LEAN_WEIGHT_IF_UNKNOWN = 0.7, 0.15
_MOST_LEAN_IN_POSE = math.radians(32)  # a pig that leans by more is in no pose
_OTHER = list(Pose).index(Pose.OTHER)


def weigh_leans(evidence: Sequence[PoseEvidence], gaps: Sequence[WallGap], plane: Plane) -> list[Array]:
    """Each pig's chance of each Pose, now that its gap to the wall is known."""
    weight = _LEAN_WEIGHT if plane.is_known else _LEAN_WEIGHT_IF_UNKNOWN
    pairs = zip(evidence, gaps, strict=True)
    return plane.weigh([replace(own, least_propped=weight * gap.reach_chance) for own, gap in pairs])


def placed(pig: PoseEstimate, gap: WallGap, up: Array) -> PoseEstimate:
    """With its place. `up` is the table's, in the pig's frame: one that leans takes the nearest pose."""
    placement, chances = gap.placement(pig.chances[_OTHER]), pig.chances.copy()
    nearest = max(RESTING_UP, key=lambda pose: RESTING_UP[pose] @ up)
    if RESTING_UP[nearest] @ up > math.cos(_MOST_LEAN_IN_POSE):
        chances[[_OTHER, list(Pose).index(nearest)]] += -placement.wall_chance, placement.wall_chance
    return replace(pig, chances=chances, placement=placement)
