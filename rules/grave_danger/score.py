"""The total and outcome of one throw."""

from dataclasses import dataclass
from enum import StrEnum

from ..hogs import Contact, Landing, Place, Pose

POINTS: dict[Pose | None, int] = {
    Pose.SIDE: 1,
    Pose.SIDE_DOT: 1,
    Pose.RAZORBACK: 4,
    Pose.TROTTER: 10,
    Pose.SNOUTER: 15,
    Pose.LEANING_JOWLER: 20,
}


class Outcome(StrEnum):
    FAILURE = "failure"
    PARTIAL = "partial"
    SUCCESS = "success"
    SUPER_PIG = "super_pig"
    ULTRA_PIG = "ultra_pig"
    PIGTASTROPHE = "pigtastrophe"

    @property
    def label(self) -> str:
        return "Partial Success" if self is Outcome.PARTIAL else self.replace("_", " ").title()


@dataclass(frozen=True)
class Score:
    total: int
    outcome: Outcome


def score(landing: Landing, bonus: int = 0) -> Score | None:
    """Score a throw. None means that a hog is propped in no pose, and has to be thrown again."""
    poses = [hog.pose for hog in landing.hogs if hog.place is not Place.ESCAPED]
    if not poses:
        return Score(0, Outcome.FAILURE)
    total = sum(POINTS.get(pose, 0) for pose in poses) + bonus
    # An escaped hog can't touch or carry the other.
    contact = landing.contact if len(poses) == 2 else Contact.APART
    if contact is Contact.PIGGYBACK:
        return Score(total, Outcome.ULTRA_PIG)
    if contact is Contact.TOUCHING:
        return Score(total, Outcome.PIGTASTROPHE)
    if any(pose not in POINTS for pose in poses):
        return None
    return Score(total, _outcome_of(total))


def _outcome_of(total: int) -> Outcome:
    if total > 30:
        return Outcome.SUPER_PIG
    if total >= 10:
        return Outcome.SUCCESS
    return Outcome.PARTIAL if total >= 5 else Outcome.FAILURE
