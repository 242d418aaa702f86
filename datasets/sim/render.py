"""Ray tracing: a scene becomes linear light, and a record of what each pixel shows."""

from dataclasses import dataclass

import cv2
import numpy as np

from ...core.geometry import Array, unit
from .chance import Rng
from .scene import Lighting, Scene
from .shadows import even_scatter, lamps_reaching, light_on_table, mirrored_pigs, shadow_casters

_LIFT = 0.15  # keeps a ray from hitting the surface that it leaves


@dataclass(frozen=True, eq=False)
class Render:
    light: Array  # linear RGB
    owner: Array  # 0 for the table, then the pigs from 1, then the props
    # The point seen, in its owner's frame. On the table, the point of the first pig whose shadow falls there.
    own_points: Array


def render(scene: Scene, rng: Rng) -> Render:
    width, height = scene.camera.size
    pixels = np.dstack(np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32)))
    rays = scene.camera.rays(pixels.reshape(-1, 2) + np.float32(0.5))
    points, depth = scene.camera.on_table(rays)
    bodies = [pig.body for pig in scene.pigs] + scene.props
    floor = points.reshape(height, width, 3)
    pixel_size = float(np.linalg.norm(floor[height // 2, width // 2] - floor[height // 2, width // 2 - 1]))
    light = _table_colours(scene, floor, pixel_size)
    table_colour = np.array(cv2.mean(light)[:3])
    light *= light_on_table(scene, floor, pixel_size, rng)
    light += mirrored_pigs(scene, floor, rays, rng)
    own_points = shadow_casters(scene, floor).reshape(-1, 3)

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
    if len(seen):
        points = origins[seen] + rays[seen] * depth[seen, None]
        normals, colours = shading[seen, :3], np.empty_like(points)
        for number, body in enumerate(bodies, 1):
            mine = np.flatnonzero(owner[seen] == number)
            own = own_points[seen[mine]] = body.to_own(points[mine])
            normals[mine], colours[mine] = unit(normals[mine] @ body.rotation.T), body.paint(own)
        finish = np.array([(body.gloss, body.softness) for body in bodies], np.float32)[owner[seen] - 1]
        lit = lamps_reaching(
            scene.lighting, bodies, points + normals * _LIFT, even_scatter(height, width, rng)[seen]
        )
        lit = _smooth_within(lit, seen, (height, width))
        light.reshape(-1, 3)[seen] = _shade_bodies(
            scene.lighting, table_colour, colours, normals, shading[seen, 3:], finish, rays[seen], lit
        )
    return Render(light, owner.reshape(height, width), own_points.reshape(height, width, 3))


def _table_colours(scene: Scene, points: Array, pixel_size: float) -> Array:
    x, y = np.ascontiguousarray(points[..., 0]), np.ascontiguousarray(points[..., 1])
    colours = scene.surfaces[0].colours(x, y, pixel_size)
    for surface in scene.surfaces[1:]:
        if (covered := surface.covers(x, y)).any():
            cv2.copyTo(surface.colours(x, y, pixel_size), covered.view(np.uint8), colours)
    return colours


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


def _smooth_within(values: Array, pixels: Array, shape: tuple[int, int]) -> Array:
    """Blur values that exist only at some pixels, without drawing in the pixels that have none."""
    spread = np.zeros((shape[0] * shape[1], values.shape[1] + 1), np.float32)
    spread[pixels] = np.column_stack([values, np.ones(len(values))])
    blurred = cv2.GaussianBlur(spread.reshape(*shape, -1), (5, 5), 1.2).reshape(spread.shape)[pixels]
    return blurred[:, :-1] / blurred[:, -1:]
