"""The table during a simulated game: it draws what lies and moves on the stage, frame by frame."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ...core.frames import Frame
from ...core.geometry import Array
from .chance import Rng
from .feed import WebcamFeed
from .lighting import random_lighting
from .mesh import Body
from .scene import Pig
from .sprites import Sprite
from .stage import SIZE, Stage

Draw = Callable[[Array, float], object]  # draws on a picture what moves, so many seconds into a shot


class FilmSet:
    def __init__(self, stage: Stage, feed: WebcamFeed, rng: Rng, rate: int, dropped_share: float) -> None:
        self.stage, self.feed, self.time, self.pigs = stage, feed, 0.0, list[Pig]()
        self.shutter = min(1 / rate, rng.uniform(1 / 120, 1 / 30))
        self._rng, self._rate, self._dropped_share, self._frames = rng, rate, dropped_share, 0
        self._table, self._other_stage = stage.empty, None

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
        """In the ideal picture, before the feed distorts it."""
        return self.stage.scene.camera.project(point)

    def depth_of(self, point: Array) -> float:
        camera = self.stage.scene.camera
        return float((point - camera.position) @ camera.rotation[2])

    def is_in_view(self, body: Body) -> bool:
        pixel = self.feed.pixels_of(self.pixel_of(body.centre), self.time)
        return bool(((pixel > 0) & (pixel < SIZE)).all())

    def sprite(self, body: Body, pixels: float, behind_walls: bool = True) -> Sprite:
        scene, (x, y) = self.stage.scene, np.clip(self.pixel_of(body.centre), 0, np.subtract(SIZE, 1))
        gain, rng = self.stage.exposure.gain[int(y), int(x)], np.random.default_rng(0)
        behind = scene.props if behind_walls else ()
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
            dropped = self._frames > 1 and self._rng.random() < self._dropped_share
            if not dropped and not self.feed.loses(time):
                picture = self._table
                if draw:
                    draw(picture := picture.copy(), time - start)
                yield Frame(self.feed.picture(picture, time), time)

    def wait(self, seconds: float) -> Iterator[Frame]:
        """Players wait for the screen, so the time for which the feed is frozen doesn't count."""
        while seconds > 0:
            yield from self.shoot(0.05)
            seconds -= 0.05 * (not self.feed.loses(self.time))
