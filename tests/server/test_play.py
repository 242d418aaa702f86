"""`hogeye play`, as a user runs it."""

import socket
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from hogeye.core.frames import Frame
from hogeye.core.video import Video
from hogeye.core.video_writing import write_video
from hogeye.vision.capture.sources import DEMO_CLIP


@pytest.fixture(scope="module")
def first_throw():
    return [
        cv2.resize(frame.pixels, (640, 360)) for frame in islice(Video.from_file(DEMO_CLIP).frames(), 100)
    ]


def test_a_file_gives_the_same_throws_as_its_replay_and_the_server_stays_up(
    play, hogeye, tmp_path, first_throw
):
    write_video(tmp_path / "game.mp4", (Frame(picture, n / 30) for n, picture in enumerate(first_throw)))
    state = play("--source", tmp_path / "game.mp4").state_when(lambda state: state["status"] == "ended")
    assert state["throws"] == hogeye("replay", tmp_path / "game.mp4", "--json").json
    assert [throw["score"]["total"] for throw in state["throws"]] == [11]


def test_a_stream_is_scored_and_reconnected_and_its_password_is_not_shown(play, first_throw):
    throw_now, hang_up = threading.Event(), threading.Event()

    class Stream(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            shown = 0
            with suppress(OSError):
                while not hang_up.is_set():
                    jpeg = cv2.imencode(".jpg", first_throw[min(shown, len(first_throw) - 1)])[1].tobytes()
                    self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\n\r\n" + jpeg + b"\r\n")
                    shown += throw_now.is_set()
                    time.sleep(1 / 30)

    with ThreadingHTTPServer(("127.0.0.1", 0), Stream) as camera:
        threading.Thread(target=camera.serve_forever, daemon=True).start()
        table = play("--source", f"http://me:secret@127.0.0.1:{camera.server_port}/video")
        table.state_when(lambda state: state["status"] == "playing")
        throw_now.set()
        state = table.state_when(lambda state: state["throws"])
        throw_now.clear()
        hang_up.set()
        assert table.state_when(lambda state: state["status"] == "failed")["reconnecting"]
        hang_up.clear()
        assert table.state_when(lambda state: state["status"] == "playing")["throws"]
        camera.shutdown()
    assert state["throws"][0]["score"] == {"total": 11, "outcome": "success"}
    assert "secret" not in str(state)


def test_with_no_camera_the_page_says_so_and_offers_the_demo(play, page):
    unplugged = "import hogeye.vision.capture.cameras as c; c.enumerate_cameras = lambda _: []; "
    unplugged += "from hogeye.cli.main import main; main()"
    table = play(program=(sys.executable, "-c", unplugged))
    page.goto(table.address)
    expect(page.locator("#notice")).to_contain_text("No camera found: plug one in")
    assert table.process.stderr.readline().startswith("hogeye: No camera found")
    page.get_by_role("button", name="Watch the demo").click()
    expect(page.locator("#verdict .total")).to_be_visible()
    expect(page.locator("#notice")).to_be_hidden()
    page.get_by_role("button", name="Use my camera").click()
    expect(page.locator("#notice")).to_contain_text("No camera found")


def test_a_busy_port_gets_one_line(hogeye, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = hogeye("play", "--source", "demo", "--no-browser", "--port", port, "--data-dir", tmp_path)
    [line] = done.errors
    assert done.status == 1 and f"Port {port} is busy" in line


@pytest.mark.parametrize(("source", "cause"), [("97", "no such camera"), ("gone.mp4", "no such file")])
def test_a_source_that_wont_open_gets_one_line(hogeye, tmp_path, source, cause):
    done = hogeye("play", "--source", source, "--no-browser", "--port", 0, "--data-dir", tmp_path)
    [line] = done.errors
    assert done.status == 1 and source in line and cause in line


def test_a_dark_table_is_told_to_add_light(play, tmp_path, demo_picture):
    write_video(tmp_path / "dark.mp4", (Frame(np.full_like(demo_picture, 20), n / 30) for n in range(10)))
    state = play("--source", tmp_path / "dark.mp4").state_when(lambda state: state["status"] == "ended")
    assert "add light" in state["hint"]
