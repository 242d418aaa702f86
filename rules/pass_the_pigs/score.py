"""What a throw is worth, and whether another is worth the risk."""

from ..hogs import Contact, Landing
from ..odds import THROW_COUNTS
from ..play import Result, Score
from ..points import pile_in, points_for, resting_poses

_THROWS = sum(THROW_COUNTS.values())
_MEAN_POINTS = sum((points or 0) * count for points, count in THROW_COUNTS.items()) / _THROWS


class Outcome(Result):
    POINTS = "points"
    PIG_OUT = "pig_out"
    TOUCHING = "touching"
    PIGGYBACK = "piggyback"


def score(landing: Landing) -> Score[Outcome] | None:
    if pile := pile_in(landing):
        return Score(0, Outcome.TOUCHING if pile is Contact.TOUCHING else Outcome.PIGGYBACK)
    if not (poses := resting_poses(landing)):
        return None
    points = points_for(*poses)
    return Score(points, Outcome.POINTS if points else Outcome.PIG_OUT)


def gain_from_throwing(banked: int, turn: int) -> float:
    """The points that one more throw wins on average, less those that it risks."""
    return _MEAN_POINTS - (THROW_COUNTS[0] * turn + THROW_COUNTS[None] * (turn + banked)) / _THROWS
