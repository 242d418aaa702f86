"""How well pigs at a tray's wall are called, in photos and films alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...rules.hogs import Place, Pose
from .shares import Share

_CLEAR_LEAN = 20  # degrees
_NEAR_WALL = 5  # millimetres


@dataclass(frozen=True)
class WallCall:
    """A pig in a tray: how it truly lies, and how it was read, if it was found."""

    place: Place
    lean: float
    wall_gap: float
    read_place: Place | None
    read_pose: Pose | None


def wall_shares(calls: Sequence[WallCall]) -> dict[str, Share]:
    leaning = [call for call in calls if call.place is Place.WALL and call.lean >= _CLEAR_LEAN]
    flat = [call for call in calls if call.place is Place.INSIDE and call.wall_gap <= _NEAR_WALL]
    return {
        "leaning_pigs_called": Share.true_among(
            call.read_place is Place.WALL or call.read_pose is Pose.OTHER for call in leaning
        ),
        "flat_at_wall_inside": Share.true_among(call.read_place is Place.INSIDE for call in flat),
    }
