"""What the table's and the studio's web applications share: the guard, errors, templates and static files."""

import json
import mimetypes
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.requests import ClientDisconnect

from ..core.errors import HogEyeError
from ..datasets.collection import Conflict
from ..rules import hogs
from ..rules.play import Refused, counted
from .guard import Guard
from .log.referee import Forbidden, Stale
from .log.steps import first_fault
from .log.store import CannotSave

_STATUS = {Forbidden: 403, Stale: 409, Conflict: 409, CannotSave: 507}
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'"

# Windows' registry may call it plain text, which a browser won't run as a module.
mimetypes.add_type("text/javascript", ".js")

templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals |= {"hogs": hogs, "counted": counted}
templates.filters |= {"json": json.dumps}


def guarded_app(lan: bool, uploads: Mapping[str, int] | None = None) -> FastAPI:
    # FastAPI's own docs pages load from a CDN.
    app = FastAPI(title="HogEye", version=version("hogeye"), docs_url=None, redoc_url=None)
    app.add_middleware(Guard, lan=lan, uploads=uploads)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (Refused, HogEyeError, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _explain)
    return app


def page_response(html: str, framable: bool = False) -> HTMLResponse:
    policy = _POLICY + ("" if framable else "; frame-ancestors 'none'")
    headers = {
        "Content-Security-Policy": policy,
        "Referrer-Policy": "same-origin",
        "Cache-Control": "no-store",
    }
    return HTMLResponse(html, headers=headers)


def image_response(content: bytes | None, kind: str = "image/jpeg") -> Response:
    if not content:
        raise HTTPException(404, "That picture isn't kept.")
    headers = {"Cache-Control": "private, max-age=86400", "Cross-Origin-Resource-Policy": "same-origin"}
    return Response(content, headers=headers, media_type=kind)


async def _explain(request: Request, error: Exception) -> JSONResponse:
    reason = first_fault(error.errors()) if isinstance(error, RequestValidationError) else str(error)
    return JSONResponse({"detail": reason}, _STATUS.get(type(error), 422))
