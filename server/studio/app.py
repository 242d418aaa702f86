"""The studio's page and its requests."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from fastapi import Body, FastAPI, HTTPException, Query, Request, Response
from pydantic import BaseModel, Field

from ...core.crop import Window
from ...core.errors import HogEyeError
from ...core.files import VIDEO_SUFFIXES
from ...core.geometry import Box
from ...core.photos import SUFFIXES, as_jpeg, read_photo
from ...core.pictures import shrink
from ...datasets.collection import Collection, Picture
from ...datasets.labels import Labels, Status
from ...rules.hogs import Pose
from ..network import LOOPBACK, listen, run
from ..web import guarded_app, image_response, page_response, templates
from .intake import Intake

MOST_UPLOAD_BYTES = 4_000_000_000
_SHOWN_SIDE, _AHEAD, _CROPS_A_PAGE = 2000, 6, 120
_Id = Annotated[int, Query(ge=0, lt=2**62)]


class PictureJson(BaseModel):
    id: int
    name: str
    file: str
    width: int
    height: int
    status: Status
    labels: Labels
    version: int


class Queue(BaseModel):
    pictures: list[PictureJson]  # the least sure first
    counts: dict[Status, int]
    is_busy: bool
    is_filming: bool
    problems: list[str]


class Change(BaseModel):
    version: Annotated[int, Field(ge=0, lt=2**62)]
    labels: Labels
    status: Literal[Status.PROPOSED, Status.EDITED, Status.CONFIRMED, Status.DISCARDED]


def serve_studio(
    collection: Collection, intake: Intake, adding: Sequence[Path], port: int, announce: Callable[[str], None]
) -> None:
    with listen(LOOPBACK, port) as listener:
        intake.start()
        intake.add_later(adding)
        app = create_studio(collection, intake)
        announce(f"http://{LOOPBACK}:{listener.getsockname()[1]}/")
        try:
            run(app, listener)
        finally:
            intake.stop()


def create_studio(collection: Collection, intake: Intake) -> FastAPI:
    app, pixels_of = guarded_app(False, {"/api/upload": MOST_UPLOAD_BYTES}), lru_cache(2)(read_photo)

    def known(id: int) -> Picture:
        if not (picture := collection.picture(id)):
            raise HTTPException(404, "There is no such picture.")
        return picture

    @app.get("/", include_in_schema=False)
    def page() -> Response:
        template, suffixes = templates.get_template("studio/label.html"), sorted(SUFFIXES | VIDEO_SUFFIXES)
        return page_response(template.render(folder=collection.folder, suffixes=suffixes))

    @app.get("/grid", include_in_schema=False)
    def grid(pose: Pose = Pose.SIDE, page: Annotated[int, Query(ge=1)] = 1) -> Response:
        labelled = collection.pictures(Status.CONFIRMED, Status.EDITED, Status.PROPOSED)
        hogs = [(each, hog) for each in labelled for hog in each.labels.hogs]
        crops = [(each, hog) for each, hog in hogs if hog.pose is pose][(page - 1) * _CROPS_A_PAGE :]
        html = templates.get_template("studio/grid.html").render(
            folder=collection.folder,
            pose=pose,
            page=page,
            crops=crops[:_CROPS_A_PAGE],
            has_more=len(crops) > _CROPS_A_PAGE,
            counts=Counter(hog.pose for _, hog in hogs),
        )
        return page_response(html)

    @app.get("/api/queue")
    def queue() -> Queue:
        counts = collection.counts()
        pictures = collection.pictures(Status.EDITED, Status.PROPOSED, most=_AHEAD, least_sure_first=True)
        return Queue(
            pictures=list(map(_as_json, pictures)),
            counts=counts,
            is_busy=bool(intake.jobs or counts[Status.UNREAD]),
            is_filming=intake.is_filming,
            problems=list(intake.problems),
        )

    @app.get("/api/labels")
    def labels(id: _Id) -> PictureJson:
        return _as_json(known(id))

    @app.put("/api/labels", status_code=204)
    def label(id: _Id, change: Change) -> None:
        """The version then is one more."""
        collection.label(id, change.version, change.labels, change.status)

    @app.get("/api/picture", response_class=Response)
    def picture(id: _Id) -> Response:
        pixels = read_photo(known(id).path)
        return image_response(as_jpeg(shrink(pixels, _SHOWN_SIDE / max(pixels.shape)), 90))

    @app.get("/api/crop", response_class=Response)
    def crop(id: _Id, box: Annotated[list[int], Query(min_length=4, max_length=4)]) -> Response:
        window = Window.around(Box(*(min(max(edge, -99_999), 99_999) for edge in box)))
        return image_response(as_jpeg(window.cut(pixels_of(known(id).path))))

    @app.post("/api/upload", status_code=204)
    async def upload(
        request: Request, name: Annotated[str, Query(pattern=r"^[^\x00]*[^/.\x00]$", max_length=1000)]
    ) -> None:
        """A photo or a video. Its name may start with folders."""
        with TemporaryDirectory(dir=collection.folder, prefix=".") as folder:
            with (path := Path(folder, "upload")).open("wb") as file:
                async for chunk in request.stream():
                    file.write(chunk)
            try:
                await asyncio.to_thread(intake.add_file, path, PurePosixPath(name).parts)
            except HogEyeError as error:
                raise HogEyeError(str(error).replace(str(path), name)) from error
            except asyncio.CancelledError:  # Ctrl-C, which would otherwise wait for the end of a long video
                intake.stop()
                raise

    @app.post("/api/camera", status_code=204)
    def camera(on: Annotated[bool, Body(embed=True)]) -> None:
        intake.film(on)

    return app


def _as_json(picture: Picture) -> PictureJson:
    fields = {field: getattr(picture, field) for field in PictureJson.model_fields if field != "file"}
    return PictureJson(**fields, file=picture.path.stem)
