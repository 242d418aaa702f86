"""A table whose camera is scripted to be slow, to stall, and to be unplugged."""

import threading
import time
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from hogeye.server import table as table_module
from hogeye.server.log.referee import Referee
from hogeye.server.log.store import Store
from hogeye.server.settings import Settings
from hogeye.server.table import Status, Table
from hogeye.vision.capture import cameras, sources
from hogeye.vision.capture.cameras import Camera

LAPTOP, WEBCAM = Camera(0, "Built-in"), Camera(2, "Logi C920")


@pytest.fixture
def rig(monkeypatch, reader, tmp_path, wait_for):
    rig = SimpleNamespace(plugged_in=[LAPTOP, WEBCAM], opened=[], said=[], awake=threading.Event())
    rig.awake.set()

    class Capture:
        """It has no 720p mode, and rounds down."""

        def __init__(self, index, backend):
            rig.awake.wait(60)
            rig.opened.append(index)
            self.index, self.settings = index, {}

        def isOpened(self):
            return True

        def set(self, name, value):
            self.settings[name] = {720: 480, 1280: 640}.get(value, value)

        def get(self, name):
            return self.settings[name]

        def read(self):
            rig.awake.wait(60)
            time.sleep(0.02)
            return any(camera.index == self.index for camera in rig.plugged_in), np.full(
                (48, 64, 3), 90, np.uint8
            )

        def release(self):
            pass

    for module in (cameras, sources):
        monkeypatch.setattr(module, "list_cameras", lambda: rig.plugged_in)
    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    monkeypatch.setattr(sources, "_STALL_SECONDS", 0.5)
    monkeypatch.setattr(table_module, "_RETRY_SECONDS", 0.05)
    rig.table = Table(reader, Referee(Store(None)), tmp_path, rig.said.append)
    rig.state_when = lambda ready: wait_for(lambda: rig.table.state, ready)
    rig.playing = lambda: rig.state_when(lambda state: state.status is Status.PLAYING)
    yield rig
    rig.awake.set()
    rig.table.stop()


def test_a_slow_camera_opens_behind_the_page_and_says_what_it_granted(rig):
    rig.awake.clear()
    rig.table.start("logi")
    assert rig.table.state.status is Status.OPENING and not rig.opened
    rig.awake.set()
    assert rig.playing().granted == "1920 x 1080, MJPG, 30 frames a second"
    assert rig.said[0] == "Logi C920 gives 1920 x 1080, MJPG, 30 frames a second"


def test_an_unplugged_camera_is_waited_for_by_name_and_no_other_takes_its_place(rig, tmp_path):
    rig.table.start("2")
    rig.playing()
    rig.plugged_in = [LAPTOP]
    assert rig.state_when(lambda state: "plug it back in" in (state.problem or "")).reconnecting
    rig.plugged_in = [LAPTOP, Camera(4, WEBCAM.name)]
    rig.playing()
    assert LAPTOP.index not in rig.opened and rig.opened[-1] == 4
    assert Settings.load(tmp_path).camera == WEBCAM.name


def test_a_stall_is_reported_and_play_goes_on_after_it(rig):
    rig.table.start(None)
    rig.playing()
    rig.awake.clear()
    assert "has sent no picture" in rig.state_when(lambda state: state.status is Status.FAILED).problem
    rig.awake.set()
    assert rig.playing().problem is None
