"""A throw of two pigs as a d4, and what a check's highest d4 means."""

from ..hogs import Contact, Landing, Pose
from ..play import Result, Score
from ..points import SIDES, pile_in, resting_poses


class Outcome(Result):
    ABSOLUTE_FAILURE = "absolute_failure"
    PARTIAL_FAILURE = "partial_failure"
    FORWARD_FAILURE = "forward_failure"
    SUCCESS = "success"

    @classmethod
    def of(cls, d4: int) -> "Outcome":
        return list(cls)[d4 - 1]

    @property
    def tone(self) -> str:
        return ("pigtastrophe", "failure", "partial", "success")[list(Outcome).index(self)]


def score(landing: Landing) -> Score[Outcome] | None:
    d4 = _d4(landing)
    return Score(d4, Outcome.of(d4)) if d4 else None


def _d4(landing: Landing) -> int | None:
    if pile := pile_in(landing):
        return 1 if pile is Contact.TOUCHING else 4
    if not (poses := resting_poses(landing)):
        return None
    sides = sum(pose in SIDES for pose in poses)
    if sides == 2:
        return 2 if poses[0] is poses[1] else 1
    return 3 if sides and Pose.RAZORBACK in poses else 4
