"""Trays of every make: folding felt, wooden, a box lid, a baking tin, a plate."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np
import trimesh

from ...core.geometry import Array, turn_about_z, unit
from ...core.outlines import outward_normals
from .chance import Rng, log_uniform
from .mesh import Body, Mesh, Paint
from .paint import any_colour, colour_among, mottle, over
from .surfaces import WOODS, Surface, random_surface

_ROUND = 40  # corners


@dataclass(frozen=True, eq=False)
class TrayBody:
    floor: Array  # its corners on the table, anticlockwise
    mouth: Array  # the wall's inner top edge: a corner above each of the floor's
    lining: Surface
    walls: Body
    thickness: float = 3.0

    @property
    def height(self) -> float:
        return float(self.mouth[:, 2].mean())

    def clearance(self, points: Array) -> float:
        """From the wall's inner face to the nearest of the points, negative beyond it."""
        feet = np.pad(self.floor, ((0, 0), (0, 1)))
        inward = unit(np.cross(self.mouth - feet, np.roll(feet, -1, axis=0) - feet))
        # Nothing above the wall's top can touch it.
        low = points[points[:, 2] <= self.height]
        return float((low @ inward.T - (feet * inward).sum(axis=1)).min(initial=np.inf))

    def gap_to(self, body: Body) -> float:
        """From the wall to a thing inside it. One that is all above the wall's top must be lying on it."""
        gap = self.clearance(body.points(every=7))
        return max(gap, 0) if gap < np.inf else 0

    def is_outside(self, points: Array) -> bool:
        """Whether all of them are clear of the wall's outer edge, seen from above."""
        outward = outward_normals(self.floor)
        beyond = points[:, :2] @ outward.T - (self.mouth[:, :2] * outward).sum(axis=1)
        return bool(beyond.max(axis=1).min() > self.thickness)


@dataclass(frozen=True)
class Make:
    """How a wall is built, in millimetres."""

    height: float
    flare: float  # how much further out its top is than its foot
    thickness: float
    lip: float = 0.0  # a flange around the top
    moulded: bool = False  # with a rounded foot
    pinched: bool = False  # folded up, and fastened at the corners


def random_floor(rng: Rng, radius: float, corners: int | None = None) -> Array:
    """A rectangle, hexagon, octagon, circle or oval around the origin, turned at random."""
    corners = corners or int(rng.choice([4, 6, 8, _ROUND], p=(0.42, 0.22, 0.14, 0.22)))
    angles = (np.arange(corners) + 0.5) * 2 * np.pi / corners
    oblong = rng.random() < {4: 0.8, _ROUND: 0.2}.get(corners, 0.08)
    floor = np.column_stack([np.cos(angles), np.sin(angles) * (rng.uniform(0.33, 1) ** 0.8 if oblong else 1)])
    floor *= radius * (1.2 if corners == 4 else 1)
    if corners == 4 and rng.random() < 0.4:
        floor = _rounded(floor, np.abs(floor).min() * rng.uniform(0.08, 0.45))
    return floor @ turn_about_z(rng.uniform(0, 7))[:2, :2]


def random_make(rng: Rng, floor: Array) -> Make:
    kind, height, flat_sided = rng.random(), rng.uniform(10, 36), len(floor) <= 8
    if flat_sided and kind < 0.42:
        return Make(height, height * rng.uniform(0.15, 0.8), rng.uniform(1.5, 4), pinched=True)
    if kind < (0.8 if flat_sided else 0.3):  # wood
        return Make(height, height * rng.uniform(0, 0.3) * (rng.random() < 0.3), log_uniform(rng, 3, 18))
    if flat_sided and kind < 0.93:  # a box lid
        return Make(height, rng.uniform(0, 2), rng.uniform(1, 3))
    if len(floor) == _ROUND and kind < 0.55:  # a plate
        height = rng.uniform(9, 22)
        return Make(height, height * rng.uniform(0.8, 1.6), 3, rng.uniform(0, 25), moulded=True)
    height *= rng.uniform(0.4, 1)
    lip = rng.uniform(0, 12) * (rng.random() < 0.7)
    return Make(height, height * rng.uniform(0.1, 0.7), rng.uniform(1, 4), lip, moulded=True)


def random_tray(
    rng: Rng, photos: Sequence[Path], floor: Array, make: Make | None = None, lining: Surface | None = None
) -> TrayBody:
    """Most are lined with plain felt or plastic, and the wall is often of the same stuff."""
    make = make or random_make(rng, floor)
    lining = (lining or random_surface(rng, photos if rng.random() < 0.4 else (), dark_share=0.3)).cut(floor)
    alike = rng.random() < (0.92 if make.pinched or make.moulded else 0.4)
    other = _stuff(rng, photos)
    inner = lining.paint(np.exp(rng.normal(-0.08, 0.12))) if alike else other
    outer = (
        inner if rng.random() < (0.75 if make.moulded else 0.35) else other if alike else _stuff(rng, photos)
    )
    return built(floor, make, lining, inner, inner if rng.random() < 0.5 else outer, outer, rng)


def built(
    floor: Array, make: Make, lining: Surface, inner: Paint, top: Paint, outer: Paint, rng: Rng
) -> TrayBody:
    height, flare, edge = make.height, make.flare, make.flare + make.thickness + make.lip
    rising = [(0, 0), (flare * 0.3, height * 0.3), (flare, height)]
    if make.moulded:
        rising = [(-1.5, 0.02), (flare * 0.08, height * 0.08), (flare * 0.8, height * 0.8), (flare, height)]
    outside = [(edge, height - make.thickness / 2), (flare + make.thickness, height - make.thickness)]
    profile = [*rising, (edge, height), *(outside if make.lip else []), (make.thickness, 0)]
    mitres, count = _mitres(floor), len(floor)
    rings = np.vstack([np.column_stack([floor + mitres * out, np.full(count, up)]) for out, up in profile])
    faces = []
    for here in range(len(rings) - count):
        beside = here - here % count + (here + 1) % count
        faces += [(here, here + count, beside), (beside, here + count, beside + count)]
    shape = trimesh.Trimesh(rings, faces, process=False)
    mouth = rings[(len(rising) - 1) * count :][:count]
    if make.pinched:
        shape = cast(trimesh.Trimesh, trimesh.util.concatenate([shape, *_pinches(floor, mouth, rng)]))
    mesh = Mesh.faceted(shape)
    if make.moulded and count > 8:
        mesh = Mesh(rings, shape.faces, shape.vertex_normals, np.ones(len(rings)))
    mesh.shading[:, 3] = 1 - rng.uniform(0, 0.45) * (mesh.vertices[:, 2] < 0.1)
    outward = outward_normals(floor)
    offsets, marks, trim = (outward * floor).sum(axis=1), mottle(rng, rng.uniform(3, 9)), any_colour(rng)
    marked = rng.uniform(0.5, 1.2) if rng.random() < 0.25 else np.inf  # joints, studs or stitches

    def paint(points: Array) -> Array:
        out = (points[:, :2] @ outward.T - offsets).max(axis=1) - flare * points[:, 2] / height
        rim = over(top(points), trim, (marks(points) - marked) * 8)
        colours = over(inner(points), outer(points), (out - make.thickness / 2) * 9)
        return over(colours, rim, (points[:, 2] - height + 0.3) * 9)

    gloss = rng.random() ** 2 * (0.9 if make.moulded else 0.2)
    return TrayBody(floor, mouth, lining, Body(mesh, paint, gloss=gloss), make.thickness + make.lip)


def widened(floor: Array, by: float) -> Array:
    return floor + _mitres(floor) * by


def _stuff(rng: Rng, photos: Sequence[Path]) -> Paint:
    kind = rng.random()
    if kind < 0.35:
        wood, grain = colour_among(WOODS, rng), mottle(rng, 4)
        return lambda points: wood * (1 + 0.15 * grain(points * (0.1, 0.1, 1)))[:, None]
    return random_surface(rng, photos if kind < 0.6 else (), dark_share=0.4).paint(1)


def _mitres(floor: Array) -> Array:
    """How each corner moves when every side moves out by 1."""
    after = outward_normals(floor)
    before = np.roll(after, 1, axis=0)
    return (before + after) / (1 + (before * after).sum(axis=1, keepdims=True))


def _rounded(rectangle: Array, radius: float) -> Array:
    angles = (np.arange(4)[:, None] + np.linspace(0, 1, 5)) * np.pi / 2
    arcs = np.stack([np.cos(angles), np.sin(angles)], axis=-1) * radius
    return ((rectangle - np.sign(rectangle) * radius)[:, None] + arcs).reshape(-1, 2)


def _pinches(floor: Array, mouth: Array, rng: Rng) -> list[trimesh.Trimesh]:
    """The fold that sticks out at each corner: a wedge."""
    reach, width, wedges = rng.uniform(8, 30), rng.uniform(2, 5), []
    for foot, top, out in zip(floor, mouth, unit(_mitres(floor)), strict=True):
        across = np.array([-out[1], out[0], 0]) * width
        out = turn_about_z(rng.normal(0, 0.15)) @ np.append(out, 0)
        start, tip, base = top + out * 2, top + out * reach, np.append(foot, 0) + out * 4
        corners = [start + across, start - across, tip + across, tip - across, base]
        faces = [(0, 1, 2), (1, 3, 2), (0, 2, 4), (3, 1, 4), (2, 3, 4)]
        wedges.append(trimesh.Trimesh(corners, faces, process=False))
    return wedges
