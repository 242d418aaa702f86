"""One source's frames: each is recorded if wanted, and followed; and the throws go to the game."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count

from ..core.frames import Frame
from ..core.geometry import Box
from ..core.reading import Throw
from ..datasets.expected import Conditions, Setup
from ..vision.capture.sources import Source
from ..vision.reader import Reader
from ..vision.throws.follower import Phase
from ..vision.throws.table_follower import TableFollower
from .clips import Clip, Moment, Rewind, View
from .log.referee import CameraThrow, Referee
from .log.store import CannotSave
from .recorder import Recorder
from .recordings import Logged
from .saved_throws import LastThrow

# All are in seconds.
_CAMERA_WARM_UP = 1.0  # while a live picture's exposure and focus settle
_LINGER = 0.5  # Every frame is shown until the table has been still for so long,
_STILL_PAUSE = 1.0  # and after that, one frame this often.
# A longer wait delays a recording's start; a shorter one may start it in the middle of a throw.
_CALM_BEFORE_RECORDING, _LONGEST_WAIT_FOR_CALM = 0.5, 5.0
_SET_DOWN_CLIP = 1.5  # The clip of pigs that were put down ends so long after they were.

_SET_DOWN_IDS: Iterator[int] = count(1)


@dataclass
class _SetDown:
    """Pigs that lie as a hand put them down."""

    id: int  # by which a tap names them
    boxes: list[Box]
    time: float
    clip: Clip  # The tap may come long after.
    game: tuple[object, int]  # its store and id: they aren't offered to another
    in_view: bool = True
    counted: Logged | None = None  # If that throw is undone, they are offered again.


class Feed:
    """Only the table's thread may use it, except to read `view` and `set_down`."""

    def __init__(
        self,
        source: Source,
        reader: Reader,
        referee: Referee,
        recorder: Recorder,
        report: Callable[[str], None],
    ) -> None:
        self._name, self._warm_up = source.name, _CAMERA_WARM_UP * source.live
        self._reader, self._referee, self._recorder, self._report = reader, referee, recorder, report
        self.view: View | None = None  # the last that was worth showing
        self._first_time: float | None = None
        self._stirred_at = self._recording_wanted_at = -math.inf
        self._start_afresh(Conditions(), 0.0)

    @property
    def set_down(self) -> int | None:
        """Names the pigs that one tap would count."""
        put, here = self._put, self._referee.position
        if not (put and put.in_view and put.game == (here.store, here.game_id)):
            return None
        return None if put.counted and put.counted.stands_in(here) else put.id

    def take(self, frame: Frame, setup: Setup) -> None:
        self._prepare_for(frame, setup)
        # Following the frames as they will be decoded is what makes a replay give the same verdicts.
        followed = self._recorder.add(frame, setup) or frame.at(frame.time - self._origin)
        (follower := self.follower).use(setup)
        throw = follower.update(followed)
        if follower.frame is None:
            return
        view = View(follower.frame, follower.reading, setup.flips)
        is_calm = follower.phase in (Phase.READY, Phase.READ)
        if throw or not self.view or _is_worth_showing(view, self.view, follower.quiet):
            self.view = view
        self._stirred_at = self._stirred_at if is_calm else frame.time
        moment = Moment(followed.time, self.view.jpeg, setup, follower.scene, is_calm, len(view.reading.hogs))
        self._rewind.add(view.frame, moment)
        self._call_or_report(throw)
        self._notice_set_down(view, setup.paused)

    def count_set_down(self, id: int) -> Logged | None:
        """Their throw, if those pigs still lay as they were put down."""
        if not ((put := self._put) and id == self.set_down):
            return None
        throw = self._last.seen if put.counted and self._last else self.follower.count_set_down()
        put.counted = throw and self._call(throw, put)
        return put.counted

    def end(self) -> None:
        """If a recording is still wanted, the next source starts another."""
        try:
            self._call_or_report(self.follower.finish())
        finally:
            self._recorder.stop(source_ended=True)

    def _prepare_for(self, frame: Frame, setup: Setup) -> None:
        """Starts and stops recordings. A replay's follower starts afresh, so with each one ours does too."""
        recorder, is_first = self._recorder, self._first_time is None
        self._first_time = frame.time if self._first_time is None else self._first_time
        is_new_view = is_first or not recorder.takes(frame)
        if is_new_view or not recorder.is_wanted:
            recorder.stop()
        if recorder.is_recording or not recorder.is_wanted:
            self._recording_wanted_at = frame.time
        if not is_new_view and not self._is_time_to_record(frame.time):
            return
        conditions = Conditions(
            **dict(setup),
            warm_up=self._warm_up if frame.time - self._first_time <= self._warm_up else 0,
            scene=None if is_new_view else self._stored_scene(setup),
            ended=False,
        )
        self._start_afresh(conditions, frame.time)
        if recorder.is_wanted:
            recorder.start(conditions, frame)

    def _is_time_to_record(self, time: float) -> bool:
        """A fresh follower would miss a throw that is under way."""
        if self._recorder.is_recording or not self._recorder.is_wanted:
            return False
        is_overdue = time - self._recording_wanted_at >= _LONGEST_WAIT_FOR_CALM
        is_calm = time - self._stirred_at >= _CALM_BEFORE_RECORDING
        return is_calm or (is_overdue and self.follower.phase is not Phase.ROLLING)

    def _stored_scene(self, setup: Setup) -> dict[str, object] | None:
        is_same_way_round = setup.flips == bool(self.follower.mirrored)
        return self.follower.scene.stored().model_dump(mode="json") if is_same_way_round else None

    def _start_afresh(self, conditions: Conditions, origin: float) -> None:
        """The follower's clock and its ids start again. `origin` is its time 0 on the source's clock."""
        self.follower, self._origin = TableFollower(self._reader, conditions), origin
        self._rewind, self._earlier_verdict = Rewind(), -math.inf
        self._last: LastThrow | None = None
        self._put: _SetDown | None = None

    def _notice_set_down(self, view: View, paused: bool) -> None:
        """Pigs that are put down anew get a new id, so that a tap on an old screen can't count them."""
        boxes, time = [hog.box for hog in view.reading.hogs], view.frame.time
        here, is_set_down = self._referee.position, self.follower.set_down and not paused
        # Once they have been counted, the follower takes them for thrown.
        put = self._put if self._put and not paused and is_set_down != bool(self._put.counted) else None
        if not put or any(all(box.iou(old) < 0.5 for old in put.boxes) for box in boxes):
            put = None
            if is_set_down and boxes:
                game = here.store, here.game_id
                put = _SetDown(next(_SET_DOWN_IDS), boxes, time, self._clip_since_last_throw(), game)
        elif put.counted:
            put.in_view = len(boxes) == len(put.boxes)
        else:
            put.in_view = bool(boxes)
            if time - put.time <= _SET_DOWN_CLIP:
                put.clip = self._clip_since_last_throw()
        self._put = put

    def _clip_since_last_throw(self) -> Clip:
        return self._rewind.clip(self._last.seen.time if self._last else -math.inf)

    def _call_or_report(self, throw: Throw | None) -> None:
        try:
            if throw:
                self._call(throw)
        except CannotSave as error:
            self._report(str(error))

    def _call(self, throw: Throw, put: _SetDown | None = None) -> Logged:
        """Hands a new or amended throw to the game, and keeps its clip."""
        assert self.view
        # A replay needs to know only of the first tap.
        last, is_first_tap = self._last, bool(put and not put.counted)
        amends = (
            (last.logged.game, last.logged.throw) if last and last.seen.id == throw.id and not put else None
        )
        if last and not amends:
            self._earlier_verdict = last.seen.time
        timed = replace(throw, time=self._origin + throw.time)
        seen = CameraThrow(timed, self._name, self.view.frame.size, self.view.jpeg)
        try:
            logged = Logged(self._referee.position.store, *self._referee.see(seen, amends))
        except CannotSave:
            self._recorder.note(throw, None, is_first_tap)
            raise
        self._recorder.note(throw, logged, is_first_tap)
        clip = put.clip if put else self._rewind.clip(self._earlier_verdict)
        counted_at = throw.time if put else last.counted_at if last and amends else None
        self._put = self._put if amends else put
        self._recorder.last_throw = self._last = LastThrow(throw, logged, clip, counted_at)
        return logged


def _is_worth_showing(view: View, shown: View, quiet: float) -> bool:
    """A still table is shown only now and then, which spares encoding and sending it."""
    now, before = ((each.reading, each.frame.size, each.is_flipped) for each in (view, shown))
    return quiet < _LINGER or now != before or not 0 <= view.frame.time - shown.frame.time < _STILL_PAUSE
