"""HogEye keeps to this machine, and lets go of the camera."""

import os
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

import cv2
import httpx
import psutil
import pytest

from hogeye.vision.capture.sources import DEMO_CLIP

WATCHED = """
import atexit, sys
tried = []
REACHING_OUT = "socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostby", "subprocess"
sys.addaudithook(lambda event, details: event.startswith(REACHING_OUT) and tried.append(event))
atexit.register(lambda: print("Tried:", *tried))
from hogeye.cli.main import main
main()
"""
WITH_A_CAMERA = """
import time, cv2, numpy, hogeye.vision.capture.cameras as cameras, types
class Capture:
    def __init__(self, *_): pass
    def isOpened(self): return True
    def set(self, *_): pass
    def get(self, _): return 720
    def read(self): return time.sleep(0.03) or True, numpy.full((72, 128, 3), 90, numpy.uint8)
    def release(self): print("Released", flush=True)
cv2.VideoCapture, cameras.enumerate_cameras = Capture, lambda _: [types.SimpleNamespace(index=0, name="Cam")]
from hogeye.cli.main import main
main()
"""
WITH_ENDLESS_VIDEOS = """
import itertools
from hogeye.core.video import Video
frames = Video.frames
Video.frames = lambda video: itertools.repeat(next(frames(video)))
from hogeye.cli.main import main
main()
"""


def outside_peers(process):
    """Of its sockets, a native library's among them."""
    peers = {each.raddr.ip for each in psutil.Process(process.pid).net_connections() if each.raddr}
    return peers - {"127.0.0.1"}


@pytest.fixture
def clean_shell(monkeypatch):
    """Libraries go quiet under pytest and in CI, which would hide what they do at home."""
    for name in set(os.environ) - {"PATH", "HOME"}:
        monkeypatch.delenv(name)


@pytest.fixture
def photo(tmp_path, demo_picture):
    cv2.imwrite(tmp_path / "a.jpg", demo_picture)
    return tmp_path / "a.jpg"


def test_reading_opens_no_connection(clean_shell, photo):
    command = sys.executable, "-P", "-c", WATCHED, "read", photo
    assert subprocess.check_output(command, text=True).endswith("11, Success\nTried:\n")


def test_playing_opens_no_connection(clean_shell, play):
    table = play("--source", "demo", program=(sys.executable, "-u", "-P", "-c", WATCHED))
    table.state_when(lambda state: state["throws"])
    assert not outside_peers(table.process)
    table.stop()
    assert table.process.stdout.read().endswith("Tried:\n")


def test_labelling_opens_no_connection(clean_shell, play, photo, wait_for):
    studio = play("--add", photo, command="label", program=(sys.executable, "-u", "-P", "-c", WATCHED))
    wait_for(lambda: httpx.get(f"{studio.address}api/queue").json(), lambda queue: queue["pictures"])
    assert not outside_peers(studio.process)
    studio.stop()
    assert studio.process.stdout.read().endswith("Tried:\n")


@pytest.mark.parametrize("command", ["play", "label"])
def test_ctrl_c_frees_the_camera(play, command, wait_for):
    running = play(command=command, program=(sys.executable, "-P", "-c", WITH_A_CAMERA))
    if command == "play":
        running.state_when(lambda state: state["status"] == "playing")
    else:
        httpx.post(f"{running.address}api/camera", json={"on": True}, trust_env=False).raise_for_status()
        queue = f"{running.address}api/queue"
        wait_for(lambda: httpx.get(queue, trust_env=False).json(), lambda queue: queue["pictures"])
    running.stop()
    assert running.process.returncode in (0, 130)
    assert running.process.stdout.read().endswith("Released\n")


@pytest.mark.parametrize("tab_is_closed", [False, True])
def test_an_upload_that_is_cut_short_leaves_no_trace(play, tmp_path, wait_for, tab_is_closed):
    studio = play(command="label", program=(sys.executable, "-P", "-c", WITH_ENDLESS_VIDEOS))
    video = DEMO_CLIP.read_bytes()
    with closing(HTTPConnection(httpx.URL(studio.address).netloc.decode())) as browser:
        browser.request(
            "POST", "/api/upload?name=a.mp4", video, {"Content-Length": len(video) + tab_is_closed}
        )
        wait_for(lambda: list(tmp_path.glob("data/my-pigs/.*")), bool)
        if tab_is_closed:
            browser.close()
            wait_for(lambda: list(tmp_path.glob("data/my-pigs/.*")), [].__eq__)
        studio.stop()
    assert not studio.process.stderr.read() and not list(tmp_path.glob("data/my-pigs/.*"))
