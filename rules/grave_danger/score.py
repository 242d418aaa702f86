"""The total and outcome of one throw."""

from ..hogs import Contact, Landing, Place, Pose
from ..play import Result, Score

POINTS: dict[Pose | None, int] = {
    Pose.SIDE: 1,
    Pose.SIDE_DOT: 1,
    Pose.RAZORBACK: 4,
    Pose.TROTTER: 10,
    Pose.SNOUTER: 15,
    Pose.LEANING_JOWLER: 20,
}


class Outcome(Result):
    FAILURE = "failure"
    PARTIAL = "partial"
    SUCCESS = "success"
    SUPER_PIG = "super_pig"
    ULTRA_PIG = "ultra_pig"
    PIGTASTROPHE = "pigtastrophe"

    @property
    def label(self) -> str:
        return "Partial Success" if self is Outcome.PARTIAL else super().label


def score(landing: Landing, bonus: int = 0) -> Score[Outcome] | None:
    """Score a throw. None means that a hog is propped in no pose, and has to be thrown again."""
    poses = [hog.pose for hog in landing.hogs if hog.place is not Place.ESCAPED]
    if not poses:
        return Score(0, Outcome.FAILURE)
    total = points_of(landing) + bonus
    # An escaped hog can't touch or carry the other.
    contact = landing.contact if len(poses) == 2 else Contact.APART
    if contact is Contact.PIGGYBACK:
        return Score(total, Outcome.ULTRA_PIG)
    if contact is Contact.TOUCHING:
        return Score(total, Outcome.PIGTASTROPHE)
    if any(pose not in POINTS for pose in poses):
        return None
    return Score(total, outcome_of(total))


def points_of(landing: Landing) -> int:
    return sum(POINTS.get(hog.pose, 0) for hog in landing.hogs if hog.place is not Place.ESCAPED)


def outcome_of(total: int) -> Outcome:
    if total > 30:
        return Outcome.SUPER_PIG
    if total >= 10:
        return Outcome.SUCCESS
    return Outcome.PARTIAL if total >= 5 else Outcome.FAILURE
