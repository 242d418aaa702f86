"""The web application: the pages, their live updates and the API, behind the guard."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from ..core.errors import HogEyeError
from ..rules.play import Refused
from . import api, live, pages
from .access import Keys
from .guard import Guard
from .log.referee import Forbidden, Stale
from .log.steps import first_fault
from .log.store import CannotSave
from .screens import Screens
from .table import Table

_STATUS = {Forbidden: 403, Stale: 409, Refused: 422, CannotSave: 507}


def create_app(table: Table, keys: Keys, home: str) -> FastAPI:
    """`home` is the server's address, for links that are handed on."""
    # FastAPI's own docs pages load from a CDN.
    app = FastAPI(title="HogEye", version=version("hogeye"), docs_url=None, redoc_url=None)
    app.state.keys, screens = keys, Screens(table, keys, home)
    app.add_middleware(Guard, lan=keys.lan)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for router in (api.router(table), pages.router(table, screens, keys), live.router(table, screens)):
        app.include_router(router)
    for kind in (Refused, HogEyeError, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    return app


async def _explain(request: Request, error: Exception) -> JSONResponse:
    reason = first_fault(error.errors()) if isinstance(error, RequestValidationError) else str(error)
    return JSONResponse({"detail": reason}, _STATUS.get(type(error), 422))
