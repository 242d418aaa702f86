import sys
import threading
import time
from types import SimpleNamespace
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from hogeye.core.errors import HogEyeError
from hogeye.vision.capture import cameras, sources
from hogeye.vision.capture.cameras import Camera
from hogeye.vision.capture.sources import open_any_camera, open_source, public_name


class ScriptedCapture:
    """Camera 0 is held by another program. The others give 20 numbered pictures and are then unplugged."""

    released = threading.Event()

    def __init__(self, index, backend):
        self.index, self.sent = index, 0
        self.released.clear()

    def isOpened(self):
        return self.index != 0

    def set(self, *setting):
        return True

    def get(self, setting):
        return 720

    def read(self):
        time.sleep(0.001)
        self.sent += 1
        return (True, np.full((4, 4, 3), self.sent, np.uint8)) if self.sent <= 20 else (False, None)

    def release(self):
        self.released.set()


@pytest.fixture(autouse=True)
def scripted_cameras(monkeypatch):
    plugged_in = [Camera(0, "Built-in 2"), Camera(2, "Logi C920"), Camera(4, "Document camera")]
    for module in (cameras, sources):
        monkeypatch.setattr(module, "list_cameras", lambda: plugged_in)
    monkeypatch.setattr(cv2, "VideoCapture", ScriptedCapture)


@pytest.mark.parametrize("wanted", ["2", "logi", "Logi C920", "/dev/video2"])
def test_a_camera_is_chosen_by_number_or_name(wanted):
    assert open_source(wanted).name == "Logi C920"


def test_with_no_choice_the_remembered_camera_comes_first_then_any_that_opens():
    assert open_any_camera("Document camera").name == "Document camera"
    assert open_any_camera("Sold long ago").name == "Logi C920"


@pytest.mark.parametrize(
    ("wanted", "message"), [("0", "Built-in 2 won't open: "), ("9", "9: no such camera")]
)
def test_a_camera_that_wont_open_is_explained(wanted, message):
    with pytest.raises(HogEyeError, match=message):
        open_source(wanted)


def test_a_damaged_picture_is_skipped_and_a_grey_one_is_taken(monkeypatch):
    reads = [
        lambda: (True, cv2.imdecode(np.zeros(0, np.uint8), cv2.IMREAD_COLOR)),
        lambda: (True, np.full((4, 4), 7, np.uint8)),
    ]
    monkeypatch.setattr(ScriptedCapture, "read", lambda self: reads.pop(0)())
    pictures, _ = cameras.open_camera(Camera(2, "Logi C920"))
    assert next(pictures).tolist() == [[[7] * 3] * 4] * 4


def test_a_camera_whose_read_times_out_is_let_go_at_once(monkeypatch):
    now = [0]
    monkeypatch.setattr(cameras, "time", SimpleNamespace(monotonic=lambda: now[-1]))
    monkeypatch.setattr(ScriptedCapture, "read", lambda self: (now.append(now[-1] + 10), None))
    with pytest.raises(HogEyeError, match="sends no picture"):
        next(cameras.open_camera(Camera(2, "Logi C920"))[0])
    assert now == [0, 10] and ScriptedCapture.released.is_set()


def test_a_slow_reader_gets_the_newest_picture_and_then_hears_of_the_unplugging():
    frames, seen = open_source("2").frames, []
    with pytest.raises(HogEyeError, match="unplugged"):
        for frame in frames:
            seen.append(int(frame.pixels[0, 0, 0]))
            assert ScriptedCapture.released.wait(30)
    assert len(seen) <= 2 and seen[-1] == 20


@pytest.mark.parametrize(
    "url",
    [
        "rtsp://me:secret@cam:554/live",
        "rtsp://me:se/c@ret@cam:554",
        "rtsp://cam:554/v?pwd=secret",
        "rtsp://cam:554/password=secret",
    ],
)
def test_a_streams_name_holds_no_password(url):
    assert public_name(url) == "rtsp://cam:554"


@pytest.mark.parametrize(
    "rest",
    ["cam/v?user=me@home&pwd=secret", "cam:80/v?pwd=top@secret", "me:pw@cam/top@secret", "me:a=secret@cam"],
)
def test_a_url_that_cant_be_split_safely_shows_only_its_scheme(rest):
    assert public_name(f"http://{rest}") == "http://..."


@pytest.mark.parametrize(("status", "requests"), [("undecided", 1), ("allowed", 0)])
def test_macos_is_asked_for_the_camera_until_its_user_has_decided(monkeypatch, status, requests):
    system = Mock(AVAuthorizationStatusNotDetermined="undecided")
    system.AVCaptureDevice.authorizationStatusForMediaType_.return_value = status
    request = system.AVCaptureDevice.requestAccessForMediaType_completionHandler_
    request.side_effect = lambda kind, answer: answer(True)
    monkeypatch.setitem(sys.modules, "AVFoundation", system)
    monkeypatch.setattr(sys, "platform", "darwin")
    cameras.ask_for_permission()
    assert request.call_count == requests
