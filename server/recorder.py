"""What is recorded at the table: the game while that is wanted, and the last throw when asked."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

from ..core.errors import HogEyeError
from ..core.frames import Frame
from ..core.reading import Throw
from ..datasets.expected import Conditions, Setup
from ..vision.reader import Reader
from .log.referee import Referee
from .recordings import FOLDER, Logged, Recording, Transcript, check_disk
from .saved_throws import LastThrow, save_throw


class Recorder:
    """A recording that fails is reported and stopped, and play goes on."""

    def __init__(
        self, reader: Reader, referee: Referee, data_dir: Path, report: Callable[[str], None]
    ) -> None:
        self._reader, self._referee, self._folder, self._report = reader, referee, data_dir / FOLDER, report
        self.is_wanted = False  # Any thread may set it, and the table's thread starts or stops.
        self.last_throw: LastThrow | None = None
        self._recording: Recording | None = None
        self._transcripts, self._saving = list[Transcript](), Lock()
        referee.correction_followers.append(self._follow_correction)

    @property
    def is_recording(self) -> bool:
        return self._recording is not None

    def takes(self, frame: Frame) -> bool:
        """Whether the recording in progress, if any, can go on with this frame."""
        return not self._recording or self._recording.takes(frame)

    def start(self, conditions: Conditions, first: Frame) -> None:
        with self._stopping_on_failure():
            self._transcripts.append(transcript := Transcript(self._folder, "game", conditions))
            self._recording = Recording(transcript, first)
            self._report(f"Recording to {transcript.video}")

    def add(self, frame: Frame, setup: Setup) -> Frame | None:
        """The frame as a replay will have it, if it was recorded."""
        with self._stopping_on_failure():
            return self._recording and self._recording.add(frame, setup)

    def note(self, throw: Throw, logged: Logged | None, was_set_down: bool) -> None:
        if recording := self._recording:
            with self._stopping_on_failure():
                recording.transcript.note(throw, logged)
                if logged:  # A correction may have come before this amendment.
                    recording.transcript.follow_correction(self._referee.position, logged.throw)
                if was_set_down:
                    recording.note_count()

    def stop(self, source_ended: bool = False) -> None:
        recording, self._recording = self._recording, None
        if recording:
            with self._stopping_on_failure():
                recording.close(source_ended)

    def save_last_throw(self) -> tuple[Path, bool]:
        """Gives the video, and whether it replays as the throw was seen."""
        if not (last := self.last_throw):
            raise HogEyeError("The camera has seen no throw since HogEye started.")
        try:
            with self._saving:
                self._folder.mkdir(parents=True, exist_ok=True)
                check_disk(self._folder)
                transcript = Transcript(self._folder, "throw", Conditions())
                is_faithful = save_throw(last, transcript, self._reader)
            self._transcripts.append(transcript)
            transcript.follow_correction(self._referee.position, last.logged.throw)
        except (HogEyeError, OSError) as error:
            raise HogEyeError(f"The throw can't be saved: {error}") from error
        return transcript.video, is_faithful

    def _follow_correction(self, throw: int) -> None:
        for transcript in tuple(self._transcripts):
            try:
                transcript.follow_correction(self._referee.position, throw)
            except OSError as error:
                self._report(f"{error.filename}: {error.strerror}")

    @contextmanager
    def _stopping_on_failure(self) -> Iterator[None]:
        try:
            yield
        except (HogEyeError, OSError) as error:
            self.is_wanted = False
            self._report(f"The recording has stopped: {error}")
            self.stop()
