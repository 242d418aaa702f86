"""Keeps out other web pages, which can reach the port but can't forge two headers; and floods."""

import asyncio
import re
import time
from collections.abc import Mapping

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

MOST_BYTES, MOST_SOCKETS = 16_384, 64
# Each address may spend so many points a second, and save up a burst. Reading costs 1.
_RATE, _BURST, _WRITE_COST = 200, 1000, 5
# Past that a request waits its turn, so only a flood of many at once is refused.
_LONGEST_WAIT = 1.0  # seconds
_MOST_ADDRESSES = 1000
# Any other name could be an outside one that has been pointed at this machine.
_LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")
_LAN_HOST = re.compile(r"(\d{1,3}(\.\d{1,3}){3}|localhost)(:\d+)?")


class Guard:
    def __init__(self, app: ASGIApp, lan: bool, uploads: Mapping[str, int] | None = None) -> None:
        """`uploads` gives the paths that take more bytes, and how many."""
        self._uploads = uploads or {}
        self._app, self._host = app, _LAN_HOST if lan else _LOOPBACK_HOST
        self._paid_up: dict[str, float] = {}  # when each address will have its whole burst again
        self._sockets = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_socket = scope["type"] == "websocket"
        if scope["type"] != "lifespan" and (refusal := await self._refusal(scope)):
            return await (
                WebSocketClose() if is_socket else JSONResponse({"detail": refusal[1]}, refusal[0])
            )(scope, receive, send)
        self._sockets += is_socket
        try:
            await self._app(scope, receive, send)
        finally:
            self._sockets -= is_socket

    async def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        host, length = headers.get("host", ""), headers.get("content-length", "0")
        # An image or a script is fetched with no Origin.
        embedded = (
            headers.get("sec-fetch-site") in ("cross-site", "same-site")
            and headers.get("sec-fetch-mode") != "navigate"
        )
        if (
            not self._host.fullmatch(host)
            or headers.get("origin") not in (None, f"http://{host}")
            or embedded
        ):
            return 403, "HogEye answers only its own pages."
        most = self._uploads.get(scope["path"], MOST_BYTES)
        if "transfer-encoding" in headers or not length.isdecimal() or int(length) > most:
            return 413, f"A request must state its length, which is at most {most:,} bytes."
        if not await self._gets_a_turn(scope) or (
            scope["type"] == "websocket" and self._sockets >= MOST_SOCKETS
        ):
            return 429, "Too much at once. Try again in a moment."
        return None

    async def _gets_a_turn(self, scope: Scope) -> bool:
        now, address = time.monotonic(), (scope.get("client") or ("",))[0]
        if len(self._paid_up) > _MOST_ADDRESSES:
            self._paid_up = {known: until for known, until in self._paid_up.items() if until > now}
        cost = 1 if scope.get("method", "GET") == "GET" else _WRITE_COST
        until = max(self._paid_up.get(address, now), now) + cost / _RATE
        if (wait := until - now - _BURST / _RATE) > _LONGEST_WAIT:
            return False
        self._paid_up[address] = until
        await asyncio.sleep(wait)
        return True
