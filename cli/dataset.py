"""`hogeye dataset`."""

from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.errors import HogEyeError
from ..datasets.formats.names import Format
from ..rules.play import counted
from .options import JsonOption
from .output import print_either, print_json, print_line, progress_bars

if TYPE_CHECKING:
    from ..datasets.collection import Collection

app = typer.Typer(
    help="Import, export, count, check and split labelled pictures.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
DatasetArgument = Annotated[Path, typer.Argument(help="A dataset's folder.", readable=False)]


@app.command("import")
def import_(
    source: Annotated[
        Path,
        typer.Argument(help="A folder or a zip, in YOLO, COCO, VOC, CVAT or Label Studio.", readable=False),
    ],
    into: Annotated[Path, typer.Option(metavar="DATASET", help="Created if missing.")],
    maps: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="CLASS=POSE", help="What a class stands for: a pose, or `ignore`."),
    ] = None,
    json: JsonOption = False,
) -> None:
    """Add another tool's dataset. Its labels count as confirmed."""
    from ..datasets.formats.importing import import_dataset

    if odd := [pair for pair in maps or () if "=" not in pair]:
        raise HogEyeError(f"--map {odd[0]}: write it as CLASS=POSE")
    mapping = {old: new.strip() for old, _, new in (pair.rpartition("=") for pair in maps or ())}
    with progress_bars(quiet_in_logs=True) as progress:
        found, added = import_dataset(source, into, mapping, progress)
    known = f"; {found - added} were there already" if added < found else ""
    print_either(
        {"images": found, "added": added}, f"Added {counted(added, 'picture')} to {into}{known}", json
    )


@app.command()
def export(
    dataset: DatasetArgument,
    format: Annotated[Format, typer.Option(case_sensitive=False)],
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="A new or empty folder.")],
    json: JsonOption = False,
) -> None:
    """Write the confirmed pictures and their labels."""
    from ..datasets.formats.exporting import export_dataset

    with _opened(dataset) as collection, progress_bars(quiet_in_logs=True) as progress:
        written = export_dataset(collection, format, out, progress)
        left_out = len(collection.pictures()) - written
    note = f"; {left_out} that aren't confirmed were left out" if left_out else ""
    print_either(
        {"images": written, "unconfirmed": left_out},
        f"Wrote {counted(written, 'picture')} to {out}{note}",
        json,
    )


@app.command()
def stats(dataset: DatasetArgument, json: JsonOption = False) -> None:
    """Count the pictures, the splits and the confirmed poses."""
    from ..datasets.upkeep import statistics

    with _opened(dataset) as collection:
        counts = statistics(collection)
    if json:
        return print_json(counts)
    for name, value in counts.items():
        listed = (
            ", ".join(f"{key} {count}" for key, count in value.items()) if isinstance(value, dict) else value
        )
        print_line(f"{name.capitalize():<12}{listed}")


@app.command()
def check(dataset: DatasetArgument, json: JsonOption = False) -> None:
    """List bad boxes, duplicates, and twins on both sides of a split. Any makes the exit status 1."""
    from ..datasets.upkeep import faults

    with _opened(dataset) as collection:
        found = list(faults(collection))
    for fault in found:
        print_either(asdict(fault), f"{fault.picture}: {fault.problem}", json)
    if not found and not json:
        print_line("No faults found")
    raise typer.Exit(int(bool(found)))


@app.command()
def split(
    dataset: DatasetArgument,
    val: Annotated[float, typer.Option(min=0, max=0.9, help="The share for validation.")] = 0.2,
    test: Annotated[float, typer.Option(min=0, max=0.9, help="The share for testing.")] = 0.0,
    seed: int = 0,
    json: JsonOption = False,
) -> None:
    """Share the recordings out anew among train, val and test."""
    from ..datasets.upkeep import split_by_recording

    if val + test >= 1:
        raise HogEyeError("--val and --test leave nothing to train on")
    with _opened(dataset) as collection:
        split_by_recording(collection, {"train": 1 - val - test, "val": val, "test": test}, seed)
    stats(dataset, json)


def _opened(folder: Path) -> "closing[Collection]":
    from ..datasets.collection import Collection

    return closing(Collection(folder))
