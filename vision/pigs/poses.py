"""Settling poses: what each crop shows, weighed by the table's slant, with a second look at the hard ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...core.geometry import Array
from ...models.crop_network import Segmentation
from ...models.pose_network import PoseNetwork
from ...rules.hogs import Pose
from ..scene.plane import LEAST_PROPPED, Plane, PoseEvidence
from .place import INSIDE, Placement
from .shadow_fit import shadow_odds

# The crop network's word is taken for a common pose that it is sure of, and that the slant agrees with.
_PLAIN_CHANCES: dict[Pose, float] = dict.fromkeys((Pose.SIDE, Pose.SIDE_DOT, Pose.RAZORBACK), 0.9)
# On a known table the pig's rotation is a second witness, so less is asked of the first.
_PLAIN_CHANCES_IF_KNOWN = dict.fromkeys((*_PLAIN_CHANCES, Pose.TROTTER), 0.75)
_PLAIN_CRISPNESS = 0.5
_FIRST_LOOK_ERROR = 8.0  # degrees
_SETTLED = 0.998  # one second look that leaves this chance needs no turned copies
MOST_HIDDEN = 0.1  # of a pig that is seen whole, by the pose network's reckoning
_TEMPERATURE = 1.3  # the pose network is this much too sure on real shoots that it has not seen
# Propping is rare. The six poses count alike: even a trace of Kern's frequencies cost the jowler recall.
PRIOR = np.array([0.012 if pose is Pose.OTHER else 1 for pose in Pose])


@dataclass(frozen=True, eq=False)
class PoseEstimate:
    segmentation: Segmentation
    chances: Array  # in the order of Pose
    rotation: Array
    error: float = _FIRST_LOOK_ERROR  # degrees by which the rotation is expected to be off
    hidden: float = 0.0  # about what share of the pig can't be seen
    placement: Placement = INSIDE
    is_confirmed: bool = False  # its pose is settled, and its rotation fits a known plane

    @property
    def pose(self) -> Pose:
        return list(Pose)[self.chances.argmax()]

    @property
    def is_settled(self) -> bool:
        return bool(self.chances.max() >= _SETTLED)


def settle_poses(
    network: PoseNetwork,
    picture: Array,
    segmentations: Sequence[Segmentation],
    plane: Plane,
    at_wall: Sequence[bool],
) -> tuple[list[PoseEstimate], list[PoseEvidence]]:
    """Also gives what each pig's own crop showed, before the plane was weighed."""
    evidence = [
        PoseEvidence(
            pig.pose_chances, pig.rotation, _FIRST_LOOK_ERROR, offset_of(pig, picture), LEAST_PROPPED * near
        )
        for pig, near in zip(segmentations, at_wall, strict=True)
    ]
    hidden = [0.0] * len(evidence)
    chances = plane.weigh(evidence)
    hard = [
        index for index, pig in enumerate(segmentations) if not _is_plain(pig, chances[index], picture, plane)
    ]
    for thorough in (False, True):
        if not hard:
            break
        for index in hard:
            study = network.study(picture, segmentations[index], evidence[index].rotation, thorough)
            looks = study.pose_chances ** (1 / _TEMPERATURE) * PRIOR
            evidence[index] = replace(
                evidence[index],
                pose_chances=looks / looks.sum(),
                rotation=study.rotation,
                error=study.error,
            )
            hidden[index] = max(study.hidden, _cut_off(segmentations[index], picture))
        chances = plane.weigh(evidence)
        hard = [index for index in hard if chances[index].max() < _SETTLED]
    for index in hard:
        samples = [
            replace(own, pose_chances=each).sample() for own, each in zip(evidence, chances, strict=True)
        ]
        evidence[index] = _with_shadow(
            picture, segmentations[index], evidence[index], chances[index], plane.taught(samples).lens
        )
        chances = plane.weigh(evidence)
    rotations, errors = [own.rotation for own in evidence], [own.error for own in evidence]
    return list(map(PoseEstimate, segmentations, chances, rotations, errors, hidden)), evidence


def offset_of(pig: Segmentation, picture: Array) -> Array:
    size = np.array(picture.shape[1::-1])
    return (pig.box.centre - size / 2) / size.max()


def _with_shadow(
    picture: Array, pig: Segmentation, own: PoseEvidence, chances: Array, lens: float
) -> PoseEvidence:
    """Let the shadow choose between the two likeliest poses. Together they stay as likely as they were."""
    rivals = np.argsort(-chances)[:2]
    poses = [list(Pose)[rival] for rival in rivals]
    if Pose.OTHER in poses or pig.neighbour:  # whatever stands that close has a shadow of its own
        return own
    odds, shifted = shadow_odds(picture, pig.outline, own.rotation, lens, poses), own.pose_chances.copy()
    shifted[rivals] *= odds / np.average(odds, weights=chances[rivals])
    return replace(own, pose_chances=shifted / shifted.sum())


def _cut_off(pig: Segmentation, picture: Array) -> float:
    """A guess at the share of the pig beyond the picture, from how far its outline runs along an edge."""
    size, span = np.array(picture.shape[1::-1]), pig.box.span
    on_edges = 0.01 * span > np.hstack([pig.outline, size - pig.outline]).T
    stretches = (pig.outline[on_edge] for on_edge in on_edges if on_edge.any())
    longest = max((float(np.ptp(stretch, axis=0).max()) / span for stretch in stretches), default=0.0)
    return min(longest**2, 0.3)  # A long run is no sign that more than this is missing.


def _is_plain(pig: Segmentation, chances: Array, picture: Array, plane: Plane) -> bool:
    pose, (height, width) = int(chances.argmax()), picture.shape[:2]
    at_edge = (
        min(pig.box.left, pig.box.top, width - pig.box.right, height - pig.box.bottom) < 0.05 * pig.box.span
    )
    least = (_PLAIN_CHANCES_IF_KNOWN if plane.is_known else _PLAIN_CHANCES).get(list(Pose)[pose], np.inf)
    sure = pig.pose_chances[pose] >= least and chances[pose] >= _SETTLED
    return sure and pig.crispness >= _PLAIN_CRISPNESS and not at_edge and not pig.neighbour
