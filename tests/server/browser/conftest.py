"""A simulated camera that throws what a test tells it to, and the screens around it."""

import os
import sys
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from hogeye.datasets.sim.arrange import Litter
from hogeye.datasets.sim.camera_faults import Exposure
from hogeye.datasets.sim.demo import felt_tray, tumbling
from hogeye.datasets.sim.sculpt import sculpt
from hogeye.datasets.sim.stage import Stage
from hogeye.rules.hogs import Pose

SPOTS = [(-40, 5), (35, 10), (0, -25)]
# The dice are seeded, and the camera's time is counted in frames, so a busy machine plays the same game.
REPEATABLE = """
import random, secrets
from hogeye.cli.main import main
from hogeye.vision.capture import sources
secrets.randbelow = random.Random(0).randrange
sources._newest = lambda pictures, name: (sources.Frame(each, n / 10) for n, each in enumerate(pictures))
main()
"""
SIZES = {"phone": (390, 844), "tablet": (1024, 768), "laptop": (1440, 900), "tv": (1920, 1080)}


@pytest.fixture(scope="session")
def stage():
    rng = np.random.default_rng(0)
    stage = Stage.of(felt_tray(rng, oversample=1), Litter(rng, sculpt(0), odd_share=0), rng)
    return replace(stage, exposure=Exposure(np.ones_like(stage.light), 0.47))


def is_a_post(response):
    return response.request.method == "POST"


class Evening:
    def __init__(self, stage, play, open_page, screenshot):
        self.look = screenshot
        self._stage, self._play, self._open_page = stage, play, open_page
        self._rng, self._lying, self._last_id = np.random.default_rng(1), [], 0
        self.litter = Litter(self._rng, sculpt(0), odd_share=0)
        self._frames, self.pages = [self._jpeg([])], []
        evening, self._tapped_at = self, {}

        class Stream(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response(200)
                self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
                self.end_headers()
                with suppress(OSError):
                    while frames := evening._frames:
                        jpeg = frames.pop(0) if len(frames) > 1 else frames[0]
                        self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\n\r\n" + jpeg + b"\r\n")
                        time.sleep(0.1)

        self.camera = ThreadingHTTPServer(("127.0.0.1", 0), Stream)
        threading.Thread(target=self.camera.serve_forever, daemon=True).start()
        self._start(0)

    def begin(self, title, names):
        """A new game. Gives the table, the swineherd, the overlay, and a phone with each name typed."""
        table, swineherd, overlay = self.open("", "tv"), self.open("swineherd"), self.open("overlay")
        swineherd.keyboard.press("g")
        self.tap(swineherd, f"New: {title}")
        phones = [self.open("join", "phone") for _ in names]
        for phone, name in zip(phones, names, strict=True):
            phone.get_by_label("name").fill(name)
        return table, swineherd, overlay, *phones

    def correct(self, page, read, pose):
        page.get_by_role("button", name="Misread?").click()
        self.tap(page, pose, f".sheet:popover-open .fixing:has([aria-pressed=true]:text-is('{read}'))")

    def restart(self):
        self.server.process.kill()
        self.server.process.wait()
        self._start(int(self.server.address.split(":")[-1].strip("/")))
        for page in self.pages:
            expect(page.locator("#offline")).to_have_attribute("hidden", "")

    def open(self, path, size="laptop", **options):
        page = self._open_page(self.server.address + path, SIZES[size], **options)
        page.set_default_timeout(60_000)
        self.pages += [page] * (path not in ("history", "teach"))
        return page

    def throw(self, *poses, contact=None):
        """Picks the pigs up and throws them. With one pose, the first pig stays in the tray."""
        stays = self._lying[:1] if len(poses) == 1 else []
        pigs = [
            self.litter.resting(np.array(spot), Pose(pose))
            for pose, spot in zip(poses, SPOTS[len(stays) :], strict=False)
        ]
        if contact == "touching":
            pigs[1] = self.litter.beside(*pigs, 0)
        elif contact == "piggyback":
            pigs = self.litter.piggyback(np.zeros(3))
        spin, start = np.array([4, 5, 3]), np.array([0, -45, 0])
        flight = [
            self._jpeg(stays + [tumbling(pig, start, spin, to_go) for pig in pigs]) for to_go in (0.9, 0.6)
        ]
        known = self.server.state_when(bool)["throws"]
        self._last_id = max(self._last_id, known[-1]["id"] if known else 0)
        self._frames = [self._jpeg(stays)] * 22 + flight + [self._jpeg(stays + pigs)]
        self._lying = stays + pigs
        state = self.server.state_when(
            lambda state: state["throws"] and state["throws"][-1]["id"] > self._last_id
        )
        self._last_id = state["throws"][-1]["id"]
        self.catch_up()

    def lay(self, *poses):
        """Lays the pigs out, and waits until the server shows them."""
        spots = np.add(SPOTS, self._rng.normal(0, 5, (3, 2)))
        self._frames = [self._jpeg([self.litter.resting(*each) for each in zip(spots, poses, strict=False)])]
        wanted = cv2.imdecode(np.frombuffer(self._frames[0], np.uint8), cv2.IMREAD_COLOR)
        with connect(
            self.server.address.replace("http", "ws") + "live/picture", max_size=None, close_timeout=0
        ) as pictures:
            jpegs = (np.frombuffer(message, np.uint8) for message in pictures if isinstance(message, bytes))
            next(
                jpeg
                for jpeg in jpegs
                if (
                    cv2.absdiff(
                        cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE), cv2.cvtColor(wanted, cv2.COLOR_BGR2GRAY)
                    )
                    > 30
                ).sum()
                < 50
            )

    def catch_up(self):
        """Until every open screen shows the game as it stands."""
        self.server.state_when(
            lambda state: all(page.get_attribute("#now", "data-at") == state["at"] for page in self.pages)
        )

    def tap(self, page, name, within="body", exact=True):
        with self._acting(page):
            page.locator(within).get_by_role("button", name=name, exact=exact).click()

    def press(self, page, *keys):
        with self._acting(page):
            for key in keys:
                page.keyboard.press(key)

    @contextmanager
    def _acting(self, page):
        # Any sooner after this page's last request, the same one again would be a double tap.
        page.wait_for_timeout(1000 * max(self._tapped_at.get(page, 0) + 0.5 - time.monotonic(), 0))
        with page.expect_response(is_a_post) as answer:
            yield
        self._tapped_at[page] = time.monotonic()
        assert answer.value.ok, answer.value.text()
        self.catch_up()

    def answer(self, page, *true_answers):
        """Whatever the camera happens to be unsure of."""
        while offered := page.locator("#question button").all_inner_texts():
            true = [label for label in offered if label in (*true_answers, "Clear of the wall")]
            assert true, offered
            self.tap(page, true[0], "#question")

    def _start(self, port):
        source = f"http://127.0.0.1:{self.camera.server_port}/"
        self.server = self._play(
            "--source", source, port=port, program=(sys.executable, "-P", "-c", REPEATABLE)
        )
        self.server.state_when(lambda state: state["has_tray"])

    def _jpeg(self, pigs):
        return cv2.imencode(".jpg", self._stage.with_pigs(pigs, np.random.default_rng(0)))[1].tobytes()


@pytest.fixture
def screenshot():
    """No screen may scroll sideways. HOGEYE_SCREENSHOTS names a folder to save them in."""

    def look(name, *pages):
        for number, page in enumerate(pages):
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
            if folder := os.environ.get("HOGEYE_SCREENSHOTS"):
                page.wait_for_timeout(300)
                page.screenshot(path=Path(folder) / f"{name}-{number}.png", omit_background=True)

    return look


@pytest.fixture
def evening(stage, play, open_page, screenshot):
    evening = Evening(stage, play, open_page, screenshot)
    yield evening
    evening._frames = []
    evening.camera.shutdown()
    evening.camera.server_close()
