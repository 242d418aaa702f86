"""The tray's wall in three dimensions, from its two outlines and the table that a pig rests on."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ....core.geometry import Array, turn_between
from ....core.outlines import outward_normals, reaches
from ....core.tray import Outline, Tray
from ...pigs.shape_fit import Lens

_HEIGHTS = np.arange(6, 42, 1.5)  # millimetres
_HEIGHT_PULL = 0.0006  # towards the middle one, which decides when the camera is straight above
_AGREEMENT = 1.0  # millimetres within which two sides lean out alike
_MOST_ERROR = 4.0  # past this, it is more likely the table's slant that is wrong
_HIDDEN_WEIGHT = 0.25
_MEND = 0.6  # the share of a foot's disagreement that is taken back


@dataclass(frozen=True, eq=False)
class Wall:
    """A plane for each side, in the camera's frame."""

    inward: Array  # unit normals
    offsets: Array
    errors: Array  # by how many millimetres each side's foot disagreed with the other sides
    hidden: Array  # whether it hides its own foot

    @classmethod
    def of(cls, tray: Tray, lens: Lens, normal: Array, level: float) -> Self:
        """The table is where `point @ normal` is `level`."""
        axes = turn_between(normal, np.array([0, 0, -1.0]))[:2]

        def per_millimetre(outline: Outline) -> Array:
            """Where it would lie on a level plane, for each millimetre of that plane's level."""
            rays = lens.rays(np.array(outline))
            return (rays / np.minimum(rays @ normal, -0.05)[:, None]) @ axes.T

        floor, on_edges = per_millimetre(tray.whole_floor) * level, tray.on_edges(tray.whole_floor)
        is_wall = ~(on_edges & np.roll(on_edges, -1, axis=0)).any(axis=1)  # The picture's edge is none.
        sides = (np.roll(floor, -1, axis=0) - floor)[is_wall]
        outward, middles = outward_normals(floor)[is_wall], floor[is_wall] + sides / 2
        feet, slopes, errors = (outward * middles).sum(axis=1), np.zeros(len(sides)), np.zeros(len(sides))
        hidden = np.zeros(len(sides), bool)
        if tray.mouth != tray.whole_floor and len(sides):
            mouths = per_millimetre(tray.mouth) * (level + np.append(0, _HEIGHTS))[:, None, None]
            flares = reaches(mouths, middles, outward)
            hidden, flares = flares[0] < 0.5, flares[1:]
            weights = np.linalg.norm(sides, axis=1) * np.where(hidden, _HIDDEN_WEIGHT, 1)
            # A wall leans out alike all round. That tells its height, and mends a foot that was hard to see.
            usual = np.maximum(flares, 0)
            misfits = np.log1p(((flares[:, None] - usual[..., None]) / _AGREEMENT) ** 2) @ (
                weights / weights.sum()
            )
            misfits += _HEIGHT_PULL * (_HEIGHTS - _HEIGHTS.mean())[:, None] ** 2
            height, side = np.unravel_index(misfits.argmin(), misfits.shape)
            errors = np.clip(flares[height] - usual[height, side], -_MOST_ERROR, _MOST_ERROR)
            feet = feet + _MEND * errors
            slopes += usual[height, side] / _HEIGHTS[height]
        lengths = np.hypot(1, slopes)
        inward = (slopes[:, None] * normal - outward @ axes) / lengths[:, None]
        return cls(inward, (slopes * level - feet) / lengths, np.abs(errors), hidden)

    def clearances(self, points: Array) -> Array:
        """Millimetres from each point to each side, negative beyond it."""
        return points @ self.inward.T - self.offsets
