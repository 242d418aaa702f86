"""`hogeye read` and `hogeye replay`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.errors import HogEyeError
from ..rules.hogs import Contact
from .output import JsonOption, complain, describe_score, print_json, print_line, progress_bars

if TYPE_CHECKING:
    from ..core.frames import Frame
    from ..core.reading import Reading

# HogEye finds no tray yet, so the whole view is the pigpen either way.
NoTrayOption = Annotated[bool, typer.Option("--no-tray", help="Take the whole view as the pigpen.")]


def read(
    photos: Annotated[
        list[Path], typer.Argument(metavar="PHOTO...", help="Photos, or folders of them.", readable=False)
    ],
    json: JsonOption = False,
    no_tray: NoTrayOption = False,
) -> None:
    """Read the pigs in photos."""
    from ..core.photos import photos_in, read_photo
    from ..vision.reader import Reader

    paths = [photo for path in photos for photo in (path.is_dir() and photos_in(path)) or [path]]
    reader, failed = Reader(), False
    with progress_bars(quiet_in_logs=True) as progress:
        for done, path in enumerate(paths, 1):
            try:
                if path.is_dir():
                    raise HogEyeError(f"{path}: no photos in this folder")
                reading = reader.read(read_photo(path))
            except HogEyeError as error:
                complain(str(error))
                failed = True
                continue
            if json:
                print_json(reading.as_json(str(path)))
            else:
                print_line(f"{path}: {_describe(reading)}")
            progress("Reading", done, len(paths))
    raise typer.Exit(int(failed))


def replay(
    video: Annotated[Path, typer.Argument(help="A video file, or `demo`.", readable=False)],
    json: JsonOption = False,
    no_tray: NoTrayOption = False,
) -> None:
    """Score each throw in a video."""
    from ..core.video import Video
    from ..vision.reader import Reader
    from ..vision.sources import DEMO, DEMO_CLIP
    from ..vision.throws import final_throws

    clip = Video.from_file(DEMO_CLIP if str(video) == DEMO else video)
    with progress_bars(quiet_in_logs=True) as progress:

        def frames() -> Iterator["Frame"]:
            for frame in clip.frames():
                progress("Seconds replayed", int(frame.time), int(max(clip.duration or 0, frame.time, 1)))
                yield frame

        for throw in final_throws(frames(), Reader()):
            if json:
                print_json(throw.as_json(str(video)))
            else:
                print_line(f"Throw {throw.id} at {throw.time:.2f} s: {_describe(throw.reading)}")


def _describe(reading: "Reading") -> str:
    if not reading.hogs:
        return "no pigs"
    poses = " + ".join(hog.pose for hog in reading.hogs)
    contact = "" if reading.contact is Contact.APART else f", {reading.contact}"
    doubts = "".join(f" (Not sure. {doubt.question})" for doubt in reading.doubts)
    return f"{poses}{contact}: {describe_score(reading.score)}{doubts}"
