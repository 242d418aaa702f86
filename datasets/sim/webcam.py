"""Games under a fixed webcam, for testing: a picture of each throw at rest, with pigs never trained on."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from ...core.geometry import Array, Box
from ...core.pig import LENGTH
from ...core.progress import Progress, silent
from ...rules.hogs import RESTING_POSES, Contact
from ...rules.odds import POSE_SHARES, TOUCHING_SHARE
from ..folders import claim
from ..labelled import LIST_FILE, write_list
from . import props
from .arrange import SCULPTS, Litter, gap_between
from .camera_faults import Exposure, degrade
from .chance import Rng, log_uniform
from .compose import hides
from .dataset import background_photos, write_image
from .lighting import random_lighting
from .paint import any_colour
from .render import render
from .scene import Camera, Pig, Scene
from .sculpt import sculpt
from .surfaces import random_surface

THROWS_IN_A_GAME = 50
PIG_PIXELS = (40, 120)
_SIZE = (1280, 720)
_LEAST_GAP = 0.5  # millimetres: any closer, and two placed pigs may be inside each other
_PATCH_REACH = 1.25  # pig lengths from its middle that are drawn afresh: all that the networks' crops take in


@dataclass(frozen=True)
class Games:
    seed: int
    equal_poses: bool = False  # or else at Kern's frequencies
    backgrounds: tuple[Path, ...] = ()


def simulate_games(folder: Path, games: Games, throws: int, progress: Progress = silent) -> None:
    """A folder for each game, with its pictures and their list. Games that are there already are kept."""
    photos = background_photos(games.backgrounds)
    claim(folder, asdict(games) | {"backgrounds": [photo.name for photo in photos], "throws": throws})
    for number, first in enumerate(range(0, throws, THROWS_IN_A_GAME)):
        last, place = min(first + THROWS_IN_A_GAME, throws), folder / f"game{number:03}"
        if not (place / LIST_FILE).exists():
            place.mkdir(exist_ok=True)
            game = _Game(np.random.default_rng([games.seed, number]), photos, games.equal_poses)
            write_list(
                place,
                {f"{throw:02}.jpg": game.throw(place / f"{throw:02}.jpg") for throw in range(last - first)},
            )
        progress("Rendering throws", last, throws)


class _Game:
    """One camera, table, light and pair of pigs."""

    def __init__(self, rng: Rng, photos: Sequence[Path], equal_poses: bool) -> None:
        self._rng, self._shares = rng, None if equal_poses else [POSE_SHARES[pose] for pose in RESTING_POSES]
        self._litter = Litter(rng, sculpt(SCULPTS + int(rng.integers(1000))), odd_share=0)
        self._length = log_uniform(rng, PIG_PIXELS[0] * 1.08, PIG_PIXELS[1] / 1.08)
        self._stage = _stage(rng, photos, self._length)
        light = render(self._stage, rng).light
        self._exposure = Exposure.chosen_for(light, rng)
        self._empty = self._exposure.develop(light)
        self._optics_seed = int(rng.integers(2**31))

    def throw(self, path: Path) -> dict[str, object]:
        pigs, contact = self._landing()
        scene, picture = replace(self._stage, pigs=pigs), self._empty.copy()
        boxes = [Box.around(scene.camera.project(pig.body.points(every=5))) for pig in pigs]
        for box in boxes:
            self._redraw(picture, scene, box)
        optics = np.random.default_rng(self._optics_seed)
        write_image(path, degrade(picture, optics, most_blur=self._length / 35, shake_share=0))
        return {
            "poses": [pig.pose for pig in pigs],
            "boxes": np.round(boxes).astype(int).tolist(),
            "contact": contact,
        }

    def _landing(self) -> tuple[list[Pig], Contact]:
        poses = [RESTING_POSES[index] for index in self._rng.choice(len(RESTING_POSES), 2, p=self._shares)]
        touching, camera = self._rng.random() < TOUCHING_SHARE, self._stage.camera
        while True:
            spots = camera.on_table(camera.rays(self._rng.uniform(0, _SIZE, (2, 2))))[0]
            if not all(map(self._is_in_pen, spots)):
                continue
            first, second = (
                self._litter.resting(spot, pose) for spot, pose in zip(spots, poses, strict=True)
            )
            if any(hides(wall, pig.body, camera) for wall in self._stage.props for pig in (first, second)):
                continue
            if touching:
                second = self._litter.beside(first, second, 0)
                if self._is_in_pen(second.body.centre * (1, 1, 0)):
                    return [first, second], Contact.TOUCHING
            elif (
                np.linalg.norm(spots[0] - spots[1]) > 1.3 * LENGTH
                or gap_between(first.body, second.body) > _LEAST_GAP
            ):
                return [first, second], Contact.APART

    def _is_in_pen(self, spot: Array) -> bool:
        """Wholly in view, clear of the walls, and of a size within the range."""
        camera, around = (
            self._stage.camera,
            spot + np.array([(1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0)]) * 20,
        )
        pixels = camera.project(np.vstack([around, np.add(spot, (0, 0, LENGTH))]))
        length = LENGTH * camera.focal / ((spot - camera.position) @ camera.rotation[2])
        in_view = ((pixels > 0) & (pixels < _SIZE)).all() and PIG_PIXELS[0] <= length <= PIG_PIXELS[1]
        return bool(in_view and self._stage.surfaces[-1].covers(*around.T[:2]).all())

    def _redraw(self, picture: Array, scene: Scene, pig: Box) -> None:
        reach = _PATCH_REACH * max(pig.span, self._length * 0.8)
        left, top = np.maximum(np.subtract(pig.centre, reach), 0).astype(int).tolist()
        right, bottom = np.minimum(np.add(pig.centre, reach), _SIZE).astype(int).tolist()
        # A real pixel averages the light that falls on it, which shows on a small pig's edges.
        camera = scene.camera.part(Box(left, top, right, bottom), scale=max(1, 90 / self._length))
        size, place = (right - left, bottom - top), np.s_[top:bottom, left:right]
        light = cv2.resize(
            render(replace(scene, camera=camera), self._rng).light, size, interpolation=cv2.INTER_AREA
        )
        patch = replace(self._exposure, gain=self._exposure.gain[place]).develop(light)
        # The patch fades out, except at the picture's own edges.
        inside = np.ones(size[::-1], np.uint8)
        inside[0], inside[-1] = inside[0] * (top == 0), inside[-1] * (bottom == _SIZE[1])
        inside[:, 0], inside[:, -1] = inside[:, 0] * (left == 0), inside[:, -1] * (right == _SIZE[0])
        share = np.minimum(cv2.distanceTransform(inside, cv2.DIST_L1, 3) / np.float32(0.25 * reach), 1)
        picture[place] = cv2.blendLinear(patch, picture[place], share, 1 - share)


def _stage(rng: Rng, photos: Sequence[Path], pig_pixels: float) -> Scene:
    focal = _SIZE[0] * log_uniform(rng, 0.6, 1.15)
    roll = rng.normal(0, 0.07) if rng.random() < 0.8 else rng.uniform(0, 7)
    tilt = np.radians(rng.uniform(0, 50))
    camera = Camera.aimed(np.zeros(3), focal * LENGTH / pig_pixels, tilt, roll, focal, _SIZE)
    surfaces, walls, floor = [random_surface(rng, photos, unseen=True)], [], None
    if rng.random() < 0.7:
        floor = props.tray_floor(rng)
        surfaces.append(random_surface(rng, photos, floor, unseen=True))
        walls.append(props.tray_walls(floor, any_colour(rng), rng))
    return Scene(camera, random_lighting(rng), surfaces, [], walls, tray=floor)
