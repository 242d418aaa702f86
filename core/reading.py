"""What HogEye makes of a picture or a throw, and its JSON form. docs/readings.md describes that."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from ..rules.grave_danger.score import Outcome, score
from ..rules.hogs import Contact, Hog, Landing, Place, Pose
from ..rules.play import Score
from .geometry import Box
from .tray import Outline, Tray

SURE = 0.9  # Anything less likely than this raises a doubt.


@dataclass(frozen=True)
class HogReading:
    pose: Pose
    confidence: float
    box: Box
    outline: Outline
    place: Place = Place.INSIDE
    touches_wall: bool = False  # measured within 1 mm of it, though it doesn't lean: for the house rule

    @property
    def label(self) -> str:
        return Hog(self.pose, self.place).label


@dataclass(frozen=True)
class Doubt:
    about: Literal["pose", "place", "contact", "count", "throw"]
    hog: int | None
    question: str
    choices: tuple[Pose, ...] | tuple[Place, ...] | tuple[Contact, ...] = ()  # the likeliest first


@dataclass(frozen=True)
class Reading:
    hogs: tuple[HogReading, ...] = ()
    contact: Contact = Contact.APART
    doubts: tuple[Doubt, ...] = ()
    tray: Tray | None = None
    gone: int = 0  # pigs that were seen to fly out of view
    mirrored: bool = False  # judged to be so, and read flipped; coordinates are still the picture's own

    @property
    def landing(self) -> Landing | None:
        """The first two pigs, which are the ones in play."""
        hogs = [Hog(hog.pose, hog.place) for hog in self.hogs] + [Hog(None, Place.ESCAPED)] * self.gone
        return Landing((hogs[0], hogs[1]), self.contact) if len(hogs) >= 2 else None

    @property
    def score(self) -> Score[Outcome] | None:
        return score(self.landing) if self.landing else None

    def as_json(self, source: str) -> dict[str, Any]:
        return {
            "source": source,
            "tray": self.tray and {"floor": [[round(x), round(y)] for x, y in self.tray.floor]},
            "hogs": [
                {
                    "pose": hog.pose,
                    "confidence": round(hog.confidence, 3),
                    "box": [round(edge) for edge in hog.box],
                    "place": hog.place,
                }
                for hog in self.hogs
            ]
            + [
                {"pose": None, "confidence": 0.0, "box": None, "place": Place.ESCAPED}
                for _ in range(self.gone)
            ],
            "contact": self.contact,
            "doubts": [{"about": d.about, "hog": d.hog, "question": d.question} for d in self.doubts],
            "score": asdict(self.score) if self.score else None,
        } | ({"mirrored": True} if self.mirrored else {})


@dataclass(frozen=True)
class Throw:
    id: int
    time: float
    reading: Reading
    thrown: tuple[bool, ...]  # for each hog, and then each that is gone
    jostled: bool = False  # whether the one that was left in the pen has been moved by the other

    @property
    def is_unsure(self) -> bool:
        return any(doubt.about == "throw" for doubt in self.reading.doubts)

    def as_json(self, source: str) -> dict[str, Any]:
        fields = self.reading.as_json(source)
        for hog, thrown in zip(fields["hogs"], self.thrown, strict=True):
            hog["thrown"] = thrown
        return {"id": self.id, "time": round(self.time, 3), **fields}
