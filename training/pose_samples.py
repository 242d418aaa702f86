"""Batches for the pose network: renders, and real pigs, each turned the same way round."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from ..core.crop import CROP_SIZE, Window, levelling_turn
from ..core.geometry import Array, turn_about_z
from ..datasets.sim.chance import Rng, pick
from ..datasets.sim.compose import POSE_VIEW_SHARES
from ..rules.hogs import Pose
from .augment import roughen, striking_spot, turned_and_stretched
from .real_pigs import RealPig, redress
from .renders import Renders

_MAP_SIZE = CROP_SIZE * 3 // 16
_REAL_SHARE, _COVERED_SHARE = 0.2, 0.06
_NO_PIGS = 4  # in each batch
_PIXELS = np.indices((CROP_SIZE, CROP_SIZE), np.float32).transpose(2, 1, 0)


@dataclass(frozen=True)
class PoseSamples:
    renders: Renders
    decoys: Sequence[Array]  # close-ups of things that are not pigs
    negatives: Sequence[Array]  # photos with no pig
    # One list for each shoot. Each is drawn from equally often, however many near twins it holds.
    shoots: Sequence[Sequence[RealPig]] = ()

    def batch(self, rng: Rng, size: int) -> dict[str, Array]:
        real = round(size * _REAL_SHARE) if self.shoots else 0
        samples = [self._render(rng) for _ in range(size - real - _NO_PIGS)]
        samples += [self._no_pig(rng) for _ in range(_NO_PIGS)]
        samples += [_real(pick(rng, pick(rng, self.shoots)), rng) for _ in range(real)]
        for sample in samples:
            sample["crop"] = roughen(sample["crop"], rng, smallest=46, most_blur=1.2)
        stacks = {key: np.stack([(_BLANK | sample)[key] for sample in samples]) for key in _BLANK}
        return {
            key: stack.astype(np.float32) if stack.dtype == float else stack for key, stack in stacks.items()
        }

    def _render(self, rng: Rng) -> dict[str, Any]:
        number = int(rng.integers(len(self.renders.labels)))
        labels = self.renders.labels[number]
        if labels is None or labels.in_view < 0.3:
            return self._render(rng)
        window, turn = _window(labels.hull, labels.rotation, rng)
        shrink = _MAP_SIZE / CROP_SIZE
        maps = cv2.warpAffine(
            labels.layers[..., [0, 2, 3, 4]],
            np.column_stack([window.linear * 2, window.offset + window.linear.sum(axis=1) - 0.5 / shrink])
            * shrink,
            (_MAP_SIZE, _MAP_SIZE),
            flags=cv2.INTER_NEAREST,
            borderMode=cv2.BORDER_REPLICATE,
        ).transpose(2, 0, 1)
        pig, points = maps[0] / 255, maps[1:] / 127.5 - 1
        shadow = maps[1:].any(axis=0) * (pig == 0) * (not labels.layers[..., 1].any())
        crop, regions, in_view = (
            window.cut(self.renders.picture(number)),
            np.stack([pig, shadow]),
            labels.in_view,
        )
        if rng.random() < _COVERED_SHARE:
            crop, covered = self._covered(crop, rng)
            regions *= 1 - covered
            in_view *= regions[0].sum() / (pig.sum() + 1e-6)
        return {
            "crop": crop,
            "pose": labels.pose,
            "rotation": (turn @ labels.rotation).ravel(),
            "hidden": float(np.clip(1.1 - in_view * 1.2, 0, 1)),
            "rendered": 1.0,
            "prior_odds": np.log(POSE_VIEW_SHARES),
            "normal": turn @ labels.normal,
            "regions": regions,
            "points": points,
            "heights": np.tensordot(labels.normal @ labels.rotation, points, 1)[None],
        }

    def _no_pig(self, rng: Rng) -> dict[str, Any]:
        if self.negatives and (rng.random() < 0.6 or not self.decoys):
            picture = pick(rng, self.negatives)
            outline = striking_spot(picture, rng)
        else:
            picture = pick(rng, self.decoys or [_BLANK["crop"]])
            outline = np.array([(0.5, 0.21), (0.5, 0.79)]) * len(picture)
        # Turned no further than the renders of pigs are, or its corners would give it away.
        angle = rng.integers(4) * np.pi / 2 + rng.normal(0, 0.15)
        return {"crop": Window.turned(outline, angle).cut(picture), "pig": 0.0}

    def _covered(self, crop: Array, rng: Rng) -> tuple[Array, Array]:
        """The crop with one side lost beyond the picture's edge or behind something, and where that is."""
        towards = turn_about_z(rng.uniform(0, 7))[0, :2].astype(np.float32)
        beyond = np.maximum((_PIXELS - CROP_SIZE / 2) @ towards - rng.uniform(-4, 26), 0)
        if rng.random() < 0.5:
            crop = cv2.remap(crop, _PIXELS - beyond[..., None] * towards, np.empty(0), cv2.INTER_LINEAR)
        else:
            corner = self.renders.picture(int(rng.integers(len(self.renders.labels))))[:24, :24]
            crop = np.where(beyond[..., None] > 0, cv2.resize(corner, crop.shape[:2]), crop)
        return crop, cv2.resize(beyond, (_MAP_SIZE, _MAP_SIZE)) > 0


_BLANK: dict[str, Any] = {
    "crop": np.zeros((CROP_SIZE, CROP_SIZE, 3), np.uint8),
    "pig": 1.0,
    "pose": 0,
    "rotation": np.zeros(9),
    "hidden": 0.0,
    "rendered": 0.0,
    # What favours each pose apart from the crop. The loss adds it, so that the network doesn't learn it.
    "prior_odds": np.zeros(len(Pose)),
    "normal": np.zeros(3),
    "regions": np.zeros((2, _MAP_SIZE, _MAP_SIZE)),
    "points": np.zeros((3, _MAP_SIZE, _MAP_SIZE)),
    "heights": np.zeros((1, _MAP_SIZE, _MAP_SIZE)),
}


def _real(pig: RealPig, rng: Rng) -> dict[str, Any]:
    window, turn = _window(pig.outline, pig.rotation, rng)
    crop = window.cut(pig.picture)
    if rng.random() < 0.5:
        crop = redress(crop, window.cut(pig.mask), rng, (), shadow_share=1)
    return {
        "crop": crop,
        "pose": list(Pose).index(pig.pose),
        "rotation": (turn @ pig.rotation).ravel(),
        "prior_odds": pig.slant_odds,
    }


def _window(outline: Array, rotation: Array, rng: Rng) -> tuple[Window, Array]:
    """The window that a first look's slightly wrong outline and rotation would give, and its turn."""
    angle = (
        levelling_turn(rotation + rng.normal(0, 0.11, (3, 3))) if rng.random() < 0.95 else rng.uniform(0, 7)
    )
    exact = Window.turned(outline, angle)
    slip = turned_and_stretched(rng, 0, stretch=0.015) * np.exp(rng.normal(0, 0.055))
    middle = CROP_SIZE / 2
    offset = slip @ (exact.offset - middle) + middle + rng.normal(0, 1.8, 2)
    return Window(slip @ exact.linear, offset), turn_about_z(angle)
