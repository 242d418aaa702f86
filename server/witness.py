"""What becomes of the camera's frames and throws: the game's log, the last throw's clip, and recordings."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from threading import Lock

from ..core.errors import HogEyeError
from ..core.frames import Frame
from ..core.photos import as_jpeg
from ..core.pictures import shrink
from ..core.reading import Reading, Throw
from ..core.tray_choice import TrayChoice
from .clips import Clip, Rewind, Still
from .log.position import Position
from .log.referee import CameraThrow, Referee
from .log.store import CannotSave
from .recordings import FOLDER, Recording, Transcript, write_recording

_PREVIEW_SIDE = 1280


@dataclass(frozen=True, eq=False)
class View:
    frame: Frame
    reading: Reading

    @cached_property
    def jpeg(self) -> bytes:
        """Encoded once, for every screen, the slow replay and the log."""
        return as_jpeg(shrink(self.frame.pixels, _PREVIEW_SIDE / max(self.frame.size)), 80)


@dataclass(frozen=True)
class LastThrow:
    seen: Throw
    logged: tuple[int, int]  # its game and its id there
    position: Position
    clip: Clip
    tray: TrayChoice


class Witness:
    def __init__(self, referee: Referee, data_dir: Path, report: Callable[[str], None]) -> None:
        self._referee, self._folder, self._report = referee, data_dir / FOLDER, report
        self.last: LastThrow | None = None
        self.wants_recording = False
        self.recording: Recording | None = None
        self._transcripts = list[Transcript]()
        self._writing = Lock()  # to a transcript
        self._rewind, self._amendable, self._earlier_verdict = Rewind(), False, -math.inf
        referee.correction_followers.append(self._follow_correction)

    def keep(self, view: View) -> None:
        self._rewind.add(Still(view.frame.time, view.frame.size, view.jpeg))

    def record(self, frame: Frame, tray: TrayChoice) -> None:
        if self.recording and (self.recording.problem or not self.wants_recording):
            self._stop_recording()
        if self.wants_recording and not self.recording:
            self._guarded(lambda: self._start_recording(frame.time, tray))
        if self.recording:
            self.recording.add(frame)

    def call(self, throw: Throw, view: View, source: str, tray: TrayChoice) -> None:
        last = self.last if self._amendable else None
        amends = last.logged if last and last.seen.id == throw.id else None
        if last and not amends:
            self._earlier_verdict = last.seen.time
        clip, size = self._rewind.clip(self._earlier_verdict), view.frame.size
        try:
            logged = self._referee.see(CameraThrow(throw, source, size, view.jpeg), amends)
        except CannotSave as error:
            return self._report(str(error))
        self.last, self._amendable = LastThrow(throw, logged, self._referee.position, clip, tray), True
        if recording := self.recording:
            self._guarded(
                lambda: recording.transcript.note(
                    self._referee.position, logged[1], throw.time - recording.start
                )
            )

    def end_of_source(self) -> None:
        """If a recording is still wanted, the next source starts another."""
        self._stop_recording()
        self._rewind, self._amendable, self._earlier_verdict = Rewind(), False, -math.inf

    def save_last_throw(self) -> Path:
        if not (last := self.last):
            raise HogEyeError("The camera has seen no throw since HogEye started.")
        transcript = Transcript(self._folder, "throw", last.tray)
        write_recording(transcript.video, last.clip.frames())
        transcript.note(last.position, last.logged[1], last.seen.time - last.clip.stills[0].time)
        transcript.follow(self._referee.position, last.logged[1])
        self._keep_up_to_date(transcript)
        return transcript.video

    def _start_recording(self, time: float, tray: TrayChoice) -> None:
        self.wants_recording = False  # if it can't be started
        self._keep_up_to_date(transcript := Transcript(self._folder, "game", tray))
        self.recording, self.wants_recording = Recording(transcript, time), True
        self._report(f"Recording to {transcript.video}")

    def _stop_recording(self) -> None:
        if recording := self.recording:
            recording.close()
            self.recording = None
            if recording.problem:
                self.wants_recording = False
                self._report(recording.problem)

    def _keep_up_to_date(self, transcript: Transcript) -> None:
        self._transcripts = [*self._transcripts, transcript]

    def _follow_correction(self, throw: int) -> None:
        for transcript in self._transcripts:
            self._guarded(lambda transcript=transcript: transcript.follow(self._referee.position, throw))

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            with self._writing:
                work()
        except OSError as error:
            self._report(f"{error.filename}: {error.strerror}")
