"""Whether the tray is found, drawn by hand or done without."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BaseModel, Field, model_validator

from .tray import Tray

_Share = Annotated[float, Field(ge=0, le=1)]
_LEAST_AREA = 0.005  # of the picture


class TrayChoice(BaseModel, frozen=True):
    mode: Literal["auto", "drawn", "none"] = "auto"
    # As shares of the picture's width and height, so that it outlasts a change of resolution.
    floor: Annotated[tuple[tuple[_Share, _Share], ...], Field(max_length=64)] = ()

    @model_validator(mode="after")
    def _encloses_something(self) -> Self:
        if self.mode == "drawn" and not (len(self.floor) >= 3 and self._tray((1, 1)).area >= _LEAST_AREA):
            raise ValueError("a drawn floor needs three corners that enclose part of the picture")
        return self

    def drawn(self, size: tuple[int, int]) -> Tray | None:
        return self._tray(size) if self.mode == "drawn" else None

    def mirrored(self) -> Self:
        return self.model_copy(update={"floor": tuple((1 - x, y) for x, y in self.floor)})

    def _tray(self, size: tuple[int, int]) -> Tray:
        corners = np.multiply(self.floor, size)
        return Tray.around(corners, corners, size)


FIND_IT, NO_TRAY = TrayChoice(), TrayChoice(mode="none")
