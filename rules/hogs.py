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

    @property
    def label(self) -> str:
        return {Place.INSIDE: "clear of the wall", Place.WALL: "against the wall"}.get(
            self, "out of the tray"
        )


class Contact(StrEnum):
    APART = "apart"
    TOUCHING = "touching"
    PIGGYBACK = "piggyback"

    @property
    def label(self) -> str:
        return {Contact.APART: "just apart", Contact.PIGGYBACK: "one astride the other"}.get(self, "touching")


RESTING_POSES = tuple(pose for pose in Pose if pose is not Pose.OTHER)


@dataclass(frozen=True)
class Hog:
    """One pig as the rules see it. One that left the view has no pose."""

    pose: Pose | None
    place: Place = Place.INSIDE

    @property
    def label(self) -> str:
        if self.pose is None:
            return "Escaped" if self.place is Place.ESCAPED else "Not seen"
        where = {Place.INSIDE: "", Place.WALL: ", at the wall", Place.ESCAPED: ", escaped"}
        return self.pose.label.capitalize() + where[self.place]


@dataclass(frozen=True)
class Landing:
    """Both pigs, at rest."""

    hogs: tuple[Hog, Hog]
    contact: Contact = Contact.APART


class Motion(StrEnum):
    THROWN = "thrown"
    JOSTLED = "jostled"  # left in the pen, and moved by the other
    STAYED = "stayed"
    UNSEEN = "unseen"  # the camera saw it neither lie nor leave


@dataclass(frozen=True)
class Toss:
    """A throw, as a game is told of it. A hog that was left in the pen has the index that it had before."""

    id: int
    landing: Landing
    motions: tuple[Motion, Motion] = (Motion.THROWN, Motion.THROWN)
    anyway: bool = False  # the table counts it, though the rules forbid it
    next_players: bool = False  # the table says that it wasn't the last player's

    @property
    def thrown(self) -> set[int]:
        return {index for index in (0, 1) if self.motions[index] in (Motion.THROWN, Motion.UNSEEN)}
