"""What a fixed camera learns of its table as a game goes on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import cv2
import numpy as np

from ..core.geometry import Array, Box
from ..core.pictures import shrink
from ..core.repaint import Repaint
from ..core.tray import Tray
from .changes import Changes
from .motion import changed_pixels
from .slant import Slant
from .survey import Survey

_SMALL_SIDE = 320
_MOST_CHANGED = 0.3  # of the picture: past this, the light or the camera has changed
_HUGE = 2.0  # times the span of a pig that has settled: a fist may pass for a pig, but not by its size
_LEAST_AREA, _MOST_THINGS = 16, 4


@dataclass(frozen=True, eq=False)
class Memory:
    slant: Slant = field(default_factory=Slant.unknown)
    bare_table: Array | None = None  # a small picture of it
    finds_tray: bool = True  # or else `pen` was drawn, or there is to be none
    survey: Survey | None = None
    pen: Tray | None = None
    spares: tuple[Box, ...] = ()  # pigs that lie outside the pen, and are not in play
    changes: Changes | None = None  # in the newest frame
    pair: tuple[Box, ...] = ()  # the last pigs to settle, of two or more

    @property
    def trays(self) -> tuple[Tray, ...]:
        return self.survey.trays if self.survey else ()

    @property
    def pig_span(self) -> float | None:
        return min((pig.span for pig in self.pair), default=None)

    def rules_out(self, box: Box) -> bool:
        """Whether what is there is a spare pig, a hand, or in one."""
        if any(box.shared_area(spare) > 0.6 * box.area for spare in self.spares):
            return True
        is_huge = box.span > _HUGE * max((pig.span for pig in self.pair), default=math.inf)
        changes = self.changes
        return changes is not None and (changes.is_in_hand(box) or (is_huge and changes.is_a_hand(box)))

    def having_seen(self, picture: Array, pigs: Sequence[Box]) -> Self:
        """Take the table's look from a still picture, except where pigs and their shadows cover it."""
        small = _small(picture)
        if self.bare_table is not None and self.bare_table.shape == small.shape:
            small, scale = small.copy(), len(small) / len(picture)
            for pig in pigs:
                corners = np.reshape(pig.widened(0.6), (2, 2)) * scale
                (left, top), (right, bottom) = np.maximum(corners, 0).astype(int)
                small[top:bottom, left:right] = self.bare_table[top:bottom, left:right]
        return replace(self, bare_table=small)

    def for_repainted(self, repaint: Repaint) -> Self:
        return (
            self if self.bare_table is None else replace(self, bare_table=repaint.applied_to(self.bare_table))
        )

    def new_things(self, picture: Array) -> list[Box]:
        """Around what lies on the table that didn't before, the largest first. A hand is too large."""
        if self.bare_table is None or (small := _small(picture)).shape != self.bare_table.shape:
            return []
        changed = changed_pixels(small, self.bare_table)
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
