"""`hogeye teach`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from .options import DataDirOption, JsonOption, WeightsOption, data_folder, open_reader
from .output import print_either


def teach(
    dataset: Annotated[Path | None, typer.Argument(help="By default, your own pigs' pictures.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Forget the last lesson instead.")] = False,
    data_dir: DataDirOption = None,
    weights: WeightsOption = None,
    json: JsonOption = False,
) -> None:
    """Teach HogEye your pigs. A lesson is kept only if it helps."""
    from ..datasets.collection import OWN_PIGS
    from ..training import lessons

    reader = open_reader(weights, folder := data_folder(data_dir))
    if undo:
        lessons.undo_lesson(reader, folder)
        return print_either({"undone": True}, "The last lesson is undone", json)
    report = lessons.teach(reader, dataset or folder / OWN_PIGS, folder)
    print_either(asdict(report), str(report), json)
