"""The crop network: what one pig's square of the picture shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from ..core.crop import CROP_SIZE, Window
from ..core.geometry import Array, Box, nearest_rotation
from .runtime import HandedNetwork, softmax

OUTPUTS = ("pose", "rotation", "masks")
_SURE_LOGIT = 2.5
_LEFT_TO_RIGHT = np.diag([-1.0, 1, 1])


@dataclass(frozen=True, eq=False)
class Segmentation:
    pig_chance: float
    pose_chances: Array  # in the order of Pose, given that it is a pig
    rotation: Array  # from the pig's frame to that of a camera aimed straight at it
    outline: Array  # in the picture's coordinates
    neighbour: Box | None = None  # around what the crop shows of another pig
    # The share of the mask that is beyond doubt: about 0.6 for a pig, and less for a thing mistaken for one.
    crispness: float = 1.0
    # How far the network's own matrix is from any rotation. It grows when the network is torn between two.
    rotation_defect: float = 0.0
    cropped_around: Box | None = None  # the box that was looked at

    @cached_property
    def box(self) -> Box:
        return Box.around(self.outline)


class CropNetwork(HandedNetwork):
    outputs = OUTPUTS

    def look(self, picture: Array, box: Box) -> Segmentation | None:
        """None if the box holds nothing shaped like a pig."""
        return self.look_at_each(picture, [box])[0]

    def look_at_each(self, picture: Array, boxes: Sequence[Box]) -> list[Segmentation | None]:
        if not boxes:
            return []
        across = slice(None, None, -1 if self.mirrored else 1)
        crops = [Window.around(box).cut(picture)[:, across] for box in boxes]
        poses, rotations, masks = self.run(np.array(crops))
        outputs = zip(boxes, poses, rotations, masks[..., across], strict=True)
        pigs = [_segmentation(picture, *each) for each in outputs]
        if self.mirrored:
            return [pig and replace(pig, rotation=_LEFT_TO_RIGHT @ pig.rotation) for pig in pigs]
        return pigs

    def rate(self, crops: Array) -> tuple[Array, Array]:
        """For each of a batch: the chance of each Pose and then of no pig, and its mask's crispness."""
        poses, _, masks = self.run(crops)
        return np.array(list(map(softmax, poses))), np.array([_crispness(mask[0]) for mask in masks])


def _segmentation(
    picture: Array, box: Box, pose: Array, rotation: Array, masks: Array
) -> Segmentation | None:
    window = Window.around(box)
    outline, other = (
        None if edge is None else window.to_picture(edge).clip(0, picture.shape[1::-1])
        for edge in map(_outline, masks)
    )
    if outline is None or not Box.around(outline).area:
        return None
    nearest = nearest_rotation(rotation.reshape(3, 3))
    return Segmentation(
        pig_chance=float(1 - softmax(pose)[-1]),
        pose_chances=softmax(pose[:-1]),
        rotation=nearest,
        outline=outline,
        neighbour=None if other is None else Box.around(other),
        crispness=_crispness(masks[0]),
        rotation_defect=float(np.linalg.norm(rotation.reshape(3, 3) - nearest)),
        cropped_around=box,
    )


def _crispness(mask_logits: Array) -> float:
    sure, possible = (np.count_nonzero(mask_logits > least) for least in (_SURE_LOGIT, -_SURE_LOGIT))
    return float(sure / max(possible, 1))


def _outline(mask_logits: Array) -> Array | None:
    """The edge of the mask's largest piece, in the crop's coordinates."""
    if mask_logits.max() <= 0:
        return None
    fine = cv2.resize(mask_logits, (CROP_SIZE * 2, CROP_SIZE * 2)) > 0
    contours, _ = cv2.findContours(fine.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    largest = max(contours, key=cv2.contourArea, default=None)
    if largest is None or cv2.contourArea(largest) < 0.01 * fine.size:
        return None
    return (cv2.approxPolyDP(largest, 0.8, closed=True)[:, 0] + 0.5) / 2
