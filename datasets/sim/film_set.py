"""The camera's side of a simulated game: it draws what lies and moves on the stage, frame by frame."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from ...core.frames import Frame
from ...core.geometry import Array
from .chance import Rng
from .lighting import random_lighting
from .mesh import Body
from .scene import Pig
from .sprites import Sprite
from .stage import SIZE, Stage

Draw = Callable[[Array, float], object]  # draws on a picture what moves, so many seconds into a shot


class FilmSet:
    def __init__(self, stage: Stage, rng: Rng, rate: int, dropped_share: float) -> None:
        self.stage, self.time, self.pigs = stage, 0.0, list[Pig]()
        self.shutter = min(1 / rate, rng.uniform(1 / 120, 1 / 30))
        # The camera's state: its exposure, how far it is out of focus, and how far it has been knocked.
        self.gain, self.blur, self.knock = 1.0, 0.0, np.zeros(2)
        self._rng, self._rate, self._dropped_share, self._frames = rng, rate, dropped_share, 0
        self._softness, self._other_stage = rng.uniform(0.5, 0.5 + stage.pig_pixels / 70), None
        noise = rng.normal(0, rng.uniform(0.5, 4), (SIZE[1] + 64, SIZE[0], 3))
        self._noise, self._table = np.rint(noise + 128).astype(np.uint8), stage.empty

    def lay(self, pigs: list[Pig]) -> None:
        """These lie still from now on."""
        self.pigs, self._table = pigs, self.stage.with_pigs(pigs, np.random.default_rng(0))

    def switch_light(self) -> None:
        lighting = random_lighting(self._rng)
        other = self._other_stage or Stage.of(
            replace(self.stage.scene, lighting=lighting), self.stage.litter, self._rng
        )
        self.stage, self._other_stage = other, self.stage
        self.lay(self.pigs)

    def pixel_of(self, point: Array) -> Array:
        return self.stage.scene.camera.project(point)

    def sprite(self, body: Body, pixels: float) -> Sprite:
        scene, (x, y) = self.stage.scene, np.clip(self.pixel_of(body.centre), 0, np.subtract(SIZE, 1))
        gain, rng = self.stage.exposure.gain[int(y), int(x)], np.random.default_rng(0)
        behind = scene.props if body.mesh.radius < 30 else ()
        return Sprite.of(body, scene.camera, scene.lighting, rng, int(pixels), gain, behind)

    def draw_moving(self, picture: Array, path: Callable[[float], Body], time: float) -> None:
        body = path(time)
        pixel = self.pixel_of(body.centre)
        if (np.abs(pixel - np.divide(SIZE, 2)) < np.divide(SIZE, 2) + self.stage.pig_pixels).all():
            streak = pixel - self.pixel_of(path(time - self.shutter).centre)
            sharpness = 0.5 if np.linalg.norm(streak) > 8 else 1.2
            self.sprite(body, self.stage.pig_pixels * sharpness).lay_on(picture, streak.clip(-150, 150))

    def shoot(self, seconds: float, draw: Draw | None = None) -> Iterator[Frame]:
        start, self.time = self.time, self.time + seconds
        while (time := self._frames / self._rate) < self.time:
            self._frames += 1
            if self._frames == 1 or self._rng.random() >= self._dropped_share:
                picture = self._table.copy()
                if draw:
                    draw(picture, time - start)
                yield Frame(self._through_camera(picture), time)

    def _through_camera(self, picture: Array) -> Array:
        if self.knock.any():
            shift = np.column_stack([np.eye(2), self.knock])
            picture = cv2.warpAffine(picture, shift, SIZE, borderMode=cv2.BORDER_REPLICATE)
        picture = cv2.GaussianBlur(picture, (0, 0), self._softness + self.blur)
        return cv2.addWeighted(picture, self.gain, self._noise[self._rng.integers(64) :][: SIZE[1]], 1, -128)
