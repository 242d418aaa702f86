"""Serving a table until Ctrl-C."""

from collections.abc import Callable

from ..rules.play import Role
from .access import Keys
from .app import create_app
from .network import LOOPBACK, lan_addresses, listen, run
from .screens import link_to
from .table import Table


def serve(
    table: Table, source: str | None, port: int, lan: bool, announce: Callable[[dict[Role, str]], None]
) -> None:
    """`announce` is given each role's link once it can be opened."""
    address, keys = lan_addresses()[0] if lan else LOOPBACK, Keys(table.referee.saved.secret, lan)
    with listen("0.0.0.0" if lan else LOOPBACK, port) as listener:
        home = f"http://{address}:{listener.getsockname()[1]}"
        app = create_app(table, keys, home)
        table.start(source)
        try:
            announce({role: home + link_to(role, keys) for role in Role})
            run(app, listener)
        finally:
            table.stop()
