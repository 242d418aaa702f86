"""Random light: a window, ceiling lamps or a desk lamp, and what the table gives back."""

from dataclasses import replace

import numpy as np

from ...core.geometry import Array, turn_about_z
from .chance import Rng, log_uniform
from .scene import Lamp, Lighting


def random_lighting(rng: Rng, lowest: float = 8) -> Lighting:
    """No lamp is under `lowest` degrees above the table."""
    warmth, lamps = rng.normal(0.05, 0.14), []
    for strength in [1.0, *rng.uniform(0.15, 0.9, rng.choice(3, p=(0.55, 0.33, 0.12)))]:
        colour = strength * np.exp((warmth + rng.normal(0, 0.1)) * np.array([1, 0, -1.3]))
        lamps.append(Lamp(_overhead(rng, lowest), colour, log_uniform(rng, 0.015, 0.5)))
    ambient = log_uniform(rng, 0.1, 1.6) * np.exp(rng.normal(warmth / 2, 0.12) * np.array([1, 0, -1.3]))
    total = (ambient + sum(lamp.colour * (0.3 + 0.7 * lamp.direction[2]) for lamp in lamps))[1]
    lamps = [replace(lamp, colour=lamp.colour / total) for lamp in lamps]
    sky, bounce, glow = _overhead(rng, lowest=10), rng.uniform(0.15, 0.8), 0.9 * rng.random() ** 2
    sheen = log_uniform(rng, 0.02, 0.2) if rng.random() < 0.2 else 0.0
    return Lighting(
        lamps, ambient / total, tuple(sky), bounce, glow, sheen, table_shadows=rng.random() < 0.94
    )


def _overhead(rng: Rng, lowest: float) -> Array:
    """Any direction at least `lowest` degrees above the table."""
    height = np.arcsin(rng.uniform(np.sin(np.radians(lowest)), 1))
    return turn_about_z(rng.uniform(0, 7)) @ (np.cos(height), 0, np.sin(height))
