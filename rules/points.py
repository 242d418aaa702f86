"""Pass the Pigs' points, by which other games rank a throw too."""

from collections.abc import Callable
from typing import TypeVar

from .hogs import Contact, Landing, Place, Pose, Toss
from .play import found, require

Worth = TypeVar("Worth")
SIDES = (Pose.SIDE, Pose.SIDE_DOT)
SINGLES = {Pose.RAZORBACK: 5, Pose.TROTTER: 5, Pose.SNOUTER: 10, Pose.LEANING_JOWLER: 15} | dict.fromkeys(
    SIDES, 0
)


def points_for(first: Pose, second: Pose) -> int:
    if first is second:
        return 4 * SINGLES[first] or 1
    return SINGLES[first] + SINGLES[second]


def resting_poses(landing: Landing) -> tuple[Pose, Pose] | None:
    """If both pigs lie apart in the pen, each in a pose. One that leans on the wall is propped."""
    first, second = (hog.pose for hog in landing.hogs)
    is_clean = all(hog.place is Place.INSIDE for hog in landing.hogs) and landing.contact is Contact.APART
    return (first, second) if is_clean and first and second and Pose.OTHER not in (first, second) else None


def pile_in(landing: Landing) -> Contact | None:
    return None if has_escape(landing) or landing.contact is Contact.APART else landing.contact


def has_escape(landing: Landing) -> bool:
    return any(hog.place is Place.ESCAPED for hog in landing.hogs)


def fair(toss: Toss, worth_of: Callable[[Landing], Worth | None]) -> Worth:
    """What a throw of both pigs is worth. It is refused if one has escaped or is propped."""
    require(len(toss.thrown) == 2 or toss.anyway, "Only one pig was thrown. Throw them both.")
    landing = toss.landing.standing((0, 1) if toss.anyway else toss.may_lie_flat)
    leans = any(hog.place is Place.WALL for hog in landing.hogs)
    fault = "escaped" if has_escape(landing) else "is leaning against the wall" if leans else "is in no pose"
    return found(worth_of(landing), f"A pig {fault}. Throw both again.")
