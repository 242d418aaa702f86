import pytest
from fastapi.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from hogeye.core.errors import HogEyeError
from hogeye.core.geometry import Box
from hogeye.core.reading import Doubt, Reading, SeenHog, Throw
from hogeye.rules.hogs import Pose
from hogeye.server.app import create_app
from hogeye.server.settings import Settings
from hogeye.server.table import State, Status, Table

HOME = "127.0.0.1:8747"


@pytest.fixture
def table(tmp_path, reader):
    return Table(reader, tmp_path, print)


@pytest.fixture
def client(table):
    return TestClient(create_app(table), f"http://{HOME}")


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "evil.test:8747"},
        {"origin": "http://evil.test"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
    ],
)
def test_other_web_pages_can_neither_watch_nor_act(client, headers):
    assert client.get("/api/state", headers=headers).status_code == 403
    assert client.post("/api/source/demo", headers=headers).status_code == 403
    with pytest.raises(WebSocketDisconnect), client.websocket_connect(f"ws://{HOME}/live", headers=headers):
        pass


def test_its_own_page_is_let_in(client):
    with client.websocket_connect(f"ws://{HOME}/live", headers={"origin": f"http://{HOME}"}) as screen:
        assert "Getting the picture" in screen.receive_json()["html"]


def test_names_stay_text(client, table):
    table.state = State("<script>a</script>.mp4", Status.FAILED, "<img src=x> is empty")
    page = client.get("/").text
    assert "<script>a" not in page and "<img src=x>" not in page and "&lt;img src=x&gt; is empty" in page


def test_a_doubt_and_a_propped_pig_are_shown(client, table):
    hogs = tuple(SeenHog(pose, 0.6, Box(0, 0, 9, 9), ()) for pose in (Pose.OTHER, Pose.SNOUTER))
    reading = Reading(hogs, doubts=(Doubt("pose", 1, "Snouter or leaning jowler?"),))
    table.state = State(
        status=Status.PLAYING, throws=tuple(Throw(n, n, reading, (True, True)) for n in (1, 2))
    )
    page = client.get("/").text
    assert (
        "Throw the propped pig again" in page
        and "Snouter or leaning jowler?" in page
        and "Not scored" in page
    )


def test_settings_of_format_1_open(tmp_path):
    (tmp_path / "settings.json").write_text('{"format": 1, "camera": "Caméra"}', "utf-8")
    Settings.load(tmp_path).save(tmp_path / "new")
    assert Settings.load(tmp_path / "new").camera == "Caméra"


@pytest.mark.parametrize("text", ['{"format": 2}', "{"])
def test_unreadable_settings_are_named_and_kept(tmp_path, text):
    (tmp_path / "settings.json").write_text(text)
    with pytest.raises(HogEyeError, match=r"settings\.json"):
        Settings.load(tmp_path)
    assert (tmp_path / "settings.json").read_text() == text
