"""The table's web application: the pages, their live updates and the API."""

from fastapi import FastAPI

from . import api, live, pages, teaching_routes
from .access import Keys
from .screens import Screens
from .table import Table
from .web import guarded_app


def create_app(table: Table, keys: Keys, home: str) -> FastAPI:
    """`home` is the server's address, for links that are handed on."""
    app, screens = guarded_app(keys.lan), Screens(table, keys, home)
    app.state.keys = keys
    for router in (
        api.router(table),
        pages.router(table, screens, keys),
        teaching_routes.router(table, screens),
        live.router(table, screens),
    ):
        app.include_router(router)
    return app
