"""The HTTP API, which the pages use too. docs/api.md describes it."""

from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, HTTPException, Query, Response
from pydantic import BaseModel

from ..core.tray_choice import TrayChoice
from ..rules.hogs import Contact, Hog, Landing, Motion, Place, Pose, Toss
from ..rules.play import Role
from ..vision.throws.follower import Phase
from . import history
from .access import Admitted, runs_the_camera
from .log.position import Position
from .log.referee import Asker, Forbidden
from .log.steps import adapter_of
from .log.throws import Correction, ThrowJson, ThrowRecord
from .table import MirrorMode, Status, Table
from .web import image_response

_LISTED_THROWS = 100
_Id = Annotated[int, Body(ge=0, lt=2**62, embed=True)]


class GameJson(BaseModel):
    id: int
    kind: str
    saved: bool
    problem: str | None
    waiting_for: int | None
    not_counted: list[int]
    state: dict[str, Any]


class StateJson(BaseModel):
    source: str | None
    status: Status
    problem: str | None
    reconnecting: bool
    granted: str | None
    mirrored: bool
    mirror_mode: MirrorMode
    frozen: bool
    tray_mode: str
    has_tray: bool
    phase: Phase
    pigs_in_view: int
    recording: bool
    hint: str | None
    picture_fault: str | None
    set_down: int | None
    at: str
    game: GameJson
    throws: list[ThrowJson]


class TypedHog(BaseModel, extra="forbid"):
    pose: Pose | None = None
    place: Place = Place.INSIDE
    thrown: bool = True


class TypedThrow(BaseModel, extra="forbid"):
    hogs: tuple[TypedHog, TypedHog]
    contact: Contact = Contact.APART


class MirrorSwitch(BaseModel):
    on: bool | None  # Null leaves it to be judged from the pigs.


class Done(BaseModel):
    message: str


class GameSummary(BaseModel):
    id: int
    kind: str
    started: float


async def _asker(viewer: Admitted, at: Annotated[str, Query(pattern=r"^[0-9]{1,18}\.[0-9]{1,18}$")]) -> Asker:
    return Asker(viewer.role, viewer.phone, at)


Asking = Annotated[Asker, Depends(_asker)]


def _done(at: str | None) -> Response:
    return Response(status_code=204, headers={"HogEye-At": at} if at else None)


def latest_throws(position: Position, count: int) -> list[ThrowJson]:
    return [record.as_json() for record, _ in _latest(position, count)]


def _latest(position: Position, count: int) -> list[tuple[ThrowRecord, bool]]:
    """The oldest first, each with whether the game refused it. Those that were no throw are left out."""
    steps = position.store.lately(position.entry.head)
    throws = ((each.event.throw, bool(each.effect.refused)) for each in steps if each.event.throw)
    return list(islice((each for each in throws if not each[0].is_void), count))[::-1]


def router(table: Table) -> APIRouter:
    api, referee = APIRouter(prefix="/api"), table.referee

    @api.get("/state")
    def state(viewer: Admitted) -> StateJson:
        """The camera, the game, and its latest throws."""
        # In this order, a source that has ended has all its throws.
        camera, here = table.state, referee.position
        shown = here.state if viewer.role is Role.SWINEHERD else here.public_state
        doubted, latest = here.doubted and here.doubted.event.throw, _latest(here, _LISTED_THROWS)
        game = GameJson(
            id=here.game_id,
            kind=here.game.name,
            saved=not referee.is_demo,
            problem=referee.problem,
            waiting_for=doubted.id if doubted and here.is_held_up else None,
            not_counted=[record.id for record, is_refused in latest if is_refused],
            state=adapter_of(type(shown)).dump_python(shown, mode="json"),
        )
        throws = [record.as_json() for record, _ in latest]
        return StateJson(**vars(camera), at=here.at, game=game, throws=throws)

    @api.get("/actions")
    def actions(viewer: Admitted) -> dict[str, dict[str, Any]]:
        """The JSON Schema of each action of the open game."""
        return {kind.key(): adapter_of(kind).json_schema() for kind in referee.position.game.actions}

    @api.post("/actions/{name}", status_code=204)
    def act(asker: Asking, name: str, fields: Annotated[dict[str, Any] | None, Body()] = None) -> Response:
        return _done(referee.act(asker, name, fields or {}))

    @api.post("/throws", status_code=204)
    def type_throw(asker: Asking, throw: TypedThrow) -> Response:
        """Enter a throw by hand."""
        if any(hog.thrown and not hog.pose and hog.place is not Place.ESCAPED for hog in throw.hogs):
            raise HTTPException(422, "Each hog that was thrown needs a pose, unless it escaped.")
        first, second = (Hog(hog.pose, hog.place) for hog in throw.hogs)
        one, other = (_motion_of(hog) for hog in throw.hogs)
        return _done(
            referee.type_throw(asker, Toss(0, Landing((first, second), throw.contact), (one, other)))
        )

    @api.post("/set-down/count", status_code=204)
    def count_set_down(viewer: Admitted, id: _Id) -> None:
        """Count pigs that were put down by hand as a throw. `id` is the state's `set_down`."""
        here = referee.position
        if not here.has_the_pigs(here.who(viewer.role, viewer.phone)):
            raise Forbidden
        if not table.count_set_down(id):
            raise HTTPException(409, "Nothing was counted: those pigs have moved, or this is another game.")

    @api.post("/throws/{throw}/corrections", status_code=204)
    def correct(asker: Asking, throw: int, correction: Correction) -> Response:
        """Answer a doubt, or correct a throw. All that followed is recomputed."""
        return _done(referee.correct(asker, throw, correction))

    @api.post("/undo", status_code=204)
    def undo(asker: Asking) -> Response:
        return _done(referee.undo(asker))

    @api.post("/redo", status_code=204)
    def redo(asker: Asking) -> Response:
        return _done(referee.redo(asker))

    @api.get("/games")
    def games(viewer: Admitted) -> list[GameSummary]:
        """The open one first."""
        return [GameSummary(**vars(saved)) for saved in referee.position.store.games()]

    @api.post("/games", status_code=204)
    def start_game(asker: Asking, kind: Annotated[str, Body(embed=True)]) -> None:
        referee.start_game(asker, kind)

    @api.post("/games/open", status_code=204)
    def open_game(asker: Asking, game: _Id) -> None:
        referee.open_game(asker, game)

    @api.post("/seats/take", status_code=204)
    def take_seat(viewer: Admitted, member: _Id) -> None:
        """From now on this phone plays that member, if no other does."""
        referee.seat(Asker(viewer.role, viewer.phone), member, taken=True)

    @api.post("/seats/free", status_code=204)
    def free_seat(viewer: Admitted, member: _Id) -> None:
        referee.seat(Asker(viewer.role, viewer.phone), member, taken=False)

    @api.get("/pictures", response_class=Response)
    def picture(viewer: Admitted, id: Annotated[int, Query(ge=0, lt=2**62)]) -> Response:
        """A throw's picture, as JPEG."""
        return image_response(referee.position.store.picture(id))

    @api.get("/replay", response_class=Response)
    def replay(viewer: Admitted) -> Response:
        """The camera's last throw, slowed down, as WebP."""
        return image_response((last := table.recorder.last_throw) and last.clip.webp, "image/webp")

    @api.get("/history.json")
    def history_as_json(viewer: Admitted, response: Response) -> history.Export:
        response.headers.update(_download("json"))
        return history.export(referee.position)

    @api.get("/history.csv", response_class=Response)
    def history_as_csv(viewer: Admitted) -> Response:
        return Response(history.as_csv(referee.position), 200, _download("csv"), "text/csv")

    camera = APIRouter(dependencies=[Depends(runs_the_camera)])

    @camera.post("/source/demo", status_code=202)
    async def use_demo() -> None:
        table.use_demo()

    @camera.post("/source/camera", status_code=202)
    async def use_camera() -> None:
        table.use_camera()

    @camera.post("/recording", status_code=202)
    async def record(on: Annotated[bool, Body(embed=True)]) -> None:
        """It starts once no hand is in view and nothing is rolling."""
        table.recorder.is_wanted = on

    @camera.post("/clips")
    def save_throw() -> Done:
        """Save the camera's last throw as a recording."""
        video, is_faithful = table.recorder.save_last_throw()
        warning = "" if is_faithful else " Replayed on its own, the clip gives another verdict."
        return Done(message=f"Saved as {video}, with a file of the throw beside it.{warning}")

    @camera.post("/mirror", status_code=204)
    def mirror(switch: MirrorSwitch) -> None:
        """Whether the source's picture is mirrored, and is to be turned back."""
        table.set_mirrored(switch.on)

    @camera.put("/tray", status_code=204)
    def choose_tray(choice: TrayChoice) -> None:
        table.choose_tray(choice)

    api.include_router(camera)
    return api


def _motion_of(hog: TypedHog) -> Motion:
    if hog.thrown:
        return Motion.THROWN
    return Motion.JOSTLED if hog.pose or hog.place is Place.ESCAPED else Motion.STAYED


def _download(suffix: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="hogeye-history.{suffix}"'}
