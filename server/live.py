"""WebSockets. Each sends only the newest that there is, so a slow screen skips ahead and holds up nobody."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Coroutine
from contextlib import aclosing, suppress
from functools import partial
from typing import Any

from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from ..rules.play import Role
from .access import Admitted, require_role
from .api import latest_throws
from .clips import View
from .screens import Screens
from .table import Table

Listeners = set[Callable[[], object]]
_HEARTBEAT_SECONDS = 5.0
_WATCHED_THROWS = 20


def router(table: Table, screens: Screens) -> APIRouter:
    sockets, referee = APIRouter(), table.referee

    @sockets.websocket("/live")
    async def screen(socket: WebSocket, viewer: Admitted) -> None:
        """The screen's HTML as it changes, and an empty message now and then as a sign of life."""
        shown = None

        async def update(is_heartbeat: bool) -> None:
            nonlocal shown
            if (body := screens.body(viewer)) != shown or is_heartbeat:
                await socket.send_text("" if body == shown else body)
                shown = body

        await _serve(socket, update, referee.listeners, table.listeners)

    @sockets.websocket("/live/picture")
    async def picture(socket: WebSocket, viewer: Admitted, screen: str = "") -> None:
        require_role(viewer, Role.SWINEHERD, Role.TABLE, Role.OVERLAY)
        shown = None

        async def update(is_heartbeat: bool) -> None:
            nonlocal shown
            if (view := table.view) and view is not shown:
                shown = view
                await socket.send_json(_outlines(view))
                await socket.send_bytes(view.jpeg)
            elif is_heartbeat:
                await socket.send_text("")

        is_lesson = screen == "teach" and viewer.role is not Role.OVERLAY
        table.teaching.open_pages += is_lesson
        try:
            await _serve(socket, update, table.viewers)
        finally:
            table.teaching.open_pages -= is_lesson

    @sockets.websocket("/api/throws")
    async def throws(socket: WebSocket, viewer: Admitted) -> None:
        """Each throw from now on, and again whenever it is amended or corrected."""
        known = await asyncio.to_thread(latest_throws, referee.position, _WATCHED_THROWS)

        async def update(is_heartbeat: bool) -> None:
            nonlocal known
            latest = await asyncio.to_thread(latest_throws, referee.position, _WATCHED_THROWS)
            # After an undo an older throw comes back into the list, and is no news.
            oldest = (
                known[0].id
                if len(known) == _WATCHED_THROWS and latest and latest[-1].id >= known[0].id
                else 0
            )
            for throw in latest:
                if throw not in known and throw.id >= oldest:
                    await socket.send_text(throw.model_dump_json())
            known = latest

        await _serve(socket, update, referee.listeners)

    return sockets


async def _serve(
    socket: WebSocket, update: Callable[[bool], Coroutine[Any, Any, None]], *sources: Listeners
) -> None:
    async def keep_updated() -> None:
        with suppress(WebSocketDisconnect):
            async with aclosing(_changes(sources)) as changes:
                async for is_heartbeat in changes:
                    await update(is_heartbeat)

    await socket.accept()
    async with asyncio.TaskGroup() as tasks:
        updates = tasks.create_task(keep_updated())
        while (await socket.receive())["type"] != "websocket.disconnect":
            pass
        updates.cancel()


async def _changes(sources: tuple[Listeners, ...]) -> AsyncGenerator[bool, None]:
    """At once, after each change, and with True after a long quiet."""
    changed = asyncio.Event()
    wake = partial(asyncio.get_running_loop().call_soon_threadsafe, changed.set)
    changed.set()
    for listeners in sources:
        listeners.add(wake)
    try:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), _HEARTBEAT_SECONDS)
            is_heartbeat = not changed.is_set()
            changed.clear()
            yield is_heartbeat
    finally:
        for listeners in sources:
            listeners.discard(wake)


def _outlines(view: View) -> dict[str, Any]:
    pigs = [{"name": hog.label, "box": hog.box, "outline": hog.outline} for hog in view.reading.hogs]
    (width, height), tray = view.frame.size, view.reading.tray
    return {"width": width, "height": height, "floor": tray.floor if tray else [], "pigs": pigs}
