"""Following scripted films as `hogeye replay` would."""

from collections.abc import Sequence
from pathlib import Path

from ...core.cores import side_by_side
from ...core.progress import Progress, silent
from ...core.video import Video
from ...datasets.script import Script
from ...vision.reader import Reader
from ...vision.throws.follower import ThrowFollower
from ...vision.throws.replay import final_throws
from .film_marks import MarkedAct, mark_film


def evaluate_films(videos: Sequence[Path], reader: Reader, progress: Progress = silent) -> list[MarkedAct]:
    """Each video has its script beside it."""
    scripts, marks = {video: Script.beside(video) for video in videos}, []

    def follow(video: Path) -> list[MarkedAct]:
        throws = final_throws(Video.from_file(video).frames(), ThrowFollower(reader))
        return mark_film(scripts[video], [throw.as_json(video.name) for throw in throws], video.name)

    with side_by_side(follow, videos) as films:
        for done, film in enumerate(films, 1):
            marks += film
            progress("Following films", done, len(videos))
    return marks
