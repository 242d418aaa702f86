"""A table whose source is a script: frames, and between them what people do."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import cv2
import numpy as np
import pytest

from hogeye.core.frames import Frame
from hogeye.core.photos import read_photo
from hogeye.core.repaint import Repaint
from hogeye.core.video import Video
from hogeye.datasets.collection import OWN_PIGS, Collection
from hogeye.datasets.expected import Expected
from hogeye.datasets.labels import Status as LabelStatus
from hogeye.datasets.sim.film import Film
from hogeye.server import recordings, saved_throws
from hogeye.server import table as table_module
from hogeye.server.table import Status
from hogeye.vision.capture.sources import DEMO_CLIP, Source
from hogeye.vision.throws.replay import final_throws
from hogeye.vision.throws.table_follower import RecordingFollower

DEMO_POSES = [["side_dot", "trotter"], ["razorback", "side"]]
LEFT_EDGE = {"mode": "drawn", "floor": [[0, 0], [0.2, 0], [0.2, 1], [0, 1]]}


@pytest.fixture(scope="module")
def demo():
    """At 15 frames a second. Its throws come to rest at 2.5, 6.3, 10.2 and 14.0 s."""
    frames = list(Video.from_file(DEMO_CLIP).frames())[::2]
    return lambda start, end: [frame for frame in frames if start <= frame.time < end]


@pytest.fixture(scope="module")
def put_down():
    """Twice, pigs are put down by hand. Gives the frames of each time."""
    film = Film(np.random.default_rng(0), [], 10)
    frames = list(film.frames(["place", "place"]))
    again = film.script.acts[1].start
    return [frame for frame in frames if frame.time < again], [
        frame for frame in frames if frame.time >= again
    ]


@pytest.fixture
def run(server, monkeypatch, wait_for):
    """Plays a generator of frames to its end. Its own code runs on the table's thread."""

    def run_it(frames, live=False):
        failures = []

        def guarded():
            try:
                yield from frames
            except Exception as error:
                failures.append(error)

        monkeypatch.setattr(table_module, "open_source", lambda name: Source(name, guarded(), live))
        monkeypatch.setattr(table_module, "_RETRY_SECONDS", 600)
        server.table.start("a.mp4")
        wait_for(lambda: server.table.state.status, lambda status: status is Status.ENDED)
        if failures:
            raise failures[0]

    yield run_it
    server.table.stop()


@pytest.fixture
def replayed(reader, tmp_path):
    """For each recording of a kind: what it expects, and how a replay differs from that."""

    def replay(kind):
        for video in sorted((tmp_path / "recordings").glob(f"{kind}*.mkv")):
            expected = Expected.read(video.with_suffix(".jsonl"))
            follower = RecordingFollower(reader.repainting(None), expected.conditions)
            throws = list(final_throws(Video.from_file(video).frames(), follower))
            yield expected, list(expected.differences(throws)), throws

    return replay


def poses(server):
    return [sorted(hog["pose"] for hog in throw["hogs"]) for throw in server.state()["throws"]]


def flipped(frames):
    return (frame.unmirrored() for frame in frames)


def test_a_recording_keeps_what_was_known_and_each_change(server, run, demo, replayed, reader, monkeypatch):
    lesson = Repaint.of(np.eye(3, 4) * 0.9)

    def script():
        yield from demo(1, 3.5)
        server.post("recording", {"on": True})
        yield from demo(3.5, 4)
        server.client.put("/api/tray", json=LEFT_EDGE)
        monkeypatch.setattr(reader, "repaint", lesson)
        yield from demo(4, 7.5)
        server.table.teaching.open_pages = 1
        yield from demo(7.5, 11)
        server.table.teaching.open_pages = 0
        server.post("mirror", {"on": True})
        yield from flipped(demo(11, 15))

    run(script())
    [(expected, differences, throws)] = replayed("game")
    assert expected.conditions.scene["plane"] and expected.conditions.changes[0].lesson == lesson
    assert not differences and [len(throw.reading.hogs) for throw in throws] == [2, 2]
    live = server.state()["throws"][1:]
    assert live[0]["time"] == pytest.approx(6.6, abs=0.2)
    assert [throw["hogs"] for throw in live] == [throw.as_json("")["hogs"] for throw in throws]


def test_a_recording_waits_for_a_throw_to_end_and_stops_without_hurrying_one(server, run, demo, replayed):
    def script():
        yield from demo(1, 2.1)
        server.post("recording", {"on": True})
        for frame in demo(2.1, 7.5):
            if frame.time > 6.45:  # The pigs are still, but not yet for long enough.
                server.post("recording", {"on": False})
            yield frame

    run(script())
    assert poses(server) == DEMO_POSES
    assert [(expected.throws, differences) for expected, differences, _ in replayed("game")] == [([], [])]


def test_a_new_shape_of_picture_starts_a_new_file(server, run, demo, replayed):
    server.post("recording", {"on": True})
    smaller = [Frame(cv2.resize(frame.pixels, (960, 540)), frame.time) for frame in demo(1.5, 3)]
    narrower = [Frame(frame.pixels[:, 100:-101], frame.time) for frame in demo(5, 7)]
    run([*demo(1, 1.5), *smaller, *narrower])
    assert [(len(throws), differences) for _, differences, throws in replayed("game")] == [(1, [])] * 2


def test_a_full_disk_stops_the_recording_and_not_the_game(server, run, demo, monkeypatch, capsys):
    monkeypatch.setattr(recordings, "_SPARE_GIGABYTES", 1e9)
    server.post("recording", {"on": True})
    run(demo(1, 3))
    assert poses(server) == DEMO_POSES[:1] and not server.table.recorder.is_wanted
    assert "The recording has stopped: the disk" in capsys.readouterr().out
    assert "can't be saved: the disk" in server.post("clips").json()["detail"]


def test_a_saved_throw_ends_in_the_very_frames_that_were_read(server, run, demo, replayed, tmp_path):
    server.table._remember(mirrored=frozenset(["a.mp4"]))
    run(flipped(frames := demo(1, 7.5)))
    assert server.post("clips").json()["message"].endswith("beside it.")
    [(expected, differences, _)] = replayed("throw")
    assert [str(throw) for throw in expected.throws] == ["razorback + side"] and not differences
    *_, last = Video.from_file(next(tmp_path.glob("recordings/*.mkv"))).frames()
    [read] = [frame for frame in frames if abs(frame.time - server.state()["throws"][1]["time"]) < 0.01]
    assert np.array_equal(last.pixels, read.pixels)


def test_a_clip_that_replays_otherwise_is_saved_with_a_warning(server, run, demo, monkeypatch):
    run(demo(1, 3))
    monkeypatch.setattr(saved_throws, "final_throws", lambda frames, follower: [])
    assert server.post("clips").json()["message"].endswith("gives another verdict.")


def test_pigs_that_were_put_down_count_once_and_replay_so(server, run, put_down, replayed, wait_for):
    server.post("recording", {"on": True})
    offers, taps, screens = [], [], ThreadPoolExecutor(2)

    def script():
        yield from put_down[0]
        offers.append(server.state()["set_down"])
        yield from put_down[1][:-1]
        offers.append(server.state()["set_down"])
        assert server.post("set-down/count", {"id": offers[0]}).status_code == 409 and not poses(server)
        for key in ("player.1", "overlay"):
            assert server.post("set-down/count", {"id": offers[1]}, key).status_code == 403
        taps.extend(screens.submit(server.post, "set-down/count", {"id": offers[1]}) for _ in range(2))
        wait_for(server.table._requests.qsize, lambda waiting: waiting == 2)
        yield put_down[1][-1]

    run(script())
    taps = [tap.result() for tap in taps] + [server.post("set-down/count", {"id": offers[1]})]
    assert [tap.status_code for tap in taps] == [204] * 3 and all(offers)
    [throw] = (state := server.state())["throws"]
    assert state["set_down"] is None and [hog["thrown"] for hog in throw["hogs"]] == [True, True]
    server.post("clips")
    for kind in ("game", "throw"):
        assert [(len(throws), differences) for _, differences, throws in replayed(kind)] == [(1, [])]


def test_undo_brings_the_offer_back_and_another_game_ends_it(server, run, put_down, wait_for):
    def offer_is(wanted):
        wait_for(lambda: server.state()["set_down"], lambda offer: offer == wanted)

    run(put_down[0])
    tap = {"id": server.state()["set_down"]}
    for _ in range(2):
        assert server.post("set-down/count", tap).status_code == 204 and len(poses(server)) == 1
        offer_is(None)
        for step, offer in (("undo", tap["id"]), ("redo", None), ("undo", tap["id"])):
            server.post(step)
            offer_is(offer)
    server.post("games", {"kind": "sus"})
    offer_is(None)
    assert server.post("set-down/count", tap).status_code == 409 and not poses(server)


def test_an_undone_count_is_offered_only_while_the_pigs_lie_untouched(
    server, run, put_down, replayed, wait_for
):
    server.post("recording", {"on": True})
    screen = ThreadPoolExecutor(1)

    def script():
        yield from put_down[0][:-4]
        offer = {"id": server.state()["set_down"]}
        for frames in (put_down[0][-4:-2], put_down[0][-2:]):
            tap = screen.submit(server.post, "set-down/count", offer)
            wait_for(server.table._requests.qsize, bool)
            yield frames[0]
            assert tap.result().status_code == 204 and len(poses(server)) == 1
            server.post("undo")
            yield frames[1]
            assert server.state()["set_down"] == offer["id"]
        yield from put_down[1]
        assert server.post("set-down/count", offer).status_code == 409

    run(script())
    assert [(len(throws), differences) for _, differences, throws in replayed("game")] == [(1, [])]


def test_a_frozen_camera_is_a_stall_and_loses_no_throw_as_it_recovers(server, run, demo):
    clock, rng = (tick / 15 for tick in count()), np.random.default_rng(0)
    noise = [rng.integers(0, 2, (720, 1280, 3), np.uint8) for _ in range(2)]

    def filmed(frames):
        return [Frame(cv2.add(frame.pixels, noise[n % 2]), next(clock)) for n, frame in enumerate(frames)]

    def script():
        yield from (frames := filmed(demo(0, 4)))
        yield from (Frame(frames[-1].pixels, next(clock)) for _ in range(6 * 15))
        state = server.state()
        assert (state["status"], state["frozen"], state["reconnecting"]) == ("failed", True, True)
        page = server.client.get("/").text
        assert "The picture seems frozen" in page and '<section id="notice" role="status"></section>' in page
        yield from filmed(demo(4.1, 4.15))
        assert (server.state()["status"], server.state()["problem"]) == ("playing", None)
        yield from filmed(demo(4.15, 7.5))

    run(script(), live=True)
    assert poses(server) == DEMO_POSES


def test_a_file_of_identical_frames_is_no_stall(server, run, demo_picture):
    def script():
        yield from (Frame(demo_picture, time) for time in range(8))
        assert server.state()["status"] == "playing"

    run(script())


def own_pigs(folder):
    with closing(Collection(folder / OWN_PIGS)) as collection:
        return [(read_photo(each.path), each.labels) for each in collection.pictures(LabelStatus.CONFIRMED)]


def assert_right_way_round(kept, demo_picture, reader):
    pixels, labels = kept
    assert cv2.absdiff(pixels, demo_picture).mean() < 3 < cv2.absdiff(pixels[:, ::-1], demo_picture).mean()
    boxes = sorted(hog.box for hog in reader.read(demo_picture, find_tray=False).hogs)
    assert np.allclose(sorted(hog.box for hog in labels.hogs), boxes, atol=5)


def test_a_mirror_is_noticed_and_its_misread_is_kept_the_right_way_round(
    server, run, demo, demo_picture, reader, tmp_path
):
    def script():
        yield from flipped(demo(1, 3))
        assert (server.state()["mirrored"], server.state()["mirror_mode"]) == (True, "auto")
        assert "The picture is mirrored" in server.client.get("/").text
        for said, mode, frame in zip((False, None), ("off", "auto"), flipped(demo(3, 4)), strict=False):
            server.post("mirror", {"on": said})
            yield frame
            assert server.state()["mirror_mode"] == mode and (said is None or not server.state()["mirrored"])

    run(script())
    assert poses(server) == DEMO_POSES[:1] and server.post("mirror", {}).status_code == 422
    assert json.loads((tmp_path / "settings.json").read_text())["not_mirrored"] == []
    server.post("throws/1/corrections", {"reason": "misread", "hog": 0, "pose": "snouter"})
    assert_right_way_round(*own_pigs(tmp_path), demo_picture, reader)


def test_a_lessons_pictures_are_turned_once_the_mirror_is_known(server, demo, demo_picture, reader, tmp_path):
    teaching = server.table.teaching
    teaching.take(0, demo(0, 1)[0].unmirrored().pixels, False)
    teaching.take(1, cv2.flip(demo_picture, 1), False)
    teaching.take(2, cv2.add(demo_picture, 1), True)
    first, second = own_pigs(tmp_path)
    for each in (first, second):
        assert_right_way_round(each, demo_picture, reader)
