import json
from pathlib import Path

import httpx
import pytest

RELEASED = Path(__file__).parents[1] / "recordings/simulated-throw.mkv"  # saved by 0.1.0, in format 1


def post(server, path, body=None):
    at = server.state_when(bool)["at"]
    return httpx.post(
        f"{server.address}api/{path}", params={"at": at}, json=body, trust_env=False, timeout=60
    ).raise_for_status()


def test_a_recorded_game_replays_as_it_was_seen_with_its_misreads_corrected(play, hogeye, tmp_path):
    server = play("--source", "demo", "--record")
    assert server.state_when(lambda state: state["status"] == "playing")["recording"]
    assert "Recording" in httpx.get(server.address, trust_env=False).text
    server.state_when(lambda state: state["status"] == "ended")
    assert "Saved as" in post(server, "clips").json()["message"]
    game, throw = sorted((tmp_path / "data/recordings").glob("*.mkv"))

    def replayed(video):
        return hogeye("replay", video, "--expect", video.with_suffix(".jsonl"))

    post(server, "throws/1/corrections", {"reason": "ruling", "contact": "touching"})
    assert [replayed(video).out for video in (game, throw)] == [
        "As expected: 4 throws\n",
        "As expected: 1 throw\n",
    ]
    kept = game.with_suffix(".jsonl").read_text()
    post(server, "throws/4/corrections", {"reason": "misread", "contact": "piggyback"})
    done = replayed(throw)
    assert done.status == 1 and "expected piggyback, but saw leaning_jowler + snouter" in done.out
    assert "piggyback" in game.with_suffix(".jsonl").read_text()
    post(server, "undo")
    assert game.with_suffix(".jsonl").read_text() == kept

    game.write_bytes(game.read_bytes()[: game.stat().st_size // 2])
    assert hogeye("replay", game, "--json").json[0]["score"]["total"] == 11


@pytest.mark.parametrize(
    ("heading", "options", "said"),
    [
        ({"paused": True}, [], "but saw no throw"),
        ({"paused": True, "changes": [{"time": 0.1}]}, [], "As expected"),
        ({"mirrored": True, "changes": [{"time": 0.1, "mirrored": True}]}, ["--not-mirrored"], "As expected"),
        ({"scene": {"pen": 3}}, [], "`scene` in the file of throws is damaged"),
        ({"format": 3}, [], "line 1: format"),
    ],
)
def test_expect_follows_the_heading_unless_an_option_overrules_it(hogeye, tmp_path, heading, options, said):
    throw = RELEASED.with_suffix(".jsonl").read_text().splitlines()[1]
    (tmp_path / "throws").write_text(f"{json.dumps({'format': 2} | heading)}\n{throw}")
    done = hogeye("replay", RELEASED, "--expect", tmp_path / "throws", *options)
    assert said in done.out + "".join(done.errors) and done.status == (said != "As expected")


def test_nothing_is_recorded_unasked(server, tmp_path):
    assert not server.state()["recording"] and "no throw" in server.post("clips").json()["detail"]
    assert not (tmp_path / "recordings").exists()


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('{"hogs": [{"pose": "side"}, {"pose": "side"}]}', "expected side + side, but saw no throw"),
        ('{"hogs": [{"pose": "cow"}]}', "line 2: hogs 0 pose"),
    ],
)
def test_expect_takes_replays_own_lines_and_names_what_differs(hogeye, tmp_path, line, said):
    (tmp_path / "throws").write_bytes(
        f"\ufeff{hogeye('replay', RELEASED, '--json').out.strip()}\r\n{line}\r\n\r\n".encode()
    )
    done = hogeye("replay", RELEASED, "--expect", tmp_path / "throws")
    assert done.status == 1 and said in done.out + "".join(done.errors)
