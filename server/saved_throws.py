"""Saving one throw's clip so that it replays as it was seen.

A replay's follower starts afresh, and most of the clip is compressed. So each clip is replayed as it is
saved, and started at another moment if it gives other throws.
"""

from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from pathlib import Path

from ..core.reading import Throw
from ..datasets.expected import Change, Conditions, Expected, ExpectedThrow, Setup
from ..vision.reader import Reader
from ..vision.throws.replay import final_throws
from ..vision.throws.table_follower import RecordingFollower
from .clips import Clip, Moment
from .recordings import Logged, Transcript

_LEAST_CALM, _LEAD_IN = 0.25, 0.6  # seconds, in which a fresh follower finds the pigs that lie there
_MOST_TRIES = 4  # Each takes a few seconds.


@dataclass(frozen=True)
class LastThrow:
    seen: Throw
    logged: Logged
    clip: Clip
    counted_at: float | None  # when a tap counted it, if its pigs were put down by hand


def save_throw(last: LastThrow, transcript: Transcript, reader: Reader) -> bool:
    """Tells whether it replays as it was seen. If no start does, the whole clip is kept."""
    is_faithful = False
    for start in _starts(last.clip):
        conditions = _conditions(last, start)
        seen = replace(last.seen, time=last.seen.time - start.time)
        _write(transcript.video, last.clip, start.time)
        transcript.amend_conditions(**dict(conditions))
        transcript.note(seen, last.logged)
        if is_faithful := _gives(
            transcript.video, Expected(conditions, [ExpectedThrow.as_seen(seen)]), reader
        ):
            break
    return is_faithful


def _starts(clip: Clip) -> list[Moment]:
    """Near the end of each calm spell. The best is the latest from before the pigs were picked up."""
    spells = [list(spell) for is_calm, spell in groupby(clip.moments, lambda each: each.is_calm) if is_calm]
    starts = [
        next(moment for moment in spell if moment.time >= spell[-1].time - _LEAD_IN)
        for spell in spells
        if spell[-1].time - spell[0].time >= _LEAST_CALM and spell[-1] is not clip.moments[-1]
    ]
    starts.sort(key=lambda moment: (min(moment.pigs, 2), moment.time), reverse=True)
    later = [start for start in starts if start is not clip.moments[0]]
    return [*later[: _MOST_TRIES - 1], clip.moments[0]]


def _conditions(last: LastThrow, start: Moment) -> Conditions:
    moments = [moment for moment in last.clip.moments if moment.time >= start.time]
    changes = (
        Change(**dict(_as_clipped(moment.setup)), time=round(moment.time - start.time, 3))
        for before, moment in pairwise(moments)
        if moment.setup != before.setup
    )
    return Conditions(
        **dict(_as_clipped(start.setup)),
        scene=start.scene.stored().model_dump(mode="json"),
        changes=tuple(changes),
        counted=tuple(round(max(time - start.time, 0), 3) for time in [last.counted_at] if time is not None),
    )


def _as_clipped(setup: Setup) -> Setup:
    """A clip's frames have been flipped already, if the switch was on."""
    return setup.model_copy(update={"mirrored": False}) if setup.flips else setup


def _write(video: Path, clip: Clip, start: float) -> None:
    from ..core.video_writing import write_clip

    frames = (frame.at(frame.time - start) for frame in clip.frames(start))
    write_clip(video, frames, clip.exact[0].time - start)


def _gives(video: Path, expected: Expected, reader: Reader) -> bool:
    from ..core.video import Video

    throws = final_throws(Video.from_file(video).frames(), RecordingFollower(reader, expected.conditions))
    return not any(expected.differences(list(throws)))
