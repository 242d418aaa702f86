"""The `hogeye` command. A subcommand imports what it needs when it runs, so the light ones start fast."""

import os
import sys
import warnings
from io import TextIOWrapper

import typer

from ..core.errors import HogEyeError
from . import build, dataset, evaluate, label, play, read, score, teach
from .output import complain

app = typer.Typer(
    help="A camera referee for pig dice.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
_EVERYDAY = play.play, play.cameras, read.read, read.replay, score.score
for command in (*_EVERYDAY, label.label, teach.teach, evaluate.evaluate, build.simulate, build.train):
    app.command()(command)
app.add_typer(dataset.app, name="dataset")


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's threads would spin after each small product.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")  # HogEye has its own one-line messages.
    warnings.simplefilter("ignore", FutureWarning, append=True)  # A player can do nothing about a library's.
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # On Windows a pipe can't take every letter.
    try:
        app()
    except HogEyeError as error:
        complain(str(error))
        sys.exit(1)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(1)
