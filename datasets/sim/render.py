"""Ray tracing: a scene becomes linear light, and a record of what each pixel shows."""

from dataclasses import dataclass

import cv2
import numpy as np

from ...core.geometry import Array, unit
from .chance import Rng
from .mesh import Body
from .scene import Lighting, Scene

_LIFT = 0.15  # keeps a ray from hitting the surface that it leaves
_FLANK = np.array([(0, 4, 10)], np.float32)  # bare skin, in a pig's own frame


@dataclass(frozen=True, eq=False)
class Render:
    light: Array  # linear RGB
    owner: Array  # 0 for the table, then the pigs from 1, then the props
    own_points: Array  # the point seen, in its owner's frame


def render(scene: Scene, rng: Rng) -> Render:
    width, height = scene.camera.size
    pixels = np.dstack(np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32)))
    rays = scene.camera.rays(pixels.reshape(-1, 2) + np.float32(0.5))
    points, depth = scene.camera.on_table(rays)
    bodies = [pig.body for pig in scene.pigs] + scene.props
    light, table_colour = _shade_table(scene, bodies, points.reshape(height, width, 3), rng)

    owner = np.zeros(len(rays), np.uint8)
    shading = np.zeros((len(rays), 4), np.float32)
    origins = np.tile(scene.camera.position.astype(np.float32), (len(rays), 1))
    for number, body in enumerate(bodies, 1):
        indices, hit = body.cast(origins, rays)
        nearer = hit["tfar"] < depth[indices]
        weights = np.column_stack([1 - hit["u"] - hit["v"], hit["u"], hit["v"]])[nearer]
        corners = body.mesh.shading.take(body.mesh.faces.take(hit["primID"][nearer], axis=0), axis=0)
        indices = indices[nearer]
        owner[indices], depth[indices] = number, hit["tfar"][nearer]
        shading[indices] = (weights[:, None] @ corners)[:, 0]

    seen = np.flatnonzero(owner)
    own_points = np.zeros_like(points)
    if len(seen):
        points = origins[seen] + rays[seen] * depth[seen, None]
        normals, colours = shading[seen, :3], np.empty_like(points)
        for number, body in enumerate(bodies, 1):
            mine = np.flatnonzero(owner[seen] == number)
            own = own_points[seen[mine]] = body.to_own(points[mine])
            normals[mine], colours[mine] = unit(normals[mine] @ body.rotation.T), body.paint(own)
        finish = np.array([(body.gloss, body.softness) for body in bodies], np.float32)[owner[seen] - 1]
        lit = _lamp_light(scene.lighting, bodies, points + normals * _LIFT, rng)
        lit = _smooth_within(lit, seen, (height, width))
        light.reshape(-1, 3)[seen] = _shade_bodies(
            scene.lighting, table_colour, colours, normals, shading[seen, 3:], finish, rays[seen], lit
        )
    return Render(light, owner.reshape(height, width), own_points.reshape(height, width, 3))


def _shade_table(scene: Scene, bodies: list[Body], points: Array, rng: Rng) -> tuple[Array, Array]:
    height, width = points.shape[:2]
    x, y = np.ascontiguousarray(points[..., 0]), np.ascontiguousarray(points[..., 1])
    pixel_size = float(np.linalg.norm(points[height // 2, width // 2] - points[height // 2, width // 2 - 1]))
    colours = scene.surfaces[0].colours(x, y, pixel_size)
    for surface in scene.surfaces[1:]:
        if (covered := surface.covers(x, y)).any():
            cv2.copyTo(surface.colours(x, y, pixel_size), covered.view(np.uint8), colours)

    # Shadows are soft, so they are traced at half size.
    coarse = cv2.resize(points, (width // 2, height // 2))
    spots = coarse.reshape(-1, 3)
    spots[:, 2] = -0.01
    casters = bodies if scene.lighting.table_shadows else []
    sky = (
        sum(_unblocked(casters, spots, _sky_directions(scene.lighting, len(spots), rng)) for _ in range(3))
        / 3
    )
    light = cv2.GaussianBlur(np.reshape(sky, coarse.shape[:2]), (0, 0), np.clip(0.6 / pixel_size, 0.9, 3))
    skin = scene.pigs[0].body.paint(_FLANK)[0] if scene.pigs else 0
    light = light[..., None] * scene.lighting.ambient + (1 - light[..., None]) * skin * scene.lighting.glow
    lit = _lamp_light(scene.lighting, casters, spots, rng)
    for lamp, share in zip(scene.lighting.lamps, lit.T, strict=True):
        blur = np.clip(lamp.spread * 3 / pixel_size, 0.55, 4)
        share = cv2.GaussianBlur(share.reshape(coarse.shape[:2]), (0, 0), blur)
        light += share[..., None] * (lamp.colour * lamp.direction[2])
    return colours * cv2.resize(light.astype(np.float32), (width, height)), np.array(cv2.mean(colours)[:3])


def _shade_bodies(
    lighting: Lighting,
    table_colour: Array,
    colours: Array,
    normals: Array,
    openness: Array,
    finish: Array,
    rays: Array,
    lit: Array,
) -> Array:
    gloss, softness = finish[:, :1], finish[:, 1:]
    on_table = lighting.ambient + sum(lamp.colour * lamp.direction[2] for lamp in lighting.lamps)
    from_sky = lighting.ambient * (0.52 + 0.48 * normals @ lighting.sky)[:, None]
    from_table = lighting.bounce * on_table * table_colour * (0.5 - 0.5 * normals[:, 2:])
    diffuse = (from_sky + from_table) * openness**1.5
    shine = np.zeros_like(colours)
    for lamp, share in zip(lighting.lamps, lit.T, strict=True):
        wrap = 0.3 * softness
        facing = np.maximum((normals @ lamp.direction)[:, None] + wrap, 0) / (1 + wrap)
        diffuse += facing * share[:, None] * (0.5 + 0.5 * openness) * lamp.colour
        mirror = np.maximum(np.einsum("ij,ij->i", normals, unit(lamp.direction - rays)), 0)
        shine += (mirror ** (10 + 0.6 / (lamp.spread**2 + 0.01)) * share)[:, None] * lamp.colour
    # Light that has soaked through the body fills its shadows, and deepens their colour.
    soaked = (
        softness * 0.3 * np.maximum(on_table - diffuse, 0) * colours / (colours.max(axis=1)[:, None] + 0.1)
    )
    return colours * (diffuse + soaked * openness) + shine * gloss


def _lamp_light(lighting: Lighting, bodies: list[Body], points: Array, rng: Rng) -> Array:
    """For each point and lamp, whether a ray to a random spot on the lamp gets through."""
    lit = []
    for lamp in lighting.lamps:
        jitter = (rng.random(points.shape, np.float32) - 0.5) * (2 * lamp.spread)
        lit.append(_unblocked(bodies, points, unit(jitter + lamp.direction.astype(np.float32))))
    return np.column_stack(lit)


def _unblocked(bodies: list[Body], points: Array, directions: Array) -> Array:
    free = np.ones(len(points), np.float32)
    for body in bodies:
        free[body.blocks(points, directions)] = 0
    return free


def _sky_directions(lighting: Lighting, count: int, rng: Rng) -> Array:
    directions = unit(rng.standard_normal((count, 3), np.float32)) + np.array(lighting.sky, np.float32)
    directions[:, 2] = np.abs(directions[:, 2])
    return unit(directions)


def _smooth_within(values: Array, pixels: Array, shape: tuple[int, int]) -> Array:
    """Blur values that exist only at some pixels, without drawing in the pixels that have none."""
    spread = np.zeros((shape[0] * shape[1], values.shape[1] + 1), np.float32)
    spread[pixels] = np.column_stack([values, np.ones(len(values))])
    blurred = cv2.GaussianBlur(spread.reshape(*shape, -1), (5, 5), 1.2).reshape(spread.shape)[pixels]
    return blurred[:, :-1] / blurred[:, -1:]
