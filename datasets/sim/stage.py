"""A table under a fixed 720p webcam, with pigs that no network was trained on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from ...core.geometry import Array, Box
from ...core.pig import LENGTH
from .arrange import SCULPTS, Litter
from .camera_faults import Exposure
from .chance import Rng, log_uniform
from .compose import hides
from .lighting import random_lighting
from .mesh import Body
from .render import render
from .scene import Pig, PinholeCamera, Scene
from .sculpt import sculpt
from .surfaces import random_surface
from .trays import TrayBody, random_floor, random_make, random_tray

SIZE = (1280, 720)
PIG_PIXELS = (40, 120)
_AT_WALL = 0.4  # millimetres
_PATCH_REACH = 1.25  # pig lengths from its middle that are drawn afresh: all that the networks' crops take in


@dataclass(frozen=True, eq=False)
class Stage:
    scene: Scene
    litter: Litter
    pig_pixels: float
    exposure: Exposure
    light: Array  # of the empty table

    @classmethod
    def random(
        cls,
        rng: Rng,
        photos: Sequence[Path],
        most_tilt: float,
        tray_share: float,
        framed: bool,
        least_tilt: float = 0,
    ) -> Self:
        """A `framed` tray is wholly in view, with table around it. Any other may run out of the picture."""
        litter = Litter(rng, sculpt(SCULPTS + int(rng.integers(1000))), odd_share=0)
        pig_pixels = log_uniform(rng, PIG_PIXELS[0] * 1.08, PIG_PIXELS[1] / (1.7 if framed else 1.08))
        focal, tilt = SIZE[0] * log_uniform(rng, 0.6, 1.15), np.radians(rng.uniform(least_tilt, most_tilt))
        # A low camera stands on the table, so it is upright.
        roll = rng.normal(0, 0.07) if rng.random() < 0.8 or least_tilt else rng.uniform(0, 7)
        camera = PinholeCamera.aimed(np.zeros(3), focal * LENGTH / pig_pixels, tilt, roll, focal, SIZE)
        table, trays = random_surface(rng, photos, unseen=True), ()
        if rng.random() < tray_share:
            floor = random_floor(rng, rng.uniform(80, 170))
            while framed and not _fits(floor, camera):
                floor = random_floor(rng, rng.uniform(55, 170))
            lining = random_surface(rng, photos, unseen=True, dark_share=0.3)
            trays = (random_tray(rng, photos, floor, random_make(rng, floor), lining),)
        surfaces, walls = [table, *(tray.lining for tray in trays)], [tray.walls for tray in trays]
        return cls.of(Scene(camera, random_lighting(rng), surfaces, [], walls, trays=trays), litter, rng)

    @classmethod
    def of(cls, scene: Scene, litter: Litter, rng: Rng) -> Self:
        light = render(scene, rng).light
        pig_pixels = LENGTH * scene.camera.focal / float(np.linalg.norm(scene.camera.position))
        return cls(scene, litter, pig_pixels, Exposure.chosen_for(light, rng), light)

    @property
    def tray(self) -> TrayBody | None:
        return self.scene.trays[0] if self.scene.trays else None

    @cached_property
    def empty(self) -> Array:
        return self.exposure.develop(self.light)

    def box_of(self, pig: Pig) -> Box:
        return Box.around(self.scene.camera.project(pig.body.points(every=5)))

    def shows(self, pig: Pig) -> bool:
        """Whether it is wholly within the picture, at a size that is tested."""
        camera, box = self.scene.camera, self.box_of(pig)
        length = LENGTH * camera.focal / ((pig.body.centre - camera.position) @ camera.rotation[2])
        margin = min(box.left, box.top, SIZE[0] - box.right, SIZE[1] - box.bottom)
        return bool(margin > 0.3 * length and PIG_PIXELS[0] <= length <= PIG_PIXELS[1])

    def is_in_view(self, body: Body) -> bool:
        pixel = self.scene.camera.project(body.centre)
        return bool(((pixel > 0) & (pixel < SIZE)).all())

    def is_plain(self, body: Body) -> bool:
        """Clear of the picture's edges, and not mostly behind a wall."""
        pixel = self.scene.camera.project(body.centre)
        whole = np.minimum(pixel, SIZE - pixel).min() > self.pig_pixels
        return bool(whole) and not (self.tray and hides(self.tray.walls, body, self.scene.camera))

    def is_in_pen(self, pig: Pig) -> bool:
        """In plain view, and clear of any wall."""
        return self.is_plain(pig.body) and not self.has_escaped(pig) and self.wall_gap(pig) > _AT_WALL

    def has_escaped(self, pig: Pig) -> bool:
        """Whether its middle is beyond the wall's top edge."""
        tray = self.tray
        return bool(tray and tray.clearance(np.append(pig.body.centre[:2], tray.height * 0.99)[None]) < 0)

    def wall_gap(self, pig: Pig) -> float:
        """Millimetres, for a pig that has not escaped."""
        return self.tray.gap_to(pig.body) if self.tray else np.inf

    def with_pigs(self, pigs: list[Pig], rng: Rng) -> Array:
        picture, scene = self.empty.copy(), replace(self.scene, pigs=pigs)
        boxes = [self.box_of(pig) for pig in pigs]
        reaches = [_PATCH_REACH * max(box.span, self.pig_pixels * 0.8) for box in boxes]
        patches = [np.add(box.centre, [[-reach], [reach]]) for box, reach in zip(boxes, reaches, strict=True)]
        if len(pigs) == 2 and Box.around(patches[0]).iou(Box.around(patches[1])) > 0.2:
            patches = [np.vstack(patches)]
        for patch in patches:
            box = Box.around(np.clip(patch, 0, SIZE).astype(int))
            if min(box.width, box.height) > 8:
                self._redraw(picture, scene, box, 0.25 * min(reaches), rng)
        return picture

    def _redraw(self, picture: Array, scene: Scene, box: Box, fade: float, rng: Rng) -> None:
        left, top, right, bottom = map(int, box)
        # A real pixel averages the light that falls on it, which shows on a small pig's edges.
        camera = scene.camera.part(box, scale=max(1, 80 / self.pig_pixels))
        size, place = (right - left, bottom - top), np.s_[top:bottom, left:right]
        light = render(replace(scene, camera=camera), rng).light
        light = cv2.resize(light, size, interpolation=cv2.INTER_AREA)
        patch = replace(self.exposure, gain=self.exposure.gain[place]).develop(light)
        # The patch fades out, except at the picture's own edges.
        inside = np.ones(size[::-1], np.uint8)
        inside[0], inside[-1] = inside[0] * (top == 0), inside[-1] * (bottom == SIZE[1])
        inside[:, 0], inside[:, -1] = inside[:, 0] * (left == 0), inside[:, -1] * (right == SIZE[0])
        share = np.minimum(cv2.distanceTransform(inside, cv2.DIST_L1, 3) / np.float32(fade), 1)
        picture[place] = cv2.blendLinear(patch, picture[place], share, 1 - share)


def _fits(floor: Array, camera: PinholeCamera) -> bool:
    """With its wall, and wide enough for two pigs to land in."""
    rim = np.column_stack(
        [floor * (1 + 15 / np.linalg.norm(floor, axis=1))[:, None], np.full(len(floor), 25)]
    )
    pixels, narrowest = camera.project(rim), np.linalg.norm(floor + np.roll(floor, 1, axis=0), axis=1).min()
    return bool(((pixels > 0) & (pixels < SIZE)).all() and narrowest > 85)
