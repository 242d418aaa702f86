"""`hogeye play` and `hogeye cameras`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from .output import JsonOption, complain, print_json, print_line


def play(
    source: Annotated[
        str | None, typer.Option(help="A camera's number or name, a video file, a stream's URL, or `demo`.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8747,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Don't open the page.")] = False,
    data_dir: Annotated[Path | None, typer.Option(help="Where settings are kept.")] = None,
) -> None:
    """Watch the table and show each throw's score in the browser."""
    import webbrowser
    from threading import Thread

    from platformdirs import user_data_path

    from ..server.serve import serve
    from ..server.table import Table
    from ..vision.reader import Reader

    def announce(address: str) -> None:
        print_line(f"HogEye is at {address} (Ctrl-C stops it)")
        if not no_browser:
            Thread(target=webbrowser.open, args=[address], daemon=True).start()

    table = Table(Reader(), data_dir or user_data_path("hogeye", appauthor=False), complain)
    serve(table, source, port, announce)


def cameras(json: JsonOption = False) -> None:
    """List the cameras, with the numbers and names that `play --source` takes."""
    from ..vision.cameras import NO_CAMERA, list_cameras

    found = list_cameras()
    if not found:
        complain(NO_CAMERA)
    for camera in found:
        if json:
            print_json(asdict(camera))
        else:
            print_line(f"{camera.index}  {camera.name}")
