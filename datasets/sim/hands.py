"""A player's hand in a simulated game: how it is drawn, and the paths that it takes."""

from copy import copy
from dataclasses import dataclass, replace

import cv2
import numpy as np

from ...core.geometry import Array, turn_about_z, unit
from . import props
from .arrange import UP, moved
from .chance import Rng
from .film_set import FilmSet
from .sprites import Sprite
from .stage import SIZE


@dataclass(frozen=True, eq=False)
class Path:
    """Eases from one point of the picture to the next."""

    times: Array
    points: Array

    @classmethod
    def through(cls, start: Array, *legs: tuple[float, Array]) -> "Path":
        """Each leg is its seconds, and where it ends."""
        return cls(np.cumsum([0, *(leg[0] for leg in legs)]), np.array([start, *(leg[1] for leg in legs)]))

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    def at(self, time: float) -> Array:
        leg = min(max(int(np.searchsorted(self.times, time)), 1), len(self.times) - 1)
        share = np.clip((time - self.times[leg - 1]) / (self.times[leg] - self.times[leg - 1] + 1e-9), 0, 1)
        return self.points[leg - 1] + (self.points[leg] - self.points[leg - 1]) * share**2 * (3 - 2 * share)

    def draw(self, sprite: Sprite, picture: Array, time: float, shutter: float) -> None:
        sprite.moved(self.at(time)).lay_on(picture, (self.at(time) - self.at(time - shutter)).clip(-80, 80))


class Hand:
    """Drawn once, and slid across the picture by its fingertips, or by its palm."""

    def __init__(
        self, film: FilmSet, rng: Rng, height: float, by_palm: bool = False, palm_up: bool = False
    ) -> None:
        self._film, heading = film, rng.uniform(0, 2 * np.pi)
        self.heading = turn_about_z(heading)[:, 0]  # of the fingers, on the table
        body = props.hand(rng)
        roll = turn_about_z(np.pi * palm_up + rng.normal(0, 0.25))[[2, 0, 1]][:, [2, 0, 1]]
        body = replace(body, rotation=turn_about_z(heading) @ roll, position=np.zeros(3))
        vertices = body.mesh.vertices
        tips = vertices[np.argsort(vertices[:, 2] * 0.5 - vertices[:, 0])[:150]].mean(axis=0)
        grip = body.rotation @ (np.array([15, 0, 0]) if by_palm else tips)
        body = moved(body, UP * (height - body.points()[:, 2].min()) - grip * (1, 1, 0))
        grip = UP * (grip[2] + body.position[2])
        self._sprite = film.sprite(body, 330).moved(-film.pixel_of(grip))
        self._back = unit(film.pixel_of(grip - self.heading * 30) - film.pixel_of(grip))

    def out_of_view(self, point: Array) -> Array:
        """Drawn back from there."""
        room = np.where(self._back > 0, SIZE - point, point) + 4.5 * self._film.stage.pig_pixels
        return point + self._back * (room / (np.abs(self._back) + 1e-6)).min()

    def draw(self, picture: Array, path: Path, time: float) -> None:
        path.draw(self._sprite, picture, time, self._film.shutter)

    def is_near(self, offset: Array, reach: float) -> bool:
        """Whether it covers anything within `reach` pixels of that offset from its grip."""
        to_picture = self._sprite.to_picture
        covered = (
            np.argwhere(self._sprite.layers[::3, ::3, 3])[:, ::-1] * 3 @ to_picture[:, :2].T
            + to_picture[:, 2]
        )
        return bool(np.abs(covered - offset).max(axis=1).min() < reach)

    def only_shadow(self, depth: float, softness: float) -> "Hand":
        """The shadow that it would cast from out of view."""
        layers = np.zeros_like(self._sprite.layers)
        layers[..., 4] = cv2.GaussianBlur(self._sprite.layers[..., 3], (0, 0), softness) * depth
        shadow = copy(self)
        shadow._sprite = Sprite(layers, self._sprite.to_picture)
        return shadow
