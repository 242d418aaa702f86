"""Options that several commands take, and what they stand for."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from ..vision.reader import Reader

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
WeightsOption = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="Networks to use in place of the shipped ones.")
]
TaughtOption = Annotated[bool, typer.Option("--taught", help="Use what HogEye has been taught of your pigs.")]
PortOption = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")]
NoBrowserOption = Annotated[bool, typer.Option("--no-browser", help="Don't open the page.")]
DataDirOption = Annotated[Path | None, typer.Option(help="Where games, settings and lessons are kept.")]


def data_folder(chosen: Path | None) -> Path:
    from platformdirs import user_data_path

    return chosen or user_data_path("hogeye", appauthor=False)


def open_reader(weights: Path | None, lessons: Path | None, threads: int | None = None) -> "Reader":
    """`lessons` is the data folder whose lesson to use."""
    from ..models.runtime import SHIPPED_WEIGHTS, THREADS
    from ..vision.reader import Reader

    reader = Reader(weights or SHIPPED_WEIGHTS, threads or THREADS)
    if lessons:
        from ..training.lessons import recall_lesson

        recall_lesson(reader, lessons)
    return reader


def open_in_browser(address: str) -> None:
    import webbrowser
    from threading import Thread

    Thread(target=webbrowser.open, args=[address], daemon=True).start()
