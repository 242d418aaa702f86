"""The page and the requests of Teach my pigs."""

from typing import Annotated

from fastapi import APIRouter, Body, Depends, Response

from ..core.errors import HogEyeError
from .access import Admitted, runs_the_camera
from .screens import Screens
from .table import Table
from .teaching import STEPS
from .web import page_response


def router(table: Table, screens: Screens) -> APIRouter:
    routes, teaching = APIRouter(dependencies=[Depends(runs_the_camera)]), table.teaching

    @routes.get("/teach", include_in_schema=False)
    def page(viewer: Admitted) -> Response:
        body = screens.render("teach.html", viewer, table.referee.position, teaching=teaching, steps=STEPS)
        return page_response(screens.page(viewer, body, "teach"))

    @routes.post("/api/teaching/picture", status_code=204)
    def take(step: Annotated[int, Body(embed=True)]) -> None:
        """Take the camera's picture for that step of the lesson."""
        if not (view := table.view) or table.referee.is_demo:
            raise HogEyeError("Teaching needs your camera's picture.")
        frame = view.frame.unmirrored() if view.reading.mirrored else view.frame
        teaching.take(step, frame.pixels, view.is_flipped or view.reading.mirrored)

    for name, action in (("back", teaching.go_back), ("learn", teaching.learn), ("undo", teaching.undo)):
        routes.add_api_route(f"/api/teaching/{name}", action, methods=["POST"], status_code=204)
    return routes
