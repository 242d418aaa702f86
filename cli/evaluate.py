"""`hogeye evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .options import (
    DataDirOption,
    JsonOption,
    TaughtOption,
    WeightsOption,
    data_folder,
    open_reader,
)
from .output import print_json, print_line, progress_bars

if TYPE_CHECKING:
    from ..training.figures import Figures


def evaluate(
    dataset: Annotated[
        Path, typer.Argument(help="A dataset, a YOLO folder, or photos with a labels.json.", readable=False)
    ],
    split: Annotated[str | None, typer.Option(metavar="NAME", help="By default val, or else test.")] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Write each picture's result, and a page of the failures."),
    ] = None,
    fixed_camera: Annotated[
        bool, typer.Option("--fixed-camera", help="Take each folder's photos, by name, as one game's throws.")
    ] = False,
    weights: WeightsOption = None,
    taught: TaughtOption = False,
    data_dir: DataDirOption = None,
    json: JsonOption = False,
) -> None:
    """Measure how well labelled photos are read."""
    from ..datasets.labelled import read_dataset
    from ..training import evaluation, report
    from ..training.figures import Figures

    labelled = read_dataset(dataset, split)
    reader = open_reader(weights, data_folder(data_dir) if taught else None, threads=1)
    if out:
        report.prepare(out, dataset)
    with progress_bars(quiet_in_logs=True) as progress:
        photos = evaluation.evaluate(labelled.photos, reader, fixed_camera, progress)
    figures, title = Figures(photos), f"{dataset}, {labelled.split}" if labelled.split else str(dataset)
    summary = {"dataset": str(dataset), "split": labelled.split, **figures.as_json()}
    if out:
        report.write_report(out, title, photos, figures, summary)
    if json:
        print_json(summary)
        return
    print_line(f"{title} (95% intervals in brackets)")
    _print_figures(figures)
    if out:
        print_line(f"Failures: {out / report.PAGE}")


def _print_figures(figures: "Figures") -> None:
    for name, value in figures.lines():
        print_line(f"{name:<25}{value}")
    for number, (pose, row) in enumerate(figures.confusion.items()):
        if not number:
            print_line("")
            print_line(f"{'Labelled / read':<15}" + "".join(f"  {read}" for read in row))
        print_line(f"{pose:<15}" + "".join(f"{count:>{len(read) + 2}}" for read, count in row.items()))
