"""Where a pig lies: how far from the tray's wall, and on which side of it."""

from dataclasses import dataclass

import numpy as np

from ...core.geometry import Array, Box, sigmoid
from ...core.pig import balls
from ...core.tray import Tray
from ...rules.hogs import Place
from ..scene.tray.wall import Wall
from .shape_fit import FittedShape


@dataclass(frozen=True)
class _Limits:
    """In millimetres, unless said. A real tray's edge is often found a few of them off."""

    # Spans from the floor's edge to a pig's middle, past which nothing is measured. Lower saves time.
    plainly_inside: float = 1.1
    # How far off the wall may be found, where that decides which side of it a pig's middle is on.
    middle_error: float = 1.5
    touch: float = 1.0  # the house rule's


_LIMITS = _Limits()


@dataclass(frozen=True)
class Placement:
    wall_chance: float = 0.0  # that it leans on the wall
    escaped_chance: float = 0.0
    is_at_wall: bool = False  # by the house rule's measure

    @property
    def chances(self) -> Array:
        """In the order of Place."""
        chances = {Place.WALL: self.wall_chance, Place.ESCAPED: self.escaped_chance}
        return np.array([chances.get(place, 1 - sum(chances.values())) for place in Place])

    @property
    def place(self) -> Place:
        return list(Place)[self.chances.argmax()]


INSIDE = Placement()


@dataclass(frozen=True)
class WallGap:
    """Millimetres from the tray's wall to a pig, negative beyond it."""

    skin: float = np.inf
    middle: float = np.inf
    seen_in_mouth: bool = True  # whether its middle is

    @classmethod
    def of(cls, pig: FittedShape, normal: Array, tray: Tray) -> "WallGap":
        wall = Wall.of(tray, pig.lens, normal, pig.floor(normal))
        skin = (wall.clearances(pig.centres) - balls()[:, 3:]).min(initial=np.inf)
        middle = wall.clearances(pig.position).min(initial=np.inf)
        return cls(float(skin), float(middle), tray.holds(pig.pixel))

    @property
    def escaped_chance(self) -> float:
        # Only a pig behind the near wall can be in the tray, yet be seen outside its mouth.
        return 0.0 if self.seen_in_mouth else sigmoid(-self.middle / _LIMITS.middle_error)

    @property
    def is_touch(self) -> bool:
        return self.skin <= _LIMITS.touch


def may_be_at_wall(pig: Box, tray: Tray | None) -> bool:
    return tray is not None and tray.depth_of(pig.centre) <= _LIMITS.plainly_inside * pig.span
