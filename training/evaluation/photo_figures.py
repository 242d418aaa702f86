"""The figures for labelled photos. docs/evaluating.md defines each."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ...rules.hogs import Contact, Pose
from .photo_marks import MarkedPhoto
from .shares import Share, spoken
from .wall_figures import wall_shares

MISSED = "missed"


class Figures:
    def __init__(self, photos: Sequence[MarkedPhoto]) -> None:
        pigs = [pig for photo in photos for pig in photo.pigs]
        posed = [pig for pig in pigs if pig.label]
        self.counts = {
            "pictures": len(photos),
            "pigs": len(pigs),
            "missed": sum(pig.hog is None for pig in pigs),
            "imagined": sum(photo.imagined for photo in photos),
        }
        self.shares = {
            "pose_accuracy": Share.true_among(pig.right for pig in posed),
            "wrong_and_sure": Share.true_among(
                bool(pig.read) and not pig.right and not pig.asked for pig in posed
            ),
            "asked": Share.true_among(pig.asked for pig in posed),
            "pictures_right": Share.true_among(photo.right for photo in photos),
            "pictures_wrong_and_sure": Share.true_among(
                not photo.right and not photo.reading.doubts for photo in photos
            ),
            "pictures_asked": Share.true_among(bool(photo.reading.doubts) for photo in photos),
        }
        if placed := [pig for pig in pigs if pig.place_right is not None]:
            marks = [(bool(pig.place_right), pig.place_asked or pig.hog is None) for pig in placed]
            self.shares |= _three_shares("place", marks)
        if calls := [call for photo in photos for call in photo.wall_calls]:
            self.shares |= wall_shares(calls)
        if pairs := [photo for photo in photos if photo.photo.contact]:
            self.shares |= _three_shares(
                "contact", [(photo.contact_right, photo.contact_asked) for photo in pairs]
            )
        if any(photo.photo.contact is Contact.PIGGYBACK for photo in pairs):
            self.shares |= _piggyback_shares(pairs)
        labelled = [pose for pose in Pose if any(pig.label is pose for pig in posed)]
        self.poses = {
            pose: Share.true_among(pig.right for pig in posed if pig.label is pose) for pose in labelled
        }
        cells = Counter((pig.label, pig.read or MISSED) for pig in posed)
        self.confusion = {pose: {read: cells[pose, read] for read in (*Pose, MISSED)} for pose in labelled}

    def lines(self) -> list[tuple[str, str]]:
        """Each figure's name and value, for people."""
        named = self.counts | self.shares | self.poses
        return [(spoken(name), str(value)) for name, value in named.items()]

    def as_json(self) -> dict[str, Any]:
        return {
            **self.counts,
            **{name: share.value for name, share in self.shares.items()},
            "per_pose": {pose: share.value for pose, share in self.poses.items()},
            "intervals": {name: share.interval for name, share in (self.shares | self.poses).items()},
            "confusion": self.confusion,
        }


def _three_shares(name: str, marks: Sequence[tuple[bool, bool]]) -> dict[str, Share]:
    """Each mark is whether the answer was right, and whether it was asked about."""
    return {
        f"{name}_right": Share.true_among(right for right, _ in marks),
        f"{name}_wrong_and_sure": Share.true_among(not right and not asked for right, asked in marks),
        f"{name}_asked": Share.true_among(asked for _, asked in marks),
    }


def _piggyback_shares(photos: Sequence[MarkedPhoto]) -> dict[str, Share]:
    real = [photo for photo in photos if photo.photo.contact is Contact.PIGGYBACK]
    others = [photo for photo in photos if photo.photo.contact is not Contact.PIGGYBACK]

    def is_sure_of_one(photo: MarkedPhoto) -> bool:
        return photo.reading.contact is Contact.PIGGYBACK and not photo.contact_asked

    return {
        "piggybacks_found": Share.true_among(photo.contact_right for photo in real),
        "piggybacks_sure": Share.true_among(map(is_sure_of_one, real)),
        "piggybacks_false": Share.true_among(map(is_sure_of_one, others)),
    }
