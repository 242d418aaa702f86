"""What the things on a table do to its light: shadows, a pig's glow, and its mirror image."""

from functools import lru_cache

import cv2
import numpy as np

from ...core.geometry import Array, turn_between, unit
from .chance import Rng
from .mesh import Body
from .scene import Lighting, Scene

_FLANK = np.array([(0, 4, 10)], np.float32)  # bare skin, in a pig's own frame
_SKY_RAYS = 2
_BELOW = np.array([0, 0, -0.01], np.float32)  # so that a hoof flat on the table shades it


def light_on_table(scene: Scene, floor: Array, pixel_size: float, rng: Rng) -> Array:
    """Linear RGB, for a grid of points on the table that lie about `pixel_size` apart."""
    lighting, (height, width) = scene.lighting, floor.shape[:2]
    casters = [pig.body for pig in scene.pigs] + scene.props if lighting.table_shadows else []
    light = cv2.resize(_from_sky(scene, casters, floor, pixel_size, rng), (width, height))
    lit = lamps_reaching(lighting, casters, floor.reshape(-1, 3) + _BELOW, even_scatter(height, width, rng))
    for lamp, share in zip(lighting.lamps, lit.T, strict=True):
        share = cv2.GaussianBlur(
            share.reshape(height, width), (0, 0), np.clip(lamp.spread * 3.5 / pixel_size, 0.7, 3.5)
        )
        light += cv2.merge([share * level for level in (lamp.colour * lamp.direction[2]).tolist()])
    return light


def lamps_reaching(lighting: Lighting, bodies: list[Body], points: Array, scatter: Array) -> Array:
    """For each point and lamp, whether the ray to the point's own spot on the lamp gets through."""
    lit = []
    for lamp in lighting.lamps:
        frame = turn_between(np.array([0, 0, 1.0]), lamp.direction).T.astype(np.float32)
        lit.append(
            _unblocked(bodies, points, unit(scatter @ (frame[:2] * np.float32(lamp.spread)) + frame[2]))
        )
    return np.column_stack(lit)


def mirrored_pigs(scene: Scene, floor: Array, rays: Array, rng: Rng) -> Array | float:
    if not scene.lighting.sheen or not scene.pigs:
        return 0.0
    bounced = rays * np.array([1, 1, -1], np.float32)
    hidden = 1 - _unblocked([pig.body for pig in scene.pigs], floor.reshape(-1, 3), bounced)
    image = cv2.GaussianBlur(hidden.reshape(floor.shape[:2]), (0, 0), rng.uniform(0.8, 5))
    return image[..., None] * _skin(scene) * np.float32(scene.lighting.sheen)


def shadow_casters(scene: Scene, floor: Array) -> Array:
    """For each point on the table, the first pig's own point that hides the main lamp from it, or zero."""
    coarse = cv2.resize(floor, None, fx=0.5, fy=0.5)
    points, casters = coarse.reshape(-1, 3), np.zeros_like(coarse)
    if scene.pigs and scene.lighting.table_shadows:
        pig, direction = scene.pigs[0].body, scene.lighting.lamps[0].direction.astype(np.float32)
        shaded, hit = pig.cast(points + _BELOW, np.tile(direction, (len(points), 1)))
        casters.reshape(-1, 3)[shaded] = pig.to_own(points[shaded] + hit["tfar"][:, None] * direction)
    return cv2.resize(casters, floor.shape[1::-1], interpolation=cv2.INTER_NEAREST)


def even_scatter(height: int, width: int, rng: Rng) -> Array:
    """A point in the unit disc for each pixel. Neighbours' points lie far apart, so they blur smoothly."""
    angle = rng.uniform(0, 2 * np.pi)
    cos, sin = np.cos(angle), np.sin(angle)
    return _spiral(height, width) @ np.array([[cos, sin], [-sin, cos]], np.float32)


@lru_cache(4)
def _spiral(height: int, width: int) -> Array:
    row, column = np.indices((height, width)).reshape(2, -1)
    radius = np.sqrt((column * 0.7548777 + row * 0.5698403) % 1)
    angle = 2 * np.pi * (column * 0.4142136 + row * 0.2360680)
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)]).astype(np.float32)


def _from_sky(scene: Scene, casters: list[Body], floor: Array, pixel_size: float, rng: Rng) -> Array:
    """Ambient light, at half size. Where a pig hides the sky, its lit side glows in the sky's place."""
    lighting, shape = scene.lighting, (floor.shape[0] // 2, floor.shape[1] // 2)
    spots = cv2.resize(floor, shape[::-1]).reshape(-1, 3) + _BELOW
    frame = turn_between(np.array([0, 0, 1.0]), np.array(lighting.sky)).T.astype(np.float32)
    open_and_glowing = np.zeros((len(spots), 2), np.float32)
    scatter = even_scatter(*shape, rng)
    for across in (scatter, -scatter):
        directions = (
            across @ frame[:2] + np.sqrt(1.001 - np.square(across) @ np.ones((2, 1), np.float32)) * frame[2]
        )
        directions[:, 2] = np.abs(directions[:, 2])
        free = _unblocked(casters, spots, directions)
        facing_lamp = 1 - 1.5 * directions[:, :2] @ lighting.lamps[0].direction[:2].astype(np.float32)
        open_and_glowing += np.column_stack([free, (1 - free) * np.maximum(facing_lamp, 0)]) / _SKY_RAYS
    shares = cv2.GaussianBlur(open_and_glowing.reshape(*shape, 2), (0, 0), np.clip(0.6 / pixel_size, 1, 3))
    return shares @ np.array([lighting.ambient, _skin(scene) * lighting.glow], np.float32)


def _skin(scene: Scene) -> Array:
    return scene.pigs[0].body.paint(_FLANK)[0].astype(np.float32) if scene.pigs else np.zeros(3, np.float32)


def _unblocked(bodies: list[Body], points: Array, directions: Array) -> Array:
    free = np.ones(len(points), np.float32)
    for body in bodies:
        free[body.blocks(points, directions)] = 0
    return free
