"""Judging whether a camera's picture is mirrored.

The figurine isn't symmetric, and the networks never saw its mirror image. So each pig is looked at as it is
and flipped, and the way that shows a more convincing pig is the true one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...core.geometry import Array
from ...models.crop_network import CropNetwork, Segmentation
from ...models.pose_network import PoseNetwork
from ..pigs.shape_fit import Lens
from .distortion import faded, is_decisive, is_likely, shape_misfit, with_evidence
from .model import SceneModel

MAY_BE_MIRRORED = "The picture may be mirrored."


@dataclass(frozen=True)
class _Weights:
    """From the gain in each cue when a pig is flipped, to log odds. benchmarks/distortions.py fits them."""

    quick: tuple[float, ...] = (2.8, 2.3, 1.25)
    full: tuple[float, ...] = (1.5, 1.1, 0.55, 6.3, 2.35)
    # A quick look at two pigs that gives less spares the full one. Higher: less work, more mirrors missed.
    plainly_unmirrored: float = -4.0
    # Degrees of expected error. A pig with more both ways is partly hidden or no pig, and counts for less.
    clear_error: float = 6.0


_WEIGHTS = _Weights()


def is_mirrored(scene: SceneModel) -> bool:
    return scene.judges_mirror and is_likely(scene.mirror_odds)


class MirrorJudge:
    def __init__(self, crops: CropNetwork, poses: PoseNetwork) -> None:
        self._crop_networks = crops, crops.for_mirror()
        self._pose_networks = poses, poses.for_mirror()

    def weighed(self, picture: Array, pigs: Sequence[Segmentation], scene: SceneModel) -> SceneModel:
        """With the evidence of these pigs, which were found the way round that the scene is judged to be."""
        odds = scene.mirror_odds
        if not (scene.judges_mirror and pigs):
            return scene
        if is_decisive(odds):
            return replace(scene, mirror_odds=faded(odds))
        boxes = [pig.cropped_around or pig.box for pig in pigs]  # Other crops would tilt the comparison.
        others = self._crop_networks[not is_mirrored(scene)].look_at_each(picture, boxes)
        ways = [(pig, other) for pig, other in zip(pigs, others, strict=True) if other]
        ways = [(other, pig) if is_mirrored(scene) else (pig, other) for pig, other in ways]
        if not ways:
            return scene
        after = with_evidence(odds, np.array([quick_gains(*each) for each in ways]) @ _WEIGHTS.quick)
        if len(ways) < 2 or after > min(odds, 0) + _WEIGHTS.plainly_unmirrored:
            lens = Lens(scene.plane.lens, picture.shape[1::-1])
            gains = [self.full_gains(picture, *each, lens) for each in ways]
            after = with_evidence(odds, np.array(gains) @ _WEIGHTS.full)
        return replace(scene, mirror_odds=after)

    def full_gains(self, picture: Array, plain: Segmentation, flipped: Segmentation, lens: Lens) -> Array:
        """The quick gains; and how much the pose network's expected error and the shape's misfit fall."""
        faults = []
        for network, pig in zip(self._pose_networks, (plain, flipped), strict=True):
            study = network.study(picture, pig, pig.rotation, thorough=False)
            faults.append((study.error, shape_misfit(pig.outline, study.rotation, lens)))
        clearness = min(_WEIGHTS.clear_error / min(error for error, _ in faults), 1) ** 2
        return clearness * np.append(quick_gains(plain, flipped), np.log(np.divide(*faults)))


def quick_gains(plain: Segmentation, flipped: Segmentation) -> Array:
    """How much more convincing the crop network finds a pig once it is flipped."""
    return _cues(flipped) - _cues(plain)


def _cues(pig: Segmentation) -> Array:
    pig_odds = np.log((pig.pig_chance + 1e-6) / (1 - pig.pig_chance + 1e-6))
    return np.array([10 * pig.crispness, -np.log(pig.rotation_defect + 0.02), pig_odds])
