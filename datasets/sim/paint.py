"""Colours, and the paint of a pig in the range of the editions."""

import colorsys
from typing import cast

import numpy as np

from ...core.geometry import Array
from .chance import Rng
from .mesh import Paint
from .sculpt import DOT, EYE, Sculpt
from .solids import Blob

# sRGB: tan, brown, terracotta, peach, pink, bright pink, pale pink, grey-mauve, cream.
PIG_SKINS = np.array(
    [
        (205, 140, 90),
        (180, 112, 78),
        (200, 118, 85),
        (232, 180, 148),
        (230, 160, 155),
        (232, 140, 160),
        (230, 198, 190),
        (178, 152, 156),
        (235, 212, 185),
    ]
)
# Magenta, dark magenta, crimson, rose, violet.
PIG_TRIMS = np.array([(205, 40, 130), (140, 28, 80), (165, 45, 65), (228, 110, 160), (140, 95, 190)])
HUMAN_SKINS = np.array([(245, 210, 190), (228, 170, 145), (200, 145, 105), (145, 95, 62), (72, 46, 34)])


def linear(srgb: Array) -> Array:
    return ((np.clip(srgb, 0, 255) / 255) ** 2.2).astype(np.float32)


def colour_among(palette: Array, rng: Rng) -> Array:
    first, second = palette[rng.integers(len(palette), size=2)]
    return linear(first + (second - first) * rng.uniform(0, 0.5) + rng.normal(0, 4, 3))


def any_colour(rng: Rng) -> Array:
    saturation = rng.uniform(0, 0.15) if rng.random() < 0.35 else rng.uniform(0.15, 0.95)
    return linear(np.array(colorsys.hsv_to_rgb(rng.random(), saturation, rng.uniform(0.12, 0.97))) * 255)


def plain(colour: Array) -> Paint:
    return lambda points: np.broadcast_to(colour, points.shape)


def mottle(rng: Rng, size: float) -> Paint:
    """Smooth noise in three dimensions, about -1 to 1, with patches about `size` across."""
    waves, phases = (
        rng.normal(0, 2 / size, (3, 6)).astype(np.float32),
        rng.uniform(0, 7, 6).astype(np.float32),
    )
    return lambda points: np.sin(points @ waves + phases) @ np.full(6, 0.35, np.float32)


def over(base: Array, colour: Array, cover: Array) -> Array:
    return base + (colour - base) * np.clip(cover, 0, 1)[:, None]


def pig_paint(pig: Sculpt, rng: Rng, odd_share: float) -> Paint:
    """`odd_share` of the pigs have a colour that no edition has."""
    skin = colour_among(PIG_SKINS, rng) if rng.random() < 1 - odd_share else any_colour(rng) * 0.8 + 0.1
    skin = skin * rng.uniform(0.55, 1)
    trim, ink = colour_among(PIG_TRIMS, rng), np.full(3, rng.uniform(0.004, 0.03))
    hoof_height = rng.uniform(0.4, 1.6)
    hoof_wear, snout_wear = np.where(rng.random(2) < 0.5, -1.5, rng.uniform(-0.5, 1.5, 2))
    dot = DOT + rng.normal(0, 0.45, 3) * (1, 0, 1)
    dot_radius = rng.uniform(0.7, 1.2) if rng.random() < 0.88 else -1
    eye, eye_radii = EYE + rng.normal(0, 0.15, 3), rng.uniform((0.45, 1.2, 0.3), (0.85, 1.5, 0.7))
    snout, jaw = cast(Blob, pig.parts["snout"]), cast(Blob, pig.parts["jaw"])
    snout_axis = np.array([np.cos(snout.pitch), 0, -np.sin(snout.pitch)])
    snout_edge, jaw_edge = rng.uniform(-0.3, 0.4), rng.uniform(0.2, 1.4)
    wear, grime, griminess = mottle(rng, 1.5), mottle(rng, 3), rng.uniform(0, 0.1)

    def paint(points: Array) -> Array:
        x, y, z = points.T
        colour = skin * (1 + griminess * grime(points))[:, None]
        worn = wear(points)
        colour = over(colour, trim, np.minimum((hoof_height - z) * 5, (worn - hoof_wear) * 3))
        on_snout = np.minimum((points - snout.centre) @ snout_axis - snout_edge, 2.5 - np.abs(y))
        on_jaw = np.minimum(x - jaw.centre[0] - jaw_edge, jaw.centre[2] + 0.4 - z)
        on_face = np.minimum(np.maximum(on_snout, on_jaw), 10.6 - z)
        colour = over(colour, trim, np.minimum(on_face * 5, (worn - snout_wear) * 3))
        on_dot = (dot_radius - np.hypot(x - dot[0], z - dot[2])) * (y < -1)
        on_eye = 1 - np.linalg.norm((np.column_stack([x, np.abs(y), z]) - eye) / eye_radii, axis=1)
        return over(colour, ink, np.maximum(on_dot, on_eye) * 6 + 0.001)

    return paint
