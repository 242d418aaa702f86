"""The addresses that people open."""

from math import ceil
from typing import Annotated

from fastapi import APIRouter, Cookie, Query, Request
from fastapi.responses import HTMLResponse, RedirectResponse

from ..rules.play import Role
from . import history
from .access import Key, Keys, Viewer, admit, require_role
from .screens import PATHS, Screens
from .table import Table
from .web import page_response

_THROWS_A_PAGE = 20
_YEAR = 365 * 86400


def router(table: Table, screens: Screens, keys: Keys) -> APIRouter:
    pages = APIRouter(include_in_schema=False)

    def page(viewer: Viewer, screen: str, body: str) -> HTMLResponse:
        # A page that frames the overlay has to know its secret, as the local file does.
        framable = screen == Role.OVERLAY and viewer.key == keys.signed(Role.OVERLAY)
        return page_response(screens.page(viewer, body, screen), framable)

    def add_screen(role: Role, path: str) -> None:
        @pages.get(path)
        async def screen(request: Request, key: Key = None) -> HTMLResponse:
            require_role(viewer := admit(request, key, role), role)
            return page(viewer, role, screens.body(viewer))

    for role, path in (PATHS | {Role.PLAYER: "/player"}).items():
        add_screen(role, path)

    @pages.get("/join")
    async def join(
        request: Request, key: Key = None, phone: Annotated[str, Cookie()] = ""
    ) -> RedirectResponse:
        """Each phone gets a key of its own, and the same one if it scans the code again."""
        require_role(admit(request, key, Role.PLAYER), Role.PLAYER)
        known = keys.viewer(phone)
        own = known.key if known and known.phone else keys.new_phone()
        response = RedirectResponse(f"/player?key={own}", 303)
        response.set_cookie("phone", own, _YEAR, path="/join", httponly=True)
        return response

    @pages.get("/history")
    def past(
        request: Request, key: Key = None, number: Annotated[int, Query(alias="page", ge=1)] = 1
    ) -> HTMLResponse:
        viewer, here = admit(request, key), table.referee.position
        throws = history.all_throws(here)
        body = screens.render(
            "history.html",
            viewer,
            here,
            throws=throws[(number - 1) * _THROWS_A_PAGE :][:_THROWS_A_PAGE],
            frequencies=history.frequencies(throws),
            page=number,
            pages=ceil(len(throws) / _THROWS_A_PAGE),
            oldest_picture=here.store.oldest_picture(),
        )
        return page(viewer, "history", body)

    @pages.get("/overlay.html")
    async def overlay_file(request: Request, key: Key = None, picture: bool = False) -> HTMLResponse:
        require_role(viewer := admit(request, key, Role.OVERLAY), Role.SWINEHERD, Role.OVERLAY)
        address = f"{request.base_url}overlay?key={keys.signed(Role.OVERLAY)}" + "&picture=1" * picture
        text = screens.render("overlay_file.html", viewer, table.referee.position, address=address)
        return HTMLResponse(
            text, headers={"Content-Disposition": 'attachment; filename="hogeye-overlay.html"'}
        )

    return pages
