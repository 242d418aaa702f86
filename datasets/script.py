"""What really happened in a video: its throws, and what only looked like one."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from ..core.errors import HogEyeError
from ..core.files import VIDEO_SUFFIXES, read_within, replacing
from ..rules.hogs import Contact, Place, Pose

# From under a palm-down hand, from an open palm, or from out of view.
Style = Literal["drop", "palm", "outside"]

LOW_CAMERA = (55, 70)  # degrees off overhead


class FilmConditions(BaseModel):
    """How a video was filmed. What a script leaves out is unknown, or absent."""

    tilt: float | None = None  # degrees off overhead
    tray: bool | None = None
    bands: float = 0  # the share by which rolling bands brighten and darken the picture
    sway: float = 0  # pixels by which a hand-held camera typically strays
    mirror: bool = False
    distortion: float = 0  # barrel: how much more the middle is magnified than the corners
    lost: list[tuple[float, float]] = []  # from and until when every frame is missing

    @property
    def is_low(self) -> bool:
        return self.tilt is not None and self.tilt >= LOW_CAMERA[0]

    def loses(self, start: float, end: float | None = None) -> bool:
        """Whether frames are missing at that time, or at any time from then until `end`."""
        return any(first <= (start if end is None else end) and start < last for first, last in self.lost)


class ScriptedHog(BaseModel):
    pose: Pose | None  # None out of view
    place: Place
    thrown: bool
    box: tuple[float, float, float, float] | None = None  # in the video's pixels, as the act ends
    shown: float = 1  # the share of it that is in the picture, and not behind a wall or the other pig
    wall_gap: float | None = None  # millimetres, for a pig in a tray
    lean: float = 0  # for a `wall` pig: degrees from the nearest way that it rests unaided
    flight_seen: float | None = None  # seconds for which its flight was in plain view


class Act(BaseModel):
    kind: str
    start: float
    hogs: list[ScriptedHog] = []  # as the act leaves them
    contact: Contact = Contact.APART
    gap: float | None = None  # millimetres between the two
    # The rest is for throws only.
    style: Style | None = None
    release: float | None = None
    rest: float | None = None  # the time of the last movement
    uncovered: float | None = None  # from `rest` on, when no hand or lost frame first hides the pigs


class Script(BaseModel):
    rate: int
    conditions: FilmConditions = FilmConditions()
    acts: list[Act] = []

    @classmethod
    def beside(cls, video: Path) -> Self:
        path = video.with_suffix(".json")
        try:
            script = cls.model_validate_json(read_within(path))
        except ValidationError as error:
            fault = error.errors()[0]
            where = "".join(f"{part}: " for part in fault["loc"])
            raise HogEyeError(f"{path}: not a film's script: {where}{fault['msg']}") from error
        if not script.acts or any(act.rest is not None and len(act.hogs) != 2 for act in script.acts):
            raise HogEyeError(f"{path}: a script needs at least one act, and two hogs for each throw")
        return script

    def write_beside(self, video: Path) -> None:
        with replacing(video.with_suffix(".json")) as unfinished:
            unfinished.write_text(self.model_dump_json(indent=1))


def videos_in(path: Path) -> tuple[list[Path], list[Path]]:
    """Of a folder or of one file: the videos that have scripts beside them, and those that don't."""
    files = [path] if path.is_file() else sorted(path.glob("[!.]*"))
    videos = [file for file in files if file.suffix.lower() in VIDEO_SUFFIXES]
    films = [video for video in videos if video.with_suffix(".json").is_file()]
    return films, [video for video in videos if video not in films]
