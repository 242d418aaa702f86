"""A player's hand in a simulated game: how it is drawn, what it carries, and the paths that it takes."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Literal, Self

import cv2
import numpy as np

from ...core.geometry import Array, Box, turn_about_z, unit
from ..script import LOW_CAMERA
from . import props
from .arrange import UP, moved
from .chance import Rng
from .film_set import FilmSet
from .mesh import Body, Mesh
from .sprites import Sprite
from .stage import SIZE

# How a hand holds pigs: in its fingertips, hidden under its palm, or in plain sight on its open palm.
Grip = Literal["fingers", "under", "open"]
_WRIST = -50  # millimetres along the hand, from the middle of its palm
_ARM = 570  # millimetres from the wrist, so that its end is never in view
ON_PALM = 21  # millimetres from the middle of an open palm up to that of a pig that lies on it


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Eases from one point over the table to the next."""

    times: Array
    points: Array

    @classmethod
    def through(cls, start: Array, *legs: tuple[float, Array]) -> Self:
        """Each leg is its seconds, and where it ends."""
        return cls(np.cumsum([0, *(leg[0] for leg in legs)]), np.array([start, *(leg[1] for leg in legs)]))

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    def at(self, time: float) -> Array:
        leg = min(max(int(np.searchsorted(self.times, time)), 1), len(self.times) - 1)
        share = np.clip((time - self.times[leg - 1]) / (self.times[leg] - self.times[leg - 1] + 1e-9), 0, 1)
        return self.points[leg - 1] + (self.points[leg] - self.points[leg - 1]) * share**2 * (3 - 2 * share)

    def shifted(self, offset: Array) -> Self:
        return replace(self, points=self.points + offset)


class Puppet:
    """A thing that is rendered once, and then slid across the picture and scaled by its distance."""

    def __init__(self, film: FilmSet, sprite: Sprite, anchor: Array) -> None:
        self._film, self._depth = film, film.depth_of(anchor)
        self._sprite = sprite.moved(-film.pixel_of(anchor))

    @classmethod
    def of(cls, film: FilmSet, body: Body, behind_walls: bool = True) -> "Puppet":
        return Puppet(film, film.sprite(body, film.stage.pig_pixels, behind_walls), body.centre)

    def draw(self, picture: Array, path: Trajectory, time: float) -> None:
        film, point = self._film, path.at(time)
        streak = film.pixel_of(point) - film.pixel_of(path.at(time - film.shutter))
        self._sprite_at(point).lay_on(picture, streak.clip(-80, 80))

    def _sprite_at(self, point: Array) -> Sprite:
        scale = self._depth / max(self._film.depth_of(point), self._depth / 2)
        return self._sprite.moved(self._film.pixel_of(point), np.eye(2) * scale)


Carried = Sequence[tuple[Puppet, Trajectory]]


class Hand(Puppet):
    """Its position is that of its grip: between the fingertips, or the middle of the palm."""

    def __init__(self, film: FilmSet, rng: Rng, grip: Grip) -> None:
        is_low = film.stage.scene.camera.tilt >= LOW_CAMERA[0]
        # Nobody reaches through a low camera, so its players sit opposite it or to its sides.
        angle = rng.uniform(-np.pi - 0.15, 0.15) if is_low else rng.uniform(0, 2 * np.pi)
        self.grip, self.heading = grip, turn_about_z(angle)[:, 0]  # of the fingers, on the table
        self.across = np.cross(UP, self.heading)
        rise = rng.uniform(0.4, 0.6) if is_low else 0.1
        self._back = unit(UP * rise - self.heading)
        droop = 0.4 * (grip == "fingers")
        body = _posed(props.hand(rng), np.pi * (grip == "open") + rng.normal(0, 0.25), droop, rise)
        vertices = body.mesh.vertices
        tips = vertices[np.argmin(vertices[:, 2] - 0.3 * vertices[:, 0])] + UP * 3
        held = tips if grip == "fingers" else np.array([15, 0, 0])
        # The grip's height with the hand on the table.
        self.lowest = 8.0 if grip == "fingers" else float(held[2] - vertices[:, 2].min()) + 3
        anchor = UP * (self.lowest + (0 if grip == "fingers" else 20))
        body = moved(replace(body, rotation=turn_about_z(angle)), anchor - turn_about_z(angle) @ held)
        body, span = _trimmed(body, film)
        super().__init__(film, film.sprite(body, min(span / 3, 520), behind_walls=False), anchor)
        cover, shade = self._sprite.layers[::2, ::2, 3], self._sprite.layers[::2, ::2, 4]
        self._covered, self._shaded = (
            np.argwhere(part)[:, ::-1] * 2 for part in (cover, cover | (shade > 25))
        )

    def over(self, point: Array, height: float = 0) -> Array:
        """Its position over that point: as low as it goes, or at `height` if that is more."""
        return np.append(point[:2], max(self.lowest, height))

    def out_of_view(self, point: Array) -> Array:
        """Drawn back from there, until its shadow has gone too."""
        margin = 0.5 * self._film.stage.pig_pixels
        for _ in range(60):
            point = point + self._back * 25
            if (
                not (
                    np.abs(self._pixels_at(point, self._shaded) - np.divide(SIZE, 2))
                    < np.divide(SIZE, 2) + margin
                )
                .all(1)
                .any()
            ):
                break
        return point

    def draw_carrying(self, picture: Array, path: Trajectory, time: float, carried: Carried) -> None:
        hand = [(self, path)]
        for puppet, its_path in [*hand, *carried] if self.grip == "open" else [*carried, *hand]:
            puppet.draw(picture, its_path, time)

    def hides(self, point: Array, body: Body) -> bool:
        """Whether, from there, it covers any of a pig."""
        if body.centre[2] > point[2]:
            return False
        distances = np.linalg.norm(
            self._pixels_at(point, self._covered) - self._film.pixel_of(body.centre), axis=1
        )
        return bool(distances.min() < 0.5 * self._film.stage.pig_pixels)

    def only_shadow(self, depth: float, softness: float) -> Self:
        """The shadow that it would cast from out of view."""
        layers = np.zeros_like(self._sprite.layers)
        layers[..., 4] = cv2.GaussianBlur(self._sprite.layers[..., 3], (0, 0), softness) * depth
        shadow = copy(self)
        shadow._sprite = Sprite(layers, self._sprite.to_picture)
        return shadow

    def _pixels_at(self, point: Array, part: Array) -> Array:
        to_picture = self._sprite_at(point).to_picture
        return part @ to_picture[:, :2].T + to_picture[:, 2]


def _posed(hand: Body, roll: float, droop: float, rise: float) -> Body:
    """Rolled about its own length. From the wrist, the hand slopes down and the arm up."""
    turn, mesh = turn_about_z(roll)[[2, 0, 1]][:, [2, 0, 1]], hand.mesh
    vertices = mesh.vertices @ turn.T
    ahead, arm = np.maximum(vertices[:, :1] - _WRIST, 0), np.maximum(_WRIST - vertices[:, :1], 0)
    stretch = _ARM / arm.max()
    vertices += arm * (1 - stretch, 0, rise * stretch) - ahead * UP * droop
    posed = Mesh(vertices, mesh.faces, mesh.shading[:, :3] @ turn.T, mesh.shading[:, 3])
    return replace(hand, mesh=posed, position=np.zeros(3))


def _trimmed(hand: Body, film: FilmSet) -> tuple[Body, float]:
    """Without the part of the arm that is far out of the picture or past the lens; and its span in pixels."""
    mesh, pixels = hand.mesh, film.pixel_of(hand.points())
    kept = np.linalg.norm(pixels - np.divide(SIZE, 2), axis=1) < SIZE[0]
    faces = (np.cumsum(kept) - 1)[mesh.faces[kept[mesh.faces].all(axis=1)]]
    trimmed = Mesh(mesh.vertices[kept], faces, mesh.shading[kept, :3], mesh.shading[kept, 3])
    return replace(hand, mesh=trimmed), Box.around(pixels[kept]).span
