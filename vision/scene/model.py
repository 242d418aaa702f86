"""What a fixed camera learns of its table as a game goes on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Self

import cv2
import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, PositiveInt

from ...core.geometry import Array, Box
from ...core.pictures import shrink
from ...core.repaint import Repaint
from ...core.tray import Tray
from .motion import changed_pixels
from .plane import Plane, PlaneSample
from .tray.search import TraySearch

_SMALL_SIDE = 320
_MOST_CHANGED = 0.3  # of the picture: past this, the light or the camera has changed
_LEAST_AREA, _MOST_THINGS = 16, 4


_Corners = Annotated[tuple[tuple[FiniteFloat, FiniteFloat], ...], Field(min_length=3)]


class StoredTray(BaseModel, frozen=True):
    whole_floor: _Corners
    mouth: _Corners
    size: tuple[PositiveInt, PositiveInt]


class StoredScene(BaseModel, frozen=True):
    """What a scene has learned, as a recording stores it. Its pictures are taken again from the video."""

    plane: tuple[PlaneSample, ...] = ()
    finds_tray: bool = True
    pen: StoredTray | None = None
    judges_mirror: bool = True
    mirror_odds: FiniteFloat = 0.0
    stretch_odds: tuple[FiniteFloat, FiniteFloat] = (0.0, 0.0)
    pig_span: Annotated[FiniteFloat, Field(gt=0)] | None = None


@dataclass(frozen=True, eq=False)
class SceneModel:
    plane: Plane = field(default_factory=Plane)
    background: Array | None = None  # a small picture of the bare table
    finds_tray: bool = True  # or else `pen` was drawn, or there is to be none
    tray_search: TraySearch | None = None
    pen: Tray | None = None
    judges_mirror: bool = True  # or else the owner has said, and pictures come the right way round
    mirror_odds: float = 0.0  # the log odds, from the pigs so far, that the picture is mirrored
    stretch_odds: tuple[float, float] = (0.0, 0.0)  # the same, that it is too wide, and too narrow
    pig_span: float | None = None  # in pixels, of the smaller of the last two pigs to settle
    rules_out: Callable[[Box], bool] = lambda _: False  # whether a box holds a hand, or a pig not in play

    @property
    def trays(self) -> tuple[Tray, ...]:
        return self.tray_search.trays if self.tray_search else ()

    def stored(self) -> StoredScene:
        return StoredScene(
            plane=self.plane.samples,
            finds_tray=self.finds_tray,
            pen=self.pen and StoredTray.model_validate(self.pen, from_attributes=True),
            judges_mirror=self.judges_mirror,
            mirror_odds=self.mirror_odds,
            stretch_odds=self.stretch_odds,
            pig_span=self.pig_span,
        )

    @classmethod
    def restored(cls, stored: StoredScene) -> Self:
        return cls(
            plane=Plane(stored.plane),
            finds_tray=stored.finds_tray,
            pen=stored.pen and Tray(**dict(stored.pen)),
            judges_mirror=stored.judges_mirror,
            mirror_odds=stored.mirror_odds,
            stretch_odds=stored.stretch_odds,
            pig_span=stored.pig_span,
        )

    def having_seen(self, picture: Array, pigs: Sequence[Box]) -> Self:
        """Take the table's look from a still picture, except where pigs and their shadows cover it."""
        small = _small(picture)
        if self.background is not None and self.background.shape == small.shape:
            small, scale = small.copy(), len(small) / len(picture)
            for pig in pigs:
                corners = np.reshape(pig.widened(0.6), (2, 2)) * scale
                (left, top), (right, bottom) = np.maximum(corners, 0).astype(int)
                small[top:bottom, left:right] = self.background[top:bottom, left:right]
        return replace(self, background=small)

    def for_repainted(self, repaint: Repaint) -> Self:
        return (
            self if self.background is None else replace(self, background=repaint.applied_to(self.background))
        )

    def new_things(self, picture: Array) -> list[Box]:
        """Around what lies on the table that didn't before, the largest first. A hand is too large."""
        if self.background is None or (small := _small(picture)).shape != self.background.shape:
            return []
        changed = changed_pixels(small, self.background)
        if changed.mean() > _MOST_CHANGED:
            return []
        joined = cv2.morphologyEx(changed.view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
        patches = sorted(cv2.connectedComponentsWithStats(joined)[2][1:].tolist(), key=lambda row: -row[4])
        scale = len(picture) / len(small)
        return [
            Box(left * scale, top * scale, (left + width) * scale, (top + height) * scale)
            for left, top, width, height, area in patches
            if area >= _LEAST_AREA and max(width, height) < _SMALL_SIDE / 4
        ][:_MOST_THINGS]


def _small(picture: Array) -> Array:
    return shrink(picture, _SMALL_SIDE / max(picture.shape))
