"""Following throws: a state machine on frame time, which gives a verdict when thrown pigs come to rest."""

import math
from dataclasses import replace
from enum import StrEnum

from ...core.frames import Frame
from ...core.pictures import resized
from ...core.reading import Doubt, Reading, Throw
from ...core.tray_choice import FIND_IT, TrayChoice
from ...rules.hogs import Place
from ..scene.model import SceneModel
from .arrivals import Arrival
from .spots import NEAR, StillPig
from .verdicts import Caller, Course
from .watch import Eye, Watch

REST_SECONDS = 0.19
_LEAST_PAUSE = 1 / 45  # A faster camera's other frames would add nothing.
_WAIT_FOR_HAND = 1.2  # while it may still hold the second pig, or hide it
_WAIT_FOR_CLEAR_LOOK = 0.6  # for a pig that a glance saw, and the close look doesn't
_WHOLE_HAND = 0.015  # of the picture
_DARK_LEVEL = 10
_BLACK = Doubt(
    "count", None, "The picture is black: open the camera's shutter, allow camera access, or add light."
)


class Phase(StrEnum):
    READY = "ready"
    HAND = "hand"
    ROLLING = "rolling"
    READ = "read"

    @property
    def label(self) -> str:
        return "Hand in view" if self is Phase.HAND else self.capitalize()


class ThrowFollower:
    def __init__(
        self,
        eye: Eye,
        warm_up: float = 0.0,
        tray: TrayChoice = FIND_IT,
        mirrored: bool | None = None,
        scene: SceneModel | None = None,
    ) -> None:
        """Pigs that lie still from the first frame, or from within `warm_up` seconds, were not thrown."""
        self._eye, self._warm_up, self._caller, self._known = eye, warm_up, Caller(), scene or SceneModel()
        self.tray, self.mirrored = tray, mirrored  # may be changed between frames
        self.picture_fault: str | None = None
        self._tray_in_use: TrayChoice | None = None
        self._was_mirrored = mirrored
        self.frame: Frame | None = None  # the newest, as readings describe it, unless it was passed over
        self.phase = Phase.READY
        self._watch: Watch | None = None
        self._start = 0.0
        self._settled: list[StillPig] = []
        self._as_they_fell = False

    @property
    def reading(self) -> Reading:
        """The tray, and the pigs that lie still."""
        if not (watch := self._watch):
            return Reading(doubts=(_BLACK,))
        judged = [spot.hog for spot in watch.spots if spot.left_at == math.inf]
        hogs = (next((hog for hog in judged if hog.box.iou(pig.box) > 0.7), pig.hog) for pig in watch.pigs)
        return Reading(tuple(hogs), doubts=watch.glimpse.doubts, tray=watch.scene.pen)

    @property
    def quiet(self) -> float:
        """For how many seconds nothing has moved."""
        return self._watch.quiet if self._watch else math.inf

    @property
    def set_down(self) -> bool:
        """Whether pigs have been put down by hand since the last throw."""
        return self._caller.set_down

    @property
    def scene(self) -> SceneModel:
        return self._watch.scene if self._watch else self._known

    def count_set_down(self) -> Throw | None:
        """The pigs that were put down, as a throw after all."""
        if not (self._watch and self.set_down):
            return None
        reading = self._watch.judge()[0]
        return self._caller.call(
            self._watch.frame.time, reading, Course([Arrival.THROWN] * len(reading.hogs[:2]))
        )

    def update(self, frame: Frame) -> Throw | None:
        """Take the next frame. Gives a new throw, or an amended one under its old id, or nothing."""
        if self._was_mirrored != self.mirrored:
            self._watch, self._was_mirrored = None, self.mirrored
        if self._watch and frame.time - self._watch.frame.time < _LEAST_PAUSE:
            self.frame = None
            return None
        self.frame = frame = self.as_followed(frame)
        if not self._watch or self._watch.frame.size != frame.size:
            if frame.thumbnail.max() < _DARK_LEVEL:  # a camera that is still waking
                return None
            self._watch, self._start, self._tray_in_use = (
                Watch(self._eye, replace(self._known, judges_mirror=self.mirrored is None), frame),
                frame.time,
                None,
            )
        if self._tray_in_use != self.tray:
            self._tray_in_use = self.tray
            self._watch.use_tray(self.tray.mode == "auto", self.tray.drawn(frame.size))
        self._watch.see(frame)
        return self._step(self._watch, REST_SECONDS, _WAIT_FOR_HAND)

    def finish(self) -> Throw | None:
        """The frames have run out: give the verdict now if the pigs were still."""
        return self._step(self._watch, 1e-6, 1e-6) if self._watch else None

    def as_followed(self, frame: Frame) -> Frame:
        """A video that changes size is followed at its old one. A larger one is taken up between throws."""
        if (watch := self._watch) and (size := watch.frame.size) != frame.size:
            is_same_view = math.isclose(size[0] / size[1], frame.size[0] / frame.size[1], rel_tol=0.02)
            if is_same_view and not (watch.is_dozing and size < frame.size):
                frame = Frame(resized(frame.pixels, size), frame.time)
        return frame.unmirrored() if self.mirrored else frame

    def _step(self, watch: Watch, rest: float, wait_for_hand: float) -> Throw | None:
        may_be_held = len(watch.pigs) < 2 and watch.changes.hands.mean() > _WHOLE_HAND
        is_due = _still_for(watch) >= (wait_for_hand if may_be_held else rest)
        has_news = any(pig not in self._settled for pig in watch.pigs) or _has_lost_a_pig(watch)
        throw = self._settle(watch, rest) if is_due and has_news else None
        self.phase = self._next_phase(watch, throw)
        return throw

    def _next_phase(self, watch: Watch, throw: Throw | None) -> Phase:
        disturbed = self._caller.set_down or any(spot.vacated for spot in watch.spots)
        self._as_they_fell = bool(throw) or (self._as_they_fell and not disturbed)
        hops = sum(watch.frame.time - hop.time < 2 * REST_SECONDS for hop in watch.history.hops)
        if throw:
            return Phase.READ
        if hops >= (1 if self.phase is Phase.ROLLING else 2):
            return Phase.ROLLING
        if watch.changes.has_hand:
            return Phase.HAND
        return Phase.READ if self._as_they_fell else Phase.READY

    def _settle(self, watch: Watch, rest: float) -> Throw | None:
        reading, scene, episode = watch.judge()
        pigs, still_for = episode.pigs, _still_for(watch)
        # The close look may find a pig that is still moving, or miss one in this frame.
        is_short = len({pig.box for pig in pigs}) < min(len({pig.box for pig in watch.pigs}), 2)
        if still_for < rest or (is_short and still_for < _WAIT_FOR_CLEAR_LOOK):
            return None
        arrivals = [
            Arrival.STAYED if pig.since - self._start <= self._warm_up else arrival
            for pig, arrival in zip(pigs, episode.arrivals(), strict=True)
        ]
        is_rolling = any(watch.frame.time - hop.next_time < rest for hop in watch.history.hops)
        picked_up = any(spot.touched and spot.vacated for spot in watch.spots)
        if picked_up and is_rolling and all(arrival is Arrival.STAYED for arrival in arrivals):
            return None  # A shadow has passed for the pig that is still on its way.
        placed, next_id = Arrival.PLACED in arrivals, self._caller.next_id
        lost = len(pigs) < 2 and not placed and _has_lost_a_pig(watch)
        course = Course(arrivals, _exits(watch), lost, picked_up, watch.history.rolled_for())
        throw = self._caller.call(watch.frame.time, reading, course)
        # Only a new throw teaches the slant, or pigs that lie there would count again and again.
        if throw and throw.id == next_id:
            watch.scene = scene
        if throw or lost or placed or len(pigs) == 2:
            watch.history.hops.clear()
        _start_episode(watch, dict(zip(pigs, arrivals, strict=True)), is_throw=throw is not None)
        self._settled = list(watch.pigs)
        return throw


def _start_episode(watch: Watch, pigs: dict[StillPig, Arrival], is_throw: bool) -> None:
    pen = watch.scene.pen
    spare = [pig for pig in watch.pigs if pig not in pigs and pen and not pen.holds(pig.box.centre)]
    unseen = []
    if not is_throw:
        spare += [pig for pig in pigs if pigs[pig] is Arrival.PLACED and pig.hog.place is Place.ESCAPED]
        # Until the next throw, a pig that isn't seen may only be hidden or blurred.
        unseen = [spot for spot in watch.spots if all(spot.box.apart(pig.box) > NEAR for pig in pigs)]
        unseen.sort(key=lambda spot: spot.touched and spot.vacated)
    watch.start_episode([pig for pig in pigs if pig not in spare], spare, unseen[: 2 - len(pigs)], is_throw)


def _still_for(watch: Watch) -> float:
    """With fewer than two pigs at rest, any loose thing on the move may be the other."""
    stops = [pig.since for pig in watch.pigs]
    if len(stops) < 2:
        stops += [hop.next_time for hop in watch.history.hops]
    return watch.frame.time - max(stops, default=-math.inf)


def _has_lost_a_pig(watch: Watch) -> bool:
    """Whether one was seen to fly, and then came to rest nowhere in sight."""
    hops = watch.history.hops
    if len(watch.pigs) >= 2 or not watch.history.has_a_trail():
        return False
    lying = sum(
        not spot.vacated or not (spot.touched or spot.left_at < hops[0].time - 0.1) for spot in watch.spots
    )
    sightings = sum(hops[0].time <= time <= hops[-1].time for time in watch.loose_pig_times)
    return lying < 2 and sightings >= 2 - lying


def _exits(watch: Watch) -> int:
    """How many things flew out of view. One that was last seen in a tray may have gone behind its wall."""
    pen = watch.scene.pen
    return sum(
        hop.leaving and not (pen and pen.holds(hop.box.centre) and not pen.runs_out_of_view)
        for hop in watch.history.hops
    )
