"""Reading a labelled dataset as play would, and marking each reading against its labels."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from ...core.cores import side_by_side
from ...core.geometry import Box
from ...core.photos import read_photo
from ...core.progress import Progress
from ...core.reading import Reading
from ...datasets.labelled import LabelledPhoto
from ...rules.hogs import Contact, Pose
from ...vision.reader import Reader
from ...vision.scene.model import SceneModel
from .wall_figures import WallCall

# Labelled boxes may be loose or clipped, so a pig is matched by much less than the usual half.
_LEAST_IOU = 0.1


@dataclass(frozen=True)
class MarkedPig:
    """One labelled pig, and what was made of it."""

    label: Pose | None
    box: Box | None  # as labelled
    hog: int | None  # its place in the reading, or None if it was missed
    read: Pose | None
    confidence: float | None
    asked: bool
    place_right: bool | None = None  # None where no place is labelled
    place_asked: bool = False

    @property
    def right(self) -> bool:
        return self.read is not None and self.label in (self.read, None)


@dataclass(frozen=True)
class MarkedPhoto:
    photo: LabelledPhoto
    reading: Reading
    pigs: list[MarkedPig]

    @property
    def imagined(self) -> int:
        return len(self.reading.hogs) - sum(pig.hog is not None for pig in self.pigs)

    @property
    def right(self) -> bool:
        contact = self.photo.contact
        # A pile scores the same however its pigs lie.
        piled = contact not in (None, Contact.APART)
        pigs_right = all(pig.hog is not None if piled else pig.right for pig in self.pigs)
        places_right = piled or all(pig.place_right is not False for pig in self.pigs)
        return pigs_right and places_right and not self.imagined and contact in (None, self.reading.contact)

    @property
    def contact_right(self) -> bool:
        return len(self.reading.hogs) >= 2 and self.reading.contact is self.photo.contact

    @property
    def contact_asked(self) -> bool:
        """A pig that is missed gives no score, and in play a question."""
        return len(self.reading.hogs) < 2 or any(
            doubt.about in ("contact", "count") for doubt in self.reading.doubts
        )

    @property
    def wall_calls(self) -> list[WallCall]:
        photo, calls = self.photo, []
        for pig, place, lean, gap in zip(self.pigs, photo.places, photo.leans, photo.wall_gaps, strict=False):
            if gap is not None:
                read_place = None if pig.hog is None else self.reading.hogs[pig.hog].place
                calls.append(WallCall(place, lean, gap, read_place, pig.read))
        return calls

    def as_json(self) -> dict[str, Any]:
        return self.reading.as_json(str(self.photo.path)) | {
            "right": self.right,
            "imagined": self.imagined,
            "labelled_contact": self.photo.contact,
            "labelled_gap": self.photo.gap,
            "labelled": [
                {"pose": pig.label, "box": pig.box and [round(edge) for edge in pig.box], "hog": pig.hog}
                for pig in self.pigs
            ],
        }


def evaluate(
    photos: Sequence[LabelledPhoto], reader: Reader, fixed_camera: bool, progress: Progress
) -> list[MarkedPhoto]:
    """With a fixed camera, each folder's photos are the throws of one game, each read after the last."""
    games = defaultdict[object, list[int]](list)
    for number, photo in enumerate(photos):
        game = photo.path.parent if photo.recording is None else photo.recording
        games[game if fixed_camera else number].append(number)

    scenes, marked = dict[object, SceneModel](), dict[int, MarkedPhoto]()

    def read_one(game: object, number: int) -> MarkedPhoto:
        picture = read_photo((photo := photos[number]).path)
        if fixed_camera:
            scene = reader.find_trays(picture, scenes.get(game) or SceneModel())
            reading, scene = reader.judge([picture], scene)
            scenes[game] = scene.having_seen(picture, [hog.box for hog in reading.hogs])
        else:
            reading = reader.read(picture)
        return mark(photo, photo.boxes and photo.boxes(*picture.shape[1::-1]), reading)

    # Side by side: the first throw of each game, then the second, and so on.
    for turn in range(max(map(len, games.values()), default=0)):
        throws = [(game, numbers[turn]) for game, numbers in games.items() if turn < len(numbers)]
        with side_by_side(lambda throw: read_one(*throw), throws) as results:
            for (_, number), result in zip(throws, results, strict=True):
                marked[number] = result
                progress("Evaluating", len(marked), len(photos))
    return [marked[number] for number in range(len(photos))]


def mark(photo: LabelledPhoto, boxes: Sequence[Box] | None, reading: Reading) -> MarkedPhoto:
    def likeness(pair: tuple[int, int]) -> float:
        label, hog = pair[0], reading.hogs[pair[1]]
        return boxes[label].iou(hog.box) if boxes else 1 + (photo.poses[label] is hog.pose)

    matches: dict[int, int] = {}
    for pair in sorted(
        product(range(len(photo.poses)), range(len(reading.hogs))), key=likeness, reverse=True
    ):
        if likeness(pair) >= _LEAST_IOU and pair[0] not in matches and pair[1] not in matches.values():
            matches[pair[0]] = pair[1]

    def marked(label: int) -> MarkedPig:
        index = matches.get(label)
        hog = None if index is None else reading.hogs[index]
        about = {
            doubt.about for doubt in reading.doubts if (doubt.hog == index if hog else doubt.about == "count")
        }
        place_right = bool(hog and hog.place is photo.places[label]) if photo.places else None
        box = boxes[label] if boxes else None
        return MarkedPig(
            photo.poses[label],
            box,
            index,
            hog and hog.pose,
            hog and hog.confidence,
            bool(about - {"place"}),
            place_right,
            bool(about - {"pose"}),
        )

    return MarkedPhoto(photo, reading, [marked(label) for label in range(len(photo.poses))])
