"""`hogeye evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.errors import HogEyeError
from .options import (
    DataDirOption,
    JsonOption,
    TaughtOption,
    WeightsOption,
    data_folder,
    open_reader,
)
from .output import complain, print_json, print_line, progress_bars

if TYPE_CHECKING:
    from ..datasets.labelled import Dataset
    from ..training.evaluation.photo_figures import Figures
    from ..vision.reader import Reader


def evaluate(
    dataset: Annotated[
        Path,
        typer.Argument(
            help="A dataset, a YOLO folder, photos with a labels.json, or films with scripts.", readable=False
        ),
    ],
    split: Annotated[str | None, typer.Option(metavar="NAME", help="By default val, or else test.")] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Write each result, and a page of the failures."),
    ] = None,
    fixed_camera: Annotated[
        bool, typer.Option("--fixed-camera", help="Take each folder's photos, by name, as one game's throws.")
    ] = False,
    weights: WeightsOption = None,
    taught: TaughtOption = False,
    data_dir: DataDirOption = None,
    json: JsonOption = False,
) -> None:
    """Measure how well labelled photos are read, or scripted films are followed."""
    from ..datasets.script import videos_in
    from ..training.evaluation import photo_marks, report
    from ..training.evaluation.photo_figures import Figures

    films, unscripted = videos_in(dataset)
    if films and split:
        raise HogEyeError(f"{dataset}: holds films, which have no splits")
    labelled = None if films else _labelled_photos(dataset, split, unscripted)
    reader = open_reader(weights, data_folder(data_dir) if taught else None, threads=1)
    if out:
        report.prepare(out, dataset)
    if not labelled:
        for video in unscripted:
            complain(f"{video}: left out, since it has no script in {video.with_suffix('.json').name}")
        _evaluate_films(dataset, films, reader, out, json)
        return
    with progress_bars(quiet_in_logs=True) as progress:
        photos = photo_marks.evaluate(labelled.photos, reader, fixed_camera, progress)
    figures, title = Figures(photos), f"{dataset}, {labelled.split}" if labelled.split else str(dataset)
    summary = {"dataset": str(dataset), "split": labelled.split, **figures.as_json()}
    if out:
        report.write_photo_report(out, title, photos, figures, summary)
    if json:
        print_json(summary)
        return
    print_line(f"{title} (95% intervals in brackets)")
    _print_figures(figures)
    if out:
        print_line(f"Failures: {out / report.PAGE}")


def _labelled_photos(folder: Path, split: str | None, unscripted: list[Path]) -> "Dataset":
    from ..datasets.labelled import NotADataset, read_dataset

    try:
        return read_dataset(folder, split)
    except NotADataset as error:
        if not unscripted:
            raise HogEyeError(f"{error}; nor is there a film with a script") from error
        raise HogEyeError(
            f"{unscripted[0]}: a film needs a script of what really happened, in "
            f"{unscripted[0].with_suffix('.json').name} beside it; `hogeye replay` scores any video"
        ) from error


def _evaluate_films(dataset: Path, films: list[Path], reader: "Reader", out: Path | None, json: bool) -> None:
    from ..training.evaluation import report
    from ..training.evaluation.film_figures import FilmFigures
    from ..training.evaluation.films import evaluate_films

    with progress_bars(quiet_in_logs=True) as progress:
        marks = evaluate_films(films, reader, progress)
    figures = FilmFigures(marks)
    summary = {"dataset": str(dataset), **figures.as_json()}
    if out:
        report.write_film_report(out, films[0].parent, marks, figures, summary)
    if json:
        print_json(summary)
        return
    print_line(f"{dataset} (95% intervals in brackets)")
    _print_rows(figures.lines())
    faults = [
        (
            f"{mark.film} at {mark.time:.1f} s",
            f"{mark.act.kind}: {mark.fault}: {mark.cause}".replace("_", " "),
        )
        for mark in figures.faults
    ]
    for heading, rows in (figures.tables() | {"Each fault": faults}).items():
        if rows:
            print_line("")
            print_line(heading)
            _print_rows(rows)
    if out:
        print_line(f"Failures: {out / report.PAGE}")


def _print_rows(rows: list[tuple[str, str]]) -> None:
    for name, value in rows:
        print_line(f"{name:<24} {value}")


def _print_figures(figures: "Figures") -> None:
    _print_rows(figures.lines())
    for number, (pose, row) in enumerate(figures.confusion.items()):
        if not number:
            print_line("")
            print_line(f"{'Labelled / read':<15}" + "".join(f"  {read}" for read in row))
        print_line(f"{pose:<15}" + "".join(f"{count:>{len(read) + 2}}" for read, count in row.items()))
