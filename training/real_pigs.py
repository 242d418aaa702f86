"""Real photos of pigs, labelled by networks taught on renders, and redressed as other editions."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ..core.geometry import Array, Box
from ..core.photos import read_photo
from ..datasets.labelled import LabelledPhoto
from ..datasets.sim.chance import Rng
from ..datasets.sim.paint import PIG_SKINS, colour_among
from ..datasets.sim.surfaces import random_surface
from ..models.crop_network import CropNetwork
from ..models.pose_network import PoseNetwork
from ..rules.hogs import Pose
from ..vision.pigs.poses import PRIOR, offset_of
from ..vision.scene.plane import Plane, PoseEvidence

_SURROUNDINGS = 0.5  # pig lengths on each side


@dataclass(frozen=True, eq=False)
class RealPig:
    picture: Array
    pose: Pose
    shoot: str
    # The rest is model-labelled.
    outline: Array
    mask: Array
    rotation: Array
    slant_odds: Array  # for each Pose, the log of how usual the slant is that it would imply


def shoot_of(photo: Path) -> str:
    """The name up to its first underscore. Photos with none are all one shoot."""
    return photo.stem.split("_")[0] if "_" in photo.stem else ""


def label_real_pigs(
    photos: Sequence[LabelledPhoto], crop_network: CropNetwork, pose_network: PoseNetwork
) -> list[RealPig]:
    """The labelled boxes may be loose: they only seed the outline."""
    pigs = []
    for photo in photos:
        whole, shoot = (
            read_photo(photo.path),
            shoot_of(photo.path) if photo.recording is None else photo.recording,
        )
        boxes = photo.boxes(*whole.shape[1::-1]) if photo.boxes else []
        for index, pose in enumerate(photo.poses[: len(boxes)]):
            if pose and (part := _alone(whole, boxes, index)):
                pigs += filter(None, [_outlined(*part, pose, shoot, crop_network, pose_network)])
    return pigs


def _alone(picture: Array, boxes: Sequence[Box], index: int) -> tuple[Array, Box] | None:
    """A part of the picture with only this pig, and its box there. Another would be taught as background."""
    if len(boxes) == 1:
        return picture, boxes[0]
    around = boxes[index].widened(_SURROUNDINGS)
    if sum(bool(around.shared_area(box)) for box in boxes) > 1:
        return None
    left, top, right, bottom = np.maximum(around, 0).astype(int).tolist()
    return picture[top:bottom, left:right].copy(), Box(*np.subtract(boxes[index], (left, top) * 2))


def _outlined(
    picture: Array, seed: Box, pose: Pose, shoot: str, crop_network: CropNetwork, pose_network: PoseNetwork
) -> RealPig | None:
    segmentation = None
    for _ in range(3):
        segmentation = crop_network.look(picture, segmentation.box if segmentation else seed)
    if segmentation is None or segmentation.box.iou(seed) < 0.3:
        return None
    mask = np.zeros(picture.shape[:2], np.uint8)
    cv2.fillPoly(mask, [np.rint((segmentation.outline - 0.5) * 4).astype(np.int32)], (255,), cv2.LINE_AA, 2)
    rough = pose_network.study(picture, segmentation, segmentation.rotation, thorough=False)
    study = pose_network.study(picture, segmentation, rough.rotation, thorough=True)
    lie = PoseEvidence(np.ones(len(Pose)), study.rotation, study.error, offset_of(segmentation, picture))
    odds = np.log(Plane().weigh([lie])[0] * PRIOR + 1e-6)
    return RealPig(picture, pose, shoot, segmentation.outline, mask, study.rotation, odds)


def redress(
    picture: Array, mask: Array, rng: Rng, backgrounds: Sequence[Path], shadow_share: float = 0.7
) -> Array:
    """Give the pig another edition's skin, and the table another surface, with or without its shadows."""
    box = Box.of_mask(mask > 127)
    if box is None:
        return picture
    pig, table = picture.astype(np.float32), picture.astype(np.float32)
    if rng.random() < 0.7:
        skin = colour_among(PIG_SKINS, rng)[::-1] ** (1 / 2.2) * rng.uniform(170, 255)
        # Mostly the brightness is kept, since dark skin has too little blue in it to scale up.
        relative = pig / (np.array(cv2.mean(picture, (mask > 127).view(np.uint8))[:3], np.float32) + 1)
        pig = (relative * 0.5 + relative[..., 1:2] * 0.5) ** rng.uniform(0.6, 1) * skin
    y, x = np.indices(mask.shape, np.float32) * (22 / box.span)
    surface = random_surface(rng, backgrounds).colours(x, y, 22 / box.span)[..., ::-1] ** (1 / 2.2)
    shade = (
        np.minimum(table[..., 1:2] / (np.median(table[::4, ::4, 1]) + 1), 1.2)
        if rng.random() < shadow_share
        else 1
    )
    table = surface * shade * rng.uniform(170, 255)
    cover = cv2.GaussianBlur(mask, (3, 3), 0.7)[..., None] / np.float32(255)
    return np.clip(table + (pig - table) * cover, 0, 255).astype(np.uint8)
