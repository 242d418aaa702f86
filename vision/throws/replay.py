"""Replaying a video: each throw once, in its final form, and the video again with the verdicts drawn on."""

from collections.abc import Callable, Iterable, Iterator

from ...core.errors import HogEyeError
from ...core.frames import Frame
from ...core.reading import Throw
from .annotate import annotated
from .follower import ThrowFollower


def final_throws(
    frames: Iterable[Frame], follower: ThrowFollower, show: Callable[[Frame], None] | None = None
) -> Iterator[Throw]:
    """A video that breaks off gives its throws, and then its error. `show` is given each annotated frame."""
    held, failure = None, None

    def verdicts() -> Iterator[Throw | None]:
        nonlocal failure
        try:
            for frame in frames:
                yield follower.update(frame)
                if show:
                    pixels = (follower.frame or follower.as_followed(frame)).pixels
                    show(Frame(annotated(pixels, follower, held), frame.time))
        except HogEyeError as error:
            failure = error
        yield follower.finish()

    for throw in filter(None, verdicts()):
        if held and held.id != throw.id:
            yield held
        held = throw
    if held:
        yield held
    if failure:
        raise failure
