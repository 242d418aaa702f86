"""The words that every game uses for how two pigs have landed."""

from dataclasses import dataclass
from enum import StrEnum


class Pose(StrEnum):
    SIDE = "side"
    SIDE_DOT = "side_dot"
    RAZORBACK = "razorback"
    TROTTER = "trotter"
    SNOUTER = "snouter"
    LEANING_JOWLER = "leaning_jowler"
    OTHER = "other"

    @property
    def label(self) -> str:
        """The pose as a player would say it."""
        sides = {Pose.SIDE: "side, dot down", Pose.SIDE_DOT: "side, dot up", Pose.OTHER: "propped up"}
        return sides.get(self, self.replace("_", " "))


class Place(StrEnum):
    INSIDE = "inside"
    WALL = "wall"
    ESCAPED = "escaped"


class Contact(StrEnum):
    APART = "apart"
    TOUCHING = "touching"
    PIGGYBACK = "piggyback"


RESTING_POSES = tuple(pose for pose in Pose if pose is not Pose.OTHER)


@dataclass(frozen=True)
class Hog:
    """One pig as the rules see it. One that left the view has no pose."""

    pose: Pose | None
    place: Place = Place.INSIDE


@dataclass(frozen=True)
class Landing:
    """Both pigs, at rest."""

    hogs: tuple[Hog, Hog]
    contact: Contact = Contact.APART
