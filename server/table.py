"""The running table: one thread follows the source, publishes what it sees, and hands on its throws."""

import logging
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import RLock, Thread
from typing import Any, Literal

from ..core.errors import HogEyeError
from ..core.frames import Frame
from ..core.reading import Reading
from ..core.tray_choice import FIND_IT, TrayChoice
from ..datasets.expected import Setup
from ..vision.capture.cameras import ask_for_permission
from ..vision.capture.freezes import FreezeDetector
from ..vision.capture.sources import DEMO, Source, means_a_camera, open_any_camera, open_source, reopen_camera
from ..vision.reader import Reader
from ..vision.throws.follower import Phase
from .clips import View
from .feed import Feed
from .log.referee import Referee
from .misreads import Misreads
from .recorder import Recorder
from .recordings import Logged
from .settings import Settings
from .teaching import Teaching

_RETRY_SECONDS = 2.0
_QUICK_FAILURE = 1.5  # seconds: a source that takes longer to open does so behind the page
_TAP_SECONDS = 10.0  # that a tap waits for the table's thread

_LESSON = "Throws aren't counted while Teach my pigs is open"
_SET_DOWN = "Put down by hand, so not a throw"
_FROZEN = "seems frozen: it keeps sending the same picture"
_NOTHING_IN_VIEW = {"pigs_in_view": 0, "set_down": None, "picture_fault": None, "frozen": False}

Opener = Callable[[], Source]
MirrorMode = Literal["auto", "on", "off"]
_MIRROR_MODES: dict[bool | None, MirrorMode] = {None: "auto", True: "on", False: "off"}


class Status(StrEnum):
    OPENING = "opening"
    PLAYING = "playing"
    ENDED = "ended"
    FAILED = "failed"


@dataclass(frozen=True)
class State:
    source: str | None = None
    status: Status = Status.OPENING
    problem: str | None = None
    reconnecting: bool = False
    granted: str | None = None  # the camera's size, format and rate
    mirrored: bool = False  # by the switch, or as judged from the pigs
    mirror_mode: MirrorMode = "auto"
    frozen: bool = False  # It has failed, but its frames still come.
    tray_mode: str = "auto"
    has_tray: bool = False
    phase: Phase = Phase.READY
    pigs_in_view: int = 0
    recording: bool = False
    hint: str | None = None  # what to change, when the picture may be why a pig isn't seen
    picture_fault: str | None = None  # why the picture can't be followed
    set_down: int | None = None  # names pigs that were put down by hand, which one tap counts


@dataclass(frozen=True)
class _Switch:
    opener: Opener | None  # None stops the table.


@dataclass(frozen=True)
class _Tap:
    set_down: int
    counted: Future[bool] = field(default_factory=Future)


class _GameChanged:
    """Which may start or end the offer to count pigs that were put down."""


class Table:
    def __init__(
        self, reader: Reader, referee: Referee, data_dir: Path, report: Callable[[str], None]
    ) -> None:
        """`report` is told each new problem, and what a camera granted, in one line."""
        self._reader, self._data_dir, self._report = reader, data_dir, report
        self._settings = Settings.load(data_dir)
        self._requests = SimpleQueue[_Switch | _Tap | _GameChanged]()
        self._switch: _Switch | None = None  # asked for, and not yet made
        self._feed: Feed | None = None  # It outlasts a video's end, since its last pigs can still be counted.
        self._counted = dict[int, Logged]()  # the throws of pigs that were put down
        self._saving = RLock()
        self._thread = Thread(target=self._run, daemon=True)
        self.state = State()
        self.referee = referee
        self.teaching = Teaching(reader, data_dir)
        referee.correction_followers.append(Misreads(referee, data_dir, report).follow)
        referee.listeners.add(self._notice_game)
        self.recorder = Recorder(reader, referee, data_dir, report)
        # Called on the table's thread: after a change of state, and after each picture.
        self.listeners: set[Callable[[], object]] = set()
        self.viewers: set[Callable[[], object]] = set()

    @property
    def view(self) -> View | None:
        return feed.view if (feed := self._feed) else None

    def start(self, wanted: str | None) -> None:
        """A source that was asked for by name has to open. With none, keep trying for any camera."""
        if means_a_camera(wanted):
            ask_for_permission()
        if wanted is None:
            self.use_camera()
        else:
            self.referee.use_demo(wanted == DEMO)
            self._requests.put(_Switch(self._opened_early(wanted)))
        self._thread.start()

    def _opened_early(self, wanted: str) -> Opener:
        outcome: Future[Source] = Future()

        def open_it() -> None:
            try:
                outcome.set_result(open_source(wanted))
            except Exception as error:
                outcome.set_exception(error)

        def opener() -> Source:
            source = first_try.pop().result() if first_try else open_source(wanted)
            if source.camera:
                self._remember(camera=source.camera.name)
            return source

        first_try = [outcome]
        Thread(target=open_it, daemon=True).start()
        with suppress(TimeoutError):
            outcome.result(_QUICK_FAILURE)
        return opener

    def choose_tray(self, choice: TrayChoice) -> None:
        """For the present source, from now on."""
        with self._saving:
            self._remember(trays=self._settings.trays | {self.state.source or "": choice})

    def set_mirrored(self, mirrored: bool | None) -> None:
        """For the present source, from now on. None leaves it to be judged from the pigs."""
        with self._saving:
            self._remember(**dict(self._settings.with_mirror(self.state.source or "", mirrored)))

    def count_set_down(self, set_down: int) -> bool:
        """Whether those pigs are a throw now, by this tap or an earlier one."""
        if set_down not in (self.state.set_down, (feed := self._feed) and feed.set_down):
            return self._is_counted(set_down)
        self._requests.put(tap := _Tap(set_down))
        with suppress(TimeoutError):
            return tap.counted.result(_TAP_SECONDS)
        return False if tap.counted.cancel() else tap.counted.result()

    def _is_counted(self, set_down: int) -> bool:
        return bool((logged := self._counted.get(set_down)) and logged.stands_in(self.referee.position))

    def _notice_game(self) -> None:
        """A video that has ended, or a frozen camera, sends no frame to bring the offer up to date."""
        if (feed := self._feed) and feed.set_down != self.state.set_down:
            self._requests.put(_GameChanged())

    def _publish_offer(self) -> None:
        if (feed := self._feed) and (set_down := feed.set_down) != self.state.set_down:
            self._publish(set_down=set_down, hint=_SET_DOWN if set_down else None)

    def _remember(self, **changes: Any) -> None:
        with self._saving:
            if (settings := self._settings.model_copy(update=changes)) != self._settings:
                settings.save(self._data_dir)
                self._settings = settings

    def use_camera(self) -> None:
        def opener() -> Source:
            self.referee.use_demo(False)
            return open_any_camera(self._settings.camera)

        self._requests.put(_Switch(opener))

    def use_demo(self) -> None:
        def opener() -> Source:
            self.referee.use_demo(True)
            return open_source(DEMO)

        self._requests.put(_Switch(opener))

    def stop(self) -> None:
        self._requests.put(_Switch(None))
        self._thread.join(2)

    def _run(self) -> None:
        opener, retry = None, False
        while True:
            if switch := self._serve_requests(_RETRY_SECONDS if retry else None):
                opener, self._switch, self._feed = switch.opener, None, None
            if not opener:
                return
            if switch:
                self._publish(status=Status.OPENING, problem=None, **_NOTHING_IN_VIEW)
            retry = True
            try:
                source = opener()
                retry = source.live
                # When it drops out, no other camera takes its place unasked.
                opener = partial(reopen_camera, source.camera) if source.camera else opener
                self._follow(source)
            except (HogEyeError, OSError) as error:
                self._lose_source(str(error), retry)
            except Exception:
                logging.exception("Following the source failed")
                self._lose_source("HogEye hit a fault of its own; the terminal has the details", retry)

    def _serve_requests(self, seconds: float | None) -> _Switch | None:
        """Answers taps until a switch is asked for, or until nothing has come for so long."""
        with suppress(Empty):
            while not self._switch:
                if isinstance(request := self._requests.get(timeout=seconds), _Switch):
                    self._switch = request
                elif isinstance(request, _GameChanged):
                    self._publish_offer()
                elif request.counted.set_running_or_notify_cancel():
                    self._answer(request)
        return self._switch

    def _answer(self, tap: _Tap) -> None:
        try:
            if (feed := self._feed) and (logged := feed.count_set_down(tap.set_down)):
                self._counted[tap.set_down] = logged
                self._publish_offer()
            tap.counted.set_result(self._is_counted(tap.set_down))
        except Exception as error:
            tap.counted.set_exception(error)

    def _follow(self, source: Source) -> None:
        if source.camera and not self._settings.camera:
            self._remember(camera=source.camera.name)
        if source.granted:
            self._report(f"{source.name} gives {source.granted}")
        self._publish(source=source.name, granted=source.granted)
        self._feed = feed = Feed(source, self._reader, self.referee, self.recorder, self._report)
        freezes = FreezeDetector()
        try:
            with closing(source.frames) as frames:
                for frame in frames:
                    if self._serve_requests(0):
                        return
                    if not source.live or freezes.admits(frame):
                        self._take(frame, feed, self._setup_for(source.name))
                    elif freezes.is_frozen:
                        self._fail(f"{source.name} {_FROZEN}", reconnecting=True, frozen=True)
        finally:
            feed.end()
            self._publish(phase=feed.follower.phase, set_down=feed.set_down, recording=False)
        self._publish(status=Status.ENDED)

    def _setup_for(self, source: str) -> Setup:
        settings = self._settings
        return Setup(
            tray=settings.trays.get(source, FIND_IT),
            mirrored=settings.is_mirrored(source),
            lesson=self._reader.repaint,
            paused=self.teaching.open_pages > 0,
        )

    def _take(self, frame: Frame, feed: Feed, setup: Setup) -> None:
        shown = feed.view
        feed.take(frame, setup)
        if not (view := feed.view):
            return
        if view is not shown:
            _tell(self.viewers)
        follower = feed.follower
        self._publish(
            status=Status.PLAYING,
            problem=None,
            phase=Phase.READY if setup.paused else follower.phase,
            reconnecting=False,
            frozen=False,
            recording=self.recorder.is_wanted,
            mirrored=setup.flips or view.reading.mirrored,
            mirror_mode=_MIRROR_MODES[setup.mirrored],
            tray_mode=setup.tray.mode,
            has_tray=view.reading.tray is not None,
            pigs_in_view=len(view.reading.hogs),
            hint=_LESSON if setup.paused else _SET_DOWN if feed.set_down else _count_advice(view.reading),
            picture_fault=follower.picture_fault,
            set_down=feed.set_down,
        )

    def _lose_source(self, problem: str, retrying: bool) -> None:
        self._feed = None
        self._fail(problem, reconnecting=retrying, **_NOTHING_IN_VIEW)

    def _fail(self, problem: str, **changes: Any) -> None:
        if problem != self.state.problem:
            self._report(problem)
        self._publish(status=Status.FAILED, problem=problem, phase=Phase.READY, **changes)

    def _publish(self, **changes: Any) -> None:
        if (state := replace(self.state, **changes)) != self.state:
            self.state = state
            _tell(self.listeners)


def _tell(listeners: set[Callable[[], object]]) -> None:
    for listener in tuple(listeners):
        listener()


def _count_advice(reading: Reading) -> str | None:
    questions = (doubt.question for doubt in reading.doubts if doubt.about == "count")
    return next(questions, None) if len(reading.hogs) < 2 else None
