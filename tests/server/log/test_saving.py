import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from hogeye.core.errors import HogEyeError
from hogeye.rules.grave_danger.score import POINTS
from hogeye.rules.hogs import Pose
from hogeye.rules.play import Role
from hogeye.server.history import all_throws
from hogeye.server.log import store
from hogeye.server.log.referee import Asker
from hogeye.server.log.store import CannotSave, Store

ROOT = Path(__file__).parents[3]


def test_the_last_game_is_resumed_and_older_ones_can_be_opened(rolling, open_table):
    rolling.see("trotter", "side")
    first = rolling.state()
    server = open_table()
    assert server.state() == first and server.see("side", "side")[1] == 2
    server.post("games", {"kind": "grave-danger"})
    server = open_table()
    assert server.state()["throws"] == [] and server.post("games/open", {"game": 9}).status_code == 422
    server.post("games/open", {"game": first["game"]["id"]})
    server.post("undo")
    assert open_table().state()["game"] == first["game"]


def test_the_demo_is_not_saved(rolling):
    saved = rolling.state()
    rolling.referee.use_demo(True)
    rolling.see("trotter", "side")
    assert [throw["id"] for throw in rolling.state()["throws"]] == [1] and not rolling.state()["game"][
        "saved"
    ]
    rolling.referee.use_demo(False)
    assert rolling.state() == saved


def test_what_was_shown_outlasts_a_change_of_rules(rolling, open_table, monkeypatch):
    rolling.see("trotter", "side")
    rolling.act("keep")
    shown = rolling.state(), rolling.client.get("/api/history.json").json()
    monkeypatch.setitem(POINTS, Pose.TROTTER, 1)
    server = open_table()
    assert (server.state(), server.client.get("/api/history.json").json()) == shown
    assert "<b>11</b> Success" in server.client.get("/history").text


@pytest.mark.parametrize("saved", sorted((ROOT / "tests/saved").iterdir()), ids=lambda path: path.name)
def test_games_saved_by_each_format_open_whole(open_table, tmp_path, saved):
    def holds(whole, part):
        """Later releases may add fields."""
        if isinstance(part, dict):
            return all(holds(whole[key], value) for key, value in part.items())
        return (
            len(whole) == len(part) and all(map(holds, whole, part))
            if isinstance(part, list)
            else whole == part
        )

    shutil.copy(saved / store.FILE, tmp_path)
    server = open_table()
    for shown in json.loads((saved / "shown.json").read_text("utf-8")):
        server.post("games/open", {"game": shown["game"]["id"]})
        story = [news["text"] for news in server.client.get("/api/history.json").json()["story"]]
        assert holds(server.state() | {"story": story}, shown)
        assert server.client.get("/api/pictures?id=1").content.startswith(b"\xff\xd8")
        while server.referee.position.entry.undo:
            assert server.client.get("/swineherd").status_code == 200
            server.referee.undo(Asker(Role.TABLE, at=server.referee.position.at))


def test_format_1s_pigs_at_the_wall_score_as_they_did_when_a_game_is_played_again(open_table, tmp_path):
    def verdicts():
        return [(each.throw.id, each.verdict) for each in all_throws(server.referee.position)]

    shutil.copy(ROOT / "tests/saved/format-1" / store.FILE, tmp_path)
    server, counted = open_table(), []
    assert server.store._rows("PRAGMA user_version") == [(store.FORMAT,)]
    for game in server.store.games():
        server.post("games/open", {"game": game.id})
        before, throws = verdicts(), all_throws(server.referee.position)
        assert server.post(f"throws/{throws[-1].throw.id}/corrections", {}).status_code == 204
        assert verdicts() == before
        for _, record, verdict in throws if game.kind != "grave-danger" else ():
            places = [hog.place for hog in record.corrected().landing.hogs]
            if verdict and "wall" in places and record.corrected().landing.contact == "apart":
                counted.append(game.kind)
                hog, path = places.index("wall"), f"throws/{record.id}/corrections"
                server.post(path, {"hog": hog, "pose": "snouter"})
                assert dict(verdicts())[record.id]
                server.post(path, {"hog": hog, "place": "wall"})
                assert not dict(verdicts())[record.id], "now it is said to lean"
                break
    assert counted


def test_a_second_server_on_the_folder_is_refused(play, hogeye, tmp_path):
    play("--source", "demo")
    done = hogeye("play", "--source", "demo", "--port", 0, "--no-browser", "--data-dir", tmp_path / "data")
    [line] = done.errors
    assert done.status == 1 and "another HogEye is using this folder" in line


@pytest.mark.parametrize("cause", ["newer HogEye", "not a database"])
def test_a_file_that_cant_be_opened_is_named_and_kept(tmp_path, cause):
    path = tmp_path / store.FILE
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA user_version = {store.FORMAT + 1}")
    if cause == "not a database":
        path.write_text("pigs " * 100)
    before = path.read_bytes()
    with pytest.raises(HogEyeError, match=f"games.sqlite.*{cause}"):
        Store(tmp_path)
    assert path.read_bytes() == before


def test_a_full_disk_stops_the_game_and_spoils_nothing(rolling, open_table):
    rolling.store._db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(CannotSave):
        while True:
            before = rolling.state()
            rolling.see("side", "side")
    assert rolling.state()["throws"] == before["throws"] and "disk is full" in rolling.client.get("/").text
    while (answer := rolling.post("actions/pig_out")).status_code == 204:
        before = rolling.state()
    assert answer.status_code == 507 and "Free some disk space" in answer.text
    rolling.store._db.execute("PRAGMA max_page_count = 100000")
    rolling.act("pig_out")
    after = rolling.state()
    assert after["game"]["problem"] is None and after["throws"] == before["throws"]
    server = open_table()
    assert server.state() == after and server.store._rows("PRAGMA integrity_check") == [("ok",)]


def test_the_oldest_pictures_make_room(server, monkeypatch):
    server.see("side", "side")
    monkeypatch.setattr(store, "PICTURE_BYTES", 2.5 * len(server.client.get("/api/pictures?id=1").content))
    for _ in range(2):
        server.see("side", "side")
    assert [server.client.get(f"/api/pictures?id={id}").status_code for id in (1, 2, 3)] == [404, 200, 200]
    assert "made room" in server.client.get("/history").text and len(server.state()["throws"]) == 3


def test_a_kill_loses_nothing_that_was_shown():
    done = subprocess.run([sys.executable, ROOT / "benchmarks/kills.py", "3"], capture_output=True, text=True)
    assert done.returncode == 0 and "0 lost" in done.stdout, done.stdout + done.stderr
