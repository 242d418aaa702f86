"""`hogeye simulate` and `hogeye train`, the two commands that need an extra."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..core.errors import HogEyeError
from ..datasets.trials import Trial
from .options import JsonOption
from .output import print_either, progress_bars

SeedOption = Annotated[int, typer.Option(min=0, max=2**31, help="The same seed gives the same pictures.")]


class Network(StrEnum):
    CROP = "crop"
    POSE = "pose"
    DETECTOR = "detector"
    CONTACT = "contact"
    TRAY = "tray"
    EDGE = "edge"
    CHANGE = "change"


def simulate(
    out: Annotated[Path, typer.Argument(help="A new folder, or one to carry on with.")],
    count: Annotated[int, typer.Option(min=1, max=1_000_000, help="How many pictures.")] = 100,
    seed: SeedOption = 0,
    width: Annotated[int, typer.Option(min=64, max=3840)] = 1280,
    height: Annotated[int, typer.Option(min=64, max=3840)] = 720,
    backgrounds: Annotated[
        list[Path] | None, typer.Option(help="A folder of photos to use as tables.")
    ] = None,
    demo: Annotated[
        bool, typer.Option("--demo", help="Write the demo's throws to OUT/demo.mp4 instead.")
    ] = False,
    webcam: Annotated[
        Trial | None,
        typer.Option(help="Render games under a fixed 720p webcam instead, to evaluate on."),
    ] = None,
    real_motion: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Swap the dice in that folder's real videos for pigs instead."),
    ] = None,
    json: JsonOption = False,
) -> None:
    """Render pictures of pigs, with exact labels."""
    with _needs_extra("simulate", "sim"):
        from ..datasets.folders import claim
        from ..datasets.sim import dataset
        from ..datasets.sim.demo import write_demo
        from ..datasets.sim.film import simulate_films
        from ..datasets.sim.real_motion import simulate_real_motion
        from ..datasets.sim.webcam import Games, simulate_games

    with progress_bars() as progress:
        if demo:
            claim(out, {"demo": seed})
            out /= "demo.mp4"
            write_demo(out, seed, progress)
        elif real_motion:
            simulate_real_motion(out, real_motion, seed, progress)
        elif webcam:
            write = simulate_films if webcam is Trial.FILMS else simulate_games
            write(out, Games(seed, webcam, tuple(backgrounds or ())), count, progress)
        else:
            pig_pixels = (30, max(30, 0.8 * min(width, height)))
            recipe = dataset.Recipe(seed, (width, height), pig_pixels, backgrounds=tuple(backgrounds or ()))
            dataset.simulate(out, recipe, count, progress)
    _report(out, json)


def train(
    out: Annotated[Path, typer.Argument(help="A new folder for the run, or one to resume.")] = Path(
        "runs/default"
    ),
    photos: Annotated[
        Path | None,
        typer.Option(
            envvar="HOGEYE_REAL_PHOTOS", help="Real photos to mix with the renders: see docs/training.md."
        ),
    ] = None,
    dataset: Annotated[
        list[Path] | None, typer.Option(help="A dataset whose confirmed pigs to learn from too.")
    ] = None,
    only: Annotated[Network | None, typer.Option(help="Build just one of the networks.")] = None,
    effort: Annotated[
        float, typer.Option(min=0.0001, max=10, help="Scales the renders and the training.")
    ] = 1.0,
    seed: SeedOption = 0,
    json: JsonOption = False,
) -> None:
    """Rebuild the networks. Run it again to resume."""
    with _needs_extra("train", "train"):
        from ..training.run import Run

    with progress_bars() as progress:
        run = Run(out, photos, effort, seed, progress, dataset or ())
        builders = {
            Network.CROP: run.build_crop_network,
            Network.POSE: run.build_pose_network,
            Network.DETECTOR: run.build_detector,
            Network.CONTACT: run.build_contact_network,
            Network.TRAY: run.build_tray_network,
            Network.EDGE: run.build_edge_network,
            Network.CHANGE: run.build_change_network,
        }
        for network in [only] if only else builders:
            builders[network]()
    _report(run.weights, json)


def _report(written: Path, json: bool) -> None:
    print_either({"written": str(written)}, f"Wrote {written}", json)


@contextmanager
def _needs_extra(command: str, extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'in HogEye\'s folder, run pip install ".[{extra}]"'
        raise HogEyeError(
            f"`{command}` needs the `{extra}` extra ({error.name} is missing): {advice}"
        ) from error
