"""The running table: one thread follows the source, publishes what it sees, and hands on its throws."""

import logging
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Lock, Thread
from typing import Any

from ..core.errors import HogEyeError
from ..core.frames import Frame
from ..core.reading import Reading
from ..core.tray_choice import FIND_IT, TrayChoice
from ..vision.capture.cameras import ask_for_permission
from ..vision.capture.sources import DEMO, Source, means_a_camera, open_any_camera, open_source, reopen_camera
from ..vision.reader import Reader
from ..vision.throws.follower import Phase, ThrowFollower
from .log.referee import Referee
from .misreads import Misreads
from .settings import Settings
from .teaching import Teaching
from .witness import View, Witness

_CAMERA_WARM_UP = 1.0  # seconds in which a live picture's exposure and focus settle
_RETRY_SECONDS = 2.0
_LINGER, _STILL_PAUSE = 0.5, 1.0  # seconds
_QUICK_FAILURE = 1.5  # seconds: a source that takes longer to open does so behind the page

_LESSON = "Throws aren't counted while Teach my pigs is open"
_SET_DOWN = "Put down by hand, so not a throw"

Opener = Callable[[], Source]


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
    mirrored: bool = False
    tray_mode: str = "auto"
    has_tray: bool = False
    phase: Phase = Phase.READY
    pigs_in_view: int = 0
    recording: bool = False
    hint: str | None = None  # what to change, when the picture may be why a pig isn't seen


class Table:
    def __init__(
        self, reader: Reader, referee: Referee, data_dir: Path, report: Callable[[str], None]
    ) -> None:
        """`report` is told each new problem, and what a camera granted, in one line."""
        self._reader, self._data_dir, self._report = reader, data_dir, report
        self._settings = Settings.load(data_dir)
        self._requests: SimpleQueue[Opener | None] = SimpleQueue()
        self._saving = Lock()
        self._thread = Thread(target=self._run, daemon=True)
        self.state = State()
        self.view: View | None = None
        self.referee = referee
        self.teaching = Teaching(reader, data_dir)
        referee.correction_followers.append(Misreads(referee, data_dir, report).follow)
        self.witness = Witness(referee, data_dir, report)
        # Called on the table's thread: after a change of state, and after each picture.
        self.listeners: set[Callable[[], object]] = set()
        self.viewers: set[Callable[[], object]] = set()

    def start(self, wanted: str | None) -> None:
        """A source that was asked for by name has to open. With none, keep trying for any camera."""
        if means_a_camera(wanted):
            ask_for_permission()
        if wanted is None:
            self.use_camera()
        else:
            self.referee.use_demo(wanted == DEMO)
            self._requests.put(self._opened_early(wanted))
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
        self._remember(trays=self._settings.trays | {self.state.source or "": choice})

    def set_mirrored(self, mirrored: bool) -> None:
        """For the present source, from now on. A drawn tray stays on its own place."""
        source, settings = self.state.source or "", self._settings
        if mirrored != (source in settings.mirrored):
            trays = {
                name: tray.mirrored() if name == source else tray for name, tray in settings.trays.items()
            }
            self._remember(mirrored=settings.mirrored ^ {source}, trays=trays)

    def _remember(self, **changes: Any) -> None:
        with self._saving:
            if (settings := self._settings.model_copy(update=changes)) != self._settings:
                settings.save(self._data_dir)
                self._settings = settings

    def use_camera(self) -> None:
        def opener() -> Source:
            self.referee.use_demo(False)
            return open_any_camera(self._settings.camera)

        self._requests.put(opener)

    def use_demo(self) -> None:
        def opener() -> Source:
            self.referee.use_demo(True)
            return open_source(DEMO)

        self._requests.put(opener)

    def stop(self) -> None:
        self._requests.put(None)
        self._thread.join(2)

    def _run(self) -> None:
        opener = self._requests.get()
        while opener:
            retry = True
            try:
                source = opener()
                retry = source.live
                # When it drops out, no other camera takes its place unasked.
                opener = partial(reopen_camera, source.camera) if source.camera else opener
                self._follow(source)
            except (HogEyeError, OSError) as error:
                self._fail(str(error), retry)
            except Exception:
                logging.exception("Following the source failed")
                self._fail("HogEye hit a fault of its own; the terminal has the details", retry)
            try:
                opener = self._requests.get(timeout=_RETRY_SECONDS if retry else None)
            except Empty:
                continue
            self.view = None
            self._publish(status=Status.OPENING, problem=None)

    def _follow(self, source: Source) -> None:
        if source.camera and not self._settings.camera:
            self._remember(camera=source.camera.name)
        if source.granted:
            self._report(f"{source.name} gives {source.granted}")
        self._publish(source=source.name, granted=source.granted)
        follower = ThrowFollower(self._reader, _CAMERA_WARM_UP * source.live)
        try:
            with closing(source.frames) as frames:
                for frame in frames:
                    if not self._requests.empty():
                        return
                    follower.tray = self._settings.trays.get(source.name, FIND_IT)
                    follower.mirrored = source.name in self._settings.mirrored
                    self._take(frame, follower, source.name)
        finally:
            if (throw := follower.finish()) and self.view:
                self.witness.call(throw, self.view, source.name, follower.tray)
            self.witness.end_of_source()
            self._publish(phase=follower.phase, recording=False)
        self._publish(status=Status.ENDED)

    def _take(self, frame: Frame, follower: ThrowFollower, source: str) -> None:
        throw = follower.update(frame)
        if follower.frame is None:
            return
        view, is_lesson = View(follower.frame, follower.reading), self.teaching.open_pages > 0
        self.witness.record(view.frame, follower.tray)
        if throw or _is_worth_showing(view, self.view, follower.quiet):
            self.view = view
            self.witness.keep(view)
            if throw and not is_lesson:
                self.witness.call(throw, view, source, follower.tray)
            _tell(self.viewers)
        self._publish(
            status=Status.PLAYING,
            problem=None,
            phase=Phase.READY if is_lesson else follower.phase,
            reconnecting=False,
            recording=self.witness.recording is not None,
            mirrored=follower.mirrored,
            tray_mode=follower.tray.mode,
            has_tray=view.reading.tray is not None,
            pigs_in_view=len(view.reading.hogs),
            hint=_LESSON if is_lesson else _hint(view.reading, follower.set_down),
        )

    def _fail(self, problem: str, retrying: bool) -> None:
        if problem != self.state.problem:
            self._report(problem)
        self.view = None
        self._publish(
            status=Status.FAILED, problem=problem, reconnecting=retrying, phase=Phase.READY, pigs_in_view=0
        )

    def _publish(self, **changes: Any) -> None:
        if (state := replace(self.state, **changes)) != self.state:
            self.state = state
            _tell(self.listeners)


def _is_worth_showing(view: View, shown: View | None, quiet: float) -> bool:
    """A still table is shown only now and then, which spares encoding and sending it."""
    if shown is None or quiet < _LINGER or view.reading != shown.reading:
        return True
    return not 0 <= view.frame.time - shown.frame.time < _STILL_PAUSE


def _tell(listeners: set[Callable[[], object]]) -> None:
    for listener in tuple(listeners):
        listener()


def _hint(reading: Reading, set_down: bool) -> str | None:
    if set_down and reading.hogs:
        return _SET_DOWN
    questions = (doubt.question for doubt in reading.doubts if doubt.about == "count")
    return next(questions, None) if len(reading.hogs) < 2 else None
