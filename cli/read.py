"""`hogeye read` and `hogeye replay`."""

import math
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.errors import HogEyeError
from ..rules.hogs import Contact, Place
from ..rules.play import counted
from .options import (
    DataDirOption,
    JsonOption,
    TaughtOption,
    WeightsOption,
    data_folder,
    open_reader,
)
from .output import (
    complain,
    describe_score,
    print_either,
    print_json,
    print_line,
    progress_bars,
)

if TYPE_CHECKING:
    from ..core.frames import Frame
    from ..core.reading import Reading, Throw

NoTrayOption = Annotated[bool, typer.Option("--no-tray", help="Take the whole view as the pigpen.")]
MirroredOption = Annotated[
    bool | None,
    typer.Option(
        "--mirrored/--not-mirrored",
        help="Flip a selfie camera's picture back, or never flip. Left out, it is judged from the pigs.",
        show_default=False,
    ),
]


def read(
    photos: Annotated[
        list[Path], typer.Argument(metavar="PHOTO...", help="Photos, or folders of them.", readable=False)
    ],
    json: JsonOption = False,
    no_tray: NoTrayOption = False,
    mirrored: MirroredOption = None,
    weights: WeightsOption = None,
    taught: TaughtOption = False,
    data_dir: DataDirOption = None,
) -> None:
    """Read the pigs in photos."""
    from ..core.cores import side_by_side
    from ..core.photos import photos_in, read_photo
    from ..core.pictures import unmirrored

    paths = [photo for path in photos for photo in (path.is_dir() and photos_in(path)) or [path]]
    reader, failed = open_reader(weights, data_folder(data_dir) if taught else None, threads=1), False

    def read_one(path: Path) -> "Reading | HogEyeError":
        try:
            if path.is_dir():
                raise HogEyeError(f"{path}: no photos in this folder")
            picture = read_photo(path)
            picture = unmirrored(picture) if mirrored else picture
            return reader.read(picture, find_tray=not no_tray, judge_mirror=mirrored is None)
        except HogEyeError as error:
            return error

    with progress_bars(quiet_in_logs=True) as progress, side_by_side(read_one, paths) as readings:
        for done, (path, reading) in enumerate(zip(paths, readings, strict=True), 1):
            if isinstance(reading, HogEyeError):
                complain(str(reading))
                failed = True
            elif json:
                print_json(reading.as_json(str(path)))
            else:
                print_line(f"{path}: {_describe(reading)}")
            progress("Reading", done, len(paths))
    raise typer.Exit(int(failed))


def replay(
    video: Annotated[Path, typer.Argument(help="A video file, or `demo`.", readable=False)],
    json: JsonOption = False,
    no_tray: NoTrayOption = False,
    mirrored: MirroredOption = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="ANNOTATED.mp4", help="Also write the video, with the verdicts drawn on."),
    ] = None,
    expect: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Print how the throws differ from these, and fail if they do.",
            readable=False,
        ),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Also print what each pig did, and why each decision was made.")
    ] = False,
    weights: WeightsOption = None,
    taught: TaughtOption = False,
    data_dir: DataDirOption = None,
) -> None:
    """Score each throw in a video."""
    from ..core.tray_choice import NO_TRAY
    from ..core.video import Video
    from ..core.video_writing import video_writer
    from ..datasets.expected import Conditions, Expected
    from ..vision.capture.sources import DEMO, DEMO_CLIP
    from ..vision.throws.replay import final_throws
    from ..vision.throws.table_follower import RecordingFollower

    path = DEMO_CLIP if str(video) == DEMO else video
    expected, seen = expect and Expected.read(expect), []
    reader = open_reader(weights, data_folder(data_dir) if taught else None, threads=1)
    options = {"tray": NO_TRAY if no_tray else None, "mirrored": mirrored, "lesson": reader.repaint}
    conditions = expected.conditions if expected else Conditions()
    conditions = conditions.overruled(**{name: value for name, value in options.items() if value is not None})
    clip, follower = Video.from_file(path), RecordingFollower(reader, conditions, explain)
    if out and out.exists() and out.samefile(path):
        raise HogEyeError(f"{out}: that is the video being replayed; choose another name for --out")
    with progress_bars(quiet_in_logs=True) as progress, video_writer(out) if out else nullcontext() as show:

        def frames() -> Iterator["Frame"]:
            for frame in clip.frames_ahead():
                progress("Seconds replayed", int(frame.time), int(max(clip.duration or 0, frame.time, 1)))
                yield frame

        throws = final_throws(frames(), follower, show)
        for throw in _explained(throws, follower.explanation, to_stderr=json):
            if expected:
                seen.append(throw)
            elif json:
                print_json(throw.as_json(str(video)))
            else:
                print_line(f"Throw {throw.id} at {throw.time:.2f} s: {_describe(throw.reading)}")
    if expected:
        _report(list(expected.differences(seen)), len(expected.throws), len(seen), json)


def _explained(
    throws: Iterator["Throw"], reasons: list[tuple[float, str]], to_stderr: bool
) -> Iterator["Throw"]:
    """A throw is known to be final only later, so `reasons` wait for it, to be printed in order of time."""
    printed = 0

    def print_until(end: float) -> None:
        nonlocal printed
        for time, text in reasons[printed:]:
            if time <= end:
                print_line(f"{time:7.2f} s  {text}", to_stderr)
                printed += 1

    try:
        for throw in throws:
            print_until(throw.time)
            yield throw
    finally:
        print_until(math.inf)


def _report(differences: list[dict[str, object]], listed: int, seen: int, json: bool) -> None:
    for each in differences:
        when = "" if each["time"] is None else f"At {each['time']} s: "
        line = f"{when}expected {each['expected'] or 'no throw'}, but saw {each['seen'] or 'no throw'}"
        print_either(each, line + (", as an unsure throw" if each["unsure"] else ""), json)
    if not differences and not json:
        unlisted = f", and {counted(seen - listed, 'unsure throw')} not listed" if seen > listed else ""
        print_line(f"As expected: {counted(listed, 'throw')}{unlisted}")
    raise typer.Exit(int(bool(differences)))


def _describe(reading: "Reading") -> str:
    hogs = [hog.pose + ("" if hog.place is Place.INSIDE else f" ({hog.place})") for hog in reading.hogs]
    poses = " + ".join(hogs + ["out of view (escaped)"] * reading.gone)
    if not poses and not reading.doubts:
        return "no pigs"
    contact = "" if reading.contact is Contact.APART else f", {reading.contact}"
    doubts = "".join(f" (Not sure. {doubt.question})" for doubt in reading.doubts)
    mirror = " (mirrored)" if reading.mirrored else ""
    return f"{poses or 'no pigs'}{contact}{mirror}: {describe_score(reading.score)}{doubts}"
