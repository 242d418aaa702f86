"""Whether a pig is propped, and on the wall: its rotation then fits no way of resting on the table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...core.geometry import sigmoid
from ...core.pig import REAL_UP, RESTING_FACES
from ...core.reading import SURE
from ...core.tray import Tray
from ...rules.hogs import Pose
from ..scene.plane import LEAST_PROPPED, Plane, PlaneSample, PoseEvidence
from .place import Placement, WallGap, may_be_at_wall
from .poses import MOST_HIDDEN, PoseEstimate
from .shape_fit import FittedShape


@dataclass(frozen=True)
class _Limits:
    # The measured gap, in millimetres, within which the wall can be what holds a pig up. Higher suits badly
    # outlined trays, but blames the wall for a misread rotation.
    reach: float = 5.5
    # How readily a pig that touches the wall is taken to be propped, as a weight beside its poses' chances.
    # Higher finds slighter leans, but doubts more flat pigs. With the plane unknown, a misfit says less.
    weight: float = 2.5
    weight_if_unknown: float = 0.3
    jowler_rarity: float = 5.0  # A pig is held at a jowler's angle by the wall about as often as it is one.
    clear_error: float = 8.0  # degrees: a rotation that may be further off than this says less too
    # With no prop in sight, or a rotation that may be further off than this, a misfit is more likely a
    # misreading. It is left this chance: enough for a doubt, but not for the best guess.
    most_error: float = 11.0
    unexplained: float = 0.4
    trust_at_wall: float = 0.75  # Lower learns the plane more slowly, but less often from a leaning pig.
    most_lean_in_pose: float = math.radians(32)
    settled: float = 0.03  # a chance of the other answer that needs no closer look. Higher saves time.


_LIMITS = _Limits()
_OTHER = list(Pose).index(Pose.OTHER)


def set_on_table(
    pigs: Sequence[PoseEstimate],
    evidence: Sequence[PoseEvidence],
    shapes: Sequence[FittedShape],
    plane: Plane,
    tray: Tray | None,
) -> tuple[list[PoseEstimate], Plane]:
    """The pigs with their places, and the plane with what they teach."""
    evidence = [
        replace(own, rotation=shape.crop_rotation) for own, shape in zip(evidence, shapes, strict=True)
    ]
    gaps, at_wall = [WallGap()] * len(pigs), [may_be_at_wall(pig.segmentation.box, tray) for pig in pigs]
    if tray and any(at_wall):
        # Until the plane is known, the wall is stood on what these pigs say of it, though one may lean.
        rough = plane if plane.is_known else plane.taught(list(map(_sample, pigs, evidence, shapes)))
        shapes = [shape.through(replace(shape.lens, reach=rough.lens)) for shape in shapes]
        gaps = [
            WallGap.of(shape, rough.normal, tray) if near else WallGap()
            for shape, near in zip(shapes, at_wall, strict=True)
        ]
    is_measured = plane.is_known or any(at_wall)  # Otherwise nothing is added to what settled the poses.
    if any(map(_in_reach, gaps)) or (is_measured and not all(pig.is_settled for pig in pigs)):
        pigs = _weighed(pigs, evidence, gaps, plane)
    pigs = [replace(pig, is_confirmed=pig.is_settled and plane.is_known) for pig in pigs]
    # Until the plane is known, a pig at the wall that seems flat may yet be leaning.
    trusts = [1 if plane.is_known or not _in_reach(gap) else _LIMITS.trust_at_wall for gap in gaps]
    plane = plane.taught(list(map(_sample, pigs, evidence, shapes, trusts)))
    return list(map(_placed, pigs, gaps, shapes, [plane] * len(pigs))), plane


def is_close_call(pig: PoseEstimate) -> bool:
    """Whether it is unclear that it is propped, or that it isn't."""
    propped = max(pig.chances[_OTHER], pig.placement.wall_chance)
    return _LIMITS.settled < propped < 1 - _LIMITS.settled and pig.placement.escaped_chance < SURE


def _weighed(
    pigs: Sequence[PoseEstimate], evidence: Sequence[PoseEvidence], gaps: Sequence[WallGap], plane: Plane
) -> list[PoseEstimate]:
    """With their poses weighed again, now that their gaps to the wall are known."""
    weight = _LIMITS.weight if plane.is_known else _LIMITS.weight_if_unknown
    evidence = [
        replace(own, least_propped=weight * _readiness(own, gap))
        for own, gap in zip(evidence, gaps, strict=True)
    ]
    weighed = []
    for pig, own, gap, chances in zip(pigs, evidence, gaps, plane.weigh(evidence), strict=True):
        # With nothing learned yet, a lean shows only against another pig that is clear of the wall.
        at_wall = _in_reach(gap) and (plane.samples or not all(map(_in_reach, gaps)))
        looks_propped = own.pose_chances[_OTHER] > LEAST_PROPPED
        has_prop = pig.segmentation.neighbour or (
            (at_wall or looks_propped) and own.error <= _LIMITS.most_error
        )
        if not has_prop and chances[_OTHER] > _LIMITS.unexplained:
            resting = chances[:_OTHER] / chances[:_OTHER].sum()
            chances = np.append(resting * (1 - _LIMITS.unexplained), _LIMITS.unexplained)
        weighed.append(replace(pig, chances=chances))
    return weighed


def _in_reach(gap: WallGap) -> bool:
    return gap.skin <= _LIMITS.reach and gap.escaped_chance < SURE


def _readiness(pig: PoseEvidence, gap: WallGap) -> float:
    """1 for a clearly seen pig that touches the wall, falling to little at the wall's reach."""
    nearness = (1 - gap.escaped_chance) * sigmoid(_LIMITS.reach / 2 - gap.skin)
    rarity = 1 + _LIMITS.jowler_rarity * pig.pose_chances[list(Pose).index(Pose.LEANING_JOWLER)]
    return nearness * rarity * min(_LIMITS.clear_error / pig.error, 1) ** 4


def _placed(pig: PoseEstimate, gap: WallGap, shape: FittedShape, plane: Plane) -> PoseEstimate:
    """With its place. A pig that leans on the wall takes the nearest pose."""
    wall = float(pig.chances[_OTHER] * _in_reach(gap) * (1 - gap.escaped_chance))
    chances = pig.chances.copy()
    if wall:
        up = plane.normal @ shape.rotation
        nearest = max(RESTING_FACES, key=lambda face: face.up @ up)
        if nearest.up @ up > math.cos(_LIMITS.most_lean_in_pose):
            chances[[_OTHER, list(Pose).index(nearest.pose)]] += -wall, wall
    return replace(pig, chances=chances, placement=Placement(wall, gap.escaped_chance, gap.is_touch))


def _sample(
    pig: PoseEstimate, evidence: PoseEvidence, shape: FittedShape, trust: float = 1
) -> PlaneSample | None:
    evidence = replace(evidence, pose_chances=pig.chances * trust)
    if pig.hidden > MOST_HIDDEN or pig.pose is Pose.OTHER:  # Its size can't be trusted.
        return evidence.sample()
    up = shape.rotation @ REAL_UP[pig.pose]
    view_width, height = shape.position[2] / shape.lens.reach, float(shape.position @ up) - shape.floor(up)
    return evidence.sample(view_width if view_width >= 1 else None, height)
