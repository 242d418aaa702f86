"""Serving a table until Ctrl-C."""

import errno
import socket
from collections.abc import Callable

import uvicorn

from ..core.errors import HogEyeError
from ..rules.play import Role
from .access import Keys
from .app import create_app
from .network import lan_addresses
from .screens import link_to
from .table import Table

_LOOPBACK = "127.0.0.1"


def serve(
    table: Table, source: str | None, port: int, lan: bool, announce: Callable[[dict[Role, str]], None]
) -> None:
    """`announce` is given each role's link once it can be opened."""
    address, keys = lan_addresses()[0] if lan else _LOOPBACK, Keys(table.referee.saved.secret, lan)
    with _listen("0.0.0.0" if lan else _LOOPBACK, port) as listener:
        home = f"http://{address}:{listener.getsockname()[1]}"
        config = uvicorn.Config(
            create_app(table, keys, home),
            log_level="error",
            lifespan="off",
            proxy_headers=False,
            ws_per_message_deflate=False,  # JPEGs don't shrink
            ws_max_size=4096,
            timeout_graceful_shutdown=1,
        )
        table.start(source)
        try:
            announce({role: home + link_to(role, keys) for role in Role})
            uvicorn.Server(config).run([listener])
        finally:
            table.stop()


def _listen(address: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((address, port))
    except OSError as error:
        cause = "is busy (is HogEye already running?)" if error.errno == errno.EADDRINUSE else "can't be used"
        raise HogEyeError(f"Port {port} {cause}: choose another with --port") from error
    # Or a small message would wait up to 40 ms for the last to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
