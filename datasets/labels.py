"""What a dataset says of one picture."""

from enum import StrEnum
from typing import Annotated

from pydantic import BaseModel, Field

from ..rules.hogs import Contact, Place, Pose

_Pixels = Annotated[float, Field(ge=-1e6, le=1e6)]
MOST_HOGS = 200


class Status(StrEnum):
    UNREAD = "unread"  # nobody has looked at it yet
    PROPOSED = "proposed"  # by the model
    EDITED = "edited"  # by a person, who hasn't confirmed it yet
    CONFIRMED = "confirmed"
    DISCARDED = "discarded"


class LabelledHog(BaseModel, frozen=True):
    pose: Pose
    box: tuple[_Pixels, _Pixels, _Pixels, _Pixels]  # in the upright picture
    place: Place | None = None


class Labels(BaseModel, frozen=True):
    hogs: Annotated[tuple[LabelledHog, ...], Field(max_length=MOST_HOGS)] = ()
    contact: Contact | None = None
    tray: Annotated[tuple[tuple[_Pixels, _Pixels], ...], Field(max_length=256)] = ()  # its floor
