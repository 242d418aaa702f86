"""`hogeye label`."""

from pathlib import Path
from typing import Annotated

import typer

from ..core.errors import HogEyeError
from .options import (
    DataDirOption,
    NoBrowserOption,
    PortOption,
    WeightsOption,
    data_folder,
    open_in_browser,
    open_reader,
)
from .output import print_line


def label(
    dataset: Annotated[
        Path | None,
        typer.Argument(help="A dataset's folder, created if missing. By default, your own pigs'."),
    ] = None,
    add: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="A photo, a video or a folder to add.")
    ] = None,
    source: Annotated[
        str | None, typer.Option(help="The camera or the stream that the page's camera button uses.")
    ] = None,
    port: PortOption = 8748,
    no_browser: NoBrowserOption = False,
    data_dir: DataDirOption = None,
    weights: WeightsOption = None,
) -> None:
    """Label pictures of pigs in the browser."""
    from ..datasets.collection import OWN_PIGS, Collection
    from ..server.settings import Settings
    from ..server.studio.app import serve_studio
    from ..server.studio.intake import Intake

    def announce(address: str) -> None:
        print_line(f"The studio is at {address} (Ctrl-C stops it)")
        if not no_browser:
            open_in_browser(address)

    if missing := [path for path in add or () if not path.exists()]:
        raise HogEyeError(f"{missing[0]}: no such file or folder")
    folder = data_folder(data_dir)
    collection = Collection(dataset or folder / OWN_PIGS, create=True)
    intake = Intake(collection, lambda: open_reader(weights, folder), source, Settings.load(folder))
    serve_studio(collection, intake, [path.resolve() for path in add or ()], port, announce)
