from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from fastapi.testclient import TestClient

from hogeye.core.geometry import Box
from hogeye.core.reading import HogReading, Reading, Throw
from hogeye.rules.hogs import Contact, Place, Pose
from hogeye.server.access import Keys
from hogeye.server.app import create_app
from hogeye.server.log.referee import CameraThrow, Referee
from hogeye.server.log.store import Store
from hogeye.server.table import Table

JPEG = cv2.imencode(".jpg", np.full((90, 160, 3), 120, np.uint8))[1].tobytes()


def hog_reading(words, left):
    """A pose, and then perhaps a place, or `touches` for a flat pig that touches the wall."""
    pose, _, more = words.partition(" ")
    place = Place(more) if more in list(Place) else Place.INSIDE
    return HogReading(Pose(pose), 0.9, Box(left, 20, left + 30, 50), (), place, more == "touches")


@pytest.fixture
def open_table(reader, tmp_path):
    """A server with no camera, within this process."""
    stores = []

    def open_it(lan=False, folder=tmp_path):
        for store in stores:
            store.close()
        stores.append(store := Store(folder))
        table, keys = Table(reader, Referee(store), tmp_path, print), Keys(store.secret, lan)
        home = f"http://{'192.0.2.7' if lan else '127.0.0.1'}:8747"
        client, referee = TestClient(create_app(table, keys, home), home), table.referee

        def post(path, body=None, key=None, at=None):
            query = {"key": key or keys.of("swineherd"), "at": at or referee.position.at}
            return client.post(f"/api/{path}", json=body, params=query)

        def act(name, /, **fields):
            answer = post(f"actions/{name}", fields)
            assert answer.status_code == 204, answer.text
            return referee.position.entry.id

        def see(
            *poses, doubts=(), contact="apart", thrown=(True, True), lefts=(10, 90, 50), amends=None, **more
        ):
            hogs = tuple(map(hog_reading, poses, lefts))
            throw = Throw(
                1, 2.5, Reading(hogs, Contact(contact), doubts), (*thrown, False)[: len(hogs)], **more
            )
            return referee.see(CameraThrow(throw, "camera", (160, 90), JPEG), amends)

        def state():
            return client.get("/api/state", params={"key": keys.of("swineherd")}).json()

        def phone():
            client.cookies.clear()
            return client.get("/join", params={"key": keys.of("player")}).url.params["key"]

        parts = {"post": post, "act": act, "see": see, "state": state, "phone": phone}
        return SimpleNamespace(table=table, referee=referee, keys=keys, client=client, store=store, **parts)

    yield open_it
    stores[-1].close()


@pytest.fixture
def server(open_table):
    return open_table()


@pytest.fixture
def rolling(server):
    """Wilbur has declared a roll with two re-rolls, to fill a clock."""
    server.wilbur = server.act("create_pig", name="Wilbur", feralness=2)
    server.babe = server.act("create_pig", name="Babe")
    server.act(
        "declare", pig=server.wilbur, attribute="feralness", clock=server.act("add_clock", name="Gate")
    )
    return server
