"""Serving a table on loopback until Ctrl-C."""

import errno
import socket
from collections.abc import Callable

import uvicorn

from ..core.errors import HogEyeError
from .app import create_app
from .table import Table


def serve(table: Table, source: str | None, port: int, announce: Callable[[str], None]) -> None:
    """`announce` is given the page's address once it can be opened."""
    with _listen(port) as listener:
        config = uvicorn.Config(
            create_app(table),
            log_level="error",
            lifespan="off",
            ws_per_message_deflate=False,  # JPEGs don't shrink
            ws_max_size=4096,
            timeout_graceful_shutdown=1,
        )
        table.start(source)
        try:
            announce(f"http://127.0.0.1:{listener.getsockname()[1]}/")
            uvicorn.Server(config).run([listener])
        finally:
            table.stop()


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = "is busy (is HogEye already running?)" if error.errno == errno.EADDRINUSE else "can't be used"
        raise HogEyeError(f"Port {port} {cause}: choose another with --port") from error
