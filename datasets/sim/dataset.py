"""Writing simulated pictures and their exact labels to a folder. docs/simulator.md has the format."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

import cv2
import numpy as np

from ...core.cores import side_by_side
from ...core.errors import HogEyeError
from ...core.files import replacing
from ...core.geometry import Array, Box, view_turn
from ...core.photos import photos_in
from ...core.pig import LENGTH, MIDDLE
from ...core.progress import Progress, silent
from ...rules.hogs import Pose
from .. import yolo
from ..folders import claim
from .arrange import UP
from .camera_faults import Exposure, degrade
from .compose import close_up, contact_view, pose_view, whole_view
from .render import Render, render
from .scene import Scene
from .tray_views import tray_view

_SUFFIXES = {"images": ".jpg", "labels": ".txt", "masks": ".png", "points": ".png", "truth": ".json"}
# A pig with less of its box in view than this is left out of the YOLO labels.
_LEAST_IN_VIEW = 0.25


@dataclass(frozen=True)
class Recipe:
    """With the pictures' numbers, this fixes every pixel of a dataset."""

    seed: int
    size: tuple[int, int]
    pig_pixels: tuple[float, float] = (30, 500)
    # All but the first are left sharp, since training degrades them afresh.
    framing: Literal["whole", "close", "contact", "pose", "tray"] = "whole"
    backgrounds: tuple[Path, ...] = ()


def file_of(folder: Path, kind: str, number: int) -> Path:
    return folder / kind / "train" / f"{number:06}{_SUFFIXES[kind]}"


def background_photos(folders: Sequence[Path]) -> list[Path]:
    photos = []
    for folder in folders:
        if not (found := photos_in(folder)):
            raise HogEyeError(f"{folder}: no photos there")
        photos += found
    return photos


def simulate(folder: Path, recipe: Recipe, count: int, progress: Progress = silent) -> None:
    """Make pictures 0 to `count` - 1. Those that the folder already has are kept."""
    photos = background_photos(recipe.backgrounds)
    claim(folder, asdict(recipe) | {"backgrounds": [photo.name for photo in photos]})
    for kind in _SUFFIXES:
        file_of(folder, kind, 0).parent.mkdir(parents=True, exist_ok=True)
    yolo.write_description(folder, list(Pose), "images/train", "images/train")
    missing = [number for number in range(count) if not file_of(folder, "truth", number).exists()]
    with side_by_side(partial(_write_picture, folder, recipe, photos), missing) as written:
        for done, _ in enumerate(written, count - len(missing) + 1):
            progress(f"Rendering {folder.name}", done, count)


def _write_picture(folder: Path, recipe: Recipe, photos: Sequence[Path], number: int) -> None:
    rng = np.random.default_rng([recipe.seed, number])
    if recipe.framing == "whole":
        scene = whole_view(rng, photos, recipe.size, recipe.pig_pixels)
    elif recipe.framing == "tray":
        scene = tray_view(rng, photos, recipe.size)
    else:
        scene = {"close": close_up, "contact": contact_view, "pose": pose_view}[recipe.framing](
            rng, photos, recipe.size[0]
        )
    drawn = render(scene, rng)
    picture = Exposure.chosen_for(drawn.light, rng).develop(drawn.light)
    if recipe.framing == "whole":
        pig_pixels = LENGTH * scene.camera.focal / np.linalg.norm(scene.camera.position)
        picture = degrade(picture, rng, most_blur=float(np.clip(pig_pixels / 35, 0.4, 3)))
    mask = drawn.owner * (drawn.owner <= len(scene.pigs))
    points = cv2.transform(
        drawn.own_points, np.column_stack([np.eye(3), LENGTH / 2 - np.array(MIDDLE)]) * 255 / LENGTH
    )
    points = np.clip(points, 1, 255) * ((drawn.owner == mask) & (drawn.own_points[..., 0] != 0))[..., None]
    for kind, pixels in (("images", picture), ("masks", mask), ("points", points.astype(np.uint8))):
        write_image(file_of(folder, kind, number), pixels)
    truth = _truth(scene, drawn)
    labelled = [hog for hog in truth["hogs"] if hog["in_view"] >= _LEAST_IN_VIEW]
    boxes = [(list(Pose).index(hog["pose"]), Box(*hog["box"])) for hog in labelled]
    yolo.write_labels(file_of(folder, "labels", number), boxes, *scene.camera.size)
    # The truth marks the picture as done, so it comes last and all at once.
    with replacing(file_of(folder, "truth", number)) as unfinished:
        unfinished.write_text(json.dumps(truth))


def write_image(path: Path, pixels: Array) -> None:
    path.write_bytes(cv2.imencode(path.suffix, pixels)[1].tobytes())


def _truth(scene: Scene, drawn: Render) -> dict[str, Any]:
    camera, hogs = scene.camera, []
    for number, pig in enumerate(scene.pigs, 1):
        box = Box.of_mask(drawn.owner == number)
        whole = Box.around(camera.project(pig.body.points(every=5)))
        to_view = view_turn(camera.rotation @ (pig.body.centre - camera.position)).T @ camera.rotation
        hogs.append(
            {
                "pose": pig.pose,
                "box": box,
                "in_view": round(min(box.area / whole.area, 1.0), 3) if box else 0.0,
                "rotation": (to_view @ pig.body.rotation).round(4).tolist(),
                "table_normal": (to_view @ UP).round(4).tolist(),
            }
        )
    return {
        "hogs": hogs,
        "contact": scene.contact,
        "gap": None if scene.gap is None else round(scene.gap, 2),
        "trays": [
            {
                "floor": camera.project(np.pad(tray.floor, ((0, 0), (0, 1)))).round(2).tolist(),
                "mouth": camera.project(tray.mouth).round(2).tolist(),
            }
            for tray in scene.trays
        ],
        "focal": round(float(camera.focal), 1),
    }
