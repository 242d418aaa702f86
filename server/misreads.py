"""Collecting the throws that the camera misread, with their true labels, among the owner's pigs."""

from collections.abc import Callable
from pathlib import Path
from threading import Lock

from ..core.errors import HogEyeError
from ..core.geometry import Box
from ..core.photos import decode_photo
from ..datasets.collection import OWN_PIGS, replace_in
from ..datasets.labels import LabelledHog, Labels
from .log.referee import Referee
from .log.throws import ThrowRecord
from .own_pigs import LabelledPicture


class Misreads:
    def __init__(self, referee: Referee, data_dir: Path, report: Callable[[str], None]) -> None:
        self._referee, self._dataset, self._report = referee, data_dir / OWN_PIGS, report
        self._lock = Lock()

    def follow(self, throw: int) -> None:
        """Add the throw's picture, relabel it or withdraw it, as its corrections now stand."""
        with self._lock:
            here = self._referee.position
            record = next((record for record in here.records() if record.id == throw), None)
            if self._referee.is_demo or not (record and (jpeg := here.store.picture(record.picture or 0))):
                return
            name = f"game-{here.game_id}_{throw:05}.jpg"
            try:
                if picture := _if_misread(record, jpeg, name):
                    picture.keep(self._dataset, name)
                elif self._dataset.exists():
                    replace_in(self._dataset, name, None)
            except (HogEyeError, OSError) as error:
                self._report(str(error))


def _if_misread(record: ThrowRecord, jpeg: bytes, name: str) -> LabelledPicture | None:
    truth = record.corrected(with_rulings=False).landing
    boxed = [(record.box_of(index), hog) for index, hog in enumerate(truth.hogs)]
    # A pig that the camera missed has no box, and a third has no label.
    is_whole = len(record.seen.hogs) <= 2 and all(bool(box) == bool(hog.pose) for box, hog in boxed)
    if truth == record.toss.landing or not is_whole or record.was_imagined or not record.size:
        return None
    scale = decode_photo(jpeg, name).shape[1] / record.size[0]
    hogs = (
        LabelledHog(pose=hog.pose, box=Box(*(edge * scale for edge in box)), place=hog.place)
        for box, hog in boxed
        if box and hog.pose
    )
    picture = LabelledPicture(jpeg, Labels(hogs=tuple(hogs), contact=truth.contact))
    return picture.flipped() if record.mirrored else picture
