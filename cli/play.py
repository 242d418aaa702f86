"""`hogeye play` and `hogeye cameras`."""

from dataclasses import asdict
from typing import Annotated

import typer

from ..rules.play import Role
from .options import (
    DataDirOption,
    JsonOption,
    NoBrowserOption,
    PortOption,
    WeightsOption,
    data_folder,
    open_in_browser,
    open_reader,
)
from .output import complain, print_json, print_line


def play(
    source: Annotated[
        str | None, typer.Option(help="A camera's number or name, a video file, a stream's URL, or `demo`.")
    ] = None,
    port: PortOption = 8747,
    lan: Annotated[
        bool, typer.Option("--lan", help="Let phones on this network join, by secret links.")
    ] = False,
    new_links: Annotated[
        bool, typer.Option("--new-links", help="Make every earlier secret link useless.")
    ] = False,
    no_browser: NoBrowserOption = False,
    data_dir: DataDirOption = None,
    weights: WeightsOption = None,
    record: Annotated[
        bool, typer.Option("--record", help="Record the game, with a file of its throws.")
    ] = False,
) -> None:
    """Watch the table and play in the browser."""
    from contextlib import closing

    from ..core.heap import share_one_heap
    from ..server.log.referee import Referee
    from ..server.log.store import Store
    from ..server.serve import serve
    from ..server.table import Table

    def announce(links: dict[Role, str]) -> None:
        print_line(f"HogEye is at {links[Role.TABLE]} (Ctrl-C stops it)")
        for role in (Role.SWINEHERD, Role.PLAYER, Role.OVERLAY):
            print_line(f"  {role.capitalize():10} {links[role]}")
        if not no_browser:
            open_in_browser(links[Role.TABLE])

    share_one_heap()
    folder = data_folder(data_dir)
    with closing(Store(folder)) as store:
        if new_links:
            store.renew_secret()
        table = Table(open_reader(weights, folder), Referee(store), folder, complain)
        table.recorder.is_wanted = record
        serve(table, source, port, lan, announce)


def cameras(json: JsonOption = False) -> None:
    """List the cameras that `play --source` takes."""
    from ..vision.capture.cameras import NO_CAMERA, list_cameras

    found = list_cameras()
    if not found:
        complain(NO_CAMERA)
    for camera in found:
        if json:
            print_json(asdict(camera))
        else:
            print_line(f"{camera.index}  {camera.name}")
