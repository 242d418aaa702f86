"""A stock of rendered hands, pigs and small things, to paste into training pictures."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..core.geometry import Array, turn_about_z
from ..datasets.sim import props
from ..datasets.sim.arrange import Litter, moved
from ..datasets.sim.chance import Rng
from ..datasets.sim.lighting import random_lighting
from ..datasets.sim.mesh import Body
from ..datasets.sim.scene import PinholeCamera
from ..datasets.sim.sculpt import sculpt
from ..datasets.sim.sprites import Sprite


@dataclass(frozen=True, eq=False)
class Cutouts:
    """Each is in millimetres around the origin, where a hand has its palm."""

    hands: list[Sprite]
    pigs: list[Sprite]
    things: list[Sprite]

    @classmethod
    def drawn(cls, seed: int, count: int) -> Self:
        rng = np.random.default_rng(seed)

        def sprite(body: Body, pixels: int, most_height: float) -> Sprite:
            body = moved(body, np.array([0, 0, most_height * rng.random() ** 3]))
            camera = PinholeCamera.aimed(body.position, 700, rng.uniform(0, 0.85), 0, 700, (0, 0))
            lighting = random_lighting(rng, lowest=20)
            return Sprite.of(body, camera, lighting, rng, pixels, gain=np.exp(rng.normal(0, 0.3)))

        def pig() -> Body:
            return Litter(rng, sculpt(int(rng.integers(4)))).resting(np.zeros(3)).body

        return cls(
            [sprite(props.hand(rng), 200, 90) for _ in range(count)],
            [sprite(pig(), 28, 30) for _ in range(count)],
            [sprite(props.small_prop(rng), 24, 0) for _ in range(count)],
        )


def placed(sprite: Sprite, rng: Rng, spot: Array, scale: float) -> Sprite:
    """Turned at random, `scale` pixels to the millimetre, and with a shadow of any depth."""
    layers = sprite.layers.copy()
    layers[..., 4] = layers[..., 4] * min(1, max(0, rng.uniform(-0.3, 1.5)))
    return replace(sprite, layers=layers).moved(spot, turn_about_z(rng.uniform(0, 7))[:2, :2] * scale)
