"""Rendering each role's screen from the game's position and the camera's state."""

import time
from functools import cache, partial
from typing import Any
from urllib.parse import urlencode

from ..rules.games import GAMES
from ..rules.play import Role
from .access import Keys, Viewer
from .history import local_time
from .log.position import Position
from .table import Table
from .web import templates

PATHS = {Role.TABLE: "/", Role.SWINEHERD: "/swineherd", Role.PLAYER: "/join", Role.OVERLAY: "/overlay"}
_MOST_KEPT = 64

templates.globals |= {"games": GAMES}
templates.filters |= {"local_time": local_time}


def link_to(role: Role, keys: Keys) -> str:
    return PATHS[role] + (f"?key={keys.of(role)}" if keys.lan else "")


class Screens:
    def __init__(self, table: Table, keys: Keys, home: str) -> None:
        self._table, self._keys, self.home = table, keys, home
        self._kept: dict[Viewer, tuple[object, str]] = {}

    def body(self, viewer: Viewer) -> str:
        """What is live on the viewer's screen. Screens that show the same share one rendering."""
        referee, camera = self._table.referee, self._table.state
        shown = referee.position, referee.problem, camera.set_down if viewer.role is Role.PLAYER else camera
        if self._kept.get(viewer, [None])[0] != shown:
            if len(self._kept) >= _MOST_KEPT:
                self._kept.clear()
            self._kept[viewer] = shown, self.render(f"{viewer.role}.html", viewer, shown[0])
        return self._kept[viewer][1]

    def page(self, viewer: Viewer, body: str, screen: str) -> str:
        return templates.get_template("page.html").render(
            viewer=viewer, body=body, screen=screen, now=time.time()
        )

    def render(self, template: str, viewer: Viewer, here: Position, **more: Any) -> str:
        who, table = here.who(viewer.role, viewer.phone), self._table
        links = {role: self.home + link_to(role, self._keys) for role in Role}
        if self._keys.lan and viewer.role is not Role.SWINEHERD:
            links = {Role.PLAYER: links[Role.PLAYER]} if viewer.role is Role.TABLE else {}
        return templates.get_template(template).render(
            here=here,
            game=here.game,
            book=here.game.book,
            folder=f"games/{here.game.name}/",
            s=here.state if viewer.role is Role.SWINEHERD else here.public_state,
            who=who,
            may=lambda action, /, **fields: here.may(who, action, fields),
            url=partial(_url, viewer),
            camera=table.state,
            problem=table.referee.problem,
            is_demo=table.referee.is_demo,
            links=links,
            lan=self._keys.lan,
            qr=_qr,
            **more,
        )


def _url(viewer: Viewer, path: str, **query: object) -> str:
    return f"{path}?{urlencode({'key': viewer.key, **query})}"


@cache
def _qr(link: str) -> str:
    import segno

    return segno.make(link, micro=False).svg_data_uri(light="#fff", border=3, omitsize=True)
