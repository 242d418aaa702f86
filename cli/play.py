"""`hogeye play` and `hogeye cameras`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ..rules.play import Role
from .output import JsonOption, complain, print_json, print_line


def play(
    source: Annotated[
        str | None, typer.Option(help="A camera's number or name, a video file, a stream's URL, or `demo`.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8747,
    lan: Annotated[
        bool, typer.Option("--lan", help="Let phones on this network join, by secret links.")
    ] = False,
    new_links: Annotated[
        bool, typer.Option("--new-links", help="Make every earlier secret link useless.")
    ] = False,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Don't open the page.")] = False,
    data_dir: Annotated[Path | None, typer.Option(help="Where games and settings are kept.")] = None,
) -> None:
    """Watch the table and play in the browser."""
    import webbrowser
    from contextlib import closing
    from threading import Thread

    from platformdirs import user_data_path

    from ..server.log.referee import Referee
    from ..server.log.store import Store
    from ..server.serve import serve
    from ..server.table import Table
    from ..vision.reader import Reader

    def announce(links: dict[Role, str]) -> None:
        print_line(f"HogEye is at {links[Role.TABLE]} (Ctrl-C stops it)")
        for role in (Role.SWINEHERD, Role.PLAYER, Role.OVERLAY):
            print_line(f"  {role.capitalize():10} {links[role]}")
        if not no_browser:
            Thread(target=webbrowser.open, args=[links[Role.TABLE]], daemon=True).start()

    folder = data_dir or user_data_path("hogeye", appauthor=False)
    with closing(Store(folder)) as store:
        if new_links:
            store.renew_secret()
        serve(Table(Reader(), Referee(store), folder, complain), source, port, lan, announce)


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
