"""Where a pig lies: clear of the tray's wall, against it, or outside."""

import numpy as np

from ...core.geometry import Array
from ...core.pig import balls
from ...core.tray import Tray
from ...rules.hogs import Place
from ..scene.tray.wall import Wall
from .poses import PoseEstimate
from .shape_fit import FittedShape, Lens

# Millimetres: the measured gap at which a pig may as well be against the wall, and the scale of its error.
_EVEN_GAP, _GAP_ERROR = 3.2, 0.55
_PER_WALL_ERROR = 0.3
_MIDDLE_ERROR = 1.5
_PLAINLY_INSIDE = 1.3  # spans from the floor's edge to a pig's middle, past which nothing needs measuring


def place_chances(pig: PoseEstimate, normal: Array, tray: Tray | None, lens: Lens) -> Array:
    """The chance of each Place."""
    box = pig.segmentation.box
    if tray is None or tray.depth_of(box.centre) > _PLAINLY_INSIDE * box.span:
        return np.array([place is Place.INSIDE for place in Place], float)
    return chances_in_tray(
        FittedShape.fitted(pig.segmentation.outline, pig.rotation, lens), normal, tray, lens
    )


def chances_in_tray(pig: FittedShape, normal: Array, tray: Tray, lens: Lens) -> Array:
    gap, middle_gap, error = wall_gaps(pig, normal, tray, lens)
    # Only a pig behind the near wall can be in the tray, yet be seen outside its mouth.
    escaped = 0.0 if tray.holds(lens.pixel_of(pig.position)) else _chance(-middle_gap / _MIDDLE_ERROR)
    against = _chance((_EVEN_GAP - gap) / (_GAP_ERROR + _PER_WALL_ERROR * error))
    chances = {Place.INSIDE: (1 - escaped) * (1 - against), Place.WALL: (1 - escaped) * against}
    return np.array([chances.get(place, escaped) for place in Place])


def wall_gaps(pig: FittedShape, normal: Array, tray: Tray, lens: Lens) -> tuple[float, float, float]:
    """Millimetres from the wall to the pig's skin and to its middle, and how far off that side may be."""
    wall = Wall.of(tray, lens, normal, pig.floor(normal))
    if not len(wall.offsets):
        return np.inf, np.inf, 0
    skin = (wall.clearances(pig.centres) - balls()[:, 3:]).min(axis=0)
    return float(skin.min()), float(wall.clearances(pig.position).min()), float(wall.errors[skin.argmin()])


def _chance(log_odds: float) -> float:
    return float(1 / (1 + np.exp(-np.clip(log_odds, -30, 30))))
