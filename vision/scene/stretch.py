"""Judging whether a camera's picture is stretched, as when 4:3 is shown as 16:9, and undoing that.

A stretch spoils all that is measured on the figurine's shape: contact, lean, and snouter or jowler. That
shape also shows the stretch, because it fits the pigs' outlines better once they are scaled back.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...core.geometry import Array, Box
from ...core.pictures import resized
from ...core.reading import Reading
from ...core.tray import Tray
from ...models.crop_network import CropNetwork, Segmentation
from ..pigs.landing import LandingReader
from ..pigs.shape_fit import Lens
from .distortion import faded, is_decisive, shape_misfit, with_evidence
from .model import SceneModel

MAY_BE_STRETCHED = "The picture may be stretched."
STRETCHES = (4 / 3, 3 / 4)  # a picture's width over its true width, in the order of a scene's `stretch_odds`


@dataclass(frozen=True)
class _Weights:
    """From the fall in a pig's log misfit, to log odds. benchmarks/distortions.py fits them."""

    per_gain: float = 8.4
    at_no_gain: float = 1.2
    # Millimetres. A pig that fits this well isn't tried stretched. Higher: less work, and more are missed.
    close_fit: float = 0.26
    if_close_fit: float = -5.0


_WEIGHTS = _Weights()


def likeliest_stretch(scene: SceneModel) -> tuple[float, float]:
    """The stretch, and its odds."""
    return max(zip(STRETCHES, scene.stretch_odds, strict=True), key=lambda each: each[1])


def weighed_for_stretch(size: tuple[int, int], pigs: Sequence[Segmentation], scene: SceneModel) -> SceneModel:
    """With the evidence of these pigs, in a picture of this width and height."""
    if not pigs:
        return scene
    wide, narrow = scene.stretch_odds
    if is_decisive(likeliest_stretch(scene)[1]):
        return replace(scene, stretch_odds=(faded(wide), faded(narrow)))
    evidence = np.array([_evidence(pig, Lens(scene.plane.lens, size)) for pig in pigs]).T
    return replace(scene, stretch_odds=(with_evidence(wide, evidence[0]), with_evidence(narrow, evidence[1])))


def misfits_unstretched(pig: Segmentation, lens: Lens) -> Array:
    """For each of STRETCHES, with that undone."""
    lenses = (Lens(lens.reach, _true_size(lens.size, stretch)) for stretch in STRETCHES)
    outlines = (pig.outline / (stretch, 1) for stretch in STRETCHES)
    return np.array(
        [shape_misfit(outline, pig.rotation, its) for outline, its in zip(outlines, lenses, strict=True)]
    )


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
    return _WEIGHTS.at_no_gain + _WEIGHTS.per_gain * np.log(misfit / misfits_unstretched(pig, lens))


def _true_size(size: tuple[int, int], stretch: float) -> tuple[int, int]:
    return round(size[0] / stretch), size[1]


def _scaled_box(box: Box, scale: float) -> Box:
    return box._replace(left=box.left * scale, right=box.right * scale)


def _scaled_tray(tray: Tray, size: tuple[int, int]) -> Tray:
    scale = np.divide(size, tray.size)
    return Tray.around(tray.whole_floor * scale, tray.mouth * scale, size)
