"""The crop network: what one pig's square of the picture shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ..core.crop import CROP_SIZE, Window
from ..core.geometry import Array, Box, nearest_rotation
from .runtime import open_network

OUTPUTS = ("pose", "contact", "rotation", "masks")


@dataclass(frozen=True, eq=False)
class Sighting:
    pig_chance: float
    pose_chances: Array  # in the order of Pose, given that it is a pig
    contact_chances: Array  # in the order of Contact
    rotation: Array  # from the pig's frame to that of a camera aimed straight at it
    outline: Array  # in the picture's coordinates

    @property
    def box(self) -> Box:
        return Box.around(self.outline)


class CropNetwork:
    def __init__(self, path: Path) -> None:
        self._session = open_network(path)

    def look(self, picture: Array, boxes: Sequence[Box]) -> list[Sighting]:
        if not boxes:
            return []
        windows = [Window.around(box) for box in boxes]
        crops = np.stack([window.cut(picture) for window in windows])
        outputs = map(np.asarray, self._session.run(list(OUTPUTS), {"crops": crops}))
        sightings = []
        for box, window, pose, contact, rotation, masks in zip(boxes, windows, *outputs, strict=True):
            outline = _outline(masks[0])
            left, top, right, bottom = box
            corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
            sightings.append(
                Sighting(
                    pig_chance=0.0 if outline is None else float(1 - _softmax(pose)[-1]),
                    pose_chances=_softmax(pose[:-1]),
                    contact_chances=_softmax(contact),
                    rotation=nearest_rotation(rotation.reshape(3, 3)),
                    outline=np.clip(
                        corners if outline is None else window.to_picture(outline), 0, picture.shape[1::-1]
                    ),
                )
            )
        return sightings


def _softmax(logits: Array) -> Array:
    odds = np.exp(logits.astype(float) - logits.max())
    return odds / odds.sum()


def _outline(mask_logits: Array) -> Array | None:
    """The edge of the mask's largest piece, in the crop's coordinates."""
    fine = cv2.resize(mask_logits, (CROP_SIZE * 2, CROP_SIZE * 2)) > 0
    contours, _ = cv2.findContours(fine.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    largest = max(contours, key=cv2.contourArea, default=None)
    if largest is None or cv2.contourArea(largest) < 0.01 * fine.size:
        return None
    return (cv2.approxPolyDP(largest, 0.8, closed=True)[:, 0] + 0.5) / 2
