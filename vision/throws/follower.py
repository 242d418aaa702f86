"""Following throws on frame time: a verdict is given when the pigs have come to rest."""

import math
from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

from ...core.frames import Frame
from ...core.pictures import resized
from ...core.reading import Doubt, Reading, Throw
from ...core.tray_choice import FIND_IT, TrayChoice
from ..reader import Reader
from ..scene.mirror import is_mirrored
from ..scene.model import SceneModel
from .decisions import Call, Decision
from .evidence import Evidence
from .observer import Observer
from .picture_faults import picture_fault
from .thresholds import FLIGHT, PACE
from .tracks import Track, TrackState
from .trails import Trail
from .verdicts import Caller

_WHOLE_HAND = 0.015  # of the picture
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
        reader: Reader,
        warm_up: float = 0.0,
        tray: TrayChoice = FIND_IT,
        mirrored: bool | None = None,
        scene: SceneModel | None = None,
        explain: bool = False,
    ) -> None:
        """Pigs that lie still from the first frame, or from within `warm_up` seconds, were not thrown.

        `mirrored` says whether to flip the frames. With None they stay as they are, and the reader judges.
        """
        self._reader, self._warm_up, self._explains = reader, warm_up, explain
        self.tray, self.mirrored = tray, mirrored  # may be changed between frames
        self.frame: Frame | None = None  # the newest, as readings describe it, unless it was passed over
        self.phase = Phase.READY
        self.explanation: list[tuple[float, str]] = []  # only with `explain`
        self.picture_fault: str | None = None  # what to change, where the picture is too bad to follow
        self._known, self._observer = scene or SceneModel(), None
        self._tray_in_use, self._was_mirrored = None, mirrored
        self._caller, self._checked_at = Caller(), -math.inf

    @property
    def reading(self) -> Reading:
        """The tray, and the pigs that lie still."""
        if not (observer := self._observer):
            return Reading(doubts=(_BLACK,))
        hogs, glimpse = tuple(pig.hog for pig in observer.pigs), observer.glimpse
        return Reading(hogs, doubts=glimpse.doubts, tray=observer.scene.pen, mirrored=is_mirrored(self.scene))

    @property
    def scene(self) -> SceneModel:
        return self._observer.scene if self._observer else self._known

    @property
    def tracks(self) -> Sequence[Track]:
        return self._observer.tracks if self._observer else ()

    @property
    def trails(self) -> Sequence[Trail]:
        return self._observer.motion.trails if self._observer else ()

    @property
    def quiet(self) -> float:
        """For how many seconds nothing has moved."""
        return self._observer.quiet if self._observer else math.inf

    @property
    def set_down(self) -> bool:
        """Whether the pigs lie as a hand left them."""
        return self._caller.last_call is Call.HANDLED

    def count_set_down(self) -> Throw | None:
        """The pigs that a hand left, as a throw after all."""
        if not (self._observer and self.set_down):
            return None
        reading, _, pigs = self._observer.judge()
        return self._caller.count_anyway(Evidence.of(self._observer, pigs, is_final=True), reading)

    def update(self, frame: Frame) -> Throw | None:
        """Take the next frame. Gives a new throw, or an amended one under its old id, or nothing."""
        if bool(self._was_mirrored) != bool(self.mirrored):
            self._known, self._observer = SceneModel(), None
        self._was_mirrored, observer = self.mirrored, self._observer
        if observer and frame.time - observer.frame.time < PACE.frame:
            self.frame = None
            return None
        self.frame = frame = self.as_followed(frame)
        if not observer or observer.frame.size != frame.size:
            if frame.is_black:
                return None
            scene = SceneModel(mirror_odds=observer.scene.mirror_odds) if observer else self._known
            self._observer = observer = Observer(self._reader, scene, frame, self._warm_up, self._explain)
            self._tray_in_use, self._warm_up = None, 0
            self._caller.forget()
        if observer.scene.judges_mirror != (self.mirrored is None):
            observer.scene = replace(observer.scene, judges_mirror=self.mirrored is None)
        if self._tray_in_use != self.tray:
            self._tray_in_use = self.tray
            observer.use_tray(self.tray.mode == "auto", self.tray.drawn(frame.size))
        if (pause := frame.time - observer.frame.time) > FLIGHT.lost_frames:
            self._explain(f"no frames for the next {pause:.1f} s")
        observer.see(frame)
        if frame.time - self._checked_at >= 1:
            fault, self._checked_at = picture_fault(observer.motion.samples), frame.time
            if fault and fault != self.picture_fault:
                self._explain(fault)
            self.picture_fault = fault
        return self._step(observer, is_last=False)

    def finish(self) -> Throw | None:
        """The frames have run out: give the verdict now if the pigs were still."""
        return self._step(self._observer, is_last=True) if self._observer else None

    def as_followed(self, frame: Frame) -> Frame:
        """A video that changes size is followed at its old one. A larger one is taken up between throws."""
        observer = self._observer
        size = observer.frame.size if observer else frame.size
        is_taken_up = observer and observer.is_dozing and size < frame.size
        if size != frame.size and frame.has_shape_of(size) and not is_taken_up:
            frame = Frame(resized(frame.pixels, size), frame.time)
        return frame.unmirrored() if self.mirrored else frame

    def _step(self, observer: Observer, is_last: bool) -> Throw | None:
        throw = self._settle(observer, is_last) if observer.has_news else None
        if any(track.spot and track.is_away for track in observer.tracks):
            self._caller.last_call = Call.UNCHANGED
        is_rolling = any(track.state is TrackState.FLYING for track in observer.tracks)
        if is_rolling and observer.frame.time - observer.motion.flight_at < 2 * PACE.rest:
            self.phase = Phase.ROLLING
        elif not throw and observer.changes.has_hand:
            self.phase = Phase.HAND
        else:
            self.phase = Phase.READ if self._caller.last_call in (Call.THROWN, Call.UNSURE) else Phase.READY
        return throw

    def _settle(self, observer: Observer, is_last: bool) -> Throw | None:
        """Decide on the pigs that glances found, and then again on those that a close look finds."""
        glimpsed = observer.pigs
        may_be_held = len(glimpsed) < 2 and observer.changes.hands.mean() > _WHOLE_HAND
        if observer.still_for < (1e-6 if is_last else PACE.for_hand if may_be_held else PACE.rest):
            return None
        if not self._decided(Evidence.of(observer, glimpsed, is_last)):
            return None
        reading, scene, pigs = observer.judge()
        # The close look may find a pig that is still moving, or miss one in this frame.
        is_short = len(pigs) < len(glimpsed[:2])
        if not is_last and observer.still_for < (PACE.for_clear_look if is_short else PACE.rest):
            return None
        if not (decision := self._decided(evidence := Evidence.of(observer, pigs, is_last or is_short))):
            return None
        hows = "; ".join(map(str, evidence.arrivals)) or "no pig in sight"
        self._explain(f"{decision.call}: {decision.reason} ({hows})")
        throw = self._caller.call(decision, evidence, reading)
        # Each landing teaches the scene once, or pigs that lie there would count again and again.
        if any(each.is_new or not each.track.spot for each in evidence.arrivals):
            observer.scene = scene
        observer.settle(evidence.arrivals, reading, is_throw=throw is not None)
        return throw

    def _decided(self, evidence: Evidence) -> Decision | None:
        if (decision := self._caller.decide(evidence)).call is not Call.WAIT:
            return decision
        self._explain(f"{decision.call}: {decision.reason}")
        return None

    def _explain(self, text: str) -> None:
        if self._explains and self._observer and not (self.explanation and self.explanation[-1][1] == text):
            self.explanation.append((self._observer.frame.time, text))
