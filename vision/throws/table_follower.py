"""A follower that obeys the table's choices. Play and the replay of a recording share it, and so agree."""

from collections import deque

from pydantic import ValidationError

from ...core.errors import HogEyeError
from ...core.frames import Frame
from ...core.reading import Throw
from ...datasets.expected import Conditions, Setup
from ..reader import Reader
from ..scene.model import SceneModel, StoredScene
from .follower import ThrowFollower


class TableFollower(ThrowFollower):
    def __init__(self, reader: Reader, start: Conditions, explain: bool = False) -> None:
        # It has its own reader, so that a lesson which another thread teaches begins between two frames.
        self._taught_reader = reader.repainting(start.lesson)
        super().__init__(
            self._taught_reader, start.warm_up, start.tray, start.mirrored, _scene_of(start), explain
        )
        self._paused = start.paused

    def use(self, setup: Setup) -> None:
        """From the next frame on."""
        self.tray, self.mirrored, self._paused = setup.tray, setup.mirrored, setup.paused
        self._taught_reader.repaint = setup.lesson

    def update(self, frame: Frame) -> Throw | None:
        throw = super().update(frame)
        return None if self._paused else throw

    def finish(self) -> Throw | None:
        throw = super().finish()
        return None if self._paused else throw


class RecordingFollower(TableFollower):
    """Does again what the table did while the video was recorded."""

    def __init__(self, reader: Reader, conditions: Conditions, explain: bool = False) -> None:
        super().__init__(reader, conditions, explain)
        self._setups_to_come, self._taps_to_come = deque(conditions.changes), deque(conditions.counted)
        self._source_ended = conditions.ended

    def update(self, frame: Frame) -> Throw | None:
        while self._setups_to_come and self._setups_to_come[0].time <= frame.time:
            self.use(self._setups_to_come.popleft())
        throw = super().update(frame)
        if not throw and self._taps_to_come and self._taps_to_come[0] <= frame.time:
            self._taps_to_come.popleft()
            return self.count_set_down()
        return throw

    def finish(self) -> Throw | None:
        throw = super().finish() if self._source_ended else None
        return throw or (self.count_set_down() if self._taps_to_come else None)


def _scene_of(conditions: Conditions) -> SceneModel | None:
    if conditions.scene is None:
        return None
    try:
        return SceneModel.restored(StoredScene.model_validate(conditions.scene))
    except ValidationError as error:
        raise HogEyeError("The `scene` in the file of throws is damaged, or from a newer HogEye") from error
