"""Things on a table that are not pigs: dice, coins, snacks and toys, hands, and walls."""

from functools import cache

import numpy as np
import trimesh

from ...core.geometry import Array, turn_about_z, turn_between, unit
from .chance import Rng
from .mesh import Body, Mesh, Paint
from .paint import HUMAN_SKINS, PIG_SKINS, PIG_TRIMS, any_colour, colour_among, linear, mottle, over, plain
from .solids import Blob, Limb, Solid, melt

VARIANTS = 48
_PIPS = {
    1: [(0, 0)],
    2: [(-1, -1), (1, 1)],
    3: [(-1, -1), (0, 0), (1, 1)],
    4: [(-1, -1), (-1, 1), (1, -1), (1, 1)],
    5: [(-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)],
    6: [(x, y) for x in (-1, 1) for y in (-1, 0, 1)],
}


def small_prop(rng: Rng) -> Body:
    """Something of about a pig's size, standing at the origin. Many are pig-coloured, so shape must tell."""
    colour = colour_among(PIG_SKINS, rng) if rng.random() < 0.35 else any_colour(rng)
    marks = [linear(np.full(3, 20)), linear(np.full(3, 240)), colour_among(PIG_TRIMS, rng)][rng.integers(3)]
    kind, variant = rng.random(), int(rng.integers(VARIANTS))
    rotation, softness = turn_about_z(rng.uniform(0, 7)), 0.0
    if kind < 0.35:
        mesh = _cube(variant % 8)
        rotation = rotation @ np.roll(np.eye(3), rng.integers(3), axis=0) * rng.choice([-1, 1])
        paint = _pips(colour, marks, float(mesh.vertices.max()))
    else:
        mesh = _faceted(variant) if kind < 0.55 else _lump(variant)
        softness = rng.uniform(0, 0.8) * (kind >= 0.55)
        paint = _spots(colour, marks, rng)
    height = -(mesh.vertices @ rotation[2]).min()
    return Body(mesh, paint, rotation, np.array([0, 0, height]), rng.uniform(0, 0.5), softness)


def hand(rng: Rng) -> Body:
    """A hand and forearm, the palm over the origin and the fingers towards +x, then turned at random."""
    mesh = _hand(int(rng.integers(24)))
    skin, sleeve, cuff = colour_among(HUMAN_SKINS, rng), any_colour(rng), rng.uniform(-260, -70)
    blotches = mottle(rng, 14)

    def paint(points: Array) -> Array:
        return over(skin * (1 + blotches(points)[:, None] * (0.04, 0.12, 0.12)), sleeve, cuff - points[:, 0])

    roll = turn_between(np.array([0, 0, 1.0]), np.array([0, rng.normal(0, 0.6), rng.choice([1, 1, -0.9])]))
    rotation = turn_about_z(rng.uniform(0, 7)) @ roll
    height = rng.uniform(0, 25) - (mesh.vertices @ rotation[2]).min()
    return Body(mesh, paint, rotation, np.array([0, 0, height]), 0.08, 0.7)


def wall(rng: Rng) -> Body:
    """A straight stretch of a tray's wall, facing along x."""
    height = rng.uniform(8, 30)
    mesh = Mesh.faceted(trimesh.creation.box((rng.uniform(2, 10), 200, height)))
    return Body(mesh, plain(any_colour(rng)), position=np.array([0, 0, height / 2]), gloss=rng.random() / 3)


def _spots(colour: Array, marks: Array, rng: Rng) -> Paint:
    noise, threshold = mottle(rng, rng.uniform(1.5, 7)), rng.uniform(0.4, 2.2)
    return lambda points: over(colour, marks, (noise(points) - threshold) * 6)


def _pips(colour: Array, marks: Array, half: float) -> Paint:
    centres = np.array(
        [
            np.roll((sign, across / 2, up / 2), axis)
            for axis in range(3)
            for sign, value in ((1, axis + 1), (-1, 6 - axis))
            for across, up in _PIPS[value]
        ],
        np.float32,
    )

    def paint(points: Array) -> Array:
        scaled = points / half
        squared = (scaled**2).sum(axis=1) + ((centres**2).sum(axis=1) - 2 * scaled @ centres.T).min(axis=1)
        return over(colour, marks, (0.04 - squared) * 100)

    return paint


@cache
def _cube(variant: int) -> Mesh:
    rng = np.random.default_rng(variant)
    sphere, power = trimesh.creation.icosphere(4), rng.uniform(6, 20)
    points = sphere.vertices / np.linalg.norm(sphere.vertices, power, axis=1, keepdims=True)
    normals = unit(np.sign(points) * np.abs(points) ** (power - 1))
    return Mesh(points * rng.uniform(6, 9.5), sphere.faces, normals, np.ones(len(points)))


@cache
def _faceted(variant: int) -> Mesh:
    """A coin, a twenty-sided die or a crystal."""
    rng = np.random.default_rng(variant)
    if variant % 3 == 0:
        return Mesh.faceted(trimesh.creation.cylinder(rng.uniform(8, 13), rng.uniform(1.5, 5)))
    if variant % 3 == 1:
        return Mesh.faceted(trimesh.creation.icosahedron().apply_scale(rng.uniform(9, 12)))
    return Mesh.faceted(trimesh.convex.convex_hull(unit(rng.normal(size=(10, 3))) * rng.uniform(8, 14, 3)))


@cache
def _lump(variant: int) -> Mesh:
    """A nut, a sweet, a piece of popcorn or a toy with limbs."""
    rng = np.random.default_rng(variant)
    solids: list[Solid] = [Blob((0, 0, 0), tuple(rng.uniform((5, 3, 3), (12, 7, 6))), 1)]
    for _ in range(rng.integers(0, 7)):
        start, end = rng.normal(0, (4, 2, 1.5)), rng.normal(0, (6, 6, 3))
        solids.append(Limb(tuple(start), tuple(end), tuple(rng.uniform(1.3, 4, 2)), rng.uniform(0.3, 2)))
    return melt(solids, step=0.6)


@cache
def _hand(variant: int) -> Mesh:
    rng = np.random.default_rng(variant)
    solids: list[Solid] = [Blob((0, 0, 0), (52, 42, 15), 5), Limb((-45, 0, 2), (-330, 0, 20), (23, 38), 12)]
    grip, spread = rng.uniform(0, 0.9), rng.uniform(0, 0.012)
    fingers = [((40, y, 0), y * spread, length) for y, length in ((-29, 22), (-10, 28), (9, 30), (28, 27))]
    for knuckle, heading, length in [*fingers, ((-20, 28, -4), rng.uniform(0.5, 1.1), 27)]:
        start, pitch, bend = np.array(knuckle, float), 0.0, abs(grip + rng.normal(0, 0.25))
        for radii in ((10.5, 9.3), (9.3, 8.3), (8.3, 7.0)):
            pitch += bend * 0.8
            end = start + length * (turn_about_z(heading) @ (np.cos(pitch), 0, -np.sin(pitch)))
            solids.append(Limb(tuple(start), tuple(end), radii, 2))
            start = end
    return melt(solids, step=2.2)
