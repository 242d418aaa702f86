"""The detector's training set: small square tiles of renders, real pigs and real pictures with no pig."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from ..core.crop import Window
from ..core.geometry import Array, Box
from ..core.photos import read_photo
from ..core.progress import Progress
from ..datasets import yolo
from ..datasets.sim.camera_faults import degrade
from ..datasets.sim.chance import Rng, log_uniform, pick
from .augment import random_turn, recolour, somewhere_in, turned_and_stretched
from .real_pigs import RealPig, redress

TILE = 224
# How long a pig is to the detector, which sees a picture shrunk to two sizes.
PIG_PIXELS = (9, 150)
_PASTED_PIXELS = (12, 75)


def write_tiles(
    folder: Path,
    views: Path,
    real_pigs: Sequence[RealPig],
    negatives: Sequence[Array],
    backgrounds: Sequence[Path],
    seed: int,
    progress: Progress,
) -> Path:
    """Write a one-class YOLO folder, unless it is there already, and give its description."""
    if (folder / "data.yaml").exists():
        return folder / "data.yaml"
    shutil.rmtree(folder, ignore_errors=True)
    for kind in ("images", "labels"):
        for split in ("train", "val"):
            (folder / kind / split).mkdir(parents=True)

    def label(name: str, number: int, boxes: list[Box]) -> Path:
        split = "val" if number % 80 == 1 else "train"
        yolo.write_labels(
            folder / "labels" / split / f"{name}{number}.txt", [(0, box) for box in boxes], TILE, TILE
        )
        return folder / "images" / split / f"{name}{number}.jpg"

    renders = yolo.read_split(views, "train")
    for number, (photo, pigs) in enumerate(renders.items()):
        os.link(photo, label("render", number, [pig.box(TILE, TILE) for pig in pigs]))
    count, rendered = len(renders) // 2 if negatives else 0, list(renders)
    for number in range(count):
        rng = np.random.default_rng([seed, number])
        kind = rng.random() if real_pigs else 1
        if kind < 0.17:
            tile, boxes = _real_tile(pick(rng, real_pigs), rng, backgrounds)
        elif kind < 0.4:
            photo = pick(rng, rendered)
            tile, boxes = read_photo(photo), [pig.box(TILE, TILE) for pig in renders[photo]]
        else:
            tile, boxes = _negative_tile(pick(rng, negatives), rng), []
        # Pigs are pasted among real clutter, so that being the one thing that stands out isn't what counts.
        for _ in range(rng.integers(1, 6) if 0.17 <= kind < 0.85 else 0):
            _paste(tile, boxes, pick(rng, real_pigs), rng, backgrounds)
        tile = degrade(recolour(tile, rng), rng, most_blur=0.6)
        label("real", number, boxes).write_bytes(cv2.imencode(".jpg", tile)[1].tobytes())
        progress("Cutting tiles from photos", number + 1, count)
    return yolo.write_description(folder, ["pig"], "images/train", "images/val")


def read_tiles(folder: Path) -> dict[Path, list[Box]]:
    """Those to train on, with their pigs."""
    tiles = {}
    for labels in sorted((folder / "labels" / "train").iterdir()):
        pigs = [Box(*(edge * TILE for edge in shares)) for _, shares in yolo.read_shapes(labels, {0: "pig"})]
        tiles[folder / "images" / "train" / f"{labels.stem}.jpg"] = pigs
    return tiles


def _placed(pig: RealPig, rng: Rng, lengths: tuple[float, float]) -> tuple[Window, Box]:
    """A window that shows the whole pig somewhere in a tile, and its box there."""
    linear = turned_and_stretched(rng, random_turn(rng, upright_share=0.4))
    linear *= log_uniform(rng, *lengths) / Box.around(pig.outline @ linear.T).span
    outline = pig.outline @ linear.T
    offset = rng.uniform(-outline.min(axis=0), TILE - outline.max(axis=0))
    return Window(linear, offset, TILE), Box.around(outline + offset)


def _real_tile(pig: RealPig, rng: Rng, backgrounds: Sequence[Path]) -> tuple[Array, list[Box]]:
    window, box = _placed(pig, rng, PIG_PIXELS)
    tile = window.cut(pig.picture)
    if rng.random() < 0.5:
        tile = redress(tile, window.cut(pig.mask, cv2.BORDER_CONSTANT), rng, backgrounds)
    return tile, [box]


def _paste(tile: Array, boxes: list[Box], pig: RealPig, rng: Rng, backgrounds: Sequence[Path]) -> None:
    window, box = _placed(pig, rng, _PASTED_PIXELS)
    if any(box.shared_area(other) > 0.2 * min(box.area, other.area) for other in boxes):
        return
    mask = window.cut(pig.mask, cv2.BORDER_CONSTANT)
    dressed = recolour(window.cut(pig.picture), rng)
    if rng.random() < 0.7:
        dressed = redress(dressed, mask, rng, backgrounds)
    tile[:] = tile + (dressed - tile.astype(np.float32)) * (mask[..., None] / 255)
    boxes.append(box)


def _negative_tile(picture: Array, rng: Rng) -> Array:
    tile = somewhere_in(picture, rng, TILE, (-0.7, 1.1))
    if rng.random() < 0.4:  # Dice and felt come in every colour.
        tile = np.ascontiguousarray(tile[..., rng.permutation(3)])
    # The photos hold only pale hands, so some are darkened.
    return (255 * (tile / 255) ** rng.uniform(1.5, 3)).astype(np.uint8) if rng.random() < 0.25 else tile
