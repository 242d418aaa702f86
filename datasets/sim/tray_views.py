"""Random tables for the tray network: trays alone, nested or side by side, and flat things that are none."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import trimesh

from ...core.geometry import Array, turn_about_z, unit
from .chance import Rng, log_uniform
from .lighting import random_lighting
from .mesh import Body, Mesh
from .scene import PinholeCamera, Scene
from .surfaces import Surface, random_surface
from .trays import Make, TrayBody, random_floor, random_make, random_tray, widened


def tray_view(rng: Rng, photos: Sequence[Path], size: tuple[int, int]) -> Scene:
    radius, kind = rng.uniform(60, 150), rng.random()
    table = random_surface(rng, photos, dark_share=0.1, widths=(120, 1100))
    surfaces, things, pens, others = [table], [], [], []
    if rng.random() < 0.3:  # the table's edge, and the room beyond it
        surfaces.append(_flat(rng, photos, random_floor(rng, 2000, 4), radius * rng.uniform(1.2, 2)))
    for _ in range(rng.poisson(1.6 if kind < 0.14 else 0.5)):
        outline = random_floor(rng, radius * log_uniform(rng, 0.3, 1.7)) + rng.normal(0, radius * 0.6, 2)
        surfaces.append(_flat(rng, photos, outline))
        if rng.random() < 0.35:  # a mat or a board with a border
            surfaces.append(
                _flat(rng, photos, (outline - outline.mean(axis=0)) * 0.85 + outline.mean(axis=0))
            )
    if 0.14 <= kind < 0.22:
        pens = _compartments(rng, photos, radius)
    elif kind >= 0.22:
        lining = table if rng.random() < 0.08 else None
        floor = random_floor(rng, radius)
        pens = [random_tray(rng, photos, floor, _shallow(rng) if rng.random() < 0.3 else None, lining)]
        if kind < 0.32:
            others = [_around(pens[0], rng, photos)]
    for _ in range(rng.poisson(0.9)):
        floor = random_floor(rng, radius * rng.uniform(0.5, 1.1))
        floor = floor + _clear_of(floor, [*others, *pens], rng)
        if rng.random() < 0.5 or not pens:
            things.append(_closed_box(rng, photos, floor))
        elif all(_are_apart(floor, pen.floor) for pen in pens):
            pens.append(random_tray(rng, photos, floor))
    trays = [*others, *pens]
    lighting = replace(random_lighting(rng, lowest=25), table_shadows=True)
    surfaces, things = surfaces + [tray.lining for tray in trays], things + [tray.walls for tray in trays]
    return Scene(_camera(rng, radius + 25, size), lighting, surfaces, [], things, trays=tuple(pens))


def _shallow(rng: Rng) -> Make:
    """A serving tray or a lid: little but a thin line tells it from a mat."""
    height = rng.uniform(5, 16)
    return Make(height, height * rng.uniform(0, 0.6), rng.uniform(1, 4), moulded=rng.random() < 0.7)


def _camera(rng: Rng, radius: float, size: tuple[int, int]) -> PinholeCamera:
    focal, width = max(size) * log_uniform(rng, 0.75, 2), 2 * radius / rng.uniform(0.4, 1.12)
    tilt = np.radians(rng.uniform(0, 55) if rng.random() < 0.65 else rng.uniform(0, 10))
    target = np.append(rng.normal(0, 0.07 * width, 2), 0)
    return PinholeCamera.aimed(target, focal * width / max(size), tilt, rng.normal(0, 0.15), focal, size)


def _flat(rng: Rng, photos: Sequence[Path], outline: Array, beyond: float | None = None) -> Surface:
    if beyond is not None:
        middle = outline[:2].mean(axis=0)
        outline = outline - middle - unit(middle) * beyond
    return random_surface(rng, photos, photo_share=0.7).cut(outline)


def _compartments(rng: Rng, photos: Sequence[Path], radius: float) -> list[TrayBody]:
    make, turn = Make(rng.uniform(12, 35), 0, rng.uniform(3, 10)), turn_about_z(rng.uniform(0, 7))[:2, :2]
    cut, depth, seed = rng.uniform(0, 0.7) * radius, rng.uniform(0.55, 0.9) * radius, rng.integers(2**31)
    return [
        random_tray(
            np.random.default_rng(seed),  # so that both are of the same stuff
            photos,
            np.array([(right, depth), (left, depth), (left, -depth), (right, -depth)]) @ turn,
            make,
        )
        for left, right in ((-radius, cut - make.thickness - 0.1), (cut, radius))
    ]


def _around(inner: TrayBody, rng: Rng, photos: Sequence[Path]) -> TrayBody:
    """A moat for spare dice, or a larger tray that the pen stands in."""
    if rng.random() < 0.5:
        floor = widened(inner.mouth[:, :2], inner.thickness + rng.uniform(15, 35))
        make = Make(inner.height, 0, min(inner.thickness, 10))
        return random_tray(rng, photos, floor, make, inner.lining if rng.random() < 0.7 else None)
    floor = random_floor(rng, 1)
    narrowest = np.linalg.norm(floor + np.roll(floor, 1, axis=0), axis=1).min() / 2
    floor *= (_reach(inner.mouth[:, :2]) + inner.thickness + rng.uniform(5, 40)) / narrowest
    return random_tray(rng, photos, floor, random_make(rng, floor))


def _closed_box(rng: Rng, photos: Sequence[Path], outline: Array) -> Body:
    """A book, a game's box or a tin with its lid on."""
    corners = [np.pad(outline, ((0, 0), (0, 1)), constant_values=up) for up in (0, log_uniform(rng, 4, 45))]
    mesh = Mesh.faceted(trimesh.convex.convex_hull(np.vstack(corners)))
    return Body(mesh, random_surface(rng, photos, photo_share=0.85).paint(1))


def _clear_of(floor: Array, trays: Sequence[TrayBody], rng: Rng) -> Array:
    """Where another thing can stand beside the first tray."""
    if not trays:
        return rng.normal(0, 50, 2)
    heading = unit(rng.normal(size=2))
    reach = (trays[0].walls.mesh.vertices[:, :2] @ heading).max() - (floor @ heading).min()
    return heading * (reach + rng.uniform(25, 70))


def _are_apart(first: Array, second: Array) -> bool:
    heading = unit(second.mean(axis=0) - first.mean(axis=0))
    return bool((second @ heading).min() - (first @ heading).max() > 30)


def _reach(outline: Array) -> float:
    return float(np.linalg.norm(outline, axis=1).max())
