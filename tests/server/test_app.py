import csv
import io
import json

import pytest

from hogeye.core.errors import HogEyeError
from hogeye.server.settings import Settings
from hogeye.server.table import State, Status


def test_names_stay_text_in_pages_and_spreadsheets(server):
    server.table.state = State("<script>a</script>.mp4", Status.FAILED, "<img src=x> is empty")
    name = '=1+1;"é",<img src=x>'
    server.act("declare", pig=server.act("create_pig", name=name), attribute="calmness")
    server.see("trotter", "side")
    for path in ("/", "/swineherd", "/overlay", "/history"):
        page = server.client.get(path).text
        assert "<script>a" not in page and "<img src=x>" not in page and "&lt;img src=x&gt;" in page
    [row] = csv.DictReader(io.StringIO(server.client.get("/api/history.csv").content.decode("utf-8-sig")))
    assert (row["who"], row["total"], row["verdict"], row["pose_1"]) == (
        f"'{name}",
        "11",
        "Success",
        "trotter",
    )
    assert server.client.get("/api/history.json").json()["throws"][0]["who"] == name


def test_a_propped_pig_is_to_be_thrown_again(server):
    server.see("other", "snouter")
    assert "Throw the propped pig again" in server.client.get("/").text


@pytest.mark.parametrize(
    "body", ['{"name": "\\ud800"}', '{"name": 7}', "[]", "{", '{"name": "a", "feralness": 1e99}']
)
def test_a_bad_request_gets_one_sentence_and_changes_nothing(server, body):
    at, headers = server.state()["at"], {"content-type": "application/json"}
    answer = server.client.post(
        f"/api/actions/create_pig?key=swineherd&at={at}", content=body, headers=headers
    )
    assert (
        answer.status_code == 422 and isinstance(answer.json()["detail"], str) and server.state()["at"] == at
    )


def test_the_api_describes_itself(server):
    assert server.client.get("/api/actions").json()["declare"]["required"] == ["pig", "attribute"]
    assert (
        "score"
        in server.client.get("/openapi.json").json()["components"]["schemas"]["ThrowJson"]["properties"]
    )


def test_the_state_names_the_throws_that_the_game_didnt_count(server):
    server.post("games", {"kind": "pass-the-pigs"})
    server.act("add_player", name="Ann")
    ids = [server.see(*poses)[1] for poses in (("side", "trotter"), ("side", "other"))]
    state = server.state()
    assert [throw["id"] for throw in state["throws"]] == ids and state["game"]["not_counted"] == ids[1:]


@pytest.mark.parametrize("page", ["/", "/swineherd", "/teach"])
def test_a_picture_that_cant_be_followed_is_named_on_the_page(server, page):
    server.table.state = State("camera", Status.PLAYING, picture_fault="The light <b>flickers.")
    assert "The light &lt;b&gt;flickers." in server.client.get(page).text


def test_the_mirrors_switch_keeps_a_drawn_tray_on_its_place(tmp_path):
    tray = {"mode": "drawn", "floor": [[0, 0], [0.25, 0], [0, 1]]}
    (tmp_path / "settings.json").write_text(
        json.dumps({"format": 1, "mirrored": ["a"], "trays": {"a": tray}})
    )
    settings = Settings.load(tmp_path)
    assert (settings.is_mirrored("a"), settings.is_mirrored("b")) == (True, None)
    for said, corner in [(None, 0.75), (False, 0.75), (True, 0.25), (False, 0.75), (None, 0.75)]:
        settings.with_mirror("a", said).save(tmp_path)
        settings = Settings.load(tmp_path)
        assert (settings.is_mirrored("a"), settings.trays["a"].floor[1][0]) == (said, corner)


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
