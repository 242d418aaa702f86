"""Judging whether a camera's picture is stretched, as when 4:3 is shown as 16:9, and undoing that.

A stretch spoils all that is measured on the figurine's shape: contact, lean, and snouter or jowler. That
shape also shows the stretch, because it fits the pigs' outlines better once they are scaled back.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...core.geometry import Array, Box
from ...core.pictures import resized
from ...core.reading import SURE, Reading
from ...core.tray import Tray
from ...models.crop_network import CropNetwork, Segmentation
from ...rules.hogs import Pose
from ..pigs.landing import LandingReader
from ..pigs.shape_fit import Lens
from .distortion import faded, is_decisive, shape_misfit, with_evidence
from .model import SceneModel

MAY_BE_STRETCHED = "The picture may be stretched."
STRETCHES = (4 / 3, 3 / 4)  # a picture's width over its true width, in the order of a scene's `stretch_odds`
_FLAT_POSES = [list(Pose).index(pose) for pose in (Pose.SIDE, Pose.SIDE_DOT, Pose.RAZORBACK)]
_FAR_APART = 2  # spans between two pigs' middles


@dataclass(frozen=True)
class _Weights:
    """From the fall in a pig's log misfit, to log odds. benchmarks/distortions.py fits them."""

    per_gain: float = 10.8
    at_no_gain: float = 1.55
    # Millimetres. A pig that fits this well isn't tried stretched. Higher: less work, and more are missed.
    close_fit: float = 0.26
    if_close_fit: float = -5.0
    # Millimetres. A pig that fits worse either way is partly hidden or of another shape, and counts for less.
    clear_misfit: float = 0.3


_WEIGHTS = _Weights()


def likeliest_stretch(scene: SceneModel) -> tuple[float, float]:
    """The stretch, and its odds."""
    return max(zip(STRETCHES, scene.stretch_odds, strict=True), key=lambda each: each[1])


def may_be_misread(pigs: Sequence[Segmentation]) -> bool:
    """On an open table, pigs that lie flat and far apart read the same however they are stretched."""
    is_close = len(pigs) > 1 and pigs[0].box.apart(pigs[1].box) < _FAR_APART
    return is_close or any(pig.neighbour or pig.pose_chances[_FLAT_POSES].max() < SURE for pig in pigs)


def weighed_for_stretch(size: tuple[int, int], pigs: Sequence[Segmentation], scene: SceneModel) -> SceneModel:
    """With the evidence of these pigs, in a picture of this width and height."""
    if not pigs:
        return scene
    wide, narrow = scene.stretch_odds
    if is_decisive(likeliest_stretch(scene)[1]):
        return replace(scene, stretch_odds=(faded(wide), faded(narrow)))
    evidence = np.array([_evidence(pig, Lens(scene.plane.lens, size)) for pig in pigs]).T
    return replace(scene, stretch_odds=(with_evidence(wide, evidence[0]), with_evidence(narrow, evidence[1])))


def stretch_cues(pig: Segmentation, lens: Lens, misfit: float) -> Array:
    """A row for each of STRETCHES: the fall in log misfit when it is undone, and 1. Both less if unclear."""
    rows = []
    for stretch in STRETCHES:
        true_lens = Lens(lens.reach, _true_size(lens.size, stretch))
        undone = shape_misfit(pig.outline / (stretch, 1), pig.rotation, true_lens)
        clearness = min(_WEIGHTS.clear_misfit / min(misfit, undone), 1) ** 3
        rows.append((clearness * np.log(misfit / undone), clearness))
    return np.array(rows)


class UnstretchedReader:
    def __init__(self, landings: LandingReader, crops: CropNetwork) -> None:
        self._landings, self._crop_network = landings, crops

    def read(
        self,
        pictures: Sequence[Array],
        pigs: Sequence[Segmentation],
        suspects: Sequence[Box],
        scene: SceneModel,
        trays: Sequence[Tray],
    ) -> tuple[Reading, SceneModel]:
        """As `LandingReader.read`, with the likeliest stretch undone but coordinates as they were."""
        given = pictures[0].shape[1], pictures[0].shape[0]
        true = _true_size(given, likeliest_stretch(scene)[0])
        scale, pictures = true[0] / given[0], [resized(picture, true) for picture in pictures]
        looks = self._crop_network.look_at_each(pictures[0], [_scaled_box(pig.box, scale) for pig in pigs])
        pigs = [
            look or replace(pig, outline=pig.outline * (scale, 1))
            for look, pig in zip(looks, pigs, strict=True)
        ]
        reading, learned = self._landings.read(
            pictures,
            pigs,
            [_scaled_box(box, scale) for box in suspects],
            SceneModel(
                scene.plane, finds_tray=scene.finds_tray, pen=scene.pen and _scaled_tray(scene.pen, true)
            ),
            [_scaled_tray(tray, true) for tray in trays],
        )
        pen = (learned.pen and _scaled_tray(learned.pen, given)) if scene.finds_tray else scene.pen
        hogs = tuple(
            replace(
                hog,
                box=_scaled_box(hog.box, 1 / scale),
                outline=tuple((x / scale, y) for x, y in hog.outline),
            )
            for hog in reading.hogs
        )
        return replace(reading, hogs=hogs, tray=pen), replace(scene, plane=learned.plane, pen=pen)


def _evidence(pig: Segmentation, lens: Lens) -> Array:
    if (misfit := shape_misfit(pig.outline, pig.rotation, lens)) < _WEIGHTS.close_fit:
        return np.full(len(STRETCHES), _WEIGHTS.if_close_fit)
    return stretch_cues(pig, lens, misfit) @ (_WEIGHTS.per_gain, _WEIGHTS.at_no_gain)


def _true_size(size: tuple[int, int], stretch: float) -> tuple[int, int]:
    return round(size[0] / stretch), size[1]


def _scaled_box(box: Box, scale: float) -> Box:
    return box._replace(left=box.left * scale, right=box.right * scale)


def _scaled_tray(tray: Tray, size: tuple[int, int]) -> Tray:
    scale = np.divide(size, tray.size)
    return Tray.around(np.multiply(tray.whole_floor, scale), np.multiply(tray.mouth, scale), size)
