"""The words that every game uses for how two pigs have landed."""

from collections.abc import Container
from dataclasses import dataclass, replace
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
    WALL = "wall"  # it leans on the wall, and would fall without it
    ESCAPED = "escaped"

    @property
    def label(self) -> str:
        in_tray = {Place.INSIDE: "flat in the tray", Place.WALL: "leaning against the wall"}
        return in_tray.get(self, "out of the tray")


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
    touches_wall: bool = False  # while lying flat; only a house rule looks at this

    @property
    def label(self) -> str:
        if self.pose is None:
            return "Escaped" if self.place is Place.ESCAPED else "Not seen"
        where = {Place.INSIDE: "", Place.WALL: ", against the wall", Place.ESCAPED: ", escaped"}
        return self.pose.label.capitalize() + where[self.place]


@dataclass(frozen=True)
class Landing:
    """Both pigs, at rest."""

    hogs: tuple[Hog, Hog]
    contact: Contact = Contact.APART

    def standing(self, indices: Container[int] = (0, 1)) -> "Landing":
        """With those of these hogs that are against the wall taken as lying flat."""
        first, second = (
            replace(hog, place=Place.INSIDE) if index in indices and hog.place is Place.WALL else hog
            for index, hog in enumerate(self.hogs)
        )
        return Landing((first, second), self.contact)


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
    may_lie_flat: tuple[int, ...] = ()  # hogs recorded by release 0.1, whose `wall` also meant near it

    @property
    def thrown(self) -> set[int]:
        return {index for index in (0, 1) if self.motions[index] in (Motion.THROWN, Motion.UNSEEN)}
