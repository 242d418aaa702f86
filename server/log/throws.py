"""A throw as the log keeps it: what was seen, what was in doubt, and what the table said of it."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from enum import StrEnum
from typing import Literal, Self

from pydantic import BaseModel, Field, model_validator

from ...rules.grave_danger.score import score
from ...rules.hogs import Contact, Hog, Landing, Motion, Place, Pose, Toss

Edges = tuple[int, int, int, int]
BY_HAND = "by hand"
_COUNTS = {
    "yes": "a throw",
    "no": "not a throw",
    "anyway": "counted anyway",
    "next_player": "the next player's",
}


class Reason(StrEnum):
    ANSWER = "answer"  # to a doubt
    MISREAD = "misread"
    RULING = "ruling"


class Correction(BaseModel, frozen=True, extra="forbid"):
    """Whatever is null stays as it was."""

    reason: Reason = Reason.MISREAD
    hog: int | None = Field(None, ge=0, le=1)
    pose: Pose | None = None
    place: Place | None = None
    touches_wall: bool | None = None
    motion: Motion | None = None
    contact: Contact | None = None
    counts: Literal["yes", "no", "anyway", "next_player"] | None = None

    @model_validator(mode="after")
    def _names_its_hog(self) -> Self:
        if self.hog is None and self._describes_a_hog:
            raise ValueError("a pose, place, touch of the wall or motion needs a hog")
        return self

    @property
    def _describes_a_hog(self) -> bool:
        return bool(self.pose or self.place or self.motion) or self.touches_wall is not None

    @property
    def is_a_players(self) -> bool:
        """Whether a player may make it: of rulings, only handing a throw on."""
        if self.counts == "next_player":
            return not (self._describes_a_hog or self.contact)
        return self.reason is not Reason.RULING and self.counts != "anyway"

    @property
    def label(self) -> str:
        said = [each.label for each in (self.pose, self.place, self.contact) if each]
        if self.touches_wall is not None:
            said.append("touching the wall" if self.touches_wall else "not touching the wall")
        said += filter(None, (self.motion, self.counts and _COUNTS[self.counts]))
        return (
            f"{self.reason.capitalize()}: "
            + ("" if self.hog is None else f"hog {self.hog + 1} ")
            + ", ".join(said)
        )

    def applied_to(self, toss: Toss) -> Toss:
        hogs, motions = list(toss.landing.hogs), list(toss.motions)
        if (index := self.hog) is not None:
            hogs[index] = self._applied_to_hog(hogs[index])
            # A game would pass over what is said of a hog that hasn't moved.
            overrides = motions[index] is Motion.STAYED and self.reason is not Reason.ANSWER
            motions[index] = self.motion or (Motion.JOSTLED if overrides else motions[index])
        landing = Landing((hogs[0], hogs[1]), self.contact or toss.landing.contact)
        toss = replace(toss, landing=landing, motions=(motions[0], motions[1]))
        if self.counts:
            toss = replace(toss, anyway=self.counts == "anyway", next_players=self.counts == "next_player")
        return toss

    def _applied_to_hog(self, hog: Hog) -> Hog:
        # Naming a place replaces all that was measured of it. An answer only picks among the doubted places.
        still_touches = hog.touches_wall and (self.place is None or self.reason is Reason.ANSWER)
        touches = still_touches if self.touches_wall is None else self.touches_wall
        return Hog(self.pose or hog.pose, self.place or hog.place, touches)


class Answer(BaseModel, frozen=True):
    label: str
    correction: Correction


class Question(BaseModel, frozen=True):
    text: str
    about: str
    hog: int | None
    region: Edges | None  # of the picture, to enlarge
    answers: tuple[Answer, ...]

    @property
    def reason(self) -> str:
        """What the text says after its question."""
        return self.text.partition("? ")[2] or self.text

    def is_settled_by(self, correction: Correction) -> bool:
        if any(correction == answer.correction for answer in self.answers):
            return True
        if self.about == "throw":
            return correction.counts is not None
        if self.about == "contact":
            return correction.contact is not None
        said = correction.place if self.about == "place" else correction.pose
        return correction.hog == self.hog and (said is not None or correction.place is Place.ESCAPED)


class HogJson(BaseModel, frozen=True):
    pose: Pose | None
    confidence: float
    box: Edges | None
    place: Place
    thrown: bool


class DoubtJson(BaseModel, frozen=True):
    about: Literal["pose", "place", "contact", "count", "throw"]
    hog: int | None
    question: str


class TrayJson(BaseModel, frozen=True):
    floor: list[tuple[int, int]]


class ScoreJson(BaseModel, frozen=True):
    total: int
    outcome: str


class ThrowJson(BaseModel, frozen=True):
    """As `hogeye replay --json` prints it."""

    id: int
    time: float
    source: str
    tray: TrayJson | None = None
    hogs: list[HogJson]
    contact: Contact
    doubts: list[DoubtJson] = []
    score: ScoreJson | None = None


class ThrowRecord(BaseModel, frozen=True):
    seen: ThrowJson
    toss: Toss  # as it was seen
    order: tuple[int, int] = (0, 1)  # for each hog of the toss, its index among those seen
    size: tuple[int, int] | None = None  # of the picture
    picture: int | None = None
    mirrored: bool = False  # the picture was judged to be so; it and the boxes are kept as they came
    questions: tuple[Question, ...] = ()  # one for each doubt
    corrections: tuple[Correction, ...] = ()
    # The hogs whose `wall` may mean only near it. Records of format 1 lack the field, so that is both.
    may_lie_flat: tuple[int, ...] = (0, 1)

    @classmethod
    def typed(cls, toss: Toss) -> Self:
        hogs = [_as_json(hog, index in toss.thrown) for index, hog in enumerate(toss.landing.hogs)]
        seen = ThrowJson(id=toss.id, time=0, source=BY_HAND, hogs=hogs, contact=toss.landing.contact)
        return cls(seen=seen.model_copy(update={"score": _score(toss.landing)}), toss=toss, may_lie_flat=())

    @property
    def id(self) -> int:
        return self.toss.id

    @property
    def is_void(self) -> bool:
        return _is_void(self.corrections)

    @property
    def was_imagined(self) -> bool:
        return _is_void([each for each in self.corrections if each.reason is not Reason.RULING])

    @property
    def open_questions(self) -> list[int]:
        return [
            index
            for index, question in enumerate(self.questions)
            if not any(map(question.is_settled_by, self.corrections))
        ]

    @property
    def throw_question(self) -> Question | None:
        """Why the camera was unsure that this was a throw, if it was."""
        return next((question for question in self.questions if question.about == "throw"), None)

    @property
    def is_unsure(self) -> bool:
        """Whether it may have been no throw, and nobody has said."""
        return any(self.questions[index].about == "throw" for index in self.open_questions)

    def with_correction(self, correction: Correction) -> Self:
        placed = correction.hog if correction.place else None
        may_lie_flat = tuple(hog for hog in self.may_lie_flat if hog != placed)
        return self.model_copy(
            update={"corrections": (*self.corrections, correction), "may_lie_flat": may_lie_flat}
        )

    def corrected(self, with_rulings: bool = True) -> Toss:
        """Without the rulings, it is how the pigs really lay."""
        toss = replace(self.toss, may_lie_flat=self.may_lie_flat)
        for correction in self.corrections:
            if with_rulings or correction.reason is not Reason.RULING:
                toss = correction.applied_to(toss)
        return toss

    def box_of(self, hog: int) -> Edges | None:
        return self.seen.hogs[self.order[hog]].box if self.order[hog] < len(self.seen.hogs) else None

    def as_json(self) -> ThrowJson:
        """With its corrections."""
        if not self.corrections:
            return self.seen
        toss, hogs = self.corrected(), dict(enumerate(self.seen.hogs))
        for index, hog in enumerate(toss.landing.hogs):
            old, thrown = hogs.get(self.order[index]), index in toss.thrown
            if (hog, thrown) != (self.toss.landing.hogs[index], index in self.toss.thrown):
                hogs[self.order[index]] = _as_json(hog, thrown, old and old.box)
        changes = {
            "hogs": [hogs[index] for index in sorted(hogs)],
            "contact": toss.landing.contact,
            "doubts": [doubt for at, doubt in enumerate(self.seen.doubts) if at in self.open_questions],
            "score": _score(toss.landing),
        }
        return self.seen.model_copy(update=changes)


def _is_void(corrections: Sequence[Correction]) -> bool:
    return next((each.counts for each in corrections[::-1] if each.counts), None) == "no"


def _as_json(hog: Hog, thrown: bool, box: Edges | None = None) -> HogJson:
    return HogJson(pose=hog.pose, confidence=1, box=box, place=hog.place, thrown=thrown)


def _score(landing: Landing) -> ScoreJson | None:
    result = score(landing)
    return result and ScoreJson(**asdict(result))
