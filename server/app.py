"""The table's page, its live updates, and the API."""

import asyncio
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from fastapi import FastAPI, WebSocket, WebSocketDisconnect
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .guard import OwnPagesOnly
from .table import Table, View
from .tray_choice import TrayChoice

_HERE = Path(__file__).parent
_templates = Environment(
    loader=FileSystemLoader(_HERE / "templates"), autoescape=True, undefined=StrictUndefined
)
_PAGE_HEADERS = {"Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'"}


def create_app(table: Table) -> FastAPI:
    # FastAPI's own docs pages load from a CDN.
    app = FastAPI(title="HogEye", docs_url=None, redoc_url=None)
    app.add_middleware(OwnPagesOnly)
    app.mount("/static", StaticFiles(directory=_HERE / "static"))

    @app.get("/", include_in_schema=False)
    async def page() -> HTMLResponse:
        return HTMLResponse(
            _templates.get_template("table.html").render(state=table.state), headers=_PAGE_HEADERS
        )

    @app.get("/api/state")
    async def state() -> dict[str, Any]:
        return table.state.as_json()

    @app.post("/api/source/demo", status_code=202)
    async def use_demo() -> None:
        table.use_demo()

    @app.post("/api/source/camera", status_code=202)
    async def use_camera() -> None:
        table.use_camera()

    @app.put("/api/tray", status_code=204)
    def choose_tray(choice: TrayChoice) -> None:
        table.choose_tray(choice)

    @app.websocket("/live")
    async def live(screen: WebSocket) -> None:
        await screen.accept()
        updates = asyncio.create_task(_keep_updated(screen, table))
        try:
            while (await screen.receive())["type"] != "websocket.disconnect":
                pass
        finally:
            updates.cancel()

    return app


async def _keep_updated(screen: WebSocket, table: Table) -> None:
    """Always send the newest, so that a slow screen skips pictures and holds up nobody."""
    changed, shown_state, shown_view = asyncio.Event(), None, None
    wake = partial(asyncio.get_running_loop().call_soon_threadsafe, changed.set)
    table.listeners.add(wake)
    try:
        with suppress(WebSocketDisconnect):
            while True:
                state, view = table.state, table.view
                if state != shown_state:
                    await screen.send_json({"html": _templates.get_template("live.html").render(state=state)})
                if view and view is not shown_view:
                    await screen.send_json(_outlines(view))
                    await screen.send_bytes(await asyncio.to_thread(getattr, view, "jpeg"))
                shown_state, shown_view = state, view
                await changed.wait()
                changed.clear()
    finally:
        table.listeners.discard(wake)


def _outlines(view: View) -> dict[str, Any]:
    pigs = [{"name": hog.label, "box": hog.box, "outline": hog.outline} for hog in view.reading.hogs]
    (height, width), tray = view.pixels.shape[:2], view.reading.tray
    return {"width": width, "height": height, "floor": tray.floor if tray else [], "pigs": pigs}
