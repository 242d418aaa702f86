"""Real photos of pigs, outlined by a crop network and redressed as other pigs on other tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ..core.geometry import Array, Box
from ..core.photos import read_photo
from ..datasets import yolo
from ..datasets.sim.chance import Rng
from ..datasets.sim.paint import PIG_SKINS, colour_among
from ..datasets.sim.surfaces import random_surface
from ..models.crop_network import CropNetwork
from ..rules.hogs import Pose


@dataclass(frozen=True, eq=False)
class RealPig:
    picture: Array
    pose: Pose
    outline: Array  # model-labelled
    mask: Array


def outline_real_pigs(dataset: Path, network: CropNetwork) -> list[RealPig]:
    """The training split's photos of one pig. The labelled boxes may be loose: they only seed the outline."""
    pigs = []
    for path, labelled in yolo.read_split(dataset, "train").items():
        if len(labelled) != 1:
            continue
        picture = read_photo(path)
        seed = labelled[0].box(*picture.shape[1::-1])
        sighting = None
        for _ in range(3):
            sighting = network.look(picture, sighting.box if sighting else seed)
        if sighting and sighting.box.iou(seed) > 0.3:
            mask = np.zeros(picture.shape[:2], np.uint8)
            cv2.fillPoly(
                mask, [np.rint((sighting.outline - 0.5) * 4).astype(np.int32)], (255,), cv2.LINE_AA, 2
            )
            pigs.append(RealPig(picture, labelled[0].pose, sighting.outline, mask))
    return pigs


def redress(picture: Array, mask: Array, rng: Rng, backgrounds: Sequence[Path]) -> Array:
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
        np.minimum(table[..., 1:2] / (np.median(table[::4, ::4, 1]) + 1), 1.2) if rng.random() < 0.7 else 1
    )
    table = surface * shade * rng.uniform(170, 255)
    cover = cv2.GaussianBlur(mask, (3, 3), 0.7)[..., None] / np.float32(255)
    return np.clip(table + (pig - table) * cover, 0, 255).astype(np.uint8)
