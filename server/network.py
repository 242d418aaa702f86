"""Listening on a port, and the address by which phones reach it."""

import errno
import logging
import socket
from ipaddress import ip_address

import uvicorn
from fastapi import FastAPI

from ..core.errors import HogEyeError

LOOPBACK = "127.0.0.1"
_HOME_PREFIXES = ("192.168.", "10.")  # Containers and virtual machines mostly take 172.


def lan_addresses() -> list[str]:
    """The likeliest first."""
    import ifaddr  # It runs a program to find the C library.

    own = (
        ip_address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)
    )
    usable = [str(address) for address in own if not address.is_loopback and not address.is_link_local]
    if not usable:
        raise HogEyeError("This computer is on no network: join one, or play without --lan")
    return sorted(usable, key=lambda address: [not address.startswith(prefix) for prefix in _HOME_PREFIXES])


def listen(address: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((address, port))
    except OSError as error:
        cause = "is busy (is HogEye already running?)" if error.errno == errno.EADDRINUSE else "can't be used"
        raise HogEyeError(f"Port {port} {cause}: choose another with --port") from error
    # Or a small message would wait up to 40 ms for the last to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(app: FastAPI, listener: socket.socket) -> None:
    """Until Ctrl-C."""
    config = uvicorn.Config(
        app,
        log_level="error",
        lifespan="off",
        proxy_headers=False,
        ws_per_message_deflate=False,  # JPEGs don't shrink
        ws_max_size=4096,
        timeout_graceful_shutdown=1,
    )
    server = uvicorn.Server(config)
    # Each request that Ctrl-C cuts short would print a traceback.
    logging.getLogger("uvicorn.error").addFilter(lambda _: not server.should_exit)
    server.run([listener])
